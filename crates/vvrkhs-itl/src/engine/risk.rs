//! The part of the objective that is a sum over rows, with its gradient.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::linalg::{self, MatRef, product};
use vvrkhs_kernels::internal::sums::sum_blocks;
use vvrkhs_kernels::{Context, Error, FeatureMap, Matrix, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Pass, TargetMap};

use crate::loss::{self, Crossing, Loss, LossValue, NonNegative};

/// A point at which to evaluate the risk. A probe is the value at an anchor or, after those, the
/// slope there.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Risk {
    pub(super) thetas: Matrix,
    /// Each anchor's weight, over the total weight of the rows.
    pub(super) shares: Vec<f64>,
    /// The basis and the bias at each probe.
    pub(super) probes: Matrix,
    pub(super) offsets: Vec<f64>,
    pub(super) coefficients: Matrix,
    pub(super) smoothing: f64,
    pub(super) crossing_penalty: f64,
}

/// Some rows, with the state of any hard constraints on them: a multiplier for each anchor and row,
/// and the softness.
pub(super) struct Rows<'a> {
    pub(super) features: MatRef<'a, f64>,
    pub(super) y: &'a [f64],
    pub(super) weights: &'a [f64],
    pub(super) constraints: Option<(&'a Matrix, Range<usize>, f64)>,
}

impl Risk {
    /// The shapes of the sums: the gradient in the coefficients, that in the offsets, and the exact,
    /// smoothed and supporting values, then the exact one without the crossing penalty.
    pub(super) fn shapes(&self) -> [(usize, usize); 3] {
        [(self.coefficients.rows(), self.coefficients.cols()), (self.probes.rows(), 1), (4, 1)]
    }

    /// Sums of those shapes, as an array.
    pub(super) fn three_sums(sums: Vec<Matrix>) -> [Matrix; 3] {
        let mut sums = sums.into_iter();
        std::array::from_fn(|_| sums.next().unwrap_or_default())
    }

    /// The rows in a block, whose features stay in cache between the two products.
    pub(super) fn block(&self) -> usize {
        (49_152 / self.coefficients.rows().max(1)).clamp(32, 512).next_multiple_of(32)
    }

    /// One row for each probe, and one column for each row of features.
    pub(super) fn predictions(&self, features: MatRef<'_, f64>) -> Matrix {
        let mut values = product(self.probes.mat(), product(features, self.coefficients.mat()).t());
        values.update(|j, _, value| value + self.offsets[j]);
        values
    }

    /// Adds to the sums, and returns the gradient in each row's coordinates in the basis.
    pub(super) fn add(&self, loss: &dyn Loss, rows: Rows<'_>, sums: &mut [Matrix]) -> Matrix {
        let (mut values, m) = (self.predictions(rows.features), self.thetas.rows());
        let batch = loss.evaluate_batch(&self.thetas, rows.y, &values);
        for probe in 0..self.probes.rows() {
            let (theta, share, u) =
                (self.thetas.row(probe % m), self.shares[probe % m], values.row_mut(probe));
            let LossValue { exact, smoothed, slope, support } = match &rows.constraints {
                _ if probe < m => match &batch {
                    Some(terms) => accumulate(&terms[probe * u.len()..], share, rows.weights, u),
                    None => loss.accumulate(theta, share, self.smoothing, rows.y, rows.weights, u),
                },
                Some((multipliers, range, softness)) => NonNegative.accumulate(
                    theta,
                    share,
                    *softness,
                    &multipliers.row(probe - m)[range.clone()],
                    rows.weights,
                    u,
                ),
                None => Crossing.accumulate(
                    theta,
                    share * self.crossing_penalty,
                    self.smoothing,
                    rows.y,
                    rows.weights,
                    u,
                ),
            };
            sums[1][(probe, 0)] += slope;
            linalg::add_scaled(
                sums[2].as_mut_slice(),
                1.0,
                &[exact, smoothed, support, if probe < m { exact } else { 0.0 }],
            );
        }
        let in_rows = product(values.t(), self.probes.mat());
        linalg::add_product(sums[0].mat_mut(), 1.0, rows.features.transpose(), in_rows.mat());
        in_rows
    }

    /// The sums over a shard, whose raw features are computed tile by tile and never stored.
    pub(super) fn stream(
        &self,
        loss: &dyn Loss,
        map: &FeatureMap,
        target: Target,
        shard: Data<'_>,
        context: &Context<'_>,
    ) -> Result<Vec<Matrix>> {
        map.check_inputs(shard.x)?;
        let raw = map.prepare()?;
        sum_blocks(
            "passing over the rows",
            shard.x.rows(),
            self.block(),
            &self.shapes(),
            context,
            |sums, tile, range| {
                raw.tile(shard.x.copy_rows(range.clone()).view(), tile);
                let y: Vec<f64> = range
                    .clone()
                    .map(|i| shard.y.map_or(0.0, |y| target.apply(y.get(i, 0))))
                    .collect();
                let weights: Vec<f64> = range.map(|i| shard.weight(i)).collect();
                self.add(
                    loss,
                    Rows { features: tile.mat(), y: &y, weights: &weights, constraints: None },
                    sums,
                );
                Ok(())
            },
        )
    }
}

/// As [`Loss::accumulate`], for terms that are known.
pub(super) fn accumulate(
    terms: &[LossValue],
    share: f64,
    weights: &[f64],
    slopes: &mut [f64],
) -> LossValue {
    let mut sum = LossValue::smooth(0.0, 0.0);
    for ((&term, weight), slope) in terms.iter().zip(weights).zip(slopes) {
        let term = term * (share * weight);
        (sum, *slope) = (sum + term, term.slope);
    }
    sum
}

/// How a raw target becomes the loss's y.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) map: TargetMap,
    /// The largest size it may have afterwards.
    pub(crate) limit: f64,
}

impl Target {
    pub(crate) const AS_GIVEN: Self = Self { map: TargetMap::IDENTITY, limit: f64::MAX };

    pub(crate) fn apply(&self, y: f64) -> f64 {
        self.map.forward(y).clamp(-self.limit, self.limit)
    }
}

/// [`Risk::stream`] as a request to shards.
#[derive(Serialize, Deserialize)]
pub(crate) struct RiskPass {
    pub(super) risk: Risk,
    pub(super) loss: String,
    pub(super) map: FeatureMap,
    pub(super) target: Target,
}

impl Pass for RiskPass {
    const NAME: &'static str = "risk";

    fn run(&self, shard: Data<'_>, _: usize, context: &Context<'_>) -> Result<Vec<Matrix>> {
        let unknown = || Error::Shard(format!("there is no loss named {}", self.loss));
        self.risk.stream(
            loss::named(&self.loss).ok_or_else(unknown)?,
            &self.map,
            self.target,
            shard,
            context,
        )
    }
}
