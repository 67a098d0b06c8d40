//! Finite sets of functions that stand in for a kernel.

mod fourier;

use fourier::Waves;
use serde::{Deserialize, Serialize};

use crate::internal::{Prepared, all_cells, check, linalg, parallel};
use crate::{Error, Kernel, Matrix, MatrixView, OperatorKernel, Result};

const MOST_FEATURES: usize = 32_768;

/// How the frequencies of Fourier features are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Frequencies {
    /// Independently.
    #[default]
    Random,
    /// From a scrambled Sobol sequence, which is more even. It allows up to 255 columns.
    Sobol,
}

/// Random Fourier features φ, with ⟨φ(x), φ(z)⟩ ≈ k(x, z).
///
/// ```
/// # use vvrkhs_kernels::{FeatureMap, Frequencies, Kernel};
/// let map = FeatureMap::fourier(&Kernel::gaussian(1.0)?, 1, 512, Frequencies::Sobol, 0)?;
/// let features = map.transform(&[0.0, 1.0])?;
/// let inner: f64 = features.row(0).iter().zip(features.row(1)).map(|(a, b)| a * b).sum();
/// assert!((inner - (-0.5f64).exp()).abs() < 0.01);
/// # Ok::<(), vvrkhs_kernels::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct FeatureMap(Stored);

/// The stored form, which only ever gains variants.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Stored {
    /// The kernel's sections k(·, z) at some centres, which the estimators use for Nyström's method.
    Centres { kernel: Kernel, centres: Matrix },
    /// One matrix of frequencies, for length scale 1, for each radial part of the kernel.
    Fourier { kernel: Kernel, columns: usize, frequencies: Vec<Matrix> },
}

impl TryFrom<Stored> for FeatureMap {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        match &stored {
            Stored::Centres { kernel, centres } => {
                kernel.check_inputs("the centres", centres.view())?
            }
            Stored::Fourier { kernel, columns, frequencies } => {
                let waves = Waves::new(kernel, *columns, frequencies)?;
                check::count("the number of features", waves.count(), 1, MOST_FEATURES)?;
            }
        }
        Ok(Self(stored))
    }
}

impl From<FeatureMap> for Stored {
    fn from(map: FeatureMap) -> Self {
        map.0
    }
}

impl FeatureMap {
    /// About `count` features for inputs of so many columns. The kernel must be a sum of multiples
    /// of radial kernels.
    pub fn fourier(
        kernel: &Kernel,
        columns: usize,
        count: usize,
        frequencies: Frequencies,
        seed: u64,
    ) -> Result<Self> {
        check::count("the number of features", count, 2, MOST_FEATURES)?;
        let frequencies = fourier::draw(kernel, columns, count, frequencies, seed)?;
        Stored::Fourier { kernel: kernel.clone(), columns, frequencies }.try_into()
    }

    /// Features of a separable, curl-free or divergence-free kernel, or a sum of those.
    /// [`transform`](Self::transform) then gives each input one row for each task.
    pub fn operator_fourier(
        kernel: &OperatorKernel,
        columns: usize,
        count: usize,
        frequencies: Frequencies,
        seed: u64,
    ) -> Result<Self> {
        Self::fourier(&kernel.on_cells(), columns.saturating_add(1), count, frequencies, seed)
    }

    #[doc(hidden)]
    pub fn sections(kernel: &Kernel, centres: Matrix) -> Result<Self> {
        Stored::Centres { kernel: kernel.clone(), centres }.try_into()
    }

    /// The features of each row.
    pub fn transform<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let x = x.into();
        let cells = self.tasks().map(|tasks| all_cells(&x.to_matrix(), tasks));
        let rows = cells.as_ref().map_or(x, Matrix::view);
        self.check_inputs(rows)?;
        Ok(self.prepare()?.all(rows))
    }

    /// The number of tasks, if the features are those of an operator kernel's cells.
    #[doc(hidden)]
    pub fn tasks(&self) -> Option<usize> {
        match self.kernel().formula() {
            crate::scalar::Formula::Cells { kernel } => Some(kernel.tasks()),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn kernel(&self) -> &Kernel {
        let (Stored::Centres { kernel, .. } | Stored::Fourier { kernel, .. }) = &self.0;
        kernel
    }

    #[doc(hidden)]
    pub fn centres(&self) -> Option<&Matrix> {
        match &self.0 {
            Stored::Centres { centres, .. } => Some(centres),
            Stored::Fourier { .. } => None,
        }
    }

    #[doc(hidden)]
    pub fn columns(&self) -> usize {
        match &self.0 {
            Stored::Centres { centres, .. } => centres.cols(),
            Stored::Fourier { columns, .. } => *columns,
        }
    }

    #[doc(hidden)]
    pub fn check_inputs(&self, x: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel().check_inputs("x", x)
    }

    #[doc(hidden)]
    pub fn prepare(&self) -> Result<PreparedFeatures> {
        Ok(PreparedFeatures(match &self.0 {
            Stored::Centres { kernel, centres } => Ready::Sections(kernel.prepare(centres)),
            Stored::Fourier { kernel, columns, frequencies } => {
                Ready::Waves(Waves::new(kernel, *columns, frequencies)?)
            }
        }))
    }
}

/// A feature map ready to evaluate on rows that passed its `check_inputs`.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct PreparedFeatures(Ready);

#[derive(Debug, Clone)]
enum Ready {
    Sections(Prepared),
    Waves(Waves),
}

#[doc(hidden)]
impl PreparedFeatures {
    pub fn count(&self) -> usize {
        match &self.0 {
            Ready::Sections(sections) => sections.centres(),
            Ready::Waves(waves) => waves.count(),
        }
    }

    /// The features of each row, into a matrix that is reused.
    pub fn tile(&self, x: MatrixView<'_>, tile: &mut Matrix) {
        match &self.0 {
            Ready::Sections(sections) => sections.gram_into(x, tile),
            Ready::Waves(waves) => {
                tile.reshape(x.rows(), waves.count());
                parallel::for_rows(
                    tile.as_mut_slice(),
                    waves.count(),
                    32,
                    |(): &mut (), rows, out| {
                        waves.fill(&x.copy_rows(rows), out);
                    },
                );
            }
        }
    }

    pub fn all(&self, x: MatrixView<'_>) -> Matrix {
        let mut features = Matrix::zeros(x.rows(), self.count());
        self.tile(x, &mut features);
        features
    }

    /// φ(x) · coefficients, without storing φ(x).
    pub fn apply(&self, x: MatrixView<'_>, coefficients: &Matrix) -> Matrix {
        if let Ready::Sections(sections) = &self.0 {
            return sections.apply(x, coefficients);
        }
        let width = coefficients.cols();
        let mut result = Matrix::zeros(x.rows(), width);
        parallel::for_rows(result.as_mut_slice(), width, 32, |tile: &mut Matrix, rows, out| {
            self.tile(x.copy_rows(rows).view(), tile);
            linalg::set_product(
                linalg::rows_mut(out, tile.rows(), width),
                tile.mat(),
                coefficients.mat(),
            );
        });
        result
    }
}
