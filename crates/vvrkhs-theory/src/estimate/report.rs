//! The estimates, ready to print, serialise or plot.

use std::fmt;

use serde::Serialize;
use vvrkhs_kernels::Result;

use super::Estimates;
use crate::bound::Short;
use crate::search::log_grid;
use crate::{Estimate, Estimated, Norm, RateReport, SharpBound};

/// Everything that a sample suggests. `Display` gives a few lines of text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EstimateReport {
    /// The constants and Theorem 4.9. Its fields are serialised at the top level.
    #[serde(flatten)]
    pub paper: RateReport<Estimated>,
    /// R, the largest norm of a residual.
    pub noise_bound: f64,
    /// v, the largest variance of the residuals in any direction.
    pub noise_variance: f64,
    /// The r of the effective-dimension bound: the paper's, unless one of at most ½ fits the outputs clearly better.
    pub sharp_smoothness: f64,
    /// The effective-dimension bound at its best λ.
    pub sharp: SharpBound<Estimated>,
    /// Both bounds at the λ of a fitted model, if one was given.
    pub model: Option<ModelBounds>,
    /// The assumptions that visibly fail, in words.
    pub caveats: Vec<String>,
}

/// The bounds on ‖f_z − f_ρ‖ at one λ.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelBounds {
    /// λ.
    pub lambda: f64,
    /// N(λ) on the sample.
    pub effective_dimension: f64,
    /// Theorems 4.4 and 4.8, in the K-norm.
    pub rkhs: Estimate,
    /// The same in L².
    pub l2: Estimate,
    /// The effective-dimension bound, in L².
    pub sharp_l2: Estimate,
}

/// The L² bounds as series for logarithmic axes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Curves {
    /// Against λ, at the sample's n.
    pub against_lambda: Vec<CurvePoint>,
    /// Against n, each bound at its own choice of λ.
    pub against_samples: Vec<CurvePoint>,
    /// The error of predicting zero. Above this a bound says nothing.
    pub trivial: f64,
}

/// One point of [`Curves`].
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// λ or n.
    pub x: f64,
    /// Gui and Zhang's bound.
    pub paper: f64,
    /// The effective-dimension bound, where there is one.
    pub sharp: Option<f64>,
}

impl Estimates {
    /// The constants and each bound at its own λ, and also at a model's `lambda` if that is given.
    pub fn report(&self, lambda: Option<f64>, delta: f64) -> Result<EstimateReport> {
        let (paper, sharp) = (self.learning_rate(delta)?, self.sharp_rate(delta)?);
        let model = |lambda| -> Result<ModelBounds> {
            let SharpBound { effective_dimension, l2: sharp_l2, .. } = sharp.at(lambda)?;
            let (rkhs, l2) =
                (paper.errors(lambda, Norm::Rkhs)?.total, paper.errors(lambda, Norm::L2)?.total);
            Ok(ModelBounds { lambda, effective_dimension, rkhs, l2, sharp_l2 })
        };
        Ok(EstimateReport {
            paper: paper.report(),
            noise_bound: self.noise.bound,
            noise_variance: self.noise.variance,
            sharp_smoothness: self.sharp_smoothness,
            sharp: sharp.best(),
            model: lambda.map(model).transpose()?,
            caveats: self.caveats.clone(),
        })
    }

    /// The bounds for λ from 10⁻⁴ to 10 times the bounds' own choices, and for n from 10 to 10,000
    /// times the sample's.
    pub fn curves(&self, delta: f64) -> Result<Curves> {
        let (paper, sharp) = (self.learning_rate(delta)?, self.sharp_rate(delta)?);
        let best = sharp.best();
        let lambdas =
            log_grid(1e-4 * self.lambda.min(best.lambda), 10.0 * self.lambda.max(best.lambda), 120);
        let against_lambda = lambdas.map(|x| {
            Ok(CurvePoint {
                x,
                paper: paper.errors(x, Norm::L2)?.total.value(),
                sharp: sharp.at(x)?.l2.finite(),
            })
        });
        let sizes = log_grid(10.0, 1e4 * paper.report().samples as f64, 40).map(f64::round);
        let against_samples = sizes.map(|x| CurvePoint {
            x,
            paper: paper.with_samples(x as u64).bound(Norm::L2).value(),
            sharp: sharp.with_samples(x as u64).best().l2.finite(),
        });
        Ok(Curves {
            against_lambda: against_lambda.collect::<Result<_>>()?,
            against_samples: against_samples.collect(),
            trivial: best.l2.trivial(),
        })
    }
}

impl fmt::Display for EstimateReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "These constants come from the data, so no bound below is a guarantee.")?;
        writeln!(f, "{}", self.paper)?;
        write!(f, "{}\n  smoothness  {}", self.sharp, self.sharp_smoothness)?;
        if let Some(model) = &self.model {
            let [lambda, dimension] = [model.lambda, model.effective_dimension].map(Short);
            writeln!(f, "\nAt the model's λ = {lambda}, where N(λ) = {dimension}")?;
            writeln!(f, "  RKHS error  {}", model.rkhs)?;
            writeln!(f, "  L² error    {}", model.l2)?;
            write!(f, "  sharper L²  {}", model.sharp_l2)?;
        }
        self.caveats.iter().try_for_each(|caveat| write!(f, "\nCaveat: {caveat}."))
    }
}
