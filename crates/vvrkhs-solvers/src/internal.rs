//! What `vvrkhs-itl` builds on. It is outside the compatibility promise.

pub use crate::location::{Location, LocationSettings};
pub use crate::low_rank::Whitened;
pub use crate::optimise::lbfgs::{Evaluation, minimise};
pub use crate::rows::{Intake, Pass, Sample, TargetMap, TrainingSet};
pub use crate::select::{Folds, KernelSearch};
