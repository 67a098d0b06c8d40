//! The prior on h: functions of the cells, in families whose variances the evidence sets.

use std::ops::Range;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Matrix, Result};

use super::cells::Cells;
use super::scores::at_cell;
use crate::defaults::shape::{self as defaults, FREEDOM, STUDENT_SCALE};
use crate::frozen::SCORE_CELLS;

/// The middle of a cell of the score.
fn score(cell: usize) -> f64 {
    at_cell(cell as f64 + 0.5)
}

/// ln(1 + t²/ν) for the Student's t that the score has before any row is seen.
fn log_excess(cell: usize) -> f64 {
    ((score(cell) / STUDENT_SCALE).powi(2) / FREEDOM).ln_1p()
}

/// The h that gives that distribution.
pub(super) fn mean(cells: &Cells) -> Vec<f64> {
    let of_score =
        |cell| 1.5 * (score(cell).powi(2) / 2.0).ln_1p() - (FREEDOM + 1.0) / 2.0 * log_excess(cell);
    (0..SCORE_CELLS).map(of_score).chain(cells.atoms.iter().map(|_| 0.0)).collect()
}

/// Functions whose weights share a variance.
#[derive(Clone)]
struct Family {
    functions: Range<usize>,
    /// What the variance is drawn to where the rows say little.
    usual: f64,
    variance: f64,
}

#[derive(Clone)]
pub(super) struct Basis {
    /// A row for each, over the cells of the score and then those of the target.
    pub(super) functions: Matrix,
    families: Vec<Family>,
}

/// Gaussian bumps on so many even centres, whose squares add up to about 1.
fn bumps(places: &[f64], [low, high]: [f64; 2], count: usize) -> Vec<Vec<f64>> {
    let width = (high - low) / (count - 1) as f64;
    let bump = |centre: f64| {
        let height =
            |place: &f64| 0.75 * (-0.5 * ((place.clamp(low, high) - centre) / width).powi(2)).exp();
        places.iter().map(height).collect()
    };
    stats::evenly(low, high, count).into_iter().map(bump).collect()
}

impl Basis {
    /// From families on the score and on the target, each with its usual variance.
    fn new(cells: &Cells, sides: [Vec<(Vec<Vec<f64>>, f64)>; 2]) -> Self {
        let (mut rows, mut families) = (Vec::new(), Vec::new());
        for (side, first) in sides.into_iter().zip([0, SCORE_CELLS]) {
            for (functions, usual) in
                side.into_iter().filter(|(functions, _)| !functions.is_empty())
            {
                families.push(Family {
                    functions: rows.len()..rows.len() + functions.len(),
                    usual,
                    variance: usual,
                });
                rows.extend(functions.into_iter().map(|function| (first, function)));
            }
        }
        let entry = |k: usize, cell: usize| {
            cell.checked_sub(rows[k].0).and_then(|cell| rows[k].1.get(cell)).copied().unwrap_or(0.0)
        };
        Self {
            functions: Matrix::from_fn(rows.len(), SCORE_CELLS + cells.count(), entry),
            families,
        }
    }

