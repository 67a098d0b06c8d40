//! A fitted conditional distribution.

use std::sync::Arc;

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Lazy, check, stats};
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{HeldOutAnswers, Intake};

use super::distribution::Knots;
use super::first_stage::{FirstStage, Known};
use super::functional::Functional;
use super::masses::Masses;
use super::order::Order;
use super::row::Level;
use super::rows::AtKnots;
use super::support::Support;
use super::tails::Tails;
use crate::conformal::Conformal;
use crate::engine::TaskModel;
use crate::frozen::{QUADRATURE_NODES, QUADRATURE_REACH};
use crate::loss::{Loss, Pinball};
use crate::report::TaskReport;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) first_stage: Option<FirstStage>,
    pub(crate) known: Option<Arc<Known>>,
    pub(crate) raw: TaskModel,
    pub(crate) knots: Knots,
    pub(crate) tails: Tails,
    pub(crate) masses: Masses,
    pub(crate) support: Support,
    pub(crate) conformal: Option<Conformal>,
    pub(crate) order: Option<Order>,
    pub(crate) functional: Functional,
    pub(crate) at_knots: Lazy<AtKnots>,
    pub(crate) held_out: Option<Arc<HeldOutAnswers>>,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        self.conformal.iter().try_for_each(Conformal::validate)?;
        self.tails.validate()?;
        self.masses.validate()?;
        self.support.validate()?;
        self.knots.validate()
    }
}

/// A fitted [`QuantileRegression`](crate::QuantileRegression): the whole distribution of the target
/// at any input. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct QuantileModel(pub(crate) Arc<Fitted>);

impl QuantileModel {
    /// The same model, to be asked about exactly those rows.
    pub(super) fn knowing(&self, known: Known) -> Self {
        Self(Fitted { known: Some(known.into()), ..(*self.0).clone() }.into())
    }

