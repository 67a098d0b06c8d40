//! Weighted points that stand for a measure.

use std::f64::consts::PI;
use std::num::NonZeroUsize;

use gauss_quad::legendre::GaussLegendre;
use serde::{Deserialize, Serialize};

use crate::internal::{check, random};
use crate::{Error, Matrix, MatrixView, Result};

const MOST_ANCHORS: usize = 65_536;

/// Points θⱼ with weights wⱼ that sum to 1: a quadrature rule for a measure, or a finite set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(try_from = "StoredAnchors")]
pub struct Anchors {
    points: Matrix,
    weights: Vec<f64>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct StoredAnchors {
    points: Matrix,
    weights: Vec<f64>,
}

impl TryFrom<StoredAnchors> for Anchors {
    type Error = Error;

    fn try_from(stored: StoredAnchors) -> Result<Self> {
        Self::weighted(&stored.points, &stored.weights)
    }
}

fn check_count(count: usize) -> Result<usize> {
    check::count("the number of anchors", count, 1, MOST_ANCHORS)
}

fn check_interval(low: f64, high: f64) -> Result<()> {
    let sound = low < high && (high - low).is_finite();
    check::require(
        sound,
        "the interval",
        format!("({low}, {high})"),
        "it must be finite and not empty",
    )
}

impl Anchors {
    /// These points, one a row, with equal weights.
    pub fn new<'a>(points: impl Into<MatrixView<'a>>) -> Result<Self> {
        let points = points.into();
        Self::weighted(points, &vec![1.0; check_count(points.rows())?])
    }

    /// These points, with weights in these proportions.
    pub fn weighted<'a>(points: impl Into<MatrixView<'a>>, weights: &[f64]) -> Result<Self> {
        let points = points.into();
        check::count("the dimension of the anchors", points.cols(), 1, 256)?;
        let total = check::weights(weights, check_count(points.rows())?)?;
        check::finite("the anchors", points)?;
        // Weights that already sum to 1 keep their bits, so that storing changes nothing.
        let total = if (total - 1.0).abs() < 1e-12 { 1.0 } else { total };
        Ok(Self {
            points: points.to_matrix(),
            weights: weights.iter().map(|w| w / total).collect(),
        })
    }

    /// The midpoints of `count` equal cells of an interval.
    pub fn midpoints(count: usize, low: f64, high: f64) -> Result<Self> {
        Self::placed(count, low, high, |share| share)
    }

    /// Equal weights for the arcsine density, which stresses both ends of the interval.
    pub fn tails(count: usize, low: f64, high: f64) -> Result<Self> {
        Self::placed(count, low, high, |share| (1.0 - (PI * share).cos()) / 2.0)
    }

    fn placed(count: usize, low: f64, high: f64, quantile: impl Fn(f64) -> f64) -> Result<Self> {
        check_interval(low, high)?;
        let point = |j: usize| low + (high - low) * quantile((j as f64 + 0.5) / count as f64);
        Self::new(&(0..check_count(count)?).map(point).collect::<Vec<_>>())
    }

    /// The Gauss-Legendre rule for the uniform measure on an interval.
    pub fn gauss_legendre(count: usize, low: f64, high: f64) -> Result<Self> {
        check_interval(low, high)?;
        let degree = NonZeroUsize::new(check_count(count)?).unwrap_or(NonZeroUsize::MIN);
        let mut rule = GaussLegendre::new(degree).into_node_weight_pairs();
        rule.sort_by(|a, b| a.0.total_cmp(&b.0));
        let points: Vec<f64> =
            rule.iter().map(|(node, _)| low + (high - low) * (node + 1.0) / 2.0).collect();
        Self::weighted(&points, &rule.iter().map(|&(_, weight)| weight).collect::<Vec<_>>())
    }

    /// Scrambled Sobol points in a box with one `(low, high)` a dimension. Powers of two are the
    /// most even.
    pub fn sobol(count: usize, bounds: &[(f64, f64)], seed: u64) -> Result<Self> {
        bounds.iter().try_for_each(|&(low, high)| check_interval(low, high))?;
        let unit = random::sobol(count, bounds.len(), seed)?;
        Self::new(&unit.mapped(|_, c, share| bounds[c].0 + (bounds[c].1 - bounds[c].0) * share))
    }

    /// The same points for the measure that has `density`, up to a factor, against this one.
    pub fn with_density(&self, density: impl Fn(&[f64]) -> f64) -> Result<Self> {
        let weights =
            self.points.iter_rows().zip(&self.weights).map(|(theta, w)| w * density(theta));
        Self::weighted(&self.points, &weights.collect::<Vec<_>>())
    }

    /// The points, one a row.
    pub fn points(&self) -> &Matrix {
        &self.points
    }

    /// The weights.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The number of points.
    pub fn count(&self) -> usize {
        self.weights.len()
    }
}
