//! The search that every calibration with an optimism shares.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::linalg;

use crate::defaults::calibration::OPTIMISM;
use crate::optimise::lbfgs::{Evaluation, minimise};

/// An answer for a training row without that row.
pub struct Trial<A> {
    pub answer: A,
    /// The number of observations that it stands for.
    pub count: f64,
    /// Whether the kernel was learned on the row.
    pub is_seen: bool,
}

/// The minimum of the trials' cost under normal priors of these deviations. `cost` adds its gradient. The first parameter
/// is the root of the logarithm of the optimism, which is so kept above 1.
pub(super) fn most_probable<A>(
    trials: &[Trial<A>],
    deviations: &[f64],
    cost: impl Fn(&[f64], &mut [f64]) -> f64,
) -> Result<Vec<f64>> {
    let total = 1.0 + trials.iter().map(|trial| trial.count).sum::<f64>();
    let parameters = |point: &[f64]| [&[point[0] * point[0]], &point[1..]].concat();
    let objective = |point: &[f64]| {
        let (parameters, mut gradient) = (parameters(point), vec![0.0; point.len()]);
        let mut value = cost(&parameters, &mut gradient);
        for ((slope, at), deviation) in
            gradient.iter_mut().zip(parameters).zip([OPTIMISM].iter().chain(deviations))
        {
            value += 0.5 * (at / deviation).powi(2);
            *slope = (*slope + at / deviation.powi(2)) / total;
        }
        gradient[0] *= 2.0 * point[0];
        let done = linalg::dot(&gradient, &gradient) < 1e-3 / total / total;
        Ok(Evaluation { value: value / total, gradient, done, detail: () })
    };
    let start = [vec![0.3], vec![0.0; deviations.len()]].concat();
    Ok(parameters(&minimise(start, 60, objective)?.point))
}
