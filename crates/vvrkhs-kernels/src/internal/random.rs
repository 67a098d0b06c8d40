//! Seeded random and quasi-random numbers.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{check, stats};
use crate::{Matrix, Result};

#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Uniform, strictly between 0 and 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.sample(rand::distr::Open01)
    }

    pub fn normal(&mut self) -> f64 {
        stats::normal_quantile(self.uniform())
    }

    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..length).collect();
        order.shuffle(&mut self.0);
        order
    }

    /// At most `count` distinct indices below `length`, in rising order.
    pub fn subset(&mut self, length: usize, count: usize) -> Vec<usize> {
        let mut chosen =
            rand::seq::index::sample(&mut self.0, length, count.min(length)).into_vec();
        chosen.sort_unstable();
        chosen
    }
}

/// Scrambled Sobol points strictly inside the unit cube.
pub fn sobol(count: usize, dimensions: usize, seed: u64) -> Result<Matrix> {
    // Past these limits the generator repeats itself or panics.
    check::count("the number of Sobol points", count, 1, 1 << 16)?;
    check::count("the dimension of Sobol points", dimensions, 1, 256)?;
    let seed = (seed ^ (seed >> 32)) as u32;
    Ok(Matrix::from_fn(count, dimensions, |i, j| {
        f64::from(sobol_burley::sample(i as u32, j as u32, seed)) + 2f64.powi(-24)
    }))
}
