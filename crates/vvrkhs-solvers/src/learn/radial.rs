//! A mixture of radial kernels on learned coordinates: a rising warp of each number, and a scale for each level.

use std::ops::Range;

use vvrkhs_kernels::internal::mixture::{Mixture, Slopes};
use vvrkhs_kernels::internal::{Comparison, RadialTerm, linalg, pairs};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::Shape;
use super::layout::{Hierarchy, Layout};
use super::parameters::Parameters;
use crate::defaults::learning::{RADIAL_SCALES, RADIAL_TERMS, TERM_SCALE, VARIANCE};

pub(super) struct Radial {
    /// The axes that it reads are the first so many.
    axes: usize,
    /// The weight of a typical column at the start.
    start: f64,
    scales: Hierarchy,
    variances: Range<usize>,
    term_scales: Range<usize>,
}

/// What the gradient needs of a block's Gram matrix.
pub(super) struct Evaluated {
    weights: Vec<Vec<f64>>,
    /// One row for each dense coordinate.
    coordinates: Matrix,
    /// The level and its scale, on each nominal axis.
    levels: Vec<pairs::Column>,
    distances: Matrix,
}

impl Radial {
    /// `reach` is the typical distance between two rows at the start.
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &Layout,
        axes: usize,
        reach: f64,
    ) -> Self {
        let counts = layout.own_counts(axes);
        Self {
            axes,
            start: reach / (2.0 * layout.dimension()).sqrt(),
            scales: Hierarchy::new(parameters, &counts, RADIAL_SCALES),
            variances: parameters.add(RADIAL_TERMS.len(), VARIANCE),
            term_scales: parameters.add(RADIAL_TERMS.len(), TERM_SCALE),
        }
    }

    fn weights(&self, layout: &Layout, values: &[f64]) -> Vec<Vec<f64>> {
        let of_axis = |axis: usize| {
            let each = self.scales.each(values, axis).zip(&layout.axes[axis].widths);
            each.map(|(log, width)| self.start * width * log.exp()).collect()
        };
        (0..self.axes).map(of_axis).collect()
    }

    fn terms(&self, values: &[f64]) -> Vec<RadialTerm> {
        let term = |(k, start): (usize, &RadialTerm)| RadialTerm {
            family: start.family,
            length_scale: start.length_scale * values[self.term_scales.start + k].exp(),
            variance: start.variance * values[self.variances.start + k].exp(),
        };
        RADIAL_TERMS.iter().enumerate().map(term).collect()
    }

    fn mixture(&self, values: &[f64]) -> Mixture {
        let terms = self.terms(values);
        Mixture {
            variances: std::array::from_fn(|k| terms[k].variance),
            length_scales: std::array::from_fn(|k| terms[k].length_scale),
        }
    }

    pub(super) fn add_gram(
        &self,
        layout: &Layout,
        values: &[f64],
        rows: &[usize],
        gram: &mut Matrix,
    ) -> Evaluated {
        let (weights, size) = (self.weights(layout, values), rows.len());
        let dense: Vec<_> = (0..self.axes)
            .flat_map(|axis| layout.coordinates(axis, &weights[axis], rows))
            .collect();
        let coordinates = Matrix::from_fn(dense.len(), size, |c, i| dense[c][i] - dense[c][0]);
        let mut distances = Matrix::zeros(size, size);
        linalg::add_inner_products(&mut distances, coordinates.mat());
        let nominal = (0..self.axes).filter(|&axis| layout.axes[axis].is_nominal());
        let levels =
            Vec::from_iter(nominal.map(|axis| {
                [layout.levels(axis, rows), layout.values(axis, &weights[axis], rows)]
            }));
        // An inner product that is less by a half is a squared distance that is more by one.
        pairs::add(
            &mut distances,
            &levels,
            |[a, b], [s, t]| {
                if a == b { 0.0 } else { -0.5 * (s * s + t * t) }
            },
        );
        self.mixture(values).add_values(&mut distances, gram);
        Evaluated { weights, coordinates, levels, distances }
    }

    /// Adds the gradient of ½ Σ Gᵢⱼ kᵢⱼ.
    pub(super) fn add_gradient(
        &self,
        (layout, values, rows): (&Layout, &[f64], &[usize]),
        Evaluated { weights, coordinates, levels, distances }: &Evaluated,
        g: &Matrix,
        gradient: &mut [f64],
    ) {
        let Slopes { variances, length_scales, mut pulls } =
            self.mixture(values).slopes(distances, g);
        linalg::add_scaled(&mut gradient[self.variances.clone()], 1.0, &variances);
        linalg::add_scaled(&mut gradient[self.term_scales.clone()], 1.0, &length_scales);
        let together = pairs::sums(&pulls, levels, pairs::same);
        let mut nominal = together.iter_rows().zip(levels);
        linalg::mirror(&mut pulls);
        let ones = vec![1.0; rows.len()];
        let totals = Vec::from_iter(pulls.iter_rows().map(|row| linalg::dot(row, &ones)));
        let mut slopes = linalg::product(coordinates.mat(), pulls.mat());
        slopes.update(|c, i, pulled| pulled - totals[i] * coordinates[(c, i)]);

        let mut next = 0;
        for (axis, weights) in weights.iter().enumerate() {
            let in_weights = match layout.axes[axis].shape {
                Shape::Ramps { .. } | Shape::Gap => layout.pull_back(axis, rows, slopes.row(next)),
                Shape::Levels { .. } => {
                    let (together, [_, scales]) = nominal.next().expect("one for each such axis");
                    let apart =
                        (0..rows.len()).map(|i| (2.0 * together[i] - totals[i]) * scales[i]);
                    layout.pull_back(axis, rows, &Vec::from_iter(apart))
                }
                Shape::Cycle { .. } => {
                    vec![
                        (next..next + 2)
                            .map(|c| linalg::dot(slopes.row(c), coordinates.row(c)))
                            .sum::<f64>()
                            / weights[0],
                    ]
                }
            };
            next += layout.axes[axis].dimension();
            self.scales.add_to_each(
                axis,
                in_weights.iter().zip(weights).map(|(slope, weight)| slope * weight),
                gradient,
            );
        }
    }

    pub(super) fn kernel(&self, layout: &Layout, values: &[f64]) -> Result<Kernel> {
        embedded(layout, &self.weights(layout, values), self.terms(values))
    }
}

/// Beyond its knots a warp goes on at its mean slope, so that a distant row is far from all others.
pub(super) fn embedded(
    layout: &Layout,
    weights: &[Vec<f64>],
    terms: Vec<RadialTerm>,
) -> Result<Kernel> {
    let (mut maps, mut dimension) = (Vec::new(), 0);
    for (axis, weights) in layout.axes.iter().zip(weights) {
        let unseen = (linalg::dot(weights, weights) / weights.len() as f64).sqrt();
        maps.push(axis.continued(dimension, weights, unseen));
        dimension += axis.dimension();
    }
    Kernel::embedded(layout.embedding(dimension, maps), Comparison::Radial(terms))
}
