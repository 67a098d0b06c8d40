//! Columns of free text.

use vvrkhs::explain::Explainer;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::table::{
    Column, Encoding, MAX_COLUMN_BYTES, MAX_TEXT_BYTES, Representation, Roles, Schema, Survey,
    Table, Warnings,
};
use vvrkhs::{Context, Estimator, Matrix, ModelFile, MultiTaskRidge, Question};

const ENGLISH: [&str; 8] =
    ["senior", "junior", "engineer", "nurse", "driver", "regional", "night", "assistant"];
const RUSSIAN: [&str; 8] =
    ["старший", "младший", "инженер", "сестра", "водитель", "районный", "ночной", "помощник"];
const CHINESE: [&str; 8] = ["高级", "初级", "工程", "护士", "司机", "区域", "夜班", "助理"];

/// Titles of three words and a number, which hardly repeat. The k-th word is worth k.
fn titles(words: [&str; 8], space: &str, rows: usize, seed: u64) -> (Vec<String>, Vec<f64>) {
    let mut random = Random::new(seed);
    let title = |_| {
        let chosen = &random.permutation(words.len())[..3];
        let title = Vec::from_iter(chosen.iter().map(|&k| words[k])).join(space);
        let worth = chosen.iter().sum::<usize>() as f64 + 0.1 * random.normal();
        (format!("{title}{space}{}", (1e4 * random.uniform()) as u32), worth)
    };
    (0..rows).map(title).unzip()
}

fn table(texts: &[String], y: &[f64]) -> Table {
    let other = Vec::from_iter((0..y.len()).map(|row| (row % 7) as f64));
    let columns = [Column::texts(texts), Column::numbers(other), Column::numbers(y)];
    Table::from_columns(["title", "other", "y"].into_iter().zip(columns)).unwrap()
}

fn schema(table: &Table, roles: Roles, warnings: &mut Warnings) -> Schema {
    let survey = Survey::of(table, &roles.target("y")).unwrap();
    survey.schema(Representation::Codes, warnings).unwrap()
}

fn fit(table: &Table) -> (ModelFile, Matrix) {
    let schema = schema(table, Roles::new(), &mut Warnings::new());
    let rows = schema.observations(table, None, &mut Warnings::new()).unwrap();
    let model = Estimator::from(MultiTaskRidge::new()).fit(rows.data(), &Context::new()).unwrap();
    (ModelFile::new(model).with_schema(schema).unwrap(), rows.x)
}

fn error(file: &ModelFile, texts: &[String], y: &[f64]) -> f64 {
    let x = file.schema().unwrap().encode(&table(texts, y), &mut Warnings::new()).unwrap();
    let answers = file.model().answer(Question::Outputs, &x).unwrap();
    let squares = answers.as_slice().iter().zip(y).map(|(a, b)| (a - b).powi(2));
    (squares.sum::<f64>() / y.len() as f64).sqrt()
}

/// The targets have a deviation of 3.4.
#[test]
fn words_are_learned_in_any_script() {
    for (words, space) in [(RUSSIAN, " "), (CHINESE, "")] {
        let ((texts, y), (new, truth)) =
            (titles(words, space, 300, 0), titles(words, space, 99, 1));
        let found = error(&fit(&table(&texts, &y)).0, &new, &truth);
        assert!(found < 0.8, "{}: {found}", words[0]);
    }
}

#[test]
fn spellings_share_repeats_stand_alone_and_the_file_holds_no_other_text() {
    let (mut texts, mut y) = titles(ENGLISH, " ", 300, 0);
    let [odd, usual] = ["nurse night driver 5", "night nurse driver 5"].map(String::from);
    for k in 0..20 {
        (texts[k], y[k]) = if k % 2 == 0 { (odd.clone(), 20.0) } else { (usual.clone(), 13.0) };
    }
    let (file, x) = fit(&table(&texts, &y));
    let bytes = file.to_bytes().unwrap();
    let saved = ModelFile::read(&bytes[..]).unwrap();
    assert_eq!(saved.schema(), file.schema());
    assert!(error(&saved, &[odd.clone(), usual], &[20.0, 13.0]) < 0.5);

    let (new, truth) = titles(ENGLISH, " ", 99, 1);
    let misspelt = |title: &String| title.replace("engineer", "Enginer").replace("tant", "tent");
    let found = error(&saved, &Vec::from_iter(new.iter().map(misspelt)), &truth);
    assert!(found < 1.5, "{found}");

    let holds = |text: &str| bytes.windows(text.len()).any(|part| part == text.as_bytes());
    assert!(holds(&odd) && !holds("engineer"));

    let explainer = Explainer::new(&saved, &x).unwrap();
    let importance = explainer.importance().unwrap();
    assert!(importance.len() == 2 && importance[0] > 0.95, "{importance:?}");
    let effect = explainer.effect(0, 0).unwrap();
    assert_eq!(effect.categories[1], odd);
    assert!((effect.effects[1] - effect.effects[0] - 7.0).abs() < 1.0, "{effect:?}");
}

#[test]
fn a_few_remarks_among_stock_phrases_are_text() {
    let (mut texts, _) = titles(ENGLISH, " ", 60, 0);
    texts.resize(3000, "nothing to report".into());
    let schema = schema(&table(&texts, &[1.0; 3000]), Roles::new(), &mut Warnings::new());
    let Encoding::Text { shares, .. } = schema.inputs()[0].encoding() else { panic!("{schema:?}") };
    assert_eq!(shares[..], [("nothing to report".into(), 0.98)]);
}

