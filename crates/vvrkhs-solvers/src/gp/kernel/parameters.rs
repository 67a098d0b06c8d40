//! Parameters under Student's priors, and Adam's steps on them (Kingma and Ba, 2015).

use std::ops::Range;

use super::layout::Layout;
use crate::defaults::learning::{ADAM_BETAS, MOST_LEVELS, PRIOR_FREEDOM, Prior};

#[derive(Default, Clone)]
pub(super) struct Parameters {
    /// Each has a prior mean of 0.
    pub(super) values: Vec<f64>,
    families: Vec<(Range<usize>, Prior)>,
    /// Running means of the gradient and of its square.
    moments: Vec<[f64; 2]>,
    steps: i32,
}

impl Parameters {
    pub(super) fn add(&mut self, count: usize, prior: Prior) -> Range<usize> {
        let range = self.values.len()..self.values.len() + count;
        self.values.resize(range.end, 0.0);
        self.moments.resize(range.end, [0.0; 2]);
        self.families.push((range.clone(), prior));
        range
    }

    /// Descends on a block's cost, of which this is the `gradient`, plus the priors' at this weight.
    pub(super) fn step(&mut self, gradient: &[f64], prior_weight: f64, learning_rate: f64) {
        self.steps += 1;
        let unbiased = ADAM_BETAS.map(|beta| 1.0 / (1.0 - beta.powi(self.steps)));
        for (range, prior) in &self.families {
            let (values, moments) =
                (&mut self.values[range.clone()], &mut self.moments[range.clone()]);
            let width = PRIOR_FREEDOM * prior.deviation.powi(2);
            for ((value, [mean, square]), slope) in
                values.iter().zip(&mut *moments).zip(&gradient[range.clone()])
            {
                let slope =
                    slope + prior_weight * (PRIOR_FREEDOM + 1.0) * value / (width + value * value);
                *mean += (1.0 - ADAM_BETAS[0]) * (slope - *mean);
                *square += (1.0 - ADAM_BETAS[1]) * (slope * slope - *square);
            }
            let typical = moments.iter().map(|moment| moment[1]).sum::<f64>() / range.len() as f64;
            let rate = learning_rate * prior.rate * unbiased[0];
            for (value, &[mean, square]) in values.iter_mut().zip(&*moments) {
                let square = if prior.pooled { 0.5 * (square + typical) } else { square };
                *value -= rate * mean / ((square * unbiased[1]).sqrt() + 1e-3);
            }
        }
    }
}

/// A number for each ramp or level: its own part, plus its axis's, plus one for all. So a ramp that few rows
/// inform follows its column, and a column follows the table.
pub(super) struct Hierarchy {
    shared: usize,
    of_axes: Range<usize>,
    own: Vec<Range<usize>>,
}

impl Hierarchy {
    /// The ramps or levels have parts of their own on the axes for which `is_refined`, unless they are one or very many.
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &Layout,
        is_refined: impl Fn(usize) -> bool,
        [for_all, for_axis, for_slot]: [Prior; 3],
    ) -> Self {
        let count = |(axis, slots): (usize, &Range<usize>)| {
            if is_refined(axis) && (2..=MOST_LEVELS).contains(&slots.len()) {
                slots.len()
            } else {
                0
            }
        };
        let counts = Vec::from_iter(layout.slots.iter().enumerate().map(count));
        let (shared, of_axes) =
            (parameters.add(1, for_all).start, parameters.add(counts.len(), for_axis));
        let mut next = parameters.add(counts.iter().sum(), for_slot).start;
        let range = |count: &usize| {
            next += count;
            next - count..next
        };
        Self { shared, of_axes, own: counts.iter().map(range).collect() }
    }

    pub(super) fn of_axis(&self, values: &[f64], axis: usize) -> f64 {
        values[self.shared] + values[self.of_axes.start + axis]
    }

    pub(super) fn of_axis_alone(&self, values: &[f64], axis: usize) -> f64 {
        values[self.of_axes.start + axis]
    }

    pub(super) fn add_to_axis_alone(&self, axis: usize, slope: f64, gradient: &mut [f64]) {
        gradient[self.of_axes.start + axis] += slope;
    }

    /// None, or one for each slot.
    pub(super) fn own<'a>(&self, values: &'a [f64], axis: usize) -> &'a [f64] {
        &values[self.own[axis].clone()]
    }

    pub(super) fn add_to_axis(&self, axis: usize, slope: f64, gradient: &mut [f64]) {
        gradient[self.shared] += slope;
        gradient[self.of_axes.start + axis] += slope;
    }

    pub(super) fn add_to_own(
        &self,
        axis: usize,
        slopes: impl Iterator<Item = f64>,
        gradient: &mut [f64],
    ) {
        gradient[self.own[axis].clone()]
            .iter_mut()
            .zip(slopes)
            .for_each(|(sum, slope)| *sum += slope);
    }
}
