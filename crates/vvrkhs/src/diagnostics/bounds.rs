//! What the theory says of a model of any kind, for the program and Python.

#![allow(missing_docs)]

use std::fmt;

use serde_json::{Value, json};

use super::{RiskBounds, ridge_estimates, with_equal_noise};
use crate::kernels::internal::random::Random;
use crate::theory::{Basis, Estimates, FittedAssumptions, FittedBounds};
use crate::{Context, Data, Error, Matrix, MatrixView, Model, Result, RidgeModel};

/// The inputs at which the band's width is reported.
const BAND_ROWS: usize = 200;

/// What the user knows beforehand.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub output_bound: Option<f64>,
    /// The B and σ of the fitted bound.
    pub norm_and_noise: Option<[f64; 2]>,
    pub delta: f64,
}

#[derive(Clone, Debug)]
pub enum Bounds {
    /// A ridge's learning rates, and its fitted bound if the constants are known.
    Rates { estimates: Box<Estimates>, lambda: f64, delta: f64, fitted: Option<BoundsReport> },
    /// The risk of infinitely many tasks.
    Risk(Box<RiskBounds>),
    /// Why no theorem applies.
    None(String),
}

/// [`Bounds`] at the model's own settings, as figures and in words.
#[derive(Clone, Debug)]
pub struct BoundsReport {
    pub figures: Value,
    pub text: String,
}

impl Bounds {
    /// For a model and the rows that it was fitted to.
    pub fn new(model: &Model, data: Data<'_>, known: Known, context: &Context<'_>) -> Result<Self> {
        if known.norm_and_noise.is_some() && !matches!(model, Model::Ridge(_)) {
            return Ok(Self::None(format!(
                "the fitted bound is for a ridge, and this is {}",
                model.kind().task().a_model()
            )));
        }
        match Self::by_theorem(model, data, known, context) {
            Err(Error::Unsupported(reason)) => Ok(Self::None(reason)),
            found => found,
        }
    }

    fn by_theorem(
        model: &Model,
        data: Data<'_>,
        known: Known,
        context: &Context<'_>,
    ) -> Result<Self> {
        let (Known { output_bound, norm_and_noise, delta }, y) =
            (known, data.y.map(|y| y.to_matrix()).unwrap_or_default());
        if (0..data.x.rows()).any(|row| data.weight(row) != 1.0) {
            return Err(Error::Unsupported("the bounds assume rows without weights".into()));
        }
        let Model::Ridge(ridge) = model else {
            return Ok(Self::Risk(Box::new(RiskBounds::new(
                model,
                y.as_slice(),
                output_bound,
                delta,
            )?)));
        };
        if y.cols() < ridge.tasks() || y.as_slice().iter().any(|y| y.is_nan()) {
            return Err(Error::Unsupported(format!(
                "the theory needs all {} tasks observed in every row",
                ridge.tasks()
            )));
        }
        let fitted = norm_and_noise
            .map(|constants| fitted(ridge, data.x, constants, delta, context))
            .transpose()?;
        Ok(Self::Rates {
            estimates: Box::new(ridge_estimates(ridge, data.x, &y, context)?),
            lambda: ridge.lambda(),
            delta,
            fitted,
        })
    }

    /// `certificate` says how to get one from the caller's own front.
    pub fn report(&self, certificate: &str) -> Result<BoundsReport> {
        fn both(report: impl serde::Serialize + fmt::Display) -> BoundsReport {
            BoundsReport { figures: json!(report), text: report.to_string() }
        }
        match self {
            Self::Rates { estimates, lambda, delta, fitted } => {
                let mut report = both(estimates.report(Some(*lambda), *delta)?);
                if let Some(BoundsReport { figures, text }) = fitted {
                    report.figures["fitted_bound"] = figures.clone();
                    report.text = format!("{text}\n\n{}", report.text);
                }
                Ok(report)
            }
            Self::Risk(bounds) => bounds.report().map(both),
            Self::None(reason) => Ok(BoundsReport {
                figures: json!({ "no_theorem": reason, "certificate": certificate }),
                text: format!("No theorem applies: {reason}.\nBut {certificate}."),
            }),
        }
    }
}

/// The fitted bound in the targets' units. If the tasks' units differ, it takes the largest.
fn fitted(
    model: &RidgeModel,
    x: MatrixView<'_>,
    [norm_bound, noise]: [f64; 2],
    delta: f64,
    context: &Context<'_>,
) -> Result<BoundsReport> {
    let (report, (kernel, units)) = (model.report(), with_equal_noise(model)?);
    if report.rows != x.rows() {
        return Err(Error::invalid(
            "the number of rows",
            x.rows(),
            format!("the model was fitted to {}", report.rows),
        ));
    }
    let unit = |task: usize| units[task] * model.target_unit(task);
    let [least, most] =
        [f64::min, f64::max].map(|pick| (0..units.len()).map(unit).fold(f64::NAN, pick));
    let assumptions =
        FittedAssumptions::new().norm_bound(norm_bound).noise(noise / least).delta(delta);
    let some = x.select_rows(&Random::new(0).subset(x.rows(), BAND_ROWS));
    if report.plain
        && report.tuned.is_empty()
        && report.route.is_exact()
        && report.total_weight == report.rows as f64
    {
        return describe(&assumptions.check(&kernel, x, context)?, &some, model.lambda(), most);
    }
    let mut found =
        describe(&assumptions.estimate(&kernel, x, context)?, &some, model.lambda(), most)?;
    found.text += "\nA guarantee needs a plain, exact fit whose kernel and λ were given.";
    Ok(found)
}

fn describe<B: Basis>(
    bounds: &FittedBounds<B>,
    some: &Matrix,
    lambda: f64,
    unit: f64,
) -> Result<BoundsReport> {
    let (own, best) = (
        bounds.at_training_inputs(lambda)?.scaled(unit),
        bounds.at_training_inputs(bounds.lambda())?.scaled(unit),
    );
    let band = unit * bounds.band(some, lambda)?.iter().map(|bound| bound.value()).sum::<f64>()
        / some.rows() as f64;
    let mut figures = json!(own);
    (figures["best"], figures["mean_band"]) = (json!(best), json!(band));
    let text = format!(
        "The fitted bound, on the root mean square error at the training inputs\n  this model  {own}\n  at best     {best}\nThe band that holds at every input is ±{band:.4e} there, on average."
    );
    Ok(BoundsReport { figures, text })
}
