//! What the stages of a ridge's fit share.

use vvrkhs_kernels::{Context, Error, Result};

use super::settings::MultiTaskRidge;
use crate::defaults::ridge::{GROUP_FOLDS, SPREAD_PRIOR};
use crate::exact::Network;
use crate::rows::{Sample, TrainingSet, task_moments};
use crate::select::Validation;
use crate::settings::KernelChoice;

/// A task's centre, and the unit in which its errors count.
#[derive(Debug, Clone, Copy)]
pub(super) struct Output {
    pub(super) centre: f64,
    pub(super) unit: f64,
}

pub(super) struct Job<'a> {
    pub(super) settings: &'a MultiTaskRidge,
    pub(super) rows: &'a TrainingSet<'a>,
    /// The training set's sample after that map.
    pub(super) sample: Sample,
    pub(super) outputs: Vec<Output>,
    pub(super) seed: u64,
    pub(super) context: &'a Context<'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        settings: &'a MultiTaskRidge,
        rows: &'a TrainingSet<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let mut observed = rows.observed.clone();
        let operator = match &settings.kernel {
            Some(KernelChoice::Operator(kernel)) => Some(kernel),
            _ => None,
        };
        if let Some(kernel) = operator.filter(|_| !rows.complete) {
            observed.resize(observed.len().max(kernel.tasks()), 0.0);
        }
        settings.validate(observed.len())?;
        let unobserved = observed.iter().position(|&weight| weight == 0.0);
        if let Some(task) = unobserved.filter(|_| settings.has_intercept()) {
            let name = format!("the number of observed values of task {task}");
            return Err(Error::invalid(&name, 0, "its intercept needs one"));
        }

        let sample = rows.sample.clone();
        let moments = task_moments(&sample, observed.len());
        let norm = moments.iter().fold(0.0, |norm: f64, &(_, deviation)| norm.hypot(deviation));
        let pooled = norm / (observed.len() as f64).sqrt();
        let standardise = settings.preset().standardise && operator.is_none();
        let output = |(&(mean, deviation), &weight): (&(f64, f64), &f64)| {
            let trust = if rows.complete { 1.0 } else { weight / (weight + SPREAD_PRIOR) };
            let unit = if standardise && deviation > 0.0 {
                deviation.powf(trust) * pooled.powf(1.0 - trust)
            } else {
                pooled
            };
            Output {
                centre: if settings.has_intercept() { mean } else { 0.0 },
                unit: if unit > 0.0 { unit } else { 1.0 },
            }
        };
        let outputs = moments.iter().zip(&observed).map(output).collect();
        Ok(Self { settings, rows, sample, outputs, seed: settings.seed_or_default(), context })
    }

    pub(super) fn tasks(&self) -> usize {
        self.outputs.len()
    }

    pub(super) fn centres(&self) -> Vec<f64> {
        self.outputs.iter().map(|output| output.centre).collect()
    }

    pub(super) fn validation(&self) -> Validation {
        let stated = self.settings.validation.map(|stated| stated.for_rows(&self.sample));
        stated
            .or(Validation::of_relatives(&self.sample, GROUP_FOLDS))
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
