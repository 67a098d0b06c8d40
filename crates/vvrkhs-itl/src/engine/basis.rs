//! A finite basis of the functions of θ that a solution can contain.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::{Anchors, Error, Jet, Kernel, Matrix, MatrixView, Result};

/// Combinations ψ of the kernel's sections at the anchors and, with a crossing penalty, of their
/// derivatives there.
#[derive(Debug, Clone)]
pub(crate) struct Basis {
    pub(crate) kernel: Kernel,
    pub(crate) anchors: Matrix,
    /// One row for each section, then one for each derivative; one column for each ψ.
    pub(crate) combinations: Matrix,
    /// The share of the trace that the basis leaves out.
    pub(crate) error: f64,
}

/// The norm in which a basis is orthonormal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Norm {
    /// The kernel's; with `slopes` the derivatives are spanned too.
    Kernel { slopes: bool },
    /// The weighted mean square over the anchors.
    Anchors,
}

fn jets(kernel: &Kernel, at: &Matrix, anchors: &Matrix, part: fn(Jet) -> f64) -> Result<Matrix> {
    let jets = at
        .iter_rows()
        .flat_map(|x| anchors.iter_rows().map(move |z| kernel.jet(x, z, 0).map(part)));
    let values = jets.collect::<Option<Vec<f64>>>().ok_or_else(|| {
        Error::Unsupported(format!(
            "keeping order needs derivatives in θ, and the kernel {kernel} has none"
        ))
    })?;
    Matrix::new(at.rows(), anchors.rows(), values)
}

pub(crate) fn stacked(top: Matrix, bottom: &Matrix) -> Matrix {
    Matrix::from_fn(top.rows() + bottom.rows(), top.cols(), |i, j| {
        if i < top.rows() { top[(i, j)] } else { bottom[(i - top.rows(), j)] }
    })
}

impl Basis {
    /// Drops the directions whose eigenvalue is below `cutoff` times the largest.
    pub(crate) fn new(kernel: &Kernel, anchors: &Anchors, norm: Norm, cutoff: f64) -> Result<Self> {
        let (points, m) = (anchors.points(), anchors.count());
        let mut gram = kernel.gram(points, points)?;
        let mut balance = 1.0;
        if norm == (Norm::Kernel { slopes: true }) {
            let (mixed, second) = (
                jets(kernel, points, points, |jet| jet.dz)?,
                jets(kernel, points, points, |jet| jet.dxdz)?,
            );
            let trace = |matrix: &Matrix| (0..m).map(|j| matrix[(j, j)]).sum::<f64>();
            // Derivatives of a narrow kernel are large, and would push the values under the cutoff.
            balance = (trace(&gram) / trace(&second)).sqrt().min(1.0);
            gram = stacked(
                linalg::beside(&gram, &mixed),
                &linalg::beside(&mixed.transposed(), &second),
            );
        }
        let scale = |j: usize| match norm {
            Norm::Anchors => anchors.weights()[j].sqrt(),
            Norm::Kernel { .. } => {
                if j < m {
                    1.0
                } else {
                    balance
                }
            }
        };
        let all = Eigen::semidefinite(&gram.mapped(|i, j, value| scale(i) * value * scale(j)))?;
        let trace: f64 = all.values.iter().sum();
        let Eigen { values, vectors } = all.truncated(usize::MAX, cutoff);
        check::require(
            !values.is_empty(),
            "the kernel on θ",
            kernel,
            "it must not be 0 at every anchor",
        )?;
        let size = |k: usize| if norm == Norm::Anchors { values[k] } else { values[k].sqrt() };
        Ok(Self {
            kernel: kernel.clone(),
            anchors: points.clone(),
            combinations: vectors.mapped(|j, k, entry| scale(j) * entry / size(k)),
            error: (1.0 - values.iter().sum::<f64>() / trace).max(0.0),
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.combinations.cols()
    }

    fn combine(&self, sections: Matrix, at: &Matrix, derivative: fn(Jet) -> f64) -> Result<Matrix> {
        let all = match self.combinations.rows() > self.anchors.rows() {
            true => linalg::beside(&sections, &jets(&self.kernel, at, &self.anchors, derivative)?),
            false => sections,
        };
        Ok(product(all.mat(), self.combinations.mat()))
    }

    /// ψ(θ) for each row of `theta`.
    pub(crate) fn values(&self, theta: MatrixView<'_>) -> Result<Matrix> {
        check::size(
            "the dimension of θ",
            theta.cols(),
            self.anchors.cols(),
            "that of the anchors",
        )?;
        self.kernel.check_inputs("θ", theta)?;
        self.combine(self.kernel.prepare(&self.anchors).gram(theta), &theta.to_matrix(), |jet| {
            jet.dz
        })
    }

    /// ψ at each anchor and then, with `slopes`, ψ′ at each anchor.
    pub(crate) fn probes(&self, slopes: bool) -> Result<Matrix> {
        let values = self.values(self.anchors.view())?;
        if !slopes {
            return Ok(values);
        }
        let sections = jets(&self.kernel, &self.anchors, &self.anchors, |jet| jet.dx)?;
        Ok(stacked(values, &self.combine(sections, &self.anchors, |jet| jet.dxdz)?))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let (rows, m) = (self.combinations.rows(), self.anchors.rows());
        check::require(
            m > 0 && (rows == m || rows == 2 * m),
            "the size of the basis",
            rows,
            "it does not fit the anchors",
        )?;
        self.kernel.check_inputs("the anchors", self.anchors.view())
    }
}
