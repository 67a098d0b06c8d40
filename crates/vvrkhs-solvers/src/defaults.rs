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
/// Fewer would make tuning too noisy, so a budget that cannot hold them is refused.
pub(crate) const LEAST_SAMPLE_ROWS: usize = 1000;
/// The 16 MB that a sample may take beside the budget, so that a small table fits under any.
pub(crate) const FIXED_NUMBERS: f64 = 2e6;
/// Past this many rows an exact fit takes hours, so it must show that a factorisation would fit.
pub(crate) const MOST_ITERATIVE: usize = 100_000;
/// Leaving rows out by refitting gains nothing from more folds than this.
pub(crate) const MOST_REFITS: usize = 100;

/// A holdout takes folds of a fifth until it has tested so many values, which fixes an error to within about 6%.
pub(crate) const HOLDOUT_FOLDS: usize = 5;
pub(crate) const HOLDOUT_ROWS: usize = 150;
/// One fold of fewer groups says little of a new group, however many rows it has, so all folds are taken.
pub(crate) const FEW_GROUPS: f64 = 50.0;
/// The most held-out answers that are kept for a plot, in which more would merge.
pub(crate) const DRAWN_ROWS: usize = 4000;
/// In time it takes tenths, the latest first: at least two, since errors run together, and no more than leave half.
pub(crate) const FORWARD_PARTS: usize = 10;
pub(crate) const FORWARD_BLOCKS: [usize; 2] = [2, 5];

pub(crate) mod weights {
    /// With fewer distinct inputs than this share of the rows, weights are taken for counts.
    pub(crate) const DISTINCT_SHARE: f64 = 0.8;
    /// So are those of rows without a target or whose inputs are all equal, at this mean weight and at most so many
    /// values in each column.
    pub(crate) const HEAVY_CELL: f64 = 5.0;
    pub(crate) const COARSE_VALUES: usize = 30;
    /// With fewer distinct targets than this for each input, the lightest row is one observation.
    pub(crate) const OUTCOMES: f64 = 1.5;
    /// Rows that stand for more than this many observations on average are a tally.
    pub(crate) const TALLY: f64 = 2.0;
}

pub(crate) mod near_copies {
    /// A cluster is this many times tighter than its distance from any other row. Chance makes that of a ninth of the rows
    /// on a line, and of far fewer in more columns.
    pub(crate) const CONTRAST: f64 = 10.0;
    /// So it takes this share of the probed rows.
    pub(crate) const LEAST_SHARE: f64 = 0.3;
    pub(crate) const PROBES: usize = 64;
    /// The rows in a cluster.
    pub(crate) const MOST: usize = 24;
}

pub(crate) mod gross_errors {
    /// Against a tail's giving such a value.
    pub(crate) const ODDS: f64 = 1e4;
    /// Any tail may be this heavy beyond its rows, so a gross error is at least 16 times as far out as the next value.
    pub(crate) const LEAST_TAIL_INDEX: f64 = 0.3;
    /// Fewer say nothing of a tail.
    pub(crate) const LEAST_TAIL_ROWS: usize = 10;
    /// More than these, or than one row in a hundred, are part of the distribution.
    pub(crate) const MOST: usize = 16;
}

pub(crate) mod counts {
    /// The share of zeros from which a target is taken for a count or an amount: that of Poisson's with a mean of 3.
    pub(crate) const LEAST_ZEROS: f64 = 0.05;
    /// A fit that leaves this share of the deviance is too noisy for the shape of its link to matter.
    pub(crate) const NOISY: f64 = 0.3;
    /// A series that Gauss's likelihood forecasts to this share of its variance is no count, whatever Poisson's then fits.
    pub(crate) const EXACT: f64 = 0.01;
    /// In means. It is added to both sides of a deviance, which one answer of 0 would make infinite.
    pub(crate) const SMALL: f64 = 0.05;
}

