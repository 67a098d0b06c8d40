//! The additive part of a table's kernel: for each column a line, and a Brownian motion or a random effect for each level.

use std::ops::Range;

use vvrkhs_kernels::internal::mixed::{Pairing, Term};
use vvrkhs_kernels::internal::{ColumnMap, Comparison, Embedding, linalg};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::{Axis, Shape, heights};
use super::layout::{Layout, Selection};
use super::marginal::{Amounts, Marginal};
use super::parameters::{Hierarchy, Parameters};
use super::screen::Patterns;
use crate::defaults::effects::FEATURES;
use crate::defaults::learning::{CURVE_SHARE, EFFECT_START, EFFECT_VARIANCES, STRAIGHT, VARIANCE};

pub(super) struct Additive {
    /// For each axis, the variance of its line before learning.
    starts: Vec<f64>,
    curves: Hierarchy,
    /// The axes that have a main effect, and the share of each Brownian motion that lies below its median.
    selection: Selection,
    origins: Vec<f64>,
    lines: Hierarchy,
    /// The lines' coordinates, and the axis of each.
    straight: Embedding,
    axis_of: Vec<usize>,
    /// With the logarithms of the factors on their variances.
    patterns: Patterns,
    pattern_variances: Range<usize>,
    /// The lines and then the patterns, at every row.
    values: Matrix,
}

impl Additive {
    /// The first axes are those of the `marginals`.
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &Layout,
        marginals: &[Marginal],
        x: &Matrix,
        (patterns, factors): (Patterns, Vec<f64>),
    ) -> Self {
        let (mut maps, mut axis_of) = (Vec::new(), Vec::new());
        for (index, axis) in layout.axes.iter().enumerate() {
            maps.push(match (&axis.shape, marginals.get(index).and_then(Marginal::amounts)) {
                (&Shape::Ramps { fill, .. }, Some(amounts)) => {
                    line(amounts, axis.column, axis_of.len(), fill)
                }
                (Shape::Cycle { .. }, _) => axis.embedding(axis_of.len(), &axis.widths, 0.0),
                _ => continue,
            });
            axis_of.resize(axis_of.len() + axis.dimension(), index);
        }
        let straight = layout.embedding(axis_of.len(), maps);
        // With more axes, the posterior has too few features for curves that are more than lines.
        let selection = layout.select(|index| {
            index < marginals.len()
                && (4 * marginals.len() <= FEATURES || layout.axes[index].is_nominal())
        });
        let origin = |index: usize| {
            let axis = &layout.axes[index];
            let Shape::Ramps { fill, .. } = axis.shape else { return 0.0 };
            axis.place(fill).height(&heights(&axis.shared_out(1.0)))
        };
        Self {
            starts: factors.iter().map(|factor| factor * EFFECT_START / layout.dimension).collect(),
            curves: Hierarchy::new(parameters, layout, |_| false, EFFECT_VARIANCES),
            origins: layout.axes_of(&selection).take(selection.dense).map(origin).collect(),
            selection,
            lines: Hierarchy::new(parameters, layout, |_| false, EFFECT_VARIANCES),
            values: linalg::beside(&straight.apply(x), &patterns.features.apply(x)),
            pattern_variances: parameters.add(patterns.variances.len(), VARIANCE),
            patterns,
            straight,
            axis_of,
        }
    }

    /// For each axis that has a main effect, the variance of a level's or of the change across the column.
    pub(super) fn variances(&self, layout: &Layout, values: &[f64]) -> Vec<Option<f64>> {
        let mut variances = vec![None; layout.axes.len()];
        for axis in layout.axes_of(&self.selection) {
            variances[axis] =
                Some(CURVE_SHARE * self.starts[axis] * self.curves.of_axis(values, axis).exp());
        }
        variances
    }

    fn slope_deviations(&self, values: &[f64]) -> Vec<f64> {
        let deviation =
            |&axis: &usize| (self.starts[axis] * self.lines.of_axis(values, axis).exp()).sqrt();
        self.axis_of.iter().map(deviation).collect()
    }

    fn pattern_variances<'a>(&'a self, values: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        let logs = &values[self.pattern_variances.clone()];
        self.patterns.variances.iter().zip(logs).map(|(variance, log)| variance * log.exp())
    }

    pub(super) fn patterns(&self, values: &[f64]) -> Patterns {
        Patterns { variances: self.pattern_variances(values).collect(), ..self.patterns.clone() }
    }

    /// The lines with the patterns, and the main effects.
    pub(super) fn terms(&self, layout: &Layout, values: &[f64], rows: &[usize]) -> [Term; 2] {
        let (mut deviations, mut lines) =
            (self.slope_deviations(values), self.values.select_rows(rows));
        deviations.extend(self.pattern_variances(values).map(f64::sqrt));
        lines.update(|_, c, value| deviations[c] * value);
        let (variances, mut weights) = (self.variances(layout, values), layout.widths.clone());
        let mut origins = self.origins.clone();
        for (k, axis) in layout.axes_of(&self.selection).enumerate() {
            let (variance, weights) =
                (variances[axis].unwrap_or(0.0), &mut weights[layout.slots[axis].clone()]);
            match origins.get_mut(k) {
                Some(origin) => {
                    *origin *= variance;
                    linalg::scale(weights, variance / weights.iter().sum::<f64>());
                }
                None => weights.fill(variance.sqrt()),
            }
        }
        let mut points = layout.points(&self.selection, &weights, rows);
        (0..rows.len()).for_each(|i| linalg::add_scaled(points.row_mut(i), -1.0, &origins));
        [
            Term { pairing: Pairing::Dot, dense: lines.cols(), points: lines },
            Term { pairing: Pairing::Brownian, dense: origins.len(), points },
        ]
    }

    /// From the gradient in the log variances of the two terms' columns.
    pub(super) fn add_gradient(
        &self,
        layout: &Layout,
        [lines, curves]: [&[f64]; 2],
        gradient: &mut [f64],
    ) {
        self.axis_of
            .iter()
            .zip(lines)
            .for_each(|(&axis, &slope)| self.lines.add_to_axis(axis, slope, gradient));
        linalg::add_scaled(
            &mut gradient[self.pattern_variances.clone()],
            1.0,
            &lines[self.axis_of.len()..],
        );
        for (axis, &slope) in layout.axes_of(&self.selection).zip(curves) {
            self.curves.add_to_axis(axis, slope, gradient);
        }
    }

    /// Of the lines along some of the axes.
    pub(super) fn linear_kernel(
        &self,
        values: &[f64],
        is_chosen: impl Fn(usize) -> bool,
    ) -> Result<Kernel> {
        let mut lines = self.straight.clone().scaled(&self.slope_deviations(values));
        let mut axes = self.axis_of.chunk_by(|a, b| a == b).map(|run| run[0]);
        lines.maps.retain(|_| axes.next().is_some_and(&is_chosen));
        Kernel::embedded(lines, Comparison::Dot)
    }
}

