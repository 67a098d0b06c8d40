//! Format 1. Nothing here may change. A model inside another carries a version of its own.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{Anchors, FeatureMap, Kernel, Matrix};
use vvrkhs_solvers::RidgeModel;
use vvrkhs_solvers::stored::Location;

use crate::engine::TaskModel;
use crate::report::TaskReport;

#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) map: FeatureMap,
    pub(super) coefficients: Matrix,
    pub(super) basis: Basis,
    pub(super) bias: Option<(Basis, Vec<f64>)>,
    pub(super) anchors: Anchors,
    pub(super) target: TargetMap,
    pub(super) report: TaskReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Quantile {
    pub(super) mean: Option<Location>,
    pub(super) raw: TaskModel,
    pub(super) knots: Knots,
    pub(super) support: Support,
    pub(super) conformal: Option<Conformal>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Classes {
    pub(super) raw: TaskModel,
    pub(super) grid: Grid,
    /// Of the negative class, then the positive.
    pub(super) classes: [Scores; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct LevelSets {
    pub(super) raw: TaskModel,
    pub(super) scorer: Scorer,
    pub(super) calibration: Option<Scores>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Curves {
    pub(super) ridge: RidgeModel,
    pub(super) mean: Option<RidgeModel>,
    pub(super) basis: Basis,
    pub(super) to_basis: Matrix,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Basis {
    pub(super) kernel: Kernel,
    pub(super) anchors: Matrix,
    pub(super) combinations: Matrix,
    pub(super) error: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TargetMap {
    /// The origin and scale of an asinh, and its range.
    pub(super) warp: Option<([f64; 2], [f64; 2])>,
    pub(super) centre: f64,
    pub(super) unit: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Knots {
    pub(super) scores: Vec<f64>,
    pub(super) levels: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Support {
    pub(super) stated: [Option<f64>; 2],
    pub(super) observed: [Option<f64>; 2],
    pub(super) atoms: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Conformal {
    pub(super) scores: Vec<f64>,
    pub(super) counts: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Grid {
    pub(super) points: Vec<f64>,
    pub(super) ends: [f64; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scores {
    pub(super) values: Vec<f64>,
    pub(super) shares: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scorer {
    pub(super) grid: Grid,
    pub(super) floor: Option<f64>,
    pub(super) landmarks: Matrix,
    pub(super) spreads: Vec<f64>,
}
