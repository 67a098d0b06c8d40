//! Every default of this crate, with its reason.

use vvrkhs_kernels::internal::Warp;
use vvrkhs_kernels::internal::stats::{self, Geometric, Sorted};
use vvrkhs_kernels::{Anchors, Kernel, Result};

/// What `plain` switches. It is read once, and no fit asks again whether it is plain.
#[derive(Debug)]
pub(crate) struct Preset {
    /// Whether columns and targets count in their own spread.
    pub(crate) standardise: bool,
    pub(crate) bias: bool,
    /// Whether K_X is factored to the tolerance, unless a rank or centres are set.
    pub(crate) exact: bool,
    pub(crate) tolerance: f64,
    /// Whether the duality gap has to prove the tolerance.
    pub(crate) certify: bool,
    pub(crate) evaluations: usize,
    /// Directions of k_Θ whose eigenvalue is below this share of the largest are dropped.
    pub(crate) cutoff: f64,
    /// Up to this many rows, a fit with nothing to choose is still validated, for its report.
    pub(crate) most_validated_unasked: usize,
    /// Whether an estimator may add stages of its own: a model of the mean, a learned support, anchors
    /// moved to a rare class, a floor under thresholds, calibration.
    pub(crate) adapts: bool,
}

pub(crate) const TUNED: Preset = Preset {
    standardise: true,
    bias: true,
    exact: false,
    tolerance: 1e-4,
    certify: false,
    evaluations: 10_000,
    cutoff: 1e-6,
    most_validated_unasked: 1000,
    adapts: true,
};

/// The paper's problem, solved closely enough to compare with another solver.
pub(crate) const PLAIN: Preset = Preset {
    standardise: false,
    bias: false,
    exact: true,
    tolerance: 1e-6,
    certify: true,
    evaluations: 100_000,
    cutoff: 1e-13,
    most_validated_unasked: 0,
    adapts: false,
};

/// How hard the engine works for one estimator.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    /// The Huber smoothing, as a share of a typical prediction.
    pub(crate) smoothing: f64,
    pub(crate) rank: usize,
    /// A factor on the share of K_X's trace that the features may leave out.
    pub(crate) truncation: f64,
    pub(crate) folds: usize,
    /// The most rows to validate on, and the tolerance of those fits.
    pub(crate) validation_rows: usize,
    pub(crate) validation_tolerance: f64,
}

/// Smoothing below the sampling error of any prediction, and choices that take about as long as the fit.
const EFFORT: Effort = Effort {
    smoothing: 0.02,
    rank: 1000,
    truncation: 1.0,
    folds: 4,
    validation_rows: 4000,
    validation_tolerance: 1e-3,
};

/// Candidates come smoothest first, and a rougher one has to win by this share over √n: more than chance.
pub(crate) const KERNEL_MARGIN: f64 = 0.4;
/// Fewer anchors than this are a set of tasks in their own right, and no quadrature rule.
pub(crate) const LEAST_QUADRATURE: usize = 8;
/// Multiples of the typical distance between rows, from nearly linear to local.
pub(crate) const SCALES: [f64; 4] = [3.0, 1.2, 0.5, 0.2];

/// A Gaussian kernel on θ whose length scale is `share` of the anchors' range in each dimension.
pub(crate) fn gaussian_on(anchors: &Anchors, share: f64) -> Result<Kernel> {
    let scale = |c: usize| {
        let sorted = Sorted::new(&anchors.points().column(c), anchors.weights()).values;
        let range = sorted[sorted.len() - 1] - sorted[0];
        share * if range > 0.0 { range } else { 1.0 }
    };
    Kernel::gaussian((0..anchors.points().cols()).map(scale).collect::<Vec<_>>())
}

pub(crate) mod task {
    use super::{Anchors, Effort, Geometric};

