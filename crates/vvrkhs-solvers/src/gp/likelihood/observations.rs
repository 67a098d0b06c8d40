//! Rows as Gaussian observations of the function.

use vvrkhs_kernels::Matrix;

use super::{Likelihood, Normal, Scale, Site};
use crate::rows::Counts;

/// A normal distribution for each row. Its outputs share one variance.
#[derive(Debug, Clone, Default)]
pub(crate) struct Marginals {
    pub(crate) means: Matrix,
    pub(crate) variances: Vec<f64>,
}

impl Marginals {
    pub(crate) fn zeros(rows: usize, outputs: usize) -> Self {
        Self { means: Matrix::zeros(rows, outputs), variances: vec![0.0; rows] }
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            means: self.means.select_rows(rows),
            variances: rows.iter().map(|&row| self.variances[row]).collect(),
        }
    }

    /// The reverse of [`Self::select`].
    pub(crate) fn replace(&mut self, rows: &[usize], values: &Self) {
        for (k, &row) in rows.iter().enumerate() {
            self.means.row_mut(row).copy_from_slice(values.means.row(k));
            self.variances[row] = values.variances[k];
        }
    }

    /// Adds this multiple of an independent variable.
    pub(crate) fn add(&mut self, factor: f64, other: &Self) {
        self.means.update(|i, k, mean| mean + factor * other.means[(i, k)]);
        self.variances
            .iter_mut()
            .zip(&other.variances)
            .for_each(|(sum, other)| *sum += factor * factor * other);
    }

    /// The function at each of these observations without it, from α = A⁻¹y and the diagonal of A⁻¹ (Sundararajan and
    /// Keerthi, 2001).
    pub(crate) fn leave_one_out(&self, alphas: &Matrix, precisions: &[f64]) -> Self {
        let variance = |(precision, noise): (&f64, &f64)| (1.0 / precision - noise).max(0.0);
        Self {
            means: self.means.mapped(|i, k, y| y - alphas[(i, k)] / precisions[i]),
            variances: precisions.iter().zip(&self.variances).map(variance).collect(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Observations {
    /// In the function's units.
    pub(crate) targets: Matrix,
    /// The variance of the noise of one observation in each row.
    pub(crate) noises: Vec<f64>,
    pub(crate) counts: Counts,
    pub(crate) sites: Vec<Site>,
}

impl Observations {
    /// Before anything is known, when the function is about as large as the targets are. It may be far larger in the rows
    /// of a rule, by the prior variance `of_patterns`.
    pub(crate) fn first_sites(
        &self,
        likelihood: &dyn Likelihood,
        of_patterns: &[f64],
    ) -> Vec<Site> {
        let is_latent = likelihood.profile().scale == Scale::Latent;
        let site = |(row, &noise): (usize, &f64)| {
            let variance = if is_latent { noise } else { 1.0 + of_patterns[row] };
            likelihood.observe(self.targets[(row, 0)], noise, Normal { mean: 0.0, variance })
        };
        self.noises.iter().enumerate().map(site).collect()
    }

    /// Each row's site, with all of its observations.
    pub(crate) fn gaussian(&self) -> Marginals {
        let variance =
            |(i, site): (usize, &Site)| site.factor * self.noises[i] / self.counts.weights[i];
        Marginals {
            means: self.targets.mapped(|i, _, y| y + self.sites[i].shift),
            variances: self.sites.iter().enumerate().map(variance).collect(),
        }
    }

    /// From leaving out whole rows to leaving out all but `kept(row)` of each one's observations.
    pub(crate) fn cavities(
        &self,
        leave_one_out: &Marginals,
        kept: impl Fn(usize) -> f64,
    ) -> Marginals {
        let (sites, mut cavities) = (self.gaussian(), leave_one_out.clone());
        for (i, variance) in cavities.variances.iter_mut().enumerate() {
            let ratio = *variance * kept(i) / self.counts.weights[i] / sites.variances[i];
            let pairs = cavities.means.row_mut(i).iter_mut().zip(sites.means.row(i));
            pairs.for_each(|(mean, y)| *mean = (*mean + ratio * y) / (1.0 + ratio));
            *variance /= 1.0 + ratio;
        }
        cavities
    }

    /// Raises the noise to what all rows' residuals show, if the likelihood has its own measure of that, and gives the factor.
    /// Most small blocks lack the rare large values, so descent on those leaves it too low.
    pub(crate) fn raise_noise(
        &mut self,
        likelihood: &dyn Likelihood,
        leave_one_out: &Marginals,
    ) -> f64 {
        let rows = self.noises.len();
        let slope: f64 =
            (0..rows).filter_map(|row| likelihood.noise_slope(self, leave_one_out, row)).sum();
        let factor = (1.0 - 2.0 * slope / rows as f64).clamp(1.0, 10.0);
        self.noises.iter_mut().for_each(|noise| *noise *= factor);
        factor
    }

    /// One round of expectation propagation, on all sites at once and so with some damping.
    pub(crate) fn propagate(&mut self, likelihood: &dyn Likelihood, leave_one_out: &Marginals) {
        let cavities = self.cavities(leave_one_out, |i| (self.counts.weights[i] - 1.0).max(0.0));
        for (i, old) in self.sites.iter_mut().enumerate() {
            let cavity = Normal { mean: cavities.means[(i, 0)], variance: cavities.variances[i] };
            let new = likelihood.observe(self.targets[(i, 0)], self.noises[i], cavity);
            // In logarithms of the variance, since an outlier's has many decades to go.
            let factor = new.factor * (old.factor / new.factor).powf(0.1);
            let (of_new, of_old) = (0.9 / new.factor, 0.1 / old.factor);
            *old = Site {
                shift: (of_new * new.shift + of_old * old.shift) / (of_new + of_old),
                factor,
            };
        }
    }
}
