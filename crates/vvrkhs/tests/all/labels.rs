use vvrkhs::Classes;

#[test]
fn labels_that_do_not_make_distinct_classes_are_refused() {
    let messages = [
        (Classes::of(["a"]), "the number of classes is 1"),
        (Classes::of([0.0, f64::NAN]), "must be finite"),
        (Classes::new(1, "1"), "no two may be the same"),
    ];
    for (result, message) in messages {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
