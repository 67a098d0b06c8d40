//! Our own scaling, in rows and threads, against what the machine can do.

use anyhow::Result;
use vvrkhs_kernels::Matrix;

use super::Options;
use super::duel::Runs;
use crate::THREADS;
use crate::data::{Rows, Split};
use crate::ours::{CENTRES, Job};
use crate::score;
use crate::side::Side;
use crate::synthetic::regression;
use crate::table::{Table, cells, figure};

const INPUTS: usize = 10;

/// Operations a second in a large matrix product, by NumPy's BLAS.
fn machine_rate() -> Result<f64> {
    Ok(Side::Python("speed.matrix_product").run(&Split::empty())?.predictions[(0, 0)])
}

pub fn problem(rows: usize) -> Split {
    regression(rows + 5000, INPUTS, 1).standardised().hold_out(5000, 0)
}

pub fn rmse(test: &Rows, predicted: &Matrix) -> f64 {
    score::mean_squared_error(test.y.as_slice(), predicted.as_slice()).sqrt()
}

pub fn growth(options: &Options) -> Result<Table> {
    let rate = machine_rate()?;
    let mut table = Table::new(&["model", "rows", "fit, s", "peak memory, MB", "test RMSE"]);
    for (name, job, allowance) in
        [("ridge", Job::LargeRidge, 3.0), ("quantiles", Job::LargeQuantiles, 9.0)]
    {
        for rows in [10_000, 100_000, 1_000_000] {
            let split = problem(options.size(rows));
            let [runs] = Runs::interleaved([Side::Ours(job, THREADS)], &split, options)?;
            let (seconds, megabytes) = (runs.median("fit_seconds"), runs.median("fit_megabytes"));
            let figures = [seconds, megabytes, rmse(&split.test, runs.predictions())];
            table.row([cells![name, split.train.len()], figures.map(figure).into()].concat());
            if rows == 1_000_000 {
                let what = format!("{name}, time over that of 10¹² operations");
                table.at_most(&what, seconds * rate / 1e12, allowance);
                table.below(&format!("{name}, peak memory, MB"), megabytes, 2000.0);
            }
        }
    }
    table.note(format!(
        "{INPUTS} inputs, no tuning, γ = 0.05. The ridge has α = 0.01; the quantile model has \
         λ = 10⁻⁵ and one stage, and is scored by its median. The machine \
         multiplies matrices at {} GFLOP/s, so 10¹² operations take {} s.",
        figure(rate / 1e9),
        figure(1e12 / rate)
    ));
    Ok(table)
}

pub fn kernel_product(options: &Options) -> Result<Table> {
    let rate = machine_rate()?;
    let rows = options.size(200_000);
    let mut table = Table::new(&["columns of V", "s", "10⁹ entries a second", "share of the rate"]);
    for columns in [1, 16, 64] {
        let split = regression(rows + CENTRES, INPUTS, columns).hold_out(CENTRES, 0);
        let [runs] = Runs::interleaved([Side::Ours(Job::KernelProduct, THREADS)], &split, options)?;
        let seconds = runs.median("fit_seconds");
        let entries = (split.train.len() * CENTRES) as f64 / seconds;
        let share = entries * 2.0 * (INPUTS + columns) as f64 / rate;
        table.row(cells![columns, figure(seconds), figure(entries / 1e9), figure(share)]);
        if columns == 16 {
            table.at_least("share of the rate, with 16 columns", share, 0.55);
        }
    }
    table.note(format!(
        "K(X, Z) V for {CENTRES} centres and {rows} × {INPUTS} rows, K never stored. An entry counts \
         as 2(d + columns) operations and its exponential as none. The machine multiplies \
         matrices at {} GFLOP/s.",
        figure(rate / 1e9)
    ));
    Ok(table)
}

pub fn threads(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["work", "rows", "1 thread, s", "2 threads, s", "gain"]);
    for (name, job, rows) in [
        ("Gram matrix", Job::Gram, 5000),
        ("exact ridge", Job::Ridge, 5000),
        ("ridge, 1,000 centres", Job::LargeRidge, 100_000),
        ("quantiles, 1,000 centres", Job::LargeQuantiles, 100_000),
    ] {
        let split = problem(options.size(rows));
        let runs = Runs::interleaved([1, 2].map(|count| Side::Ours(job, count)), &split, options)?;
        let [one, two] = runs.map(|runs| runs.median("fit_seconds"));
        table.row(cells![name, split.train.len(), figure(one), figure(two), figure(one / two)]);
    }
    Ok(table)
}
