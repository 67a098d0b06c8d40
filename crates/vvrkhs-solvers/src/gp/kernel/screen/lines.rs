//! The few columns of a wide table that are lines of the target, by forward selection. Left to the kernel, their slopes would
//! be shrunk along with those of all idle columns.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, linalg, stats};

use super::Patterns;
use crate::defaults::learning::STRAIGHT;
use crate::defaults::screen::{ODDS, ROWS_PER_LINE, RULES};

/// Adds a feature for each of these `columns` that is chosen, from the rows that `is_seen`.
pub(super) fn add(
    (x, columns): (&Matrix, &[usize]),
    residuals: &[f64],
    is_seen: &[bool],
    patterns: &mut Patterns,
) {
    let rows = Vec::from_iter((0..x.rows()).filter(|&row| is_seen[row]));
    let ones = vec![1.0; rows.len()];
    let centred = |values: Vec<f64>| {
        let (mean, deviation) = stats::moments(&values, &ones);
        (Vec::from_iter(values.iter().map(|value| value - mean)), mean, deviation)
    };
    let of_column =
        |&column: &usize| (column, centred(rows.iter().map(|&row| x[(row, column)]).collect()));
    let mut candidates =
        Vec::from_iter(columns.iter().map(of_column).filter(|(_, (values, _, deviation))| {
            deviation.is_normal() && values.iter().all(|value| value.is_finite())
        }));
    let (mut left, ..) = centred(rows.iter().map(|&row| residuals[row]).collect());
    let bar = 2.0 * (ODDS * columns.len() as f64).ln();
    for _ in 0..RULES.min(rows.len() / ROWS_PER_LINE).min(candidates.len()) {
        // What is left of a column beside those chosen may be only rounding.
        let explained = |(_, (values, _, deviation)): &(usize, (Vec<f64>, f64, f64))| {
            linalg::dot(values, &left).powi(2)
                / (linalg::dot(values, values) + 1e-6 * deviation * deviation)
        };
        let best =
            stats::least(&Vec::from_iter(candidates.iter().map(|candidate| -explained(candidate))));
        let share = explained(&candidates[best]) / linalg::dot(&left, &left);
        if share.is_nan() || -(rows.len() as f64) * (1.0 - share).ln() < bar {
            return;
        }
        let (column, (values, mean, deviation)) = candidates.swap_remove(best);
        let slope = |of: &[f64]| linalg::dot(of, &values) / linalg::dot(&values, &values);
        let own = slope(&left);
        linalg::add_scaled(&mut left, -own, &values);
        for (_, (other, ..)) in &mut candidates {
            let shared = slope(other);
            linalg::add_scaled(other, -shared, &values);
        }
        let features = &mut patterns.features;
        features.maps.push(ColumnMap::Curve {
            column,
            phase: None,
            coordinate: features.dimension,
            knots: vec![mean],
            values: Matrix::zeros(1, 1),
            slopes: Matrix::from_column(vec![1.0 / deviation; 2]),
            gap: vec![0.0],
        });
        features.dimension += 1;
        features.bounds.push([-STRAIGHT, STRAIGHT]);
        patterns.variances.push((own * deviation).powi(2));
    }
}