    /// Of the part that all rows share, and of the part that follows their features. This many observations are
    /// `seen` in each cell of the target.
    pub(super) fn both(cells: &Cells, seen: &[f64]) -> [Self; 2] {
        // A score's normal equivalent, in which a line moves the distribution and a square widens it.
        let normal = |cell| (FREEDOM * log_excess(cell)).sqrt().copysign(score(cell));
        let normals = Vec::from_iter((0..SCORE_CELLS).map(normal));
        let power = |most: f64, exponent: i32| {
            vec![Vec::from_iter(
                normals.iter().map(|z| z.clamp(-most, most).powi(exponent) / f64::from(exponent)),
            )]
        };
        let (last, total, mut below) = (cells.count() - 1, seen.iter().sum::<f64>(), 0.0);
        let rank = |count: &f64| {
            below += count;
            (below - count / 2.0) / total
        };
        let mut ranks = Vec::from_iter(seen.iter().map(rank));
        // The data end somewhere, so the empty outer cells are no news: they follow their neighbours.
        let inner = |cell: usize| cell.max(1).min(last - 1);
        ranks = (0..=last).map(|cell| ranks[inner(cell)]).collect();
        let places = Vec::from_iter((0..=last).map(|cell| inner(cell) as f64 / last as f64));
        let own = |cell: usize| {
            let follows = |other: usize| {
                other == cell || (inner(other) == cell && cells.atoms[cell].is_none())
            };
            Vec::from_iter((0..=last).map(|other| f64::from(follows(other))))
        };
        let (atoms, others): (Vec<usize>, Vec<usize>) =
            (1..last).partition(|&cell| cells.atoms[cell].is_some());
        let (holes, others): (Vec<usize>, Vec<usize>) =
            others.into_iter().partition(|&cell| seen[cell] == 0.0);
        let commonest =
            stats::largest(atoms.iter().map(|&cell| seen[cell]), defaults::MOVING_ATOMS);
        let commonest = commonest.into_iter().map(|k| own(atoms[k])).collect();
        let cell_numbers = Vec::from_iter((0..SCORE_CELLS).map(|cell| cell as f64));
        let [of_score, of_target, of_atom] = defaults::SHARED_VARIANCES;
        let shared = [
            vec![
                ([power(f64::MAX, 1), power(f64::MAX, 2)].concat(), of_score),
                (bumps(&normals, [-5.0, 5.0], 11), of_score),
                (
                    bumps(&cell_numbers, [0.0, SCORE_CELLS as f64 - 1.0], SCORE_CELLS * 2 / 3),
                    of_target,
                ),
            ],
            vec![
                (bumps(&places, [0.0, 1.0], 10), of_target),
                (others.into_iter().map(own).collect(), of_target),
                (holes.into_iter().map(own).collect(), of_atom),
                (atoms.into_iter().map(own).collect(), of_atom),
            ],
        ];
        let usual = defaults::MOVING_VARIANCE;
        let trend =
            ranks.iter().map(|rank| stats::normal_quantile(rank.clamp(0.005, 0.995))).collect();
        let moving = [
            vec![
                (power(3.0, 1), usual),
                (power(3.0, 2), usual),
                (bumps(&normals, [-2.4, 2.4], 6), usual),
            ],
            vec![(vec![trend], usual), (bumps(&ranks, [0.0, 1.0], 7), usual), (commonest, usual)],
        ];
        [shared, moving].map(|sides| Self::new(cells, sides))
    }

    fn variances(&self) -> Vec<f64> {
        self.families
            .iter()
            .flat_map(|family| family.functions.clone().map(|_| family.variance))
            .collect()
    }
}

/// The weight of each feature on each function of a basis.
pub(super) struct Block {
    pub(super) basis: Basis,
    /// The features are orthogonal, with these sums of squares.
    spectrum: Vec<f64>,
    pub(super) weights: Matrix,
}

/// A block's posterior covariance, if every row had the mean information: a Kronecker product, and so easily diagonalised.
pub(super) struct Posterior {
    vectors: Matrix,
    /// The same, times the prior's deviations.
    axes: Matrix,
    /// For each feature and axis.
    deviations: Matrix,
}

impl Posterior {
    /// The change of the weights for a step in standard coordinates.
    pub(super) fn step(&self, standard: &[f64]) -> Matrix {
        let scaled = self
            .deviations
            .mapped(|p, q, deviation| deviation * standard[p * self.axes.cols() + q]);
        product(scaled.mat(), self.axes.t())
    }

    /// The gradient in those coordinates.
    pub(super) fn standard(&self, gradient: &Matrix) -> Vec<f64> {
        let rotated = product(gradient.mat(), self.axes.mat());
        rotated.mapped(|p, q, slope| slope * self.deviations[(p, q)]).into_vec()
    }
}

