//! From a process to probabilities.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Matrix, MatrixView, Result};

use super::process::Process;
use crate::gp::calibrate::Calibration;
use crate::gp::{Classifier, Classify, Estimates, Regressor};

/// Of two classes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(in crate::stored) struct Probit(pub(in crate::stored) Process);

fn scores(estimates: &Estimates) -> impl Iterator<Item = f64> {
    let pairs = estimates.means.iter().zip(&estimates.spreads);
    pairs.map(|(mean, spread)| {
        (mean / spread).clamp(-Classifier::MOST_SCORE, Classifier::MOST_SCORE)
    })
}

impl Classify for Probit {
    fn probabilities(&self, x: MatrixView<'_>) -> Result<Matrix> {
        let scores = self.scores(x)?;
        Ok(Matrix::from_fn(x.rows(), 2, |i, class| {
            stats::normal_cdf([-scores[i], scores[i]][class])
        }))
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        Ok(scores(&self.0.at(x)?).collect())
    }

    fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        let found = self.0.at(x.view())?;
        let slopes = Vec::from_iter(
            scores(&found)
                .zip(&found.spreads)
                .map(|(score, spread)| stats::normal_density(score) / spread),
        );
        Ok(Some(
            self.0.covariances(x)?.mapped(|a, b, covariance| covariance * slopes[a] * slopes[b]),
        ))
    }

    fn classes(&self) -> usize {
        2
    }

    fn process(&self) -> &dyn Regressor {
        &self.0
    }
}

/// Of several. A class's logit is link(mean of its indicator) · (spread/usual)^−|caution| + offset.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Softmax {
    pub process: Process,
    /// The link's knots and heights, and the classes' offsets.
    pub softmax: [Vec<f64>; 3],
    pub usual_spread: f64,
    pub caution: f64,
}

impl Softmax {
    fn calibration(&self) -> Calibration {
        let [knots, heights, offsets] = self.softmax.clone();
        Calibration { knots, heights, slopes: vec![1.0; offsets.len()], offsets }
    }

    pub(in crate::stored) fn validate(&self) -> Result<()> {
        check::positive("the usual spread", self.usual_spread)?;
        self.calibration().validate(self.classes())
    }
}

impl Classify for Softmax {
    fn probabilities(&self, x: MatrixView<'_>) -> Result<Matrix> {
        let (Estimates { means, spreads, .. }, inverse) =
            (self.process.at(x)?, self.process.target().inverse());
        let (mut calibration, mut found) =
            (self.calibration(), Matrix::zeros(x.rows(), self.classes()));
        for (i, means) in means.chunks(self.classes()).enumerate() {
            calibration.slopes.fill((spreads[i] / self.usual_spread).powf(-self.caution.abs()));
            let row =
                calibration.apply(&Matrix::from_fn(1, means.len(), |_, k| inverse(means[k])))?;
            found.row_mut(i).copy_from_slice(row.as_slice());
        }
        Ok(found)
    }

    fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        self.process.target_covariances(x)
    }

    fn classes(&self) -> usize {
        self.process.outputs()
    }

    fn process(&self) -> &dyn Regressor {
        &self.process
    }
}
