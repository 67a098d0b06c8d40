//! What a user reads after a fit: how much better than a constant the model is, how its intervals cover, and which inputs matter.

use std::fmt::{self, Display, Formatter};

use crate::model::Kind;
use crate::table::{Encoding, Input, Schema};
use crate::words::{counted, first_few, maybe, percent, short};
use crate::{HeldOut, Label, Model, ModelFile, Report, RidgeReport, Validation};

/// More targets than this share one line.
const MOST_TARGETS: usize = 4;
/// The inputs that are named as mattering most, and the least share that is.
const MOST_IMPORTANT: usize = 6;
const LEAST_IMPORTANCE: f64 = 0.02;
/// The share of the error past which keeping the training rows is worth a mention.
const NOTABLE_GAIN: f64 = 0.02;

/// Who shows the summary, which decides how advice spells an option.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Front {
    Program,
    Python,
}

/// Named lines, which display in two columns.
#[derive(Clone, Debug)]
pub struct Summary {
    entries: Vec<(&'static str, String)>,
    front: Front,
    /// Of each loss to that of a constant.
    ratios: Vec<f64>,
}

impl Summary {
    /// The same for a model that was just fitted as for its file.
    pub fn new(file: &ModelFile, front: Front) -> Self {
        let (model, schema) = (file.model(), file.schema());
        let mut summary = Self { entries: Vec::new(), front, ratios: Vec::new() };
        summary.entry("Model", heading(file));
        match schema {
            Some(schema) => summary.entry(
                "Inputs",
                first_few(&Vec::from_iter(schema.inputs().iter().map(input_in_brief)), 8),
            ),
            None => summary.entry("Inputs", format_args!("{}, without names", model.columns())),
        }
        schema.and_then(Schema::time).iter().for_each(|time| summary.entry("Time", time.name()));
        if let Some((schema, timetable)) =
            schema.zip(model.timetable()).filter(|(_, found)| !found.columns.is_empty())
        {
            let (names, count) = (schema.encoded_names(), timetable.names.len());
            let keys =
                Vec::from_iter(timetable.columns.iter().map(|&column| names[column].as_str()));
            summary.entry("Series", format_args!("{count}, named by {}", keys.join(" and ")));
        }
        schema
            .and_then(Schema::exposure)
            .iter()
            .for_each(|exposure| summary.entry("Exposure", exposure.name()));
        match model.report() {
            Report::Ridge(report) => summary.ridge(report, file),
            Report::Task(report) => summary.held_out(model, report.rows, report.held_out.as_ref()),
            Report::Joint(report) => summary.held_out(model, report.rows, report.held_out.as_ref()),
        }
        summary.importance(file);
        summary.entry("Status", model.report().status());
        summary.stored_rows(model);
        summary.notes(file);
        summary
    }

    /// Adds a line.
    pub fn entry(&mut self, name: &'static str, value: impl Display) {
        // A name from a file must not be able to steer the terminal.
        self.entries.push((name, value.to_string().replace(char::is_control, " ")));
    }

    fn spelled<T>(&self, in_the_program: T, in_python: T) -> T {
        match self.front {
            Front::Program => in_the_program,
            Front::Python => in_python,
        }
    }

    fn ridge(&mut self, report: &RidgeReport, file: &ModelFile) {
        self.entry("Rows", report.rows);
        let Some(validation) = report.validation else {
            let option = self.spelled("--validation loo", "validation=\"loo\"");
            return self.entry("Validation", format_args!("none: {option} asks for it"));
        };
        self.entry(
            "Validation",
            match validation {
                Validation::LeaveOneOut => "leave-one-out".into(),
                Validation::KFold(folds) => counted(folds, "fold"),
                Validation::Grouped(folds) => format!("{folds} folds of whole groups"),
                Validation::Forward(blocks) => {
                    format!("{} forward in time", counted(blocks, "block"))
                }
                Validation::Holdout => "on held-out rows".into(),
                _ => "generalised cross-validation".into(),
            },
        );
        let errors = &report.validation_rmse;
        let baseline = |task: usize| report.baseline_rmse.get(task).copied().flatten();
        self.ratios
            .extend((0..errors.len()).filter_map(|task| Some(errors[task]? / baseline(task)?)));
        // The ridge behind curves sees each point times the root of its weight.
        let unit = if matches!(file.model(), Model::Curves(_)) {
            (errors.len() as f64).sqrt()
        } else {
            1.0
        };
        let names = file.schema().map(Schema::outputs).unwrap_or_default();
        for (task, error) in errors.iter().enumerate().take(MOST_TARGETS) {
            let [error, baseline] =
                [*error, baseline(task)].map(|rmse| rmse.map(|rmse| unit * rmse));
            let name = names.get(task).cloned().unwrap_or_else(|| format!("y{}", task + 1));
            let of = if errors.len() > 1 { format!(" for {name}") } else { String::new() };
            let gain = error.map_or(String::new(), |error| against(error, baseline, "a constant"));
            self.entry(
                if task == 0 { "Error" } else { "" },
                format_args!("RMSE {}{of}{gain}", maybe(error)),
            );
        }
        if errors.len() > MOST_TARGETS {
            let overall = mean(self.ratios.iter().copied().filter(|ratio| ratio.is_finite()))
                .map_or(String::new(), |ratio| {
                    format!("; on average {} a constant", compared(ratio))
                });
            self.entry("", format_args!("and {} more{overall}", errors.len() - MOST_TARGETS));
        }
        if let Some(share) = mean(report.validation_coverage.iter().flatten().copied()) {
            self.entry(
                "Coverage",
                format_args!(
                    "the 90% interval, ±1.645 standard deviations, covers {}",
                    percent(share)
                ),
            );
        }
    }

