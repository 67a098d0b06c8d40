//! Scalar kernels.

// The compiler must list every place that a new kernel has to reach.
#![warn(clippy::wildcard_enum_match_arm)]

mod catalogue;
mod closeness;
mod display;
mod domain;
mod embedding;
mod formula;
mod jet;
mod panel;
mod parameters;
mod phase;
mod prepared;
mod profile;
mod properties;
mod warp;

use std::collections::HashSet;
use std::fmt::Debug;
use std::ops::{Add, Mul};
use std::sync::Arc;

pub use catalogue::KernelFamily;
pub(crate) use catalogue::cannot_save;
pub use closeness::Closeness;
pub(crate) use display::short;
pub use embedding::{ColumnMap, Comparison, Embedding, RadialTerm};
pub(crate) use formula::Formula;
pub use formula::LengthScale;
pub use jet::Jet;
pub use parameters::{Parameter, ParameterKind};
pub use phase::Phase;
pub use prepared::Prepared;
pub use profile::Profile;
pub use warp::Warp;

use crate::internal::check;
use crate::{Matrix, MatrixView, Result};

const DEEPEST: usize = 32;
const MOST_PARTS: usize = 10_000;

/// A kernel of your own. [`contract::check_kernel`](crate::contract::check_kernel) tests it.
///
/// Only [`eval`](Self::eval) is needed. Models that use one cannot be saved.
pub trait CustomKernel: Debug + Send + Sync {
    /// k(x, z), which must be symmetric and positive semidefinite.
    fn eval(&self, x: &[f64], z: &[f64]) -> f64;

    /// Writes k for each row of `x` with each row of `z`, row after row. Override it for speed.
    fn fill(&self, x: &Matrix, z: &Matrix, out: &mut [f64]) {
        for (x, out) in x.iter_rows().zip(out.chunks_mut(z.rows().max(1))) {
            z.iter_rows().zip(out).for_each(|(z, out)| *out = self.eval(x, z));
        }
    }

    /// The derivatives along one column, which a crossing penalty needs of a kernel on θ.
    fn jet(&self, _x: &[f64], _z: &[f64], _column: usize) -> Option<Jet> {
        None
    }

    /// The largest k(x, x) over all inputs, which error bounds need.
    fn supremum(&self) -> Option<f64> {
        None
    }
}

/// A positive semidefinite function of two rows. It is cheap to clone, composes with `+` and `*`,
/// and serialises.
///
/// Below, r is the distance between the rows with each column divided by its length scale ℓ.
///
/// ```
/// # use vvrkhs_kernels::Kernel;
/// let season = Kernel::periodic(30.0, 365.25)?.on_columns([0])?;
/// let kernel = season * Kernel::matern32([3650.0, 5.0])? + Kernel::constant(0.5)?;
/// assert_eq!(kernel.eval(&[10.0, 1.0], &[10.0, 1.0])?, 1.5);
/// # Ok::<(), vvrkhs_kernels::Error>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
pub struct Kernel(
    #[cfg_attr(feature = "schemars-1", schemars(with = "catalogue::Stored"))] Arc<Formula>,
);

impl Kernel {
    pub(crate) fn new(formula: Formula) -> Result<Self> {
        formula.validate()?;
        if let Formula::Columns { columns, .. } = &formula {
            let distinct = columns.iter().collect::<HashSet<_>>().len() == columns.len();
            check::require(
                distinct,
                "the list of columns",
                format!("{columns:?}"),
                "none may repeat",
            )?;
        }
        let kernel = Self(Arc::new(formula));
        kernel.check_size(1, &mut 0)?;
        Ok(kernel)
    }

    pub(crate) fn formula(&self) -> &Formula {
        &self.0
    }

    pub(crate) fn unchecked(formula: Formula) -> Self {
        Self(Arc::new(formula))
    }

    /// The Gaussian kernel with each difference Δ replaced by (p/π) sin(πΔ/p), for the period p.
    pub fn periodic(length_scale: impl Into<LengthScale>, period: f64) -> Result<Self> {
        Self::new(Formula::Periodic { length_scale: length_scale.into(), period })
    }

    /// ⟨x, z⟩.
    pub fn linear() -> Self {
        Self::unchecked(Formula::Linear)
    }

    /// (γ⟨x, z⟩ + offset)^degree.
    pub fn polynomial(degree: u32, gamma: f64, offset: f64) -> Result<Self> {
        Self::new(Formula::Polynomial { degree, gamma, offset })
    }

