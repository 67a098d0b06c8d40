//! The default model: a Gaussian process on a learned kernel, at a cost that is linear in the rows. It knows no estimator.
//!
//! `fit` holds rows out, has `kernel` learn on the rest, has `condition` solve on all, and has `calibrate` correct the
//! spreads or probabilities by the held-out rows' answers. `docs/learning.md` has the equations.
#![allow(missing_docs)]

mod blocks;
pub(crate) mod calibrate;
pub(crate) mod cells;
mod classifier;
mod condition;
mod counts;
mod draws;
mod effects;
mod estimates;
mod family;
mod fit;
pub(crate) mod gaps;
mod inducing;
pub(crate) mod kernel;
mod levels;
pub(crate) mod likelihood;
mod means;
pub(crate) mod monotone;
pub(crate) mod partition;
mod passes;
pub(crate) mod posterior;
pub(crate) mod process;
mod regressor;
pub(crate) mod series;
mod settings;
pub(crate) mod smearing;
pub(crate) mod tasks;
mod weights;
mod withheld;

pub use classifier::ClassifierFit;
pub(crate) use classifier::ProcessClassifier;
pub use draws::Draws;
pub use estimates::Estimates;
pub use fit::ProcessFit;
pub use means::MeansFit;
pub(crate) use passes::PastSample;
pub use process::Process;
pub use regressor::{Classifier, Classify, Regressor};
pub use series::Timetable;
pub use settings::ProcessSettings;
