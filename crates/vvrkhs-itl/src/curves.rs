//! Function-valued regression with the squared loss, in closed form.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::linalg::product;
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{
    Anchors, Context, Kernel, KernelFamily, LengthScale, Matrix, MatrixView, OperatorKernel,
    Result, TaskCoupling,
};
use vvrkhs_solvers::internal::Sample;
use vvrkhs_solvers::internal::scaling::Scaling;
use vvrkhs_solvers::{
    Coupling, Data, KernelChoice, MultiTaskRidge, RidgeModel, RidgeReport, setters, versioned,
};

use crate::basis::{Basis, Norm};
use crate::task::gaussian_on;

/// Regression of whole curves that are observed on a grid, and predicted at any θ. Whatever is not
/// set is tuned.
///
/// It minimises (1/n) Σᵢⱼ wⱼ (h(xᵢ)(θⱼ) − yᵢⱼ)² + λ‖f‖², where h is f plus a smoothed mean curve. That
/// is a [`MultiTaskRidge`] whose task matrix is k_Θ on the grid, and it costs the same.
///
/// ```
/// # use vvrkhs_itl::{Anchors, CurveRegression, Matrix};
/// let grid = Anchors::midpoints(12, 0.0, 3.0)?;
/// let x: Vec<f64> = (0..30).map(|i| f64::from(i) / 10.0).collect();
/// let curves = Matrix::from_fn(30, 12, |i, j| (x[i] + grid.points()[(j, 0)]).sin());
/// let model = CurveRegression::new(grid).fit(&x, &curves)?;
/// assert!((model.predict(&[1.05], &[1.0])?[(0, 0)] - 2.05f64.sin()).abs() < 0.01);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CurveRegression {
    grid: Anchors,
    kernel: Option<KernelChoice>,
    length_scale: Option<LengthScale>,
    theta_kernel: Option<Kernel>,
    lambda: Option<f64>,
    plain: Option<bool>,
}

impl CurveRegression {
    /// Settings for curves with one column for each point of `grid`, whose weights must be positive.
    pub fn new(grid: Anchors) -> Self {
        Self {
            grid,
            kernel: None,
            length_scale: None,
            theta_kernel: None,
            lambda: None,
            plain: None,
        }
    }

    setters! {
        /// k_X: a [`KernelFamily`], whose scales are tuned, or a [`Kernel`].
        kernel: impl Into<KernelChoice>,
        /// The family's length scale, or one for each column, in the data's units.
        length_scale: impl Into<LengthScale>,
        /// k_Θ.
        theta_kernel: Kernel,
        /// λ.
        lambda: f64,
        /// The textbook problem: no scaling and no mean curve.
        plain: bool,
    }

