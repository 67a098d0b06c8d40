//! A user's kernel, whose scales, variances and periods are learned from where they stand.

use vvrkhs_kernels::internal::mixed::Mapped;
use vvrkhs_kernels::internal::{Embedding, ParameterKind, stats};
use vvrkhs_kernels::{Kernel, Result};

use super::covariance::{Covariance, Solved};
use super::layout::Layout;
use super::parameters::Parameters;
use super::radial;
use crate::defaults::learning::{PERIOD, Prior, SCALE, VARIANCE};
use crate::rows::Sample;

pub(super) struct Composed<'a> {
    sample: &'a Sample,
    layout: &'a Layout,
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
        layout: &'a Layout,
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
        Ok(Self { sample, layout, kernel, logs, amplitude })
    }
}

impl Covariance for Composed<'_> {
    fn points(&self, values: &[f64], rows: &[usize]) -> Result<Mapped> {
        Ok(Mapped::new(&self.kernel(values)?, &self.sample.x.select_rows(rows)))
    }

    fn add_gradient(&self, values: &[f64], solved: Solved<'_>, gradient: &mut [f64]) -> Result<()> {
        solved.block.slopes(solved.alphas);
        let x = self.sample.x.select_rows(solved.rows);
        let slopes = self.kernel(values)?.parameter_gradient(&x, &solved.block.in_gram());
        gradient[self.amplitude.1] += slopes[0] / 2.0;
        for (&(_, index, reach), slope) in self.logs.iter().zip(&slopes[1..]) {
            gradient[index] += reach * slope / 2.0;
        }
        Ok(())
    }

    fn kernel(&self, values: &[f64]) -> Result<Kernel> {
        let logs = self.logs.iter().map(|&(start, index, reach)| start + reach * values[index]);
        let kernel = self.kernel.with_parameters(&Vec::from_iter(logs))?;
        kernel.scaled(self.amplitude.0 * values[self.amplitude.1].exp())
    }

    fn effects(&self, _: &[f64]) -> Vec<Option<f64>> {
        Vec::new()
    }

    /// A formula does not say which columns matter, so all count alike.
    fn metric(&self, _: &[f64], _: bool) -> Embedding {
        radial::metric(self.layout, &self.layout.widths, self.layout.embedding(0, Vec::new()))
    }
}
