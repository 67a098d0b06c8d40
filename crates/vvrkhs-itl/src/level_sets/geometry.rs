//! Coordinates in which the distance between rows says how unusual one is beside the other.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{check, linalg};
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Rounding, Sample};

use crate::defaults::isolation as defaults;

/// Each column in its own spread, and then how far a row breaks each linear relation that the columns keep.
#[derive(Debug, Clone)]
pub(crate) struct Geometry {
    pub(crate) centres: Vec<f64>,
    pub(crate) scales: Vec<f64>,
    /// Beyond it a coordinate grows as a logarithm, so that one long tail does not hide the other columns.
    pub(crate) softness: f64,
    /// A column for each relation, on the scaled inputs, and its usual value. Both are in the relation's own spread.
    pub(crate) relations: Matrix,
    pub(crate) usual: Vec<f64>,
    /// A relation that is off by less counts as kept.
    pub(crate) slack: f64,
}

impl Geometry {
    pub(super) fn learn(sample: &Sample, softness: f64, seed: u64) -> Result<Self> {
        let (mut centres, mut scales, mut amounts) = (Vec::new(), Vec::new(), Vec::new());
        for column in 0..sample.x.cols() {
            let values = sample.x.column(column);
            let (sorted, deviation) =
                (Sorted::new(&values, &sample.weights), stats::moments(&values, &sample.weights).1);
            let (median, of_middle) =
                (sorted.quantile(0.5), (sorted.quantile(0.75) - sorted.quantile(0.25)) / 1.349);
            let of_constant =
                defaults::LEAST_SPREAD * if median == 0.0 { 1.0 } else { median.abs() };
            // Half way between the two spreads ranked better than either.
            let scale = [of_middle.sqrt() * deviation.sqrt(), deviation]
                .into_iter()
                .find(|&scale| scale > 0.0);
            centres.push(Rounding::new(&values).outward(median));
            scales.push(scale.unwrap_or(of_constant).max(f64::MIN_POSITIVE));
            amounts.extend((sorted.values.len() > 2 && deviation > 0.0).then_some(column));
        }
        amounts.truncate(defaults::MOST_RELATED);
        let relations = Matrix::zeros(scales.len(), 0);
        Self { centres, scales, softness, relations, usual: Vec::new(), slack: defaults::SLACK }
            .with_relations(sample, &amounts, seed)
    }

    /// They are found on half of the rows, and must hold on the other half.
    fn with_relations(self, sample: &Sample, amounts: &[usize], seed: u64) -> Result<Self> {
        if amounts.len() < 2 || sample.rows() < defaults::LEAST_RELATED_ROWS {
            return Ok(self);
        }
        let (scaled, weights) =
            (linalg::select_columns(&self.scaled(&sample.x), amounts), &sample.weights);
        let (means, deviations): (Vec<f64>, Vec<f64>) =
            (0..amounts.len()).map(|k| stats::moments(&scaled.column(k), weights)).unzip();
        let standard = scaled.mapped(|_, k, value| (value - means[k]) / deviations[k].max(1e-100));
        let order = Random::new(seed).permutation(sample.rows());
        let (first, second) = order.split_at(order.len() / 2);
        let weighted =
            standard.select_rows(first).mapped(|k, _, value| value * weights[first[k]].sqrt());
        let directions = Eigen::new(&linalg::inner_products(weighted.mat()))?.vectors;
        let values = linalg::product(standard.select_rows(second).mat(), directions.mat());
        let weights = Vec::from_iter(second.iter().map(|&row| weights[row]));
        let (mut relations, mut usual) = (Vec::new(), Vec::new());
        for k in 0..amounts.len() {
            let (mean, spread) = stats::moments(&values.column(k), &weights);
            if spread * spread < defaults::RELATION_VARIANCE {
                let (spread, mut relation) =
                    (spread.max(defaults::LEAST_SPREAD), vec![0.0; self.scales.len()]);
                amounts.iter().enumerate().for_each(|(j, &column)| {
                    relation[column] = directions[(j, k)] / deviations[j].max(1e-100) / spread
                });
                usual.push(
                    mean / spread
                        + amounts
                            .iter()
                            .zip(&means)
                            .map(|(&column, mean)| relation[column] * mean)
                            .sum::<f64>(),
                );
                relations.push(relation);
            }
        }
        Ok(Self {
            relations: Matrix::from_fn(self.scales.len(), usual.len(), |column, k| {
                relations[k][column]
            }),
            usual,
            ..self
        })
    }

    fn scaled(&self, x: &Matrix) -> Matrix {
        x.mapped(|_, column, value| {
            ((value - self.centres[column]) / self.scales[column]).clamp(-1e100, 1e100)
        })
    }

    pub(super) fn apply(&self, x: &Matrix) -> Matrix {
        let scaled = self.scaled(x);
        let mut broken = linalg::product(scaled.mat(), self.relations.mat());
        broken.update(|_, k, value| {
            value - self.usual[k] - (value - self.usual[k]).clamp(-self.slack, self.slack)
        });
        linalg::beside(&scaled, &broken)
            .mapped(|_, _, value| self.softness * (value / self.softness).asinh())
    }

    /// Hands each relation's square to its columns, by how much each moved it from a neighbour's value.
    pub(super) fn squares_by_column(&self, row: &[f64], neighbour: &[f64]) -> Vec<f64> {
        let mut squares = Vec::from_iter(row.iter().zip(neighbour).map(|(a, b)| (a - b).powi(2)));
        let scaled = |value: f64| self.softness * (value / self.softness).sinh();
        for (k, square) in squares
            .split_off(self.scales.len())
            .into_iter()
            .enumerate()
            .filter(|(_, square)| *square > 0.0)
        {
            let moved = |column: usize| {
                (self.relations[(column, k)] * (scaled(row[column]) - scaled(neighbour[column])))
                    .powi(2)
            };
            let moves = Vec::from_iter((0..self.scales.len()).map(moved));
            linalg::add_scaled(
                &mut squares,
                square / moves.iter().sum::<f64>().max(f64::MIN_POSITIVE),
                &moves,
            );
        }
        squares
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let sound = [self.centres.len(), self.relations.rows()] == [self.scales.len(); 2]
            && self.usual.len() == self.relations.cols();
        check::require(
            sound,
            "the number of scales",
            self.scales.len(),
            "the centres and relations must fit them",
        )?;
        self.scales
            .iter()
            .chain([&self.softness, &self.slack])
            .try_for_each(|&value| check::positive("a scale", value).map(drop))
    }
}
