//! A fitted function h(x)(θ), and its report.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::linalg::{dot, product};
use vvrkhs_kernels::{Anchors, FeatureMap, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::TargetMap;
use vvrkhs_solvers::{Route, Status, versioned};

use crate::basis::Basis;
use crate::settings::Regulariser;

/// What cross-validation estimates of new data, at the settings that were chosen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The number of folds.
    pub folds: usize,
    /// What `score` is: `pinball` (the mean over levels 0.05, 0.10, …, 0.95, in the target's units),
    /// `brier`, `flagged_share_gap` (the largest gap between θ and the share flagged, before
    /// calibration) or `loss` (the mean over the anchors).
    pub measure: String,
    /// The score. Lower is better.
    pub score: f64,
    /// For quantiles: the share of targets inside the 90% interval.
    pub coverage: Option<f64>,
}

/// How an infinite task was fitted. Its figures are those of the problem that was solved, which
/// unless it is plain is on scaled targets or residuals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskReport {
    /// How the solver ended.
    pub status: Status,
    /// The kind of features.
    pub route: Route,
    /// k_X, in words.
    pub kernel: String,
    /// k_Θ, in words.
    pub theta_kernel: String,
    /// The model of the mean, in words, if there is one.
    pub mean_stage: Option<String>,
    /// λ.
    pub lambda: f64,
    /// λ_b, if there is a bias.
    pub bias_lambda: Option<f64>,
    /// The penalty that λ multiplies.
    pub regulariser: Regulariser,
    /// λ_nc.
    pub crossing_penalty: f64,
    /// Under hard constraints: how far below 0 the worst slope in θ is.
    pub constraint_violation: Option<f64>,
    /// The width of the Huber smoothing.
    pub smoothing: f64,
    /// The names of the settings that were chosen from the data.
    pub tuned: Vec<String>,
    /// Whether this was the textbook problem.
    pub plain: bool,
    /// The number of rows that counted.
    pub rows: usize,
    /// n, the sum of their weights.
    pub total_weight: f64,
    /// The objective, without smoothing.
    pub objective: f64,
    /// The objective that the solver minimised.
    pub smoothed_objective: f64,
    /// The mean loss on the training rows, without smoothing or penalties.
    pub risk: f64,
    /// A proven bound on how far `objective` is above its minimum. On the `cholesky` route that is the
    /// minimum for the exact K_X, and otherwise the one over the features used.
    pub gap: Option<f64>,
    /// The share of the traces of K_X and K_Θ that their factors leave out.
    pub truncation_error: Option<f64>,
    /// The number of features.
    pub rank: usize,
    /// The number of anchors.
    pub anchors: usize,
    /// Evaluations of the objective in the final fit.
    pub evaluations: usize,
    /// The norm of f in the space of k_X · k_Θ. For level sets and the unsquared regulariser it is
    /// (Σⱼ wⱼ‖f(·)(θⱼ)‖²)^½.
    pub rkhs_norm: f64,
    /// The norm of the bias.
    pub bias_norm: f64,
    /// The cross-validated score, if there was any validation.
    pub held_out: Option<HeldOut>,
}

/// h(x)(θ) = φ(x)ᵀWψ(θ) + bᵀψ_b(θ).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Surface {
    pub(crate) map: FeatureMap,
    pub(crate) coefficients: Matrix,
    pub(crate) basis: Basis,
    pub(crate) bias: Option<(Basis, Vec<f64>)>,
    pub(crate) anchors: Anchors,
    /// h is mapped back through this.
    pub(crate) target: TargetMap,
    pub(crate) report: TaskReport,
}

/// Both bases at some θ.
pub(crate) struct Slice {
    basis: Matrix,
    pub(crate) offsets: Vec<f64>,
}

impl Slice {
    pub(crate) fn new(
        basis: &Basis,
        bias: Option<(&Basis, &[f64])>,
        theta: MatrixView<'_>,
    ) -> Result<Self> {
        let offsets = match bias {
            Some((basis, coefficients)) => {
                basis.values(theta)?.iter_rows().map(|row| dot(row, coefficients)).collect()
            }
            None => vec![0.0; theta.rows()],
        };
        Ok(Self { basis: basis.values(theta)?, offsets })
    }

    /// h, for rows with these coordinates in the basis.
    pub(crate) fn values(&self, coordinates: &Matrix) -> Matrix {
        let mut values = product(coordinates.mat(), self.basis.t());
        values.update(|_, j, value| value + self.offsets[j]);
        values
    }
}

impl Surface {
    pub(crate) fn slice(&self, theta: MatrixView<'_>) -> Result<Slice> {
        Slice::new(
            &self.basis,
            self.bias.as_ref().map(|(basis, coefficients)| (basis, &coefficients[..])),
            theta,
        )
    }

    /// φ(x)ᵀW for each row.
    pub(crate) fn coordinates(&self, x: MatrixView<'_>) -> Result<Matrix> {
        self.map.check_inputs(x)?;
        let coordinates = self.map.prepare()?.apply(x, &self.coefficients);
        check::computed("the prediction", coordinates.as_slice())?;
        Ok(coordinates)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        same("the number of coefficients", self.coefficients.rows(), self.map.prepare()?.count())?;
        same("the size of the basis", self.basis.size(), self.coefficients.cols())?;
        self.basis.validate()?;
        if let Some((basis, coefficients)) = &self.bias {
            basis.validate()?;
            same("the size of the bias", coefficients.len(), basis.size())?;
            check::finite("the bias", coefficients.into())?;
        }
        self.target.validate()
    }
}

/// The raw function h(x)(θ) of an infinite task, without rearrangement or calibration. It is cheap
/// to clone, and serialises whatever loss it was fitted with.
#[derive(Debug, Clone)]
pub struct TaskModel(pub(crate) Arc<Surface>);

versioned!(TaskModel, Surface);

impl TaskModel {
    /// One row for each row of `x`, and one column for each row of `theta`.
    pub fn predict<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        theta: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        let (mut values, inverse) = (
            self.0.slice(theta.into())?.values(&self.0.coordinates(x.into())?),
            self.0.target.inverse(),
        );
        values.update(|_, _, value| inverse(value));
        check::computed("the prediction", values.as_slice())?;
        Ok(values)
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        &self.0.report
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.map.columns()
    }

    /// k_X, for inputs in the data's units.
    pub fn kernel(&self) -> &Kernel {
        self.0.map.kernel()
    }

    /// k_Θ.
    pub fn theta_kernel(&self) -> &Kernel {
        &self.0.basis.kernel
    }

    /// The kernel of the bias, if there is one.
    pub fn bias_kernel(&self) -> Option<&Kernel> {
        self.0.bias.as_ref().map(|(basis, _)| &basis.kernel)
    }

    /// The measure on θ.
    pub fn anchors(&self) -> &Anchors {
        &self.0.anchors
    }

    /// The scaled target that the loss saw in place of `y`.
    #[doc(hidden)]
    pub fn scaled_target(&self, y: f64) -> f64 {
        self.0.target.forward(y)
    }
}
