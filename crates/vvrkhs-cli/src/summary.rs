//! All that `inspect` says of a model, in words and in JSON.

use serde_json::{Value, json};
use vvrkhs::internal::{Front, Kind, Summary};
use vvrkhs::table::{Encoding, Input, Schema};
use vvrkhs::{Classes, Label, Matrix, Model, ModelFile, Report, RidgeModel, Route};

use crate::dataset::output_names;
use crate::text::{self, Grid, counted, maybe};

/// The largest table of correlations that fits a terminal.
const MOST_CORRELATED: usize = 16;

fn route(route: Route, rank: Option<usize>) -> String {
    let rank = rank.map_or(String::new(), |rank| format!(" of rank {rank}"));
    match route {
        Route::Kronecker => "exact, by Kronecker factors".into(),
        Route::Cholesky => format!("exact, by a Cholesky factor{rank}"),
        Route::ConjugateGradients => "exact, by conjugate gradients".into(),
        Route::Nystrom => format!("Nyström approximation{rank}"),
        _ => format!("Fourier features{rank}"),
    }
}

/// The kernel, λ and the solver's figures.
fn solver_entries(summary: &mut Summary, report: Report<'_>) {
    let chosen = |summary: &mut Summary, tuned: &[String], plain: bool| {
        summary.entry("λ", text::short(report.lambda()));
        let tuned = if tuned.is_empty() { "nothing".into() } else { tuned.join(", ") };
        summary.entry("Tuned", tuned + if plain { " (plain model)" } else { "" });
    };
    match report {
        Report::Ridge(report) => {
            summary.entry("Kernel", &report.kernel);
            chosen(summary, &report.tuned, report.plain);
            summary.entry("Route", route(report.route, report.rank));
            if report.jitter > 0.0 {
                summary.entry("Jitter", text::short(report.jitter));
            }
            summary.entry("Objective", text::short(report.objective));
            summary.entry("RKHS norm", text::short(report.rkhs_norm));
        }
        Report::Task(report) if report.is_closed_form() => {
            summary.entry("Kernel", report.mean_stage.as_ref().unwrap_or(&report.kernel));
        }
        Report::Task(report) => {
            report.mean_stage.iter().for_each(|stage| summary.entry("Mean", stage));
            let name = if report.mean_stage.is_some() { "Residual kernel" } else { "Kernel" };
            summary.entry(name, &report.kernel);
            chosen(summary, &report.tuned, report.plain);
            let anchors = counted(report.anchors, "anchor");
            summary.entry("Kernel on θ", format_args!("{}, at {anchors}", report.theta_kernel));
            let work = counted(report.evaluations, "evaluation");
            summary.entry(
                "Route",
                format_args!("{}, in {work}", route(report.route, Some(report.rank))),
            );
            summary.entry("Smoothing", text::short(report.smoothing));
            summary.entry("Objective", text::short(report.objective));
            let remark = if report.plain { "" } else { " (a loose bound, unless --tol was given)" };
            report
                .gap
                .iter()
                .for_each(|&gap| summary.entry("Duality gap", text::short(gap) + remark));
            report
                .truncation_error
                .iter()
                .for_each(|&error| summary.entry("Truncation error", text::short(error)));
            summary.entry("RKHS norm", text::short(report.rkhs_norm));
        }
        Report::Joint(report) => summary.entry("Mean", &report.kernel),
        _ => {}
    }
}

/// The summary of the fit, the solver's figures, and tables of the tasks.
pub(crate) fn long(file: &ModelFile) -> String {
    let (model, mut summary) = (file.model(), Summary::new(file, Front::Program));
    solver_entries(&mut summary, model.report());
    calibration_rows(model)
        .into_iter()
        .for_each(|rows| summary.entry("Calibrated", format_args!("on {rows} rows")));
    summary.entry("Format", file.format_version());
    match model.kind() {
        Kind::Ridge(ridge) => {
            format!("{summary}{}", task_tables(ridge, model, &output_names(model, file.schema())))
        }
        Kind::JointQuantile(joint) => {
            let names = output_names(model, file.schema());
            format!(
                "{summary}\n{}",
                correlation_table("Correlations given the inputs", joint.correlations(), &names)
            )
        }
        _ => summary.to_string(),
    }
}

fn task_tables(ridge: &RidgeModel, model: &Model, names: &[String]) -> String {
    let mut tasks = Grid::headed(["task", "intercept", "noise sd", "held-out RMSE"]);
    for (task, (name, noise)) in names.iter().zip(ridge.noise_levels()).enumerate() {
        let rmse = ridge.report().validation_rmse.get(task).copied().flatten();
        tasks.row([
            name.clone(),
            text::short(ridge.intercept()[task]),
            text::short(noise),
            maybe(rmse),
        ]);
    }
    match task_correlations(model) {
        None => format!("\n{tasks}"),
        Some(correlations) => {
            format!("\n{tasks}\n{}", correlation_table("Task correlations", &correlations, names))
        }
    }
}

