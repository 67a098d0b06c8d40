//! The report of an infinite task's fit.

use serde::{Deserialize, Serialize};
use vvrkhs_solvers::internal::Trials;
use vvrkhs_solvers::{Route, Status, Validation};

use crate::settings::Regulariser;

/// What held-out rows say of new data. Where a kernel is learned, the whole fit was repeated without them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The number of folds.
    pub folds: usize,
    /// Whether each fold was predicted from earlier rows alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forward: bool,
    /// What `score` is: `pinball` (the mean over levels 0.05, 0.10, …, 0.95, in the target's units),
    /// `expectile` (likewise), `brier`, `flagged_share_gap` (the largest gap between θ and the share flagged, before
    /// calibration) or `loss` (the mean over the anchors).
    pub measure: String,
    /// The score. Lower is better.
    pub score: f64,
    /// For quantiles: the share of targets inside the 90% interval.
    pub coverage: Option<f64>,
}

impl HeldOut {
    pub(crate) fn of_trials(
        trials: &Trials,
        measure: &str,
        loss: impl Fn(&[f64], usize) -> f64,
    ) -> Self {
        Self {
            folds: trials.folds,
            forward: matches!(trials.validation, Validation::Forward(_)),
            measure: measure.into(),
            score: trials.mean(loss),
            coverage: None,
        }
    }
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

/// How several targets, or three or more classes, were fitted together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointReport {
    /// How the solvers ended: converged only if all did.
    pub status: Status,
    /// The model of the means, in words.
    pub kernel: String,
    /// λ, or the geometric mean of the targets' own.
    pub lambda: f64,
    /// The number of rows that counted.
    pub rows: usize,
    /// n, the sum of their weights.
    pub total_weight: f64,
    /// The cross-validated score, if there was any validation. A pinball loss is the mean over the targets, each in
    /// its own standard deviation.
    pub held_out: Option<HeldOut>,
}
