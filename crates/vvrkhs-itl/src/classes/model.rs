//! A fitted classifier for every ratio of costs.

use std::sync::Arc;

use vvrkhs_kernels::internal::{Lazy, check, stats};
use vvrkhs_kernels::{Error, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Estimates, Intake, Process, Sample};

use super::correction::Correction;
use crate::engine::{Score, TaskModel};
use crate::report::TaskReport;
use crate::share::{Grid, Scores};
use crate::stored::constants::MONOTONE_SCORES;

pub(super) fn check_classes(sample: &Sample) -> Result<()> {
    let classes = stats::Sorted::new(sample.y.as_slice(), &sample.weights).values;
    if classes.len() == 2 && classes[1] == 1.0 {
        return Ok(());
    }
    let rule = "classification needs two: the positive class 1 and one other";
    Err(Error::invalid(
        "the number of classes among the rows of positive weight",
        classes.len(),
        rule,
    ))
}

pub(super) fn probability(grid: &Grid, h: &[f64]) -> f64 {
    let margin = h.iter().sum::<f64>() / h.len() as f64;
    grid.share(h, 0.5 + 0.5 * margin / (1.0 + margin.abs()))
}

pub(super) fn by_class(sample: &Sample, probabilities: &[f64]) -> [Scores; 2] {
    [false, true].map(|positive| {
        let members = (0..sample.rows()).filter(|&i| (sample.y[(i, 0)] > 0.0) == positive);
        let (scores, weights): (Vec<f64>, Vec<f64>) =
            members.map(|i| (probabilities[i], sample.weights[i])).unzip();
        Scores::new(&scores, &weights)
    })
}

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) raw: TaskModel,
    pub(crate) grid: Grid,
    /// The probabilities that negative and that positive rows got: held out, where any were.
    pub(crate) classes: [Scores; 2],
    pub(crate) correction: Option<Correction>,
    /// For a monotone model: even scores, and rising shares at them.
    pub(crate) ordered: Lazy<[Vec<f64>; 2]>,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        self.grid.validate()?;
        self.correction.iter().try_for_each(Correction::validate)?;
        self.classes.iter().try_for_each(Scores::validate)
    }
}

/// A fitted [`CostClassification`](crate::CostClassification). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct CostModel(pub(crate) Arc<Fitted>);

