//! A quantile model's answers for its training rows, each without that row.

use std::sync::Arc;

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Estimates, HeldOutAnswers, Holdout, Sample};

use super::first_stage::Known;
use super::masses::Labelled;
use super::model::{Fitted, QuantileModel};
use super::second_stage::{covers, levels};
use super::settings::QuantileRegression;
use crate::report::HeldOut;

/// One target's model, with its parts' leave-one-out predictions.
pub(super) struct Margin {
    pub(super) model: QuantileModel,
    /// Of the first stage, if there is one.
    pub(super) left_out: Option<(Sample, Estimates)>,
    pub(super) labelled: Option<Labelled>,
}

/// A row of answers for each row of `x`: its `known` one if it has a place among the `fitted` rows, and else a new one.
fn answers(
    x: &Matrix,
    y: impl Fn(usize) -> f64,
    (fitted, known): (&Sample, &Matrix),
    new: impl Fn(&Matrix) -> Result<Matrix>,
) -> Result<Matrix> {
    let places = Vec::from_iter((0..x.rows()).map(|row| fitted.place_of(x.row(row), y(row))));
    let others =
        new(&x.select_rows(&Vec::from_iter((0..x.rows()).filter(|&row| places[row].is_none()))))?;
    let mut others = others.iter_rows();
    let rows = places
        .iter()
        .filter_map(|place| place.map(|place| known.row(place)).or_else(|| others.next()));
    Matrix::new(x.rows(), known.cols(), rows.flatten().copied().collect())
}

fn side_by_side(Estimates { means, spreads, noises, novelties }: &Estimates) -> Matrix {
    Matrix::from_fn(means.len(), 4, |i, k| [means, spreads, noises, novelties][k][i])
}

impl Margin {
    /// The model, to be asked about exactly these rows, which are then left out of its first stage and its masses.
    pub(super) fn without(&self, Sample { x, y, .. }: &Sample) -> Result<QuantileModel> {
        let Fitted { first_stage, masses, .. } = &*self.model.0;
        let Some((stage, (fitted, estimates))) = first_stage.as_ref().zip(self.left_out.as_ref())
        else {
            return Ok(self.model.clone());
        };
        let found = answers(
            x,
            |row| y[(row, 0)],
            (fitted, &side_by_side(estimates)),
            |x| Ok(side_by_side(&stage.at(x.view())?)),
        )?;
        let [means, spreads, noises, novelties] = std::array::from_fn(|k| found.column(k));
        let shares = masses.shares(x.rows(), |k| {
            let mass = &masses.0[k];
            let Some(Labelled { sample, held_out }) = &self.labelled else {
                return mass.chance.probabilities(x.view());
            };
            answers(
                x,
                |row| f64::from(y[(row, 0)] == mass.value),
                (sample, held_out),
                |x| mass.chance.probabilities(x.view()),
            )
        })?;
        Ok(self.model.knowing(Known {
            estimates: Estimates { means, spreads, noises, novelties },
            shares: Some(shares),
        }))
    }

    /// With the score of the target's held-out rows.
    pub(super) fn with_report(
        self,
        settings: &QuantileRegression,
        sample: &Sample,
        holdout: &Holdout,
    ) -> Result<Self> {
        let (tested, levels, functional) =
            (sample.select(&holdout.rows(sample)), levels(&settings.shared)?, settings.functional);
        let (quantiles, weights) =
            (self.without(&tested)?.predict(&tested.x, &levels)?, tested.distribution_weights());
        let mean = |value: &dyn Fn(&[f64], f64) -> f64| {
            let values = quantiles
                .iter_rows()
                .zip(tested.y.as_slice())
                .map(|(quantiles, &y)| value(quantiles, y));
            stats::mean(&Vec::from_iter(values), &weights)
        };
        let constants = functional.of_sample(&levels, sample);
        let held_out = (tested.rows() > 0).then(|| HeldOut {
            baseline: Some(mean(&|_, y| functional.mean_loss(&levels, &constants, y))),
            coverage: settings.has_intervals().then(|| mean(&covers)),
            ..HeldOut::new(
                holdout,
                functional.measure(),
                mean(&|quantiles, y| functional.mean_loss(&levels, quantiles, y)),
            )
        });
        let answers = HeldOutAnswers::new(&tested, &Vec::from_iter(0..tested.rows()), |rows| {
            let rows = tested.select(rows);
            self.without(&rows)?.predict(&rows.x, &stats::evenly(0.01, 0.99, 99))
        })?;
        let fitted = Arc::unwrap_or_clone(self.model.0);
        Ok(Self {
            model: QuantileModel(
                Fitted { law: fitted.law.with_held_out(held_out), held_out: answers, ..fitted }
                    .into(),
            ),
            ..self
        })
    }
}