pub(crate) mod gaps {
    /// From so many gaps in a column, a model learns what they mean.
    pub const FEW: usize = 32;
    /// The values that stand for a gap. Saved models depend on their number.
    pub(crate) const DRAWS: usize = 16;
    /// Those that the values are taken from, and that are answered at once.
    pub(crate) const ROWS: usize = 8192;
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

/// The ratios of noise to signal at which a profile likelihood is tried.
pub(crate) const NOISE_RATIOS: Geometric = Geometric { first: 1e3, divisor: 1.4, count: 80 };

pub(crate) mod length_scales {
    /// Other starts for the shortest scale, in deviations of its column: a wave of a few dozen turns, and a faster one.
    pub(crate) const FINE: [f64; 2] = [0.15, 0.04];
    /// Starts are compared on so many rows, by an eigendecomposition each.
    pub(crate) const ROWS: usize = 600;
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

/// In predicted deviations. A residual past this is a gross error, and real tails seldom reach it.
pub(crate) const OUTLIER_SCORE: f64 = 5.0;
/// The share of the held-out loss below which a fit without group effects wins by more than chance.
pub(crate) const CLEAR_GAIN: f64 = 0.9;
/// In logarithms. A rate follows its trend so far past the training rows' greatest, and then goes on as a line.
pub(crate) const TREND_REACH: f64 = 2.0;
/// Equally likely residuals, whose mean mapped back is that of a warped target.
pub(crate) const STRATA: usize = 32;

/// Draws are exactly joint over so many rows, and given as many others. The cost of a row is their square.
pub(crate) const DRAWN_TOGETHER: usize = 128;

pub(crate) mod series {
    /// The latest so many rows show which columns name the series.
    pub(crate) const SEARCHED_ROWS: usize = 200_000;
    /// In a panel, at most this share of the rows repeat a series' time, and at most this share lack a next row.
    pub(crate) const MOST_REPEATS: f64 = 0.05;
    pub(crate) const MOST_TURNOVER: f64 = 0.5;
    /// Off such a grid, series of at least so many rows must differ from each other by this much more than from their own past.
    pub(crate) const LEAST_ROWS: usize = 8;
    pub(crate) const OWN_DRIFT: f64 = 1.2;
    /// Series whose deviations are within this factor of the usual one share a unit, and so the size of an input's effect.
    pub(crate) const LIKE_UNITS: f64 = 2.0;
    /// A series' scale leans on the others' as on so many rows.
    pub(crate) const SHORT_ROWS: f64 = 5.0;
    /// In deviations, how far below the least value a logarithm may start.
    pub(crate) const ORIGINS: [f64; 2] = [0.1, 1.0];
    /// In log likelihood. A warp turns a straight trend into an exponential one, so it has to earn its place.
    pub(crate) const WARP_COST: f64 = 6.0;
    /// For each row. Series of several sizes mostly grow in proportion, which changes from one time to the next hardly show.
    pub(crate) const LOGARITHM_BONUS: f64 = 0.015;
    /// In rows. Changes are taken over the one of these lags that makes them least, so that a season does not drown the noise.
    pub(crate) const LAGS: [usize; 6] = [1, 4, 7, 12, 24, 52];

