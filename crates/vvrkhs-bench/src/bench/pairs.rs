//! The comparisons with a peer. The settings of each side are in `ours.rs` and `scripts/`.

use anyhow::Result;
use vvrkhs_kernels::Matrix;

use super::Options;
use super::duel::Duel;
use crate::data::{Rows, Split, WILT, standardised};
use crate::ours::Job;
use crate::score::{self, largest_difference};
use crate::side::{Side, install_r};
use crate::synthetic::{self, Random, regression};
use crate::table::{Table, figure};

/// Where the two sides solve different problems, ours may lose this much and be "as accurate".
const AS_ACCURATE: f64 = 1.02;

/// Every row for both training and testing.
fn whole(rows: Rows) -> Split {
    Split { test: rows.clone(), train: rows }
}

fn kin8nm(options: &Options) -> Result<Rows> {
    Ok(options.named(&["large/kin8nm"], regression(8192, 8, 1))?.standardised())
}

fn rmse(test: &Rows) -> impl Fn(&Matrix) -> f64 {
    |predicted| score::mean_squared_error(test.y.as_slice(), predicted.as_slice()).sqrt()
}

/// The table of a duel on a named set, which says so if the set was not to hand.
fn on_named_set(mut table: Table, options: &Options) -> Result<Table> {
    if options.data.is_none() {
        table.note("Made-up data of the same size stand in for the named set: see `--data`.");
    }
    Ok(table)
}

pub fn gram(options: &Options) -> Result<Table> {
    let split = whole(regression(options.size(5000), 10, 1));
    let mut duel = Duel::run(Job::Gram, Side::Python("speed.gram"), &split, options)?;
    duel.speed("fit", 1.5);
    let difference = largest_difference(duel.ours.predictions(), duel.peer.predictions());
    duel.table.at_most("largest difference, every 50th row", difference, 1e-12);
    Ok(duel.table)
}

pub fn engine(options: &Options) -> Result<Table> {
    let split = whole(regression(options.size(2000), 8, 1).standardised());
    let mut duel = Duel::run(Job::Engine, Side::Python("representer.lbfgs"), &split, options)?;
    duel.speed("fit", 50.0);
    let optimum = duel.peer.median("optimum");
    let [ours, peer] =
        [&duel.ours, &duel.peer].map(|runs| runs.median("objective") / optimum - 1.0);
    duel.table.at_most("our objective's distance from the optimum, relative", ours.abs(), 1e-4);
    duel.table.at_most("our evaluations of the objective", duel.ours.median("evaluations"), 50.0);
    duel.table.note(format!(
        "The peer stops at 10⁻⁴ or after a minute; it ended {} above the optimum, after {} \
         evaluations. A separate SciPy solve finds the optimum.",
        figure(peer),
        duel.peer.median("evaluations")
    ));
    Ok(duel.table)
}

pub fn ridge(options: &Options) -> Result<Table> {
    let train = kin8nm(options)?;
    let split = Split { test: regression(1000, train.x.cols(), 1), train };
    let mut duel =
        Duel::run(Job::Ridge, Side::PythonAlone("kernel_ridge.exact_ridge"), &split, options)?;
    duel.process_speed(6.0);
    let difference = largest_difference(duel.ours.predictions(), duel.peer.predictions());
    duel.table.at_most("largest difference at 1,000 new inputs", difference, 1e-6);
    on_named_set(duel.table, options)
}

pub fn ridge_path(options: &Options) -> Result<Table> {
    let rows = options.named(&["multitask/sarcos"], regression(4449, 21, 7))?;
    let split = rows.standardised().split(0.1, 0);
    let mut duel = Duel::run(Job::RidgePath, Side::Python("speed.himalaya_path"), &split, options)?;
    duel.speed("fit", 8.0);
    duel.accuracy("test RMSE", 1.01, rmse(&split.test));
    on_named_set(duel.table, options)
}

pub fn nystrom(options: &Options) -> Result<Table> {
    let split =
        regression(options.size(200_000) + 10_000, 10, 1).standardised().hold_out(10_000, 0);
    let mut duel = Duel::run(Job::Nystrom, Side::Python("speed.nystroem_ridge"), &split, options)?;
    duel.speed("fit", 10.0);
    duel.table.below("our peak memory, MB", duel.ours.median("fit_megabytes"), 300.0);
    duel.accuracy("test RMSE", 1.01, rmse(&split.test));
    Ok(duel.table)
}

pub fn kqr(options: &Options) -> Result<Table> {
    if let Err(error) = install_r() {
        let mut table = Table::default();
        table.note(format!("Skipped: R and kernlab are installed with micromamba, but {error:#}."));
        return Ok(table);
    }
    let rows = kin8nm(options)?;
    let split = rows.hold_out(rows.len().saturating_sub(options.size(2000)), 0);
    let mut duel = Duel::run(Job::Quantiles, Side::Kqr, &split, options)?;
    duel.speed("fit", 10.0);
    duel.accuracy("test pinball loss of the median", AS_ACCURATE, |median| {
        score::pinball(split.test.y.as_slice(), median, &[0.5])
    });
    on_named_set(duel.table, options)
}

pub fn level_sets(options: &Options) -> Result<Table> {
    let split = whole(options.named(WILT, regression(4839, 5, 1))?.standardised());
    let mut duel =
        Duel::run(Job::LevelSets, Side::PythonAlone("one_class.percentile_svms"), &split, options)?;
    duel.process_speed(20.0);
    let [ours, peer] = [duel.ours.predictions(), duel.peer.predictions()];
    let gap = |outliers| score::largest_gap(&score::flagged(outliers), &score::levels(100));
    let what = format!("largest gap from θ to the share flagged (peer {})", figure(gap(peer)));
    duel.table.at_most(&what, gap(ours), 0.02);
    let agreement = score::share(ours.as_slice().iter().zip(peer.as_slice()).map(|(a, b)| a == b));
    duel.table.at_least("share of decisions that agree", agreement, 0.98);
    on_named_set(duel.table, options)
}

pub fn classes(options: &Options) -> Result<Table> {
    let Rows { x, y } = options.named(&["classify/phoneme"], synthetic::classes(5404, 5))?;
    let split = Rows { x: standardised(&x), y }.split(0.2, 0);
    let mut duel = Duel::run(Job::Classes, Side::Python("speed.cost_svms"), &split, options)?;
    duel.speed("fit", 6.0);
    duel.accuracy("test cost", AS_ACCURATE, |labels| {
        score::cost(split.test.y.as_slice(), labels, &score::thetas())
    });
    on_named_set(duel.table, options)
}

pub fn california(options: &Options) -> Result<Table> {
    let rows = options.named(&["large/california"], regression(20_433, 8, 1))?;
    let Split { train, test } = rows.standardised().split(0.1, 0);
    // The held-out rows come first and are scored; shifted copies make up the 100,000.
    let mut random = Random::new(0);
    let x = Matrix::from_fn(options.size(100_000), test.x.cols(), |row, column| {
        let shift = if row < test.len() { 0.0 } else { 0.01 * random.normal() };
        test.x[(row % test.len(), column)] + shift
    });
    let split = Split { train, test: Rows { x, y: test.y } };
    let peer = Side::Python("speed.lightgbm_percentiles");
    let mut duel = Duel::run(Job::DefaultQuantiles, peer, &split, options)?;
    duel.speed("fit", 4.0);
    duel.speed("predict", 47.0);
    duel.accuracy("test pinball loss", AS_ACCURATE, |quantiles| {
        score::pinball(split.test.y.as_slice(), quantiles, &score::levels(100))
    });
    on_named_set(duel.table, options)
}