    fn held_out(&mut self, model: &Model, rows: usize, found: Option<&HeldOut>) {
        self.entry("Rows", rows);
        let Some(found) = found else {
            let has_folds =
                matches!(model.report(), Report::Task(report) if !report.is_closed_form());
            let advice = format!(": {} asks for it", self.spelled("--folds 5", "folds=5"));
            return self
                .entry("Validation", format_args!("none{}", if has_folds { &advice } else { "" }));
        };
        self.entry(
            "Validation",
            match found.forward {
                true => format!("{} forward in time", counted(found.folds, "block")),
                false => format!("on {} of held-out rows", counted(found.folds, "fold")),
            },
        );
        let measure = match found.measure.as_str() {
            "pinball" if matches!(model, Model::JointQuantile(_)) => "standardised pinball loss",
            "pinball" => "pinball loss",
            "brier" => "Brier score",
            "expectile" => "expectile loss",
            "flagged_share_gap" => "before calibration, the share flagged missed θ by at most",
            other => other,
        };
        self.ratios.extend(found.baseline.map(|baseline| found.score / baseline));
        let constant =
            if matches!(model, Model::Survival(_)) { "Kaplan–Meier" } else { "a constant" };
        self.entry(
            "Error",
            format_args!(
                "{measure} {}{}",
                short(found.score),
                against(found.score, found.baseline, constant)
            ),
        );
        if let Some(share) = found.coverage {
            self.entry("Coverage", format_args!("the 90% interval covers {}", percent(share)));
        }
        found.concordance.iter().for_each(|&share| self.entry("Concordance", short(share)));
    }

    fn importance(&mut self, file: &ModelFile) {
        let Some(shares) = file.importance() else {
            if file.reference().is_some() && !matches!(file.model(), Model::Density(_)) {
                let way = self.spelled("`vvrkhs explain`", "feature_importances_");
                self.entry("Matters most", format_args!("not measured in the fit: see {way}"));
            }
            return;
        };
        let name = |input: usize| {
            file.schema().map_or(format!("x{input}"), |schema| schema.inputs()[input].name().into())
        };
        let mut order = Vec::from_iter((0..shares.len()).filter(|&input| shares[input] > 0.0));
        order.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let shown = order
            .iter()
            .enumerate()
            .take(MOST_IMPORTANT)
            .filter(|&(rank, &input)| rank == 0 || shares[input] >= LEAST_IMPORTANCE);
        let shown = Vec::from_iter(
            shown.map(|(_, &input)| format!("{} {:.0}%", name(input), 100.0 * shares[input])),
        );
        self.entry(
            "Matters most",
            if shown.is_empty() {
                "nothing: the answer is a constant".into()
            } else if self
                .ratios
                .iter()
                .copied()
                .reduce(f64::min)
                .is_some_and(|ratio| percent_gain(ratio) <= 0.0)
            {
                format!("{}, but that may be chance", shown.join(", "))
            } else {
                shown.join(", ")
            },
        );
    }

    fn stored_rows(&mut self, model: &Model) {
        let Some(gain) = model.report().gain_from_rows() else {
            return self
                .entry("Stores", "its training rows, so share it only as you would the data");
        };
        self.entry(
            "Stores",
            match model.timetable() {
                Some(_) => {
                    "each series' dates and smoothed history, and blends of its other inputs"
                }
                None => "blends of rows, and no row's inputs or target",
            },
        );
        if gain > NOTABLE_GAIN {
            let option = self.spelled("--keep-rows", "keep_rows=True");
            let advice = format!(
                "{option} stores the rows, and may lower the error by about {:.0}%",
                100.0 * gain
            );
            self.entry("", advice);
        }
    }

    fn notes(&mut self, file: &ModelFile) {
        if let Some(column) = file.dates_validated_at_random() {
            let option = self.spelled(format!("--time {column}"), format!("time={column:?}"));
            self.entry("Note", format_args!("validated at random, which is optimistic for forecasts: for those, pass {option}"));
        }
        if matches!(file.model(), Model::Density(model) if model.is_calibrated()) {
            let option = self.spelled("--contaminated", "contaminated=True");
            self.entry(
                "Levels",
                format_args!(
                    "are for new rows; to find this table's own outliers, fit with {option}"
                ),
            );
        }
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self.entries.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        self.entries.iter().try_for_each(|(name, value)| writeln!(f, "{name:width$}  {value}"))
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// As in ", 40% better than a constant (2.5)".
fn against(loss: f64, baseline: Option<f64>, name: &str) -> String {
    let baseline = baseline.filter(|&baseline| baseline > 0.0);
    baseline.map_or(String::new(), |baseline| {
        format!(", {} {name} ({})", compared(loss / baseline), short(baseline))
    })
}

/// From the ratio of two losses.
fn percent_gain(ratio: f64) -> f64 {
    (100.0 * (1.0 - ratio)).round()
}

fn compared(ratio: f64) -> String {
    match percent_gain(ratio) {
        100.0 => "over 99% better than".into(),
        gain if gain > 0.0 => format!("{gain}% better than"),
        gain if gain < 0.0 => format!("{}% worse than", -gain),
        _ => "no better than".into(),
    }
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
            format!("survival{over}, followed up to {}", short(model.follow_up()))
        }
        (Kind::Expectile(_), _) => format!("every expectile{of}"),
        (Kind::Curves(model), _) => {
            let grid = Vec::from_iter(model.grid().column(0).into_iter().map(short));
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
