//! Fitted level sets.

use std::sync::Arc;

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::Intake;

use super::isolation::Isolation;
use super::scorer::Scorer;
use crate::engine::TaskModel;
use crate::frozen::BEYOND_ALL;
use crate::report::TaskReport;
use crate::share::Scores;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) raw: TaskModel,
    /// Without one, the levels are those of the isolation that `raw` stands on.
    pub(crate) scorer: Option<Scorer>,
    pub(crate) calibration: Option<Scores>,
}

impl Fitted {
    fn isolation(&self) -> Option<&Isolation> {
        self.raw.0.score()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::require(
            self.scorer.is_some() != self.isolation().is_some(),
            "the level sets' score",
            "missing",
            "they need one",
        )?;
        if let Some(scorer) = &self.scorer {
            for columns in [scorer.landmarks.cols(), scorer.spreads.len()] {
                check::size(
                    "the landmarks' number of columns",
                    columns,
                    self.raw.columns(),
                    "the model's",
                )?;
            }
            scorer.grid.validate()?;
        }
        self.calibration.iter().try_for_each(Scores::validate)
    }
}

/// A fitted [`LevelSetEstimation`](crate::LevelSetEstimation). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct LevelSetModel(pub(crate) Arc<Fitted>);

impl LevelSetModel {
    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let Some(scorer) = &self.0.scorer else {
            return self.0.isolation().expect("validated").levels(x);
        };
        scorer.grid.scores(&self.0.raw.0, x, |i, margins, offsets| {
            scorer.score(x.copy_rows(i..i + 1).as_slice(), margins, offsets)
        })
    }

    /// For each row, the θ above which it is an outlier. It rises with the density, and keeps falling
    /// with the distance far from the data.
    pub fn level<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let scores = self.scores(x.into())?;
        Ok(self.0.calibration.iter().fold(scores, |scores, calibration| calibration.levels(scores)))
    }

    /// The level below which a row is an outlier even at θ = 0: it is clearly more isolated than any row that the levels
    /// were calibrated on. It is 0 if a kernel was set.
    pub fn least_level(&self) -> f64 {
        let known = self
            .0
            .isolation()
            .map(|isolation| self.0.calibration.as_ref().unwrap_or(&isolation.closeness));
        known.map_or(0.0, |scores| {
            BEYOND_ALL * scores.shares[0].min(1.0 / scores.shares.len() as f64)
        })
    }

    /// Each column's share in what sets a row apart, if the model measures distances.
    #[doc(hidden)]
    pub fn blame(&self, x: MatrixView<'_>) -> Result<Option<Matrix>> {
        self.0.isolation().map(|isolation| isolation.blame(x)).transpose()
    }

    /// Whether each row is an outlier at θ from 0 to 1. A row that is one at some θ is so at every
    /// larger one. A plain model that is not calibrated answers from the raw h and t.
    pub fn is_outlier<'a>(&self, x: impl Into<MatrixView<'a>>, theta: f64) -> Result<Vec<bool>> {
        Ok(self.outliers(x, &[theta])?.as_slice().iter().map(|&flag| flag == 1.0).collect())
    }

    /// As [`is_outlier`](Self::is_outlier), with a column of 1 or 0 for each θ.
    pub fn outliers<'a>(&self, x: impl Into<MatrixView<'a>>, thetas: &[f64]) -> Result<Matrix> {
        thetas.iter().try_for_each(|&theta| check::within("θ", theta, 0.0, 1.0).map(drop))?;
        if self.report().plain && !self.is_calibrated() {
            return Ok(self
                .0
                .raw
                .predict(x.into(), thetas)?
                .mapped(|_, _, margin| f64::from(margin < 0.0)));
        }
        let (levels, least) = (self.level(x)?, self.least_level());
        Ok(Matrix::from_fn(levels.len(), thetas.len(), |i, j| {
            f64::from(levels[i] < thetas[j].max(least))
        }))
    }

    /// The same sets, relabelled so that a share θ of these held-out rows is flagged at θ.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        let sample = Intake::unlabelled().gather(data)?.into_distribution();
        Ok(self.with_calibration(Scores::new(&self.scores(sample.x.view())?, &sample.weights)))
    }

    pub(super) fn with_calibration(&self, scores: Scores) -> Self {
        Self(Arc::new(Fitted { calibration: Some(scores), ..(*self.0).clone() }))
    }

    /// Whether levels are calibrated for new rows: on left-out or held-out ones.
    pub fn is_calibrated(&self) -> bool {
        self.0.calibration.is_some()
            || self.0.isolation().is_some_and(|isolation| !isolation.own_rows)
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        self.0.raw.report()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.raw.columns()
    }

    /// The raw h − t, with its kernels and anchors.
    pub fn raw(&self) -> &TaskModel {
        &self.0.raw
    }
}
