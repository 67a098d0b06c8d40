//! A length scale for rows without a target, from the bandwidth of a kernel density estimate by
//! likelihood cross-validation (Duin, 1976).

use vvrkhs_kernels::internal::{Prepared, stats};

use super::scaling::Scaling;
use crate::defaults::density::{BANDWIDTHS, ROWS, widening};
use crate::rows::Sample;

/// The length scale, in the scaling's units.
pub(super) fn length_scale(sample: &Sample, scaling: &Scaling, seed: u64) -> f64 {
    let some = sample.subset(ROWS, seed);
    let points = scaling.apply(&some.x);
    // A column of two values has no density, and would reward ever narrower kernels.
    let is_continuous =
        |&c: &usize| stats::Sorted::new(&points.column(c), &some.weights).values.len() > 2;
    let dimension = (0..points.cols()).filter(is_continuous).count() as f64;
    let apart =
        |i: usize, j: usize| some.groups.as_ref().map_or(i != j, |groups| groups[i] != groups[j]);
    let squares = Prepared::squared_distances(&points).gram(points.view());
    let cost = |&width: &f64| {
        let log_density = |(i, row): (usize, &[f64])| {
            let others = || (0..row.len()).filter(|&j| apart(i, j));
            let nearest = others().map(|j| row[j]).fold(1e6, f64::min);
            let exponent = |j: usize| (nearest - row[j]) / (2.0 * width * width);
            let near = others().filter(|&j| exponent(j) > -12.0);
            let sum: f64 = near.map(|j| some.weights[j] * exponent(j).exp()).sum();
            sum.max(1e-300).ln() - nearest / (2.0 * width * width) - dimension * width.ln()
        };
        let log_densities: Vec<f64> = squares.iter_rows().enumerate().map(log_density).collect();
        -stats::mean(&log_densities, &some.weights)
    };
    let widths = BANDWIDTHS.values();
    let best = || widths[stats::least(&widths.iter().map(cost).collect::<Vec<_>>())];
    widening(dimension) * if some.rows() < 3 { 1.0 } else { best() }
}
