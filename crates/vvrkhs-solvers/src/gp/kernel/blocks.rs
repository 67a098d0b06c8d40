//! The blocks of rows that descent takes, from those that are not held out.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Embedding, Prepared, stats};

use crate::defaults::learning::{BLOCK, BLOCKS_PER_STEP};
use crate::gp::likelihood::Site;
use crate::rows::Counts;

pub(super) struct Blocks {
    rows: Vec<usize>,
    seed: u64,
    /// The rows in the kernel's metric, once it has begun to settle.
    index: Option<(Matrix, Prepared)>,
}

impl Blocks {
    pub(super) fn new(counts: &Counts, seed: u64) -> Self {
        let rows = (0..counts.weights.len()).filter(|&row| counts.weights[row] > 0.0).collect();
        Self { rows, seed: Random::new(seed).uniform().to_bits(), index: None }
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

    /// Those of an odd `number` are neighbourhoods, most likely of a row whose site is precise: for classes, one near
    /// a boundary.
    pub(super) fn draw(&self, number: usize, sites: &[Site]) -> Vec<usize> {
        let mut random = Random::new(self.seed.wrapping_add(number as u64));
        let mut chosen = random.subset(self.rows.len(), BLOCK);
        if let Some((coordinates, distances)) = self.index.as_ref().filter(|_| number % 2 == 1) {
            let wait = |&k: &usize| -random.uniform().ln() * sites[self.rows[k]].factor.powi(2);
            let centre = chosen[stats::least(&Vec::from_iter(chosen.iter().map(wait)))];
            let mut squares = vec![0.0; self.rows.len()];
            distances.fill(&coordinates.select_rows(&[centre]), 0..squares.len(), &mut squares);
            chosen = stats::largest(squares.into_iter().map(|square| -square.min(1e30)), BLOCK);
        }
        chosen.into_iter().map(|k| self.rows[k]).collect()
    }
}