    /// The same value for every pair.
    pub fn constant(value: f64) -> Result<Self> {
        Self::new(Formula::Constant { value })
    }

    /// The product over columns of min(x, z), for inputs of at least 0.
    pub fn brownian() -> Self {
        Self::unchecked(Formula::Brownian)
    }

    /// exp(−γ Σ (x − z)²/(x + z)), for inputs of at least 0.
    pub fn chi_squared(gamma: f64) -> Result<Self> {
        Self::new(Formula::ChiSquared { gamma })
    }

    /// Your own kernel.
    pub fn custom(kernel: impl CustomKernel + 'static) -> Self {
        Self::unchecked(Formula::Custom(Arc::new(kernel)))
    }

    /// This kernel times a factor of at least 0.
    pub fn scaled(self, factor: f64) -> Result<Self> {
        Self::new(Formula::Scaled { factor, kernel: self })
    }

    /// This kernel on the given columns alone.
    pub fn on_columns(self, columns: impl Into<Vec<usize>>) -> Result<Self> {
        Self::new(Formula::Columns { columns: columns.into(), kernel: self })
    }

    /// This kernel, with its length scales, variances and periods kept as they are when the kernel
    /// that it is part of is learned.
    pub fn fixed(self) -> Self {
        Self::unchecked(Formula::Fixed { kernel: self })
    }

    /// The kernel that compares rows by their coordinates in an embedding.
    #[doc(hidden)]
    pub fn embedded(embedding: Embedding, comparison: Comparison) -> Result<Self> {
        Self::new(Formula::Embedded { embedding: Arc::new(embedding), comparison })
    }

    /// This kernel on columns that went through one warp each.
    #[doc(hidden)]
    pub fn warped(self, warps: Vec<Warp>) -> Result<Self> {
        Self::new(Formula::Warped { warps, kernel: self })
    }

    /// k(x, z) for one pair. [`gram`](Self::gram) is much faster for many.
    pub fn eval(&self, x: &[f64], z: &[f64]) -> Result<f64> {
        self.check_pair(MatrixView::dense(x, 1, x.len()), MatrixView::dense(z, 1, z.len()))?;
        Ok(self.value(x, z))
    }

    /// The derivatives along `column`, or `None` if the kernel has none or the rows do not suit it.
    pub fn jet(&self, x: &[f64], z: &[f64], column: usize) -> Option<Jet> {
        (column < x.len() && self.eval(x, z).is_ok()).then(|| self.0.jet(x, z, column))?
    }

    /// The matrix of k for each row of `x` with each row of `z`.
    pub fn gram<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        z: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        let (x, z) = (x.into(), z.into());
        self.check_pair(x, z)?;
        check::count("the number of kernel values", x.rows().saturating_mul(z.rows()), 0, 1 << 31)?;
        let gram = self.prepare(&z.to_matrix()).gram(x);
        if self.supremum().is_none() {
            check::computed("the kernel", gram.as_slice())?;
        }
        Ok(gram)
    }

    pub(crate) fn value(&self, x: &[f64], z: &[f64]) -> f64 {
        self.0.value(x, z)
    }

    /// k(x, x) for each row.
    #[doc(hidden)]
    pub fn diagonal(&self, x: &Matrix) -> Vec<f64> {
        x.iter_rows().map(|row| self.value(row, row)).collect()
    }

    fn check_size(&self, depth: usize, parts: &mut usize) -> Result<()> {
        *parts += 1;
        check::count("the nesting of the kernel", depth, 0, DEEPEST)?;
        check::count("the number of parts of the kernel", *parts, 0, MOST_PARTS)?;
        self.0.children().iter().try_for_each(|child| child.check_size(depth + 1, parts))
    }
}

impl Add for Kernel {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let terms = [self, other].into_iter().flat_map(|kernel| {
            if let Formula::Sum { terms } = kernel.formula() { terms.clone() } else { vec![kernel] }
        });
        Self::unchecked(Formula::Sum { terms: terms.collect() })
    }
}

impl Mul for Kernel {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let factors = [self, other].into_iter().flat_map(|kernel| {
            if let Formula::Product { factors } = kernel.formula() {
                factors.clone()
            } else {
                vec![kernel]
            }
        });
        Self::unchecked(Formula::Product { factors: factors.collect() })
    }
}
