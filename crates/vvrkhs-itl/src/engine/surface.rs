//! A fitted function h(x)(θ).

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use vvrkhs_kernels::internal::linalg::{dot, product};
use vvrkhs_kernels::internal::{Lazy, PreparedFeatures, Warp, check};
use vvrkhs_kernels::{Anchors, FeatureMap, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Classifier, TargetMap};

use super::basis::Basis;
use crate::report::{HeldOut, TaskReport};

/// h(x)(θ) = φ(x)ᵀWψ(θ) + bᵀψ_b(θ).
#[derive(Debug, Clone)]
pub(crate) struct Surface {
    /// If there is one, the features are those of its score, and not of the inputs.
    pub(crate) score: Option<Arc<dyn Score>>,
    pub(crate) map: FeatureMap,
    pub(crate) coefficients: Matrix,
    pub(crate) basis: Basis,
    pub(crate) bias: Option<(Basis, Vec<f64>)>,
    pub(crate) anchors: Anchors,
    /// h is mapped back through this.
    pub(crate) target: TargetMap,
    pub(crate) report: TaskReport,
    pub(crate) features: Lazy<PreparedFeatures>,
}

/// One number for each row, which is all that a surface sees of it.
pub(crate) trait Score: Any + Debug + Send + Sync {
    fn at(&self, x: MatrixView<'_>) -> Result<Vec<f64>>;

    fn columns(&self) -> usize;

    fn kernel(&self) -> &Kernel;
}

/// Both bases at some θ.
pub(crate) struct Slice {
    basis: Matrix,
    pub(crate) offsets: Vec<f64>,
}

impl Slice {
    pub(crate) fn new(
        basis: &Basis,
        bias: Option<(&Basis, &[f64])>,
        theta: MatrixView<'_>,
    ) -> Result<Self> {
        let offsets = match bias {
            Some((basis, coefficients)) => {
                basis.values(theta)?.iter_rows().map(|row| dot(row, coefficients)).collect()
            }
            None => vec![0.0; theta.rows()],
        };
        Ok(Self { basis: basis.values(theta)?, offsets })
    }

    /// h, for rows with these coordinates in the basis.
    pub(crate) fn values(&self, coordinates: &Matrix) -> Matrix {
        let mut values = product(coordinates.mat(), self.basis.t());
        values.update(|_, j, value| value + self.offsets[j]);
        values
    }
}

impl Surface {
    /// h(x)(θ) = score(x) + `slope` · warp(θ), which is written down and not fitted. The warp is 1 at `unit`.
    pub(crate) fn closed_form(
        score: impl Score,
        (slope, warps, unit): (f64, &[Warp], f64),
        anchors: Anchors,
        report: TaskReport,
    ) -> Result<Self> {
        let one = Matrix::identity(1);
        let basis = |kernel| Basis {
            kernel,
            anchors: Matrix::from_column(vec![unit]),
            combinations: one.clone(),
            error: 0.0,
        };
        let line = warps
            .iter()
            .rev()
            .try_fold(Kernel::linear(), |kernel, &warp| kernel.warped(vec![warp]))?;
        Ok(Self {
            score: Some(Arc::new(score)),
            map: FeatureMap::sections(&Kernel::linear(), one.clone())?,
            basis: basis(Kernel::constant(1.0)?),
            bias: Some((basis(line), vec![slope])),
            coefficients: one.clone(),
            report: TaskReport { anchors: anchors.count(), ..report },
            anchors,
            target: TargetMap::IDENTITY,
            features: Lazy::default(),
        })
    }