    /// The drift takes at most so many steps over a series.
    pub(crate) const MOST_STEPS: f64 = 20_000.0;
    /// Over the squared mean change between rows, the expected variances of: the level's change, the fading slope, the lasting
    /// slope's change, the three departures, the first slope and the noise; and of a season's change and its start.
    pub(crate) const VARIANCES: [f64; 8] = [0.1, 0.002, 1e-6, 0.2, 0.2, 0.5, 0.02, 0.3];
    pub(crate) const SEASON_VARIANCES: [f64; 2] = [0.006, 1.0];
    /// The changes of a probit or a logarithm are mostly those of its sites, so they count as at most this.
    pub(crate) const LATENT_CHANGE: f64 = 0.3;
    /// A factor on the variance of their first slope. A run of zeros would fit any steep one.
    pub(crate) const LATENT_SLOPE: f64 = 0.1;
    /// In degrees of freedom, how firmly a series' variances are held to the pooled ones, and those to what is expected.
    pub(crate) const SERIES_FREEDOM: f64 = 1.0;
    pub(crate) const POOL_FREEDOM: f64 = 0.02;
    /// The solves for the global weights, and the passes over the series in all. Forecasts have settled by then.
    pub(crate) const ROUNDS: usize = 2;
    pub(crate) const PASSES: usize = 10;
    /// In a round. The first finds breaks, and the last settles the variances beside them.
    pub(crate) const LEAST_PASSES: usize = 3;
    /// A power on MacKay's update, which alone would take twice the passes.
    pub(crate) const OVERRELAXATION: f64 = 1.5;
    /// The squared score that a break needs: 3.7 deviations, or less of a probit, whose sites understate a surprise.
    pub(crate) const BREAK_GAINS: [f64; 2] = [14.0, 9.0];
    /// A lasting change needs this much more, so that one odd value at the end is a stray.
    pub(crate) const LASTING_COST: f64 = 2.0;
    /// Past two, at most this share of a series' rows are strays. More are its noise.
    pub(crate) const STRAY_SHARE: f64 = 0.02;
    /// The rows that must have followed a change of slope.
    pub(crate) const SLOPE_ROWS: usize = 6;
    /// In rows. A pass takes only one break so near to others.
    pub(crate) const BREAK_REACH: usize = 48;
    /// With so many jumps in its past, a series is forecast to go on jumping.
    pub(crate) const RECURRING_BREAKS: f64 = 8.0;
    /// In rows, how firmly a series' share in common shocks is held to the others'.
    pub(crate) const SHOCK_PRIOR: f64 = 50.0;
    /// Errors are taken to be independent between so many stretches of time.
    pub(crate) const STRETCHES: usize = 40;
    /// What a series' errors in one forward fold are worth, in independent ones.
    pub(crate) const ERRORS_IN_A_FOLD: f64 = 10.0;
}

pub(crate) mod cells {
    /// They carry what is smooth across the cells. More gain under 0.2% on real tables, and cost their square.
    pub(crate) const INDUCING_POINTS: usize = 128;
    /// The rows among which they are chosen.
    pub(crate) const CANDIDATES: usize = 2500;
    /// A cell's own rows, and those around them that it also conditions its mean and its variance on.
    pub(crate) const OWN_ROWS: usize = 128;
    pub(crate) const OVERLAP: usize = 256;
    pub(crate) const VARIANCE_OVERLAP: usize = 128;
    /// A site with this many times the noise's variance says too little to take another row's place there.
    pub(crate) const WEAK_SITE: f64 = 30.0;
    /// The cells that are searched for those rows.
    pub(crate) const NEAR_CELLS: usize = 48;
    /// The most coordinates that a category has in the distance between rows.
    pub(crate) const LEVEL_COORDINATES: usize = 12;
}

/// What a model stores in place of its rows.
pub(crate) mod blends {
    /// Inputs or a value that so many rows share are no single row's, and may be stored.
    pub const SHARED_BY: usize = 3;
    /// The range of each partner's weight in a column. With more, tables that have near twins lose over 1%.
    pub(crate) const PARTNER_SHARES: [f64; 2] = [0.05, 0.25];
    /// At mixing categories and discrete numbers into a point that is no row.
    pub(crate) const ATTEMPTS: usize = 32;
    /// In periods. Whole turns alone would leave a time stamp's last digits as they are.
    pub(crate) const PHASE_JITTER: f64 = 0.01;
    /// Those of a kernel that decide which rows are near.
    pub(crate) const LEADING_FEATURES: usize = 32;
    /// The other cells' points that a cell keeps. With 128, tables of near twins lose much more; 256 gain little over these.
    pub(crate) const NEAR_POINTS: usize = 192;
    /// The inducing points that a cell keeps for what is smooth. More gain nothing on real tables.
    pub(crate) const FAR_POINTS: usize = 32;
    /// In typical variances. The mean is held to its value even at a row whose site says little.
    pub(crate) const MOST_NOISE: f64 = 4.0;
    /// τ, as a share of the noise. It keeps the factor in single precision, and barely smooths the mean.
    pub(crate) const NUGGET: f64 = 0.05;
    /// μ. The mean at a blend counts this much beside that at a row, which new rows may repeat. With less, a rough kernel
    /// swings between them.
    pub(crate) const DAMPING: f64 = 0.1;
    /// Conjugate gradients end at a step that gains less than this share of the noise's variance, or after so many.
    pub(crate) const LEAST_PROGRESS: f64 = 3e-4;
    pub(crate) const MOST_STEPS: usize = 40;
    /// The rows at which the cost of blending is estimated.
    pub(crate) const PROBES: usize = 512;
    /// Variances grow by that cost, but no more than double: where errors are near 0, the estimate is a ratio of roundings.
    pub(crate) const MOST_WIDENING: f64 = 2.0;
    /// In deviations. A value is rounded no farther, however far the next one is. A power of 2 would put its grid at a tie.
    pub(crate) const ROUNDING_REACH: f64 = 0.1;
    /// On a network's weights, as a share of its own penalty. Its mean is known without noise.
    pub(crate) const PENALTY_SHARE: f64 = 0.03;
}

pub(crate) mod effects {
    /// The curves share so many features, and the levels that are solved with them so many. Their cost is cubic.
    pub(crate) const FEATURES: usize = 512;
    pub(crate) const DENSE_LEVELS: usize = 256;
    /// Enough for a spike at one value to show, where there are rows to show it.
    pub(crate) fn ramps(rows: usize) -> usize {
        (rows.isqrt() + 4).min(96)
    }
    /// The main effects start with at least this variance between them.
    pub(crate) const LEAST_VARIANCE: f64 = 0.1;
    /// Of empirical Bayes, by when the variances have settled.
    pub(crate) const ROUNDS: usize = 6;
    /// In degrees of freedom, how firmly a column's variance is held to the learner's, and a ramp's to its column's. The
    /// learner's blocks miss fine steps altogether, so the first is slight.
    pub(crate) const COLUMN_FREEDOM: f64 = 0.05;
    pub(crate) const RAMP_FREEDOM: f64 = 2.0;
    /// A pattern fades unless its weight is so many of its deviations from 0.
    pub(crate) const PATTERN_SCORE: f64 = 3.0;
    /// Of the prior on the constant, for a standardised target.
    pub(crate) const INTERCEPT_DEVIATION: f64 = 3.0;
}

/// Deviations of normal priors, about a calibration that changes nothing.
pub(crate) mod calibration {
    /// Of the logarithm of the factor by which a kernel's own rows look too good.
    pub(crate) const OPTIMISM: f64 = 0.3;
    /// Of the logarithms of the factors on a whole variance, and on the function's part of it.
    pub(crate) const SPREAD_PRIORS: [f64; 2] = [1.0, 0.3];
    /// Past this multiple of the trials' usual greatest, a factor does not shrink the function's variance.
    pub(crate) const UNTRIED: f64 = 10.0;
    /// Of the slope from a mean to the target.
    pub(crate) const SLOPE_PRIOR: f64 = 0.05;
    /// The groups of rows along a column within which means are balanced.
    pub(crate) const BINS: usize = 8;
    /// A bound on the chance that any column is corrected in vain.
    pub(crate) const FALSE_ALARMS: f64 = 0.2;
    /// Of the link's top log slope and its change at each knot, and of a class's log slope and offset.
    pub(crate) const PROBABILITY_PRIORS: [f64; 4] = [0.5, 0.3, 0.2, 0.35];
    /// Log probabilities, crowded where most rows are.
    pub(crate) const LINK_KNOTS: [f64; 7] = [-16.0, -8.0, -4.0, -2.0, -1.0, -0.4, 0.0];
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
    /// The rows that show how much of the factors' kernel, and how much noise, each factor has.
    pub(crate) const PROFILE_ROWS: usize = 600;
    /// A task enters the pool upside down if it goes against the others by this many of its deviations.
    pub(crate) const OPPOSED: f64 = 0.25;
    /// The inputs at which tasks' functions are compared.
    pub(crate) const PROBES: usize = 128;
    /// Stacking weights are tried in steps of one in so many, and one below the second is none.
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

/// The kernel learner. Variances are those of a standardised target.
pub(crate) mod learning {
    use vvrkhs_kernels::internal::mixed::Mixture;

