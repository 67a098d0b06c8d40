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

/// A holdout takes folds of a fifth until it has tested so many values, which fixes an error to within about 6%.
pub(crate) const HOLDOUT_FOLDS: usize = 5;
pub(crate) const HOLDOUT_ROWS: usize = 150;
/// An input so many ranges outside the others is a slip, and no sample of what is to come.
pub(crate) const WILD_RANGES: f64 = 5.0;
/// In time it takes tenths, the latest first: at least two, since errors run together, and no more than leave half.
pub(crate) const FORWARD_PARTS: usize = 10;
pub(crate) const FORWARD_BLOCKS: [usize; 2] = [2, 5];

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

pub(crate) mod length_scales {
    use super::Geometric;

    /// Other starts for the shortest scale, in deviations of its column: a wave of a few dozen turns, and a faster one.
    pub(crate) const FINE: [f64; 2] = [0.15, 0.04];
    /// Starts are compared on so many rows, by an eigendecomposition each, at these ratios of noise to signal.
    pub(crate) const ROWS: usize = 600;
    pub(crate) const NOISE_RATIOS: Geometric = Geometric { first: 1e3, divisor: 2.0, count: 40 };
    /// With fewer rows for each column, free scales overfit.
    pub(crate) const ROWS_PER_SCALE: usize = 12;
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
    /// Multiples of the typical distance, for families that have no length scale to learn.
    pub(crate) const SCALES: [f64; 5] = [0.1, 0.3, 1.0, 3.0, 10.0];
    /// A few values say little of a task's spread, so it leans on the others' as on this many.
    pub(crate) const SPREAD_PRIOR: f64 = 5.0;
    /// A covariance matrix of so many rows and columns takes 2 GB.
    pub(crate) const MOST_COVARIED: usize = 16_384;
    /// In spreads of a column. Rounding and curvature then each cost a slope about its seventh digit.
    pub(crate) const GRADIENT_STEP: f64 = 1e-5;
    /// The rows that stand for the data in a low-rank model's standard deviations.
    pub(crate) const SUPPORT: usize = 2000;
}

pub(crate) mod process {
    /// With neighbours for the rest, more centres gain under 0.5% on real tables, and cost their square.
    pub(crate) const RANK: usize = 512;
    pub(crate) const CANDIDATE_CENTRES: usize = 2500;
    /// Centres stop once they leave out this share of the noise, and neighbours are consulted above the second.
    pub(crate) const NEGLIGIBLE_TRACE: f64 = 1e-3;
    pub(crate) const NEGLIGIBLE_REST: f64 = 0.02;
    /// More are screened off by the nearer ones. A new row has them on all sides, so it takes twice as many.
    pub(crate) const NEIGHBOURS: usize = 24;
    pub(crate) const NEIGHBOURS_AT_PREDICTION: usize = 2;

    /// The main effects share so many features, whose cost is cubic.
    pub(crate) const FEATURES: usize = 768;
    /// Enough for a spike at one value to show, where there are rows to show it.
    pub(crate) fn ramps(rows: usize) -> usize {
        (rows.isqrt() + 4).min(96)
    }
    /// The main effects start with at least this variance between them.
    pub(crate) const LEAST_EFFECT: f64 = 0.1;
    /// The variances have settled by then, and the first centres hold what could pass for a main effect.
    pub(crate) const ROUNDS: usize = 7;
    pub(crate) const WEIGHING_RANK: usize = 256;
    /// In degrees of freedom, how firmly a column's variance is held to the blocks', a ramp's to its column's, and the
    /// variance of a class's kernel to where it stands. Blocks miss fine steps altogether, so the first is slight.
    pub(crate) const COLUMN_ANCHOR: f64 = 0.05;
    pub(crate) const RAMP_ANCHOR: f64 = 2.0;
    pub(crate) const GAIN_ANCHOR: f64 = 0.1;

    /// Rounds with the neighbours, after those without.
    pub(crate) const PROPAGATIONS: usize = 1;

