//! A mean and a spread for every input.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use vvrkhs_kernels::internal::{check, dependence, linalg, stats};
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};

use super::function::Function;
use crate::gp::kernel::Noise;
use crate::gp::monotone::Shape;
use crate::gp::{Estimates, Regressor};
use crate::rows::TargetMap;

/// No category or group has it.
const UNSEEN_CODE: f64 = -1.0;

/// On a mapped target, or on the probit of a class. The fields are the stored form.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Process {
    function: Function,
    /// The whole prior, on the model's own columns.
    kernel: Kernel,
    /// It is added to the function, which then sees its columns held still.
    shape: Option<Shape>,
    /// Whether the function has one more column, for the group.
    has_groups: bool,
    target: TargetMap,
    noise: Noise,
    /// The usual range of the function's variance over the noise's, and a factor on what goes beyond.
    doubt: [f64; 3],
    /// How much larger new residuals are than the training rows'.
    optimism: f64,
    /// Equally likely values of a residual over its spread.
    residuals: Vec<f64>,
    /// The intercept and slope that turn the mean of those, mapped back, into the target's.
    correction: [f64; 2],
}

impl Serialize for Process {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Process {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let process = Self::deserialize(deserializer)?;
        process.validate().map(|()| process).map_err(de::Error::custom)
    }
}

impl Process {
    /// The rows as the function takes them.
    fn inputs(&self, x: &Matrix) -> Matrix {
        let groups = Matrix::from_fn(x.rows(), self.has_groups.into(), |_, _| UNSEEN_CODE);
        linalg::beside(self.held(x).as_ref().unwrap_or(x), &groups)
    }

    /// The mean and standard deviation of each row, in the target's own units.
    fn moments<'a>(&'a self, estimates: &'a Estimates) -> impl Iterator<Item = (f64, f64)> + 'a {
        let (inverse, weights) = (self.target.inverse(), vec![1.0; self.residuals.len()]);
        estimates.means.iter().zip(&estimates.spreads).map(move |(&mean, &spread)| {
            let each = self.residuals.iter().map(|residual| inverse(mean + spread * residual));
            match self.target.warp {
                None => (inverse(mean), self.target.unit * spread * self.optimism),
                Some(_) => stats::moments(&Vec::from_iter(each), &weights),
            }
        })
    }

    pub(in crate::stored) fn outputs(&self) -> usize {
        self.function.stored.coefficients.cols()
    }

    fn validate(&self) -> Result<()> {
        self.function.validate()?;
        let columns = check::count(
            "the number of columns",
            self.function.stored.centres.cols(),
            self.has_groups.into(),
            usize::MAX,
        )?;
        self.shape.iter().try_for_each(|shape| shape.validate(self.columns()))?;
        self.noise.validate(columns)?;
        check::positive("the optimism", self.optimism)?;
        check::non_negative("the least variance", self.doubt[0])?;
        check::non_negative("the usual variance", self.doubt[1])?;
        check::positive("the factor on an unusual variance", self.doubt[2])?;
        check::count("the number of residuals", self.residuals.len(), 1, usize::MAX)?;
        self.target.validate()
    }
}

impl Regressor for Process {
    fn at(&self, x: MatrixView<'_>) -> Result<Estimates> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel.check_inputs("x", x)?;
        let (given, [least, most, caution], inflation) =
            (x.to_matrix(), self.doubt, self.function.stored.inflation);
        let x = self.inputs(&given);
        let ([mut means, variances], mut noises) = (self.function.at(&x)?, self.noise.at(&x));
        let of_row = |(variance, noise): (&f64, &f64)| {
            let unusual = caution * (variance - most * noise).max(0.0);
            let total = noise + variance.min(most * noise).max(least * noise) + unusual;
            ((inflation * total).sqrt(), unusual / total)
        };
        let (spreads, novelties): (Vec<f64>, _) = variances.iter().zip(&noises).map(of_row).unzip();
        linalg::scale(&mut noises, inflation);
        if let Some(shape) = &self.shape {
            linalg::add_scaled(&mut means, 1.0, &shape.at(&given)?);
        }
        check::computed("the prediction", &means)?;
        check::computed("the prediction", &spreads)?;
        Ok(Estimates { means, spreads, noises, novelties })
    }

    fn means_of(&self, estimates: &Estimates) -> Vec<f64> {
        self.moments(estimates)
            .map(|(mean, _)| self.correction[0] + self.correction[1] * mean)
            .collect()
    }

    fn deviations_of(&self, estimates: &Estimates) -> Vec<f64> {
        self.moments(estimates).map(|(_, deviation)| deviation).collect()
    }

    fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let variances = self.at(x.view())?.variances();
        let correlations = dependence::of_covariances(&self.function.covariances(&self.inputs(x))?);
        Ok(correlations
            .mapped(|a, b, correlation| correlation * (variances[a] * variances[b]).sqrt()))
    }

    fn held(&self, x: &Matrix) -> Option<Matrix> {
        self.shape.as_ref().map(|shape| shape.held(x))
    }

    fn target(&self) -> TargetMap {
        self.target
    }

    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn noise(&self) -> f64 {
        self.noise.typical
    }

    fn columns(&self) -> usize {
        self.function.stored.centres.cols() - usize::from(self.has_groups)
    }

    fn inducing_points(&self) -> Matrix {
        linalg::select_columns(&self.function.stored.centres, &Vec::from_iter(0..self.columns()))
    }

    fn describe(&self) -> String {
        format!(
            "Gaussian process on {} centres, with {}",
            self.function.stored.centres.rows(),
            self.kernel
        )
    }
}
