//! What a model can be asked.

use serde_json::{Value, json};
use vvrkhs::{Error, Matrix, MatrixView, Model, Result, TaskModel};

use crate::arrays::Output;
use crate::named_tuple;

// A question about rows, with whichever arguments it takes.
named_tuple! {
    Query { name: String, numbers: Vec<f64>, integers: Vec<usize>, }
}

impl Query {
    pub fn answer(&self, model: &Model, x: MatrixView<'_>) -> Result<Output> {
        let numbers = self.numbers.as_slice();
        Ok(match (model, self.name.as_str(), numbers, self.integers.as_slice()) {
            (Model::Ridge(model), "outputs", ..) => model.predict(x)?.into(),
            (Model::Ridge(model), "tasks", _, tasks) => model.predict_tasks(x, tasks)?.into(),
            (Model::Ridge(model), "deviations", ..) => model.predict_std(x)?.into(),
            (Model::Quantile(model), "quantiles", ..) => model.predict(x, numbers)?.into(),
            (Model::Quantile(model), "interval", &[share], _) => model.interval(x, share)?.into(),
            (Model::Quantile(model), "mean", ..) => model.mean(x)?.into(),
            (Model::Quantile(model), "cdf", ..) => model.cdf(x, numbers)?.into(),
            (Model::Quantile(model), "crps", ..) => model.crps(x, numbers)?.into(),
            (Model::Quantile(model), "sample", _, &[count, seed]) => {
                model.sample(x, count, seed as u64)?.into()
            }
            (Model::Classify(model, _), "probability", ..) => model.probability(x)?.into(),
            (Model::Classify(model, _), "labels", ..) => {
                model.predict(x)?.into_iter().map(f64::from).collect::<Vec<_>>().into()
            }
            (Model::Classify(model, _), "decisions", ..) => model.decisions(x, numbers)?.into(),
            (Model::Density(model), "level", ..) => model.level(x)?.into(),
            (Model::Density(model), "outliers", ..) => model.outliers(x, numbers)?.into(),
            (_, "raw", ..) => {
                let reason = "a quantile model has a raw h only with residual_stage=False";
                let raw = raw(model).ok_or_else(|| Error::Unsupported(reason.into()))?;
                raw.predict(x, numbers)?.into()
            }
            (_, name, ..) => return Err(Error::invalid("the query", name, "this model has none")),
        })
    }
}

fn raw(model: &Model) -> Option<&TaskModel> {
    match model {
        Model::Quantile(model) => model.raw(),
        Model::Classify(model, _) => Some(model.raw()),
        Model::Density(model) => Some(model.raw()),
        _ => None,
    }
}

pub fn facts(model: &Model) -> Value {
    let mut facts = match model {
        Model::Ridge(model) => json!({
            "kernel": model.kernel(),
            "intercept": model.intercept(),
            "task_lambdas": model.task_lambdas(),
            "noise_levels": model.noise_levels(),
            "task_correlations": model.task_correlations().map(Matrix::into_vec),
        }),
        Model::Quantile(model) => {
            json!({"kernel": model.kernel(), "calibration_rows": model.calibration_rows()})
        }
        Model::Density(model) => json!({"calibrated": model.is_calibrated()}),
        _ => json!({}),
    };
    if let Some(raw) = raw(model) {
        facts["kernel"] = json!(raw.kernel());
        facts["theta_kernel"] = json!(raw.theta_kernel());
        facts["bias_kernel"] = json!(raw.bias_kernel());
        facts["anchors"] = json!(raw.anchors());
    }
    facts["report"] = json!(model.report());
    facts
}