    /// In ranges of the bulk of the residuals: beyond which one is an outlier, and to where it is then moved.
    pub(crate) const FENCES: [f64; 2] = [4.0, 0.25];
    /// A larger share of the rows are no outliers but a part of the distribution, as claims are among zeros.
    pub(crate) fn most_outliers(rows: usize) -> f64 {
        0.04 + 1.0 / (rows as f64).sqrt()
    }
    /// If that leaves less than this share of their deviation the kernel is learned again, at most so often.
    pub(crate) const SPOILED: f64 = 0.75;
    pub(crate) const REFITS: usize = 8;
    /// Each parameter that rows determine flatters their residuals and adds to new ones (Akaike, 1969). His
    /// factor of 2 covers too little, as the count misses parameters that are determined near their start.
    pub(crate) fn optimism(parameters: f64, rows: f64) -> f64 {
        (1.0 + 3.0 * parameters / rows).min(4.0).sqrt()
    }
    /// How far from 1 the slope of a warped mean's correction usually is.
    pub(crate) const SLOPE_DEVIATION: f64 = 0.05;
    /// The best and the worst known of the training rows are so many, which a few twins or strays cannot move.
    pub(crate) const UNUSUAL_SHARE: f64 = 0.1;
    /// Variance beyond theirs rests on the kernel alone, which was fitted where the rows are, and is itself uncertain.
    pub(crate) const CAUTION: f64 = 1.5;
    /// Rows in which a column's categories are swapped, enough for each that has a scale of its own to have a turn.
    pub(crate) const PROBES: usize = super::learning::MOST_LEVELS;
    /// Rows that show how much of a shared kernel, and how much noise, each of its processes has; and the ratios tried.
    pub(crate) const GAUGE_ROWS: usize = 600;
    pub(crate) const NOISE_RATIOS: super::Geometric =
        super::Geometric { first: 1e3, divisor: 1.4, count: 80 };
    pub(crate) const STRATA: usize = 64;
    pub(crate) const GROUP_FOLDS: usize = 5;
}

pub(crate) mod shape {
    /// The least and the most rows at which the teacher is asked, and the settings of the columns at each.
    pub(crate) const ANCHORS: [usize; 2] = [400, 1000];
    pub(crate) const VARIANTS: usize = 6;
    /// An odd number, so that one is at the median.
    pub(crate) const KNOTS: usize = 33;
    /// Steps let the constrained columns act on each other, and their effect change shape with the others.
    pub(crate) const STEPS: usize = 7;
    /// Slopes vary more smoothly than the function does, so few features serve.
    pub(crate) const RANK: usize = 48;
    /// On the gains' weights, against a squared miss that starts at 1.
    pub(crate) const PENALTY: f64 = 1e-5;
    pub(crate) const EVALUATIONS: usize = 400;
    pub(crate) const CLOSE_ENOUGH: f64 = 1e-6;
    /// What the shape cannot follow is more noise, whose level settles in so many rounds.
    pub(crate) const NOISE_ROUNDS: usize = 2;
}

pub(crate) mod joint {
    /// A task takes part in the factors if it has this share of the rows. Its gaps are filled with predictions, and
    /// more of those would echo a row that is left out.
    pub(crate) const LEAST_OBSERVED: f64 = 0.75;
    /// A task with more gaps follows the factors if they leave at most this share of its variance. A few rows may agree
    /// by chance, and a weaker likeness is the pool's to use.
    pub(crate) fn most_unexplained(rows: usize) -> f64 {
        0.5 * (-10.0 / rows as f64).exp()
    }
    /// On its loadings, for factors of unit variance.
    pub(crate) const PENALTIES: super::Geometric =
        super::Geometric { first: 1.0, divisor: 3.0, count: 20 };
    /// Later factors are noise, or so particular that the tasks' own kernels serve better.
    pub(crate) const MOST_FACTORS: usize = 24;
    /// Estimated correlations of the noise are trusted so far in choosing the factors.
    pub(crate) const TRUST: f64 = 0.8;
    /// The pool's cost grows as the square of the observed values, and tasks with more have little to borrow.
    pub(crate) const MOST_POOLED: usize = super::SAMPLE_ROWS;
    pub(crate) const POOL_FOLDS: usize = 4;
    /// A task enters the pool upside down if it goes against the others by this many of its deviations.
    pub(crate) const OPPOSED: f64 = 0.25;
    /// The inputs at which tasks' functions are compared.
    pub(crate) const PROBES: usize = 128;
    /// Shares are tried in steps of one in so many, and one below the second is none.
    pub(crate) const SHARE_STEPS: usize = 10;
    pub(crate) const LEAST_SHARE: f64 = 0.02;
    /// Left-out errors are not independent, so they count as this share of as many observations.
    pub(crate) const TEMPER: f64 = 0.5;
    /// A task leans on the other tasks' shares, and on even ones as on so many tasks.
    pub(crate) const EVEN_TASKS: f64 = 2.0;
    /// It also leans on so many that share nothing, or chance would give every unrelated task a share.
    pub(crate) const UNRELATED_TASKS: f64 = 2.0;
    /// In spreads. A larger error is an outlier, which must not decide the shares.
    pub(crate) const MOST_ERROR: f64 = 5.0;
}

