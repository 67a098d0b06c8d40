//! Default fits on real tables as they come, against tree ensembles.

use anyhow::Result;
use vvrkhs::table::Roles;
use vvrkhs::{
    Context, CostClassification, Estimator, Matrix, MultiTaskRidge, QuantileRegression, Question,
};

use super::Options;
use super::edges::Edges;
use super::sets::{LEVELS, Set, sets};
use crate::exchange::Figures;
use crate::score;
use crate::table::{Table, cells, figure};

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Quantiles,
    Ridge,
    Classes,
    MultiClass,
}

/// Our loss over the best peer's, and the processor seconds of our side, CatBoost and LightGBM.
struct Outcome {
    ratio: f64,
    seconds: [f64; 3],
}

pub fn against_trees(options: &Options) -> Result<Table> {
    let header =
        ["work", "set", "rows", "ours", "best peer", "its loss", "ratio", "ours, s", "CatBoost, s"];
    let mut table = Table::new(&header);
    let parts = [
        ("quantiles", "regression", &[Work::Quantiles][..], [0.93, 1.05, 1.0]),
        ("ridge", "regression", &[Work::Ridge], [0.95, 1.10, 0.5]),
        ("two classes", "binary", &[Work::Classes], [0.99, 1.10, 0.25]),
        ("more classes", "multiclass", &[Work::MultiClass], [0.98, 1.15, 0.5]),
        ("uncut", "whole", &[Work::Quantiles, Work::Ridge, Work::Classes], [1.0, 1.05, 1.0]),
    ];
    for (title, folder, works, [most_score, most_ratio, most_time]) in parts {
        let (mut outcomes, mut edges) = (Vec::new(), Edges::default());
        for set in sets(options, folder)? {
            let suits = |work: &&Work| (**work == Work::Classes) == (set.distinct_targets() == 2);
            for &work in works.iter().filter(suits) {
                outcomes.push(compare(work, &set, options, (&mut table, &mut edges))?);
            }
        }
        if outcomes.is_empty() {
            continue;
        }
        let ratios = || outcomes.iter().map(|outcome| outcome.ratio);
        // Each ratio is held within limits, so that no one table carries the score.
        table.at_most(
            &format!("{title}, score"),
            score::geometric_mean(ratios().map(|ratio| ratio.clamp(0.8, 2.0))),
            most_score,
        );
        table.at_most(&format!("{title}, worst table"), score::largest(ratios()), most_ratio);
        let [ours, theirs, lightgbm] =
            [0, 1, 2].map(|side| outcomes.iter().map(|outcome| outcome.seconds[side]).sum::<f64>());
        table.at_most(&format!("{title}, time over CatBoost's"), ours / theirs, most_time);
        match works {
            [Work::Quantiles] => {
                table.at_most("quantiles, time over LightGBM's ten levels", ours / lightgbm, 0.3)
            }
            _ => table.note(format!("{title}: {} times LightGBM's time.", figure(ours / lightgbm))),
        }
        // The uncut tables have the rows of others again.
        if works.len() == 1 {
            edges.report(&mut table);
        }
        table.note(format!(
            "{title}: ahead on {} of {}.",
            ratios().filter(|&ratio| ratio < 1.0).count(),
            outcomes.len()
        ));
    }
    table.note("Times are processor seconds on one thread, for fitting and predicting.");
    Ok(table)
}

fn compare(
    work: Work,
    set: &Set,
    options: &Options,
    (table, edges): (&mut Table, &mut Edges),
) -> Result<Outcome> {
    let (estimator, question) = match work {
        Work::Quantiles => {
            (Estimator::from(QuantileRegression::new()), Question::Quantiles(&LEVELS))
        }
        Work::Ridge => (MultiTaskRidge::new().into(), Question::Outputs),
        Work::Classes => (CostClassification::new().into(), Question::Probability),
        Work::MultiClass => (
            Estimator::from(CostClassification::new()).for_outputs(set.distinct_targets()),
            Question::Probabilities,
        ),
    };
    let (tested, context) = (set.tested(), Context::new().threads(1));
    let mut figures = Figures::default();
    let (model, predictions, [train, test]) = figures.timed("work", || {
        let rows = set.split(
            tested.clone(),
            Roles::new(),
            (&estimator, matches!(work, Work::Classes | Work::MultiClass)),
        )?;
        let model = estimator.fit(rows[0].data(), &context)?;
        let predictions = context.run(|| model.answer(question, &rows[1].x))?;
        anyhow::Ok((model, predictions, rows))
    })?;
    let loss = |predictions: &Matrix| match work {
        Work::Quantiles => score::pinball(test.y.as_slice(), predictions, &LEVELS),
        Work::Ridge => score::mean_squared_error(test.y.as_slice(), predictions.as_slice()).sqrt(),
        Work::Classes => score::mean_squared_error(test.y.as_slice(), predictions.as_slice()),
        Work::MultiClass => score::brier(&test.classes(), predictions),
    };
    let (name, peers): (_, &[_]) = match work {
        Work::Quantiles => ("quantiles", &["catboost", "lightgbm", "forest"]),
        Work::Ridge => ("mean", &["catboost", "lightgbm"]),
        Work::Classes => ("classes", &["catboost", "lightgbm"]),
        Work::MultiClass => ("more_classes", &["catboost", "lightgbm"]),
    };
    let answers = peers
        .iter()
        .map(|peer| {
            set.peer(["tables.py", &format!("{peer}_{name}")], tested.clone(), options.refresh)
        })
        .collect::<Result<Vec<_>>>()?;
    match work {
        Work::Quantiles => edges.add_quantiles(&model, &train, &test)?,
        Work::Classes => edges.add_probabilities(&test, [&predictions, &answers[0].predictions])?,
        Work::Ridge | Work::MultiClass => {}
    }
    let losses = peers.iter().zip(answers.iter().map(|answer| loss(&answer.predictions)));
    let (peer, best) = losses.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are peers");
    let (ours, seconds) = (
        loss(&predictions),
        [&figures, &answers[0].figures, &answers[1].figures]
            .map(|side| side.get("work_cpu_seconds")),
    );
    let last = [best, ours / best, seconds[0], seconds[1]].map(figure);
    table.row([cells![name, set.name, set.rows(), figure(ours), peer], last.into()].concat());
    Ok(Outcome { ratio: ours / best, seconds })
}
