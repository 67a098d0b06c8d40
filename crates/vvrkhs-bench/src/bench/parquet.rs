//! The program on a table that is larger than its memory.

use std::env;
use std::process::Command;

use anyhow::Result;

use super::Options;
use crate::exchange::Answer;
use crate::score;
use crate::side::{finish, python};
use crate::table::{Table, cells, figure};

pub fn streamed(options: &Options) -> Result<Table> {
    finish(Command::new(env!("CARGO")).args(["build", "--release", "--package", "vvrkhs-cli"]))?;
    let program = env::current_exe()?.with_file_name("vvrkhs");
    let mut table = Table::new(&["rows", "fit, s", "peak memory, MB", "test RMSE"]);
    let mut runs = Vec::new();
    for rows in [1_000_000, 10_000_000].map(|rows| options.size(rows)) {
        let folder = tempfile::tempdir()?;
        finish(python("parquet.py")?.arg(&program).arg(rows.to_string()).arg(folder.path()))?;
        let Answer { predictions: errors, figures } = Answer::read(folder.path())?;
        let rmse = score::mean(errors.as_slice().iter().map(|error| error * error)).sqrt();
        let (seconds, megabytes) = (figures.get("seconds"), figures.get("megabytes"));
        table.row(cells![rows, figure(seconds), figure(megabytes), figure(rmse)]);
        runs.push((seconds, megabytes));
    }
    table.at_most("time over that of a tenth of the rows", runs[1].0 / runs[0].0, 11.0);
    table.below("peak memory, MB", runs[1].1, 1000.0);
    table.note("`vvrkhs fit ridge` with default settings on 10 columns, reading included. The noise is 0.3.");
    Ok(table)
}