pub(crate) mod sites {
    /// A label as an observation, and its noise, before anything is known.
    pub(crate) const START_SITE: (f64, f64) = (1.5, 2.5);
    pub(crate) const DAMPING: f64 = 0.9;
    /// A row that is surely right says almost nothing, but its noise must stay finite.
    pub(crate) const LEAST_PRECISION: f64 = 1e-4;
}

/// The kernel learner. Variances are those of a standardised target.
pub(crate) mod learning {
    use vvrkhs_kernels::KernelFamily;
    use vvrkhs_kernels::internal::RadialTerm;

    /// The degrees of freedom of every prior. A narrow middle keeps small tables from overfitting, and heavy tails let
    /// the few columns that matter go far.
    pub(crate) const TAILS: f64 = 3.0;

    /// A prior about a parameter's start, and how it is moved.
    #[derive(Debug, Clone, Copy)]
    pub(crate) struct Prior {
        pub(crate) deviation: f64,
        /// A factor on its steps.
        pub(crate) pace: f64,
        /// Whether steps are measured against the whole family's, so that those with a faint gradient stay put.
        pub(crate) pooled: bool,
    }

    const fn free(deviation: f64) -> Prior {
        Prior { deviation, pace: 1.0, pooled: false }
    }

    const fn pooled(deviation: f64) -> Prior {
        Prior { deviation, pace: 1.0, pooled: true }
    }

    /// Twice the steps, or blocks twice as large, gain under 1% on real tables.
    pub(crate) const STEPS: usize = 160;
    pub(crate) const BLOCK: usize = 224;
    /// In logarithms. The steps can carry a scale across six decades.
    pub(crate) const RATE: f64 = 0.125;
    /// Adam's, short enough for so few steps.
    pub(crate) const MEMORY: [f64; 2] = [0.8, 0.97];
    /// Neighbourhoods follow the kernel after so many steps.
    pub(crate) const REINDEXING: usize = 32;
    /// The least noise, as a share of the kernel's variance, that leaves a factorisation some digits.
    pub(crate) const FLOOR: f64 = 1e-10;

    /// Labels count as numbers for so many steps, which finds the columns that matter sooner than a probit does.
    pub(crate) const LEAST_SQUARES_STEPS: usize = STEPS / 4;
    /// From least squares on labels, with this noise, to a probit, whose noise is 1.
    pub(crate) fn class_gain(noise: f64) -> f64 {
        (1.5 / noise).min(100.0)
    }
    /// A factor on the priors. A label says less than an amount, and a few hundred are soon told apart by chance.
    pub(crate) const LABEL_FIRMNESS: f64 = 1.5;

