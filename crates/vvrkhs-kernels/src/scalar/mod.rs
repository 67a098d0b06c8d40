//! Scalar kernels.

mod display;
mod family;
mod formula;
mod jet;
mod panel;
mod prepared;
mod profile;
mod warp;

use std::collections::HashSet;
use std::fmt::Debug;
use std::ops::{Add, Mul};
use std::sync::Arc;

pub(crate) use display::short;
pub use family::KernelFamily;
pub(crate) use formula::Formula;
pub use formula::LengthScale;
pub use jet::Jet;
pub use prepared::Prepared;
pub use profile::Profile;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
pub use warp::Warp;

use crate::internal::check;
use crate::{Error, Matrix, MatrixView, Result};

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
pub struct Kernel(Arc<Formula>);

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

    /// exp(−r²/2). scikit-learn's `gamma` is 1/(2ℓ²).
    pub fn gaussian(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::new(Formula::Gaussian { length_scale: length_scale.into() })
    }

    /// exp(−r), the Matérn kernel of smoothness 1/2.
    pub fn laplace(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::new(Formula::Laplace { length_scale: length_scale.into() })
    }

    /// (1 + √3 r) exp(−√3 r).
    pub fn matern32(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::new(Formula::Matern32 { length_scale: length_scale.into() })
    }

    /// (1 + √5 r + 5r²/3) exp(−√5 r).
    pub fn matern52(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::new(Formula::Matern52 { length_scale: length_scale.into() })
    }

    /// (1 + r²/2α)^(−α).
    pub fn rational_quadratic(length_scale: impl Into<LengthScale>, alpha: f64) -> Result<Self> {
        Self::new(Formula::RationalQuadratic { length_scale: length_scale.into(), alpha })
    }

    /// The Gaussian kernel with each difference Δ replaced by (p/π) sin(πΔ/p), for the period p.
    pub fn periodic(length_scale: impl Into<LengthScale>, period: f64) -> Result<Self> {
        Self::new(Formula::Periodic { length_scale: length_scale.into(), period })
    }

    /// ⟨x, z⟩.
    pub fn linear() -> Self {
        Self::unchecked(Formula::Linear {})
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
        Self::unchecked(Formula::Brownian {})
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

    /// The largest k(x, x) over all inputs, if the kernel is known to be bounded.
    pub fn supremum(&self) -> Option<f64> {
        let parts = || self.0.children().iter().map(Self::supremum);
        match self.formula() {
            Formula::Linear {}
            | Formula::Polynomial { .. }
            | Formula::Brownian {}
            | Formula::Cells { .. } => None,
            Formula::Constant { value } => Some(*value),
            Formula::Sum { .. } => parts().sum(),
            Formula::Product { .. } | Formula::Columns { .. } | Formula::Warped { .. } => {
                parts().product()
            }
            Formula::Scaled { factor, kernel } => Some(factor * kernel.supremum()?),
            Formula::Custom(kernel) => kernel.supremum(),
            _ => Some(1.0),
        }
    }

    /// Whether its functions approximate every continuous one on any compact set, if that is known.
    pub fn is_universal(&self) -> Option<bool> {
        let mut parts = self.0.children().iter().map(Self::is_universal);
        match self.formula() {
            _ if self.is_polynomial() => Some(false),
            Formula::Sum { .. } => parts.any(|part| part == Some(true)).then_some(true),
            Formula::Product { .. } => parts.all(|part| part == Some(true)).then_some(true),
            Formula::Scaled { factor: 0.0, .. } => Some(false),
            Formula::Scaled { kernel, .. } | Formula::Warped { kernel, .. } => {
                kernel.is_universal()
            }
            Formula::Columns { .. } | Formula::Cells { .. } | Formula::Custom(_) => None,
            Formula::ChiSquared { .. } => Some(true),
            other => Some(other.radial().is_some()),
        }
    }

    /// Whether its functions are polynomials of bounded degree.
    pub(crate) fn is_polynomial(&self) -> bool {
        match self.formula() {
            Formula::Linear {} | Formula::Polynomial { .. } | Formula::Constant { .. } => true,
            Formula::Warped { .. } => false,
            other => {
                !other.children().is_empty() && other.children().iter().all(Self::is_polynomial)
            }
        }
    }

    pub(crate) fn value(&self, x: &[f64], z: &[f64]) -> f64 {
        self.0.value(x, z)
    }

    /// k(x, x) for each row.
    #[doc(hidden)]
    pub fn diagonal(&self, x: &Matrix) -> Vec<f64> {
        x.iter_rows().map(|row| self.value(row, row)).collect()
    }

    /// Checks that `x` is finite and in this kernel's domain.
    #[doc(hidden)]
    pub fn check_inputs(&self, name: &str, x: MatrixView<'_>) -> Result<()> {
        check::finite(name, x)?;
        self.check_size(1, &mut 0)?;
        self.check_domain(name, x, &(0..x.cols()).map(|c| (c, None)).collect::<Vec<_>>())
    }

    pub(crate) fn check_pair(&self, x: MatrixView<'_>, z: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), z.cols(), "that of z")?;
        self.check_inputs("x", x)?;
        self.check_inputs("z", z)
    }

    /// `seen` lists the columns of `x` that reach this node, each with its last warp.
    fn check_domain(
        &self,
        name: &str,
        x: MatrixView<'_>,
        seen: &[(usize, Option<Warp>)],
    ) -> Result<()> {
        self.0.length_scale().map(|scale| scale.check_columns(seen.len())).transpose()?;
        match self.formula() {
            Formula::Brownian {} | Formula::ChiSquared { .. } => {
                for (i, &(c, warp)) in
                    (0..x.rows()).flat_map(|i| seen.iter().map(move |column| (i, column)))
                {
                    let value = x.get(i, c);
                    if warp.map_or(value, |warp| warp.apply(value)) < 0.0 {
                        let rule = "Brownian and chi-squared kernels need inputs of at least 0";
                        return Err(Error::entry(name, (i, c), value, rule));
                    }
                }
                Ok(())
            }
            Formula::Columns { columns, kernel } => {
                if let Some(missing) = columns.iter().find(|&&c| c >= seen.len()) {
                    let rule = format!("there are only {} columns, counted from 0", seen.len());
                    return Err(Error::invalid("a column of the kernel", missing, rule));
                }
                kernel.check_domain(name, x, &columns.iter().map(|&c| seen[c]).collect::<Vec<_>>())
            }
            Formula::Warped { warps, kernel } => {
                check::size("the number of columns", seen.len(), warps.len(), "the kernel's")?;
                let warped: Vec<_> =
                    seen.iter().zip(warps).map(|(&(c, _), &warp)| (c, Some(warp))).collect();
                kernel.check_domain(name, x, &warped)
            }
            Formula::Cells { kernel } => {
                kernel.check_cells(&Matrix::from_fn(x.rows(), seen.len(), |i, j| {
                    let (c, warp) = seen[j];
                    warp.map_or(x.get(i, c), |warp| warp.apply(x.get(i, c)))
                }))
            }
            other => {
                other.children().iter().try_for_each(|child| child.check_domain(name, x, seen))
            }
        }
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
        let terms = [self, other].into_iter().flat_map(|kernel| match kernel.formula() {
            Formula::Sum { terms } => terms.clone(),
            _ => vec![kernel],
        });
        Self::unchecked(Formula::Sum { terms: terms.collect() })
    }
}

impl Mul for Kernel {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let factors = [self, other].into_iter().flat_map(|kernel| match kernel.formula() {
            Formula::Product { factors } => factors.clone(),
            _ => vec![kernel],
        });
        Self::unchecked(Formula::Product { factors: factors.collect() })
    }
}

pub(crate) fn cannot_save<E: ser::Error>(kernel: &dyn Debug) -> E {
    E::custom(format!("the custom kernel {kernel:?} cannot be saved, as nothing could restore it"))
}

impl Serialize for Kernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.formula() {
            Formula::Custom(kernel) => Err(cannot_save(kernel)),
            formula => formula.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Kernel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Formula::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
