//! The table of `predict --cost-matrix`.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use vvrkhs::Classes;
use vvrkhs::table::{Representation, Roles, Survey};

use crate::arguments::{DataFile, Dialect};
use crate::console::Console;
use crate::reader::{Origin, Reader};

/// Row by row in the model's order. The first column names the true class, and the header each decision.
pub(super) fn read(path: &Path, classes: &Classes, console: &Console) -> Result<Vec<f64>> {
    let reader = Reader::whole(
        &Origin::new(&DataFile { data: path.into(), dialect: Dialect::default() }),
        console,
    )?;
    let (labels, name) =
        (Vec::from_iter(classes.labels().iter().map(ToString::to_string)), reader.name());
    let header = reader.table().names();
    ensure!(
        header.len() == labels.len() + 1,
        "{name}: it has {} columns, but needs one for the true class and one for each of the {} decisions",
        header.len(),
        labels.len()
    );
    let rows = reader.interpret(console, |table, warnings| {
        let roles = labels.iter().fold(Roles::new().target(&header[0]), Roles::numeric);
        Survey::of(table, &roles)?.schema(Representation::Codes, warnings)?.observations(
            table,
            Some(classes),
            warnings,
        )
    })?;
    let mut costs = Vec::new();
    for (class, label) in labels.iter().enumerate() {
        let [row] =
            Vec::from_iter((0..rows.y.rows()).filter(|&row| rows.y[(row, 0)] == class as f64))[..]
        else {
            bail!("{name}: it needs exactly one row for the class `{label}`");
        };
        for decision in &labels {
            let cost = rows.x[(row, reader.table().positions(decision)[0] - 1)];
            ensure!(
                !cost.is_nan(),
                "{name}: it has no cost of deciding `{decision}` when the class is `{label}`"
            );
            costs.push(cost);
        }
    }
    Ok(costs)
}
