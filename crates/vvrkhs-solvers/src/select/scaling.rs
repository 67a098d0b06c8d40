//! The units in which length scales are chosen.
//!
//! Inputs are never changed outside a kernel. Standardising is folded into its length scales, and
//! constant columns are left out of it, so a kernel that a model reports applies to raw rows.

use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{Warp, robust};
use vvrkhs_kernels::{Kernel, KernelFamily, Matrix, Result};

#[derive(Debug, Clone)]
pub struct Scaling {
    width: usize,
    /// The columns that vary. The other fields have one entry for each of these.
    columns: Vec<usize>,
    warps: Option<Vec<Warp>>,
    centres: Vec<f64>,
    units: Vec<f64>,
    one_unit: bool,
}

impl Scaling {
    /// Each column in its own standard deviations or, if `one_unit`, all in one unit.
    pub fn new(x: &Matrix, weights: &[f64], one_unit: bool) -> Self {
        let of = if one_unit { stats::moments } else { robust::input_moments };
        let moments: Vec<(f64, f64)> = (0..x.cols()).map(|c| of(&x.column(c), weights)).collect();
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
        Self { width: x.cols(), columns, warps: None, centres, units, one_unit }
    }

    /// As [`Scaling::new`] after compressing the long tail of each skewed column, if there is one.
    pub fn unskewed(x: &Matrix, weights: &[f64]) -> Option<Self> {
        let mut scaling = Self::new(x, weights, false);
        let mut warps = Vec::new();
        for (k, &c) in scaling.columns.iter().enumerate() {
            let column = x.column(c);
            // Columns that are not skewed stay in the data's units.
            let affine = Warp::Affine { origin: 0.0, scale: 1.0 };
            let warp = unskewing(&column, weights).unwrap_or(affine);
            let warped: Vec<f64> = column.iter().map(|&value| warp.apply(value)).collect();
            (scaling.centres[k], scaling.units[k]) = robust::input_moments(&warped, weights);
            warps.push(warp);
        }
        warps
            .iter()
            .any(|warp| matches!(warp, Warp::Asinh { .. }))
            .then_some(Self { warps: Some(warps), ..scaling })
    }

    /// The number of columns that vary.
    pub fn dimension(&self) -> usize {
        self.columns.len()
    }

    /// The varying columns in these units.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        Matrix::from_fn(x.rows(), self.dimension(), |i, k| {
            let value = x[(i, self.columns[k])];
            (self.warps.as_ref().map_or(value, |warps| warps[k].apply(value)) - self.centres[k])
                / self.units[k]
        })
    }

    /// For each varying column: its index, and the warps that take it into units of `scales`.
    pub fn coordinates(&self, scales: &[f64]) -> Vec<(usize, Vec<Warp>)> {
        let chain = |k: usize| {
            let last = Warp::Affine { origin: self.centres[k], scale: self.units[k] * scales[k] };
            self.warps.iter().map(|warps| warps[k]).chain([last]).collect()
        };
        self.columns.iter().enumerate().map(|(k, &column)| (column, chain(k))).collect()
    }

    /// Slopes and then an intercept, for unwarped columns in these units, as those for raw rows.
    pub fn raw_plane(&self, plane: &[f64]) -> Vec<f64> {
        let mut raw = vec![0.0; self.width + 1];
        raw[self.width] = plane[self.dimension()];
        for (k, &column) in self.columns.iter().enumerate() {
            raw[column] = plane[k] / self.units[k];
            raw[self.width] -= raw[column] * self.centres[k];
        }
        raw
    }

    /// The kernel of raw rows whose length scale in the k-th varying column is `scale(k)` units.
    pub fn kernel(&self, family: KernelFamily, scale: impl Fn(usize) -> f64) -> Result<Kernel> {
        self.of_raw_rows(self.inner(family, scale)?)
    }

    /// The family's member with one length scale of `multiple` times the typical distance.
    pub fn isotropic(&self, family: KernelFamily, multiple: f64) -> Result<Kernel> {
        self.kernel(family, |_| multiple * (self.dimension() as f64).sqrt())
    }

    /// As [`Scaling::kernel`], on the varying columns after their warps.
    pub fn inner(&self, family: KernelFamily, scale: impl Fn(usize) -> f64) -> Result<Kernel> {
        let scales: Vec<f64> =
            self.units.iter().enumerate().map(|(k, unit)| unit * scale(k)).collect();
        match scales[..] {
            [] => Kernel::constant(1.0),
            [first, ..] if self.one_unit => family.member(first.into(), &vec![0.0; self.width]),
            _ => family.member(scales.into(), &self.centres),
        }
    }

    pub fn of_raw_rows(&self, inner: Kernel) -> Result<Kernel> {
        let kernel = match &self.warps {
            Some(warps) => inner.warped(warps.clone())?,
            None => inner,
        };
        if self.dimension() == self.width {
            Ok(kernel)
        } else {
            kernel.on_columns(self.columns.clone())
        }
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

/// The mildest logarithm-like warp that leaves the values nearly symmetric, if they are not already.
pub fn unskewing(values: &[f64], weights: &[f64]) -> Option<Warp> {
    let sorted = Sorted::new(values, weights);
    if sorted.values.len() < 6 {
        return None;
    }
    let count = sorted.values.len().min(100);
    let mut summary: Vec<f64> =
        (0..count).map(|k| sorted.quantile((k as f64 + 0.5) / count as f64)).collect();
    let skewness = |values: &[f64]| {
        let (mean, deviation) = stats::moments(values, &vec![1.0; count]);
        values.iter().map(|value| ((value - mean) / deviation).powi(3)).sum::<f64>() / count as f64
    };
    let side = skewness(&summary);
    if side.is_nan() || side.abs() < 0.6 {
        return None;
    }
    if side < 0.0 {
        summary.reverse();
    }
    // The origin lies past the short end, where asinh is close to a logarithm.
    let reach = stats::moments(&summary, &vec![1.0; count]).1;
    let warp = |step: i32| {
        let gap = 2.0 * reach * 0.6f64.powi(step);
        Warp::Asinh { origin: summary[0] - gap * side.signum(), scale: gap / 2.0 }
    };
    let remains = |warp: &Warp| {
        side.signum() * skewness(&summary.iter().map(|&v| warp.apply(v)).collect::<Vec<_>>())
    };
    Some((0..9).map(warp).find(|warp| remains(warp) < 0.2).unwrap_or(warp(9)))
}