    /// Its score, if that is of this type.
    pub(crate) fn score<T: Score>(&self) -> Option<&T> {
        (self.score.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn slice(&self, theta: MatrixView<'_>) -> Result<Slice> {
        Slice::new(
            &self.basis,
            self.bias.as_ref().map(|(basis, coefficients)| (basis, &coefficients[..])),
            theta,
        )
    }

    /// φ(x)ᵀW for each row.
    pub(crate) fn coordinates(&self, x: MatrixView<'_>) -> Result<Matrix> {
        match &self.score {
            Some(score) => self.past_score((&score.at(x)?).into()),
            None => self.past_score(x),
        }
    }

    /// The same for the inputs of the features themselves.
    pub(crate) fn past_score(&self, x: MatrixView<'_>) -> Result<Matrix> {
        self.map.check_inputs(x)?;
        let coordinates = self.features.get(|| self.map.prepare())?.apply(x, &self.coefficients);
        check::computed("the prediction", coordinates.as_slice())?;
        Ok(coordinates)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        same("the number of coefficients", self.coefficients.rows(), self.map.prepare()?.count())?;
        same("the size of the basis", self.basis.size(), self.coefficients.cols())?;
        self.basis.validate()?;
        if let Some((basis, coefficients)) = &self.bias {
            basis.validate()?;
            same("the size of the bias", coefficients.len(), basis.size())?;
            check::finite("the bias", coefficients.into())?;
        }
        self.target.validate()
    }
}

/// The raw function h(x)(θ) of an infinite task, without rearrangement or calibration. It is cheap
/// to clone, and serialises whatever loss it was fitted with.
#[derive(Debug, Clone)]
pub struct TaskModel(pub(crate) Arc<Surface>);

impl From<Surface> for TaskModel {
    fn from(surface: Surface) -> Self {
        Self(Arc::new(surface))
    }
}

impl TaskModel {
    /// One row for each row of `x`, and one column for each row of `theta`.
    pub fn predict<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        theta: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        let (mut values, inverse) = (
            self.0.slice(theta.into())?.values(&self.0.coordinates(x.into())?),
            self.0.target.inverse(),
        );
        values.update(|_, _, value| inverse(value));
        check::computed("the prediction", values.as_slice())?;
        Ok(values)
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        &self.0.report
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.score.as_deref().map_or(self.0.map.columns(), Score::columns)
    }

    /// k_X, for inputs in the data's units. Default level sets give a Gaussian kernel with the scales of their distance.
    pub fn kernel(&self) -> &Kernel {
        self.0.score.as_deref().map_or(self.0.map.kernel(), Score::kernel)
    }

    /// A kernel with the supremum of the one that the problem was solved with. A learned kernel has lines in it, which
    /// are bounded only on the data.
    #[doc(hidden)]
    pub fn bounding_kernel(&self) -> Result<Kernel> {
        let kernel = self.0.map.kernel();
        let is_learned = self.0.score.is_some() || kernel.has_embedding();
        match self.0.map.centres().filter(|_| is_learned && kernel.supremum().is_none()) {
            Some(_) if self.0.score.is_some() => Kernel::constant(
                kernel.diagonal(&Matrix::from_column(vec![Classifier::MOST_SCORE]))[0],
            ),
            Some(centres) => {
                Kernel::constant(kernel.diagonal(centres).into_iter().fold(0.0, f64::max))
            }
            None => Ok(kernel.clone()),
        }
    }

    pub(crate) fn with_held_out(self, held_out: Option<HeldOut>) -> Self {
        let mut surface = Arc::unwrap_or_clone(self.0);
        surface.report.held_out = held_out;
        surface.into()
    }

    /// k_Θ.
    pub fn theta_kernel(&self) -> &Kernel {
        &self.0.basis.kernel
    }

    /// The kernel of the bias, if there is one.
    pub fn bias_kernel(&self) -> Option<&Kernel> {
        self.0.bias.as_ref().map(|(basis, _)| &basis.kernel)
    }

    /// The measure on θ.
    pub fn anchors(&self) -> &Anchors {
        &self.0.anchors
    }

    /// The scaled target that the loss saw in place of `y`.
    #[doc(hidden)]
    pub fn scaled_target(&self, y: f64) -> f64 {
        self.0.target.forward(y)
    }
}
