//! How a quantile fit is scored on rows that it never saw.

use std::sync::Arc;

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Matrix, Result};
use vvrkhs_solvers::internal::{Procedure, Sample, TrainingSet, Trials};

use super::fit::anchors;
use super::model::{Fitted, QuantileModel};
use super::settings::QuantileRegression;
use crate::report::HeldOut;
use crate::settings::Settings;

impl QuantileRegression {
    pub(super) fn fit_and_test(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<QuantileModel> {
        let (y, weights) = (rows.sample.y.as_slice(), &rows.sample.weights);
        let (centre, deviation) = stats::moments(y, weights);
        let tested = Tested {
            settings: Self { shared: self.shared.within_trials(), ..self.clone() },
            levels: levels(&self.shared)?,
            y,
            unit: self.functional.unit(if deviation > 0.0 {
                deviation
            } else {
                centre.abs().max(1.0)
            }),
        };
        let (model, trials) =
            Trials::run(&tested, rows, self.shared.trials(&rows.sample), context)?;
        let held_out = trials.map(|trials| HeldOut {
            coverage: self
                .has_intervals()
                .then(|| trials.mean(|quantiles, row| covers(quantiles, y[row]))),
            ..HeldOut::of_trials(&trials, self.functional.measure(), |quantiles, row| {
                self.functional.mean_loss(&tested.levels, quantiles, y[row])
            })
        });
        let fitted = Arc::unwrap_or_clone(model.0);
        Ok(QuantileModel(Fitted { raw: fitted.raw.with_held_out(held_out), ..fitted }.into()))
    }
}

/// The levels at which a fit is scored.
pub(super) fn levels(settings: &Settings) -> Result<Vec<f64>> {
    Ok(if settings.has_finite_measure() {
        anchors(settings)?.1
    } else {
        stats::evenly(0.05, 0.95, 19)
    })
}

pub(super) fn covers(quantiles: &[f64], y: f64) -> f64 {
    f64::from((quantiles[0]..=quantiles[quantiles.len() - 1]).contains(&y))
}

struct Tested<'a> {
    settings: QuantileRegression,
    levels: Vec<f64>,
    y: &'a [f64],
    unit: f64,
}

impl Procedure for Tested<'_> {
    type Model = QuantileModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        self.settings.fit_once(rows, context)
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        sample.rows() > 0
    }

    fn answer(&self, model: &QuantileModel, rows: &Sample) -> Result<Matrix> {
        model.predict(&rows.x, &self.levels)
    }

    fn loss(&self, quantiles: &[f64], row: usize) -> f64 {
        self.settings.functional.mean_loss(&self.levels, quantiles, self.y[row]) / self.unit
    }
}
