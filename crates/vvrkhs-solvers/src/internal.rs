//! What `vvrkhs-itl` builds on. It is outside the compatibility promise.

pub use crate::blends::{Blender, Nystrom};
pub use crate::defaults::blends::SHARED_BY;
pub use crate::defaults::gaps::FEW as FEW_GAPS;
pub use crate::gp::calibrate::{Balance, Calibration, Outcome, Trial};
pub use crate::gp::likelihood::Response;
pub use crate::gp::monotone::Directions;
pub use crate::gp::partition::bisect;
pub use crate::gp::tasks::{Joint, JointFit, Task};
pub use crate::gp::{
    Classifier, ClassifierFit, Classify, Draws, Estimates, MeansFit, ProcessFit, ProcessSettings,
    Regressor, Timetable,
};
pub use crate::network::low_rank::Whitened;
pub use crate::optimise::lbfgs::{Evaluation, minimise};
pub use crate::rows::Rounding;
pub use crate::rows::{Intake, Pass, Sample, Spell, TargetMap, Times, TrainingSet, exposure_at};
pub use crate::select::{Folds, HeldOutAnswers, Holdout, KernelSearch};
