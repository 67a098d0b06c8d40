//! Main effects, each with a variance of its own: a line, and a Brownian motion or a random effect for each level.

use vvrkhs_kernels::internal::{ColumnMap, Comparison, Embedding, linalg, pairs, robust};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::{Axis, Shape, heights, present};
use super::layout::{Hierarchy, Layout};
use super::parameters::Parameters;
use crate::defaults::learning::{EFFECT_START, EFFECT_VARIANCES, STRAIGHT};
use crate::rows::Sample;

pub(super) struct Effects {
    start: f64,
    curves: Hierarchy,
    lines: Hierarchy,
    /// The lines' coordinates, the axis of each, and their values at every row.
    straight: Embedding,
    axis_of: Vec<usize>,
    values: Matrix,
}

impl Effects {
    pub(super) fn new(parameters: &mut Parameters, layout: &Layout, sample: &Sample) -> Self {
        let (mut maps, mut axis_of) = (Vec::new(), Vec::new());
        for (index, axis) in layout.axes.iter().enumerate() {
            maps.push(match axis.shape {
                Shape::Ramps { fill, .. } if axis.is_amount() => {
                    line(sample, axis.column, axis_of.len(), fill)
                }
                Shape::Cycle { .. } => axis.embedding(axis_of.len(), &axis.widths, 0.0),
                Shape::Ramps { .. } | Shape::Gap | Shape::Levels { .. } => continue,
            });
            axis_of.resize(axis_of.len() + axis.dimension(), index);
        }
        let (straight, counts) =
            (layout.embedding(axis_of.len(), maps), vec![0; layout.axes.len()]);
        Self {
            start: EFFECT_START / layout.dimension(),
            curves: Hierarchy::new(parameters, &counts, EFFECT_VARIANCES),
            lines: Hierarchy::new(parameters, &counts, EFFECT_VARIANCES),
            values: straight.apply(&sample.x),
            straight,
            axis_of,
        }
    }

    /// Of a level's effect, or of the change across a column.
    pub(super) fn variance(&self, values: &[f64], axis: usize) -> f64 {
        self.start * self.curves.of_axis(values, axis).exp()
    }

    fn slope_deviations(&self, values: &[f64]) -> Vec<f64> {
        self.axis_of
            .iter()
            .map(|&axis| (self.start * self.lines.of_axis(values, axis).exp()).sqrt())
            .collect()
    }

    fn lines(&self, values: &[f64], rows: &[usize]) -> Matrix {
        let deviations = self.slope_deviations(values);
        self.values.select_rows(rows).mapped(|_, c, value| deviations[c] * value)
    }

    /// How far the Brownian motion has run from the median, in shares of the column.
    fn times(layout: &Layout, index: usize, rows: &[usize]) -> Vec<f64> {
        let Axis { widths, shape, .. } = &layout.axes[index];
        let middle = match shape {
            Shape::Ramps { fill, .. } => layout.axes[index].place(*fill).height(&heights(widths)),
            _ => 0.0,
        };
        let total: f64 = widths.iter().sum();
        layout.values(index, widths, rows).iter().map(|height| (height - middle) / total).collect()
    }

    /// The axes of Brownian motions and of levels. Each has its rows' times or levels, and its variance.
    fn columns(
        &self,
        layout: &Layout,
        values: &[f64],
        rows: &[usize],
    ) -> [(Vec<usize>, Vec<pairs::Column>); 2] {
        [false, true].map(|nominal| {
            let is_kind = |&index: &usize| match layout.axes[index].shape {
                Shape::Ramps { .. } | Shape::Gap => !nominal,
                Shape::Levels { .. } => nominal,
                Shape::Cycle { .. } => false,
            };
            let column = |index: usize| {
                let places = if nominal {
                    layout.levels(index, rows)
                } else {
                    Self::times(layout, index, rows)
                };
                (index, [places, vec![self.variance(values, index); rows.len()]])
            };
            (0..layout.axes.len()).filter(is_kind).map(column).unzip()
        })
    }

