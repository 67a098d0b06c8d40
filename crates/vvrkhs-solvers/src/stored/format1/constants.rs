//! Numbers that are part of the format.

/// The rank at which a neighbour counts half in the local scatter.
pub(super) const NEIGHBOUR_DECAY: f64 = 8.0;
/// The neighbours' own scatter counts against this many observations of the usual one.
pub(super) const NEIGHBOUR_PRIOR_COUNT: f64 = 6.0;
