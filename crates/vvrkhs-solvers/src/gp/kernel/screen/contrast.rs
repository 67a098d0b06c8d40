//! Small differences of nearly equal columns. To follow one, each column's line would need a slope that its prior rules out.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::{ColumnMap, linalg, stats};
use vvrkhs_kernels::{Matrix, Result};

use super::Patterns;
use crate::defaults::screen::{CONTRAST_COLUMNS, MINOR_VARIANCES, ODDS, ROWS_PER_EFFECT};
use crate::gp::kernel::axis::Axis;

/// The principal components of the standardised numbers, from the largest down, each scaled to a variance of 1.
pub(super) struct Components {
    /// The first that has almost no variance.
    first_minor: usize,
    columns: Vec<usize>,
    means: Vec<f64>,
    /// With a row for each column, and for each row of the table.
    loadings: Matrix,
    scores: Matrix,
}

impl Components {
    /// Among the columns that have no gaps, and only if some are minor. In a wide table, a regression on them would fit
    /// chance, and leave the kernel nothing to learn from.
    pub(super) fn new<'a>(
        x: &Matrix,
        axes: impl Iterator<Item = &'a Axis>,
    ) -> Result<Option<Self>> {
        let (ones, mut columns, mut moments) = (vec![1.0; x.rows()], Vec::new(), Vec::new());
        for axis in axes.filter(|axis| axis.is_amount()) {
            let values = x.column(axis.column);
            let (mean, deviation) = stats::moments(&values, &ones);
            if deviation.is_normal() && !values.iter().any(|value| value.is_nan()) {
                columns.push(axis.column);
                moments.push((mean, deviation));
            }
        }
        if !(2..=CONTRAST_COLUMNS.min(x.rows() / ROWS_PER_EFFECT)).contains(&columns.len()) {
            return Ok(None);
        }
        let standardised = linalg::select_columns(x, &columns)
            .mapped(|_, c, value| (value - moments[c].0) / moments[c].1);
        let correlations =
            linalg::inner_products(standardised.mat()).mapped(|_, _, sum| sum / x.rows() as f64);
        let (Eigen { values, vectors }, [least, most]) =
            (Eigen::semidefinite(&correlations)?, MINOR_VARIANCES);
        let [rank, first_minor] =
            [least, most].map(|bound| values.partition_point(|&value| value > bound));
        let whitening =
            Matrix::from_fn(columns.len(), rank, |c, k| vectors[(c, k)] / values[k].sqrt());
        Ok((first_minor < rank).then(|| Self {
            first_minor,
            scores: linalg::product(standardised.mat(), whitening.mat()),
            loadings: whitening.mapped(|c, _, entry| entry / moments[c].1),
            means: moments.iter().map(|moment| moment.0).collect(),
            columns,
        }))
    }

    /// Adds the stepwise regression on them, if it takes a minor one. It is held near its range in training, since a row in
    /// which the columns disagree would take it very far.
    pub(super) fn add_contrast(
        &self,
        residuals: &[f64],
        is_seen: &[bool],
        patterns: &mut Patterns,
    ) {
        let seen = Vec::from_iter((0..residuals.len()).filter(|&row| is_seen[row]));
        let (mut left, mut slopes) =
            (Vec::from_iter(seen.iter().map(|&row| residuals[row])), vec![0.0; self.scores.cols()]);
        let scores = self.scores.select_rows(&seen).transposed();
        // What one sweep explains lets fainter components show in the next. The later a component, the less likely it is.
        for (k, scores) in (0..4).flat_map(|_| scores.iter_rows().enumerate()) {
            // White's (1980) variance, under which a few wild rows prove nothing.
            let variance =
                scores.iter().zip(&left).map(|(score, left)| (score * left).powi(2)).sum::<f64>();
            let (product, bar) = (linalg::dot(scores, &left), 2.0 * (ODDS * (k + 1) as f64).ln());
            if slopes[k] != 0.0 || product * product > bar * variance {
                let step = product / linalg::dot(scores, scores);
                slopes[k] += step;
                linalg::add_scaled(&mut left, -step, scores);
            }
        }
        if slopes[self.first_minor..].iter().all(|&slope| slope == 0.0) {
            return;
        }
        let fitted = || self.scores.iter_rows().map(|scores| linalg::dot(scores, &slopes));
        let (low, high) = (fitted().fold(0.0, f64::min), fitted().fold(0.0, f64::max));
        let features = &mut patterns.features;
        for (c, (&column, &mean)) in self.columns.iter().zip(&self.means).enumerate() {
            features.maps.push(ColumnMap::Curve {
                column,
                phase: None,
                coordinate: features.dimension,
                knots: vec![mean],
                values: Matrix::zeros(1, 1),
                slopes: Matrix::from_column(vec![linalg::dot(self.loadings.row(c), &slopes); 2]),
                gap: vec![0.0],
            });
        }
        features.dimension += 1;
        features.bounds.push([1.5 * low, 1.5 * high]);
        patterns.variances.push(1.0);
    }
}
