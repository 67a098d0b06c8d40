//! The task matrix and the tasks' noise for a given scalar kernel, by the Gaussian marginal likelihood (Bonilla, Chai and
//! Williams, 2008).
//!
//! A few blocks of points count as independent, so the cost is bounded however many points there are.

mod likelihood;
mod parameters;

use likelihood::Block;
pub(super) use parameters::{Form, Structure, Tasks};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, Result};

use crate::optimise::lbfgs::{Evaluation, minimise};
use crate::rows::Observations;

/// The size of a block's linear system. Two such blocks settle a task matrix.
const BLOCK: usize = 1000;
/// The evaluations without a real gain after which to stop. Ten times as many are the most.
const PATIENCE: usize = 10;

/// The outputs must be centred, and of variance near 1.
pub(super) fn learn(
    kernel: &Kernel,
    form: &Form<'_>,
    observations: &Observations,
    seed: u64,
    context: &Context<'_>,
) -> Result<Tasks> {
    let n = observations.points.rows();
    let size = if observations.is_complete() { n } else { observations.cell_count() };
    let each = (BLOCK * n / size).max(1).min(n.div_ceil(size.div_ceil(BLOCK)));
    let order = Random::new(seed).permutation(n);
    let members: Vec<&[usize]> = order.chunks(each).take(2).collect();
    let blocks =
        parallel::try_map(members.len(), |b| Block::new(kernel, observations, members[b]))?;

    let (count, mut history) = (blocks.iter().map(Block::observations).sum::<f64>(), Vec::new());
    let objective = |parameters: &[f64]| {
        context.step("learning the task matrix", history.len(), None)?;
        let (value, mut gradient) = posterior(form, &blocks, parameters);
        // Gains of a fraction of a unit of log likelihood change no prediction.
        history.push(history.last().map_or(value, |best: &f64| best.min(value)));
        let settled = |earlier: &f64| earlier - value < 0.05 + 3e-4 * count;
        let done = value == history[history.len() - 1]
            && history.iter().nth_back(PATIENCE).is_some_and(settled);
        // This puts the curvature near 1, so that the first step has a sensible length.
        let unit = 0.25 * count + 2.0;
        linalg::scale(&mut gradient, 1.0 / unit);
        Ok(Evaluation { value: value / unit, gradient, done, detail: () })
    };
    let mut best = minimise(vec![0.0; form.count()], 10 * PATIENCE, objective)?.point;
    // λ takes the place of the output scale.
    best[0] = 0.0;
    Ok(form.tasks(&best))
}

/// The negative log posterior and its gradient. It is infinite where a factorisation fails.
fn posterior(form: &Form<'_>, blocks: &[Block], parameters: &[f64]) -> (f64, Vec<f64>) {
    let (tasks, (mut value, mut gradient)) = (form.tasks(parameters), Form::prior(parameters));
    for likelihood in parallel::map(blocks.len(), |b| blocks[b].likelihood(&tasks)) {
        let Some(likelihood) = likelihood else { return (f64::INFINITY, gradient) };
        value += likelihood.value;
        form.pull_back(parameters, &likelihood.slopes, &mut gradient);
    }
    (value, gradient)
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::Matrix;

    use super::*;
    use crate::rows::Sample;

    #[test]
    fn gradients_match_finite_differences() {
        let mut random = Random::new(0);
        let x = Matrix::from_fn(14, 3, |i, _| if i < 3 { 0.5 } else { random.normal() });
        let loadings = Structure::loadings(&Matrix::identity(3), 2).unwrap();
        let structures = [Structure::Fixed(Matrix::identity(3)), Structure::MixedEffect, loadings];
        for (structure, missing) in structures.iter().flat_map(|s| [(s, 0.0), (s, 0.3)]) {
            let y = Matrix::from_fn(14, 3, |_, j| {
                if j > 0 && random.uniform() < missing { f64::NAN } else { random.normal() }
            });
            let weights = (0..14).map(|i| 1.0 + f64::from(i % 3)).collect();
            let observations = Observations::new(&Sample::new(x.clone(), y, weights), 3, |_, y| y);
            let own_noise = !matches!(structure, Structure::MixedEffect);
            let form = Form { tasks: 3, structure, own_noise };
            let (kernel, points) = (Kernel::matern32(1.0).unwrap(), Vec::from_iter(0..12));
            let blocks = [Block::new(&kernel, &observations, &points).unwrap()];
            let point: Vec<f64> = (0..form.count()).map(|_| 0.3 * random.normal()).collect();
            for (k, slope) in posterior(&form, &blocks, &point).1.into_iter().enumerate() {
                let at = |step: f64| {
                    let mut moved = point.clone();
                    moved[k] += step;
                    posterior(&form, &blocks, &moved).0
                };
                let difference = (at(1e-5) - at(-1e-5)) / 2e-5;
                assert!((difference - slope).abs() < 1e-5, "{structure:?}, parameter {k}");
            }
        }
    }
}