    /// An unknown loss may change quickly with θ.
    pub(crate) const ANCHORS: usize = 32;
    /// As a share of the anchors' range. Under one and a half of their spacings, h would sag between few of them.
    pub(crate) fn theta_scale(anchors: &Anchors) -> f64 {
        let along = (anchors.count() as f64).powf(1.0 / anchors.points().cols() as f64);
        (1.5 / (along - 1.0).max(1.5)).max(0.25)
    }
    /// nλ, in units of loss over squared prediction: from a nearly flat fit to near interpolation.
    pub(crate) const PATH: Geometric = Geometric { first: 10.0, divisor: 5.0, count: 8 };
    /// nλ_b in the same units. It only keeps the bias defined.
    pub(crate) const BIAS_ALPHA: f64 = 1e-3;
    pub(crate) const EFFORT: Effort = Effort { rank: 500, ..super::EFFORT };
}

pub(crate) mod quantile {
    use super::{Effort, Geometric, Kernel, Preset, Result, Warp};

    /// How far from the centre a scaled target may be. A quantile only needs to know that it is beyond,
    /// and a farther one would swamp the relative tolerance.
    pub(crate) const LIMIT: f64 = 100.0;
    /// nλ_b for a scaled target. It only keeps the bias defined.
    pub(crate) const BIAS_ALPHA: f64 = 0.01;
    /// The residuals' shape is known well enough from so many rows.
    pub(crate) const RESIDUAL_ROWS: usize = 50_000;

    /// A kernel in the normal score needs few anchors; the paper's, on θ itself, more.
    pub(crate) fn anchors(preset: &Preset) -> usize {
        if preset.adapts { 20 } else { 32 }
    }

    /// The paper's kernel on θ.
    pub(crate) fn textbook_kernel() -> Result<Kernel> {
        Kernel::gaussian(0.2)
    }

    /// `shift` + zz′ + `bend` · Gaussian(z, z′) in the normal score z of θ: curves that are near a normal
    /// distribution's with a changing centre and spread.
    fn normal_score_kernel(shift: f64, bend: f64, length_scale: f64) -> Result<Kernel> {
        (Kernel::constant(shift)?
            + Kernel::linear()
            + Kernel::gaussian(length_scale)?.scaled(bend)?)
        .warped(vec![Warp::Probit])
    }

    /// Its rough part can follow a jump, as from zeros to claims, once there are some hundreds of observations.
    pub(crate) fn bias_kernel(observations: f64) -> Result<Kernel> {
        let rough = Kernel::matern32(0.5)?
            .scaled((observations / 2000.0).powi(2).min(1.0))?
            .warped(vec![Warp::Probit])?;
        Ok(normal_score_kernel(1.0, 0.01, 1.0)? + rough)
    }

    pub(crate) struct Stage {
        /// The weight, in k_Θ, of moving all quantiles together.
        shift: f64,
        pub(crate) path: Geometric,
        pub(crate) effort: Effort,
    }

    impl Stage {
        pub(crate) fn theta_kernel(&self) -> Result<Kernel> {
            normal_score_kernel(self.shift, 0.2, 1.5)
        }
    }

    /// On the target itself most of the work is moving the centre, which may take a small penalty.
    pub(crate) const ON_TARGETS: Stage = Stage {
        shift: 10.0,
        path: Geometric { first: 5.0, divisor: 4.0, count: 10 },
        effort: super::EFFORT,
    };

    /// Residuals have a smooth shape, which needs a low rank and a large sample to tune on.
    pub(crate) fn on_residuals(rows: usize) -> Stage {
        let rank = (rows / 4).clamp(48, 300);
        Stage {
            shift: 0.3,
            path: Geometric { first: 10.0, divisor: 3.0, count: 5 },
            effort: Effort { smoothing: 0.1, rank, validation_rows: 16_000, ..super::EFFORT },
        }
    }

    /// Multiples of the typical distance for residuals: of a family that was set, and of the default.
    pub(crate) const RESIDUAL_SCALES: [f64; 2] = [1.5, 0.5];
    pub(crate) const RESIDUAL_SCALE: f64 = 0.8;

