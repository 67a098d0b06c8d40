//! A process's predictive means and spreads.

use vvrkhs_kernels::Matrix;

use super::likelihood::Marginals;

/// For each row, the mean and standard deviation of a new observation of the mapped target.
#[derive(Debug, Clone)]
pub struct Estimates {
    /// If there are several outputs, a row's stand together.
    pub means: Vec<f64>,
    pub spreads: Vec<f64>,
    /// The part of the variance that is noise.
    pub noises: Vec<f64>,
    /// The share of the variance that comes from knowing less of the row than of most training rows.
    pub novelties: Vec<f64>,
}

impl Estimates {
    /// The mean and the logarithm of the spread, as inputs of a later stage.
    pub fn extras(&self) -> Matrix {
        let entry = |i: usize, k| if k == 0 { self.means[i] } else { self.spreads[i].ln() };
        Matrix::from_fn(self.means.len(), 2, entry)
    }

    /// The function's.
    pub(crate) fn variances(&self) -> Vec<f64> {
        self.spreads
            .iter()
            .zip(&self.noises)
            .map(|(spread, noise)| (spread * spread - noise).max(0.0))
            .collect()
    }

    /// Of a single output, without the noise.
    pub(crate) fn function(&self) -> Marginals {
        Marginals { means: Matrix::from_column(self.means.clone()), variances: self.variances() }
    }

    /// Of a single output.
    pub fn select(&self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let pick = |all: &[f64]| rows.clone().map(|row| all[row]).collect();
        Self {
            means: pick(&self.means),
            spreads: pick(&self.spreads),
            noises: pick(&self.noises),
            novelties: pick(&self.novelties),
        }
    }
}

/// The same before calibration: the function, and the variance of the noise.
#[derive(Debug, Clone)]
pub(crate) struct Prediction {
    pub(crate) function: Marginals,
    pub(crate) noises: Vec<f64>,
}

impl Prediction {
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        Self {
            function: self.function.select(rows),
            noises: rows.iter().map(|&row| self.noises[row]).collect(),
        }
    }

    /// The reverse of [`Self::select`].
    pub(super) fn replace(&mut self, rows: &[usize], values: &Self) {
        self.function.replace(rows, &values.function);
        rows.iter().zip(&values.noises).for_each(|(&row, &noise)| self.noises[row] = noise);
    }

    /// From the logarithm of a [relative](super::likelihood::Scale::Relative) mean to the mapped target. Past the `ceiling`
    /// it goes on as a line, so that no input makes it explode.
    pub(super) fn exponentiate(&mut self, ceiling: f64) {
        let Self { function: Marginals { means, variances }, noises } = self;
        for (i, mean) in means.as_mut_slice().iter_mut().enumerate() {
            let slope = mean.clamp(-30.0, ceiling).exp();
            let ratio = slope * (1.0 + (*mean - ceiling).max(0.0));
            (*mean, variances[i], noises[i]) =
                (ratio - 1.0, slope * slope * variances[i], ratio * noises[i]);
        }
    }

    /// The mean of the means, and of the variances. There is at least one.
    pub(super) fn average(all: &[&Self]) -> Self {
        let mean = |of: &dyn Fn(&Self) -> f64| {
            all.iter().map(|each| of(each)).sum::<f64>() / all.len() as f64
        };
        let rows = || 0..all[0].noises.len();
        let function = Marginals {
            means: all[0]
                .function
                .means
                .mapped(|i, k, _| mean(&|each| each.function.means[(i, k)])),
            variances: rows().map(|i| mean(&|each| each.function.variances[i])).collect(),
        };
        Self { function, noises: rows().map(|i| mean(&|each| each.noises[i])).collect() }
    }
}
