//! Parameters under Student's priors, and Adam's steps on them (Kingma and Ba, 2015).

use std::ops::Range;

use crate::defaults::learning::{MEMORY, Prior, TAILS};

#[derive(Default)]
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

    /// Descends on a block's cost, of which this is the `gradient`, plus the block's `share` of the priors'.
    pub(super) fn step(&mut self, gradient: &[f64], share: f64, rate: f64) {
        self.steps += 1;
        let filled = MEMORY.map(|memory| 1.0 - memory.powi(self.steps));
        for (range, prior) in &self.families {
            let (values, moments) =
                (&mut self.values[range.clone()], &mut self.moments[range.clone()]);
            for ((value, [mean, square]), slope) in
                values.iter().zip(&mut *moments).zip(&gradient[range.clone()])
            {
                let slope = slope
                    + share * (TAILS + 1.0) * value
                        / (TAILS * prior.deviation.powi(2) + value * value);
                *mean += (1.0 - MEMORY[0]) * (slope - *mean);
                *square += (1.0 - MEMORY[1]) * (slope * slope - *square);
            }
            let typical = moments.iter().map(|moment| moment[1]).sum::<f64>() / range.len() as f64;
            for (value, &[mean, square]) in values.iter_mut().zip(&*moments) {
                let square = if prior.pooled { square.midpoint(typical) } else { square };
                *value -=
                    rate * prior.pace * mean / filled[0] / ((square / filled[1]).sqrt() + 1e-3);
            }
        }
    }

    /// About how many parameters the data have determined (MacKay, 1992), none counting for more than one.
    pub(super) fn determined(&self) -> f64 {
        let of_family = |(range, prior): &(Range<usize>, Prior)| -> f64 {
            self.values[range.clone()]
                .iter()
                .map(|value| (value / prior.deviation).powi(2).min(1.0))
                .sum()
        };
        self.families.iter().map(of_family).sum()
    }
}
