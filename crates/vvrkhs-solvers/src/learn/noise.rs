//! The variance of the noise, whose logarithm is a sum of functions of single columns.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{Embedding, stats};

use super::axis::{Shape, heights};
use super::layout::{Hierarchy, Layout};
use super::parameters::Parameters;
use crate::defaults::learning::{NOISE, NOISE_RANGE, NOISE_SLOPES, NOISE_START};

/// `typical` times the exponential of `function`, which is held to ±`range`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Noise {
    pub(crate) typical: f64,
    pub(crate) function: Embedding,
    pub(crate) range: f64,
}

impl Noise {
    pub(crate) fn at(&self, x: &Matrix) -> Vec<f64> {
        let logs = self.function.apply(x).into_vec();
        logs.into_iter()
            .map(|log| self.typical * log.clamp(-self.range, self.range).exp())
            .collect()
    }
}

pub(super) struct NoiseModel {
    level: usize,
    slopes: Hierarchy,
    /// The axes along which it may vary, each with the mean of each of its ramps or levels.
    axes: Vec<(usize, Vec<f64>)>,
}

impl NoiseModel {
    /// It may vary along the first so many axes.
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &Layout,
        axes: usize,
        weights: &[f64],
    ) -> Self {
        let (rows, total) = (Vec::from_iter(0..weights.len()), weights.iter().sum::<f64>());
        let shares: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let counts = layout.own_counts(axes);
        let varies = |&axis: &usize| !matches!(layout.axes[axis].shape, Shape::Cycle { .. });
        Self {
            level: parameters.add(1, NOISE).start,
            slopes: Hierarchy::new(parameters, &counts, NOISE_SLOPES),
            axes: (0..axes)
                .filter(varies)
                .map(|axis| (axis, layout.pull_back(axis, &rows, &shares)))
                .collect(),
        }
    }

    /// Steps grow as the root of a ramp's width, so that the bends add up to a Brownian motion.
    fn weights(&self, layout: &Layout, values: &[f64], axis: usize) -> Vec<f64> {
        let slope = self.slopes.of_axis(values, axis);
        let weight = |(both, width): (f64, &f64)| slope * width + (both - slope) * width.sqrt();
        self.slopes.each(values, axis).zip(&layout.axes[axis].widths).map(weight).collect()
    }

    fn logs(&self, layout: &Layout, values: &[f64], rows: &[usize]) -> Vec<f64> {
        let mut logs = vec![0.0; rows.len()];
        for (axis, means) in &self.axes {
            let weights = self.weights(layout, values, *axis);
            let mean: f64 = weights.iter().zip(means).map(|(weight, mean)| weight * mean).sum();
            logs.iter_mut()
                .zip(layout.values(*axis, &weights, rows))
                .for_each(|(log, value)| *log += value - mean);
        }
        logs
    }

    pub(super) fn variances(&self, layout: &Layout, values: &[f64], rows: &[usize]) -> Vec<f64> {
        let variance = |log: f64| {
            NOISE_START * (values[self.level] + log.clamp(-NOISE_RANGE, NOISE_RANGE)).exp()
        };
        self.logs(layout, values, rows).into_iter().map(variance).collect()
    }

    /// From the gradient in each row's log variance.
    pub(super) fn add_gradient(
        &self,
        layout: &Layout,
        rows: &[usize],
        slopes: &[f64],
        gradient: &mut [f64],
    ) {
        let total: f64 = slopes.iter().sum();
        gradient[self.level] += total;
        for (axis, means) in &self.axes {
            let (in_weights, widths) =
                (layout.pull_back(*axis, rows, slopes), &layout.axes[*axis].widths);
            let centred = || {
                in_weights.iter().zip(means).map(|(slope, mean)| slope - total * mean).zip(widths)
            };
            self.slopes.add_to_each(
                *axis,
                centred().map(|(slope, width)| slope * width.sqrt()),
                gradient,
            );
            let rest = centred().map(|(slope, width)| slope * (width - width.sqrt())).sum();
            self.slopes.add_to_axis(*axis, rest, gradient);
        }
    }

    pub(super) fn learned(&self, layout: &Layout, values: &[f64], floor: f64) -> Noise {
        let map = |(axis, means): &(usize, Vec<f64>)| {
            let weights = self.weights(layout, values, *axis);
            let mean = stats::mean(&weights, means) * means.iter().sum::<f64>();
            let axis = &layout.axes[*axis];
            let logs = if axis.is_nominal() { weights } else { heights(&weights) };
            axis.function(0, &Vec::from_iter(logs.iter().map(|log| log - mean)))
        };
        let function = layout.embedding(1, self.axes.iter().map(map).collect());
        Noise {
            typical: NOISE_START * values[self.level].exp() + floor,
            function,
            range: NOISE_RANGE,
        }
    }
}
