//! What the error bounds need to know of a matrix-valued kernel.

use super::{Form, OperatorKernel, Term};
use crate::internal::eigen::Eigen;
use crate::internal::linalg;
use crate::{Kernel, Matrix};

impl OperatorKernel {
    /// κ, the largest |K_ij(x, x)|^½ over all inputs, where it is known.
    pub fn kappa(&self) -> Option<f64> {
        Some(self.peak()?.as_slice().iter().fold(0.0, |most: f64, v| most.max(v.abs())).sqrt())
    }

    /// The largest operator norm of K(x, x) over all inputs, where it is known.
    pub fn operator_norm(&self) -> Option<f64> {
        Some(Eigen::new(&self.peak()?).ok()?.values[0])
    }

    /// The largest Frobenius norm of K(x, x) over all inputs, where it is known.
    pub fn frobenius_norm(&self) -> Option<f64> {
        self.peak().map(|peak| linalg::dot(peak.as_slice(), peak.as_slice()).sqrt())
    }

    /// Whether its functions approximate every continuous one on any compact set, if that is known
    /// (Caponnetto, Micchelli, Pontil and Ying, 2008).
    pub fn is_universal(&self) -> Option<bool> {
        let all = |parts: Vec<Option<bool>>| {
            if parts.contains(&Some(false)) {
                Some(false)
            } else {
                (!parts.contains(&None)).then_some(true)
            }
        };
        match &*self.0 {
            Form::Separable { kernel, coupling } => {
                let rank = Eigen::new(&coupling.correlations())
                    .ok()?
                    .truncated(usize::MAX, 1e-12)
                    .values
                    .len();
                let present = (0..self.tasks()).all(|j| coupling.matrix()[(j, j)] > 0.0);
                all(vec![kernel.is_universal(), Some(present && rank == self.tasks())])
            }
            Form::Diagonal { kernels } => all(kernels.iter().map(Kernel::is_universal).collect()),
            Form::CurlFree { dimension, .. } => Some(*dimension == 1),
            Form::DivergenceFree { .. } => Some(false),
            Form::Sum { terms } if terms.iter().any(|term| term.is_universal() == Some(true)) => {
                Some(true)
            }
            Form::Sum { .. } => {
                let finite =
                    |term: &Term<'_>| matches!(term, Term::Separable(k, _) if k.is_polynomial());
                self.terms().iter().all(finite).then_some(false)
            }
            Form::Custom(_) => None,
        }
    }

    /// A matrix that K(x, x) never exceeds. Bounded built-in kernels equal it everywhere.
    pub(super) fn peak(&self) -> Option<Matrix> {
        let mut peak = Matrix::zeros(self.tasks(), self.tasks());
        for term in self.terms() {
            match term {
                Term::Separable(kernel, coupling) => {
                    linalg::add_scaled(
                        peak.as_mut_slice(),
                        kernel.supremum()?,
                        coupling.matrix().as_slice(),
                    );
                }
                Term::Single(kernel, task) => peak[(task, task)] += kernel.supremum()?,
                Term::Field(field) => {
                    let origin = vec![0.0; self.tasks()];
                    linalg::add_diagonal(&mut peak, |a| field.entry(1.0, &origin, &origin, a, a));
                }
                Term::Custom(_) => return None,
            }
        }
        Some(peak)
    }
}
