//! A mixture of radial kernels on learned coordinates. This is automatic relevance determination (ARD), with a scale for
//! each ramp of a number and for each level of a category.

use std::f64::consts::PI;
use std::ops::Range;

use vvrkhs_kernels::internal::mixed::{Mixture, Pairing, Term};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{ColumnMap, Comparison, Embedding, RadialTerm, linalg};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::Shape;
use super::layout::{Layout, Selection};
use super::parameters::{Hierarchy, Parameters};
use super::projection::Projection;
use crate::defaults::cells::LEVEL_COORDINATES;
use crate::defaults::learning::{CITY_BLOCK_MIXTURE, MIXTURE, Part, VARIANCE};

pub(super) struct Radial {
    /// For each axis, its weight at the start, which is 0 if it is not read.
    starts: Vec<f64>,
    selection: Selection,
    scales: Hierarchy,
    variances: Range<usize>,
    gaussian_rate: usize,
    is_city_block: bool,
    pub(super) projection: Projection,
}

impl Radial {
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &Layout,
        part: Part,
        starts: Vec<f64>,
        random: &mut Random,
    ) -> Self {
        let is_read = |axis: usize| starts[axis] > 0.0;
        Self {
            selection: layout.select(is_read),
            scales: Hierarchy::new(parameters, layout, is_read, part.scales),
            variances: parameters.add(3, VARIANCE),
            gaussian_rate: parameters.add(1, part.scales[1]).start,
            is_city_block: part.is_city_block,
            projection: Projection::new(parameters, layout, is_read, part.projections, random),
            starts,
        }
    }

    /// Of each slot.
    pub(super) fn weights(&self, layout: &Layout, values: &[f64]) -> Vec<f64> {
        let mut weights = layout.widths.clone();
        for (axis, slots) in layout.slots.iter().enumerate() {
            let weights = &mut weights[slots.clone()];
            linalg::scale(weights, self.starts[axis] * self.scales.of_axis(values, axis).exp());
            weights
                .iter_mut()
                .zip(self.scales.own(values, axis))
                .for_each(|(weight, own)| *weight *= own.exp());
        }
        weights
    }

    /// The same in the part's own distance. A city-block one stands for a square, so its weights are squared too. For
    /// normal columns, the mean of a squared difference is √π times that of its magnitude.
    fn weights_in_distance(&self, layout: &Layout, values: &[f64]) -> Vec<f64> {
        let mut weights = self.weights(layout, values);
        let axes = layout.axes.iter().zip(&layout.slots);
        for (_, slots) in axes.filter(|(axis, _)| self.is_city_block && !axis.is_nominal()) {
            slots
                .clone()
                .for_each(|slot| weights[slot] *= PI.sqrt() * weights[slot] / layout.widths[slot]);
        }
        weights
    }

    pub(super) fn mixture(&self, values: &[f64]) -> Mixture {
        let logs = &values[self.variances.clone()];
        let start = if self.is_city_block { CITY_BLOCK_MIXTURE } else { MIXTURE };
        Mixture {
            variances: std::array::from_fn(|k| start.variances[k] * logs[k].exp()),
            gaussian_rate: start.gaussian_rate * values[self.gaussian_rate].exp(),
        }
    }

    pub(super) fn term(&self, layout: &Layout, values: &[f64], rows: &[usize]) -> Term {
        let (mixture, weights) = (self.mixture(values), self.weights_in_distance(layout, values));
        let warped = layout.points(&self.selection, &weights, rows);
        Term {
            pairing: if self.is_city_block {
                Pairing::CityBlock(mixture)
            } else {
                Pairing::Radial(mixture)
            },
            points: linalg::beside(&self.projection.points(layout, values, rows), &warped),
            dense: self.projection.dimension() + self.selection.dense,
        }
    }

    pub(super) fn add_mixture_gradient(&self, slopes: [f64; 4], gradient: &mut [f64]) {
        linalg::add_scaled(&mut gradient[self.variances.clone()], 1.0, &slopes);
        gradient[self.gaussian_rate] += slopes[3];
    }

    /// From the gradient in the rows' coordinates, and in the logarithms of their levels' scales.
    pub(super) fn add_scale_gradient(
        &self,
        layout: &Layout,
        values: &[f64],
        rows: &[usize],
        slopes: &Matrix,
        gradient: &mut [f64],
    ) {
        self.projection.add_gradient(layout, rows, slopes, gradient);
        let first = self.projection.dimension();
        let mut in_logs = layout.pull_back(&self.selection, rows, |i, k| slopes[(i, first + k)]);
        let (weights, power) =
            (self.weights_in_distance(layout, values), if self.is_city_block { 2.0 } else { 1.0 });
        for (axis, slots) in layout.slots.iter().enumerate() {
            if !layout.axes[axis].is_nominal() {
                slots.clone().for_each(|slot| in_logs[slot] *= power * weights[slot]);
            }
            let in_logs = &in_logs[slots.clone()];
            self.scales.add_to_axis(axis, in_logs.iter().sum(), gradient);
            self.scales.add_to_own(axis, in_logs.iter().copied(), gradient);
        }
    }

    pub(super) fn kernel(&self, layout: &Layout, values: &[f64]) -> Result<Kernel> {
        let (terms, weights) =
            (self.mixture(values).terms(), self.weights_in_distance(layout, values));
        let comparison = if self.is_city_block {
            Comparison::CityBlock(terms)
        } else {
            Comparison::Radial(terms)
        };
        let first = layout
            .embedding(self.projection.dimension(), self.projection.maps(layout, values, 1.0));
        Kernel::embedded(warps(layout, &weights, first), comparison)
    }
}

