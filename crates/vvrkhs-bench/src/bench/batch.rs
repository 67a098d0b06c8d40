//! The time that a default model takes to answer or explain many rows at once, beside one LightGBM regressor's.

use anyhow::{Result, ensure};
use vvrkhs::explain::Explainer;
use vvrkhs::table::Roles;
use vvrkhs::{
    ColumnKind, Context, CostClassification, Estimator, ModelFile, MultiTaskRidge,
    QuantileRegression, Question,
};

use super::duel::fingerprint;
use super::{Options, Work};
use crate::data::{Rows, Split};
use crate::protocol::on_one_thread;
use crate::score::{largest, median};
use crate::sets::{LEVELS, Set};
use crate::side::Side;
use crate::synthetic::regression;
use crate::table::{Table, cells, figure};

const TRAINING_ROWS: usize = 7000;
const BATCH_ROWS: usize = 100_000;
const EXPLAINED_ROWS: usize = 1000;
/// The name by which `--sets` chooses the made-up rows.
const MADE_UP: &str = "made-up";
/// One table with categories and dates, one of numbers alone, and one of two classes.
const TABLES: [(&str, &str); 3] =
    [("regression", "king_county"), ("regression", "elevators"), ("binary", "adult")];
/// Explanations cost more with the columns, so they also get a table of 79.
const WIDER_TABLE: (&str, &str) = ("regression", "ames");

/// The test rows are the batch.
struct Case {
    name: &'static str,
    split: Split,
    kinds: Option<Vec<ColumnKind>>,
    has_classes: bool,
}

fn made_up(rows: usize, options: &Options) -> [Case; 2] {
    let [training, batch] = [TRAINING_ROWS, rows].map(|rows| options.size(rows));
    let amounts = regression(training + batch, 10, 1).standardised();
    [(amounts.hold_out(batch, 0), false), (amounts.signs().hold_out(batch, 0), true)]
        .map(|(split, has_classes)| Case { name: MADE_UP, split, kinds: None, has_classes })
}

fn real(name: &'static str, mut set: Set, rows: usize, options: &Options) -> Result<Case> {
    set.truncate(options.size(set.rows()));
    let (estimator, has_classes) = (Estimator::from(MultiTaskRidge::new()), set.has_classes());
    let [train, test] = set.split(set.tested(), Roles::new(), (&estimator, has_classes))?;
    let repeated = (0..test.x.rows()).cycle().take(options.size(rows));
    let test = Rows { x: test.x, y: test.y }.select(&Vec::from_iter(repeated));
    let split = Split { train: Rows { x: train.x, y: train.y }, test };
    Ok(Case { name, split, kinds: train.kinds, has_classes })
}

