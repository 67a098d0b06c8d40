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

pub fn ridge(options: &Options) -> Result<Table> {
    let train = kin8nm(options)?;
    let split = Split { test: regression(1000, train.x.cols(), 1), train };
    let mut duel = Duel::run(Job::Ridge, Side::Python("speed.kernel_ridge"), &split, options)?;
    duel.speed("fit", 7.0);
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
    duel.speed("fit", 6.0);
    duel.table.below("our peak memory, MB", duel.ours.median("fit_megabytes"), 300.0);
    duel.accuracy("test RMSE", 1.01, rmse(&split.test));
    Ok(duel.table)
}
