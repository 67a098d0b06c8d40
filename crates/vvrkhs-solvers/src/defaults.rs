//! Every default of this crate, with its reason.

use vvrkhs_kernels::KernelFamily;
use vvrkhs_kernels::internal::stats::Geometric;

/// What `plain` switches. It is read once, and nothing else asks whether a fit is plain.
#[derive(Debug)]
pub(crate) struct Preset {
    /// Whether columns and outputs count in their own spread.
    pub(crate) standardise: bool,
    pub(crate) intercept: bool,
    /// Whether a large fit may go to a low-rank route unasked.
    pub(crate) may_approximate: bool,
    /// Whether the task matrix is learned. Otherwise tasks are independent.
    pub(crate) couples_tasks: bool,
    /// The family, if it is not left to the search.
    pub(crate) family: Option<KernelFamily>,
}

pub(crate) const TUNED: Preset = Preset {
    standardise: true,
    intercept: true,
    may_approximate: true,
    couples_tasks: true,
    family: None,
};

/// The textbook problem, so that results can be compared with a paper's or another library's.
pub(crate) const PLAIN: Preset = Preset {
    standardise: false,
    intercept: false,
    may_approximate: false,
    couples_tasks: false,
    family: Some(KernelFamily::Gaussian),
};

/// The most rows that are gathered for tuning: choices have settled by then, and it bounds what shards
/// send.
pub(crate) const SAMPLE_ROWS: usize = 50_000;
/// Fewer would make tuning too noisy, whatever the memory budget.
pub(crate) const LEAST_SAMPLE_ROWS: usize = 1000;
/// Past this many rows an exact fit takes hours, so it must show that a factorisation would fit.
pub(crate) const MOST_ITERATIVE: usize = 100_000;
/// Leaving rows out by refitting gains nothing from more folds than this.
pub(crate) const MOST_REFITS: usize = 100;

pub(crate) mod weights {
    /// With fewer distinct inputs than this share of the rows, weights are taken for counts.
    pub(crate) const DISTINCT_SHARE: f64 = 0.8;
    /// So are those of unlabelled rows with this mean weight, and at most so many values in each column.
    pub(crate) const HEAVY_CELL: f64 = 5.0;
    pub(crate) const COARSE_VALUES: usize = 30;
    /// Rows that stand for more than this many observations on average are a tally.
    pub(crate) const TALLY: f64 = 2.0;
}

pub(crate) mod path {
    /// A descent ends at a relative rise that is too large for chance, or at a slight one that has lasted
    /// two steps.
    pub(crate) const CLEAR_RISE: f64 = 0.02;
    pub(crate) const SLIGHT_RISE: f64 = 1e-3;
}

pub(crate) mod density {
    use super::Geometric;

    /// The search is quadratic in the rows, and its answer changes slowly with more.
    pub(crate) const ROWS: usize = 1000;
    /// From wider than the data to a thirtieth of their spread.
    pub(crate) const BANDWIDTHS: Geometric = Geometric { first: 1.2, divisor: 1.3, count: 14 };

    /// Under a narrow kernel each row lifts itself into a level set, and more so in many dimensions.
    pub(crate) fn widening(dimension: f64) -> f64 {
        (3.5 + dimension / 2.0).sqrt()
    }
}

pub(crate) mod ridge {
    use std::ops::RangeInclusive;

    /// Past this size conjugate gradients beat a factorisation.
    pub(crate) const MOST_DIRECT: usize = 4000;
    /// Past this size an exact fit takes minutes, and a low-rank route is the default.
    pub(crate) const MOST_EXACT: usize = 20_000;
    /// More centres rarely change the error, and cost their square.
    pub(crate) const RANK: usize = 2000;
    /// The relative residual of an exact iterative fit, which leaves no trace in predictions.
    pub(crate) const TOLERANCE: f64 = 1e-8;
    /// The cells on which rival kernels are compared: one eigendecomposition of under a second.
    pub(crate) const CONTEST_SIZE: usize = 1000;
    /// With λ given, validation only informs, so it runs unasked only up to this size.
    pub(crate) const MOST_VALIDATED_UNASKED: usize = 2000;
    /// Enough folds of groups that training on the rest is much like training on all.
    pub(crate) const GROUP_FOLDS: usize = 5;
    /// nλ over the kernel's variance, in quarter decades from near interpolation to a nearly flat fit.
    pub(crate) const PATH: RangeInclusive<i32> = -36..=16;
    /// With more tasks than this, a full task matrix has too many entries to learn.
    pub(crate) const MOST_FULL_TASKS: usize = 20;
    /// Multiples of the typical distance, for families whose scale the evidence cannot learn.
    pub(crate) const SCALES: [f64; 5] = [0.1, 0.3, 1.0, 3.0, 10.0];
    /// A few values say little of a task's spread, so it leans on the others' as on this many.
    pub(crate) const SPREAD_PRIOR: f64 = 5.0;
    /// The rows that stand for the data in a low-rank model's standard deviations.
    pub(crate) const SUPPORT: usize = 2000;
}

pub(crate) mod location {
    use super::Geometric;

    /// The most distinct inputs of an exact fit, which is repeated a few times and must stay quick.
    pub(crate) const MOST_EXACT: usize = 1500;
    /// The number of centres past that. Neighbours supply what they miss.
    pub(crate) const RANK: usize = 1000;
    /// More neighbours than this are screened off by the nearer ones.
    pub(crate) const NEIGHBOURS: usize = 32;
    /// Enough folds that a kernel learned on the rest is much like the final one.
    pub(crate) const FOLDS: usize = 6;
    /// Multiples of the evidence's noise. On centres the best penalty is usually smaller.
    pub(crate) const PATH: Geometric = Geometric { first: 10.0, divisor: 3.0, count: 10 };
}