impl CostModel {
    /// The probability of the positive class: the share of θ with h(x)(θ) > 0, as any calibration corrects it.
    pub fn probability<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let corrected = |share| self.0.correction.iter().fold(share, |share, by| by.apply(share));
        Ok(self.shares(x.into())?.into_iter().map(corrected).collect())
    }

    fn shares(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let Fitted { raw: TaskModel(surface), grid, ordered, .. } = &*self.0;
        let share = |_, h: &[f64], _: &[f64]| probability(grid, h);
        let Some(process) = self.process().filter(|process| process.is_shaped()) else {
            return grid.scores(surface, x, share);
        };
        // The score keeps the shape, and nothing but this makes sure that the task on it does.
        let [scores, shares] = ordered.get(|| {
            let scores =
                stats::evenly(-Estimates::MOST_SCORE, Estimates::MOST_SCORE, MONOTONE_SCORES);
            let mut shares =
                grid.of_coordinates(surface, &surface.past_score((&scores).into())?, share)?;
            shares.sort_by(f64::total_cmp);
            Ok([scores, shares])
        })?;
        Ok(process
            .at(x)?
            .scores()
            .into_iter()
            .map(|score| stats::interpolate(scores, shares, score))
            .collect())
    }

    fn process(&self) -> Option<&Process> {
        if let Some(Score::Process(process)) = &self.0.raw.0.score { Some(process) } else { None }
    }

    /// Those of the probabilities at these rows, to first order, if the model has a posterior.
    #[doc(hidden)]
    pub fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        let Some(process) = self.process() else { return Ok(None) };
        let estimates = process.at(x.view())?;
        let slopes = Vec::from_iter(
            estimates
                .scores()
                .into_iter()
                .zip(estimates.spreads)
                .map(|(score, spread)| stats::normal_density(score) / spread),
        );
        Ok(Some(
            process.covariances(x)?.mapped(|a, b, covariance| covariance * slopes[a] * slopes[b]),
        ))
    }

    /// Whether each row's probability is above ½.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<bool>> {
        Ok(self.probability(x)?.into_iter().map(|p| p > 0.5).collect())
    }

    /// Whether each row is called positive at θ: whether its probability is above (1 − θ)/2. A row
    /// that is positive at one θ is so at every larger one. A plain model answers from the raw h.
    pub fn decide<'a>(&self, x: impl Into<MatrixView<'a>>, theta: f64) -> Result<Vec<bool>> {
        Ok(self
            .decisions(x, &[theta])?
            .as_slice()
            .iter()
            .map(|&decision| decision == 1.0)
            .collect())
    }

    /// As [`decide`](Self::decide), with a column of 1 or 0 for each θ.
    pub fn decisions<'a>(&self, x: impl Into<MatrixView<'a>>, thetas: &[f64]) -> Result<Matrix> {
        thetas.iter().try_for_each(|&theta| check::within("θ", theta, -1.0, 1.0).map(drop))?;
        if self.report().plain {
            return Ok(self.0.raw.predict(x.into(), thetas)?.mapped(|_, _, h| f64::from(h > 0.0)));
        }
        let p = self.probability(x)?;
        Ok(Matrix::from_fn(p.len(), thetas.len(), |i, j| f64::from(p[i] > (1.0 - thetas[j]) / 2.0)))
    }

    /// The θ for these costs of missing a positive and of a false alarm.
    pub fn theta_for_costs(false_negative: f64, false_positive: f64) -> Result<f64> {
        check::non_negative("the cost of a false negative", false_negative)?;
        check::non_negative("the cost of a false positive", false_positive)?;
        Ok((false_negative - false_positive)
            / check::positive("the sum of the costs", false_negative + false_positive)?)
    }

    /// The least θ at which this share of the positives is found, judged on the rows of
    /// [`calibrate`](Self::calibrate), else on cross-validation, else on the training rows.
    pub fn theta_for_sensitivity(&self, sensitivity: f64) -> Result<f64> {
        let (missed, positives) =
            (1.0 - check::within("the sensitivity", sensitivity, 0.0, 1.0)?, &self.0.classes[1]);
        let first_found = positives
            .values
            .get(positives.shares.partition_point(|&share| share <= missed + 1e-12));
        Ok(first_found.map_or(-1.0, |p| (1.0 - 2.0 * p + 1e-12).min(1.0)))
    }

    /// The largest θ at which this share of the negatives is kept, judged on the same rows.
    pub fn theta_for_specificity(&self, specificity: f64) -> Result<f64> {
        let (kept, negatives) =
            (check::within("the specificity", specificity, 0.0, 1.0)?, &self.0.classes[0]);
        let last_kept =
            negatives.values.get(negatives.shares.partition_point(|&share| share < kept - 1e-12));
        Ok(if kept == 0.0 {
            1.0
        } else {
            last_kept.map_or(-1.0, |p| (1.0 - 2.0 * p - 1e-12).max(-1.0))
        })
    }

    /// The same model, with its probabilities corrected on these held-out rows, and sensitivity and specificity judged
    /// on them. The order of rows by probability stays. A plain model keeps its probabilities, which follow its h.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        let sample = Intake::two_classes().gather(data)?.into_distribution();
        check_classes(&sample)?;
        let mut probabilities = self.shares(sample.x.view())?;
        let learn =
            || Correction::learn(&probabilities, sample.y.as_slice(), &sample.observations());
        let correction = (!self.report().plain).then(learn).transpose()?;
        if let Some(correction) = correction {
            probabilities.iter_mut().for_each(|share| *share = correction.apply(*share));
        }
        let classes = by_class(&sample, &probabilities);
        Ok(Self(Arc::new(Fitted { classes, correction, ..(*self.0).clone() })))
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        self.0.raw.report()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.raw.columns()
    }

    /// The raw h, with its kernels and anchors.
    pub fn raw(&self) -> &TaskModel {
        &self.0.raw
    }
}
