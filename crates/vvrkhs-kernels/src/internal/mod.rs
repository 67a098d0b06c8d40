//! What the sibling crates share. It is outside the compatibility promise.
#![allow(missing_docs)]

pub mod check;
pub mod cholesky;
pub mod dependence;
pub mod eigen;
pub mod gather;
pub(crate) mod interrupt;
mod lazy;
pub mod linalg;
mod matvec;
pub mod mixed;
pub mod parallel;
pub mod random;
pub mod robust;
pub mod simd;
pub mod stats;
pub mod sums;

pub use lazy::Lazy;

pub use crate::features::PreparedFeatures;
pub use crate::operator::cells::{all_cells, cell_rows};
pub use crate::scalar::{
    Closeness, ColumnMap, Comparison, Embedding, Parameter, ParameterKind, Phase, Prepared,
    Profile, RadialTerm, Warp,
};
