//! The units in which length scales are chosen.
//!
//! Inputs are never changed outside a kernel. Standardising is folded into its length scales, and
//! constant columns are left out of it, so a kernel that a model reports applies to raw rows.

use vvrkhs_kernels::internal::robust;
use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Kernel, KernelFamily, Matrix, Result};

#[derive(Debug, Clone)]
pub struct Scaling {
    width: usize,
    /// The columns that vary. The other fields have one entry for each of these.
    columns: Vec<usize>,
    centres: Vec<f64>,
    units: Vec<f64>,
    one_unit: bool,
}

impl Scaling {
    /// Each column in its own standard deviations or, if `one_unit`, all in one unit.
    pub fn new(x: &Matrix, weights: &[f64], one_unit: bool) -> Self {
        let of = if one_unit { stats::moments } else { robust::input_moments };
        let of_column = |c: usize| {
            let cells = x.column(c).into_iter().zip(weights.iter().copied());
            let (values, weights): (Vec<f64>, Vec<f64>) =
                cells.filter(|(value, _)| !value.is_nan()).unzip();
            if values.is_empty() { (0.0, 0.0) } else { of(&values, &weights) }
        };
        let moments: Vec<(f64, f64)> = (0..x.cols()).map(of_column).collect();
        let columns: Vec<usize> =
            (0..x.cols()).filter(|&c| one_unit || moments[c].1 > 0.0).collect();
        let pooled =
            moments.iter().fold(0.0, |norm: f64, m| norm.hypot(m.1)) / (x.cols() as f64).sqrt();
        let unit = |&c: &usize| {
            if !one_unit {
                moments[c].1
            } else if pooled > 0.0 {
                pooled
            } else {
                1.0
            }
        };
        let (centres, units) =
            (columns.iter().map(|&c| moments[c].0).collect(), columns.iter().map(unit).collect());
        Self { width: x.cols(), columns, centres, units, one_unit }
    }

    /// The number of columns that vary.
    pub fn dimension(&self) -> usize {
        self.columns.len()
    }

    /// The varying columns in these units.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        Matrix::from_fn(x.rows(), self.dimension(), |i, k| {
            (x[(i, self.columns[k])] - self.centres[k]) / self.units[k]
        })
    }

    /// The kernel of raw rows whose length scale in each varying column is `scale` units.
    pub fn kernel(&self, family: KernelFamily, scale: f64) -> Result<Kernel> {
        let scales: Vec<f64> = self.units.iter().map(|unit| unit * scale).collect();
        let kernel = match scales[..] {
            [] => Kernel::constant(1.0),
            [first, ..] if self.one_unit => family.member(first.into(), &vec![0.0; self.width]),
            _ => family.member(scales.into(), &self.centres),
        }?;
        if self.dimension() == self.width {
            Ok(kernel)
        } else {
            kernel.on_columns(self.columns.clone())
        }
    }

    /// The family's member with one length scale of `multiple` times the typical distance.
    pub fn isotropic(&self, family: KernelFamily, multiple: f64) -> Result<Kernel> {
        self.kernel(family, multiple * (self.dimension() as f64).sqrt())
    }

    /// The point about which inner products are taken.
    pub fn origin(&self) -> Vec<f64> {
        let mut origin = vec![0.0; self.width];
        if !self.one_unit {
            self.columns.iter().zip(&self.centres).for_each(|(&c, &centre)| origin[c] = centre);
        }
        origin
    }
}
