//! A model in words, and in JSON.

use serde_json::{Value, json};
use vvrkhs::internal::Kind;
use vvrkhs::table::{Encoding, Input, Schema};
use vvrkhs::{
    Classes, HeldOut, JointReport, Label, Matrix, Model, ModelFile, Report, RidgeModel,
    RidgeReport, Route, TaskReport, Validation,
};

use crate::dataset::output_names;
use crate::text::{self, Grid, counted, first_few, maybe, percent};

/// The largest table of correlations that fits a terminal.
const MOST_CORRELATED: usize = 16;

/// What was chosen, how well it does on held-out rows, and whether it converged.
pub(crate) fn short(file: &ModelFile) -> Grid {
    let model = file.model();
    let mut grid = Grid::default();
    grid.entry("Model", heading(file));
    let names: Vec<_> =
        file.schema().iter().flat_map(|schema| schema.inputs()).map(input_in_brief).collect();
    grid.entry(
        "Inputs",
        if names.is_empty() {
            format!("{}, without names", model.columns())
        } else {
            first_few(&names, 12)
        },
    );
    match model.report() {
        Report::Ridge(report) => {
            // The ridge behind curves sees each point times the root of its weight.
            let (mut report, names) = (report.clone(), output_names(model, file.schema()));
            if matches!(model, Model::Curves(_)) {
                report
                    .validation_rmse
                    .iter_mut()
                    .flatten()
                    .for_each(|rmse| *rmse *= (names.len() as f64).sqrt());
            }
            ridge_entries(&mut grid, &report, &names)
        }
        Report::Task(report) => task_entries(&mut grid, report),
        Report::Joint(report) => joint_entries(&mut grid, report),
        _ => {}
    }
    file.schema().and_then(Schema::time).iter().for_each(|time| grid.entry("Time", time.name()));
    file.schema()
        .and_then(Schema::exposure)
        .iter()
        .for_each(|exposure| grid.entry("Exposure", exposure.name()));
    if let Some(column) = file.dates_validated_at_random() {
        grid.entry("Note", format_args!("validated at random, which is too kind to forecasts: for those, pass --time {column}"));
    }
    if matches!(model, Model::Density(model) if model.is_calibrated()) {
        grid.entry(
            "Levels",
            "are for new rows; to find this table's own outliers, fit with --contaminated",
        );
    }
    grid
}

fn heading(file: &ModelFile) -> String {
    let model = file.model();
    let of = match file.schema().map(Schema::targets) {
        Some(targets) if !targets.is_empty() => format!(" of {}", first_few(targets, 6)),
        _ => String::new(),
    };
    match (model.kind(), file.schema().and_then(Schema::task_column)) {
        (Kind::Ridge(_), Some(column)) => {
            format!("ridge regression{of}, for {} in {column}", counted(model.outputs(), "task"))
        }
        (Kind::Ridge(_), None) => format!("ridge regression{of}"),
        (Kind::Quantile(_), _) => format!("every quantile{of}"),
        (Kind::Classify(_, classes), _) => {
            format!(
                "classification{of} at every cost: {} (positive) against {}",
                classes.positive(),
                classes.negative()
            )
        }
        (Kind::JointQuantile(_), _) => format!("the joint distribution{of}"),
        (Kind::MultiClass(_, classes), _) => {
            let labels = Vec::from_iter(classes.labels().iter().map(Label::to_string));
            format!("classification{of} into {} classes: {}", labels.len(), first_few(&labels, 8))
        }
        (Kind::Survival(model), _) => {
            let time = file.schema().and_then(|schema| schema.targets().first());
            let over = time.map_or(String::new(), |time| format!(" over {time}"));
            format!("survival{over}, followed up to {}", text::short(model.follow_up()))
        }
        (Kind::Expectile(_), _) => format!("every expectile{of}"),
        (Kind::Curves(model), _) => {
            let grid = Vec::from_iter(model.grid().column(0).into_iter().map(text::short));
            format!("curves{of}, at θ = {}", first_few(&grid, 6))
        }
        (Kind::Custom(_), _) => format!("an infinite task{of}, under a user's own loss"),
        (Kind::Density(_), _) => "density level sets at every share of outliers".into(),
    }
}

fn input_in_brief(input: &Input) -> String {
    match input.encoding() {
        Encoding::Date { .. } => format!("{} (date)", input.name()),
        Encoding::Categories { shares, .. } => {
            format!("{} (text, {})", input.name(), counted(shares.len(), "value"))
        }
        Encoding::Text { topics, .. } => {
            format!("{} (free text, {})", input.name(), counted(topics.count(), "topic"))
        }
        _ => input.name().into(),
    }
}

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

fn chosen_entries(grid: &mut Grid, lambda: f64, tuned: &[String], plain: bool) {
    grid.entry("λ", text::short(lambda));
    let tuned = if tuned.is_empty() { "nothing".into() } else { tuned.join(", ") };
    grid.entry("Tuned", tuned + if plain { " (plain model)" } else { "" });
}

