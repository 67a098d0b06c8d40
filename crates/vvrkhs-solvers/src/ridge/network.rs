//! A regularization network as a ridge: its report, and what only it can do.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Context, Error, Matrix, MatrixView, OperatorKernel, Result};

use super::model::RidgeModel;
use super::posterior::{Covariances, Moment, Posterior};
use super::report::RidgeReport;
use super::settings::MultiTaskRidge;
use crate::network::{self, Function, NetworkFit, NetworkModel};
use crate::rows::{Data, Intake, TrainingSet};

pub(super) fn fit(
    settings: &MultiTaskRidge,
    rows: &TrainingSet<'_>,
    context: &Context<'_>,
) -> Result<RidgeModel> {
    let plain = settings.plain == Some(true) && !settings.has_intercept();
    reported(network::fit(&settings.network(), rows, context)?, plain, rows.rows, rows.weight)
}

fn reported(fit: NetworkFit, plain: bool, rows: usize, total_weight: f64) -> Result<RidgeModel> {
    let NetworkFit { solved, route, lambda, tuned, validation, validation_rmse, baseline_rmse } =
        fit;
    let report = RidgeReport {
        gross_errors: Vec::new(),
        status: solved.convergence.status,
        route,
        kernel: solved.model.network.kernel.to_string(),
        lambda,
        tuned,
        plain,
        rows,
        total_weight,
        objective: solved.penalised_squares / total_weight,
        rkhs_norm: solved.norm,
        iterations: solved.convergence.iterations,
        residual: solved.convergence.residual,
        gain_from_rows: None,
        jitter: solved.jitter,
        rank: solved.rank,
        validation,
        validation_rmse,
        baseline_rmse,
        validation_coverage: Vec::new(),
    };
    check::computed("the fit", &[report.objective, report.rkhs_norm])?;
    Ok(RidgeModel::new(solved.model, report))
}

impl RidgeModel {
    /// The centres zᵢ and a row of coefficients cᵢ for each, if the fit is exact and its kernel was set. Predictions are
    /// then Σᵢ K(x, zᵢ)cᵢ plus the [`intercept`](Self::intercept).
    pub fn expansion(&self) -> Option<(&Matrix, &Matrix)> {
        match &self.downcast::<NetworkModel>()?.function {
            Function::Expansion { centres, coefficients } => Some((centres, coefficients)),
            Function::Features { .. } => None,
        }
    }

    /// The same function on blends of the rows that it was fitted to, if its kernel is separable.
    #[doc(hidden)]
    pub fn without_rows(&self, data: Data<'_>, context: &Context<'_>) -> Result<Self> {
        let Some(model) = self.downcast::<NetworkModel>() else { return Ok(self.clone()) };
        let model = model.on_blends(&Intake::tasks().read(data, context)?, context)?;
        let report = RidgeReport { gain_from_rows: Some(0.0), ..self.report().clone() };
        Ok(Self { held_out: self.held_out.clone(), ..Self::new(model, report) })
    }

    /// The model of all the rows so far and these too, with the same features and λ. It needs
    /// [`updatable`](crate::MultiTaskRidge::updatable).
    pub fn update(&self, data: Data<'_>, context: &Context<'_>) -> Result<Self> {
        let model = self.downcast::<NetworkModel>();
        let Some((model, earlier)) =
            model.and_then(|model| Some((model, model.updatable.as_ref()?)))
        else {
            return Err(Error::Unsupported(
                "only a model fitted as updatable can take more rows".into(),
            ));
        };
        let more = Intake::tasks().read(data, context)?;
        self.check_inputs(data.x)?;
        let RidgeReport { route, lambda, tuned, plain, rows, total_weight, .. } =
            self.report().clone();
        let solved = context.run(|| earlier.extend(model, lambda, total_weight, &more, context))?;
        let fit = NetworkFit {
            solved,
            route,
            lambda,
            tuned,
            validation: None,
            validation_rmse: Vec::new(),
            baseline_rmse: Vec::new(),
        };
        reported(fit, plain, rows + more.rows, total_weight + more.weight)
    }
}

impl Posterior for NetworkModel {
    fn kernel(&self) -> &OperatorKernel {
        &self.network.kernel
    }

    fn relative_noise(&self) -> Vec<f64> {
        self.network.noise.clone()
    }

    fn intercept(&self) -> &[f64] {
        &self.intercept
    }

    fn fits_intercept(&self) -> bool {
        self.network.intercept
    }

    fn typical_inputs(&self) -> &Matrix {
        self.support_points().expect("a model is fitted or validated")
    }

    fn predict(&self, moment: Moment, x: MatrixView<'_>) -> Result<Matrix> {
        match moment {
            Moment::Mean => self.means(x),
            Moment::Deviation => self.deviations(x),
        }
    }

    fn covariances(&self, x: &Matrix) -> Result<Covariances> {
        let noise_deviations = self.noise_deviations().repeat(x.rows());
        Ok(Covariances { function: self.function_covariances(x)?, noise_deviations })
    }

    fn noise_levels(&self) -> Vec<f64> {
        self.noise_deviations()
    }
}
