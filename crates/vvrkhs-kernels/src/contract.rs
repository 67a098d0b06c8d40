//! The checks that every kernel must pass, for use in your own tests.
//!
//! ```
//! use vvrkhs_kernels::{CustomKernel, Kernel, contract};
//!
//! #[derive(Debug)]
//! struct Cauchy;
//!
//! impl CustomKernel for Cauchy {
//!     fn eval(&self, x: &[f64], z: &[f64]) -> f64 {
//!         x.iter().zip(z).map(|(x, z)| 1.0 / (1.0 + (x - z).powi(2))).product()
//!     }
//! }
//!
//! contract::check_kernel(&Kernel::custom(Cauchy), &[[0.0, 1.0], [0.5, -2.0], [3.0, 0.2]])?;
//! # Ok::<(), contract::Violation>(())
//! ```

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::internal::eigen::Eigen;
use crate::internal::linalg::product;
use crate::internal::random::Random;
use crate::{Error, Kernel, Matrix, MatrixView, OperatorKernel};

/// How a kernel broke the contract.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the kernel fails the check of {property}: {detail}")]
#[non_exhaustive]
pub struct Violation {
    /// `evaluation`, `symmetry`, `semidefiniteness`, `tiles`, `products`, `bounds`, `derivatives`
    /// or `serde`.
    pub property: &'static str,
    /// Where and by how much.
    pub detail: String,
}

impl From<Error> for Violation {
    fn from(error: Error) -> Self {
        Self { property: "evaluation", detail: error.to_string() }
    }
}

/// Checks symmetry, positive semidefiniteness, tiles and products against the pairwise formula,
/// the stated supremum, derivatives against finite differences, and serde, on these points.
///
/// The finite differences suit points and length scales of order 1.
pub fn check_kernel<'a>(
    kernel: &Kernel,
    points: impl Into<MatrixView<'a>>,
) -> Result<(), Violation> {
    let points = points.into().to_matrix();
    check_operator_kernel(&kernel.clone().into(), &points)?;
    for (x, z) in points.iter_rows().zip(points.iter_rows().cycle().skip(1)) {
        (0..x.len()).try_for_each(|column| check_jet(kernel, x, z, column))?;
    }
    Ok(())
}

/// Checks what [`check_kernel`] does, derivatives apart, of a matrix-valued kernel and its Gram
/// operator.
pub fn check_operator_kernel<'a>(
    kernel: &OperatorKernel,
    points: impl Into<MatrixView<'a>>,
) -> Result<(), Violation> {
    let points = points.into().to_matrix();
    let (n, m) = (points.rows(), kernel.tasks());
    let gram = kernel.gram(&points)?;
    let pairwise = |kernel: &OperatorKernel| {
        Matrix::from_fn(n * m, n * m, |i, j| {
            kernel.entry(points.row(i / m), points.row(j / m), i % m, j % m)
        })
    };
    let dense = pairwise(kernel);
    let size = dense.as_slice().iter().fold(0.0, |most: f64, entry| most.max(entry.abs()));
    same("symmetry", dense.as_slice(), dense.transposed().as_slice(), 1e-12 * size)?;

    let least = Eigen::new(&dense)?.values.last().copied().unwrap_or(0.0);
    if least < -1e-11 * size * (n * m) as f64 {
        return Err(Violation {
            property: "semidefiniteness",
            detail: format!("an eigenvalue is {least:e}"),
        });
    }
    same("tiles", gram.to_dense()?.as_slice(), dense.as_slice(), 1e-11 * size)?;

    let mut random = Random::new(0);
    let coefficients = Matrix::from_fn(n, m, |_, _| random.normal());
    let expected =
        product(dense.mat(), Matrix::from_column(coefficients.as_slice().to_vec()).mat());
    for applied in [gram.apply(&coefficients)?, gram.apply_at(&points, &coefficients)?] {
        same("products", applied.as_slice(), expected.as_slice(), 1e-11 * size * (n * m) as f64)?;
    }

    if kernel.kappa().is_some_and(|kappa| size > kappa * kappa * (1.0 + 1e-12)) {
        return Err(Violation {
            property: "bounds",
            detail: format!("the value {size} is above the supremum"),
        });
    }
    match restored(kernel)? {
        Some(restored) => same("serde", pairwise(&restored).as_slice(), dense.as_slice(), 0.0),
        None => Ok(()),
    }
}

fn check_jet(kernel: &Kernel, x: &[f64], z: &[f64], column: usize) -> Result<(), Violation> {
    const STEP: f64 = 1e-5;
    let at = |x_step: f64, z_step: f64| {
        let (mut x, mut z) = (x.to_vec(), z.to_vec());
        x[column] += x_step;
        z[column] += z_step;
        kernel.jet(&x, &z, column)
    };
    let (Some(jet), Some(right), Some(left), Some(up), Some(down)) =
        (at(0.0, 0.0), at(STEP, 0.0), at(-STEP, 0.0), at(0.0, STEP), at(0.0, -STEP))
    else {
        return Ok(());
    };
    let slope = |ahead: f64, behind: f64| (ahead - behind) / (2.0 * STEP);
    let stated = [jet.value, jet.dx, jet.dz, jet.dxdz];
    let measured = [
        kernel.eval(x, z)?,
        slope(right.value, left.value),
        slope(up.value, down.value),
        slope(up.dx, down.dx),
    ];
    same(
        "derivatives",
        &stated,
        &measured,
        1e-4 * (1e-3 + stated.iter().map(|v| v.abs()).sum::<f64>()),
    )
}

/// The kernel after a trip through JSON, or `None` for a custom one, which refuses to be saved.
fn restored<K: Serialize + DeserializeOwned>(kernel: &K) -> Result<Option<K>, Violation> {
    let Ok(text) = serde_json::to_string(kernel) else { return Ok(None) };
    serde_json::from_str(&text).map_err(|e| Violation { property: "serde", detail: e.to_string() })
}

fn same(
    property: &'static str,
    found: &[f64],
    expected: &[f64],
    tolerance: f64,
) -> Result<(), Violation> {
    // Values this small are flushed to 0 in tiles.
    let close = |(a, b): &(&f64, &f64)| (*a - *b).abs() <= tolerance + 1e-140;
    match found.iter().zip(expected).enumerate().find(|(_, pair)| !close(pair)) {
        Some((i, (a, b))) => {
            Err(Violation { property, detail: format!("entry {i} is {a}, not {b}") })
        }
        None => Ok(()),
    }
}
