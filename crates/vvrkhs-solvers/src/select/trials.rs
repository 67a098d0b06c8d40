//! Measures a whole fit, the learning of its kernel included, on rows that it never saw.

use vvrkhs_kernels::internal::{parallel, stats};
use vvrkhs_kernels::{Context, Error, Matrix, Result};

use super::folds::{Folds, Split, Validation};
use crate::rows::{Sample, TrainingSet};

/// A way to fit and to answer, which trials take as a whole.
pub trait Procedure: Sync {
    type Model: Send;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<Self::Model>;

    /// Whether a fold that trains on these rows can be fitted.
    fn can_fit(&self, sample: &Sample) -> bool;

    /// By the code that users call.
    fn answer(&self, model: &Self::Model, rows: &Sample) -> Result<Matrix>;

    /// The loss of a row of answers for this row of the sample, as a share of a constant answer's typical loss.
    fn loss(&self, answers: &[f64], row: usize) -> f64;
}

/// Rows of the sample, and their answers from models that never saw them.
pub struct Trials {
    pub rows: Vec<usize>,
    pub answers: Matrix,
    pub weights: Vec<f64>,
    pub folds: usize,
    pub validation: Validation,
}

impl Trials {
    /// The model of all rows, and its trials if any rows can be spared.
    pub fn run<P: Procedure>(
        procedure: &P,
        rows: &TrainingSet<'_>,
        (validation, seed): (Validation, u64),
        context: &Context<'_>,
    ) -> Result<(P::Model, Option<Self>)> {
        let (sample, validation) = (&rows.sample, validation.for_rows(&rows.sample));
        let folds = Folds::new(validation, sample, seed)?.without_wild_rows(sample);
        // Most observations in a tally's row belong to other folds.
        let splits_rows =
            rows.is_tally && !validation.separates_relatives() && !sample.has_groups();
        let trial = |Split { train, test }: &Split, context: &Context<'_>| {
            let mut training = Sample { weights: vec![0.0; sample.rows()], ..sample.clone() };
            train.iter().for_each(|&i| training.weights[i] = sample.weights[i]);
            for &i in test.iter().filter(|_| splits_rows) {
                let share = test.len() as f64 / sample.rows() as f64;
                training.weights[i] =
                    (sample.weights[i] - rows.unit.max(share * sample.weights[i])).max(0.0);
            }
            let training = training.select(&Vec::from_iter(0..sample.rows()));
            if !procedure.can_fit(&training) {
                return Ok(None);
            }
            let model = procedure.fit(&rows.derived(&training), context)?;
            procedure.answer(&model, &sample.select(test)).map(Some)
        };
        let job = |index: usize, context: &Context<'_>| match index.checked_sub(1) {
            None => procedure.fit(rows, context).map(|model| (Some(model), None)),
            Some(fold) => trial(&folds.splits()[fold], context).map(|answers| (None, answers)),
        };
        // Learning a kernel is serial, so fits run side by side if they can use all threads. Each has the same memory
        // either way, which keeps the model from depending on the threads.
        let (count, shared) =
            (1 + folds.splits().len(), context.memory((context.capacity() * 4.0) as u64));
        let (models, answers): (Vec<_>, Vec<_>) = if rows.whole && parallel::threads() <= 2 {
            parallel::try_map(count, |index| {
                job(index, &if index == 0 { shared } else { shared.silent() })
            })?
            .into_iter()
            .unzip()
        } else {
            // The model comes last, or its features would be held beside each trial's.
            let done = (0..count).rev().map(|index| job(index, &shared));
            done.collect::<Result<Vec<_>>>()?.into_iter().rev().unzip()
        };
        let model = models.into_iter().flatten().next().expect("the first job gives the model");

        let tested = folds
            .splits()
            .iter()
            .zip(&answers[1..])
            .filter_map(|(split, answers)| Some((split, answers.as_ref()?)));
        let tested_rows: Vec<usize> =
            tested.clone().flat_map(|(split, _)| split.test.iter().copied()).collect();
        if tested_rows.is_empty() {
            return Ok((model, None));
        }
        let trials = Self {
            answers: Matrix::from_rows(&Vec::from_iter(
                tested.clone().flat_map(|(_, answers)| answers.iter_rows()),
            ))?,
            weights: sample.select(&tested_rows).into_distribution().weights,
            rows: tested_rows,
            folds: tested.count(),
            validation,
        };
        trials.confirm(procedure, &model, sample)?;
        Ok((model, Some(trials)))
    }

    /// The weighted mean of `value(answers, row of the sample)`.
    pub fn mean(&self, value: impl Fn(&[f64], usize) -> f64) -> f64 {
        let values =
            self.answers.iter_rows().zip(&self.rows).map(|(answers, &row)| value(answers, row));
        stats::mean(&Vec::from_iter(values), &self.weights)
    }

    /// The model has seen the tested rows, so on them it cannot be far worse than its trials were.
    fn confirm<P: Procedure>(
        &self,
        procedure: &P,
        model: &P::Model,
        sample: &Sample,
    ) -> Result<()> {
        let count = self.rows.len().min(200);
        let rows: Vec<usize> = (0..count).map(|k| k * self.rows.len() / count).collect();
        let own = procedure
            .answer(model, &sample.select(&Vec::from_iter(rows.iter().map(|&k| self.rows[k]))))?;
        let mean = |answers: &Matrix| -> f64 {
            answers
                .iter_rows()
                .zip(&rows)
                .map(|(answers, &k)| procedure.loss(answers, self.rows[k]))
                .sum::<f64>()
                / count as f64
        };
        let (own, reported) = (mean(&own), mean(&self.answers.select_rows(&rows)));
        if own <= reported + 4.0 * reported.abs() + 0.5 + 100.0 / count as f64 {
            return Ok(());
        }
        Err(Error::Numerical(format!(
            "the fit contradicts its own validation: its loss is {own:.3e} of a constant's, where {reported:.3e} was found"
        )))
    }
}
