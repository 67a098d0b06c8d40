//! Numbers that saved models' answers depend on. They are part of format 1, and not to be tuned.

/// The largest system that a ridge's standard deviations are exact for, and the seed of the subset that
/// stands for a larger one.
pub(crate) const MOST_SUPPORT: usize = 6000;
pub(crate) const SUPPORT_SEED: u64 = 0;
/// The rank at which a neighbour counts half in the local scatter.
pub(crate) const NEIGHBOUR_DECAY: f64 = 8.0;
/// The neighbours' own scatter counts against this many observations of the usual one.
pub(crate) const NEIGHBOUR_PRIOR_COUNT: f64 = 6.0;
