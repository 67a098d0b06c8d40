//! A centre and a spread for every input.

use vvrkhs_kernels::internal::{Lazy, check, linalg};
use vvrkhs_kernels::{Context, Error, FeatureMap, Kernel, Matrix, MatrixView, Result};

use super::local::{Correction, Local};
use crate::gp::{Estimates, Regressor};
use crate::network::Network;
use crate::network::exact::{Backend, Factors, System};
use crate::rows::{Observations, TargetMap};

#[derive(Debug, Clone)]
pub(crate) enum Spread {
    Constant,
    /// From the ridge's posterior, given the weight at each centre and nλ, both in observations.
    Posterior {
        weights: Matrix,
        alpha: f64,
    },
    /// From the nearest rows, whose residuals were divided by `unit`.
    Neighbours {
        local: Local,
        unit: f64,
    },
}

/// A ridge for the mean of the mapped target, and a model of its spread.
#[derive(Debug, Clone)]
pub struct Location {
    pub target: TargetMap,
    pub(crate) trend: Option<Vec<f64>>,
    pub(crate) map: FeatureMap,
    pub(crate) coefficients: Matrix,
    pub(crate) intercept: f64,
    pub(crate) spread: Spread,
    pub(super) factors: Lazy<Factors>,
}

/// For each row, in the mapped target's units: the centre, the spread, and the inputs that they add
/// to the second stage.
struct LocationScale {
    pub centres: Vec<f64>,
    pub spreads: Vec<f64>,
    pub extras: Matrix,
}

impl LocationScale {
    fn new(centres: Vec<f64>, spreads: Vec<f64>) -> Self {
        let extras =
            Matrix::from_fn(
                centres.len(),
                2,
                |i, k| if k == 0 { centres[i] } else { spreads[i].ln() },
            );
        Self { centres, spreads, extras }
    }

    fn of_posterior(centres: Vec<f64>, variances: &[f64]) -> Self {
        Self::new(
            centres,
            variances.iter().map(|variance| (1.0 + variance.max(0.0)).sqrt()).collect(),
        )
    }

    fn corrected(centres: &[f64], corrections: &[Correction], unit: f64) -> Self {
        let centres =
            centres.iter().zip(corrections).map(|(centre, c)| centre + unit * c.shift).collect();
        let estimates =
            Self::new(centres, corrections.iter().map(|c| c.spread * c.roughness).collect());
        let more = Matrix::from_fn(corrections.len(), 2, |i, k| {
            if k == 0 { corrections[i].roughness.ln() } else { corrections[i].shift.asinh() }
        });
        Self { extras: linalg::beside(&estimates.extras, &more), ..estimates }
    }
}

impl Location {
    fn add_trend(&self, x: MatrixView<'_>, estimates: &mut LocationScale) {
        let Some(trend) = &self.trend else { return };
        estimates
            .centres
            .iter_mut()
            .enumerate()
            .for_each(|(i, centre)| *centre += along(trend, x.copy_rows(i..i + 1).as_slice()));
    }

    fn global(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        self.map.check_inputs(x)?;
        Ok(self
            .map
            .prepare()?
            .apply(x, &self.coefficients)
            .as_slice()
            .iter()
            .map(|value| value + self.intercept)
            .collect())
    }

    fn estimate(&self, x: MatrixView<'_>) -> Result<LocationScale> {
        let centres = self.global(x)?;
        let mut estimates = match &self.spread {
            Spread::Constant => LocationScale::of_posterior(centres, &vec![0.0; x.rows()]),
            Spread::Posterior { weights, alpha } => {
                let observations = Observations::of_weights(
                    self.map.centres().cloned().unwrap_or_default(),
                    weights.clone(),
                );
                let network = Network {
                    kernel: self.map.kernel().clone().into(),
                    noise: vec![1.0],
                    intercept: true,
                };
                let variances =
                    System::new(&network, &observations, Backend::Cholesky, true, &Context::new())?
                        .variance(
                            *alpha,
                            self.factors
                                .get(|| Ok(Factors::new(1, weights.rows(), &Context::new())))?,
                            x,
                        )?;
                LocationScale::of_posterior(centres, variances.as_slice())
            }
            Spread::Neighbours { local, unit } => {
                LocationScale::corrected(&centres, &local.correct(&x.to_matrix()), *unit)
            }
        };
        self.add_trend(x, &mut estimates);
        check::computed("the prediction", estimates.extras.as_slice())?;
        Ok(estimates)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        same(
            "the number of the mean's coefficients",
            self.coefficients.rows(),
            self.map.prepare()?.count(),
        )?;
        same("the number of means", self.coefficients.cols(), 1)?;
        self.trend
            .iter()
            .try_for_each(|trend| same("the size of the trend", trend.len(), self.columns() + 1))?;
        match &self.spread {
            Spread::Constant => {}
            Spread::Neighbours { local, .. } => local.validate(self.columns())?,
            Spread::Posterior { weights, alpha } => {
                check::positive("the mean's penalty", *alpha)?;
                same("the number of weighted tasks", weights.cols(), 1)?;
                same(
                    "the number of weights",
                    weights.rows(),
                    self.map.centres().map_or(0, Matrix::rows).max(1),
                )?;
            }
        }
        self.target.validate()
    }
}

/// Only quantile models had one, and they gave no covariances.
impl Regressor for Location {
    fn at(&self, x: MatrixView<'_>) -> Result<Estimates> {
        let (LocationScale { centres, spreads, .. }, zeros) =
            (self.estimate(x)?, vec![0.0; x.rows()]);
        Ok(Estimates { means: centres, spreads, noises: zeros.clone(), novelties: zeros })
    }

    fn means_of(&self, estimates: &Estimates) -> Vec<f64> {
        estimates.means.iter().copied().map(self.target.inverse()).collect()
    }

    fn deviations_of(&self, estimates: &Estimates) -> Vec<f64> {
        estimates
            .spreads
            .iter()
            .zip(self.means_of(estimates))
            .map(|(spread, mean)| spread / self.target.slope(mean))
            .collect()
    }

    fn extras(&self, x: MatrixView<'_>, _: &Estimates) -> Result<Matrix> {
        Ok(self.estimate(x)?.extras)
    }

    fn covariances(&self, _: &Matrix) -> Result<Matrix> {
        Err(Error::Unsupported("a model of format 1 has no covariances".into()))
    }

    fn target_covariances(&self, _: &Matrix) -> Result<Option<Matrix>> {
        Ok(None)
    }

    fn held(&self, _: &Matrix) -> Option<Matrix> {
        None
    }

    fn target(&self) -> TargetMap {
        self.target
    }

    fn kernel(&self) -> &Kernel {
        self.map.kernel()
    }

    fn noise(&self) -> f64 {
        1.0
    }

    fn columns(&self) -> usize {
        self.map.columns()
    }

    fn inducing_points(&self) -> Matrix {
        self.map.centres().cloned().unwrap_or_default()
    }

    fn describe(&self) -> String {
        format!("ridge, with {}", self.kernel())
    }
}

/// The slopes and then the intercept of `trend`, at a raw row.
fn along(trend: &[f64], x: &[f64]) -> f64 {
    linalg::dot(&trend[..x.len()], x) + trend[x.len()]
}
