//! From the configuration file and the options to an estimator.

use std::fs::File;
use std::io::{Read, read_to_string};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytes;
use toml::{Table, Value};
use vvrkhs::internal::{Settings, Task};
use vvrkhs::table::Schema;
use vvrkhs::{AnchorChoice, Coupling, LengthScale};

use crate::arguments::{Common, Estimator, Infinite, Lambda, Monotone, Supervised, wrong_call};
use crate::dataset::input_named;
use crate::reader::Reader;

const MOST_CONFIG_BYTES: u64 = 16 << 20;

/// The settings of the configuration file, if there is one, under the options.
pub(super) fn settings(arguments: &Estimator) -> Result<Settings> {
    let (task, common) = (arguments.task(), arguments.common());
    let mut settings = match &common.config {
        Some(path) => configured(task, path).with_context(|| path.display().to_string())?,
        None => Settings::default(),
    };
    common.apply(task, &mut settings)?;
    match arguments {
        Estimator::Ridge { task_column, coupling, .. } => {
            if common.wants_theory() && (task_column.is_some() || common.weight.is_some()) {
                return Err(wrong_call(
                    "--lambda theory needs unweighted rows that observe every task",
                ));
            }
            settings.set("coupling", coupling.map(Coupling::MixedEffect))?;
        }
        Estimator::Quantile { infinite, crossing_penalty, lower_bound, upper_bound, .. } => {
            infinite.apply(task, &mut settings)?;
            settings.set("crossing_penalty", *crossing_penalty)?;
            settings.set("lower_bound", *lower_bound)?;
            settings.set("upper_bound", *upper_bound)?;
        }
        Estimator::Classify { infinite, crossing_penalty, .. } => {
            infinite.apply(task, &mut settings)?;
            settings.set("crossing_penalty", *crossing_penalty)?;
        }
        Estimator::Expectile { infinite, .. } => infinite.apply(task, &mut settings)?,
        Estimator::Survival { entry, since, .. } => {
            settings.set("late_entry", Some(entry.is_some()))?;
            settings.set("intervals", Some(since.is_some()))?;
        }
        Estimator::Curves { grid, .. } => {
            settings.set("grid", Some(grid).filter(|grid| !grid.is_empty()))?
        }
        Estimator::Density { infinite, uncalibrated, contaminated, .. } => {
            settings.set("contaminated", contaminated.then_some(true))?;
            infinite.apply(task, &mut settings)?;
            settings.set("cross_calibrate", uncalibrated.then_some(false))?;
        }
    }
    Ok(settings)
}

/// Adds the settings that name columns, once it is known which are inputs.
pub(super) fn add_columns(
    settings: &mut Settings,
    arguments: &Estimator,
    schema: &Schema,
    reader: &Reader,
) -> Result<()> {
    for (name, pieces) in arguments
        .monotone()
        .into_iter()
        .flat_map(|given| [("increasing", &given.increasing), ("decreasing", &given.decreasing)])
    {
        let place = |column: &String| {
            let index = input_named(schema, reader, column).with_context(|| format!("--{name}"))?;
            ensure!(
                schema.inputs()[index].is_ordered(),
                "--{name}: `{column}` holds categories, and more than two have no order unless the file declares one"
            );
            Ok(schema.places()[index].start)
        };
        let columns = reader.columns_named(pieces).iter().map(place).collect::<Result<Vec<_>>>()?;
        settings.set(name, Some(columns).filter(|columns| !columns.is_empty()))?;
    }
    if matches!(arguments, Estimator::Curves { .. }) && !settings.has("grid") {
        settings.set("grid", grid_in_names(schema.targets()))?;
    }
    Ok(())
}

/// The numbers in names like `t0.5` or `850nm`, if each has one, and they rise or fall.
fn grid_in_names(names: &[String]) -> Option<Vec<f64>> {
    let number = |name: &String| {
        name.parse()
            .or(name.trim_matches(|c: char| !c.is_ascii_digit()).parse())
            .ok()
            .filter(|x: &f64| x.is_finite())
    };
    let grid = names.iter().map(number).collect::<Option<Vec<f64>>>()?;
    (grid.is_sorted_by(|a, b| a < b) || grid.is_sorted_by(|a, b| a > b)).then_some(grid)
}

