//! The held-out error of the constant that a mean has to beat.

use vvrkhs_kernels::internal::stats;

use crate::rows::Sample;

/// The root mean square of these errors, if there are any.
pub(crate) fn rmse(errors: &[f64], weights: &[f64]) -> Option<f64> {
    let (bias, deviation) = (!errors.is_empty()).then(|| stats::moments(errors, weights))?;
    Some(bias.hypot(deviation))
}

/// For each task, the error on the `tested` rows of its mean over `all` rows or, with an exposure, of its overall rate.
/// The targets are totals.
pub(crate) fn baseline_rmse(all: &Sample, tested: &Sample, tasks: usize) -> Vec<Option<f64>> {
    let of_task = |(all, tested): (Observed, Observed)| {
        let rate = stats::mean(&all.y, &all.weights) / stats::mean(&all.exposures, &all.weights);
        let errors =
            tested.y.iter().zip(&tested.exposures).map(|(y, exposure)| y - rate * exposure);
        rmse(&Vec::from_iter(errors), &tested.weights)
    };
    by_task(all, tasks).into_iter().zip(by_task(tested, tasks)).map(of_task).collect()
}

#[derive(Clone, Default)]
struct Observed {
    y: Vec<f64>,
    exposures: Vec<f64>,
    weights: Vec<f64>,
}

fn by_task(sample: &Sample, tasks: usize) -> Vec<Observed> {
    let (data, mut all) = (sample.data(), vec![Observed::default(); tasks]);
    for (row, exposure) in sample.exposures().into_iter().enumerate() {
        for (task, y) in data.outputs(row) {
            all[task].y.push(y);
            all[task].exposures.push(exposure);
            all[task].weights.push(sample.weights[row]);
        }
    }
    all
}