    /// An extreme is a floor or a cap, and a value may have a classifier, once this share of the rows lie on it.
    pub(crate) const BOUND_SHARE: f64 = 0.02;
    /// A target is discrete with so few values and so many rows for each that a new value is unlikely.
    pub(crate) const MOST_ATOMS: usize = 30;
    pub(crate) const ROWS_PER_ATOM: f64 = 15.0;
    /// Whole numbers that hardly repeat are measurements that were rounded, and keep their smooth curves.
    pub(crate) const ROWS_PER_COUNT: f64 = 3.0;
    /// It has a classifier if it outnumbers those beside it so many times.
    pub(crate) const MASS_CONTRAST: f64 = 4.5;
    /// After so many rows that are never negative, a negative one is less likely than a miss of the 90% interval's end.
    pub(crate) const SIGNED_ROWS: f64 = 20.0;
    /// Shares end at 1, and percentages at 100. A target is one if so many rows lie within a hundredth of that, and none
    /// above: three times as many as if they were spread evenly.
    pub(crate) const WHOLES: [f64; 2] = [1.0, 100.0];
    pub(crate) const NEARLY_WHOLE: f64 = 0.03;
    /// The rows, at the classifier's mass and not, that are answered anew to balance the means. In a larger table the
    /// left-out answers are as good.
    pub(crate) const BALANCE_ROWS: usize = 3000;
    /// Newton's steps on the tilt that balances the means, one that is small enough to be the last, and its prior's deviation for a standardised target.
    pub(crate) const BALANCE_STEPS: usize = 5;
    pub(crate) const BALANCE_TOLERANCE: f64 = 0.02;
    pub(crate) const BALANCE_PRIOR: f64 = 0.5;
    /// A target is a gross error, and no part of that balance, if so few rows were expected beyond it.
    pub(crate) const GROSS: f64 = 0.01;
    /// Rows that fix a correlation between targets to about 0.02, and the normal score past which one row could decide it.
    pub(crate) const COPULA_ROWS: usize = 2500;
    pub(crate) const COPULA_REACH: f64 = 3.5;
    /// Fewer rows say nothing of a bin's correlations. These are the rival priors on how much those differ.
    pub(crate) const COPULA_BIN_ROWS: usize = 8;
    pub(crate) const COPULA_DEVIATIONS: Geometric =
        Geometric { first: 0.1, divisor: 0.5, count: 5 };
    /// Beyond this level the pinball loss sees too few rows, and the tails take over.
    pub(crate) const TAIL: f64 = 0.04;
}

/// Excesses are in normal scores past a curve's outer knot.
pub(crate) mod tails {
    use super::{Geometric, stats};

    /// A normal prior, on so many even values within a range.
    pub(crate) struct Prior {
        mean: f64,
        deviation: f64,
        range: [f64; 2],
        count: usize,
    }

    impl Prior {
        /// Each value, and the logarithm of its weight.
        pub(crate) fn grid(&self) -> impl Iterator<Item = (f64, f64)> {
            let values = stats::evenly(self.range[0], self.range[1], self.count).into_iter();
            values.map(|value| (value, -0.5 * ((value - self.mean) / self.deviation).powi(2)))
        }
    }

    /// A normal tail has a scale of about 0.45 and a shape of −0.1; one of Student's with 4 degrees 0.7 and 0.2. No
    /// shape is 0, where the formula has only a limit, or reaches 1, where the mean ends.
    pub(crate) const LOG_SCALE: Prior =
        Prior { mean: -0.6, deviation: 0.4, range: [-3.0, 2.0], count: 64 };
    pub(crate) const SHAPE: Prior =
        Prior { mean: 0.05, deviation: 0.15, range: [-0.475, 0.775], count: 26 };
    /// The edges of the bins in which they are counted, from 0.02 to about 1,000.
    pub(crate) const EXCESSES: Geometric = Geometric { first: 0.02, divisor: 0.8, count: 50 };
    /// The least chance of a bin, so that one stray value does not decide the shape.
    pub(crate) const STRAY: f64 = 1e-5;
    /// Levels have no digits past this.
    pub(crate) const FARTHEST_SCORE: f64 = 8.0;
}

pub(crate) mod classes {
    use super::{Effort, Geometric, Kernel, Preset, Result};

