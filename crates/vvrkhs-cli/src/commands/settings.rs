//! From the configuration file and the options to an estimator's settings.

use std::fs::File;
use std::io::{Read, read_to_string};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::Table;
use vvrkhs::{AnchorChoice, LengthScale};

use crate::arguments::{Common, Infinite, Lambda, wrong_call};

const MOST_CONFIG_BYTES: u64 = 16 << 20;

/// The settings in the file, if there is one.
pub(super) fn configured<Settings: DeserializeOwned + Default + Serialize>(
    path: Option<&Path>,
) -> Result<Settings> {
    let Some(path) = path else { return Ok(Settings::default()) };
    let read = || {
        let text =
            read_to_string(DecodeReaderBytes::new(File::open(path)?).take(MOST_CONFIG_BYTES + 1))?;
        ensure!(
            text.len() as u64 <= MOST_CONFIG_BYTES,
            "the file passes the limit of {} MiB",
            MOST_CONFIG_BYTES >> 20
        );
        parse(&text)
    };
    read().with_context(|| path.display().to_string())
}

fn parse<Settings: DeserializeOwned + Default + Serialize>(text: &str) -> Result<Settings> {
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        anyhow!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
    })?;
    let defaults = serde_json::to_value(Settings::default())?;
    let known: Vec<&str> = defaults
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys().map(String::as_str))
        .collect();
    // Each setting is tried alone, since serde does not say which of several was at fault.
    for (name, value) in &table {
        ensure!(
            known.contains(&name.as_str()),
            "there is no setting {name:?}; the settings are {}",
            known.join(", ")
        );
        let alone = Table::from_iter([(name.clone(), value.clone())]);
        alone.try_into::<Settings>().map_err(|error| anyhow!("`{name}`: {}", error.message()))?;
    }
    Ok(table.try_into()?)
}

/// Calls each setter whose option was given.
macro_rules! set {
    ($settings:expr, $($setter:ident: $option:expr),* $(,)?) => {{
        let mut settings = $settings;
        $(if let Some(value) = $option {
            settings = settings.$setter(value);
        })*
        settings
    }};
}

/// The configuration file under the options that every estimator has. The four share these setters' names, not a trait.
macro_rules! common {
    ($Settings:ty, $common:expr) => {
        $crate::commands::settings::set!(
            $crate::commands::settings::configured::<$Settings>($common.config.as_deref())?,
            kernel: $common.kernel,
            length_scale: $common.length_scale(),
            lambda: $common.given_lambda(),
            tolerance: $common.tol,
            plain: $common.plain.then_some(true),
            seed: $common.seed,
        )
    };
}

/// As `common`, with the options for infinitely many tasks.
macro_rules! infinite {
    ($Settings:ty, $task:literal, $common:expr, $infinite:expr) => {{
        $infinite.check($task, $common)?;
        $crate::commands::settings::set!(
            $crate::commands::settings::common!($Settings, $common),
            anchors: $infinite.anchors.clone(),
            theta_length_scale: $infinite.theta_length_scale,
            smoothing: $infinite.smoothing,
            folds: $infinite.folds,
        )
    }};
}

pub(super) use {common, infinite, set};

impl Common {
    pub(super) fn length_scale(&self) -> Option<LengthScale> {
        match self.length_scale[..] {
            [] => None,
            [shared] => Some(shared.into()),
            _ => Some(self.length_scale.clone().into()),
        }
    }

    pub(super) fn given_lambda(&self) -> Option<f64> {
        if let Some(Lambda::Given(lambda)) = self.lambda { Some(lambda) } else { None }
    }

    pub(super) fn wants_theory(&self) -> bool {
        matches!(self.lambda, Some(Lambda::Theory))
    }
}

impl Infinite {
    pub(super) fn check(&self, task: &str, common: &Common) -> Result<()> {
        match &self.anchors {
            _ if common.wants_theory() => Err(wrong_call("--lambda theory is for `fit ridge`")),
            Some(AnchorChoice::Points(points)) => super::thetas::check("--anchors", points, task),
            _ => Ok(()),
        }
    }
}
