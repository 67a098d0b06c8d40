//! A fitted classifier of several classes.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, linalg, stats};
use vvrkhs_kernels::{Error, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Classifier, HeldOutAnswers, Intake};

use crate::conformal::Conformal;
use crate::report::JointReport;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) classifier: Classifier,
    /// Of the probabilities that held-out rows got for their own classes.
    pub(crate) conformal: Option<Conformal>,
    pub(crate) report: JointReport,
    pub(crate) held_out: Option<Arc<HeldOutAnswers>>,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        self.conformal.iter().try_for_each(Conformal::validate)
    }
}

/// What [`fit_multi_class`](crate::CostClassification::fit_multi_class) gives. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct MultiClassModel(pub(crate) Arc<Fitted>);

impl MultiClassModel {
    /// The most classes that a fit takes.
    pub const MOST_CLASSES: usize = 500;

    /// A column for each class. Each row sums to 1.
    pub fn probabilities<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let x = x.into();
        check::count(
            "the size of the result",
            x.rows().saturating_mul(self.classes()),
            0,
            1 << 31,
        )?;
        let probabilities = self.0.classifier.probabilities(x)?;
        check::computed("the prediction", probabilities.as_slice())?;
        Ok(probabilities)
    }

    /// The likeliest class of each row.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<usize>> {
        Ok(self.probabilities(x)?.mapped(|_, _, p| -p).iter_rows().map(stats::least).collect())
    }

    /// The class whose expected cost is least. `costs[(a, b)]` is that of deciding b when the class is a.
    pub fn decide<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        costs: impl Into<MatrixView<'a>>,
    ) -> Result<Vec<usize>> {
        let costs = costs.into();
        for size in [costs.rows(), costs.cols()] {
            check::size(
                "the size of the cost matrix",
                size,
                self.classes(),
                "the number of classes",
            )?;
        }
        check::entries("the costs", costs, "a cost is from -1e100 to 1e100", |cost| {
            cost.abs() <= 1e100
        })?;
        let expected = linalg::product(self.probabilities(x)?.mat(), costs.to_matrix().mat());
        Ok(expected.iter_rows().map(stats::least).collect())
    }

    /// The same model, able to give [`sets`](Self::sets), by split conformal prediction on rows that the fit never saw.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        self.calibrated(data, None)
    }

    /// The same, with the guarantee [within each value](crate::QuantileModel::calibrate_within) of this column of `x`.
    pub fn calibrate_within(&self, data: Data<'_>, column: usize) -> Result<Self> {
        self.calibrated(data, Some(column))
    }

    fn calibrated(&self, data: Data<'_>, within: Option<usize>) -> Result<Self> {
        let sample = Intake::classes(self.classes()).gather(data)?;
        let probabilities = self.probabilities(&sample.x)?;
        let own = Vec::from_iter(
            (0..sample.rows()).map(|i| probabilities[(i, sample.y[(i, 0)] as usize)]),
        );
        let conformal = Some(Conformal::of_rows(&own, &sample, within)?);
        Ok(Self(Arc::new(Fitted { conformal, ..(*self.0).clone() })))
    }

    /// A column for each class, with 1 where it is in the row's set. The likeliest always is.
    ///
    /// If a new row is exchangeable with those of [`calibrate`](Self::calibrate), its set holds its class with at least the
    /// probability `coverage`, on average over inputs. That must be above ½, and needs coverage/(1 − coverage) rows.
    pub fn sets<'a>(&self, x: impl Into<MatrixView<'a>>, coverage: f64) -> Result<Matrix> {
        check::require(
            coverage > 0.5 && coverage < 1.0,
            "the coverage",
            coverage,
            "it must be above 0.5 and below 1",
        )?;
        let Some(conformal) = &self.0.conformal else {
            return Err(Error::Unsupported(
                "sets of classes need a model that was calibrated on held-out rows".into(),
            ));
        };
        let x = x.into();
        conformal.check_at(x, 1.0 - coverage)?;
        let probabilities = self.probabilities(x)?;
        let least = |(i, row): (usize, &[f64])| {
            row.iter().copied().fold(0.0, f64::max).min(conformal.at(x, i).score(1.0 - coverage))
        };
        let least = Vec::from_iter(probabilities.iter_rows().enumerate().map(least));
        Ok(probabilities.mapped(|i, _, probability| f64::from(probability >= least[i])))
    }

    /// The number of rows it was calibrated on, if it was.
    pub fn calibration_rows(&self) -> Option<f64> {
        self.0.conformal.as_ref().map(Conformal::rows)
    }

    /// Those of the mean of any class's indicator at these rows.
    #[doc(hidden)]
    pub fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        self.0.classifier.covariances(x)
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.0.classifier.classes()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.classifier.process().columns()
    }

    /// The kernel on the inputs, which all classes share.
    pub fn kernel(&self) -> &Kernel {
        self.0.classifier.process().kernel()
    }

    /// The probabilities of its held-out rows, if it has just been fitted.
    #[doc(hidden)]
    pub fn held_out_answers(&self) -> Option<&HeldOutAnswers> {
        self.0.held_out.as_deref()
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &JointReport {
        &self.0.report
    }
}