    pub(crate) const ANCHORS: usize = 24;
    /// Labels show less than amounts do, so fewer scales can be told apart.
    pub(crate) const SCALES: [f64; 3] = [2.0, 0.6, 0.2];
    /// nλ, which is scikit-learn's 1/2C, from C = 1/4 to about 16,000.
    pub(crate) const PATH: Geometric = Geometric { first: 2.0, divisor: 4.0, count: 9 };
    pub(crate) const BIAS_ALPHA: f64 = 1e-3;
    /// Even anchors resolve the costs at which a class is decided only up to these odds against it.
    pub(crate) const MOST_ODDS: f64 = 9.0;

    /// Costs mostly move the threshold, which is the bias's work, so f changes little with them.
    pub(crate) fn theta_kernel(preset: &Preset) -> Result<Kernel> {
        if !preset.adapts {
            return Kernel::gaussian(0.4);
        }
        Ok(Kernel::constant(1.0)? + Kernel::gaussian(0.6)?.scaled(0.3)?)
    }

    pub(crate) fn bias_kernel() -> Result<Kernel> {
        Ok(Kernel::gaussian(0.3)? + Kernel::linear() + Kernel::constant(1.0)?)
    }

    /// A hinge smoothed as widely as its margin gives steadier probabilities.
    pub(crate) fn effort(preset: &Preset) -> Effort {
        let smoothing = if preset.adapts { 1.0 } else { super::EFFORT.smoothing };
        Effort { smoothing, validation_rows: 6000, ..super::EFFORT }
    }
}

pub(crate) mod level_sets {
    use super::{Effort, Kernel, Result, Warp};

    /// The loss grows as 1/θ, which takes more anchors than the other tasks.
    pub(crate) const ANCHORS: usize = 40;
    /// λ times the size of the kernel mean. It only keeps the thresholds defined.
    pub(crate) const THRESHOLD_PENALTY: f64 = 1e-6;
    /// The least threshold, as a share of the largest. Smoothing could otherwise push one to 0, and make
    /// every distant row an inlier.
    pub(crate) const FLOOR: f64 = 1e-3;
    /// The rows that show the size of the kernel mean, and those that rank distant rows.
    pub(crate) const ROWS: usize = 1000;
    pub(crate) const LANDMARKS: usize = 256;
    /// The folds calibrate the final model, so they have to be close to it. They start from it, and the tolerance is
    /// tight enough for them to forget their held-out rows.
    pub(crate) const EFFORT: Effort = Effort {
        rank: 600,
        truncation: 0.1,
        folds: 10,
        validation_rows: 10_000,
        validation_tolerance: 3e-5,
        ..super::EFFORT
    };

    /// The solution changes fastest near θ = 0, so the kernel stretches that end.
    pub(crate) fn theta_kernel() -> Result<Kernel> {
        Kernel::gaussian(0.8)?.warped(vec![Warp::Asinh { origin: 0.0, scale: 0.05 }])
    }
}

pub(crate) mod isolation {
    /// How a row is measured against the training rows.
    pub(crate) struct View {
        pub(crate) rows: usize,
        pub(crate) softness: f64,
        /// The shares of so many observations, in so many columns, between which the neighbours lie.
        pub(crate) ranks: fn(f64, f64) -> [f64; 2],
    }

