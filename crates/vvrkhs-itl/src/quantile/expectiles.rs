//! Every expectile (Newey and Powell, 1987): the quantile model's two stages under another loss.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, setters};

use super::functional::Functional;
use super::{QuantileModel, QuantileRegression};
use crate::engine::TaskModel;
use crate::report::TaskReport;
use crate::settings::{Settings, shared_setters};

/// Every conditional expectile from one fit. Whatever is not set is tuned.
///
/// The θ-expectile is the mean under which errors above it weigh θ and those below 1 − θ. The model is that of
/// [`QuantileRegression`], with the [`Expectile`](crate::Expectile) loss.
///
/// ```
/// # use vvrkhs_itl::ExpectileRegression;
/// let x: Vec<f64> = (0..100).map(f64::from).collect();
/// let y: Vec<f64> = x.iter().map(|x| x + 5.0 * (999.0 * x * x).sin()).collect();
/// let found = ExpectileRegression::new().fit(&x, &y)?.predict(&[50.0], &[0.1, 0.5, 0.9])?;
/// assert!(found.row(0).is_sorted() && (found[(0, 1)] - 50.0).abs() < 2.0);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ExpectileRegression {
    residual_stage: Option<bool>,
    #[serde(flatten)]
    shared: Settings,
}

/// A fitted [`ExpectileRegression`]. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct ExpectileModel(pub(crate) QuantileModel);

impl ExpectileRegression {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!(monotone);

    setters! {
        /// Whether to fit the residuals of a model of the mean. It is on unless the fit is plain or given centres.
        residual_stage: bool,
    }

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        self.shared.needs_numbers()
    }

    /// Fits one target.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<ExpectileModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights or groups, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<ExpectileModel> {
        self.stages().fit_with(data, context).map(ExpectileModel)
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(
        &self,
        shards: &dyn Shards,
        context: &Context<'_>,
    ) -> Result<ExpectileModel> {
        self.stages().fit_sharded(shards, context).map(ExpectileModel)
    }

    fn stages(&self) -> QuantileRegression {
        let (residual_stage, shared) = (self.residual_stage, self.shared.clone());
        QuantileRegression {
            residual_stage,
            shared,
            discrete: Some(false),
            functional: Functional::Expectile,
            ..Default::default()
        }
    }
}

impl ExpectileModel {
    /// One row for each row of `x`, and one column for each level. Unless the model is plain, they rise with the level.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>, levels: &[f64]) -> Result<Matrix> {
        self.0.predict(x, levels)
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        self.0.report()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.columns()
    }

    /// The kernel on the inputs: the mean's if there are two stages, else k_X.
    pub fn kernel(&self) -> &Kernel {
        self.0.kernel()
    }

    /// The raw h, with its kernels and anchors, if the model has no residual stage.
    pub fn raw(&self) -> Option<&TaskModel> {
        self.0.raw()
    }

    /// Those of the mean at these rows, if the model has a posterior.
    #[doc(hidden)]
    pub fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        self.0.covariances(x)
    }
}
