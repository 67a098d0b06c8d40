//! A user's kernel, whose scales, variances and periods are learned from where they stand.

use vvrkhs_kernels::internal::{ParameterKind, linalg, stats};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::covariance::{Covariance, Parts};
use super::parameters::Parameters;
use crate::defaults::learning::{PERIOD, Prior, SCALE, VARIANCE};
use crate::rows::Sample;

pub(super) struct Composed<'a> {
    sample: &'a Sample,
    kernel: Kernel,
    /// Each logarithm at the start, the parameter that moves it, and by how much.
    logs: Vec<(f64, usize, f64)>,
    /// The factor on the whole kernel at the start, and its parameter.
    amplitude: (f64, usize),
}

impl<'a> Composed<'a> {
    pub(super) fn new(
        parameters: &mut Parameters,
        kernel: &Kernel,
        sample: &'a Sample,
    ) -> Result<Self> {
        kernel.check_inputs("x", sample.x.view())?;
        let kernel = kernel.with_variances();
        let span = |c: usize| {
            let values = sample.x.column(c);
            values.iter().copied().fold(f64::MIN, f64::max)
                - values.iter().copied().fold(f64::MAX, f64::min)
        };
        let spans: Vec<f64> = (0..sample.x.cols()).map(span).collect();
        let mut logs = Vec::new();
        for parameter in kernel.parameters() {
            let (prior, reach): (Prior, f64) = match parameter.kind {
                ParameterKind::LengthScale => (SCALE, 1.0),
                ParameterKind::Variance => (VARIANCE, 1.0),
                // A step in the period shifts the phase once for every cycle in the data.
                ParameterKind::Period => (
                    PERIOD,
                    spans.iter().map(|span| parameter.log_value.exp() / span).fold(1.0, f64::min),
                ),
            };
            logs.push((parameter.log_value, parameters.add(1, prior).start, reach));
        }
        let variance = stats::mean(&kernel.diagonal(&sample.x), &sample.weights);
        let amplitude =
            (if variance > 0.0 { 1.0 / variance } else { 1.0 }, parameters.add(1, VARIANCE).start);
        Ok(Self { sample, kernel, logs, amplitude })
    }

    fn at(&self, values: &[f64]) -> Result<Kernel> {
        let logs: Vec<f64> =
            self.logs.iter().map(|&(start, index, reach)| start + reach * values[index]).collect();
        self.kernel
            .with_parameters(&logs)?
            .scaled(self.amplitude.0 * values[self.amplitude.1].exp())
    }
}

impl Covariance for Composed<'_> {
    fn add_gram(&mut self, values: &[f64], rows: &[usize], gram: &mut Matrix) -> Result<()> {
        let x = self.sample.x.select_rows(rows);
        linalg::add_scaled(
            gram.as_mut_slice(),
            1.0,
            self.at(values)?.prepare(&x).gram(x.view()).as_slice(),
        );
        Ok(())
    }

    fn add_gradient(
        &self,
        values: &[f64],
        rows: &[usize],
        g: &Matrix,
        gradient: &mut [f64],
    ) -> Result<()> {
        let slopes = self.at(values)?.parameter_gradient(&self.sample.x.select_rows(rows), g);
        gradient[self.amplitude.1] += slopes[0] / 2.0;
        for (&(_, index, reach), slope) in self.logs.iter().zip(&slopes[1..]) {
            gradient[index] += reach * slope / 2.0;
        }
        Ok(())
    }

    fn parts(&self, values: &[f64]) -> Result<Parts> {
        Ok(Parts { near: self.at(values)?, trend: None, effects: Vec::new() })
    }
}