    /// Neighbours grow at a density estimate's optimal rate (Mack and Rosenblatt, 1979). Two fewer hardly matter in a few
    /// columns, and rank better in many.
    pub(crate) const CLEAN: View = View {
        rows: 8192,
        softness: 2.0,
        ranks: |rows, columns| [0.0, 0.8 * rows.powf(-columns / (4.0 + columns)) - 2.0 / rows],
    };
    /// One neighbour, farther than a cluster of outliers is large. So wide a view needs fewer rows.
    pub(crate) const CONTAMINATED: View =
        View { rows: 2048, softness: 1.0, ranks: |_, _| [0.05; 2] };
    /// This share of contaminated rows, the farthest from their nearest tenth, is no part of the crowd.
    pub(crate) const TRIMMED: f64 = 0.2;
    pub(crate) const TRIMMING_RANKS: [f64; 2] = [0.0, 0.1];
    /// A row's partners in a blend are the nearest among so many, which costs a sixteenth of measuring the rows.
    pub(crate) const SEARCHED_ROWS: usize = 512;
    /// Two outliers may coincide.
    pub(crate) const LEAST_NEIGHBOURS: f64 = 2.0;
    /// The spread of a constant column or an exact relation: above rounding to single precision.
    pub(crate) const LEAST_SPREAD: f64 = 1e-6;
    /// A direction of the standardised columns with less variance is a relation. Within so many of its deviations it is
    /// kept, since counting its noise would drown the columns themselves.
    pub(crate) const RELATION_VARIANCE: f64 = 0.05;
    pub(crate) const SLACK: f64 = 6.0;
    /// Fewer rows keep relations by chance, and the search is cubic in the columns.
    pub(crate) const LEAST_RELATED_ROWS: usize = 20;
    pub(crate) const MOST_RELATED: usize = 1000;
}

pub(crate) mod curves {
    /// Length scales of k_Θ, in steps of the grid. Below one a curve would sag between its points, unseen
    /// by validation.
    pub(crate) const THETA_STEPS: [f64; 3] = [1.5, 3.0, 6.0];
    /// Neighbouring points of a curve say much the same of k_X, so it is learned on a few.
    pub(crate) const POINTS: usize = 8;
    pub(crate) const ROWS: usize = 2000;
}

pub(crate) mod bins {
    /// The knots of a number, crowded at its ends, where rare groups are.
    pub(crate) const LEVELS: [f64; 9] = [0.01, 0.04, 0.12, 0.3, 0.5, 0.7, 0.88, 0.96, 0.99];
    /// A column with so many rows for each value has a knot at each.
    pub(crate) const ROWS_PER_VALUE: usize = 20;
    /// Against any column's mattering.
    pub(crate) const LOG_ODDS: f64 = 5.0;
}

pub(crate) mod widths {
    use super::Geometric;

    /// Student's distribution with so many degrees measures a scale well, whether the tails are heavy or not. This is
    /// the scale that it gives to a standard normal variable.
    pub(crate) const FREEDOM: f64 = 4.0;
    pub(crate) const NORMAL_SCALE: f64 = 0.83;
    /// A smaller residual is rounding or an exact answer.
    pub(crate) const LEAST_SCORE: f64 = 0.01;
    /// The rival priors on the logarithm of a bin's factor, from a tenth to several decades.
    pub(crate) const DEVIATIONS: Geometric = Geometric { first: 0.1, divisor: 0.5, count: 6 };
    /// The most that one row can move it by.
    pub(crate) const MOST_PULL: f64 = 1.0;
    pub(crate) const MOST_COLUMNS: usize = 6;
    /// Enough for a factor of some hundreds to settle.
    pub(crate) const STEPS: usize = 4;
}

pub(crate) mod shape {
    /// A shape is known well enough from so many rows.
    pub(crate) const ROWS: usize = 20_000;
    /// However smooth a series is, ten forecasts of it count as one observation.
    pub(crate) const LEAST_NOISE_SHARE: f64 = 0.1;
    /// Cells of the target, beside its point masses. Finer detail that moves with the centre is the score's to show.
    pub(crate) const CELLS: f64 = 32.0;
    /// The share of the range that an empty stretch needs to be a cell.
    pub(crate) const HOLE: f64 = 0.05;
    /// A value that more rows have is a point mass. Past so many values, it must be twice as common as the others.
    pub(crate) const REPEATS: f64 = 4.5;
    pub(crate) const MOST_ATOMS: usize = 48;
    /// The commonest so many have a chance that follows the inputs on its own.
    pub(crate) const MOVING_ATOMS: usize = 8;
    /// Values bend away from a bound over this share of its distance from the data, and a trend goes on until then.
    pub(crate) const MARGIN: f64 = 0.25;
    /// The odds that a cell without rows can have none. Each row that was expected there multiplies them by e.
    pub(crate) const EMPTY_ODDS: f64 = 0.05;
    /// The share of the rows that may be expected past the range because cells blur an edge that moves with the centre.
    pub(crate) const BLURRED: f64 = 0.002;
    /// The most that h falls in such a cell, and the fall past which an end of the range is a bound.
    pub(crate) const EMPTIEST: f64 = 9.0;
    pub(crate) const CLOSED: f64 = 2.5;

