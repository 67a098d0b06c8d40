//! A fitted distribution of several targets.

use std::sync::Arc;

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, parallel, stats};
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::Intake;

use super::copula::Copula;
use crate::frozen::TOTAL_DRAWS;
use crate::quantile::QuantileModel;
use crate::quantile::draws::{Drawing, Source, check_levels, place_of};
use crate::quantile::first_stage::Known;
use crate::report::JointReport;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    /// If they have a first stage, it is one that they share.
    pub(crate) margins: Vec<QuantileModel>,
    pub(crate) copula: Copula,
    pub(crate) report: JointReport,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        let targets = check::count("the number of targets", self.margins.len(), 1, usize::MAX)?;
        for margin in &self.margins {
            check::size(
                "the number of columns",
                margin.columns(),
                self.margins[0].columns(),
                "the model's",
            )?;
        }
        self.copula.validate(targets, self.margins[0].columns())
    }
}

/// What [`fit_joint`](crate::QuantileRegression::fit_joint) gives. It is cheap to clone, and serialises.
///
/// Of m targets, target j's value for the k-th level or draw is in column k·m + j of an answer.
#[derive(Debug, Clone)]
pub struct JointQuantileModel(pub(crate) Arc<Fitted>);

impl JointQuantileModel {
    /// Each target's own distribution.
    pub fn margins(&self) -> &[QuantileModel] {
        &self.0.margins
    }

    /// The correlations of the targets' normal scores, given the inputs, over all rows.
    pub fn correlations(&self) -> &Matrix {
        &self.0.copula.correlations
    }

    /// The [`margins`](Self::margins), to be asked about exactly these rows, for which the shared work is done once.
    #[doc(hidden)]
    pub fn margins_at(&self, x: MatrixView<'_>) -> Result<Vec<QuantileModel>> {
        let Some(stage) = &self.0.margins[0].0.first_stage else {
            return Ok(self.0.margins.clone());
        };
        let estimates = stage.joint.at(x, &Vec::from_iter(0..self.targets()))?;
        Ok(self
            .0
            .margins
            .iter()
            .zip(estimates)
            .map(|(margin, estimates)| margin.knowing(Known { estimates, shares: None }))
            .collect())
    }

    /// Interleaves what `answer(target, margin)` gives for these rows.
    #[doc(hidden)]
    pub fn of_each(
        &self,
        x: MatrixView<'_>,
        answer: impl Fn(usize, &QuantileModel) -> Result<Matrix>,
    ) -> Result<Matrix> {
        let mut all = Matrix::default();
        for (target, margin) in self.margins_at(x)?.iter().enumerate() {
            let found = answer(target, margin)?;
            if target == 0 {
                let size = found.as_slice().len().saturating_mul(self.targets());
                check::count("the size of the result", size, 0, 1 << 31)?;
                all = Matrix::zeros(x.rows(), found.cols() * self.targets());
            }
            for (i, values) in found.iter_rows().enumerate() {
                all.row_mut(i)
                    .iter_mut()
                    .skip(target)
                    .step_by(self.targets())
                    .zip(values)
                    .for_each(|(out, value)| *out = *value);
            }
        }
        Ok(all)
    }

