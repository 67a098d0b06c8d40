//! From settings and curves to a model.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{
    Anchors, Context, Kernel, LengthScale, Matrix, MatrixView, OperatorKernel, Result, TaskCoupling,
};
use vvrkhs_solvers::internal::{Intake, KernelSearch, Sample};
use vvrkhs_solvers::{
    Coupling, Data, KernelChoice, MultiTaskRidge, RidgeModel, Validation, setters,
};

use super::model::{CurveModel, Fitted};
use crate::defaults::curves::{POINTS, ROWS, THETA_STEPS};
use crate::defaults::gaussian_on;
use crate::engine::{Basis, Norm};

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
    validation: Option<Validation>,
    plain: Option<bool>,
    rank: Option<usize>,
    seed: Option<u64>,
    keep_rows: Option<bool>,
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
            validation: None,
            plain: None,
            rank: None,
            seed: None,
            keep_rows: None,
        }
    }

    setters! {
        /// k_X: a [`KernelFamily`](crate::KernelFamily), whose scales are tuned, or a [`Kernel`].
        kernel: impl Into<KernelChoice>,
        /// The family's length scale, or one for each column, in the data's units.
        length_scale: impl Into<LengthScale>,
        /// k_Θ.
        theta_kernel: Kernel,
        /// λ.
        lambda: f64,
        /// How λ and k_Θ are chosen, as for the ridge.
        validation: Validation,
        /// The textbook problem: no scaling and no mean curve.
        plain: bool,
        /// The number of centres. It selects a low-rank route.
        rank: usize,
        /// Seeds folds, subsets and centres.
        seed: u64,
        /// Whether the model stores its training rows, and not blends of them, which may be a little more accurate. One with a
        /// stated kernel always does.
        keep_rows: bool,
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
        let mut sample = Intake::tasks().gather(data)?;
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
        let plain = self.plain == Some(true);
        let mean = (!plain).then(|| self.mean_curve(&sample, context)).transpose()?;
        if let Some(mean) = &mean {
            let centres = mean.predict(self.grid.points())?;
            sample.y.update(|_, j, y| y - centres[(j, 0)]);
        }
        let kernel = self.input_kernel(&sample, plain, context)?;
        // Scaling column j by √wⱼ gives every task the same noise.
        let roots: Vec<f64> = self.grid.weights().iter().map(|weight| weight.sqrt()).collect();
        sample.y.update(|_, j, y| roots[j] * y);
        let mut ridge = self
            .rank
            .into_iter()
            .fold(MultiTaskRidge::new(), MultiTaskRidge::rank)
            .intercept(false)
            .seed(self.seed.unwrap_or_default());
        if let Some(lambda) = self.lambda {
            ridge = ridge.lambda(lambda);
        }
        if let Some(validation) = self.validation {
            ridge = ridge.validation(validation);
        }
        let fit = |theta_kernel: Kernel| -> Result<Fitted> {
            let basis = Basis::new(&theta_kernel, &self.grid, Norm::Anchors, 1e-11)?;
            let gram = theta_kernel.gram(self.grid.points(), self.grid.points())?;
            let coupling =
                TaskCoupling::new(&gram.mapped(|a, b, value| roots[a] * value * roots[b]))?;
            let ridge = ridge
                .clone()
                .kernel(OperatorKernel::separable(kernel.clone(), coupling))
                .fit_with(sample.data(), context)?;
            let to_basis = basis.probes(false)?.mapped(|j, _, value| roots[j] * value);
            Ok(Fitted { ridge, mean: mean.clone(), basis, to_basis })
        };
        let mut fits = match &self.theta_kernel {
            Some(kernel) => vec![fit(kernel.clone())?],
            None => {
                let spacing =
                    (self.grid.count() as f64).powf(-1.0 / self.grid.points().cols() as f64);
                THETA_STEPS
                    .iter()
                    .map(|steps| fit(gaussian_on(&self.grid, steps * spacing)?))
                    .collect::<Result<_>>()?
            }
        };
        let error = |fit: &Fitted| {
            fit.ridge.report().validation_rmse.iter().flatten().map(|rmse| rmse * rmse).sum()
        };
        let mut best =
            fits.swap_remove(stats::least(&fits.iter().map(error).collect::<Vec<f64>>()));
        let is_stated = plain || self.kernel.is_some() || self.length_scale.is_some();
        if !is_stated && self.keep_rows != Some(true) {
            best.ridge = context.run(|| best.ridge.without_rows(sample.data(), context))?;
        }
        Ok(CurveModel(best.into()))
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
        // Its rows are the points of the grid.
        MultiTaskRidge::new()
            .keep_rows(true)
            .fit_with(Data::new(self.grid.points(), &means).weights(&weights), context)
    }

    /// k_X as it is set, or as a ridge learns it on a few points of the grid.
    fn input_kernel(&self, sample: &Sample, plain: bool, context: &Context<'_>) -> Result<Kernel> {
        check::require(
            !matches!(self.kernel, Some(KernelChoice::Operator(_))),
            "the kernel",
            "an operator kernel",
            "curves take a scalar one",
        )?;
        let (choice, length_scale) = (self.kernel.as_ref(), self.length_scale.as_ref());
        let search = KernelSearch {
            choice,
            length_scale,
            learn: None,
            standardise: !plain,
            seed: self.seed.unwrap_or_default(),
        };
        if let Some(kernel) = search.given(sample)? {
            return Ok(kernel);
        }
        let step = self.grid.count().div_ceil(POINTS);
        let y = Matrix::from_fn(sample.rows(), self.grid.count().div_ceil(step), |i, j| {
            sample.y[(i, j * step)]
        });
        let points = Sample { y, ..sample.clone() };
        if search.learns() {
            return search.learned_on_all(&points, context);
        }
        let mut ridge = MultiTaskRidge::new()
            .plain(plain)
            .intercept(false)
            .coupling(Coupling::MixedEffect(0.0));
        if let Some(family) = choice {
            ridge = ridge.kernel(family.clone());
        }
        let model = ridge.fit_with(points.subset(ROWS, 0).data(), context)?;
        model
            .kernel()
            .as_separable()
            .map_or_else(|| Kernel::constant(1.0), |(kernel, _)| Ok(kernel.clone()))
    }
}
