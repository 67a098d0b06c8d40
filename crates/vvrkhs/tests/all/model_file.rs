use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vvrkhs::file::FileError;
use vvrkhs::table::{Representation, Roles, Schema, Survey, Warnings};
use vvrkhs::{Classes, CostClassification, Kernel, LevelSetEstimation, Matrix, Model, ModelFile};
use vvrkhs::{MultiTaskRidge, QuantileRegression};

use crate::tables::table;

const HEADER_BYTES: usize = 28;

fn inputs() -> Matrix {
    Matrix::from_fn(30, 2, |i, j| ((i * (3 + 4 * j)) as f64).sin())
}

/// One model of each kind, with and without names.
static FILES: LazyLock<Vec<ModelFile>> = LazyLock::new(|| {
    let x = inputs();
    let y: Vec<f64> =
        x.iter_rows().enumerate().map(|(i, row)| row[0] + 0.1 * (i % 5) as f64).collect();
    let classes: Vec<bool> = y.iter().map(|&y| y > 0.0).collect();
    let named = table("day|soil|y / 2024-01-01|clay|1 / 2024-03-01|sand|2");
    let survey = Survey::of(&named, &Roles::new().target("y")).unwrap();
    let schema = survey.schema(Representation::Indicators, &mut Warnings::new()).unwrap();
    vec![
        ModelFile::new(MultiTaskRidge::new().fit(&x, &y).unwrap()).with_schema(schema).unwrap(),
        ModelFile::new(QuantileRegression::new().fit(&x, &y).unwrap()),
        ModelFile::new(CostClassification::new().fit(&x, &classes).unwrap()),
        ModelFile::new(LevelSetEstimation::new().fit(&x).unwrap())
            .with_schema(Schema::numeric(["a", "b"], [""; 0]))
            .unwrap(),
    ]
});

fn predictions(file: &ModelFile) -> vvrkhs::Result<Vec<f64>> {
    let x = inputs().mapped(|_, _, value| 1.5 * value);
    match file.model() {
        Model::Ridge(model) => Ok(model.predict(&x)?.into_vec()),
        Model::Quantile(model) => Ok(model.predict(&x, &[0.01, 0.5])?.into_vec()),
        Model::Classify(model, _) => model.probability(&x),
        Model::Density(model) => model.level(&x),
        _ => unreachable!(),
    }
}

/// A sound envelope, built from the documented layout.
fn sealed(version: u32, length: u64, payload: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(payload).to_le_bytes();
    let header =
        [&b"\x89VVRKH\r\n"[..], &version.to_le_bytes(), &length.to_le_bytes(), &checksum].concat();
    [&header[..], &crc32fast::hash(&header).to_le_bytes(), payload].concat()
}

fn refusal(bytes: &[u8]) -> FileError {
    ModelFile::read(bytes).map(drop).unwrap_err()
}

