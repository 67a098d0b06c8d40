//! A fitted conditional distribution.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{HeldOutAnswers, Intake, Regressor, Timetable};

use super::curves::Curves;
use super::first_stage::{FirstStage, Known};
use super::masses::Masses;
use super::order::Order;
use super::row::Level;
use super::shaped::Shaped;
use super::support::Support;
use crate::conformal::Conformal;
use crate::engine::TaskModel;
use crate::frozen::{QUADRATURE_NODES, QUADRATURE_REACH};
use crate::loss::{Loss, Pinball};
use crate::report::{HeldOut, TaskReport};
use crate::shape::cells::Cells;
use crate::totals::Totals;

/// What the second stage gives.
#[derive(Debug, Clone)]
pub(crate) enum Law {
    Shaped(Shaped),
    Curves(Curves),
    Totals(Totals),
}

impl Law {
    pub(crate) fn curves(&self) -> Option<&Curves> {
        if let Self::Curves(curves) = self { Some(curves) } else { None }
    }

    pub(super) fn cells(&self) -> Option<&Cells> {
        if let Self::Shaped(shaped) = self { Some(&shaped.shape.cells) } else { None }
    }

    pub(super) fn with_held_out(self, held_out: Option<HeldOut>) -> Self {
        match self {
            Self::Shaped(mut shaped) => {
                shaped.report.held_out = held_out;
                Self::Shaped(shaped)
            }
            Self::Totals(mut totals) => {
                totals.report.held_out = held_out;
                Self::Totals(totals)
            }
            Self::Curves(mut curves) => {
                curves.raw = curves.raw.with_held_out(held_out);
                Self::Curves(curves)
            }
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) first_stage: Option<FirstStage>,
    pub(crate) known: Option<Arc<Known>>,
    pub(crate) law: Law,
    pub(crate) masses: Masses,
    pub(crate) support: Support,
    pub(crate) conformal: Option<Conformal>,
    pub(crate) order: Option<Order>,
    pub(crate) held_out: Option<Arc<HeldOutAnswers>>,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        self.conformal.iter().try_for_each(Conformal::validate)?;
        self.masses.validate()?;
        self.support.validate()?;
        match &self.law {
            Law::Shaped(Shaped { widths, shape, .. }) => {
                let columns = self.first_stage.as_ref().map_or(0, |stage| stage.own().columns());
                check::count("the number of the first stage's columns", columns, 1, usize::MAX)?;
                widths.validate(columns)?;
                shape.validate(columns)
            }
            Law::Curves(curves) => curves.validate(),
            Law::Totals(totals) => {
                check::size(
                    "the number of point masses",
                    self.masses.0.len(),
                    0,
                    "that of a total",
                )?;
                totals.validate(self.first_stage.as_ref().map(FirstStage::own))
            }
        }
    }
}

/// A fitted [`QuantileRegression`](crate::QuantileRegression): the whole distribution of the target
/// at any input. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct QuantileModel(pub(crate) Arc<Fitted>);

impl QuantileModel {
    /// With no point mass or bound beyond the shape's own.
    pub(crate) fn shaped(first: FirstStage, shaped: Shaped) -> Self {
        let fitted = Fitted {
            order: first.is_monotone().then(|| Order::new(shaped.shape.centres, None)),
            first_stage: Some(first),
            known: None,
            law: Law::Shaped(shaped),
            masses: Masses::default(),
            support: Support::default(),
            conformal: None,
            held_out: None,
        };
        Self(fitted.into())
    }

    pub(crate) fn with_held_out(self, held_out: Option<HeldOut>) -> Self {
        let fitted = Arc::unwrap_or_clone(self.0);
        Self(Fitted { law: fitted.law.with_held_out(held_out), ..fitted }.into())
    }

    /// The same model, to be asked about exactly those rows.
    pub(crate) fn knowing(&self, known: Known) -> Self {
        Self(Fitted { known: Some(known.into()), ..(*self.0).clone() }.into())
    }

