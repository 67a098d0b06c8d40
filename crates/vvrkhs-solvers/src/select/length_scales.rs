//! The length scales of a radial family, by the kernel learner.

use std::iter::successors;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::{ParameterKind, cell_rows, linalg, stats};
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};

use crate::defaults::NOISE_RATIOS;
use crate::defaults::length_scales::{FINE, ROWS, ROWS_PER_SCALE};
use crate::gp::kernel::KernelLearner;
use crate::rows::{Sample, task_moments};

/// `start` is the family's member at the typical distance between rows, of which `dimension` columns vary. The result
/// has the same form.
pub(super) fn learn(
    start: &Kernel,
    dimension: usize,
    sample: &Sample,
    seed: u64,
    context: &Context<'_>,
) -> Result<Kernel> {
    if dimension == 0 {
        return Ok(start.clone());
    }
    let (rows, origin) = (standardised(sample), log_scales(start));
    let with_tasks = |logs: &[f64]| {
        let (kernel, columns) = (start.with_parameters(logs)?, sample.x.cols());
        if rows.x.cols() == columns {
            return Ok(kernel);
        }
        // Tasks with gaps come as one target. Each has a level and a function of its own, or opposed ones would cancel.
        let same_task = Kernel::gaussian(0.1)?.on_columns(vec![columns])?.fixed();
        let shared = kernel.on_columns(Vec::from_iter(0..columns))?;
        Ok(shared * (Kernel::constant(1.0)? + same_task.clone().scaled(1.0)?)
            + same_task.scaled(0.1)?)
    };
    let descend = |logs: &[f64]| -> Result<Vec<f64>> {
        let learner = KernelLearner::new().seed(seed).start(with_tasks(logs)?);
        Ok(log_scales(learner.fit_sample(&rows, context)?.kernel()))
    };
    let mut logs = descend(&origin)?;

    // From a smooth start a fast wave looks like noise, and no gradient leads to it.
    let steps =
        |logs: &[f64]| Vec::from_iter(logs.iter().zip(&origin).map(|(log, from)| log - from));
    let (shortest, some) = (stats::least(&steps(&logs)), rows.subset(ROWS, seed));
    let least = profile_likelihood(&with_tasks(&logs)?, &some)?;
    for scale in FINE {
        let mut probe = logs.clone();
        probe[shortest] = origin[shortest] + (scale / (dimension as f64).sqrt()).ln();
        if probe[shortest] < logs[shortest] - 1.0
            && profile_likelihood(&with_tasks(&probe)?, &some)? < least
        {
            logs = descend(&probe)?;
            break;
        }
    }

    // The learner's priors are independent, so with few rows it finds some columns relevant by chance.
    if logs.len() > 1 && rows.rows() < ROWS_PER_SCALE * dimension {
        let at = |steps: &[f64]| Vec::from_iter(origin.iter().zip(steps).map(|(a, b)| a + b));
        let cost = |steps: &[f64]| profile_likelihood(&with_tasks(&at(steps))?, &some);
        logs = at(&tied(&steps(&logs), cost)?);
    }
    start.with_parameters(&logs)
}

/// Keeps the k shortest of these log scales, and gives the others one value. Each that is kept must lower the `cost` by
/// ln d, which is about what the best of d irrelevant columns does (Foster and George, 1994).
fn tied(steps: &[f64], cost: impl Fn(&[f64]) -> Result<f64>) -> Result<Vec<f64>> {
    let mut order = Vec::from_iter(0..steps.len());
    order.sort_by(|&a, &b| steps[a].total_cmp(&steps[b]));
    let counts = successors(Some(0), |k| Some(k + 1 + k / 4)).take_while(|&k| k < steps.len());
    let (mut candidates, mut costs) = (Vec::new(), Vec::new());
    for kept in counts {
        let others = &order[kept..];
        let mean = others.iter().map(|&c| steps[c]).sum::<f64>() / others.len() as f64;
        // Their mean is lowered by the columns that seemed relevant.
        for common in [mean, mean + 1.0] {
            let mut candidate = steps.to_vec();
            others.iter().for_each(|&c| candidate[c] = common);
            costs.push(cost(&candidate)? + kept as f64 * (steps.len() as f64).ln());
            candidates.push(candidate);
        }
    }
    Ok(candidates.swap_remove(stats::least(&costs)))
}

fn log_scales(kernel: &Kernel) -> Vec<f64> {
    let scales = kernel.parameters().into_iter().filter(|p| p.kind == ParameterKind::LengthScale);
    scales.map(|scale| scale.log_value).collect()
}

/// A row for each observed output, whose task is also its last input.
pub(crate) fn long_form(sample: &Sample) -> Sample {
    let data = sample.data();
    let observed = (0..sample.rows()).flat_map(|i| data.outputs(i).map(move |(j, y)| ((i, j), y)));
    let (cells, y): (Vec<_>, Vec<_>) = observed.unzip();
    let weights = cells.iter().map(|cell| sample.weights[cell.0]).collect();
    Sample {
        tasks: Some(cells.iter().map(|cell| cell.1).collect()),
        weight_kind: sample.weight_kind,
        ..Sample::new(cell_rows(&sample.x, &cells), Matrix::from_column(y), weights)
    }
}

/// The rows with standardised columns of targets, and in long form if there are gaps.
fn standardised(sample: &Sample) -> Sample {
    let moments = task_moments(&Sample { tasks: None, ..sample.clone() }, sample.y.cols());
    let y = sample
        .y
        .mapped(|_, j, y| (y - moments[j].0) / if moments[j].1 > 0.0 { moments[j].1 } else { 1.0 });
    let is_complete = sample.tasks.is_none() && !y.as_slice().iter().any(|y| y.is_nan());
    let sample = Sample { y, ..sample.clone() };
    if is_complete { sample } else { Sample { tasks: None, ..long_form(&sample) }.canonical() }
}

/// The negative log marginal likelihood, up to a constant, at the best noise and output scale.
fn profile_likelihood(kernel: &Kernel, sample: &Sample) -> Result<f64> {
    let Sample { x, y, weights, .. } = sample;
    let root = |i: usize| (weights[i] * x.rows() as f64 / sample.total_weight()).sqrt();
    let roots = Vec::from_iter((0..x.rows()).map(root));
    let gram = kernel.prepare(x).gram(x.view()).mapped(|a, b, k| roots[a] * k * roots[b]);
    let Eigen { values, vectors } = Eigen::semidefinite(&gram)?;
    let rotated = linalg::product(vectors.t(), y.mapped(|i, _, y| roots[i] * y).mat());
    let cost = |noise: f64| {
        let terms = || rotated.iter_rows().zip(&values);
        let squares: f64 = terms().map(|(z, value)| linalg::dot(z, z) / (value + noise)).sum();
        squares.ln()
            + values.iter().map(|value| (value + noise).ln()).sum::<f64>() / x.rows() as f64
    };
    let least = NOISE_RATIOS.values().into_iter().map(cost).fold(f64::INFINITY, f64::min);
    Ok(0.5 * y.as_slice().len() as f64 * least)
}