/// The axes that have any weight, each with those of its slots.
fn weighted<'a>(
    layout: &'a Layout,
    weights: &'a [f64],
) -> impl Iterator<Item = (usize, &'a [f64])> {
    let of_axis = layout.slots.iter().map(|slots| &weights[slots.clone()]).enumerate();
    of_axis.filter(|(_, weights)| weights.iter().any(|&weight| weight > 0.0))
}

/// A radial kernel on the warps alone.
pub(super) fn embedded(layout: &Layout, weights: &[f64], terms: Vec<RadialTerm>) -> Result<Kernel> {
    Kernel::embedded(
        warps(layout, weights, layout.embedding(0, Vec::new())),
        Comparison::Radial(terms),
    )
}

/// After the `first` coordinates. Beyond its knots a warp goes on at its mean slope, so that a distant row is far from all
/// others.
fn warps(layout: &Layout, weights: &[f64], first: Embedding) -> Embedding {
    let Embedding { mut maps, mut dimension, .. } = first;
    for (axis, weights) in weighted(layout, weights) {
        // An unseen level takes the largest scale, so that it is far from every known level.
        let unseen = weights.iter().copied().fold(0.0, f64::max);
        maps.push(layout.axes[axis].continued(dimension, weights, unseen));
        dimension += layout.axes[axis].dimension();
    }
    layout.embedding(dimension, maps)
}

/// After the `first` coordinates, dense ones with the distances of these weights. A few levels each get a coordinate, and many get random signs
/// on a few, which nearly keeps their distances (Achlioptas, 2003).
pub(super) fn metric(layout: &Layout, weights: &[f64], first: Embedding) -> Embedding {
    let Embedding { mut maps, mut dimension, .. } = first;
    for (axis, weights) in weighted(layout, weights) {
        let (axis, coordinate) = (&layout.axes[axis], dimension);
        let Shape::Levels { codes } = &axis.shape else {
            maps.push(axis.continued(coordinate, weights, 0.0));
            dimension += axis.dimension();
            continue;
        };
        let (count, mut random) = (weights.len().min(LEVEL_COORDINATES), Random::new(0));
        let all = Matrix::from_fn(weights.len(), count, |level, k| match weights.len() > count {
            true => weights[level].copysign(random.uniform() - 0.5) / (count as f64).sqrt(),
            false => weights[level] * f64::from(level == k),
        });
        maps.push(ColumnMap::Levels {
            column: axis.column,
            coordinate,
            levels: codes.clone(),
            values: all.view().copy_rows(0..codes.len()),
            unseen: vec![0.0; count],
            gap: all.row(codes.len()).into(),
        });
        dimension += count;
    }
    layout.embedding(dimension, maps)
}
