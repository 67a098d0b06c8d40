//! Finite sums of eigenfunctions, whose norms and distances have closed forms.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use vvrkhs_kernels::{Matrix, MatrixView, Result};

use super::basis::{TaskBasis, eigenfunction, eigenvalue};
use crate::{Norms, check};

/// A function of a [`Problem`](super::Problem) that is known exactly, such as f_ρ or f_λ.
#[derive(Clone, Debug)]
pub struct Series {
    basis: Arc<TaskBasis>,
    terms: Vec<Term>,
}

/// The `frequency`-th eigenfunction of min(x,z), with a coefficient for each eigenvector of B.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub frequency: usize,
    pub coefficients: Vec<f64>,
}

impl Series {
    pub(super) fn new(basis: Arc<TaskBasis>, terms: Vec<Term>) -> Self {
        Self { basis, terms }
    }

    /// The values at one column of inputs from 0 to 1, with a column for each task.
    pub fn values<'a>(&self, inputs: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let inputs = unit_inputs(inputs.into())?;
        let values = inputs.iter().flat_map(|&x| self.at(x)).collect();
        Matrix::new(inputs.len(), self.basis.tasks(), values)
    }

    /// Its size in both norms.
    pub fn norms(&self) -> Norms {
        let rkhs = self.filtered(|sigma| sigma.sqrt().recip()).l2_norm();
        Norms { rkhs, l2: self.l2_norm() }
    }

    /// The exact distance to a fit Σᵢ K(·,xᵢ)cᵢ, given by its values `fitted` at those `inputs`.
    ///
    /// Such a fit is zero at 0, linear between the inputs and constant after the last, so those
    /// values determine it. For any other fit use [`l2_distance`](Self::l2_distance).
    pub fn distance_to_expansion<'a, 'b>(
        &self,
        inputs: impl Into<MatrixView<'a>>,
        fitted: impl Into<MatrixView<'b>>,
    ) -> Result<Norms> {
        let inputs = unit_inputs(inputs.into())?;
        let fitted = self.checked_outputs("fitted", fitted.into(), inputs.len())?;
        let mut knots = vec![(0.0, vec![0.0; self.basis.tasks()])];
        knots.extend(
            inputs.iter().enumerate().map(|(i, &x)| (x, self.basis.coordinates(fitted.row(i)))),
        );
        knots.sort_by(|a, b| a.0.total_cmp(&b.0));
        knots.dedup_by(|a, b| a.0 == b.0);
        knots.push((1.0, knots[knots.len() - 1].1.clone()));

        // With p the fit, ⟨p, f⟩_K = ∫ p′ᵀB⁻¹f′ and ⟨p, f⟩_ρ = ⟨p, L_K f⟩_K.
        let smoothed = self.filtered(|sigma| sigma);
        let truth: Vec<_> =
            knots.iter().map(|(x, _)| (self.coordinates(*x), smoothed.coordinates(*x))).collect();
        let own = self.norms();
        let (mut rkhs, mut l2) = (own.rkhs.powi(2), own.l2.powi(2));
        for (knot, truth) in knots.windows(2).zip(truth.windows(2)).filter(|(k, _)| k[1].0 > k[0].0)
        {
            let width = knot[1].0 - knot[0].0;
            for (q, b) in self.basis.eigenvalues.iter().enumerate() {
                let (left, right) = (knot[0].1[q], knot[1].1[q]);
                let weight = (right - left) / (width * b);
                rkhs += weight * (right - left - 2.0 * (truth[1].0[q] - truth[0].0[q]));
                l2 += width * (left * left + left * right + right * right) / 3.0;
                l2 -= 2.0 * weight * (truth[1].1[q] - truth[0].1[q]);
            }
        }
        Ok(Norms { rkhs: rkhs.max(0.0).sqrt(), l2: l2.max(0.0).sqrt() })
    }

    /// The L² distance to any predictor, by the midpoint rule on 4,096 inputs.
    pub fn l2_distance(&self, predict: impl FnOnce(&Matrix) -> Result<Matrix>) -> Result<f64> {
        const POINTS: usize = 4096;
        let grid = Matrix::from_fn(POINTS, 1, |i, _| (i as f64 + 0.5) / POINTS as f64);
        let predictions = self.checked_outputs("predictions", (&predict(&grid)?).into(), POINTS)?;
        let truth = self.values(&grid)?;
        let squares =
            truth.as_slice().iter().zip(predictions.as_slice()).map(|(a, b)| (a - b).powi(2));
        Ok((squares.sum::<f64>() / POINTS as f64).sqrt())
    }

    /// φ(L_K) applied to this function.
    pub(super) fn filtered(&self, phi: impl Fn(f64) -> f64) -> Self {
        let mut terms = self.terms.clone();
        for term in &mut terms {
            for (coefficient, b) in term.coefficients.iter_mut().zip(&self.basis.eigenvalues) {
                *coefficient *= phi(eigenvalue(term.frequency) * b);
            }
        }
        Self::new(self.basis.clone(), terms)
    }

    pub(super) fn at(&self, x: f64) -> Vec<f64> {
        self.basis.outputs(&self.coordinates(x))
    }

    /// An upper bound on every |f_j(x)|: the maximum on a grid, plus a Lipschitz term for the points between.
    pub(super) fn sup_bound(&self) -> f64 {
        const CELLS: u32 = 512;
        let middles = (0..CELLS).map(|i| (f64::from(i) + 0.5) / f64::from(CELLS));
        let on_grid = middles.flat_map(|x| self.at(x)).map(f64::abs).fold(0.0, f64::max);
        let slope = |term: &Term| {
            let amplitudes = self.basis.outputs(&term.coefficients).into_iter().map(f64::abs);
            SQRT_2 * amplitudes.fold(0.0, f64::max) / eigenvalue(term.frequency).sqrt()
        };
        on_grid + self.terms.iter().map(slope).sum::<f64>() / f64::from(2 * CELLS)
    }

    fn l2_norm(&self) -> f64 {
        self.terms.iter().flat_map(|term| &term.coefficients).map(|c| c * c).sum::<f64>().sqrt()
    }

    fn coordinates(&self, x: f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.basis.tasks()];
        for term in &self.terms {
            let wave = eigenfunction(term.frequency, x);
            sums.iter_mut().zip(&term.coefficients).for_each(|(sum, c)| *sum += c * wave);
        }
        sums
    }

    fn checked_outputs(&self, name: &str, outputs: MatrixView, rows: usize) -> Result<Matrix> {
        check::size(
            &format!("the number of rows of {name}"),
            outputs.rows(),
            rows,
            "that of the inputs",
        )?;
        check::size(
            &format!("the number of columns of {name}"),
            outputs.cols(),
            self.basis.tasks(),
            "the number of tasks",
        )?;
        check::finite(name, outputs)?;
        Ok(outputs.to_matrix())
    }
}

fn unit_inputs(inputs: MatrixView) -> Result<Vec<f64>> {
    check::size("the number of columns of inputs", inputs.cols(), 1, "the problem's")?;
    check::entries("inputs", inputs, "each must be from 0 to 1", |x| (0.0..=1.0).contains(&x))?;
    Ok(inputs.to_matrix().into_vec())
}
