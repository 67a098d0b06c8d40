//! A distribution of any shape, as a correction to a process's centre μ and spread σ. It knows no estimator.
//!
//! With u the mapped target and z = (u − μ)/σ, the density is proportional to p₀(z)·exp(h(x)(z) + h(x)(u)): a logistic
//! density transform (Leonard, 1978), in which every threshold is a task. The first h shapes what moves with the centre,
//! as skew and tails do. The second shapes what stays put: modes, point masses and bounds. Both are constant within cells.
//!
//! An observation is an interval of u, given that u lies past an entry, so exact, rounded, censored and late rows share
//! one proper loss.

pub(crate) mod cells;
pub(crate) mod density;
mod features;
pub(crate) mod fit;
mod likelihood;
pub(crate) mod model;
mod prior;
mod scores;