    /// The degrees of freedom of every prior. A narrow middle keeps small tables from overfitting, and heavy tails let
    /// the few columns that matter go far.
    pub(crate) const PRIOR_FREEDOM: f64 = 3.0;

    /// A prior about a parameter's start, and how it is moved.
    #[derive(Debug, Clone, Copy)]
    pub(crate) struct Prior {
        pub(crate) deviation: f64,
        /// A factor on its steps.
        pub(crate) rate: f64,
        /// Whether steps are measured against the whole family's, so that those with a faint gradient stay put.
        pub(crate) pooled: bool,
    }

    const fn free(deviation: f64) -> Prior {
        Prior { deviation, rate: 1.0, pooled: false }
    }

    const fn pooled(deviation: f64) -> Prior {
        Prior { deviation, rate: 1.0, pooled: true }
    }

    /// More steps, or larger blocks, gain under 1% on real tables. A step takes one random block and one neighbourhood.
    pub(crate) const STEPS: usize = 72;
    /// Several targets support more detail than one, and their kernel costs little beside a kernel for each.
    pub(crate) const SHARED_STEPS: usize = 200;
    pub(crate) const BLOCKS_PER_STEP: usize = 2;
    pub(crate) const BLOCK: usize = 224;
    /// A block is drawn among so many rows, and the plainest of them with this much of the others' chance.
    pub(crate) const CANDIDATES: usize = 8 * BLOCK;
    pub(crate) const LEAST_CHANCE: f64 = 0.05;
    /// In logarithms. The steps can carry a scale across six decades.
    pub(crate) const LEARNING_RATE: f64 = 0.25;
    /// Short enough for so few steps. With more momentum the scales overshoot.
    pub(crate) const ADAM_BETAS: [f64; 2] = [0.5, 0.88];
    /// The least noise, as a share of the kernel's variance, that leaves a factorisation some digits.
    pub(crate) const LEAST_NOISE: f64 = 1e-10;

