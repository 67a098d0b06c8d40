//! `vvrkhs score`.

mod layout;
mod parts;

use anyhow::{Result, bail};
use serde_json::json;
use vvrkhs::internal::{RowLosses, Score as Scored};
use vvrkhs::theory::RiskCertificate;
use vvrkhs::{Classes, Model};

use super::print_json;
use super::thetas::requested;
use crate::arguments::{Score, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::print;
use crate::summary;
use crate::text::{Grid, short};
use layout::{Layout, layout, parts_table};

pub(super) fn run(arguments: &Score, console: &Console) -> Result<()> {
    let file = load_model(&arguments.source.model)?;
    let model = file.model();
    let thetas = requested(&arguments.thetas, model)?;
    let data = Dataset::labelled(&file, &arguments.source, console)?;
    let Scored { figures, losses } =
        model.score(&data.seen, &data.schema, &thetas).map_err(|error| data.blame(error))?;
    let labels = model.classes().map_or(&[][..], Classes::labels);
    let Layout { headline, tables } = layout(&figures, &data.schema, labels);
    let mut json = json!(figures);
    json["task"] = model.task().into();
    if let Model::MultiClass(_, classes) = model {
        json["classes"] = summary::labels(classes).into();
    }
    json["rows"] = data.seen.x.rows().into();

    let mut figures = Grid::default();
    figures.entry(
        if data.weights().is_some() { "Rows, weighted" } else { "Rows" },
        data.seen.x.rows(),
    );
    headline.iter().for_each(|(name, value)| figures.entry(name, value));
    let mut text =
        tables.iter().fold(figures.to_string(), |text, table| format!("{text}\n{table}"));
    if let Some(column) = &arguments.by {
        let parts = parts::scored(model, &data, column, &thetas)?;
        text += &format!("\n{}", parts_table(column, &parts));
        json["by"] = json!({ "column": column, "parts": parts });
    }
    if let Some(bound) = arguments.loss_bound {
        let RowLosses { name, values: losses } = losses.ok_or_else(|| {
            wrong_call(format!(
                "--loss-bound needs a loss for each row, which {} lacks",
                model.kind().task().a_model()
            ))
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
