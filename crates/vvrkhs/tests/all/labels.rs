use vvrkhs::{Classes, Label};

#[test]
fn the_label_that_sorts_last_is_positive() {
    assert_eq!(Classes::learn([10, 9, 10]).unwrap().positive(), &Label::Integer(10));
    assert_eq!(Classes::learn([-0.5, -2.0]).unwrap().positive(), &Label::Float(-0.5));
    assert_eq!(Classes::learn([true, false]).unwrap(), Classes::default());
}

#[test]
fn labels_that_make_too_few_or_too_many_classes_are_refused() {
    let messages = [
        (Classes::learn(["a", "a"]), "the number of classes is 1 (`a`)"),
        (Classes::learn(0..1000), "3 or more"),
        (Classes::learn([0.0, f64::NAN]), "must be finite"),
        (Classes::new(1, "1"), "no two may be the same"),
        (Classes::default().with_positive("yes"), "the classes are `false` and `true`"),
    ];
    for (result, message) in messages {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