/// The settings in a file, which must suit the task on their own.
fn configured(task: Task, path: &Path) -> Result<Settings> {
    let text =
        read_to_string(DecodeReaderBytes::new(File::open(path)?).take(MOST_CONFIG_BYTES + 1))?;
    ensure!(
        text.len() as u64 <= MOST_CONFIG_BYTES,
        "the file passes the limit of {} MiB",
        MOST_CONFIG_BYTES >> 20
    );
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        anyhow!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
    })?;
    let mut settings = Settings::default();
    for (name, value) in &table {
        ensure!(is_finite(value), "`{name}`: every number must be finite");
        settings.set(name, Some(value))?;
    }
    vvrkhs::Estimator::configured(task, &settings)?;
    Ok(settings)
}

/// TOML has `nan` and `inf`, which settings would take for no value.
fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(number) => number.is_finite(),
        Value::Array(items) => items.iter().all(is_finite),
        Value::Table(fields) => fields.values().all(is_finite),
        _ => true,
    }
}

impl Estimator {
    pub(super) fn supervised(&self) -> Option<&Supervised> {
        match self {
            Self::Ridge { supervised, .. }
            | Self::Quantile { supervised, .. }
            | Self::Expectile { supervised, .. }
            | Self::Classify { supervised, .. } => Some(supervised),
            Self::Curves { .. } | Self::Density { .. } | Self::Survival { .. } => None,
        }
    }

    fn monotone(&self) -> Option<&Monotone> {
        match self {
            Self::Survival { monotone, .. } => Some(monotone),
            _ => self.supervised().map(|supervised| &supervised.monotone),
        }
    }

    pub(super) fn task(&self) -> Task {
        match self {
            Self::Ridge { .. } => Task::Ridge,
            Self::Quantile { .. } => Task::Quantile,
            Self::Classify { .. } => Task::Classify,
            Self::Density { .. } => Task::Density,
            Self::Expectile { .. } => Task::Expectile,
            Self::Curves { .. } => Task::Curves,
            Self::Survival { .. } => Task::Survival,
        }
    }

    pub(super) fn common(&self) -> &Common {
        match self {
            Self::Ridge { common, .. }
            | Self::Quantile { common, .. }
            | Self::Classify { common, .. }
            | Self::Density { common, .. }
            | Self::Expectile { common, .. }
            | Self::Survival { common, .. }
            | Self::Curves { common, .. } => common,
        }
    }
}

impl Common {
    fn apply(&self, task: Task, settings: &mut Settings) -> Result<()> {
        let length_scale: Option<LengthScale> = match self.length_scale[..] {
            [] => None,
            [shared] => Some(shared.into()),
            _ => Some(self.length_scale.clone().into()),
        };
        match self.lambda {
            None => {}
            Some(Lambda::Given(lambda)) => settings.set("lambda", Some(lambda))?,
            Some(Lambda::Theory) if task == Task::Ridge => {
                settings.set("lambda", Some("theory"))?
            }
            Some(Lambda::Theory) => return Err(wrong_call("--lambda theory is for `fit ridge`")),
        }
        settings.set("kernel", self.kernel)?;
        settings.set("length_scale", length_scale)?;
        settings.set("validation", self.validation)?;
        settings.set("tolerance", self.tol)?;
        settings.set("plain", self.plain.then_some(true))?;
        settings.set("keep_rows", self.keep_rows.then_some(true))?;
        Ok(settings.set("seed", self.seed)?)
    }

    pub(super) fn wants_theory(&self) -> bool {
        matches!(self.lambda, Some(Lambda::Theory))
    }
}

impl Infinite {
    fn apply(&self, task: Task, settings: &mut Settings) -> Result<()> {
        if let Some(AnchorChoice::Points(points)) = &self.anchors {
            super::thetas::check("--anchors", points, task)?;
        }
        settings.set("anchors", self.anchors.as_ref())?;
        settings.set("theta_length_scale", self.theta_length_scale)?;
        settings.set("smoothing", self.smoothing)?;
        Ok(settings.set("folds", self.folds)?)
    }
}
