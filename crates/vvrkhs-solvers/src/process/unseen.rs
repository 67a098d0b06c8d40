//! A category that training never saw is as uncertain as the seen ones turn out to differ.
//!
//! The kernel alone would say less, since the scale that each level has learned already holds a part of its effect.

use vvrkhs_kernels::internal::ColumnMap;
use vvrkhs_kernels::{Matrix, Result};

use super::function::Function;
use super::model::UNSEEN_CODE;
use crate::defaults::process::{CAUTION, PROBES};
use crate::stored::v2;

/// Tries each column's levels, and an unseen one, in the first of these rows, which are in a random order.
pub(super) fn widen(function: &mut v2::Function, rows: &Matrix) -> Result<()> {
    let before = Function::new(function.clone());
    for map in &mut function.novelty.maps {
        let ColumnMap::Levels { column, levels, unseen, .. } = map else { continue };
        let with = |code: &dyn Fn(usize) -> f64| {
            let cell = |k: usize, c: usize| {
                if c == *column { code(k) } else { rows[(k % rows.rows(), c)] }
            };
            before.at(&Matrix::from_fn(PROBES, rows.cols(), cell))
        };
        let (seen, new) = (
            with(&|k| levels[(2 * k + 1) * levels.len() / (2 * PROBES)])?,
            with(&|_| UNSEEN_CODE)?,
        );
        // What is measured needs none of the caution that will be added.
        let outputs = seen.means.len() / PROBES;
        let shortfall = |k: usize| {
            let cells = k * outputs..(k + 1) * outputs;
            let square =
                cells.map(|cell| (seen.means[cell] - new.means[cell]).powi(2)).sum::<f64>();
            (square / outputs as f64 + seen.variances[k]) / CAUTION - new.variances[k]
        };
        unseen[0] += ((0..PROBES).map(shortfall).sum::<f64>() / PROBES as f64).max(0.0);
    }
    Ok(())
}
