//! The report of a ridge's fit.

use serde::{Deserialize, Serialize, Serializer};

use crate::select::Validation;
use crate::settings::{Route, Status};

/// How a ridge was fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RidgeReport {
    /// How the solver ended.
    pub status: Status,
    /// The route taken.
    pub route: Route,
    /// The kernel, in words.
    pub kernel: String,
    /// λ.
    pub lambda: f64,
    /// The names of the settings that were chosen from the data.
    pub tuned: Vec<String>,
    /// Whether this was the textbook problem, without scaling or intercept.
    pub plain: bool,
    /// The number of rows that counted.
    pub rows: usize,
    /// n, the sum of their weights.
    pub total_weight: f64,
    /// The mean loss plus λ‖f‖².
    pub objective: f64,
    /// ‖f‖, in the kernel's space.
    pub rkhs_norm: f64,
    /// Iterations of conjugate gradients; 0 for a direct solve.
    pub iterations: usize,
    /// Their final relative residual.
    pub residual: f64,
    /// If the model holds no training rows: an estimate of the share of its loss that `keep_rows` would save, or 0 for curves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gain_from_rows: Option<f64>,
    /// The share by which a diagonal had to be raised to be factored.
    pub jitter: f64,
    /// The number of centres or features on a low-rank route, or of the default model's inducing points.
    pub rank: Option<usize>,
    /// How the error was estimated, if it was. With λ given, large fits do so only on request.
    pub validation: Option<Validation>,
    /// Each task's held-out root mean squared error, at the kernel and λ that were chosen. If the kernel was learned, it
    /// is that of rows which the learning never saw.
    pub validation_rmse: Vec<Option<f64>>,
    /// The same for a constant: the task's mean or, with an exposure, its overall rate.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baseline_rmse: Vec<Option<f64>>,
    /// For the default model, the share of each task's held-out targets within 1.645 standard deviations of their mean,
    /// which is 90% for normal errors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validation_coverage: Vec<Option<f64>>,
    /// The task and the value of each target that the default model left out, because no tail that the other rows allow
    /// could have given it. Only two digits of a value are saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "in_two_digits")]
    pub gross_errors: Vec<(usize, f64)>,
}

fn in_two_digits<S: Serializer>(errors: &[(usize, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    let rounded =
        |&(task, value): &(usize, f64)| (task, format!("{value:.1e}").parse().unwrap_or(0.0));
    serializer.collect_seq(errors.iter().map(rounded))
}

impl RidgeReport {
    /// A sentence for each of its [`gross_errors`](Self::gross_errors).
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.gross_errors.iter().map(|(task, value)| {
            let of_task = if self.validation_rmse.len() > 1 { format!(" of task {task}") } else { String::new() };
            format!("the target {value}{of_task} is far beyond any tail that the other rows allow, so it is left out as an error in the data")
        })
    }
}