    /// Least squares would bend the kernel into steps between classes that are separable already. A firm prior, and this
    /// least noise, keep it smooth.
    pub(crate) const INDICATOR_FIRMNESS: f64 = 40.0;
    pub(crate) const INDICATOR_NOISE: f64 = 0.1;
    /// Enough for a warp to put its resolution where a column matters.
    pub(crate) const RAMPS: usize = 16;
    /// With fewer rows for each, the warps' bends can move every row onto a smooth surface and leave no noise.
    pub(crate) const ROWS_PER_BEND: usize = 10;
    /// A block has only a few rows of each of more levels, whose own scales would just follow their targets.
    pub(crate) const MOST_LEVELS: usize = 64;
    /// One radial part starts nearly linear and one local, so that they learn different columns.
    pub(crate) const REACHES: [f64; 2] = [0.5, 1.35];
    /// What one time remembers of another starts half way, in logarithms, between a step and the whole span.
    pub(crate) fn reach_in_time(times: usize) -> f64 {
        0.4 * (times as f64).sqrt()
    }
    /// The families of a `Mixture`, from smooth to rough, with about the same fall at a distance of 1.
    pub(crate) const RADIAL_TERMS: [RadialTerm; 3] = [
        RadialTerm { family: KernelFamily::Gaussian, length_scale: 1.4, variance: 0.25 },
        RadialTerm { family: KernelFamily::Matern32, length_scale: 1.7, variance: 0.25 },
        RadialTerm { family: KernelFamily::Laplace, length_scale: 1.0, variance: 0.07 },
    ];
    /// For the table, a column, and a ramp or level. A column may fade out, but a ramp stays near its column.
    pub(crate) const RADIAL_SCALES: [Prior; 3] = [free(1.0), free(0.7), pooled(0.4)];
    pub(crate) const TERM_SCALE: Prior = free(0.7);
    pub(crate) const VARIANCE: Prior = free(2.0);
    /// The lines start with this variance between them, and so do the curves.
    pub(crate) const EFFECT_START: f64 = 0.135;
    pub(crate) const EFFECT_VARIANCES: [Prior; 3] = [free(2.0), free(1.5), pooled(1.0)];
    /// A line is straight for so many deviations of its column.
    pub(crate) const STRAIGHT: f64 = 4.0;

    pub(crate) const NOISE_START: f64 = 0.22;
    /// Simulations have almost none, which is a long way from the start.
    pub(crate) const NOISE: Prior = Prior { pace: 2.0, ..free(4.0) };
    /// No slope is shared by all columns. A column's own may be steep, and bend a little.
    pub(crate) const NOISE_SLOPES: [Prior; 3] = [
        Prior { pace: 0.0, ..free(1.0) },
        Prior { pace: 0.3, ..pooled(0.2) },
        Prior { pace: 0.3, ..pooled(0.1) },
    ];
    /// In logarithms, about the typical variance: no row may outweigh another some thousands of times.
    pub(crate) const NOISE_RANGE: f64 = 4.0;

    /// A target's warp is none below this bend.
    pub(crate) const LEAST_BEND: f64 = 0.1;
    /// Stretching an end of the range raises the likelihood of rows that are tied there without limit, and explains
    /// nothing. So the larger their share, the less a warp may bend: hardly at all if they are most of the rows.
    pub(crate) fn most_bend(tied_share: f64) -> f64 {
        100.0 * (1.0 - tied_share).powi(10)
    }
    pub(crate) const BEND: Prior = Prior { pace: 2.0, ..free(3.0) };

    /// For a user's kernel: a length scale may be a decade off, and a period a few turns over the data.
    pub(crate) const SCALE: Prior = free(2.0);
    pub(crate) const PERIOD: Prior = Prior { pace: 0.3, ..free(2.0) };
}

pub(crate) mod cycles {
    /// The search is quadratic in the values, and linear in the columns. Wider tables are no series.
    pub(crate) const ROWS: usize = 1500;
    pub(crate) const COLUMNS: usize = 50;
    pub(crate) const LEAST_VALUES: usize = 40;
    /// Fewer turns are a curve like any other.
    pub(crate) const LEAST_TURNS: usize = 6;
    /// The trend is a running mean over one in so many of the values.
    pub(crate) const SEGMENTS: usize = 6;
    /// Against a peak in noise.
    pub(crate) const ODDS: f64 = 100.0;
    /// The calendar's periods are known, so it is enough that a good part of one comes round again.
    pub(crate) const LEAST_CALENDAR_TURNS: f64 = 1.4;
    /// Periods within this share of each other are one.
    pub(crate) const SAME_PERIOD: f64 = 0.03;
}