/// The standardised column. On a side where it has wild values, it grows only as their logarithm, and not at all beyond them.
fn line(
    &Amounts { ref sorted, mean, deviation, .. }: &Amounts,
    column: usize,
    coordinate: usize,
    fill: f64,
) -> ColumnMap {
    let height = |t: f64| t.min(STRAIGHT) + (t - STRAIGHT).max(0.0).ln_1p();
    let side = |sign: f64, end: f64| {
        let farthest = sign * (end - mean) / deviation;
        let steps =
            std::iter::successors(Some(STRAIGHT), move |t| (*t < farthest).then_some(2.0 * t));
        steps.map(move |t| (mean + sign * deviation * t, sign * height(t)))
    };
    let mut points =
        Vec::from_iter(side(-1.0, sorted.quantile(0.0)).chain(side(1.0, sorted.quantile(1.0))));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let slope = |end: usize| f64::from(points[end].1.abs() == STRAIGHT) / deviation;
    let slopes = Matrix::from_column(vec![slope(0), slope(points.len() - 1)]);
    let (knots, heights) = points.into_iter().unzip();
    let (values, gap) =
        (Matrix::from_column(heights), ((fill - mean) / deviation).clamp(-STRAIGHT, STRAIGHT));
    ColumnMap::Curve { column, phase: None, coordinate, knots, values, slopes, gap: vec![gap] }
}

/// The `kernel` plus main effects of these variances, on the columns that `like` has.
pub(crate) fn brownian<'a>(
    kernel: &Kernel,
    like: &Embedding,
    effects: impl Iterator<Item = (&'a Axis, f64)>,
) -> Result<Kernel> {
    let (mut maps, mut dimension) = (Vec::new(), 0);
    for (axis, variance) in effects.filter(|(axis, _)| axis.column < like.columns) {
        let weights = axis.shared_out(if axis.is_nominal() { variance.sqrt() } else { variance });
        maps.push(axis.embedding(dimension, &weights, variance.sqrt()));
        dimension += axis.dimension();
    }
    if maps.is_empty() {
        return Ok(kernel.clone());
    }
    Ok(kernel.clone() + Kernel::embedded(like.with_maps(dimension, maps), Comparison::Brownian)?)
}