impl Block {
    pub(super) fn new(basis: Basis, spectrum: Vec<f64>) -> Self {
        Self { weights: Matrix::zeros(spectrum.len(), basis.functions.rows()), basis, spectrum }
    }

    /// Of the basis, from one observation's `information` on the cells.
    fn curvature(&self, information: &Matrix) -> Matrix {
        let functions = &self.basis.functions;
        product(product(functions.mat(), information.mat()).mat(), functions.t())
    }

    fn posterior_from(&self, curvature: &Matrix) -> Result<Posterior> {
        let roots = Vec::from_iter(self.basis.variances().into_iter().map(f64::sqrt));
        let Eigen { values, vectors } =
            Eigen::new(&curvature.mapped(|a, b, entry| roots[a] * entry * roots[b]))?;
        let deviation =
            |p: usize, q: usize| (1.0 + self.spectrum[p] * values[q].max(0.0)).sqrt().recip();
        Ok(Posterior {
            axes: vectors.mapped(|k, _, entry| roots[k] * entry),
            deviations: Matrix::from_fn(self.spectrum.len(), roots.len(), deviation),
            vectors,
        })
    }

    pub(super) fn posterior(&self, information: &Matrix) -> Result<Posterior> {
        self.posterior_from(&self.curvature(information))
    }

    /// The prior's cost at these weights, and its gradient.
    pub(super) fn penalty(&self, weights: &Matrix) -> (f64, Matrix) {
        let variances = self.basis.variances();
        let gradient = weights.mapped(|_, k, weight| weight / variances[k]);
        (linalg::dot(gradient.as_slice(), weights.as_slice()) / 2.0, gradient)
    }

    /// MacKay's (1992) updates of the variances, on the quadratic that has the loss's `gradient` at the weights.
    pub(super) fn learn_variances(
        &mut self,
        information: &Matrix,
        gradient: &Matrix,
    ) -> Result<()> {
        let curvature = self.curvature(information);
        let pull = product(self.weights.mat(), curvature.mat())
            .mapped(|p, k, entry| self.spectrum[p] * entry - gradient[(p, k)]);
        for _ in 0..defaults::VARIANCE_UPDATES {
            let posterior = self.posterior_from(&curvature)?;
            let weights = posterior.step(&posterior.standard(&pull));
            let determined =
                |q| posterior.deviations.iter_rows().map(|row| 1.0 - row[q] * row[q]).sum::<f64>();
            let determined = Vec::from_iter((0..curvature.rows()).map(determined));
            for Family { functions, usual, variance } in &mut self.basis.families {
                let (mut squares, mut freedom) =
                    (defaults::VARIANCE_FREEDOM * *usual, defaults::VARIANCE_FREEDOM);
                for k in functions.clone() {
                    squares += weights.iter_rows().map(|row| row[k] * row[k]).sum::<f64>();
                    freedom += posterior
                        .vectors
                        .row(k)
                        .iter()
                        .zip(&determined)
                        .map(|(u, share)| u * u * share)
                        .sum::<f64>();
                }
                *variance = (squares / freedom).min(defaults::MOST_VARIANCE);
            }
        }
        Ok(())
    }

    /// What the last family adds to h, at the first feature. In the shared part those are the point masses, if there are any.
    pub(super) fn last_family(&self) -> Vec<f64> {
        let Basis { functions, families } = &self.basis;
        let mut sum = vec![0.0; functions.cols()];
        for k in families[families.len() - 1].functions.clone() {
            linalg::add_scaled(&mut sum, self.weights[(0, k)], functions.row(k));
        }
        sum
    }

    pub(super) fn squared_norm(&self) -> f64 {
        linalg::dot(self.weights.as_slice(), self.weights.as_slice())
    }

    /// The geometric mean of the families' variances.
    pub(super) fn typical_variance(&self) -> f64 {
        let families = &self.basis.families;
        (families.iter().map(|family| family.variance.ln()).sum::<f64>() / families.len() as f64)
            .exp()
    }
}
