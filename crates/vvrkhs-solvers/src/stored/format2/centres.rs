//! The dense features of a process: a constant, and Nyström features on its centres (Williams and Seeger, 2001).

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::{Prepared, linalg};
use vvrkhs_kernels::{Kernel, Matrix, Result};

/// The share by which the variance at the centres is raised, which keeps their factor reproducible.
const CENTRE_NUGGET: f64 = 1e-11;
/// Of the prior on the constant.
const INTERCEPT_DEVIATION: f64 = 3.0;

#[derive(Debug, Clone)]
pub(super) struct Centres {
    kernel: Kernel,
    sections: Prepared,
    root: Cholesky,
}

/// Features of some rows, and for each the variance that they leave out.
#[derive(Debug, Clone)]
pub(super) struct Dense {
    pub(super) features: Matrix,
    pub(super) rests: Vec<f64>,
}

impl Centres {
    pub(super) fn new(kernel: &Kernel, centres: &Matrix) -> Result<Self> {
        let sections = kernel.prepare(centres);
        let raised = |i, j, value| if i == j { value * (1.0 + CENTRE_NUGGET) } else { value };
        let root = Cholesky::with_jitter(|| sections.gram(centres.view()).mapped(raised))?;
        Ok(Self { kernel: kernel.clone(), sections, root })
    }

    /// The Gram matrix of what the centres leave out.
    pub(super) fn rest(&self, x: &Matrix) -> Matrix {
        let (mut rest, mut whitened) =
            (self.kernel.prepare(x).gram(x.view()), self.sections.gram(x.view()));
        self.root.whiten_rows(&mut whitened);
        linalg::add_product(rest.mat_mut(), -1.0, whitened.mat(), whitened.t());
        rest
    }

    /// The constant comes first.
    pub(super) fn at(&self, x: &Matrix) -> Dense {
        let mut whitened = self.sections.gram(x.view());
        self.root.whiten_rows(&mut whitened);
        let rest = |(variance, row): (f64, &[f64])| (variance - linalg::dot(row, row)).max(0.0);
        let rests =
            self.kernel.diagonal(x).into_iter().zip(whitened.iter_rows()).map(rest).collect();
        let constant = Matrix::from_column(vec![INTERCEPT_DEVIATION; x.rows()]);
        Dense { features: linalg::beside(&constant, &whitened), rests }
    }
}