    /// One row for each row of `x`, and one column for each level. Quantiles rise with the level at
    /// every input, except that a plain model, unless calibrated, answers from the raw h.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>, levels: &[f64]) -> Result<Matrix> {
        let x = x.into();
        for &level in levels {
            check::share("a level", level)?;
            self.0.conformal.iter().try_for_each(|conformal| conformal.check_at(x, level))?;
        }
        if let Some(raw) = self.raw().filter(|_| self.report().plain && self.0.conformal.is_none())
        {
            return Ok(raw.predict(x, levels)?.mapped(|_, _, h| self.0.support.nearest(h)));
        }
        let levels: Vec<Level> = levels.iter().map(|&level| self.0.level(level)).collect();
        self.for_each(x, levels.len(), |_, row, out| {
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
            out[0] = row.certain_cdf(y[i]).unwrap_or_else(|| {
                let score = row.score(self.0.support.reach(y[i]), 1.0);
                row.conformal
                    .map_or_else(|| stats::normal_cdf(score), |conformal| conformal.level(score))
            });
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
            if let Some(total) = row.total() {
                out[0] = total.mean();
                return;
            }
            // Calibration moves the levels of the whole distribution, and earlier formats have answers to keep.
            if self.0.conformal.is_none() && self.0.law.cells().is_some() {
                out[0] = row.mean(nodes.iter().map(|&(_, level, weight)| (level, weight)));
                return;
            }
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

    /// Split-conformal calibration on rows that the fit never saw.
    ///
    /// If they and a new row are exchangeable, an [`interval`](Self::interval) then covers its target
    /// with at least the probability asked for, on average over inputs. Level θ needs
    /// 1/min(θ, 1 − θ) − 1 rows, and is an error with fewer. Weights count as their [kind](crate::WeightKind) says. Bounds
    /// that were set remain, but not those learned from the training targets.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        self.calibrated(data, None)
    }

    /// The same, with the guarantee within each value of this column of `x`. Each value then needs so many rows of its
    /// own, and one that had none is calibrated by all.
    pub fn calibrate_within(&self, data: Data<'_>, column: usize) -> Result<Self> {
        self.calibrated(data, Some(column))
    }

    pub(super) fn calibrated(&self, data: Data<'_>, within: Option<usize>) -> Result<Self> {
        let sample = Intake::one_target(f64::MIN, f64::MAX).gather(data)?;
        let mut open =
            Fitted { support: Support::stated(self.0.support.stated), ..(*self.0).clone() };
        if let Law::Shaped(Shaped { shape, .. }) = &mut open.law {
            (shape.cells.bounds, shape.cells.is_whole) = ([None; 2], false);
        }
        let open = Self(open.into());
        let scores = open.for_each(sample.x.view(), 1, |i, row, out| {
            out[0] = row.score(sample.y[(i, 0)], 0.5)
        })?;
        let conformal = Some(Conformal::of_rows(scores.as_slice(), &sample, within)?);
        Ok(Self(Arc::new(Fitted { conformal, ..Arc::unwrap_or_clone(open.0) })))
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
        match &self.0.law {
            Law::Shaped(shaped) => &shaped.report,
            Law::Curves(curves) => curves.raw.report(),
            Law::Totals(totals) => &totals.report,
        }
    }

    /// The column of [exposures](Data::exposure), if it was fitted with one.
    pub fn exposure(&self) -> Option<usize> {
        self.0.first_stage.as_ref()?.own().exposure()
    }

    /// When its series were observed, if it has a drift in time.
    #[doc(hidden)]
    pub fn timetable(&self) -> Option<Timetable> {
        // The first stage has not seen the rows at a point mass.
        let of_mass = self.0.masses.0.first().and_then(|mass| mass.chance.process().timetable());
        of_mass.or_else(|| self.0.first_stage.as_ref()?.own().timetable())
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.raw().map_or_else(|| self.process().columns(), TaskModel::columns)
    }

    /// The kernel on the inputs: the mean's if there are two stages, else k_X.
    pub fn kernel(&self) -> &Kernel {
        self.raw().map_or_else(|| self.process().kernel(), TaskModel::kernel)
    }

    fn process(&self) -> &dyn Regressor {
        self.0.first_stage.as_ref().expect("a model has a raw h or a first stage").own()
    }

    /// The raw h, with its kernels and anchors, if the model has no residual stage.
    pub fn raw(&self) -> Option<&TaskModel> {
        self.0.law.curves().filter(|_| self.0.first_stage.is_none()).map(|curves| &curves.raw)
    }
}

fn paired<'a>(x: MatrixView<'a>, y: &[f64]) -> Result<MatrixView<'a>> {
    check::size("the number of targets", y.len(), x.rows(), "the number of rows of x")?;
    check::finite("y", y.into())?;
    Ok(x)
}
