//! The default fits: their serial share, their growth with the rows, and the time of one answer.

use std::path::Path;

use anyhow::Result;

use super::duel::Runs;
use super::scale::{problem, rmse};
use super::{Options, Work};
use crate::data::Split;
use crate::ours::Job;
use crate::score::mean_squared_error;
use crate::side::{Side, finish, pip};
use crate::synthetic::fine_structure;
use crate::table::{Table, cells, figure};

const TEST_ROWS: usize = 20_000;

const FITS: [(Work, Job); 4] = [
    (Work::Ridge, Job::DefaultRidge),
    (Work::Quantiles, Job::DefaultMedian),
    (Work::TwoClasses, Job::DefaultClasses),
    (Work::LevelSets, Job::DefaultLevelSets),
];

fn fits(options: &Options) -> impl Iterator<Item = (Work, Job)> {
    FITS.into_iter().filter(|(work, _)| options.wants(*work))
}

/// For a classifier, the target is whether the regression's is positive.
fn problem_for(work: Work, split: Split) -> Split {
    match work {
        Work::TwoClasses => Split { train: split.train.signs(), test: split.test.signs() },
        _ => split,
    }
}

pub fn threads(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "default fit",
        "1 thread, s",
        "2 threads, s",
        "one row in Rust, µs",
        "file, MB",
    ]);
    for (work, job) in fits(options) {
        let [one, two] = Runs::interleaved(
            [1, 2].map(|count| Side::Ours(job, count)),
            &problem_for(work, problem(options.size(7000))),
            options,
        )?;
        let figures = [
            one.median("fit_seconds"),
            two.median("fit_seconds"),
            1e6 * one.median("row_seconds"),
            one.median("file_bytes") / 1e6,
        ];
        table.row([cells![work], figures.map(figure).into()].concat());
        table.below(&format!("{work}, serial share"), 2.0 * figures[1] / figures[0] - 1.0, 0.2);
    }
    table.note("7,000 made-up rows of 10 inputs. By Amdahl's law, two threads take (1 + s)/2 of one thread's time if the serial share is s.");
    Ok(table)
}

pub fn growth(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["default fit", "rows", "s", "peak memory, MB", "test error"]);
    // Both sizes have the same test rows, so that their errors differ by the training rows alone.
    let rows = fine_structure(options.size(1_000_000) + TEST_ROWS);
    let Split { train, test } = rows.standardised().hold_out(TEST_ROWS, 0);
    for (work, job) in fits(options) {
        let mut measure = |rows| -> Result<[f64; 3]> {
            let first = train.select(&Vec::from_iter(0..options.size(rows)));
            let split = problem_for(work, Split { train: first, test: test.clone() });
            let [runs] = Runs::interleaved([Side::Ours(job, 1)], &split, options)?;
            let error = match work {
                Work::Ridge | Work::Quantiles => rmse(&split.test, runs.predictions()),
                Work::TwoClasses => {
                    mean_squared_error(split.test.y.as_slice(), runs.predictions().as_slice())
                }
                Work::LevelSets => f64::NAN,
            };
            let figures = [runs.median("fit_cpu_seconds"), runs.median("fit_megabytes"), error];
            table.row([cells![work, split.train.len()], figures.map(figure).into()].concat());
            Ok(figures)
        };
        let (small, large) = (measure(100_000)?, measure(1_000_000)?);
        table.at_most(
            &format!("{work}, time over that of a tenth of the rows"),
            large[0] / small[0],
            12.0,
        );
        table.below(&format!("{work}, peak memory, MB"), large[1], 2000.0);
        let what = format!("{work}, error over that of a tenth of the rows");
        match work {
            Work::Ridge | Work::TwoClasses => table.at_most(&what, large[2] / small[2], 0.9),
            Work::Quantiles => table.below(&what, large[2] / small[2], 1.0),
            Work::LevelSets => {}
        }
    }
    table.note(
        "Processor seconds on one thread. The function has fine structure in 4 of its 10 inputs. The error is the \
         RMSE of the mean or the median, or the Brier score of the target's sign.",
    );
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
    let mut worst = [0.0_f64; 3];
    for rows in [1400, 7000] {
        let seconds =
            Side::Python("latency.one_row").run(&problem(options.size(rows)))?.predictions;
        let inputs = ["array", "pandas", "mixed pandas"].into_iter().zip(&mut worst);
        for ((input, worst), seconds) in inputs.zip(seconds.iter_rows()) {
            table.row(
                [
                    cells![rows, input],
                    seconds.iter().map(|seconds| figure(1e6 * seconds)).collect(),
                ]
                .concat(),
            );
            *worst = seconds[1..].iter().fold(*worst, |worst, ours| worst.max(ours / seconds[0]));
        }
    }
    let [array, frame, mixed] = worst;
    table.at_most("the slowest, over one LightGBM regressor of 300 trees", array.max(frame), 1.5);
    table.at_most("the same for a mixed frame", mixed, 1.0);
    Ok(table)
}