fn ridge_entries(grid: &mut Grid, report: &RidgeReport, names: &[String]) {
    grid.entry("Rows", report.rows);
    grid.entry("Kernel", &report.kernel);
    chosen_entries(grid, report.lambda, &report.tuned, report.plain);
    let errors: Vec<_> = match &report.validation_rmse[..] {
        [only] => vec![maybe(*only)],
        each => each
            .iter()
            .zip(names)
            .map(|(rmse, name)| format!("{} for {name}", maybe(*rmse)))
            .collect(),
    };
    let method = report.validation.map(|validation| match validation {
        Validation::LeaveOneOut => "leave-one-out".into(),
        Validation::KFold(folds) => format!("{folds} folds"),
        Validation::Grouped(folds) => format!("{folds} folds of whole groups"),
        Validation::Forward(blocks) => format!("{} forward in time", counted(blocks, "block")),
        Validation::Holdout => "on held-out rows".into(),
        _ => "generalised".into(),
    });
    let validated =
        method.map(|method: String| format!("RMSE {} ({method})", first_few(&errors, 6)));
    grid.entry("Cross-validated", validated.unwrap_or("no: --validation loo asks for it".into()));
    let jitter = if report.jitter > 0.0 {
        format!(", with jitter {}", text::short(report.jitter))
    } else {
        String::new()
    };
    grid.entry(
        "Status",
        format_args!("{} ({}{jitter})", report.status, route(report.route, report.rank)),
    );
}

fn task_entries(grid: &mut Grid, report: &TaskReport) {
    grid.entry("Rows", report.rows);
    let held_out = report.held_out.as_ref().map(held_out);
    if report.is_closed_form() {
        grid.entry("Model", report.mean_stage.as_ref().unwrap_or(&report.kernel));
        grid.entry("Cross-validated", held_out.unwrap_or("no".into()));
        return;
    }
    report.mean_stage.iter().for_each(|stage| grid.entry("Mean", stage));
    grid.entry(
        if report.mean_stage.is_some() { "Residual kernel" } else { "Kernel" },
        &report.kernel,
    );
    chosen_entries(grid, report.lambda, &report.tuned, report.plain);
    grid.entry("Cross-validated", held_out.unwrap_or("no: --folds K asks for it".into()));
    let work = counted(report.evaluations, "evaluation");
    grid.entry(
        "Status",
        format_args!("{} after {work} ({})", report.status, route(report.route, Some(report.rank))),
    );
}

fn joint_entries(grid: &mut Grid, report: &JointReport) {
    grid.entry("Rows", report.rows);
    grid.entry("Mean", &report.kernel);
    grid.entry("Cross-validated", report.held_out.as_ref().map_or("no".into(), held_out));
    grid.entry("Status", report.status);
}

fn held_out(found: &HeldOut) -> String {
    let measure = match found.measure.as_str() {
        "pinball" => "pinball loss",
        "brier" => "Brier score",
        "expectile" => "expectile loss",
        "flagged_share_gap" => "before calibration, the share flagged missed θ by at most",
        other => other,
    };
    let coverage = found
        .coverage
        .map_or(String::new(), |share| format!("; the 90% interval covers {}", percent(share)));
    let baseline = found
        .baseline
        .map_or(String::new(), |score| format!(" against Kaplan–Meier's {}", text::short(score)));
    let concordance = found
        .concordance
        .map_or(String::new(), |share| format!("; concordance {}", text::short(share)));
    let method = if found.forward {
        format!("{} forward in time", counted(found.folds, "block"))
    } else {
        counted(found.folds, "fold")
    };
    format!("{measure} {}{coverage}{baseline}{concordance} ({method})", text::short(found.score))
}

/// The short summary, the solver's figures, and tables of the tasks.
pub(crate) fn long(file: &ModelFile) -> String {
    let (model, mut grid) = (file.model(), short(file));
    match model.report() {
        Report::Ridge(report) => {
            grid.entry("Objective", text::short(report.objective));
            grid.entry("RKHS norm", text::short(report.rkhs_norm));
        }
        Report::Task(report) if !report.is_closed_form() => {
            grid.entry(
                "Kernel on θ",
                format_args!("{}, at {}", report.theta_kernel, counted(report.anchors, "anchor")),
            );
            grid.entry("Smoothing", text::short(report.smoothing));
            grid.entry("Objective", text::short(report.objective));
            let remark = if report.plain { "" } else { " (a loose bound, unless --tol was given)" };
            grid.entry("Duality gap", maybe(report.gap) + remark);
            grid.entry("Truncation error", maybe(report.truncation_error));
            grid.entry("RKHS norm", text::short(report.rkhs_norm));
        }
        _ => {}
    }
    calibration_rows(model)
        .into_iter()
        .for_each(|rows| grid.entry("Calibrated", format_args!("on {rows} rows")));
    grid.entry("Format", file.format_version());
    match model.kind() {
        Kind::Ridge(ridge) => {
            format!("{grid}{}", task_tables(ridge, model, &output_names(model, file.schema())))
        }
        Kind::JointQuantile(joint) => {
            let names = output_names(model, file.schema());
            format!(
                "{grid}\n{}",
                correlation_table("Correlations given the inputs", joint.correlations(), &names)
            )
        }
        _ => grid.to_string(),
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