fn correlation_table(title: &str, correlations: &Matrix, names: &[String]) -> String {
    if names.len() > MOST_CORRELATED {
        return format!("{title}: see --json or --plot\n");
    }
    let mut table = Grid::headed([title].into_iter().chain(names.iter().map(String::as_str)));
    for (name, row) in names.iter().zip(correlations.iter_rows()) {
        table.row([name.clone()].into_iter().chain(row.iter().map(|value| format!("{value:5.2}"))));
    }
    table.to_string()
}

pub(crate) fn task_correlations(model: &Model) -> Option<Matrix> {
    match model {
        Model::Ridge(model) => model.task_correlations().filter(|_| model.tasks() > 1),
        Model::JointQuantile(model) => Some(model.correlations().clone()),
        _ => None,
    }
}

fn calibration_rows(model: &Model) -> Option<f64> {
    match model.kind() {
        Kind::Quantile(model) => model.calibration_rows(),
        Kind::JointQuantile(model) => model.margins()[0].calibration_rows(),
        Kind::MultiClass(model, _) => model.calibration_rows(),
        _ => None,
    }
}

pub(crate) fn labels(classes: &Classes) -> Vec<Value> {
    let typed = |label: &Label| match label {
        Label::Bool(label) => json!(label),
        Label::Integer(label) => json!(label),
        Label::Float(label) => json!(label),
        text => json!(text.to_string()),
    };
    classes.labels().iter().map(typed).collect()
}

pub(crate) fn json(file: &ModelFile) -> Value {
    let (model, schema) = (file.model(), file.schema());
    let input = |input: &Input| match input.encoding() {
        Encoding::Number { fill, .. } => {
            json!({ "name": input.name(), "type": "number", "fill": fill })
        }
        Encoding::Date { fill, .. } => {
            json!({ "name": input.name(), "type": "date", "fill": fill })
        }
        Encoding::Categories { shares, is_ordered, .. } => {
            json!({ "name": input.name(), "type": "categories", "shares": shares, "ordered": is_ordered })
        }
        Encoding::Text { shares, topics, .. } => {
            json!({ "name": input.name(), "type": "text", "shares": shares, "topics": topics.count() })
        }
        _ => json!({ "name": input.name() }),
    };
    let mut json = json!({
        "task": model.task(),
        "format_version": file.format_version(),
        "lambda": model.report().lambda(),
        "report": model.report(),
        "kernel": model.kernel(),
        "columns": model.columns(),
        "inputs": schema.map(|schema| schema.inputs().iter().map(input).collect::<Value>()),
        "importance": file.importance(),
        "targets": schema.map(Schema::targets),
        "exposure": schema.and_then(Schema::exposure).map(Input::name),
        "time": schema.and_then(Schema::time).map(Input::name),
        "dates_validated_at_random": file.dates_validated_at_random(),
    });
    match model.kind() {
        Kind::Ridge(ridge) => {
            json["task_column"] = json!(schema.and_then(Schema::task_column));
            json["tasks"] = json!(output_names(model, schema));
            json["intercepts"] = json!(ridge.intercept());
            json["noise_levels"] = json!(ridge.noise_levels());
            json["task_lambdas"] = json!(ridge.task_lambdas());
            json["task_correlations"] = json!(
                ridge
                    .task_correlations()
                    .as_ref()
                    .map(|matrix| matrix.iter_rows().collect::<Vec<_>>())
            );
        }
        Kind::Quantile(model) => json["calibration_rows"] = json!(model.calibration_rows()),
        Kind::JointQuantile(joint) => {
            json["calibration_rows"] = json!(calibration_rows(model));
            json["correlations"] = json!(Vec::from_iter(joint.correlations().iter_rows()));
            json["margins"] =
                json!(Vec::from_iter(joint.margins().iter().map(|margin| margin.report())));
        }
        Kind::Classify(_, classes) => {
            json["classes"] =
                json!({ "negative": labels(classes)[0], "positive": labels(classes)[1] })
        }
        Kind::MultiClass(model, classes) => {
            json["calibration_rows"] = json!(model.calibration_rows());
            json["classes"] = labels(classes).into();
        }
        Kind::Curves(model) => json["grid"] = json!(model.grid().column(0)),
        Kind::Survival(model) => json["follow_up"] = model.follow_up().into(),
        Kind::Expectile(_) | Kind::Custom(_) => {}
        Kind::Density(model) => json["calibrated"] = model.is_calibrated().into(),
    }
    json
}
