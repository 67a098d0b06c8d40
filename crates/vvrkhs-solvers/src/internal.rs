//! What `vvrkhs-itl` builds on. It is outside the compatibility promise.

pub use crate::joint::{Joint, Member};
pub use crate::network::low_rank::Whitened;
pub use crate::optimise::lbfgs::{Evaluation, minimise};
pub use crate::process::{Estimates, Process, ProcessSettings, Response};
pub use crate::rows::{Intake, Pass, Sample, TargetMap, TrainingSet};
pub use crate::select::{Folds, HeldOutKernel, KernelSearch, Procedure, Trials};
pub use crate::shape::Directions;
pub use crate::stored::location::Location;
