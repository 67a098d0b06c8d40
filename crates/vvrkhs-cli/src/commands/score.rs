//! `vvrkhs score`.

use anyhow::{Result, bail};
use serde_json::json;
use vvrkhs::internal::{Figures, NamedScore, RowLosses, Score as Scored};
use vvrkhs::score::{DecisionScore, LevelSetScore, QuantileScore};
use vvrkhs::table::Schema;
use vvrkhs::theory::RiskCertificate;

use super::print_json;
use super::thetas::requested;
use crate::arguments::{Score, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::print;
use crate::text::{Grid, maybe, percent, short};

/// Scores as they are printed: single figures, then tables.
struct Layout {
    headline: Vec<(&'static str, String)>,
    tables: Vec<Grid>,
}

pub(super) fn run(arguments: &Score, console: &Console) -> Result<()> {
    let file = load_model(&arguments.source.model)?;
    let model = file.model();
    let thetas = requested(&arguments.thetas, model)?;
    let data = Dataset::labelled(&file, &arguments.source, console)?;
    let Scored { figures, losses } =
        model.score(&data.seen, &data.schema, &thetas).map_err(|error| data.blame(error))?;
    let Layout { headline, tables } = layout(&figures, &data.schema);
    let mut json = json!(figures);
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
        let RowLosses { name, values: losses } = losses.ok_or_else(|| {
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

fn layout(figures: &Figures, schema: &Schema) -> Layout {
    match figures {
        Figures::Regression { targets, tasks } => {
            let mut tables = vec![regression_table("target", targets)];
            if let Some((column, tasks)) = schema.task_column().zip(tasks.as_ref()) {
                tables.push(regression_table(column, tasks));
            }
            Layout { headline: Vec::new(), tables }
        }
        Figures::Quantiles { score, crps } => Layout {
            headline: vec![("Pinball loss", short(score.pinball)), ("CRPS", short(*crps))],
            tables: quantile_tables(score),
        },
        Figures::Classes { score, accuracy, decisions } => Layout {
            headline: vec![
                ("Accuracy", percent(*accuracy)),
                ("Brier score", short(score.brier)),
                ("ROC area", maybe(score.auc)),
            ],
            tables: vec![decision_table(decisions)],
        },
        Figures::LevelSets(score) => Layout {
            headline: vec![("Largest gap", short(score.largest_gap))],
            tables: vec![level_table(score)],
        },
    }
}

fn regression_table(heading: &str, scores: &[NamedScore]) -> Grid {
    let mut table = Grid::headed([heading, "rows", "RMSE", "MAE", "R²"]);
    for NamedScore { name, score } in scores {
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

fn quantile_tables(score: &QuantileScore) -> Vec<Grid> {
    let mut levels = Grid::headed(["level", "pinball", "share below"]);
    for one in &score.levels {
        levels.row([one.level.to_string(), short(one.pinball), percent(one.share_below)]);
    }
    let mut intervals = Grid::headed(["interval", "coverage", "mean width"]);
    for one in &score.intervals {
        intervals.row([percent(one.nominal), percent(one.coverage), short(one.width)]);
    }
    if score.intervals.is_empty() { vec![levels] } else { vec![levels, intervals] }
}

fn decision_table(decisions: &[DecisionScore]) -> Grid {
    let mut table = Grid::headed(["θ", "cost", "accuracy", "sensitivity", "specificity"]);
    let share = |share: Option<f64>| share.map_or("-".into(), percent);
    for one in decisions {
        table.row([
            short(one.theta),
            short(one.cost),
            percent(one.accuracy),
            share(one.sensitivity),
            share(one.specificity),
        ]);
    }
    table
}

fn level_table(score: &LevelSetScore) -> Grid {
    let mut table = Grid::headed(["θ", "flagged"]);
    for level in &score.levels {
        table.row([level.theta.to_string(), percent(level.flagged)]);
    }
    table
}
