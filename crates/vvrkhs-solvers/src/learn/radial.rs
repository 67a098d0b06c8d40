//! A mixture of radial kernels on learned coordinates: a rising warp of each number, and a scale for each level.

use std::ops::Range;

use vvrkhs_kernels::internal::{Comparison, RadialTerm, linalg};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::Shape;
use super::layout::{Hierarchy, Layout};
use super::pairs;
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
    squares: Matrix,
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
        let mut squares = linalg::product(coordinates.t(), coordinates.mat());
        let norms: Vec<f64> = (0..size).map(|i| squares[(i, i)]).collect();
        linalg::scale(squares.as_mut_slice(), -2.0);
        pairs::add(&mut squares, [&norms, &norms], |[a, b], _| a + b);
        squares.as_mut_slice().iter_mut().for_each(|square| *square = square.max(0.0));
        for axis in (0..self.axes).filter(|&axis| layout.axes[axis].is_nominal()) {
            let (levels, scales) =
                (layout.levels(axis, rows), layout.values(axis, &weights[axis], rows));
            pairs::add(
                &mut squares,
                [&levels, &scales],
                |[a, b], [s, t]| if a == b { 0.0 } else { s * s + t * t },
            );
        }
        let (terms, mut row) = (self.terms(values), vec![0.0; size]);
        for i in 0..size {
            for term in &terms {
                term.profile().values(stretched(&mut row, &squares.row(i)[i..], term));
                linalg::add_scaled(&mut gram.row_mut(i)[i..], term.variance, &row);
            }
        }
        Evaluated { weights, coordinates, squares }
    }

    /// Adds the gradient of ½ Σ Gᵢⱼ kᵢⱼ.
    pub(super) fn add_gradient(
        &self,
        (layout, values, rows): (&Layout, &[f64], &[usize]),
        Evaluated { weights, coordinates, squares }: &Evaluated,
        g: &Matrix,
        gradient: &mut [f64],
    ) {
        let size = rows.len();
        // −4 times the derivative in each squared distance.
        let (mut pulls, mut row) = (Matrix::zeros(size, size), vec![0.0; size]);
        for (k, term) in self.terms(values).iter().enumerate() {
            let (mut in_variance, mut in_scale) = (0.0, 0.0);
            let factor = term.variance / term.length_scale.powi(2);
            for i in 0..size {
                let (squares, above) = (&squares.row(i)[i + 1..], &g.row(i)[i + 1..]);
                let part = stretched(&mut row, squares, term);
                term.profile().values(part);
                in_variance += linalg::dot(part, above) + g[(i, i)] / 2.0;
                let part = stretched(&mut row, squares, term);
                // A Laplace kernel's slope has no limit where two rows meet.
                part.iter_mut().for_each(|square| *square = square.max(1e-8));
                term.profile().slopes(part);
                part.iter_mut().zip(above).for_each(|(slope, g)| *slope *= factor * g);
                in_scale += linalg::dot(part, squares);
                linalg::add_scaled(&mut pulls.row_mut(i)[i + 1..], 1.0, part);
            }
            gradient[self.variances.start + k] += term.variance * in_variance;
            gradient[self.term_scales.start + k] += in_scale;
        }
        linalg::mirror(&mut pulls);
        let totals = pairs::sums(&pulls, &row, |_, _| 1.0);
        let mut slopes = linalg::product(coordinates.mat(), pulls.mat());
        slopes.update(|c, i, pulled| pulled - totals[i] * coordinates[(c, i)]);

        let mut next = 0;
        for (axis, weights) in weights.iter().enumerate() {
            let in_weights = match layout.axes[axis].shape {
                Shape::Ramps { .. } | Shape::Gap => layout.pull_back(axis, rows, slopes.row(next)),
                Shape::Levels { .. } => {
                    let apart = pairs::sums(&pulls, &layout.levels(axis, rows), |a, b| {
                        1.0 - pairs::same(a, b)
                    });
                    let scales = layout.values(axis, weights, rows);
                    layout.pull_back(
                        axis,
                        rows,
                        &Vec::from_iter(
                            apart.iter().zip(scales).map(|(pull, scale)| -pull * scale),
                        ),
                    )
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

fn stretched<'a>(row: &'a mut [f64], squares: &[f64], term: &RadialTerm) -> &'a mut [f64] {
    let (row, stretch) = (&mut row[..squares.len()], term.length_scale.powi(-2));
    row.iter_mut().zip(squares).for_each(|(entry, square)| *entry = stretch * square);
    row
}
