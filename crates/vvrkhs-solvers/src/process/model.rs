//! A mean and a spread for every input.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, dependence, linalg, stats};
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};

use super::doubt::Doubt;
use super::function::Function;
use crate::learn::Noise;
use crate::rows::TargetMap;
use crate::shape::Shape;
use crate::sites::LeftOut;

/// A Gaussian process on a mapped target, or on the probit of a class.
#[derive(Debug, Clone)]
pub struct Process(pub(crate) Arc<Fitted>);

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) function: Function,
    /// The whole prior, on the model's own columns.
    pub(crate) kernel: Kernel,
    /// It is added to the function, which then sees its columns held still.
    pub(crate) shape: Option<Shape>,
    /// Whether the function has one more column, for the group.
    pub(crate) has_groups: bool,
    pub(crate) target: TargetMap,
    pub(crate) noise: Noise,
    pub(crate) doubt: Doubt,
    /// How much larger new residuals are than the training rows', which the kernel was learned on.
    pub(crate) optimism: f64,
    /// Equally likely values of a residual over its spread.
    pub(crate) residuals: Vec<f64>,
    /// The intercept and slope that turn the mean of those, mapped back, into the target's.
    pub(crate) correction: [f64; 2],
}

/// For each row, the mean and standard deviation of a new observation of the mapped target.
#[derive(Debug, Clone)]
pub struct Estimates {
    /// If there are several outputs, a row's stand together.
    pub centres: Vec<f64>,
    pub spreads: Vec<f64>,
    /// The part of the variance that is noise.
    pub noises: Vec<f64>,
    /// The share of the variance that comes from knowing less of the row than of most training rows.
    pub novelties: Vec<f64>,
}

impl Estimates {
    /// A probability has no digits past this probit. Saved models depend on it.
    pub const MOST_SCORE: f64 = 8.0;

    /// The centre and the logarithm of the spread, as inputs of a later stage.
    pub fn extras(&self) -> Matrix {
        Matrix::from_fn(self.centres.len(), 2, |i, k| {
            if k == 0 { self.centres[i] } else { self.spreads[i].ln() }
        })
    }

    /// The mean and variance without the noise.
    pub(crate) fn function(&self) -> LeftOut {
        let variance = |(spread, noise): (&f64, &f64)| (spread * spread - noise).max(0.0);
        let variances = self.spreads.iter().zip(&self.noises).map(variance).collect();
        LeftOut { means: self.centres.clone(), variances }
    }

    /// Of a single output.
    pub fn select(&self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let [centres, spreads, noises, novelties] =
            [&self.centres, &self.spreads, &self.noises, &self.novelties]
                .map(|all| rows.clone().map(|row| all[row]).collect());
        Self { centres, spreads, noises, novelties }
    }

    /// For classes, the probit of the positive one's probability.
    pub fn scores(&self) -> Vec<f64> {
        self.centres
            .iter()
            .zip(&self.spreads)
            .map(|(centre, spread)| (centre / spread).clamp(-Self::MOST_SCORE, Self::MOST_SCORE))
            .collect()
    }
}

/// No category or group has it.
pub(super) const UNSEEN_CODE: f64 = -1.0;

/// Adds the code of a group that training never saw, if the function has a column for it.
pub(super) fn with_new_group(x: Matrix, has_groups: bool) -> Matrix {
    if has_groups {
        linalg::beside(&x, &Matrix::from_column(vec![UNSEEN_CODE; x.rows()]))
    } else {
        x
    }
}

/// A column of 1 or 0 for each class, if the target is the number of one.
pub(super) fn indicators(y: Matrix, classes: Option<usize>) -> Matrix {
    let Some(classes) = classes else { return y };
    Matrix::from_fn(y.rows(), classes, |i, class| f64::from(y[(i, 0)] == class as f64))
}

impl Process {
    pub fn at(&self, x: MatrixView<'_>) -> Result<Estimates> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.0.kernel.check_inputs("x", x)?;
        let Fitted { function, shape, doubt, noise, .. } = &*self.0;
        let (given, x) = (x.to_matrix(), self.inputs(x));
        let mut estimates =
            doubt.estimates(function.at(&x)?, &noise.at(&x), function.stored.inflation);
        if let Some(shape) = shape {
            linalg::add_scaled(&mut estimates.centres, 1.0, &shape.at(&given)?);
        }
        check::computed("the prediction", &estimates.centres)?;
        check::computed("the prediction", &estimates.spreads)?;
        Ok(estimates)
    }