    /// One row for each row of `x`, and one column for each level. Quantiles rise with the level at
    /// every input, except that a plain model, unless calibrated, answers from the raw h.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>, levels: &[f64]) -> Result<Matrix> {
        for &level in levels {
            check::share("a level", level)?;
            self.0.conformal.iter().try_for_each(|conformal| conformal.check(level))?;
        }
        if self.report().plain && self.0.conformal.is_none() {
            return Ok(self
                .0
                .raw
                .predict(x.into(), levels)?
                .mapped(|_, _, h| self.0.support.nearest(h)));
        }
        let levels: Vec<Level> = levels.iter().map(|&level| self.0.level(level)).collect();
        self.for_each(x.into(), levels.len(), |_, row, out| {
            out.iter_mut().zip(&levels).for_each(|(out, &level)| *out = row.quantile(level));
        })
    }

    /// The two ends of the central interval that holds this share of the distribution.
    pub fn interval<'a>(&self, x: impl Into<MatrixView<'a>>, coverage: f64) -> Result<Matrix> {
        let tail = (1.0 - check::share("the coverage", coverage)?) / 2.0;
        self.predict(x, &[tail, 1.0 - tail])
    }

    /// For each row, the probability of a target of at most that row's `y`.
    pub fn cdf<'a>(&self, x: impl Into<MatrixView<'a>>, y: &[f64]) -> Result<Vec<f64>> {
        let x = paired(x.into(), y)?;
        let levels = self.for_each(x, 1, |i, row, out| {
            out[0] = match (self.0.support.reach(y[i]), &self.0.conformal) {
                (reach, _) if reach.is_infinite() => f64::from(reach > 0.0),
                (reach, Some(conformal)) => conformal.level(row.score(reach, 1.0)),
                (reach, None) => stats::normal_cdf(row.score(reach, 1.0)),
            };
        });
        Ok(levels?.into_vec())
    }

    /// Levels with their places and weights, for integrals over the distribution.
    fn quadrature(&self) -> Vec<(f64, Level, f64)> {
        let scores = stats::evenly(-QUADRATURE_REACH, QUADRATURE_REACH, QUADRATURE_NODES);
        let total: f64 = scores.iter().map(|&z| stats::normal_density(z)).sum();
        let node = |&z: &f64| {
            (
                stats::normal_cdf(z),
                self.0.level(stats::normal_cdf(z)),
                stats::normal_density(z) / total,
            )
        };
        scores.iter().map(node).collect()
    }

    /// The mean of each row's distribution.
    pub fn mean<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let nodes = self.quadrature();
        let means = self.for_each(x.into(), 1, |_, row, out| {
            let median = row.quantile(nodes[nodes.len() / 2].1);
            out[0] = median
                + nodes
                    .iter()
                    .map(|&(_, place, weight)| weight * (row.quantile(place) - median))
                    .sum::<f64>();
        });
        Ok(means?.into_vec())
    }

    /// Each row's continuous ranked probability score: twice its pinball loss, averaged over all levels.
    pub fn crps<'a>(&self, x: impl Into<MatrixView<'a>>, y: &[f64]) -> Result<Vec<f64>> {
        let nodes = self.quadrature();
        let scores = self.for_each(paired(x.into(), y)?, 1, |i, row, out| {
            let term = |&(level, place, weight): &(f64, Level, f64)| {
                weight * Pinball.evaluate(&[level], y[i], row.quantile(place), 1.0).value()
            };
            out[0] = 2.0 * nodes.iter().map(term).sum::<f64>();
        });
        Ok(scores?.into_vec())
    }

    /// `count` independent draws from each row's distribution.
    pub fn sample<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        count: usize,
        seed: u64,
    ) -> Result<Matrix> {
        let first = Random::new(seed).uniform().to_bits();
        self.for_each(x.into(), count, |i, row, out| {
            let mut random = Random::new(first.wrapping_add(i as u64));
            out.fill_with(|| row.quantile(self.0.level(random.uniform())));
        })
    }

    /// Split-conformal calibration on rows that the fit never saw.
    ///
    /// If they and a new row are exchangeable, an [`interval`](Self::interval) then covers its target
    /// with at least the probability asked for, on average over inputs. Level θ needs
    /// 1/min(θ, 1 − θ) − 1 rows, and is an error with fewer. Weights count as their [kind](crate::WeightKind) says. Bounds
    /// that were set remain, but not those learned from the training targets.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        let sample = Intake::one_target(f64::MIN, f64::MAX).gather(data)?;
        let scores = self.for_each(sample.x.view(), 1, |i, row, out| {
            out[0] = row.score(sample.y[(i, 0)], 0.5)
        })?;
        let (conformal, support) = (
            Some(Conformal::new(scores.as_slice(), &sample.observations())),
            Support::stated(self.0.support.stated),
        );
        Ok(Self(Arc::new(Fitted { conformal, support, ..(*self.0).clone() })))
    }

    /// Those of the centre at these rows, if the model has a posterior.
    #[doc(hidden)]
    pub fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        self.0.first_stage.as_ref().map_or(Ok(None), |stage| stage.own().target_covariances(x))
    }

    /// The number of rows it was calibrated on, if it was.
    pub fn calibration_rows(&self) -> Option<f64> {
        self.0.conformal.as_ref().map(Conformal::rows)
    }

    /// The percentiles 1 to 99 of its held-out rows, if it has just been fitted.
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
        self.0.first_stage.as_ref().map_or(self.0.raw.columns(), |stage| stage.own().columns())
    }

    /// The kernel on the inputs: the mean's if there are two stages, else k_X.
    pub fn kernel(&self) -> &Kernel {
        self.0.first_stage.as_ref().map_or(self.0.raw.kernel(), |stage| stage.own().kernel())
    }

    /// The raw h, with its kernels and anchors, if the model has no residual stage.
    pub fn raw(&self) -> Option<&TaskModel> {
        self.0.first_stage.is_none().then_some(&self.0.raw)
    }
}

fn paired<'a>(x: MatrixView<'a>, y: &[f64]) -> Result<MatrixView<'a>> {
    check::size("the number of targets", y.len(), x.rows(), "the number of rows of x")?;
    check::finite("y", y.into())?;
    Ok(x)
}
