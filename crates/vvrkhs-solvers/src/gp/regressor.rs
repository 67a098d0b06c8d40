//! What estimators ask of a fitted process. The models in files of earlier formats answer the same questions.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};

use super::estimates::Estimates;
use super::series::Timetable;
use crate::rows::TargetMap;

/// Of one target.
pub trait Regressor: Any + Debug + Send + Sync {
    fn at(&self, x: MatrixView<'_>) -> Result<Estimates>;

    /// In the target's own units, as the next two are.
    fn means(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        Ok(self.means_of(&self.at(x)?))
    }

    fn means_of(&self, estimates: &Estimates) -> Vec<f64>;

    fn deviations_of(&self, estimates: &Estimates) -> Vec<f64>;

    /// The inputs that it adds to a later stage: the mean, and the logarithm of the spread.
    fn extras(&self, _x: MatrixView<'_>, estimates: &Estimates) -> Result<Matrix> {
        Ok(estimates.extras())
    }

    /// Of the function at these rows, whose variances are those of [`at`](Self::at) less the noise.
    fn covariances(&self, x: &Matrix) -> Result<Matrix>;

    /// The same in the target's own units, to first order, if it has a posterior.
    fn target_covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        let (target, inverse, means) =
            (self.target(), self.target().inverse(), self.at(x.view())?.means);
        let firsts = means.iter().step_by((means.len() / x.rows().max(1)).max(1));
        let exposure = |row: usize| self.exposure().map_or(1.0, |column| x[(row, column)]);
        let slope = |(row, &mean): (usize, &f64)| target.slope(inverse(mean)) / exposure(row);
        let slopes = Vec::from_iter(firsts.enumerate().map(slope));
        Ok(Some(self.covariances(x)?.mapped(|a, b, covariance| covariance / slopes[a] / slopes[b])))
    }

    /// If it has a monotone part: the rows with the constrained columns held still.
    fn held(&self, x: &Matrix) -> Option<Matrix>;

    fn target(&self) -> TargetMap;

    /// The column that the target was divided by, if there was one. Means, spreads and estimates are then of a rate.
    fn exposure(&self) -> Option<usize> {
        None
    }

    /// If it has a drift in time.
    fn timetable(&self) -> Option<Timetable> {
        None
    }

    /// The whole prior, on the model's own columns.
    fn kernel(&self) -> &Kernel;

    /// The typical variance of the noise, under that kernel.
    fn noise(&self) -> f64;

    fn columns(&self) -> usize;

    fn inducing_points(&self) -> Matrix;

    /// If it holds no training rows: the share of its loss that keeping them would save.
    fn gain_from_rows(&self) -> Option<f64> {
        None
    }

    fn describe(&self) -> String;
}

/// Of two or more classes.
pub trait Classify: Any + Debug + Send + Sync {
    /// A column for each class.
    fn probabilities(&self, x: MatrixView<'_>) -> Result<Matrix>;

    /// Of two classes, the probit of the second one's probability.
    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let least = stats::normal_cdf(-Classifier::MOST_SCORE);
        let score =
            |p: &[f64]| stats::normal_quantile(p[0].min(p[1]).max(least)).copysign(p[1] - p[0]);
        Ok(self.probabilities(x)?.iter_rows().map(score).collect())
    }

    /// Those of a class's probability, to first order and before calibration.
    fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>>;

    fn classes(&self) -> usize;

    fn process(&self) -> &dyn Regressor;
}

#[derive(Debug, Clone)]
pub struct Classifier(pub(crate) Arc<dyn Classify>);

impl Classifier {
    /// A probability has no digits past this probit. Saved models depend on it.
    pub const MOST_SCORE: f64 = 8.0;
}

impl Deref for Classifier {
    type Target = dyn Classify;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}
