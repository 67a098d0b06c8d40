//! Heteroscedastic noise, whose log variance is a sum of functions of single columns.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{Embedding, check, linalg, stats};
use vvrkhs_kernels::{Matrix, Result};

use super::axis::{Shape, heights};
use super::layout::{Layout, Selection};
use super::parameters::{Hierarchy, Parameters};
use crate::defaults::learning::{
    EXPOSURE_FLOOR, EXPOSURE_FLOOR_START, NOISE, NOISE_RANGE, NOISE_SLOPES,
};
use crate::rows::Sample;

/// `typical` times the exponential of `function`, which is held to ±`range`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Noise {
    pub(crate) typical: f64,
    pub(crate) function: Embedding,
    pub(crate) range: f64,
    pub(crate) exposure: Option<Exposure>,
}

/// The noise of a rate has a part that averages out over its exposure, and a `floor` that does not.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Exposure {
    pub(crate) column: usize,
    typical: f64,
    floor: f64,
}

impl Exposure {
    /// On the variance. It is 1 at the typical exposure, and finite at none.
    fn factor(self, exposure: f64) -> f64 {
        (1.0 / (exposure / self.typical).max(1e-12) + self.floor) / (1.0 + self.floor)
    }
}

impl Noise {
    pub(crate) fn at(&self, x: &Matrix) -> Vec<f64> {
        let logs = self.function.apply(x).into_vec().into_iter();
        let of_row = |(i, log): (usize, f64)| {
            let factor =
                self.exposure.map_or(1.0, |exposure| exposure.factor(x[(i, exposure.column)]));
            self.typical * log.clamp(-self.range, self.range).exp() * factor
        };
        logs.enumerate().map(of_row).collect()
    }

    pub(crate) fn validate(&self, columns: usize) -> Result<()> {
        self.function.validate_function("the noise", columns, 1)?;
        if let Some(Exposure { column, typical, floor }) = self.exposure {
            check::require(column < columns, "the exposure's column", column, "there is none")?;
            check::positive("the typical exposure", typical)?;
            check::non_negative("the floor of a rate's noise", floor)?;
        }
        check::positive("the noise", self.typical)?;
        check::positive("the noise's range", self.range).map(drop)
    }
}

pub(super) struct NoiseModel<'a> {
    layout: &'a Layout,
    /// The typical variance before learning, and the parameter of its logarithm.
    start: f64,
    level: usize,
    slopes: Hierarchy,
    /// The axes along which it varies.
    axes: Vec<usize>,
    selection: Selection,
    /// For each slot: the mean over the rows of its share in their coordinates, and the root of its width.
    means: Vec<f64>,
    roots: Vec<f64>,
    /// With the parameter of its floor, and each row's.
    exposure: Option<(Exposure, usize, Vec<f64>)>,
}

impl<'a> NoiseModel<'a> {
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &'a Layout,
        is_heteroscedastic: bool,
        sample: &Sample,
        start: f64,
    ) -> Self {
        let weights = &sample.weights;
        let exposure = sample.exposure.map(|column| {
            let (each, floor) = (sample.exposures(), EXPOSURE_FLOOR_START);
            let exposure = Exposure { column, typical: stats::mean(&each, weights), floor };
            (exposure, parameters.add(1, EXPOSURE_FLOOR).start, each)
        });
        let varies = |axis: usize| {
            is_heteroscedastic
                && layout.is_input(axis)
                && !matches!(layout.axes[axis].shape, Shape::Cycle { .. })
        };
        let (selection, total) = (layout.select(varies), weights.iter().sum::<f64>());
        let rows = Vec::from_iter(0..weights.len());
        Self {
            layout,
            start,
            level: parameters.add(1, NOISE).start,
            slopes: Hierarchy::new(parameters, layout, varies, NOISE_SLOPES),
            axes: layout.axes_of(&selection).collect(),
            means: layout.pull_back(&selection, &rows, |row, _| weights[row] / total),
            roots: layout.widths.iter().map(|width| width.sqrt()).collect(),
            selection,
            exposure,
        }
    }

    /// Of each slot. Steps grow as the root of a ramp's width, so that they add up to a Brownian motion.
    fn weights(&self, values: &[f64]) -> Vec<f64> {
        let mut weights = self.layout.widths.clone();
        for &axis in &self.axes {
            let slots = self.layout.slots[axis].clone();
            linalg::scale(&mut weights[slots.clone()], self.slopes.of_axis(values, axis));
            for (slot, own) in slots.zip(self.slopes.own(values, axis)) {
                weights[slot] += own * self.roots[slot];
            }
        }
        weights
    }

    pub(super) fn typical(&self, values: &[f64]) -> f64 {
        self.start * values[self.level].exp()
    }

    pub(super) fn variances(&self, values: &[f64], rows: &[usize]) -> Vec<f64> {
        let (weights, typical) = (self.weights(values), self.typical(values));
        let mean = linalg::dot(&weights, &self.means);
        let logs = self.layout.sums(&self.selection, &weights, rows).into_iter();
        let of_row = |(log, &row): (f64, &usize)| {
            let factor =
                self.exposure(values).map_or(1.0, |(exposure, each)| exposure.factor(each[row]));
            typical * (log - mean).clamp(-NOISE_RANGE, NOISE_RANGE).exp() * factor
        };
        logs.zip(rows).map(of_row).collect()
    }

    fn exposure(&self, values: &[f64]) -> Option<(Exposure, &[f64])> {
        let (start, parameter, each) = self.exposure.as_ref()?;
        Some((Exposure { floor: start.floor * values[*parameter].exp(), ..*start }, each))
    }

    /// From the gradient in each row's log variance.
    pub(super) fn add_gradient(
        &self,
        values: &[f64],
        rows: &[usize],
        slopes: &[f64],
        gradient: &mut [f64],
    ) {
        let total: f64 = slopes.iter().sum();
        gradient[self.level] += total;
        if let (Some((exposure, each)), Some((_, parameter, _))) =
            (self.exposure(values), &self.exposure)
        {
            let term =
                |(&row, slope): (&usize, &f64)| slope * (1.0 / exposure.factor(each[row]) - 1.0);
            gradient[*parameter] += exposure.floor / (1.0 + exposure.floor)
                * rows.iter().zip(slopes).map(term).sum::<f64>();
        }
        let mut in_weights = self.layout.pull_back(&self.selection, rows, |i, _| slopes[i]);
        linalg::add_scaled(&mut in_weights, -total, &self.means);
        for &axis in &self.axes {
            let slots = self.layout.slots[axis].clone();
            let along = slots.clone().map(|slot| in_weights[slot] * self.layout.widths[slot]).sum();
            self.slopes.add_to_axis(axis, along, gradient);
            self.slopes.add_to_own(
                axis,
                slots.map(|slot| in_weights[slot] * self.roots[slot]),
                gradient,
            );
        }
    }

    pub(super) fn learned(&self, values: &[f64], typical: f64) -> Noise {
        let all = self.weights(values);
        let map = |&axis: &usize| {
            let (slots, axis) = (self.layout.slots[axis].clone(), &self.layout.axes[axis]);
            let (weights, means) = (&all[slots.clone()], &self.means[slots]);
            let logs = if axis.is_nominal() { weights.into() } else { heights(weights) };
            let mean = linalg::dot(weights, means);
            axis.function(0, &Vec::from_iter(logs.iter().map(|log| log - mean)))
        };
        let function = self.layout.embedding(1, self.axes.iter().map(map).collect());
        Noise {
            typical,
            function,
            range: NOISE_RANGE,
            exposure: self.exposure(values).map(|found| found.0),
        }
    }
}
