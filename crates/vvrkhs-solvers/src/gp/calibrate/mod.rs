//! The one place where leave-one-out answers correct a mean, a spread or a probability.
//!
//! Answers for rows that a kernel was learned on are too good, by a factor that the held-out rows show: the optimism. With
//! that as one more parameter, every row informs the rest of the calibration.

mod balance;
mod optimism;
mod probabilities;
mod spreads;

pub use balance::Balance;
pub(super) use balance::LeftOut;
pub use optimism::Trial;
pub use probabilities::{Calibration, Outcome};
pub(super) use spreads::Residual;
pub(crate) use spreads::Spreads;
