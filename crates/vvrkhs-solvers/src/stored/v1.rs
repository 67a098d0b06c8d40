//! Format 1. Nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::Warp;
use vvrkhs_kernels::{FeatureMap, Matrix, OperatorKernel};

use crate::ridge::RidgeReport;

#[derive(Serialize, Deserialize)]
pub(super) struct Ridge {
    pub(super) network: Network,
    pub(super) function: Function,
    pub(super) intercept: Vec<f64>,
    /// The points, unless they are the centres, and their weights.
    pub(super) support: (Option<Matrix>, Matrix),
    pub(super) noise_variance: f64,
    pub(super) freedom: f64,
    /// With AᵀWA, AᵀWy and yᵀWy.
    pub(super) sums: Option<(Regression, [Matrix; 3])>,
    pub(super) report: RidgeReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Network {
    pub(super) kernel: OperatorKernel,
    pub(super) noise: Vec<f64>,
    pub(super) intercept: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Function {
    Expansion { centres: Matrix, coefficients: Matrix },
    Features { map: FeatureMap, coefficients: Matrix },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Regression {
    pub(super) map: FeatureMap,
    pub(super) rotation: Option<Rotation>,
    pub(super) noise: Vec<f64>,
    pub(super) centre: Vec<f64>,
    pub(super) intercept: bool,
    /// Always empty.
    pub(super) target: Option<()>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rotation {
    pub(super) gains: Vec<f64>,
    pub(super) directions: Option<Matrix>,
    pub(super) deviations: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TargetMap {
    /// The origin and scale of an asinh, and its range.
    pub(super) warp: Option<([f64; 2], [f64; 2])>,
    pub(super) centre: f64,
    pub(super) unit: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Location {
    pub(super) target: TargetMap,
    pub(super) trend: Option<Vec<f64>>,
    pub(super) map: FeatureMap,
    pub(super) coefficients: Matrix,
    pub(super) intercept: f64,
    pub(super) spread: Spread,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Spread {
    Constant,
    Posterior { weights: Matrix, alpha: f64 },
    Neighbours { local: Local, unit: f64 },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Local {
    pub(super) coordinates: Vec<(usize, Vec<Warp>)>,
    pub(super) points: Matrix,
    pub(super) residuals: Vec<f64>,
    pub(super) noises: Vec<f64>,
    pub(super) noise: f64,
    pub(super) unit: f64,
    pub(super) variance: f64,
    pub(super) neighbours: usize,
}
