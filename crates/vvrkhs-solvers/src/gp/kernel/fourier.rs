//! The discrete Fourier transform, after Cooley and Tukey (1965).

use std::f64::consts::PI;

/// At each frequency, of values whose number is a power of 2 above 1.
pub(super) fn squared_magnitudes(values: Vec<f64>) -> Vec<f64> {
    let (size, unused) = (values.len(), values.len().leading_zeros() + 1);
    let mut real = Vec::from_iter((0..size).map(|k| values[k.reverse_bits() >> unused]));
    let (mut imaginary, mut turns) = (vec![0.0; size], vec![(0.0, 1.0)]);
    while turns.len() < size {
        let half = turns.len();
        for (real, imaginary) in real.chunks_mut(2 * half).zip(imaginary.chunks_mut(2 * half)) {
            let ((a, c), (b, d)) = (real.split_at_mut(half), imaginary.split_at_mut(half));
            for (k, &(sin, cos)) in turns.iter().enumerate() {
                let turned = [c[k] * cos - d[k] * sin, c[k] * sin + d[k] * cos];
                (c[k], d[k]) = (a[k] - turned[0], b[k] - turned[1]);
                (a[k], b[k]) = (a[k] + turned[0], b[k] + turned[1]);
            }
        }
        // The next stage's angles lie half way between these.
        let (step_sin, step_cos) = (PI / (2 * half) as f64).sin_cos();
        let refined = |(sin, cos): (f64, f64)| {
            [(sin, cos), (sin * step_cos + cos * step_sin, cos * step_cos - sin * step_sin)]
        };
        turns = turns.into_iter().flat_map(refined).collect();
    }
    real.iter()
        .zip(imaginary)
        .map(|(real, imaginary)| real * real + imaginary * imaginary)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_sums_that_define_it() {
        let values = Vec::from_iter((0..32).map(|k| f64::from(k * k % 11) - 4.0));
        for (frequency, found) in squared_magnitudes(values.clone()).into_iter().enumerate() {
            let sum = |along: fn(f64) -> f64| -> f64 {
                values
                    .iter()
                    .enumerate()
                    .map(|(k, value)| value * along(PI * (k * frequency) as f64 / 16.0))
                    .sum()
            };
            assert!((found - sum(f64::sin).powi(2) - sum(f64::cos).powi(2)).abs() < 1e-9);
        }
    }
}