    pub(super) fn add_gram(
        &self,
        layout: &Layout,
        values: &[f64],
        rows: &[usize],
        gram: &mut Matrix,
    ) {
        let lines = self.lines(values, rows);
        linalg::add_inner_products(gram, lines.t());
        let [(_, times), (_, levels)] = self.columns(layout, values, rows);
        pairs::add(gram, &times, |[s, t], [variance, _]| variance * brownian(s, t));
        pairs::add(gram, &levels, |[a, b], [variance, _]| variance * pairs::same(a, b));
    }

    /// Adds the gradient of ½ Σ Gᵢⱼ kᵢⱼ.
    pub(super) fn add_gradient(
        &self,
        (layout, values, rows): (&Layout, &[f64], &[usize]),
        g: &Matrix,
        gradient: &mut [f64],
    ) {
        let lines = self.lines(values, rows).transposed();
        let applied = linalg::product(lines.mat(), g.mat());
        for (c, &axis) in self.axis_of.iter().enumerate() {
            self.lines.add_to_axis(axis, linalg::dot(lines.row(c), applied.row(c)) / 2.0, gradient);
        }
        let [(amounts, times), (nominal, levels)] = self.columns(layout, values, rows);
        let sums = [pairs::sums(g, &times, brownian), pairs::sums(g, &levels, pairs::same)];
        for (axis, sums) in
            amounts.into_iter().chain(nominal).zip(sums.iter().flat_map(Matrix::iter_rows))
        {
            let slope = self.variance(values, axis) * sums.iter().sum::<f64>();
            self.curves.add_to_axis(axis, slope, gradient);
        }
    }

    pub(super) fn linear_kernel(&self, values: &[f64]) -> Result<Kernel> {
        let (deviations, mut embedding) = (self.slope_deviations(values), self.straight.clone());
        for map in &mut embedding.maps {
            match map {
                ColumnMap::Curve { coordinate, values, slopes, gap, .. } => {
                    for numbers in [values.as_mut_slice(), slopes.as_mut_slice(), gap] {
                        linalg::scale(numbers, deviations[*coordinate]);
                    }
                }
                ColumnMap::Cycle { coordinate, radius, .. } => *radius *= deviations[*coordinate],
                ColumnMap::Levels { .. } | ColumnMap::Nominal { .. } => {}
            }
        }
        Kernel::embedded(embedding, Comparison::Dot)
    }
}

#[inline(always)]
fn brownian(s: f64, t: f64) -> f64 {
    0.5 * (s.abs() + t.abs() - (s - t).abs())
}

/// The standardised column. On a side where it has wild values, it grows only as their logarithm.
fn line(sample: &Sample, column: usize, coordinate: usize, fill: f64) -> ColumnMap {
    let (values, weights) = present(sample, column);
    let (centre, unit) = robust::input_moments(&values, &weights);
    let height = |t: f64| t.min(STRAIGHT) + (t - STRAIGHT).max(0.0).ln_1p();
    let side = |sign: f64| {
        let farthest =
            values.iter().map(|value| sign * (value - centre) / unit).fold(0.0, f64::max);
        let steps =
            std::iter::successors(Some(STRAIGHT), move |t| (*t < farthest).then_some(2.0 * t));
        steps.map(move |t| (centre + sign * unit * t, sign * height(t)))
    };
    let mut points: Vec<(f64, f64)> = side(-1.0).chain(side(1.0)).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let slope = |k: usize| (points[k + 1].1 - points[k].1) / (points[k + 1].0 - points[k].0);
    let slopes = Matrix::from_column(vec![slope(0), slope(points.len() - 2)]);
    let (knots, heights) = points.into_iter().unzip();
    let gap = vec![((fill - centre) / unit).clamp(-STRAIGHT, STRAIGHT)];
    ColumnMap::Curve {
        column,
        phase: None,
        coordinate,
        knots,
        values: Matrix::from_column(heights),
        slopes,
        gap,
    }
}
