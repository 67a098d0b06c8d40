//! `vvrkhs score`.

use anyhow::{Result, bail};
use serde_json::{Value, json};
use vvrkhs::score::{
    DecisionScore, LevelSetScore, ProbabilityScore, QuantileScore, RegressionScore, losses,
};
use vvrkhs::theory::RiskCertificate;
use vvrkhs::{CostModel, LevelSetModel, Matrix, Model, QuantileModel, RidgeModel};

use super::print_json;
use super::thetas::requested;
use crate::arguments::{Score, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::print;
use crate::text::{Grid, maybe, percent, short};

const QUANTILE_LEVELS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95];
const COST_THETAS: [f64; 5] = [-0.8, -0.4, 0.0, 0.4, 0.8];
const OUTLIER_SHARES: [f64; 7] = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9];

struct Scored {
    json: Value,
    /// Single figures, then tables.
    headline: Vec<(&'static str, String)>,
    tables: Vec<Grid>,
    /// What a certificate would be about, and its value in each row.
    losses: Option<(&'static str, Vec<f64>)>,
}

pub(super) fn run(arguments: &Score, console: &Console) -> Result<()> {
    let file = load_model(&arguments.source.model)?;
    let model = file.model();
    let thetas = requested(&arguments.thetas, model)?;
    let data = Dataset::labelled(&file, &arguments.source, console)?;
    let or = |defaults: &[f64]| if thetas.is_empty() { defaults.to_vec() } else { thetas.clone() };
    let scored = match model {
        Model::Ridge(model) => ridge(model, &data),
        Model::Quantile(model) => quantiles(model, &data, &or(&QUANTILE_LEVELS)),
        Model::Classify(model, _) => classes(model, &data, &or(&COST_THETAS)),
        Model::Density(model) => level_sets(model, &data, &or(&OUTLIER_SHARES)),
        _ => bail!("a {} model cannot be scored here", model.task()),
    };
    let Scored { mut json, headline, tables, losses } =
        scored.map_err(|error| data.blame(error))?;
    json["task"] = model.task().into();
    json["rows"] = data.seen.x.rows().into();

    let mut figures = Grid::default();
    figures.entry(
        if data.weights().is_some() { "Rows, weighted" } else { "Rows" },
        data.seen.x.rows(),
    );
    headline.iter().for_each(|(name, value)| figures.entry(name, value));
    let mut text =
        tables.iter().fold(figures.to_string(), |text, table| format!("{text}\n{table}"));
    if let Some(bound) = arguments.loss_bound {
        let (name, losses) = losses.ok_or_else(|| {
            wrong_call("--loss-bound needs a loss, and a density model has no target")
        })?;
        if let Some(row) = losses.iter().position(|&loss| loss > bound) {
            let place = data.reader.table().place(data.seen.rows[row]);
            bail!(
                "{}: {place} has a {name} of {}, above --loss-bound {bound}",
                data.reader.name(),
                short(losses[row])
            );
        }
        if data.weights().is_some() {
            console.warn("the certificate counts every row once, whatever its weight");
        }
        let certificate = RiskCertificate::new(&losses, bound, arguments.delta)?;
        text += &format!("\nCertificate for the {name}: {certificate}\n");
        json["certificate"] = json!(certificate);
        json["certificate"]["loss"] = name.into();
    }
    if arguments.json { print_json(&json) } else { print(text) }
}

fn ridge(model: &RidgeModel, data: &Dataset) -> vvrkhs::Result<Scored> {
    let (x, y) = (&data.seen.x, &data.seen.y);
    let predicted = match &data.seen.tasks {
        Some(tasks) => Matrix::from_column(model.predict_tasks(x, tasks)?),
        None => model.predict(x)?,
    };
    let score = |name: &String, observed: Vec<f64>, column| {
        let is_observed = observed.iter().any(|y| !y.is_nan());
        is_observed.then(|| {
            Ok((
                name.clone(),
                RegressionScore::new(&observed, &predicted.column(column), data.weights())?,
            ))
        })
    };
    let by_target = data
        .schema
        .targets()
        .iter()
        .enumerate()
        .filter_map(|(column, name)| score(name, y.column(column), column));
    let by_target = by_target.collect::<vvrkhs::Result<Vec<_>>>()?;
    let mut json = json!({ "targets": named(&by_target) });
    let mut tables = vec![regression_table("target", &by_target)];
    if let (Some(tasks), Some(column)) = (&data.seen.tasks, data.schema.task_column()) {
        let only = |task| {
            tasks
                .iter()
                .zip(y.as_slice())
                .map(|(&own, &y)| if own == task { y } else { f64::NAN })
                .collect()
        };
        let by_task = data
            .schema
            .outputs()
            .iter()
            .enumerate()
            .filter_map(|(task, name)| score(name, only(task), 0));
        let by_task = by_task.collect::<vvrkhs::Result<Vec<_>>>()?;
        json["tasks"] = named(&by_task);
        tables.push(regression_table(column, &by_task));
    }
    Ok(Scored {
        json,
        headline: Vec::new(),
        tables,
        losses: Some(("squared error", losses::squared(y, &predicted)?)),
    })
}

fn named(scores: &[(String, RegressionScore)]) -> Value {
    let with_name = |(name, score): &(String, RegressionScore)| {
        let mut score = json!(score);
        score["name"] = name.as_str().into();
        score
    };
    scores.iter().map(with_name).collect()
}

fn regression_table(heading: &str, scores: &[(String, RegressionScore)]) -> Grid {
    let mut table = Grid::headed([heading, "rows", "RMSE", "MAE", "R²"]);
    for (name, score) in scores {
        table.row([
            name.clone(),
            score.rows.to_string(),
            short(score.rmse),
            short(score.mae),
            maybe(score.r2),
        ]);
    }
    table
}

fn quantiles(model: &QuantileModel, data: &Dataset, levels: &[f64]) -> vvrkhs::Result<Scored> {
    let (x, y) = (&data.seen.x, data.seen.y.as_slice());
    let predicted = model.predict(x, levels)?;
    let score = QuantileScore::new(y, &predicted, levels, data.weights())?;
    let crps = losses::mean(&model.crps(x, y)?, data.weights())?;
    let mut by_level = Grid::headed(["level", "pinball", "share below"]);
    score.levels.iter().for_each(|level| {
        by_level.row([level.level.to_string(), short(level.pinball), percent(level.share_below)])
    });
    let mut intervals = Grid::headed(["interval", "coverage", "mean width"]);
    score.intervals.iter().for_each(|one| {
        intervals.row([percent(one.nominal), percent(one.coverage), short(one.width)])
    });
    let mut json = json!(score);
    json["crps"] = crps.into();
    Ok(Scored {
        json,
        headline: vec![("Pinball loss", short(score.pinball)), ("CRPS", short(crps))],
        tables: if score.intervals.is_empty() { vec![by_level] } else { vec![by_level, intervals] },
        losses: Some(("pinball loss", losses::pinball(y, &predicted, levels)?)),
    })
}

fn classes(model: &CostModel, data: &Dataset, thetas: &[f64]) -> vvrkhs::Result<Scored> {
    let (x, observed) = (&data.seen.x, data.seen.positives());
    let score = ProbabilityScore::new(&observed, &model.probability(x)?, data.weights())?;
    let accuracy = DecisionScore::new(&observed, &model.predict(x)?, 0.0, data.weights())?.accuracy;
    let headline = vec![
        ("Accuracy", percent(accuracy)),
        ("Brier score", short(score.brier)),
        ("ROC area", maybe(score.auc)),
    ];
    let mut json = json!(score);
    json["accuracy"] = accuracy.into();

    let decided = model.decisions(x, thetas)?;
    let decisions = DecisionScore::for_each(&observed, &decided, thetas, data.weights())?;
    let mut table = Grid::headed(["θ", "cost", "accuracy", "sensitivity", "specificity"]);
    let share = |share: Option<f64>| share.map_or("-".into(), percent);
    for one in &decisions {
        table.row([
            short(one.theta),
            short(one.cost),
            percent(one.accuracy),
            share(one.sensitivity),
            share(one.specificity),
        ]);
    }
    json["decisions"] = json!(decisions);
    Ok(Scored {
        json,
        headline,
        tables: vec![table],
        losses: Some(("cost", losses::cost(&observed, &decided, thetas)?)),
    })
}

fn level_sets(model: &LevelSetModel, data: &Dataset, thetas: &[f64]) -> vvrkhs::Result<Scored> {
    let score = LevelSetScore::new(&model.outliers(&data.seen.x, thetas)?, thetas, data.weights())?;
    let mut table = Grid::headed(["θ", "flagged"]);
    score
        .levels
        .iter()
        .for_each(|level| table.row([level.theta.to_string(), percent(level.flagged)]));
    Ok(Scored {
        json: json!(score),
        headline: vec![("Largest gap", short(score.largest_gap))],
        tables: vec![table],
        losses: None,
    })
}
