//! Each row as a Gaussian observation of the function. For classes that is the site of expectation propagation
//! under a probit (Minka, 2001).

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::stats;

use crate::defaults::sites::{DAMPING, LEAST_PRECISION, START_SITE};
use crate::rows::Counts;

/// A row's outputs stand together, and share one noise.
#[derive(Debug, Clone)]
pub(crate) struct Sites {
    pub(crate) targets: Vec<f64>,
    pub(crate) noises: Vec<f64>,
}

/// What the other rows say of each row's function values, which stand together and share one variance.
#[derive(Debug, Clone)]
pub(crate) struct LeftOut {
    pub(crate) means: Vec<f64>,
    pub(crate) variances: Vec<f64>,
}

/// The values of these rows, out of so many.
fn pick(all: &[f64], count: usize, rows: &[usize]) -> Vec<f64> {
    let outputs = all.len() / count.max(1);
    rows.iter().flat_map(|&row| &all[row * outputs..][..outputs]).copied().collect()
}

/// The reverse of [`pick`].
fn place(all: &mut [f64], rows: &[usize], values: &[f64]) {
    let outputs = values.len() / rows.len().max(1);
    for (k, &row) in rows.iter().enumerate() {
        all[row * outputs..][..outputs].copy_from_slice(&values[k * outputs..][..outputs]);
    }
}

impl LeftOut {
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pick = |all| pick(all, self.variances.len(), rows);
        Self { means: pick(&self.means), variances: pick(&self.variances) }
    }

    /// The reverse of [`Self::select`].
    pub(crate) fn replace(&mut self, rows: &[usize], values: &Self) {
        place(&mut self.means, rows, &values.means);
        place(&mut self.variances, rows, &values.variances);
    }
}

impl Sites {
    pub(crate) fn of_classes(signs: &[f64], counts: &Counts) -> Self {
        let (target, noise) = START_SITE;
        Self {
            targets: signs.iter().map(|sign| target * sign).collect(),
            noises: counts.weights.iter().map(|weight| noise / weight).collect(),
        }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.targets.len() / self.noises.len().max(1)
    }

    /// With a row for each.
    pub(crate) fn target_matrix(&self) -> Matrix {
        let outputs = self.outputs();
        Matrix::from_fn(self.noises.len(), outputs, |i, k| self.targets[i * outputs + k])
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pick = |all| pick(all, self.noises.len(), rows);
        Self { targets: pick(&self.targets), noises: pick(&self.noises) }
    }

    /// The reverse of [`Self::select`].
    pub(crate) fn replace(&mut self, rows: &[usize], sites: &Self) {
        place(&mut self.targets, rows, &sites.targets);
        place(&mut self.noises, rows, &sites.noises);
    }

    /// From leaving out whole rows to leaving out all but `kept(row)` of each one's observations.
    pub(crate) fn put_back(
        &self,
        left_out: &LeftOut,
        counts: &Counts,
        kept: impl Fn(usize) -> f64,
    ) -> LeftOut {
        let gain = |i: usize| left_out.variances[i] * kept(i) / counts.weights[i] / self.noises[i];
        let mean = |(cell, mean): (usize, &f64)| {
            let gain = gain(cell / self.outputs());
            (mean + gain * self.targets[cell]) / (1.0 + gain)
        };
        let means = left_out.means.iter().enumerate().map(mean).collect();
        let variances =
            (0..self.noises.len()).map(|i| left_out.variances[i] / (1.0 + gain(i))).collect();
        LeftOut { means, variances }
    }

    /// A label follows the function plus its row's `offset`.
    pub(crate) fn propagate(
        &mut self,
        signs: &[f64],
        offset: impl Fn(usize) -> f64,
        counts: &Counts,
        left_out: &LeftOut,
    ) {
        let cavities = self.put_back(left_out, counts, |i| (counts.weights[i] - 1.0).max(0.0));
        for (i, &sign) in signs.iter().enumerate() {
            let (target, noise) =
                probit(sign, cavities.means[i] + offset(i), cavities.variances[i]);
            let (new, old) =
                (DAMPING * counts.weights[i] / noise, (1.0 - DAMPING) / self.noises[i]);
            self.targets[i] = (new * (target - offset(i)) + old * self.targets[i]) / (new + old);
            self.noises[i] = 1.0 / (new + old);
        }
    }
}

/// 1 for a positive label, and otherwise −1.
pub(crate) fn sign(label: f64) -> f64 {
    if label > 0.0 { 1.0 } else { -1.0 }
}

/// The observation, and its noise, that moves a normal belief as one label does.
pub(crate) fn probit(sign: f64, mean: f64, variance: f64) -> (f64, f64) {
    let deviation = (1.0 + variance).sqrt();
    // Past these the ratio below has no digits, and the site no longer changes.
    let z = (sign * mean / deviation).clamp(-6.0, 30.0);
    let hazard = stats::normal_density(z) / stats::normal_cdf(z);
    let bend = (hazard * (z + hazard) / (1.0 + variance))
        .max(LEAST_PRECISION / (1.0 + LEAST_PRECISION * variance));
    (mean + sign * hazard / deviation / bend, (1.0 / bend - variance).max(1.0))
}
