//! What a model can be asked.

use serde_json::{Value, json};
use vvrkhs::internal::Kind;
use vvrkhs::{Error, Matrix, Model, Question, Result, Uncertainty};

use crate::named_tuple;

// A question about rows, with whichever arguments it takes.
named_tuple! {
    Query { name: String, numbers: Vec<f64>, integers: Vec<usize>, }
}

impl Query {
    /// Whether the answer may factor a covariance matrix, which takes long however few the rows are.
    pub fn may_factor(&self) -> bool {
        use Question::{Covariance, DeviationOf, Deviations, Draws, FunctionDraws};
        matches!(
            self.question(),
            Ok(Deviations
                | DeviationOf(_)
                | Covariance(_)
                | Draws { .. }
                | FunctionDraws { .. }
                | Question::TotalOverRows { .. })
        )
    }

    pub fn question(&self) -> Result<Question<'_>> {
        Ok(match (self.name.as_str(), self.numbers.as_slice(), self.integers.as_slice()) {
            ("outputs", ..) => Question::Outputs,
            ("tasks", _, tasks) => Question::OutputOf(tasks),
            ("deviations", ..) => Question::Deviations,
            ("task_deviations", _, tasks) => Question::DeviationOf(tasks),
            ("covariance", _, &[noise]) => Question::Covariance(if noise == 1 {
                Uncertainty::Observations
            } else {
                Uncertainty::Function
            }),
            ("gradient", ..) => Question::Gradient,
            ("functions", _, &[count, seed]) => {
                Question::FunctionDraws { count, seed: seed as u64 }
            }
            ("total", levels, _) => Question::Total(levels),
            ("total_over_rows", levels, by) => Question::TotalOverRows { levels, by: Some(by) },
            ("probabilities", ..) => Question::Probabilities,
            ("cheapest", costs, _) => Question::CheapestClass(costs),
            ("sets", &[coverage], _) => Question::Sets(coverage),
            ("quantiles", levels, _) => Question::Quantiles(levels),
            ("expectiles", levels, _) => Question::Expectiles(levels),
            ("curve", thetas, _) => Question::Curve(thetas),
            ("interval", &[coverage], _) => Question::Interval(coverage),
            ("mean", ..) => Question::Mean,
            ("cdf", y, _) => Question::Cdf(y),
            ("crps", y, _) => Question::Crps(y),
            ("sample", _, &[count, seed]) => Question::Draws { count, seed: seed as u64 },
            ("hazard", times, _) => Question::Hazard(times),
            // So many times or levels come first, and then how long rows have lasted.
            (name @ ("survival" | "time_quantiles" | "mean_time"), numbers, &[count])
                if count <= numbers.len() =>
            {
                let (points, lasted) = numbers.split_at(count);
                match name {
                    "survival" => Question::Survival { times: points, lasted },
                    "time_quantiles" => Question::TimeQuantiles { levels: points, lasted },
                    _ => Question::MeanTime { horizons: points, lasted },
                }
            }
            ("labels", ..) => Question::Class,
            ("decisions", thetas, _) => Question::Decisions(thetas),
            ("level", ..) => Question::Level,
            ("outliers", thetas, _) => Question::Outliers(thetas),
            ("raw", thetas, _) => Question::Raw(thetas),
            (name, ..) => return Err(Error::invalid("the query", name, "there is none such")),
        })
    }
}

pub fn facts(model: &Model) -> Value {
    let mut facts = match model.kind() {
        Kind::Ridge(model) => json!({
            "kernel": model.kernel(),
            "intercept": model.intercept(),
            "task_lambdas": model.task_lambdas(),
            "noise_levels": model.noise_levels(),
            "noise_correlations": model.noise_correlations().as_slice(),
            "task_correlations": model.task_correlations().map(Matrix::into_vec),
        }),
        Kind::Quantile(model) => {
            json!({"kernel": model.kernel(), "calibration_rows": model.calibration_rows()})
        }
        Kind::Density(model) => {
            json!({"calibrated": model.is_calibrated(), "least_level": model.least_level()})
        }
        Kind::Survival(model) => json!({
            "kernel": model.kernel(),
            "follow_up": model.follow_up(),
            "optional_columns": model.optional_columns(),
            "median_event": model.median_event(),
        }),
        Kind::Expectile(model) => json!({"kernel": model.kernel()}),
        Kind::Curves(model) => {
            json!({"kernel": model.ridge().kernel().as_separable().map(|parts| parts.0), "theta_kernel": model.theta_kernel(), "grid": model.grid().column(0)})
        }
        Kind::Classify(..) | Kind::Custom(_) => json!({}),
        Kind::JointQuantile(model) => json!({
            "kernel": model.margins()[0].kernel(),
            "calibration_rows": model.margins()[0].calibration_rows(),
            "correlations": Vec::from_iter(model.correlations().iter_rows()),
        }),
        Kind::MultiClass(model, _) => json!({"kernel": model.kernel()}),
    };
    if let Some(raw) = model.kind().raw() {
        facts["kernel"] = json!(raw.kernel());
        facts["theta_kernel"] = json!(raw.theta_kernel());
        facts["bias_kernel"] = json!(raw.bias_kernel());
        facts["anchors"] = json!(raw.anchors());
    }
    facts["report"] = json!(model.report());
    facts
}
