//! Models of 0.1.0 that only particular data lead to. They are asked again, and never refitted.

use std::fs;

use serde_json::json;
use vvrkhs::{Matrix, Model, ModelFile};

use super::session::{assert_saved_models_answer, steps};
use super::{Release, assert_covers};

const FOLDER: &str = "0.1.0-variants";

#[test]
fn rarer_models_answer_as_they_did() {
    let release = Release::named(FOLDER);
    let questions = fs::read_to_string(release.0.join("questions.txt")).unwrap();
    assert!(steps(&questions).count() > 0);
    assert_saved_models_answer(&questions, &release);
}

#[test]
fn a_seed_gives_the_draws_that_it_gave() {
    let release = Release::named(FOLDER);
    let file = ModelFile::load(release.saved().join("skewed.vvr")).unwrap();
    let Model::Quantile(model) = file.model() else { panic!("another kind of model") };
    let mut reader = csv::Reader::from_path(release.0.join("new.csv")).unwrap();
    let rows: Vec<[f64; 2]> = reader.deserialize().map(Result::unwrap).collect();
    let x = Matrix::new(rows.len(), 2, rows.concat()).unwrap();
    let draws = model.sample(&x, 4, 7).unwrap().into_vec();
    assert_covers(&json!(draws), &release.stored("draws", &draws), release.answers(), "draws");
}
