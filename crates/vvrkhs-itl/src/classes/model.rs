//! A fitted classifier for every ratio of costs.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Error, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{
    Calibration, Classifier, HeldOutAnswers, Intake, Outcome, Rounding, Sample, Trial,
};

use crate::engine::{Score, TaskModel};
use crate::report::TaskReport;
use crate::share::{Grid, Scores};

/// It is twice the mean cost over every θ.
pub(super) fn brier(probability: f64, y: f64) -> f64 {
    (probability - f64::from(y > 0.0)).powi(2)
}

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

pub(crate) fn probability(grid: &Grid, h: &[f64]) -> f64 {
    let margin = h.iter().sum::<f64>() / h.len() as f64;
    grid.share(h, 0.5 + 0.5 * margin / (1.0 + margin.abs()))
}

pub(super) fn by_class(sample: &Sample, probabilities: &[f64]) -> [Scores; 2] {
    [false, true].map(|positive| {
        let members = (0..sample.rows()).filter(|&i| (sample.y[(i, 0)] > 0.0) == positive);
        let (scores, weights): (Vec<f64>, Vec<f64>) =
            members.map(|i| (probabilities[i], sample.weights[i])).unzip();
        // A row's probability tells its residual. Rounded towards the other class, it still finds the row.
        let rounding = Rounding::new(&scores);
        Scores::new(
            &Vec::from_iter(
                scores.iter().map(|&score| rounding.towards(score, !positive).clamp(0.0, 1.0)),
            ),
            &weights,
        )
    })
}

/// The logarithms of both classes' probabilities, as a calibration takes them.
fn logs(probabilities: &[f64]) -> Matrix {
    Matrix::from_fn(probabilities.len(), 2, |i, class| {
        let probability = probabilities[i].clamp(f64::EPSILON, 1.0 - f64::EPSILON);
        if class == 1 { probability.ln() } else { (-probability).ln_1p() }
    })
}

fn calibrated(calibration: Option<&Calibration>, shares: Vec<f64>) -> Result<Vec<f64>> {
    calibration.into_iter().try_fold(shares, |shares, by| Ok(by.apply(&logs(&shares))?.column(1)))
}

impl Score for Classifier {
    fn at(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        self.scores(x)
    }

    fn columns(&self) -> usize {
        self.process().columns()
    }

    fn kernel(&self) -> &Kernel {
        self.process().kernel()
    }
}

/// How a probability is read from the raw h.
#[derive(Debug, Clone)]
pub(crate) enum Link {
    /// It is the share of θ at which h is positive.
    Share(Grid),
    /// h stands on a classifier, which has that share in closed form.
    Probit,
    /// Or has scores, which rise, with their shares.
    Table([Vec<f64>; 2]),
}

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) raw: TaskModel,
    pub(crate) link: Link,
    /// The probabilities that negative and that positive rows got: held out, where any were.
    pub(crate) classes: [Scores; 2],
    /// From rows that the user held out.
    pub(crate) calibration: Option<Calibration>,
    pub(crate) held_out: Option<Arc<HeldOutAnswers>>,
}

impl Fitted {
    fn classifier(&self) -> Result<&Classifier> {
        self.raw
            .0
            .score()
            .ok_or_else(|| Error::invalid("the classifier", "missing", "this link needs one"))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match &self.link {
            Link::Share(grid) => grid.validate()?,
            Link::Probit => self.classifier().map(drop)?,
            Link::Table([values, shares]) => self
                .classifier()
                .and(Scores { values: values.clone(), shares: shares.clone() }.validate())?,
        }
        self.calibration.iter().try_for_each(|calibration| calibration.validate(2))?;
        self.classes.iter().try_for_each(Scores::validate)
    }
}

/// A fitted [`CostClassification`](crate::CostClassification). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct CostModel(pub(crate) Arc<Fitted>);

impl CostModel {
    /// The probability of the positive class: the share of θ with h(x)(θ) > 0, as any calibration corrects it.
    pub fn probability<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let shares = self.shares(x.into())?;
        calibrated(self.0.calibration.as_ref(), shares)
    }

    fn shares(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        match &self.0.link {
            Link::Share(grid) => grid.scores(&self.0.raw.0, x, |_, h, _| probability(grid, h)),
            Link::Probit => Ok(self.0.classifier()?.probabilities(x)?.column(1)),
            Link::Table([scores, shares]) => Ok(self
                .0
                .classifier()?
                .scores(x)?
                .into_iter()
                .map(|score| stats::interpolate(scores, shares, score))
                .collect()),
        }
    }

    /// Those of the probabilities at these rows, to first order, if the model has a posterior.
    #[doc(hidden)]
    pub fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        self.0.classifier().map_or(Ok(None), |classifier| classifier.covariances(x))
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
        let (shares, counts) = (self.shares(sample.x.view())?, sample.observations());
        let (logs, class) = (logs(&shares), |row: usize| usize::from(sample.y[(row, 0)] > 0.0));
        let trial = |row: usize| Trial {
            answer: Outcome { logs: logs.row(row).into(), class: class(row) },
            count: counts[row],
            is_seen: false,
        };
        let learn = || Calibration::learn(&Vec::from_iter((0..sample.rows()).map(trial)), 2);
        let calibration = (!self.report().plain).then(learn).transpose()?;
        let classes = by_class(&sample, &calibrated(calibration.as_ref(), shares)?);
        Ok(Self(Arc::new(Fitted { classes, calibration, ..(*self.0).clone() })))
    }

    /// The probabilities of its held-out rows, with a column for each class, if it has just been fitted.
    #[doc(hidden)]
    pub fn held_out_answers(&self) -> Option<&HeldOutAnswers> {
        self.0.held_out.as_deref()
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
