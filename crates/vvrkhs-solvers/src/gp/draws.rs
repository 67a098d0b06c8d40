//! Joint draws over any number of rows: what is unknown of the function is shared between them, and so is a series' future.

use std::any::Any;

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::process::{Parts, Process};
use super::regressor::Regressor;
use super::series::Paths;
use crate::defaults::DRAWN_TOGETHER;

/// Turns independent normal scores into correlated ones, batch by batch.
///
/// The function is drawn at a few of the rows first, and then at each block of rows given those.
pub struct Draws<'a> {
    process: &'a Process,
    x: &'a Matrix,
    /// The order in which the rows must come.
    pub order: Vec<usize>,
    /// Those few rows, and the independent scores behind their draws.
    anchors: (Vec<usize>, Matrix),
    paths: Option<Paths<'a>>,
}

impl<'a> Draws<'a> {
    /// The rows at which the function is drawn first.
    pub fn anchors(rows: usize, seed: u64) -> Vec<usize> {
        if rows > DRAWN_TOGETHER {
            Random::new(!seed).subset(rows, DRAWN_TOGETHER)
        } else {
            Vec::new()
        }
    }

    /// There are none of a model from an earlier format, whose draws are independent.
    pub fn new(
        process: &'a dyn Regressor,
        x: &'a Matrix,
        anchors: (Vec<usize>, Matrix),
        seed: u64,
    ) -> Option<Self> {
        let process: &Process = (process as &dyn Any).downcast_ref()?;
        // The caller's own scores come from the same seed.
        let seed = Random::new(!seed).uniform().to_bits();
        let paths = process.members[0].drift.as_ref().map(|drift| Paths::new(drift, seed));
        let order = paths.as_ref().map_or_else(|| (0..x.rows()).collect(), |paths| paths.order(x));
        Some(Self { process, x, order, anchors, paths })
    }

    /// For the next `rows` of the order, with a column of `scores` for each draw. The function has its own `innovations`.
    pub fn correlate(
        &mut self,
        rows: &[usize],
        scores: &mut Matrix,
        innovations: &Matrix,
    ) -> Result<()> {
        let blocks = Vec::from_iter(parallel::blocks(rows.len(), DRAWN_TOGETHER));
        let (process, x, (anchors, of_anchors)) = (self.process, self.x, &self.anchors);
        let of_block = |k: usize| {
            let own = &rows[blocks[k].clone()];
            let x = x.select_rows(&[anchors, own].concat());
            let parts = process.variance_parts(&x)?;
            let correlations = process.function_correlations(&x, &parts)?;
            // Rows may repeat. A nugget that is the same in every block keeps the anchors' draws the same too.
            let raised =
                || correlations.mapped(|a, b, correlation| correlation + 1e-6 * f64::from(a == b));
            let mut root = Matrix::zeros(x.rows(), x.rows());
            Cholesky::with_jitter(raised)?.copy_rows_into(&mut root, &Vec::from_iter(0..x.rows()));
            let (on_anchors, on_own) =
                root.mat().subrows(anchors.len(), own.len()).split_at_col(anchors.len());
            let mut function =
                linalg::product(on_own, innovations.mat().subrows(blocks[k].start, own.len()));
            linalg::add_product(function.mat_mut(), 1.0, on_anchors, of_anchors.mat());
            Ok((function, parts[anchors.len()..].to_vec()))
        };
        let found = parallel::try_map(blocks.len(), |k| parallel::alone(|| of_block(k)))?;
        for (block, (function, parts)) in blocks.into_iter().zip(found) {
            for ((i, function), Parts { table, drift, noise }) in
                block.zip(function.iter_rows()).zip(parts)
            {
                if let Some(paths) = &mut self.paths {
                    paths.correlate(x.row(rows[i]), [drift, noise], scores.row_mut(i));
                }
                let share = table / (table + drift + noise);
                linalg::scale(scores.row_mut(i), (1.0 - share).sqrt());
                linalg::add_scaled(scores.row_mut(i), share.sqrt(), function);
            }
        }
        Ok(())
    }
}
