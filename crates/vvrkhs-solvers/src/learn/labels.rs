//! The likelihood of labels under a probit, as expectation propagation approximates it.
//!
//! Least squares would bend a kernel until it interpolates labels that are separable already.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::{Matrix, Result};

use crate::rows::{Counts, Sample};
use crate::sites::{LeftOut, Sites, sign};

pub(super) struct Labels<'a> {
    /// The factor that takes the kernel to the probit's units.
    pub(super) gain: f64,
    signs: Vec<f64>,
    counts: &'a Counts,
    /// Each stays as the last block with its row left it.
    sites: Sites,
}

impl<'a> Labels<'a> {
    pub(super) fn new(sample: &Sample, counts: &'a Counts, gain: f64) -> Self {
        let signs: Vec<f64> = sample.y.as_slice().iter().copied().map(sign).collect();
        Self { gain, sites: Sites::of_classes(&signs, counts), signs, counts }
    }

    /// Twice the gradient of a block's negative log likelihood in its Gram matrix. At settled sites that is the
    /// gradient of a regression on them (Seeger, 2005).
    pub(super) fn slopes(&mut self, rows: &[usize], gram: &Matrix) -> Result<Matrix> {
        // The sites were left by other blocks, so one round comes first.
        self.propagate(rows, gram)?;
        let (mut slopes, fits) = self.propagate(rows, gram)?;
        linalg::add_product(slopes.mat_mut(), -1.0 / self.gain, fits.mat(), fits.t());
        Ok(slopes)
    }

    /// Regresses on the block's sites and moves them. It gives that regression's inverse and coefficients.
    fn propagate(&mut self, rows: &[usize], gram: &Matrix) -> Result<(Matrix, Matrix)> {
        let (mut sites, gain) = (self.sites.select(rows), self.gain);
        let with_noise = || {
            let mut gram = gram.clone();
            linalg::add_diagonal(&mut gram, |i| sites.noises[i] / gain);
            gram
        };
        let inverse = Cholesky::with_jitter(with_noise)?.inverse();
        let fits = linalg::product(inverse.mat(), Matrix::from_column(sites.targets.clone()).mat());
        let without = |i: usize| {
            let variance = (gain / inverse[(i, i)] - sites.noises[i]).max(0.0);
            (sites.targets[i] - fits[(i, 0)] / inverse[(i, i)], variance)
        };
        let (means, variances) = (0..rows.len()).map(without).unzip();
        let signs = Vec::from_iter(rows.iter().map(|&row| self.signs[row]));
        sites.propagate(&signs, |_| 0.0, &self.counts.select(rows), &LeftOut { means, variances });
        self.sites.replace(rows, &sites);
        Ok((inverse, fits))
    }
}
