//! What an estimator asks of its process.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Kernel, Result};

use super::likelihood::Response;
use super::monotone::Directions;
use crate::rows::Sample;

/// Whatever is not set is learned.
#[derive(Debug, Clone)]
pub struct ProcessSettings {
    pub response: Response,
    /// In place of the kernel for tables. What is not [fixed](Kernel::fixed) in it is learned.
    pub start: Option<Kernel>,
    pub warps_target: bool,
    /// The noise, as a ridge's λ for a kernel of variance 1.
    pub lambda: Option<f64>,
    /// The most inducing points.
    pub rank: Option<usize>,
    /// The rows that a cell takes in beside its own.
    pub neighbours: Option<usize>,
    /// Rows past the sample that have one of these targets do not count.
    pub skipped: Vec<f64>,
    pub directions: Directions,
    pub seed: u64,
}

impl ProcessSettings {
    pub fn new(response: Response, seed: u64) -> Self {
        Self {
            response,
            start: None,
            warps_target: true,
            lambda: None,
            rank: None,
            neighbours: None,
            skipped: Vec::new(),
            directions: Directions::default(),
            seed,
        }
    }

    pub(super) fn check(&self, sample: &Sample) -> Result<()> {
        self.lambda.map(|lambda| check::positive("the mean's lambda", lambda)).transpose()?;
        self.rank.map(|rank| check::count("the mean's rank", rank, 1, 32_768)).transpose()?;
        let neighbours = |count| check::count("the number of neighbours", count, 0, 1000);
        self.neighbours.map(neighbours).transpose()?;
        self.directions.check(sample)
    }
}