    pub fn is_shaped(&self) -> bool {
        self.0.shape.is_some()
    }

    /// The rows with any constrained columns held still.
    pub fn held(&self, x: Matrix) -> Matrix {
        self.0.shape.iter().fold(x, |x, shape| shape.held(&x))
    }

    /// The rows as the function takes them.
    fn inputs(&self, x: MatrixView<'_>) -> Matrix {
        with_new_group(self.held(x.to_matrix()), self.0.has_groups)
    }

    /// Those of the function in the target's own units, to first order.
    pub fn target_covariances(&self, x: &Matrix) -> Result<Matrix> {
        let (target, inverse) = (self.target(), self.target().inverse());
        let centres = self.at(x.view())?.centres;
        let slopes = Vec::from_iter(
            centres.iter().step_by(self.outputs()).map(|&centre| target.slope(inverse(centre))),
        );
        Ok(self.covariances(x)?.mapped(|a, b, covariance| covariance / slopes[a] / slopes[b]))
    }

    /// The covariances of the function at these rows, whose variances are those of [`at`](Self::at) less the noise.
    pub fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let variances = self.at(x.view())?.function().variances;
        let found = self.0.function.covariances(&self.inputs(x.view()))?;
        let correlations = dependence::of_covariances(&found);
        Ok(correlations
            .mapped(|a, b, correlation| correlation * (variances[a] * variances[b]).sqrt()))
    }

    /// The mean and standard deviation in the target's own units. Under a warp they are those of the residuals mapped
    /// back (Duan, 1983).
    pub(crate) fn moments(&self, estimates: &Estimates) -> (Vec<f64>, Vec<f64>) {
        let Fitted { target, optimism, residuals, correction: [intercept, slope], .. } = &*self.0;
        let (inverse, weights) = (target.inverse(), vec![1.0; residuals.len()]);
        let of_row = |(&centre, &spread): (&f64, &f64)| match target.warp {
            None => (inverse(centre), target.unit * spread * optimism),
            Some(_) => stats::moments(
                &Vec::from_iter(
                    residuals.iter().map(|residual| inverse(centre + spread * residual)),
                ),
                &weights,
            ),
        };
        let corrected = |(mean, deviation)| (intercept + slope * mean, deviation);
        estimates.centres.iter().zip(&estimates.spreads).map(of_row).map(corrected).unzip()
    }

    pub fn target(&self) -> TargetMap {
        self.0.target
    }

    pub fn optimism(&self) -> f64 {
        self.0.optimism
    }

    pub fn kernel(&self) -> &Kernel {
        &self.0.kernel
    }

    pub fn outputs(&self) -> usize {
        self.0.function.stored.coefficients.cols()
    }

    /// As a ridge's, for rows of this total weight in units of one observation.
    pub fn lambda(&self, observations: f64) -> f64 {
        self.0.noise.typical / observations
    }

    pub fn columns(&self) -> usize {
        self.centres().cols() - usize::from(self.0.has_groups)
    }

    pub(crate) fn centres(&self) -> &Matrix {
        &self.0.function.stored.centres
    }

    pub fn describe(&self) -> String {
        let mut text = format!("Gaussian process on {} centres", self.centres().rows());
        text.extend(
            self.0
                .function
                .stored
                .local
                .as_ref()
                .map(|local| format!(" and {} neighbours", local.neighbours)),
        );
        text.extend(self.0.shape.as_ref().map(|_| ", beside a monotone part"));
        text.extend(self.0.target.warp.map(|_| ", of the warped target"));
        format!("{text}, with {}", self.0.kernel)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Fitted { function, has_groups, target, noise, optimism, residuals, .. } = &*self.0;
        function.validate()?;
        let columns = check::count(
            "the number of columns",
            self.centres().cols(),
            usize::from(*has_groups),
            usize::MAX,
        )?;
        self.0.shape.iter().try_for_each(|shape| shape.validate(self.columns()))?;
        noise.function.validate()?;
        check::require(
            noise.function.is_function_of(columns, 1),
            "the number of the noise's columns",
            noise.function.columns,
            "they do not fit the centres",
        )?;
        for (name, value) in
            [("the noise", noise.typical), ("its range", noise.range), ("the optimism", *optimism)]
        {
            check::positive(name, value)?;
        }
        check::non_negative("the least doubt", self.0.doubt.least)?;
        check::non_negative("the usual doubt", self.0.doubt.most)?;
        check::positive("the caution", self.0.doubt.caution)?;
        check::count("the number of residuals", residuals.len(), 1, usize::MAX)?;
        target.validate()
    }
}
