//! The mean and deviation in the target's own units. Under a warp they are those of the residuals mapped back (Duan, 1983).

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::{check, stats};

use super::estimates::Estimates;
use crate::defaults::STRATA;
use crate::defaults::blends::SHARED_BY;
use crate::rows::{Sample, TargetMap};

#[derive(Debug, Clone)]
pub(crate) struct Smearing {
    /// Equally likely values of a residual, over the root of its noise plus `variance`.
    pub(crate) residuals: Vec<f64>,
    /// The function's, on average. A row's own would make its mean cost a triangular product, and explode far away.
    pub(crate) variance: f64,
}

impl Smearing {
    /// `left_out` must come from whatever will make the estimates: the process, or a mixture that it is part of.
    pub(crate) fn learn(target: TargetMap, left_out: &Estimates, sample: &Sample) -> Self {
        let weights = sample.distribution_weights();
        let variance = stats::mean(&left_out.variances(), &weights);
        let scaled = |(i, y): (usize, &[f64])| {
            (target.forward(y[0]) - left_out.means[i]) / (left_out.noises[i] + variance).sqrt()
        };
        let residuals =
            strata(&Vec::from_iter(sample.y.iter_rows().enumerate().map(scaled)), &weights);
        Self { residuals, variance }
    }

    pub(crate) fn means(&self, target: TargetMap, estimates: &Estimates) -> Vec<f64> {
        let inverse = target.inverse();
        let of_row = |(&mean, noise): (&f64, &f64)| {
            let spread = (noise + self.variance).sqrt();
            let each = self.residuals.iter().map(|residual| inverse(mean + spread * residual));
            if target.warp.is_some() {
                each.sum::<f64>() / self.residuals.len() as f64
            } else {
                inverse(mean)
            }
        };
        estimates.means.iter().zip(&estimates.noises).map(of_row).collect()
    }

    pub(crate) fn deviations(&self, target: TargetMap, estimates: &Estimates) -> Vec<f64> {
        let (inverse, ones) = (target.inverse(), vec![1.0; self.residuals.len()]);
        let unit = stats::moments(&self.residuals, &ones).1;
        let of_row = |(&mean, &spread): (&f64, &f64)| {
            if target.warp.is_none() || unit == 0.0 {
                return spread / target.slope(inverse(mean));
            }
            let each =
                self.residuals.iter().map(|residual| inverse(mean + spread * residual / unit));
            stats::moments(&Vec::from_iter(each), &ones).1
        };
        estimates.means.iter().zip(&estimates.spreads).map(of_row).collect()
    }

    pub(super) fn validate(&self) -> Result<()> {
        check::count("the number of residuals", self.residuals.len(), 1, usize::MAX)?;
        check::non_negative("the function's variance", self.variance).map(drop)
    }
}

/// The means of equally likely slices of a distribution, each of several rows.
fn strata(values: &[f64], weights: &[f64]) -> Vec<f64> {
    let count = (values.len() / SHARED_BY).clamp(1, STRATA);
    let (sorted, mut means, mut below) =
        (stats::Sorted::new(values, weights), vec![0.0; count], 0.0);
    for (value, share) in sorted.values.iter().zip(&sorted.shares) {
        let above = share * count as f64;
        for (k, mean) in
            means.iter_mut().enumerate().take(above.ceil() as usize).skip(below as usize)
        {
            *mean += value * (above.min(k as f64 + 1.0) - f64::max(below, k as f64));
        }
        below = above;
    }
    means
}
