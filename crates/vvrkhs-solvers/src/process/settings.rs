//! What an estimator asks of its process.

use vvrkhs_kernels::Kernel;

use crate::select::Validation;
use crate::shape::Directions;

/// What the process is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// The mean, to which every value counts in full.
    Mean,
    /// The centre of a distribution, which an outlier should not move.
    Centre,
    /// A class that is positive or not.
    Class,
    /// The number of one of so many classes. The outputs are the means of their indicators, which minimise the Brier
    /// score.
    Classes(usize),
}

impl Response {
    pub(super) fn classes(self) -> Option<usize> {
        if let Self::Classes(count) = self { Some(count) } else { None }
    }
}

/// Whatever is not set is learned.
#[derive(Debug, Clone)]
pub struct ProcessSettings {
    pub response: Response,
    /// In place of the kernel for tables. What is not [fixed](Kernel::fixed) in it is learned.
    pub start: Option<Kernel>,
    pub warps_target: bool,
    /// The noise, as a ridge's λ for a kernel of variance 1.
    pub lambda: Option<f64>,
    pub rank: Option<usize>,
    pub neighbours: Option<usize>,
    /// If it separates relatives, rows are left out along with theirs.
    pub validation: Validation,
    /// Rows past the sample that have one of these targets do not count.
    pub skipped: Vec<f64>,
    /// Whether each group has an effect of its own.
    pub group_effects: bool,
    pub directions: Directions,
    pub seed: u64,
}

impl ProcessSettings {
    pub fn new(response: Response, validation: Validation, seed: u64) -> Self {
        Self {
            response,
            start: None,
            warps_target: true,
            lambda: None,
            rank: None,
            neighbours: None,
            validation,
            skipped: Vec::new(),
            group_effects: true,
            directions: Directions::default(),
            seed,
        }
    }
}
