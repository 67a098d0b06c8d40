//! Rows that were entered again with slightly different inputs, as by jitter or by rounding twice.
//!
//! Such a row has the very target of its original, which a process would take for proof that there is no noise.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel, robust, stats};
use vvrkhs_kernels::{ColumnKind, Matrix};

use super::sample::{Sample, compare};
use crate::defaults::near_copies::{CONTRAST, LEAST_SHARE, MOST, PROBES};

impl Sample {
    /// This canonical sample, with each near copy merged into its original as an exact one would be.
    pub(super) fn without_near_copies(mut self, seed: u64) -> Self {
        let mut order = Vec::from_iter(0..self.rows());
        order.sort_by(|&a, &b| compare(self.y.row(a), self.y.row(b)));
        let runs = || order.chunk_by(|&a, &b| compare(self.y.row(a), self.y.row(b)).is_eq());
        let tied: usize = runs().map(<[usize]>::len).filter(|&count| count > 1).sum();
        if (tied as f64) < LEAST_SHARE * self.rows() as f64 || self.rows() <= MOST {
            return self;
        }
        let points = self.in_deviations();
        let Some(radius) = self.radius_of_copies(&points, seed) else { return self };

        // Copies are close along any direction, so few rows stand between them there.
        let mut random = Random::new(seed);
        let direction = Vec::from_iter((0..points.cols()).map(|_| random.normal()));
        let places = Vec::from_iter(points.iter_rows().map(|row| linalg::dot(row, &direction)));
        for mut run in runs().map(<[usize]>::to_vec) {
            run.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
            let mut originals: Vec<usize> = Vec::new();
            for row in run {
                let is_near = |&&other: &&usize| distance(&points, row, other) <= radius;
                match originals.iter().rev().take(MOST * MOST).find(is_near) {
                    Some(&original) => {
                        let inputs = self.x.row(original).to_vec();
                        self.x.row_mut(row).copy_from_slice(&inputs);
                    }
                    None => originals.push(row),
                }
            }
        }
        self.canonical()
    }

    /// The inputs in their own deviations. Another category or time, or a gap beside a value, is far in any case.
    fn in_deviations(&self) -> Matrix {
        let (mut points, some) = (self.x.clone(), self.subset(PROBES * MOST, 0).x);
        let moments = |column: usize| {
            let mut values = some.column(column);
            values.retain(|value| !value.is_nan());
            let is_amount = self.kind(column) != ColumnKind::Category && self.time != Some(column);
            (is_amount && !values.is_empty())
                .then(|| robust::input_moments(&values, &vec![1.0; values.len()]))
                .filter(|moments| moments.1 > 0.0)
        };
        let moments = Vec::from_iter((0..points.cols()).map(moments));
        points.update(|_, column, value| match moments[column] {
            Some((mean, deviation)) if !value.is_nan() => (value - mean) / deviation,
            // Any scramble of the bits will do.
            _ => (value.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) % 1_000_003) as f64,
        });
        points
    }

    /// If many rows lie in tight clusters of one target, a distance between those within a cluster and those out of it.
    fn radius_of_copies(&self, points: &Matrix, seed: u64) -> Option<f64> {
        let probes = Random::new(seed).subset(self.rows(), PROBES);
        let of_probe = |k: usize| {
            let apart = |other: usize| distance(points, probes[k], other);
            let mut nearest = stats::largest((0..self.rows()).map(|other| -apart(other)), MOST);
            nearest.sort_by(|&a, &b| apart(a).total_cmp(&apart(b)));
            let agrees =
                |pair: &&[usize]| compare(self.y.row(pair[0]), self.y.row(probes[k])).is_eq();
            let steps = nearest.windows(2).take_while(agrees);
            let mut steps = steps.map(|pair| [apart(pair[0]), apart(pair[1])]);
            let step =
                steps.find(|[within, out]| *within > 0.0 && CONTRAST * within < out.min(1.0));
            step.map(|[within, _]| within * CONTRAST.sqrt())
        };
        let mut radii = Vec::from_iter(parallel::map(probes.len(), of_probe).into_iter().flatten());
        radii.sort_by(f64::total_cmp);
        (radii.len() as f64 >= LEAST_SHARE * probes.len() as f64).then(|| radii[radii.len() / 2])
    }
}

/// The root mean square of the differences.
fn distance(points: &Matrix, a: usize, b: usize) -> f64 {
    let squares = points.row(a).iter().zip(points.row(b)).map(|(a, b)| (a - b) * (a - b));
    (squares.sum::<f64>() / points.cols() as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows_left(x: Matrix, y: Vec<f64>) -> usize {
        let weights = vec![1.0; y.len()];
        Sample::new(x, Matrix::from_column(y), weights).canonical().without_near_copies(0).rows()
    }

    #[test]
    fn jittered_rows_merge_and_neighbours_of_one_class_do_not() {
        let mut random = Random::new(0);
        let originals = Matrix::from_fn(200, 3, |_, _| random.uniform());
        let x = Matrix::from_fn(800, 3, |i, c| originals[(i / 4, c)] + 1e-3 * random.normal());
        let left = rows_left(x, (0..800).map(|i| f64::from(i / 4 % 2)).collect());
        assert!((195..=205).contains(&left), "{left}");

        for columns in [1, 2] {
            let x = Matrix::from_fn(3000, columns, |_, _| random.uniform());
            let y = x.iter_rows().map(|row| f64::from(row[0] > 0.5)).collect();
            assert_eq!(rows_left(x, y), 3000);
        }
    }
}