    /// Enough for a warp to put its resolution where a column matters.
    pub(crate) const RAMPS: usize = 16;
    /// A block has only a few rows of each of more levels, whose own scales would just follow their targets.
    pub(crate) const MOST_LEVELS: usize = 64;
    /// The families of a `Mixture`, from smooth to rough, with about the same fall at a distance of 1.
    pub(crate) const MIXTURE: Mixture =
        Mixture { variances: [0.25, 0.25, 0.07], gaussian_rate: 1.0 / 1.4 };
    /// On a city-block distance even the Gaussian is rough. Blocks cannot tell the rougher terms from noise, so they would
    /// stay where they start, and make the answers jitter.
    pub(crate) const CITY_BLOCK_MIXTURE: Mixture =
        Mixture { variances: [0.12, 0.02, 0.001], ..MIXTURE };

    /// A radial part of the kernel for tables.
    #[derive(Debug, Clone, Copy)]
    pub(crate) struct Part {
        /// Between typical rows, at the start.
        pub(crate) distance: f64,
        pub(crate) is_city_block: bool,
        /// On the scales of the table, a column, and a ramp or level.
        pub(crate) scales: [Prior; 3],
        /// The relevant columns start with so many times the weight of all others.
        pub(crate) head_start: f64,
        /// Coordinates that are free sums of all columns.
        pub(crate) projections: usize,
    }

    /// A column may fade out, but a ramp stays near its column.
    pub(crate) const PLAIN_PART: Part = Part {
        distance: 1.35,
        is_city_block: false,
        scales: [free(1.0), free(0.7), pooled(0.4)],
        head_start: 0.0,
        projections: 0,
    };
    const SHARP_WARPS: Part =
        Part { scales: [free(1.0), free(0.7), Prior { rate: 2.0, ..pooled(0.8) }], ..PLAIN_PART };
    const SPARSE: Part = Part { head_start: 5.0, ..PLAIN_PART };
    /// Unlike kernels err in different places, so their mean gains more than that of two seeds. The first follows slants
    /// and sharp warps, and the second boxes along a few columns, as trees do. In each, one part starts nearly linear and
    /// one local, so that they learn different columns. The local one takes any fine structure first, so it must be the smooth one.
    pub(crate) const MEMBERS: [[Part; 2]; 2] = [
        [Part { distance: 0.5, projections: 4, ..SHARP_WARPS }, SHARP_WARPS],
        [SPARSE, Part { distance: 0.7, is_city_block: true, ..SPARSE }],
    ];
    /// The distance at which a panel's series start in their transient part, so that each drifts nearly alone.
    pub(crate) const SERIES_APART: f64 = 2.0;
    /// No slope is shared by all columns. A column's own curves only a little, or a small table would be fitted by heart.
    pub(crate) const PROJECTION: [Prior; 3] =
        [free(1.0), pooled(0.28), Prior { rate: 0.5, ..pooled(0.21) }];
    pub(crate) const PROJECTION_START: f64 = 0.2;
    pub(crate) const VARIANCE: Prior = free(2.0);
    /// The lines start with this variance between them, and the curves with this share of it. With more, a curve takes a
    /// step that is half of an interaction, and the radial parts never see the rest.
    pub(crate) const EFFECT_START: f64 = 0.135;
    pub(crate) const CURVE_SHARE: f64 = 0.1;
    pub(crate) const EFFECT_VARIANCES: [Prior; 3] = [free(2.0), free(1.5), pooled(1.0)];
    /// A line is straight for so many deviations of its column.
    pub(crate) const STRAIGHT: f64 = 4.0;