#[test]
fn every_kind_comes_back_with_the_same_bits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.vvr");
    for file in FILES.iter() {
        file.save(&path).unwrap();
        let loaded = ModelFile::load(&path).unwrap();
        assert_eq!(predictions(&loaded).unwrap(), predictions(file).unwrap());
        assert_eq!(loaded.schema(), file.schema());
        let bytes = loaded.to_bytes().unwrap();
        assert!(bytes == file.to_bytes().unwrap());
        assert!(
            bytes
                == sealed(
                    file.format_version(),
                    (bytes.len() - HEADER_BYTES) as u64,
                    &bytes[HEADER_BYTES..]
                )
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn labels_keep_their_type() {
    let Model::Classify(model, _) = FILES[2].model() else { panic!("the third is the classifier") };
    for classes in [
        Classes::new(0, 1),
        Classes::new(0.0, 1.0),
        Classes::new("0", "1"),
        Classes::new(true, false),
    ] {
        let classes = classes.unwrap();
        let bytes =
            ModelFile::new(Model::Classify(model.clone(), classes.clone())).to_bytes().unwrap();
        assert_eq!(ModelFile::read(&bytes[..]).unwrap().model().classes(), Some(&classes));
    }
}

#[test]
fn damage_is_told_apart() {
    let bytes = FILES[0].to_bytes().unwrap();
    for length in 0..bytes.len() {
        assert!(matches!(refusal(&bytes[..length]), FileError::CutShort { .. }), "cut at {length}");
    }
    for place in 12..bytes.len() {
        let mut altered = bytes.clone();
        altered[place] ^= 0x10;
        assert!(matches!(refusal(&altered), FileError::Altered), "byte {place}");
    }
    assert!(matches!(refusal(&[&bytes[..], b"\n"].concat()), FileError::Altered));
    assert!(matches!(refusal(b"x,y\n1,2\n"), FileError::NotAModel));
    assert!(matches!(refusal(&sealed(4, 0, b"")), FileError::Newer { version: 4, .. }));
}

#[test]
fn claims_of_size_allocate_nothing() {
    assert!(matches!(refusal(&sealed(1, u64::MAX, b"")), FileError::TooLarge { .. }));
    assert!(matches!(refusal(&sealed(1, 3_000_000_000, b"")), FileError::CutShort { .. }));
    let huge_list = b"\xa1\x67columns\xa1\x66inputs\x9b\x7f\xff\xff\xff\xff\xff\xff\xff";
    assert!(matches!(
        refusal(&sealed(1, huge_list.len() as u64, huge_list)),
        FileError::Invalid(_)
    ));
}

#[test]
fn a_schema_must_fit_its_model() {
    let message = |schema| FILES[0].clone().with_schema(schema).map(drop).unwrap_err().to_string();
    assert_eq!(
        message(Schema::numeric(["a"], ["y"])),
        "the schema's number of inputs is 1, but the model has 2"
    );
    assert!(message(Schema::numeric(["a", "b"], ["y", "z"])).contains("outputs is 2"));
}

#[test]
fn a_users_own_kernel_cannot_be_saved() {
    #[derive(Debug)]
    struct Own;
    impl vvrkhs::kernels::CustomKernel for Own {
        fn eval(&self, x: &[f64], z: &[f64]) -> f64 {
            x[0] * z[0]
        }
    }
    let model = MultiTaskRidge::new()
        .kernel(Kernel::custom(Own))
        .fit(&[1.0, 2.0, 3.0], &[1.0, 2.0, 3.0])
        .unwrap();
    assert!(matches!(ModelFile::new(model).to_bytes(), Err(FileError::Unsavable(_))));
}

/// Replaces the `target`-th node of the tree, counted depth first.
fn replace(
    node: &mut ciborium::Value,
    target: &mut usize,
    with: &dyn Fn(&mut ciborium::Value),
) -> bool {
    if *target == 0 {
        with(node);
        return true;
    }
    *target -= 1;
    match node {
        // The entries of a long list are all alike, so two of them stand for the rest.
        ciborium::Value::Array(items) => {
            items.iter_mut().take(2).any(|item| replace(item, target, with))
        }
        ciborium::Value::Map(entries) => {
            entries.iter_mut().any(|(_, value)| replace(value, target, with))
        }
        _ => false,
    }
}

fn assert_error_or_finite(payload: &[u8]) {
    if let Ok(file) = ModelFile::read(&sealed(1, payload.len() as u64, payload)[..]) {
        assert!(predictions(&file).unwrap_or_default().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn no_changed_field_under_a_right_checksum_causes_a_panic() {
    use ciborium::Value;
    let changes: [&dyn Fn(&mut Value); 7] = [
        &|node| *node = Value::Null,
        &|node| *node = f64::NAN.into(),
        &|node| *node = if node.is_float() { 0.0.into() } else { 0.into() },
        &|node| *node = if node.is_float() { (-1e300).into() } else { u32::MAX.into() },
        &|node| *node = Value::Array(Vec::new()),
        &|node| drop(node.as_array_mut().and_then(Vec::pop)),
        &|node| {
            node.as_array_mut().into_iter().for_each(|items| items.extend(items.first().cloned()))
        },
    ];
    for file in FILES.iter() {
        let tree: Value = ciborium::from_reader(&file.to_bytes().unwrap()[HEADER_BYTES..]).unwrap();
        for change in changes {
            for mut target in 0.. {
                let (mut changed, mut payload) = (tree.clone(), Vec::new());
                if !replace(&mut changed, &mut target, change) {
                    break;
                }
                ciborium::into_writer(&changed, &mut payload).unwrap();
                assert_error_or_finite(&payload);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_changed_bytes_under_a_right_checksum_cause_a_panic(
        kind in 0..4usize,
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut payload = FILES[kind].to_bytes().unwrap().split_off(HEADER_BYTES);
        edits.into_iter().for_each(|(place, byte)| *place.get_mut(&mut payload) = byte);
        assert_error_or_finite(&payload);
    }
}

#[test]
fn a_file_tells_the_version_it_was_read_in_and_is_saved_in_the_newest() {
    let ridge = MultiTaskRidge::new().kernel(Kernel::linear()).lambda(0.1);
    let file = ModelFile::new(ridge.fit(&[0.0, 1.0, 2.0], &[0.1, 0.9, 2.1]).unwrap());
    assert_eq!(file.format_version(), 3);
    let bytes = file.with_parameters(Some("{}".into())).to_bytes().unwrap();
    assert_eq!(bytes[8..12], [3, 0, 0, 0]);
    let payload = &bytes[HEADER_BYTES..];
    let older = ModelFile::read(&sealed(2, payload.len() as u64, payload)[..]).unwrap();
    assert_eq!((older.format_version(), older.parameters()), (2, Some("{}")));
    let again = ModelFile::read(&older.to_bytes().unwrap()[..]).unwrap();
    assert_eq!((again.format_version(), again.parameters()), (3, Some("{}")));
}
