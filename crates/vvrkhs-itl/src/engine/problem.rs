//! One problem for the solver, and its solution.

use vvrkhs_kernels::{Anchors, Matrix};
use vvrkhs_solvers::Status;
use vvrkhs_solvers::internal::TrainingSet;

use super::features::Features;
use super::risk::Target;
use crate::loss::Loss;
use crate::settings::{Order, Regulariser};

#[derive(Clone)]
pub(super) struct Problem<'a> {
    pub(super) loss: &'a dyn Loss,
    pub(super) anchors: &'a Anchors,
    /// Each basis at each anchor and then, unless the order is free, its slope there.
    pub(super) probes: &'a Matrix,
    pub(super) bias_probes: &'a Matrix,
    pub(super) lambda: f64,
    pub(super) bias_lambda: f64,
    pub(super) regulariser: Regulariser,
    pub(super) order: Order,
    /// The objective gains this times Σⱼwⱼb(θⱼ).
    pub(super) bias_slope: f64,
    /// The typical size of a prediction.
    pub(super) scale: f64,
    pub(super) smoothing: f64,
    /// The relative distance from the smoothed optimum to stop at: proved if `certify`, else estimated.
    pub(super) tolerance: f64,
    pub(super) certify: bool,
    pub(super) evaluations: usize,
}

/// The rows to fit. With a stream, the features' own rows only serve the rescaling.
#[derive(Clone, Copy)]
pub(super) struct Training<'a> {
    pub(super) features: &'a Features,
    pub(super) y: &'a [f64],
    pub(super) weights: &'a [f64],
    pub(super) total_weight: f64,
    pub(super) stream: Option<(&'a TrainingSet<'a>, Target)>,
}

#[derive(Debug, Clone)]
pub(super) struct Coefficients {
    pub(super) features: Matrix,
    pub(super) bias: Vec<f64>,
}

#[derive(Debug, Clone)]
pub(super) struct Solution {
    pub(super) coefficients: Coefficients,
    pub(super) value: Value,
    pub(super) status: Status,
    pub(super) evaluations: usize,
    /// How far below 0 the worst constrained slope is.
    pub(super) violation: Option<f64>,
}

/// The objective's parts at one point.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Value {
    pub(super) exact: f64,
    pub(super) smoothed: f64,
    /// The exact mean loss, without penalties.
    pub(super) risk: f64,
    /// A bound on how far the smoothed objective is above its minimum.
    pub(super) smoothed_gap: f64,
    /// The same for the exact objective.
    pub(super) gap: f64,
}