fn cases(tables: &[(&str, &'static str)], rows: usize, options: &Options) -> Result<Vec<Case>> {
    let is_chosen =
        |name: &str| options.sets.is_empty() || options.sets.iter().any(|set| set == name);
    let mut cases = Vec::new();
    if is_chosen(MADE_UP) {
        cases.extend(made_up(rows, options));
    }
    if let Some(data) = &options.data {
        for (folder, name) in tables.iter().copied().filter(|(_, name)| is_chosen(name)) {
            let set = Set::read(&data.join(format!("tables/{folder}/{name}.csv.gz")))?;
            cases.push(real(name, set, rows, options)?);
        }
    }
    ensure!(!cases.is_empty(), "--sets leaves no table");
    Ok(cases)
}

/// The median processor seconds of our answers and of the peer's, which take turns.
fn seconds(
    case: &Case,
    estimator: &Estimator,
    question: Question<'_>,
    options: &Options,
) -> Result<[f64; 2]> {
    let Split { train, test } = &case.split;
    let data = case.kinds.iter().fold(train.data(), |data, kinds| data.kinds(kinds));
    let (model, label) = (estimator.fit(data, &Context::new())?, fingerprint(&case.split));
    let mut runs = Vec::new();
    for _ in 0..options.repeats {
        let (_, ours) = on_one_thread(|| Ok(model.answer(question, &test.x)?))?;
        let peer =
            Side::Python("batch.lightgbm_batch").cached(&label, &case.split, !options.cached)?;
        runs.push([ours, peer.figures.get("predict_cpu_seconds")]);
    }
    Ok([0, 1].map(|side| median(runs.iter().map(|run| run[side]))))
}

pub fn answers(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["answer", "table", "ours, s", "LightGBM, s", "ratio"]);
    let cases = cases(&TABLES, BATCH_ROWS, options)?;
    let answers = [
        ("means", Work::Ridge, Estimator::from(MultiTaskRidge::new()), Question::Outputs, 1.5),
        (
            "probabilities",
            Work::TwoClasses,
            CostClassification::new().into(),
            Question::Probability,
            1.5,
        ),
        (
            "ten quantiles",
            Work::Quantiles,
            QuantileRegression::new().into(),
            Question::Quantiles(&LEVELS),
            3.0,
        ),
    ];
    for (name, work, estimator, question, most) in answers {
        let suits =
            |case: &&Case| options.wants(work) && case.has_classes == (work == Work::TwoClasses);
        let mut ratios = Vec::new();
        for case in cases.iter().filter(suits) {
            let [ours, theirs] = seconds(case, &estimator, question, options)?;
            table.row(cells![name, case.name, figure(ours), figure(theirs), figure(ours / theirs)]);
            ratios.push(ours / theirs);
        }
        if !ratios.is_empty() {
            table.at_most(&format!("{name}, the largest ratio"), largest(ratios), most);
        }
    }
    table.note(format!(
        "Processor seconds on one thread for {BATCH_ROWS} rows, after training on {TRAINING_ROWS}. LightGBM is one \
         regressor of 300 trees on the same encoded rows. A real table's test rows are repeated to fill the batch."
    ));
    Ok(table)
}

pub fn contributions(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "model",
        "table",
        "ours, s",
        "LightGBM, s",
        "ratio",
        "importance over the fit",
    ]);
    let estimators = [
        (Work::Ridge, Estimator::from(MultiTaskRidge::new())),
        (Work::Quantiles, QuantileRegression::new().into()),
        (Work::TwoClasses, CostClassification::new().into()),
    ];
    let mut ratios = Vec::new();
    for case in cases(&[&TABLES[..], &[WIDER_TABLE]].concat(), EXPLAINED_ROWS, options)? {
        let (Split { train, test }, context) = (&case.split, Context::new().threads(1));
        let data = case.kinds.iter().fold(train.data(), |data, kinds| data.kinds(kinds));
        let peer = Side::Python("batch.lightgbm_contributions");
        let theirs = peer
            .cached(&fingerprint(&case.split), &case.split, !options.cached)?
            .figures
            .get("predict_cpu_seconds");
        let suits = |(work, _): &&(Work, Estimator)| {
            options.wants(*work) && case.has_classes == (*work == Work::TwoClasses)
        };
        for (work, estimator) in estimators.iter().filter(suits) {
            let (model, fit) = on_one_thread(|| Ok(estimator.fit(data, &context)?))?;
            let (file, importance) = on_one_thread(|| {
                Ok(ModelFile::new(model.clone()).with_importance(data, &context)?)
            })?;
            let (_, ours) = on_one_thread(|| {
                let explainer = Explainer::new(&file, &train.x)?;
                Ok(explainer.contributions(explainer.main_question(), &test.x)?)
            })?;
            table.row(cells![
                work,
                case.name,
                figure(ours),
                figure(theirs),
                figure(ours / theirs),
                figure(importance / fit)
            ]);
            ratios.push(ours / theirs);
        }
    }
    table.at_most("the largest ratio", largest(ratios), 1.0);
    table.note(format!(
        "Processor seconds on one thread to explain {EXPLAINED_ROWS} rows, in one run. LightGBM is one regressor of 300 \
         trees on the same encoded rows. The last column is the time that a fit spends on its inputs' importance."
    ));
    Ok(table)
}
