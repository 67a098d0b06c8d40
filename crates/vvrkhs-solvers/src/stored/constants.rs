//! Numbers that saved models' answers depend on. They are part of the formats, and not to be tuned.

/// The rank at which a neighbour counts half in the local scatter.
pub(crate) const NEIGHBOUR_DECAY: f64 = 8.0;
/// The neighbours' own scatter counts against this many observations of the usual one.
pub(crate) const NEIGHBOUR_PRIOR_COUNT: f64 = 6.0;

// These are part of format 2.

/// The share by which a process raises the variance at its centres, which keeps their factor reproducible.
pub(crate) const CENTRE_NUGGET: f64 = 1e-11;
/// Of the prior on a process's constant, for a standardised target.
pub(crate) const INTERCEPT_DEVIATION: f64 = 3.0;
/// For each neighbour, so many of the nearest rows are considered.
pub(crate) const CANDIDATES: usize = 3;
