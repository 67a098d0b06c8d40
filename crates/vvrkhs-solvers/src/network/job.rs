//! What the stages of a network's fit share.

use vvrkhs_kernels::{Context, Error, Result};

use super::problem::Network;
use super::settings::NetworkSettings;
use crate::defaults::ridge::{GROUP_FOLDS, SPREAD_PRIOR};
use crate::rows::{Observations, Sample, TrainingSet, task_moments};
use crate::select::Validation;

/// A task's centre, and the unit in which its errors count.
#[derive(Debug, Clone, Copy)]
pub(super) struct Output {
    pub(super) centre: f64,
    pub(super) unit: f64,
}

pub(super) struct Job<'a> {
    pub(super) settings: &'a NetworkSettings<'a>,
    pub(super) rows: &'a TrainingSet<'a>,
    pub(super) sample: &'a Sample,
    pub(super) outputs: Vec<Output>,
    pub(super) seed: u64,
    pub(super) context: &'a Context<'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        settings: &'a NetworkSettings<'a>,
        rows: &'a TrainingSet<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let mut observed = rows.observed.clone();
        observed.resize(settings.tasks(rows), 0.0);
        let unobserved = observed.iter().position(|&weight| weight == 0.0);
        if let Some(task) = unobserved.filter(|_| settings.intercept) {
            let name = format!("the number of observed values of task {task}");
            return Err(Error::invalid(&name, 0, "its intercept needs one"));
        }

        let sample = &rows.sample;
        let moments = task_moments(sample, observed.len());
        let norm = moments.iter().fold(0.0, |norm: f64, &(_, deviation)| norm.hypot(deviation));
        let pooled = norm / (observed.len() as f64).sqrt();
        let standardise = settings.preset.standardise && settings.operator().is_none();
        let output = |(&(mean, deviation), &weight): (&(f64, f64), &f64)| {
            let trust = if rows.complete { 1.0 } else { weight / (weight + SPREAD_PRIOR) };
            let unit = if standardise && deviation > 0.0 {
                deviation.powf(trust) * pooled.powf(1.0 - trust)
            } else {
                pooled
            };
            Output {
                centre: if settings.intercept { mean } else { 0.0 },
                unit: if unit > 0.0 { unit } else { 1.0 },
            }
        };
        let outputs = moments.iter().zip(&observed).map(output).collect();
        Ok(Self { settings, rows, sample, outputs, seed: settings.search.seed, context })
    }

    pub(super) fn tasks(&self) -> usize {
        self.outputs.len()
    }

    pub(super) fn centres(&self) -> Vec<f64> {
        self.outputs.iter().map(|output| output.centre).collect()
    }

    /// These rows merged by their inputs, with centred outputs.
    pub(super) fn centred(&self, sample: &Sample) -> Observations {
        Observations::new(sample, self.tasks(), |j, y| y - self.outputs[j].centre)
    }

    pub(super) fn validation(&self) -> Validation {
        let stated = self.settings.validation.map(|stated| stated.for_rows(self.sample));
        stated
            .or(Validation::of_relatives(self.sample, GROUP_FOLDS))
            .unwrap_or(Validation::LeaveOneOut)
    }

    /// The rows that make a system of about this size.
    pub(super) fn rows_for(&self, size: usize, network: &Network) -> usize {
        let cells = self.rows.observed.iter().sum::<f64>() / self.rows.weight;
        if self.rows.complete && network.kernel.as_separable().is_some() {
            size
        } else {
            (size as f64 / cells).ceil() as usize
        }
    }
}
