//! The default fits: their gain from a second thread, their growth with the rows, and the time of one answer.

use std::path::Path;

use anyhow::Result;
use vvrkhs_kernels::Matrix;

use super::Options;
use super::duel::Runs;
use super::scale::{problem, rmse};
use crate::THREADS;
use crate::data::{Rows, Split};
use crate::ours::Job;
use crate::side::{Side, finish, pip};
use crate::table::{Table, cells, figure};

const FITS: [(&str, Job); 4] = [
    ("ridge", Job::DefaultRidge),
    ("quantiles", Job::DefaultMedian),
    ("classes", Job::DefaultClasses),
    ("level sets", Job::DefaultLevelSets),
];

/// For a classifier, the target is whether the regression's is positive.
fn problem_for(job: Job, rows: usize) -> Split {
    let labelled = |Rows { x, y }| Rows {
        y: if matches!(job, Job::DefaultClasses) {
            Matrix::mapped(&y, |_, _, y| f64::from(y > 0.0))
        } else {
            y
        },
        x,
    };
    let Split { train, test } = problem(rows);
    Split { train: labelled(train), test: labelled(test) }
}

pub fn threads(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "default fit",
        "1 thread, s",
        "2 threads, s",
        "one row in Rust, µs",
        "file, MB",
    ]);
    for (name, job) in FITS {
        let [one, two] = Runs::interleaved(
            [1, 2].map(|count| Side::Ours(job, count)),
            &problem_for(job, options.size(7000)),
            options,
        )?;
        let figures = [
            one.median("fit_seconds"),
            two.median("fit_seconds"),
            1e6 * one.median("row_seconds"),
            one.median("file_bytes") / 1e6,
        ];
        table.row([cells![name], figures.map(figure).into()].concat());
        table.at_least(
            &format!("{name}, gain from the second thread"),
            figures[0] / figures[1],
            1.7,
        );
    }
    table.note("7,000 made-up rows of 10 inputs.");
    Ok(table)
}

pub fn growth(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["default fit", "rows", "s", "peak memory, MB", "test RMSE"]);
    for (name, job) in FITS {
        // The errors differ by less than two draws of test rows would.
        let Split { train, test } = problem_for(job, options.size(1_000_000));
        let mut measure = |rows| -> Result<[f64; 3]> {
            let first = train.select(&Vec::from_iter(0..options.size(rows)));
            let split = Split { train: first, test: test.clone() };
            let [runs] = Runs::interleaved([Side::Ours(job, THREADS)], &split, options)?;
            let error = if matches!(job, Job::DefaultLevelSets) {
                f64::NAN
            } else {
                rmse(&split.test, runs.predictions())
            };
            let figures = [runs.median("fit_seconds"), runs.median("fit_megabytes"), error];
            table.row([cells![name, split.train.len()], figures.map(figure).into()].concat());
            Ok(figures)
        };
        let (small, large) = (measure(100_000)?, measure(1_000_000)?);
        table.at_most(
            &format!("{name}, time over that of a tenth of the rows"),
            large[0] / small[0],
            10.0,
        );
        table.below(&format!("{name}, peak memory, MB"), large[1], 1000.0);
        if !large[2].is_nan() {
            table.below(
                &format!("{name}, error over that of a tenth of the rows"),
                large[2] / small[2],
                1.0,
            );
        }
    }
    Ok(table)
}

pub fn one_row(options: &Options) -> Result<Table> {
    finish(
        pip()?
            .args(["install", "--quiet"])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("vvrkhs-py")),
    )?;
    let mut table = Table::new(&[
        "training rows",
        "input",
        "LightGBM, µs",
        "ridge",
        "quantiles",
        "classes",
        "level sets",
    ]);
    let mut worst = 0.0_f64;
    for rows in [1400, 7000] {
        let seconds =
            Side::Python("latency.one_row").run(&problem(options.size(rows)))?.predictions;
        for (input, seconds) in ["array", "pandas"].into_iter().zip(seconds.iter_rows()) {
            table.row(
                [
                    cells![rows, input],
                    seconds.iter().map(|seconds| figure(1e6 * seconds)).collect(),
                ]
                .concat(),
            );
            worst = seconds[1..].iter().fold(worst, |worst, ours| worst.max(ours / seconds[0]));
        }
    }
    table.at_most("the slowest, over one LightGBM regressor of 300 trees", worst, 1.5);
    Ok(table)
}