#[test]
fn identifiers_are_no_text_unless_the_user_insists() {
    let mut random = Random::new(0);
    let mut draw = |signs: &str, length| {
        let sign = |_| signs.as_bytes()[(random.uniform() * signs.len() as f64) as usize] as char;
        String::from_iter((0..length).map(sign))
    };
    let (hex, letters) = ("0123456789abcdef", "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    for rows in [30, 3000] {
        for kind in 0..5 {
            let texts = Vec::from_iter((0..rows).map(|row| match kind {
                0 => [8, 4, 4, 4, 12].map(|length| draw(hex, length)).join("-"),
                1 => format!("order-{row:05}"),
                2 => format!("CUSTOMER{}", draw(letters, 6)),
                3 => format!("user.{}@example.org", draw(hex, 9)),
                _ => draw(letters, 12),
            }));
            let (table, mut warnings) = (table(&texts, &vec![1.0; rows]), Warnings::new());
            let names = schema(&table, Roles::new(), &mut warnings).encoded_names();
            assert_eq!(names, ["other"], "{}", texts[0]);
            assert!(
                warnings.messages().any(|text| text.contains("`title` looks like an identifier"))
            );
            if kind == 1 {
                let insisted = schema(&table, Roles::new().text("title"), &mut warnings);
                assert!(matches!(insisted.inputs()[0].encoding(), Encoding::Text { .. }));
            }
        }
    }
}

#[test]
fn the_parts_of_a_table_give_the_topics_of_the_whole() {
    let (texts, y) = titles(ENGLISH, " ", 9000, 0);
    let part = |rows: std::ops::Range<usize>| {
        Survey::of(&table(&texts[rows.clone()], &y[rows]), &Roles::new().target("y")).unwrap()
    };
    let mut merged = part(4000..9000);
    merged.merge(Survey::from_bytes(&part(0..4000).to_bytes()).unwrap()).unwrap();
    let [whole, merged] = [part(0..9000), merged]
        .map(|survey| survey.schema(Representation::Codes, &mut Warnings::new()).unwrap());
    assert!(matches!(whole.inputs()[0].encoding(), Encoding::Text { .. }));
    assert_eq!(whole.inputs()[0], merged.inputs()[0]);
}

#[test]
fn an_exposure_is_found_behind_the_topics() {
    let (texts, y) = titles(ENGLISH, " ", 50, 0);
    let schema = schema(&table(&texts, &y), Roles::new().exposure("other"), &mut Warnings::new());
    let rows = schema.observations(&table(&texts, &y), None, &mut Warnings::new()).unwrap();
    assert!(rows.x.cols() > 2 && rows.x[(3, rows.exposure.unwrap())] == 3.0);
    let new = Table::from_columns([
        ("title", Column::texts(["nurse"])),
        ("other", Column::numbers([-1.0])),
    ]);
    let error = schema.encode(&new.unwrap(), &mut Warnings::new()).unwrap_err();
    assert!(error.to_string().contains("is no exposure"), "{error}");
}

#[test]
fn a_cell_past_the_limit_is_refused_with_its_place() {
    let (mut texts, y) = titles(ENGLISH, " ", 50, 0);
    let schema = schema(&table(&texts, &y), Roles::new(), &mut Warnings::new());
    texts[4] = "a".repeat(MAX_TEXT_BYTES + 1);
    let table = table(&texts, &y);
    let errors = [
        Survey::of(&table, &Roles::new()).unwrap_err(),
        schema.encode(&table, &mut Warnings::new()).unwrap_err(),
    ];
    for error in errors.map(|error| error.to_string()) {
        assert!(
            error.starts_with("row 5, column `title`") && error.ends_with("the limit"),
            "{error}"
        );
    }
    assert!(Survey::of(&table, &Roles::new().ignore("title")).is_ok());
}

#[test]
fn a_column_past_the_limit_is_refused_as_soon_as_it_is_met() {
    let (texts, y) = titles(ENGLISH, " ", 50, 0);
    let long = Vec::from_iter(texts.iter().map(|text| format!("{text} ").repeat(2000)));
    let bytes: usize = long.iter().map(|text| text.trim().len()).sum();
    let part = Survey::of(&table(&long, &y), &Roles::new().text("title")).unwrap();
    let mut whole = part.clone();
    for _ in 1..MAX_COLUMN_BYTES / bytes {
        whole.merge(part.clone()).unwrap();
    }
    let error = whole.merge(part).unwrap_err().to_string();
    assert!(error.contains("`title` has over 1000000000 bytes of text"), "{error}");
}

#[test]
fn altered_topics_are_refused_or_give_finite_scores() {
    let (texts, y) = titles(ENGLISH, " ", 50, 0);
    let bytes = schema(&table(&texts, &y), Roles::new(), &mut Warnings::new()).to_bytes();
    let (new, mut refused) = (table(&texts[..3], &y[..3]), 0);
    for place in (0..bytes.len()).step_by(5) {
        let mut altered = bytes.clone();
        altered[place] ^= 0x41;
        let scores =
            Schema::from_bytes(&altered).and_then(|x| x.encode(&new, &mut Warnings::new()));
        refused += usize::from(scores.is_err());
        assert!(scores.iter().flat_map(Matrix::as_slice).all(|score| score.is_finite()));
    }
    assert!(refused > 0);
}
