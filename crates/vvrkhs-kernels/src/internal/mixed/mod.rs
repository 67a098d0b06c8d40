//! Gram matrices and their factors for the default Gaussian process, in single precision where the noise allows.
//!
//! Nothing generic leaves this module, so its loops are compiled once, with this crate's optimisation.

mod block;
mod factor;
mod mapped;
mod real;
mod strip;

pub use block::{Block, Slopes, block};
pub use factor::{Covariance, Factor, InverseRoot};
pub use mapped::{Expansion, Mapped};
pub use real::Precision;
pub use strip::{Mixture, Pairing, Term};
