//! The blocks of rows that descent takes, from those that are not held out.
//!
//! A row whose class is plain from its inputs says little of the kernel, so it is seldom drawn. That choice does not look
//! at the row's own target.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Embedding, Prepared, stats};

use crate::defaults::learning::{BLOCK, BLOCKS_PER_STEP, CANDIDATES, LEAST_CHANCE};
use crate::rows::Counts;

pub(super) struct Blocks {
    rows: Vec<usize>,
    seed: u64,
    /// For every row of the sample, from 0 to 1: how unsure of it the last block that had it was.
    uncertainties: Vec<f64>,
    /// The rows in the kernel's metric, once it has begun to settle.
    index: Option<(Matrix, Prepared)>,
}

impl Blocks {
    pub(super) fn new(counts: &Counts, seed: u64) -> Self {
        let rows = (0..counts.weights.len()).filter(|&row| counts.weights[row] > 0.0).collect();
        let uncertainties = vec![1.0; counts.weights.len()];
        Self { rows, seed: Random::new(seed).uniform().to_bits(), uncertainties, index: None }
    }

    /// Of the rows, in a block.
    pub(super) fn share(&self) -> f64 {
        (BLOCK as f64 / self.rows.len() as f64).min(1.0)
    }

    /// No more than the rows would fill.
    pub(super) fn per_step(&self) -> usize {
        (self.rows.len() / BLOCK).clamp(1, BLOCKS_PER_STEP)
    }

    pub(super) fn index(&mut self, metric: impl Fn() -> Embedding, x: &Matrix) {
        self.index = None;
        if self.rows.len() > BLOCK {
            let coordinates = metric().apply(&x.select_rows(&self.rows));
            let distances = Prepared::squared_distances(&coordinates);
            self.index = Some((coordinates, distances));
        }
    }

    pub(super) fn note(&mut self, row: usize, uncertainty: f64) {
        self.uncertainties[row] = uncertainty;
    }

    /// Those of an odd `number` are the neighbourhood of a row.
    pub(super) fn draw(&self, number: usize) -> Vec<usize> {
        let mut random = Random::new(self.seed.wrapping_add(number as u64));
        let candidates = random.subset(self.rows.len(), CANDIDATES);
        let chance = |k: usize| self.uncertainties[self.rows[k]].max(LEAST_CHANCE);
        // Sampling without replacement, after Efraimidis and Spirakis (2006).
        let keys = Vec::from_iter(candidates.iter().map(|&k| random.uniform().ln() / chance(k)));
        let first =
            |count| stats::largest(keys.iter().copied(), count).into_iter().map(|k| candidates[k]);
        let mut chosen = Vec::from_iter(first(BLOCK));
        if let Some((coordinates, distances)) = self.index.as_ref().filter(|_| number % 2 == 1) {
            let mut squares = vec![0.0; self.rows.len()];
            distances.fill(
                &coordinates.select_rows(&Vec::from_iter(first(1))),
                0..squares.len(),
                &mut squares,
            );
            let nearness = |(k, square): (usize, f64)| {
                let is_skipped = chance(k) < 1.0 && random.uniform() > chance(k);
                -(square.min(1e9) + 1e9 * f64::from(is_skipped))
            };
            chosen = stats::largest(squares.into_iter().enumerate().map(nearness), BLOCK);
        }
        chosen.into_iter().map(|k| self.rows[k]).collect()
    }
}
