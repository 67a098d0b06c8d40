//! Numbers that saved models' answers depend on. They are part of the file format, and not to be tuned.

/// The part of a score that breaks ties between shares of 0 or of 1.
pub(crate) const TIE_BREAK: f64 = 1e-4;
/// Below this height over the thresholds the kernel no longer reaches a row, and distance ranks it.
pub(crate) const REACH: f64 = 0.05;
/// Calibrated levels stop half a row short of 1, counting at least this many rows.
pub(crate) const LEAST_CALIBRATION_ROWS: usize = 1000;
/// A tail goes on at the slope of the outer one in this many knots, and at least at this share of the
/// whole curve's.
pub(crate) const TAIL_PARTS: usize = 4;
pub(crate) const LEAST_TAIL_SLOPE: f64 = 0.2;
/// Integrals over a distribution take so many even normal scores, out to this size.
pub(crate) const QUADRATURE_NODES: usize = 501;
pub(crate) const QUADRATURE_REACH: f64 = 5.0;
/// Below this share of the most isolated training row's level, a row is an outlier at every θ.
pub(crate) const BEYOND_ALL: f64 = 0.7;

/// The centres between which monotone quantiles are interpolated, and the doublings by which their knots reach into the
/// tails.
pub(crate) const MONOTONE_CENTRES: usize = 24;
pub(crate) const TAIL_DOUBLINGS: i32 = 16;
/// The normal scores between which a shape's quantiles are interpolated then.
pub(crate) const ORDERED_KNOTS: usize = 97;
pub(crate) const ORDERED_REACH: f64 = 3.0;

/// The draws behind a quantile of a total.
pub(crate) const TOTAL_DRAWS: usize = 2000;

/// The cells of a shape's score: so many steps of this size in asinh(z / scale), which reach to about ±28.
pub(crate) const SCORE_CELLS: usize = 46;
pub(crate) const SCORE_STEP: f64 = 0.2;
pub(crate) const SCORE_SCALE: f64 = 0.7;
/// The largest h, whose exponential leaves room for products.
pub(crate) const MOST_TILT: f64 = 100.0;
/// A factor on a spread that is so far above 1 halves the trust in how that spread varies.
pub(crate) const DISTRUSTED_FACTOR: f64 = 6.0;
/// The logarithm of the largest factor by which a trend in proportion goes past the training targets.
pub(crate) const MOST_GROWTH: f64 = 14.0;

/// A hazard is the mean over one in so many of the knots of time, on either side.
pub(crate) const HAZARD_PARTS: usize = 16;