    /// Fits one curve a row. NaN marks a point of a curve that was not observed.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        curves: impl Into<MatrixView<'a>>,
    ) -> Result<CurveModel> {
        self.fit_with(Data::new(x, curves), &Context::new())
    }

    /// Fits data with weights or groups, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<CurveModel> {
        data.validate(true)?;
        check::size(
            "the number of columns of y",
            data.y.map_or(0, |y| y.cols()),
            self.grid.count(),
            "the size of the grid",
        )?;
        check::entries(
            "the grid's weights",
            self.grid.weights().into(),
            "they must be positive",
            |weight| weight > 0.0,
        )?;
        let (mut sample, plain) = (data.take(0..data.x.rows()), self.plain == Some(true));
        check::count("the number of rows", sample.rows(), 1, usize::MAX)?;
        let mean = (!plain).then(|| self.mean_curve(&sample, context)).transpose()?;
        if let Some(mean) = &mean {
            let centres = mean.predict(self.grid.points())?;
            sample.y.update(|_, j, y| y - centres[(j, 0)]);
        }
        let kernel = self.input_kernel(&sample, context)?;
        // Scaling column j by √wⱼ gives every task the same noise.
        let roots: Vec<f64> = self.grid.weights().iter().map(|weight| weight.sqrt()).collect();
        sample.y.update(|_, j, y| roots[j] * y);
        let ridge = self
            .lambda
            .into_iter()
            .fold(MultiTaskRidge::new().intercept(false), MultiTaskRidge::lambda);
        let fit = |theta_kernel: Kernel| -> Result<Stored> {
            let basis = Basis::new(&theta_kernel, &self.grid, Norm::Anchors, 1e-11)?;
            let gram = theta_kernel.gram(self.grid.points(), self.grid.points())?;
            let coupling =
                TaskCoupling::new(&gram.mapped(|a, b, value| roots[a] * value * roots[b]))?;
            let ridge = ridge
                .clone()
                .kernel(OperatorKernel::separable(kernel.clone(), coupling))
                .fit_with(sample.data(), context)?;
            let to_basis = basis.probes(false)?.mapped(|j, _, value| roots[j] * value);
            Ok(Stored { ridge, mean: mean.clone(), basis, to_basis })
        };
        let mut fits = match &self.theta_kernel {
            Some(kernel) => vec![fit(kernel.clone())?],
            // Below the grid's spacing a curve would sag between its points, unseen by validation.
            None => {
                let spacing =
                    (self.grid.count() as f64).powf(-1.0 / self.grid.points().cols() as f64);
                [1.5, 3.0, 6.0]
                    .iter()
                    .map(|steps| fit(gaussian_on(&self.grid, steps * spacing)?))
                    .collect::<Result<_>>()?
            }
        };
        let error = |fit: &Stored| {
            fit.ridge.report().validation_rmse.iter().flatten().map(|rmse| rmse * rmse).sum()
        };
        Ok(CurveModel(Arc::new(
            fits.swap_remove(stats::least(&fits.iter().map(error).collect::<Vec<f64>>())),
        )))
    }

    /// A smooth fit to all the observed points, whatever their inputs.
    fn mean_curve(&self, sample: &Sample, context: &Context<'_>) -> Result<RidgeModel> {
        let observed = |j: usize| {
            (0..sample.rows())
                .filter(move |&i| !sample.y[(i, j)].is_nan())
                .map(move |i| (sample.y[(i, j)], sample.weights[i]))
        };
        let summary = |j: usize| {
            let (values, weights): (Vec<f64>, Vec<f64>) = observed(j).unzip();
            (stats::mean(&values, &weights), weights.iter().sum::<f64>() / sample.total_weight())
        };
        let (means, weights): (Vec<f64>, Vec<f64>) = (0..self.grid.count()).map(summary).unzip();
        MultiTaskRidge::new()
            .fit_with(Data::new(self.grid.points(), &means).weights(&weights), context)
    }

    /// k_X as it is set, or as a ridge learns it on a few points of the grid.
    fn input_kernel(&self, sample: &Sample, context: &Context<'_>) -> Result<Kernel> {
        let (plain, family) =
            (self.plain == Some(true), self.kernel.as_ref().and_then(KernelChoice::family));
        check::require(
            !matches!(self.kernel, Some(KernelChoice::Operator(_))),
            "the kernel",
            "an operator kernel",
            "curves take a scalar one",
        )?;
        let scaling = Scaling::new(&sample.x, &sample.weights, plain);
        if let Some(kernel) = scaling.fixed(
            self.kernel.as_ref(),
            self.length_scale.as_ref(),
            family.unwrap_or(KernelFamily::Gaussian),
        )? {
            return Ok(kernel);
        }
        let step = self.grid.count().div_ceil(8);
        let y = Matrix::from_fn(sample.rows(), self.grid.count().div_ceil(step), |i, j| {
            sample.y[(i, j * step)]
        });
        let ridge = MultiTaskRidge::new()
            .plain(plain)
            .intercept(false)
            .coupling(Coupling::MixedEffect(0.0));
        let model = family
            .into_iter()
            .fold(ridge, MultiTaskRidge::kernel)
            .fit_with(Sample { y, ..sample.clone() }.subset(2000, 0).data(), context)?;
        model
            .kernel()
            .as_separable()
            .map_or_else(|| Kernel::constant(1.0), |(kernel, _)| Ok(kernel.clone()))
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Stored {
    /// Predicts √wⱼ f(x)(θⱼ).
    ridge: RidgeModel,
    mean: Option<RidgeModel>,
    basis: Basis,
    /// Takes those predictions to coordinates in the basis.
    to_basis: Matrix,
}

impl Stored {
    fn validate(&self) -> Result<()> {
        check::size(
            "the size of the grid",
            self.to_basis.rows(),
            self.ridge.tasks(),
            "the model's",
        )?;
        check::size(
            "the size of the basis",
            self.to_basis.cols(),
            self.basis.size(),
            "the model's",
        )?;
        self.basis.validate()
    }
}

/// A fitted [`CurveRegression`]. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct CurveModel(Arc<Stored>);

versioned!(CurveModel, Stored);

impl CurveModel {
    /// One curve for each row of `x`, with one column for each row of `theta`.
    pub fn predict<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        theta: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        let (theta, coordinates) =
            (theta.into(), product(self.0.ridge.predict(x)?.mat(), self.0.to_basis.mat()));
        let mut values = product(coordinates.mat(), self.0.basis.values(theta)?.t());
        if let Some(mean) = self.0.mean.as_ref().map(|mean| mean.predict(theta)).transpose()? {
            values.update(|_, j, value| value + mean[(j, 0)]);
        }
        Ok(values)
    }

    /// The report of the ridge behind it, whose task j is the curve at θⱼ times √wⱼ.
    pub fn report(&self) -> &RidgeReport {
        self.0.ridge.report()
    }

    /// k_Θ.
    pub fn theta_kernel(&self) -> &Kernel {
        &self.0.basis.kernel
    }
}
