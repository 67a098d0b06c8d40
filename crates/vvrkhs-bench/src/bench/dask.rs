//! The Python package on a cluster of worker processes.

use std::path::Path;

use anyhow::Result;

use super::Options;
use super::scale::{problem, rmse};
use crate::side::{Side, finish, pip};
use crate::table::{Table, cells, figure};

pub fn cluster(options: &Options) -> Result<Table> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("vvrkhs-py");
    let wanted = format!("{}[dask]", package.display());
    finish(pip()?.args(["install", "--quiet", &wanted]))?;

    let mut table = Table::new(&[
        "model",
        "rows",
        "fit, s",
        "passes",
        "kB an iteration",
        "MB in all",
        "a worker's peak, MB",
        "test RMSE",
    ]);
    for (name, function) in [("ridge", "cluster.ridge"), ("quantiles", "cluster.quantiles")] {
        let mut moved = Vec::new();
        for rows in [200_000, 2_000_000] {
            let split = problem(options.size(rows));
            let answer = Side::Python(function).run(&split)?;
            let measured = |name| answer.figures.get(name);
            let figures = [
                measured("fit_seconds"),
                measured("passes"),
                measured("iteration_bytes") / 1e3,
                measured("total_bytes") / 1e6,
                measured("worker_megabytes"),
                rmse(&split.test, &answer.predictions),
            ];
            table.row([cells![name, split.train.len()], figures.map(figure).into()].concat());
            moved.push(measured("iteration_bytes"));
            if moved.len() == 2 {
                let what = format!("{name}, bytes an iteration, over those at a tenth of the rows");
                table.at_most(&what, moved[1] / moved[0], 1.05);
                let what = format!("{name}, a worker's peak memory, MB");
                table.below(&what, measured("worker_megabytes"), 1000.0);
            }
        }
    }
    table.note(
        "The models of `growth`, on two workers of one thread and 1 GB each, from Parquet files of \
         100,000 rows. The time includes reading them. The bytes are the requests plus all data \
         that the workers send to anyone; an iteration is the median pass after the first two, which \
         count the rows and gather the sample. Dask's own messages, about each task, are left out.",
    );
    Ok(table)
}
