//! Ways to apply H = (gG + I)⁻¹ for a weighted Gram matrix G and a gain g. H maps targets to
//! residuals.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, dot, product};
use vvrkhs_kernels::{Matrix, Result};

pub(super) enum Inverse<'a> {
    /// From eigenpairs of G. Directions that they do not span count as eigenvalue 0.
    Spectral(&'a Eigen, f64),
    /// With the factor's inverse, if entries will be read.
    Cholesky(Cholesky, Option<Matrix>),
    /// For G ≈ FFᵀ, from a factor of FᵀF + I/g. It has no entries.
    Woodbury(&'a Matrix, Cholesky),
    Identity,
}

impl Inverse<'_> {
    /// H = `rest` I + U diag(`factors`) Uᵀ. With every eigenpair there is no subtraction, which
    /// would lose the small residuals of a near interpolation.
    fn spectrum(eigen: &Eigen, gain: f64) -> (f64, Vec<f64>) {
        let rest = f64::from(eigen.values.len() < eigen.vectors.rows());
        (rest, eigen.values.iter().map(|value| 1.0 / (1.0 + gain * value) - rest).collect())
    }

    pub(super) fn apply(&self, rhs: &Matrix) -> Matrix {
        let plus_product = |rest: f64, basis: &Matrix, scale: f64, weights: &Matrix| {
            let mut result = rhs.mapped(|_, _, value| rest * value);
            linalg::add_product(result.mat_mut(), scale, basis.mat(), weights.mat());
            result
        };
        match self {
            Self::Spectral(eigen, gain) => {
                let (rest, factors) = Self::spectrum(eigen, *gain);
                let mut weights = product(eigen.vectors.t(), rhs.mat());
                weights.update(|k, _, value| factors[k] * value);
                plus_product(rest, &eigen.vectors, 1.0, &weights)
            }
            Self::Cholesky(factor, _) => factor.solve(rhs.clone()),
            Self::Woodbury(features, core) => {
                plus_product(1.0, features, -1.0, &core.solve(product(features.t(), rhs.mat())))
            }
            Self::Identity => rhs.clone(),
        }
    }

    fn entries(&self) -> Box<dyn Fn(usize, usize) -> f64 + '_> {
        match self {
            Self::Spectral(eigen, gain) => {
                let (rest, factors) = Self::spectrum(eigen, *gain);
                Box::new(move |i, j| {
                    let terms = eigen.vectors.row(i).iter().zip(eigen.vectors.row(j)).zip(&factors);
                    rest * f64::from(i == j)
                        + terms.map(|((a, b), factor)| a * b * factor).sum::<f64>()
                })
            }
            Self::Cholesky(_, Some(root)) => {
                Box::new(|i, j| dot(&root.row(i)[i.max(j)..], &root.row(j)[i.max(j)..]))
            }
            _ => Box::new(|i, j| f64::from(i == j)),
        }
    }
}

/// H for a model that also has unpenalised intercepts, whose design matrix is E.
pub(super) struct Smoother<'a> {
    inverse: Inverse<'a>,
    /// The Cholesky factor L of EᵀHE, and HEL⁻ᵀ.
    schur: Cholesky,
    directions: Matrix,
}

impl<'a> Smoother<'a> {
    pub(super) fn new(inverse: Inverse<'a>, design: &Matrix) -> Result<Self> {
        let mut directions = inverse.apply(design);
        let schur = Cholesky::with_jitter(|| product(design.t(), directions.mat()))?;
        schur.whiten_rows(&mut directions);
        Ok(Self { inverse, schur, directions })
    }

    pub(super) fn jitter(&self) -> f64 {
        if let Inverse::Cholesky(factor, _) = &self.inverse { factor.jitter() } else { 0.0 }
    }

    /// The residuals, and the intercepts.
    pub(super) fn fit(&self, targets: &Matrix) -> (Matrix, Matrix) {
        let (mut residuals, mut intercepts) =
            (self.inverse.apply(targets), product(self.directions.t(), targets.mat()));
        linalg::add_product(residuals.mat_mut(), -1.0, self.directions.mat(), intercepts.mat());
        self.schur.solve_upper(intercepts.mat_mut());
        (residuals, intercepts)
    }

    /// How residual i depends on target j.
    pub(super) fn entries(&self) -> impl Fn(usize, usize) -> f64 + '_ {
        let entry = self.inverse.entries();
        move |i, j| entry(i, j) - dot(self.directions.row(i), self.directions.row(j))
    }

    /// The change from prior to posterior covariance between the columns of covariances with the rows,
    /// given each column's row of the intercepts' design.
    pub(super) fn covariance_change(&self, covariances: &Matrix, mut design: Matrix) -> Matrix {
        self.schur.whiten_rows(&mut design);
        linalg::add_product(design.mat_mut(), -1.0, covariances.t(), self.directions.mat());
        let mut change = linalg::inner_products(design.t());
        linalg::add_product(
            change.mat_mut(),
            -1.0,
            covariances.t(),
            self.inverse.apply(covariances).mat(),
        );
        change
    }

    /// Its diagonal alone.
    pub(super) fn variance_change(&self, covariances: &Matrix, mut design: Matrix) -> Vec<f64> {
        self.schur.whiten_rows(&mut design);
        linalg::add_product(design.mat_mut(), -1.0, covariances.t(), self.directions.mat());
        let mut change: Vec<f64> = design.iter_rows().map(|row| dot(row, row)).collect();
        for (a, b) in covariances.iter_rows().zip(self.inverse.apply(covariances).iter_rows()) {
            (0..change.len()).for_each(|k| change[k] -= a[k] * b[k]);
        }
        change
    }
}