    /// Each target's quantile at each level.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>, levels: &[f64]) -> Result<Matrix> {
        let x = x.into();
        self.of_each(x, |_, margin| margin.predict(x, levels))
    }

    fn drawing<'a>(
        &'a self,
        x: MatrixView<'a>,
        count: usize,
        seed: u64,
    ) -> Drawing<'a, impl FnMut(&[usize], Source) -> Result<Vec<Matrix>>> {
        let mut randoms = [0, 1 << 62, 1 << 63].map(|offset| Random::new(seed ^ offset));
        let levels = move |rows: &[usize], source: Source| {
            let (random, targets) = (&mut randoms[source as usize], self.targets());
            let independent = Matrix::from_fn(rows.len() * count, targets, |_, _| random.normal());
            let of_row = |i: usize| independent.view().copy_rows(i * count..(i + 1) * count);
            let scores = self.0.copula.scores(x.select_rows(rows).view(), of_row)?;
            let of_target = |target: usize| {
                Matrix::from_fn(rows.len(), count, |i, draw| {
                    stats::normal_cdf(scores[i][(draw, target)])
                })
            };
            Ok((0..targets).map(of_target).collect())
        };
        Drawing { margins: self.margins(), x, count, seed, levels }
    }

    /// `count` draws of all targets and [all rows](QuantileModel::sample) together.
    pub fn sample<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        count: usize,
        seed: u64,
    ) -> Result<Matrix> {
        self.drawing(x.into(), count, seed).draws()
    }

    /// The quantiles of the sum over all targets and [over rows](QuantileModel::total_over_rows).
    pub fn total_over_rows<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        levels: &[f64],
        by: Option<&[usize]>,
    ) -> Result<Matrix> {
        self.drawing(x.into(), TOTAL_DRAWS, 0).totals(levels, by)
    }

    /// The quantiles of the targets' sum, from the same 2,000 draws of the copula in every row.
    pub fn total<'a>(&self, x: impl Into<MatrixView<'a>>, levels: &[f64]) -> Result<Matrix> {
        let (x, targets, mut random) = (x.into(), self.targets(), Random::new(0));
        let least = 1.0 / TOTAL_DRAWS as f64;
        check_levels(levels)?;
        check::count("the size of the result", x.rows().saturating_mul(levels.len()), 0, 1 << 31)?;
        // Each column has every stratum once (McKay, Beckman and Conover, 1979).
        let strata = Vec::from_iter((0..targets).map(|_| random.permutation(TOTAL_DRAWS)));
        let normal = |draw: usize, target: usize| {
            stats::normal_quantile((strata[target][draw] as f64 + 0.5) * least)
        };
        let independent = Matrix::from_fn(TOTAL_DRAWS, targets, normal);
        let mut quantiles = Matrix::zeros(x.rows(), levels.len());
        for rows in parallel::blocks(x.rows(), 2048_usize.div_ceil(targets)) {
            let draws = self.at_scores(x.copy_rows(rows.clone()).view(), TOTAL_DRAWS, |_| {
                independent.clone()
            })?;
            for (row, draws) in rows.zip(draws.iter_rows()) {
                let mut sums: Vec<f64> =
                    draws.chunks(targets).map(|draw| draw.iter().sum()).collect();
                sums.sort_unstable_by(f64::total_cmp);
                quantiles
                    .row_mut(row)
                    .iter_mut()
                    .zip(levels)
                    .for_each(|(out, level)| *out = sums[place_of(*level)]);
            }
        }
        Ok(quantiles)
    }

    /// The targets at so many draws of the copula, from each row's `independent` normal scores.
    fn at_scores(
        &self,
        x: MatrixView<'_>,
        count: usize,
        independent: impl Fn(usize) -> Matrix + Sync,
    ) -> Result<Matrix> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        let scores = self.0.copula.scores(x, independent)?;
        self.of_each(x, |target, margin| {
            margin.for_each(x, count, |i, row, out| {
                for (draw, out) in out.iter_mut().enumerate() {
                    *out =
                        row.quantile(margin.0.level(stats::normal_cdf(scores[i][(draw, target)])));
                }
            })
        })
    }

    /// [Calibrates](QuantileModel::calibrate) each margin on the rows that have its target.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        self.calibrated(data, None)
    }

    /// The same, [within each value](QuantileModel::calibrate_within) of this column of `x`.
    pub fn calibrate_within(&self, data: Data<'_>, column: usize) -> Result<Self> {
        self.calibrated(data, Some(column))
    }

    fn calibrated(&self, data: Data<'_>, within: Option<usize>) -> Result<Self> {
        let sample = Intake::several_targets(f64::MIN, f64::MAX).gather(data)?;
        check::size(
            "the number of columns of y",
            sample.y.cols(),
            self.targets(),
            "the number of targets",
        )?;
        let margins = self
            .0
            .margins
            .iter()
            .enumerate()
            .map(|(task, margin)| margin.calibrated(sample.of_task(task).data(), within));
        Ok(Self(Arc::new(Fitted { margins: margins.collect::<Result<_>>()?, ..(*self.0).clone() })))
    }

    /// The number of targets.
    pub fn targets(&self) -> usize {
        self.0.margins.len()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.margins[0].columns()
    }

    /// What was chosen, and how the fit went. Each margin has a report of its own too.
    pub fn report(&self) -> &JointReport {
        &self.0.report
    }
}
