//! Fitted level sets.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::Intake;

use super::scorer::Scorer;
use crate::engine::TaskModel;
use crate::report::TaskReport;
use crate::share::Scores;
use crate::stored::constants::LEAST_CALIBRATION_ROWS;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) raw: TaskModel,
    pub(crate) scorer: Scorer,
    pub(crate) calibration: Option<Scores>,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        for columns in [self.scorer.landmarks.cols(), self.scorer.spreads.len()] {
            check::size(
                "the landmarks' number of columns",
                columns,
                self.raw.columns(),
                "the model's",
            )?;
        }
        self.scorer.grid.validate()?;
        self.calibration.iter().try_for_each(Scores::validate)
    }
}

/// A fitted [`LevelSetEstimation`](crate::LevelSetEstimation). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct LevelSetModel(pub(crate) Arc<Fitted>);

impl LevelSetModel {
    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let scorer = &self.0.scorer;
        scorer.grid.scores(&self.0.raw.0, x, |i, margins, offsets| {
            scorer.score(x.copy_rows(i..i + 1).as_slice(), margins, offsets)
        })
    }

    /// For each row, the θ above which it is an outlier. It rises with the density, and keeps falling
    /// with the distance far from the data.
    pub fn level<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let scores = self.scores(x.into())?;
        let Some(Scores { values, shares }) = &self.0.calibration else { return Ok(scores) };
        // The line goes on to (0, 0) and (1, 1), so that rows beyond every known score stay ranked.
        let top = 1.0 - 0.5 / shares.len().max(LEAST_CALIBRATION_ROWS) as f64;
        let (knots, levels) =
            ([&[0.0], &values[..], &[1.0]].concat(), [&[0.0], &shares[..], &[1.0 / top]].concat());
        Ok(scores
            .into_iter()
            .map(|score| (top * stats::interpolate(&knots, &levels, score)).min(1.0))
            .collect())
    }

    /// Whether each row is an outlier at θ in (0, 1]. A row that is one at some θ is so at every
    /// larger one. A plain model that is not calibrated answers from the raw h and t.
    pub fn is_outlier<'a>(&self, x: impl Into<MatrixView<'a>>, theta: f64) -> Result<Vec<bool>> {
        Ok(self.outliers(x, &[theta])?.as_slice().iter().map(|&flag| flag == 1.0).collect())
    }

    /// As [`is_outlier`](Self::is_outlier), with a column of 1 or 0 for each θ.
    pub fn outliers<'a>(&self, x: impl Into<MatrixView<'a>>, thetas: &[f64]) -> Result<Matrix> {
        thetas.iter().try_for_each(|&theta| {
            check::require(
                theta > 0.0 && theta <= 1.0,
                "θ",
                theta,
                "it must be above 0 and at most 1",
            )
        })?;
        if self.report().plain && !self.is_calibrated() {
            return Ok(self
                .0
                .raw
                .predict(x.into(), thetas)?
                .mapped(|_, _, margin| f64::from(margin < 0.0)));
        }
        let levels = self.level(x)?;
        Ok(Matrix::from_fn(levels.len(), thetas.len(), |i, j| f64::from(levels[i] < thetas[j])))
    }

    /// The same sets, relabelled so that a share θ of these held-out rows is flagged at θ.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        let sample = Intake::unlabelled().gather(data)?.into_distribution();
        Ok(self.with_calibration(Scores::new(&self.scores(sample.x.view())?, &sample.weights)))
    }

    pub(super) fn with_calibration(&self, scores: Scores) -> Self {
        Self(Arc::new(Fitted { calibration: Some(scores), ..(*self.0).clone() }))
    }

    /// Whether levels are calibrated, on out-of-fold or held-out rows.
    pub fn is_calibrated(&self) -> bool {
        self.0.calibration.is_some()
    }

    /// The lowest format that holds this model.
    #[doc(hidden)]
    pub fn format_version(&self) -> u32 {
        self.0.raw.format_version()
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