    /// Before any row is seen, the score is Student's, with a normal variable's mean size and somewhat heavier tails.
    pub(crate) const FREEDOM: f64 = 8.0;
    pub(crate) const STUDENT_SCALE: f64 = 0.9;
    /// The usual variances of h: in the score's broad shape, in other detail, and at a point mass or in a hole.
    pub(crate) const SHARED_VARIANCES: [f64; 3] = [0.05, 0.03, 1.0];
    /// That of each part that follows the inputs, which the process has mostly explained.
    pub(crate) const MOVING_VARIANCE: f64 = 0.02;
    /// In degrees of freedom, how firmly a variance is held to the usual one.
    pub(crate) const VARIANCE_FREEDOM: f64 = 0.5;
    /// Enough to empty a cell.
    pub(crate) const MOST_VARIANCE: f64 = 50.0;
    pub(crate) const VARIANCE_UPDATES: usize = 6;

    /// The noise on the centre that h learns from, in the row's spread or, if that is less, the target's. It is several
    /// times the usual leverage.
    pub(crate) const CENTRE_NOISE: f64 = 0.5;
    /// A shape changes smoothly, which takes few features, and leaves little of a kernel's trace.
    pub(crate) const RANK: usize = 80;
    pub(crate) const TRUNCATION: f64 = 0.005;
    /// The length scale of its kernel on the inputs, as a multiple of the typical distance between rows.
    pub(crate) const SCALE: f64 = 0.6;
    /// The most in each round. The early ones only serve to set the variances.
    pub(crate) const EVALUATIONS: [usize; 4] = [6, 8, 8, 300];
    /// How far above its minimum the loss of so many `observations` may end: well within what chance moves it by.
    pub(crate) fn tolerance(observations: f64) -> f64 {
        1e-4 * observations
    }
}

pub(crate) mod survival {
    use super::Geometric;

    /// Events are placed among so many times, which blurs a curve by less than half a percent.
    pub(crate) const KNOTS: usize = 256;
    /// Enough for a scale, which the shape then corrects.
    pub(crate) const TURNBULL_ROUNDS: usize = 100;
    /// The stretches of time within which h is constant.
    pub(crate) const CELLS: usize = 24;
    /// The least that rows say of their centres, as a share of what exact times would. It keeps the working responses finite.
    pub(crate) const LEAST_INFORMATION: f64 = 0.02;
    /// The factors that are tried on the process's spread, and the prior's deviation for their logarithm.
    pub(crate) const SPREAD_FACTORS: Geometric = Geometric { first: 2.0, divisor: 1.1, count: 32 };
    pub(crate) const SPREAD_PRIOR: f64 = 1.0;
    /// In a score, no row stands for more than fifty that were censored.
    pub(crate) const LEAST_FOLLOWED: f64 = 0.02;
}

pub(crate) mod totals {
    /// They settle five parameters, even where few have a claim.
    pub(crate) const ROWS: usize = 12_000;
    pub(crate) const EVALUATIONS: usize = 30;
    /// The deviation of each parameter's normal prior, in logarithms or log odds.
    pub(crate) const PRIOR: f64 = 3.0;
    /// Rows that look alike differ in their rates by about a fifth, before the fit says otherwise.
    pub(crate) const HETEROGENEITY_START: f64 = 0.04;
    /// Whole numbers are counts for sure if this share of the positive ones is 1 or 2.
    pub(crate) const SMALL_COUNTS: f64 = 0.1;
}

/// The most values of a column within which a model is calibrated. Each needs dozens of rows.
pub(crate) const MOST_CALIBRATED_VALUES: usize = 1000;
