//! The report of an infinite task's fit.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::stats;
use vvrkhs_solvers::internal::{Holdout, Regressor, Sample, TrainingSet};
use vvrkhs_solvers::{Route, Status};

use crate::settings::Regulariser;

/// What held-out rows say of new data. Where a kernel is learned, it never saw them.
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
    /// The score of the best answer that uses no inputs: the targets' own quantiles or expectiles, the classes' shares,
    /// or Kaplan and Meier's curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f64>,
    /// For survival: Harrell's concordance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concordance: Option<f64>,
}

impl HeldOut {
    /// A classifier's mean `brier(row)` over the rows that are held out of this sample, if there are any.
    pub(crate) fn of_classes(
        holdout: &Holdout,
        sample: &Sample,
        brier: impl Fn(usize) -> f64,
    ) -> Option<Self> {
        let (rows, weights) = (holdout.rows(sample), sample.distribution_weights());
        let (losses, weights): (Vec<f64>, Vec<f64>) =
            rows.iter().map(|&row| (brier(row), weights[row])).unzip();
        (!rows.is_empty()).then(|| Self {
            baseline: Some(brier_of_shares(sample, &rows)),
            ..Self::new(holdout, "brier", stats::mean(&losses, &weights))
        })
    }

    pub(crate) fn new(holdout: &Holdout, measure: &str, score: f64) -> Self {
        Self::of_folds(holdout.kernels, holdout.is_forward(), measure, score)
    }

    pub(crate) fn of_folds(folds: usize, forward: bool, measure: &str, score: f64) -> Self {
        Self {
            folds,
            forward,
            measure: measure.into(),
            score,
            coverage: None,
            baseline: None,
            concordance: None,
        }
    }
}

/// The Brier score on these rows of answering with the classes' shares in the whole sample.
pub(crate) fn brier_of_shares(sample: &Sample, rows: &[usize]) -> f64 {
    let classes = Vec::from_iter(sample.y.as_slice().iter().map(|y| y.max(0.0) as usize));
    let weights = sample.distribution_weights();
    let (mut shares, total) =
        (vec![0.0; classes.iter().max().map_or(0, |last| last + 1)], weights.iter().sum::<f64>());
    classes.iter().zip(&weights).for_each(|(&class, weight)| shares[class] += weight / total);
    let squares: f64 = shares.iter().map(|share| share * share).sum();
    let of_row = |&row: &usize| ((1.0 + squares) / 2.0 - shares[classes[row]], weights[row]);
    let (losses, weights): (Vec<f64>, Vec<f64>) = rows.iter().map(of_row).unzip();
    stats::mean(&losses, &weights)
}

/// How an infinite task was fitted. Its figures are those of the problem that was solved, which
/// unless it is plain is on scaled targets or residuals. Default classifiers and level sets are in closed form, so
/// theirs have no evaluations, and the figures of an objective are 0.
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
    /// If the model holds no training rows: an estimate of the share of its loss that `keep_rows` would save. It is 0
    /// for a model without a Gaussian process, which makes no estimate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gain_from_rows: Option<f64>,
    /// The cross-validated score, if there was any validation.
    pub held_out: Option<HeldOut>,
}

impl TaskReport {
    /// Whether h was written down, and no infinite task solved.
    pub fn is_closed_form(&self) -> bool {
        self.evaluations == 0
    }

    /// It stands on this process.
    pub(crate) fn set_mean_stage(&mut self, process: &dyn Regressor) {
        self.mean_stage = Some(process.describe());
        self.gain_from_rows = self.gain_from_rows.and(process.gain_from_rows());
    }

    /// Of an h in closed form on this `kernel`.
    pub(crate) fn closed_form(kernel: String, rows: &TrainingSet<'_>) -> Self {
        Self {
            status: Status::Converged,
            route: Route::Nystrom,
            kernel,
            theta_kernel: "none: h is in closed form".into(),
            mean_stage: None,
            lambda: 0.0,
            bias_lambda: None,
            regulariser: Regulariser::Squared,
            crossing_penalty: 0.0,
            constraint_violation: None,
            smoothing: 0.0,
            tuned: vec!["length_scale".into()],
            plain: false,
            rows: rows.rows,
            total_weight: rows.weight,
            objective: 0.0,
            smoothed_objective: 0.0,
            risk: 0.0,
            gap: None,
            truncation_error: None,
            rank: 1,
            anchors: 0,
            evaluations: 0,
            rkhs_norm: 0.0,
            bias_norm: 0.0,
            gain_from_rows: (!rows.keeps_rows).then_some(0.0),
            held_out: None,
        }
    }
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
    /// If the model holds no training rows: an estimate of the share of its loss that `keep_rows` would save.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gain_from_rows: Option<f64>,
    /// The cross-validated score, if there was any validation. A pinball loss is the mean over the targets, each in
    /// its own standard deviation.
    pub held_out: Option<HeldOut>,
}