    pub(crate) const NOISE_START: f64 = 0.22;
    /// Simulations have almost none, which is a long way from the start.
    pub(crate) const NOISE: Prior = Prior { rate: 2.7, ..free(4.0) };
    /// No slope is shared by all columns. A column's own may be steep, and curve a little. They move slowly, or a kink that
    /// the function has yet to follow would pass for noise.
    pub(crate) const NOISE_SLOPES: [Prior; 3] = [
        Prior { rate: 0.0, ..free(1.0) },
        Prior { rate: 0.12, ..pooled(0.2) },
        Prior { rate: 0.12, ..pooled(0.1) },
    ];
    /// In logarithms, about the typical variance: no row may outweigh another more than some hundreds of times.
    pub(crate) const NOISE_RANGE: f64 = 3.0;

    /// A rate's noise falls as its exposure grows, but only to a floor, which starts at this share of a typical row's.
    pub(crate) const EXPOSURE_FLOOR_START: f64 = 0.05;
    pub(crate) const EXPOSURE_FLOOR: Prior = free(2.0);

    /// A target's warp is none below this curvature.
    pub(crate) const LEAST_CURVATURE: f64 = 0.1;
    pub(crate) const CURVATURE: Prior = Prior { rate: 2.0, ..free(3.0) };

    /// For a user's kernel: a length scale may be a decade off, and a period a few turns over the data.
    pub(crate) const SCALE: Prior = free(2.0);
    pub(crate) const PERIOD: Prior = Prior { rate: 0.3, ..free(2.0) };
}

pub(crate) mod screen {
    /// The rough main effects have at most so many steps, and need so many rows for each step or slope.
    pub(crate) const BINS: usize = 32;
    pub(crate) const ROWS_PER_EFFECT: usize = 10;
    /// In robust deviations. Normal noise puts one row in 700 past it on each side.
    pub(crate) const OUTLYING: f64 = 3.0;
    /// Enough conditions for an interval in each of two columns. Each rule costs every answer a little.
    pub(crate) const CONDITIONS: usize = 4;
    pub(crate) const RULES: usize = 24;
    /// The weight of a rule's rows in the target's unit, which they set only if no other row varies.
    pub(crate) const RULE_WEIGHT: f64 = 1e-4;
    /// Neighbouring cuts make almost the same box, so a column offers chance about so many tries.
    pub(crate) const CUTS: usize = 16;
    /// Against chance, for a rule and for a contrast.
    pub(crate) const ODDS: f64 = 100.0;
    /// So many columns that are beyond doubt take the whole head start, and fewer take less of it.
    pub(crate) const RELEVANT_COLUMNS: f64 = 2.0;
    /// The variances of a minor component. Less is rounding, and the lines can follow more.
    pub(crate) const MINOR_VARIANCES: [f64; 2] = [1e-13, 0.01];
    /// Finding them is cubic in the columns.
    pub(crate) const CONTRAST_COLUMNS: usize = 512;
    /// At most one column of a wide table gets a line of its own for so many rows.
    pub(crate) const ROWS_PER_LINE: usize = 8;
    /// A fixed date is compared with the median of so many days on each side.
    pub(crate) const NEAR_DAYS: usize = 7;
    /// In deviations of the F test, which noise that varies makes too eager.
    pub(crate) const CODE_SCORE: f64 = 6.0;
}

pub(crate) mod cycles {
    /// The most cycles in one column, and the harmonics of one that its circle follows without a circle of their own.
    pub(crate) const MOST: usize = 4;
    pub(crate) const HARMONICS: f64 = 6.0;
    pub(crate) const LEAST_VALUES: usize = 40;
    /// Fewer turns are a curve like any other.
    pub(crate) const LEAST_TURNS: usize = 6;
    /// The trend is a running mean over one in so many of the values.
    pub(crate) const SEGMENTS: usize = 6;
    /// Against a peak in noise.
    pub(crate) const ODDS: f64 = 100.0;
    /// The calendar's periods are known, so it is enough that a good part of one comes round again.
    pub(crate) const LEAST_CALENDAR_TURNS: f64 = 1.4;
    /// Days of the month need so many months, and dates at most so many days apart.
    pub(crate) const LEAST_MONTHS: f64 = 3.0;
    pub(crate) const MONTHLY_STEP: f64 = 7.0;
    /// Periods within this share of each other are one.
    pub(crate) const SAME_PERIOD: f64 = 0.03;
}
