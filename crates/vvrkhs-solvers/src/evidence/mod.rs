//! Learning length scales, task matrices and noise levels from the Gaussian marginal likelihood.
//!
//! The points are divided into a few blocks that count as independent, so the cost is bounded however
//! many there are. Outputs must be centred and of variance near 1.

mod likelihood;
mod scales;
mod tasks;

use likelihood::Likelihood;
pub use scales::Component;
use scales::{Points, Scales};
pub(crate) use tasks::Structure;
use tasks::Tasks;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};

use crate::optimise::lbfgs::{Evaluation, minimise};
use crate::rows::Observations;
use crate::select::scaling::Scaling;

/// Length scales to try after a search, in standard deviations of a column.
const FINE_SCALES: [f64; 2] = [0.15, 0.04];

/// The evaluations without a real gain after which to stop.
const PATIENCE: usize = 10;

/// What to learn, and how hard to try.
#[derive(Debug, Clone)]
pub(crate) struct Evidence<'a> {
    pub scaling: &'a Scaling,
    pub components: Vec<Component>,
    pub(crate) structure: Option<Structure>,
    pub(crate) own_noise: bool,
    /// Whether each component is a layer with a task matrix of its own.
    pub(crate) layered: bool,
    /// The size of a block's linear system, and the most blocks.
    pub blocks: (usize, usize),
    pub evaluations: usize,
    pub seed: u64,
}

/// Outputs have covariance Σ k ⊗ B over the `layers`, plus `noise`, up to a factor.
#[derive(Debug, Clone)]
pub(crate) struct Learned {
    /// The sum of the layers' k.
    pub kernel: Kernel,
    pub(crate) layers: Vec<(Kernel, Matrix)>,
    pub noise: Vec<f64>,
}

struct Block {
    points: Points,
    weights: Vec<f64>,
    y: Matrix,
    kind: Kind,
    /// For each task, the squares within cells and their degrees of freedom.
    scatter: Vec<(f64, f64)>,
}

enum Kind {
    Shared,
    Cells(Vec<(usize, usize)>),
    Spectral(Vec<f64>),
}

impl<'a> Evidence<'a> {
    /// For independent tasks with one noise level.
    pub fn new(scaling: &'a Scaling, components: Vec<Component>, seed: u64) -> Self {
        Self {
            scaling,
            components,
            structure: None,
            own_noise: false,
            layered: false,
            blocks: (600, 2),
            evaluations: 80,
            seed,
        }
    }

    pub fn learn(&self, observations: &Observations, context: &Context<'_>) -> Result<Learned> {
        let identity = Structure::Fixed(Matrix::identity(observations.tasks()));
        let scales = Scales { components: &self.components, dimension: self.scaling.dimension() };
        let tasks = Tasks {
            tasks: observations.tasks(),
            own_noise: self.own_noise,
            structure: self.structure.as_ref().unwrap_or(&identity),
            layers: if self.layered { self.components.len() } else { 1 },
        };
        let blocks = self.partition(observations)?;
        let count: f64 = blocks
            .iter()
            .map(|b| b.y.as_slice().len() as f64 + b.scatter.iter().map(|s| s.1).sum::<f64>())
            .sum();

        let search = |start: Vec<f64>| {
            let mut history = Vec::new();
            let objective = |parameters: &[f64]| {
                context.step("learning the kernel", history.len(), None)?;
                let (mut value, mut gradient) = posterior(&scales, &tasks, &blocks, parameters);
                // Gains of a fraction of a unit of log likelihood change no prediction.
                history.push(history.last().map_or(value, |best: &f64| best.min(value)));
                let settled = |earlier: &f64| earlier - value < 0.05 + 3e-4 * count;
                let done = value == history[history.len() - 1]
                    && history.iter().nth_back(PATIENCE).is_some_and(settled);
                // This puts the curvature near 1, so that the first step has a sensible length.
                let unit = 0.25 * count + 2.0;
                value /= unit;
                linalg::scale(&mut gradient, 1.0 / unit);
                Ok(Evaluation { value, gradient, done, detail: value * unit })
            };
            minimise(start, self.evaluations, objective)
        };
        let mut minimum = search(vec![0.0; scales.count() + tasks.count()])?;
        // From a smooth start, a fast wave looks like noise, and no slope leads to it.
        for scale in FINE_SCALES {
            let mut probe = minimum.point.clone();
            // Less noise, and the tasks as they started.
            probe[scales.count()] -= 1.5;
            probe[scales.count() + 1..].fill(0.0);
            if scales.shorten(&mut probe, scale)
                && posterior(&scales, &tasks, &blocks, &probe).0 < minimum.at.detail
            {
                minimum = search(probe)?;
                break;
            }
        }

        let (of_scales, of_tasks) = minimum.point.split_at(scales.count());
        let (terms, variance) = scales.terms(of_scales, self.scaling)?;
        let layers = terms.chunks(terms.len() / tasks.layers).zip(tasks.couplings(of_tasks));
        let layer = |(terms, coupling)| Ok((scales.kernel(terms, self.scaling)?, coupling));
        Ok(Learned {
            kernel: scales.kernel(&terms, self.scaling)?,
            layers: layers.map(layer).collect::<Result<_>>()?,
            noise: tasks
                .noise(of_tasks)
                .iter()
                .map(|noise| observations.unit * noise / variance)
                .collect(),
        })
    }

    fn partition(&self, observations: &Observations) -> Result<Vec<Block>> {
        let given =
            if let [Component::Given(kernel)] = &self.components[..] { Some(kernel) } else { None };
        let by_point = observations.is_complete()
            && (given.is_some() || (self.structure.is_none() && !self.own_noise));
        let (n, all_tasks) =
            (observations.points.rows(), (0..observations.tasks()).collect::<Vec<_>>());
        let size = if by_point { n } else { observations.cell_count() };
        let count = size.div_ceil(self.blocks.0).min(n);
        let order = Random::new(self.seed).permutation(n);
        // With too many blocks some are dropped, and the rest are as large as allowed.
        let each = if count > self.blocks.1 {
            (self.blocks.0 * n / size).max(1)
        } else {
            n.div_ceil(count)
        };
        let members: Vec<&[usize]> = order.chunks(each).take(self.blocks.1).collect();
        parallel::try_map(members.len(), |b| {
            let chosen = members[b];
            let raw = observations.points.select_rows(chosen);
            let local: Vec<(usize, usize)> = (0..chosen.len())
                .flat_map(|i| {
                    observations
                        .cells([chosen[i]].into_iter(), &all_tasks)
                        .into_iter()
                        .map(move |(_, j)| (i, j))
                })
                .collect();
            let read = |matrix: &Matrix| {
                local.iter().map(|&(i, j)| matrix[(chosen[i], j)]).collect::<Vec<_>>()
            };
            let total =
                |matrix: &Matrix, j: usize| chosen.iter().map(|&i| matrix[(i, j)]).sum::<f64>();
            let scatter = all_tasks
                .iter()
                .map(|&j| {
                    (
                        total(&observations.scatter, j) / observations.unit,
                        total(&observations.freedom, j),
                    )
                })
                .collect();
            let (mut weights, mut y) = match by_point {
                true => (
                    observations.weight.select_rows(chosen).column(0),
                    observations.mean.select_rows(chosen),
                ),
                false => {
                    (read(&observations.weight), Matrix::from_column(read(&observations.mean)))
                }
            };
            linalg::scale(&mut weights, 1.0 / observations.unit);
            let kind = match given {
                _ if !by_point => Kind::Cells(local),
                None => Kind::Shared,
                Some(kernel) => {
                    let gram = kernel.prepare(&raw).gram(raw.view());
                    let eigen = Eigen::semidefinite(
                        &gram.mapped(|i, j, value| value * (weights[i] * weights[j]).sqrt()),
                    )?;
                    y = linalg::product(
                        eigen.vectors.t(),
                        y.mapped(|i, _, value| value * weights[i].sqrt()).mat(),
                    );
                    Kind::Spectral(eigen.values)
                }
            };
            Ok(Block {
                points: Points { scaled: self.scaling.apply(&raw), raw },
                weights,
                y,
                kind,
                scatter,
            })
        })
    }
}

/// The negative log posterior and its gradient. It is infinite where a factorisation fails.
fn posterior(
    scales: &Scales<'_>,
    tasks: &Tasks<'_>,
    blocks: &[Block],
    parameters: &[f64],
) -> (f64, Vec<f64>) {
    let (of_scales, of_tasks) = parameters.split_at(scales.count());
    let (couplings, noise) = (tasks.couplings(of_tasks), tasks.noise(of_tasks));
    let evaluate = |block: &Block| {
        let mut gradient = vec![0.0; parameters.len()];
        let (in_scales, in_tasks) = gradient.split_at_mut(scales.count());
        let Likelihood { mut value, in_couplings, mut in_noise, .. } =
            if let Kind::Spectral(spectrum) = &block.kind {
                let variance = of_scales[0].exp();
                let mut terms = likelihood::spectral(
                    spectrum,
                    &couplings[0].mapped(|_, _, entry| variance * entry),
                    &noise,
                    &block.y,
                )?;
                linalg::scale(terms.in_couplings[0].as_mut_slice(), variance);
                in_scales[0] +=
                    linalg::dot(terms.in_couplings[0].as_slice(), couplings[0].as_slice());
                terms
            } else {
                let (mut grams, evaluated) = scales.grams(of_scales, &block.points, tasks.layers);
                // A constant stands for the intercept, which centring only estimates.
                grams[0].as_mut_slice().iter_mut().for_each(|value| *value += 1.0);
                let terms = match &block.kind {
                    Kind::Cells(cells) => likelihood::cells(
                        &grams,
                        &couplings,
                        &noise,
                        cells,
                        &block.weights,
                        &block.y,
                    )?,
                    _ => likelihood::shared(grams.remove(0), noise[0], &block.weights, &block.y)?,
                };
                scales.pull_back(of_scales, evaluated, &terms.in_grams, in_scales);
                terms
            };
        for (j, &(squares, freedom)) in block.scatter.iter().enumerate() {
            value += 0.5 * (squares / noise[j] + freedom * noise[j].ln());
            in_noise[j] += 0.5 * (freedom - squares / noise[j]) / noise[j];
        }
        tasks.pull_back(of_tasks, &in_couplings, &in_noise, in_tasks);
        Some((value, gradient))
    };
    let mut gradient = vec![0.0; parameters.len()];
    let (in_scales, in_tasks) = gradient.split_at_mut(scales.count());
    let mut value = scales.prior(of_scales, in_scales) + tasks.prior(of_tasks, in_tasks);
    for terms in parallel::map(blocks.len(), |b| evaluate(&blocks[b])) {
        let (more, slopes) = terms.unwrap_or((f64::INFINITY, Vec::new()));
        value += more;
        linalg::add_scaled(&mut gradient, 1.0, &slopes);
    }
    (value, gradient)
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::KernelFamily::{Laplace, Matern52, RationalQuadratic};

    use super::*;
    use crate::rows::Sample;

    #[test]
    fn gradients_match_finite_differences() {
        let mut random = Random::new(0);
        let x = Matrix::from_fn(14, 3, |i, _| if i < 3 { 0.5 } else { random.normal() });
        let scaling = Scaling::new(&x, &[1.0; 14], false);
        let radial = |family, spread| Component::Radial { family, spread, start: 1.0 };
        let learned =
            vec![radial(Matern52, 0.7), radial(Laplace, 0.0), radial(RationalQuadratic, 1.0)];
        let given = vec![Component::Given(Kernel::matern32(1.0).unwrap())];
        let loadings = Structure::loadings(&Matrix::identity(3), 2).unwrap();
        for (components, structure, missing, layers) in [
            (&learned, Structure::Fixed(Matrix::identity(3)), 0.0, 1),
            (&learned, loadings.clone(), 0.3, 1),
            (&learned, loadings.clone(), 0.3, learned.len()),
            (&learned, Structure::MixedEffect, 0.3, 1),
            (&given, loadings, 0.0, 1),
        ] {
            let y = Matrix::from_fn(14, 3, |_, j| {
                if j > 0 && random.uniform() < missing { f64::NAN } else { random.normal() }
            });
            let observations = Observations::new(
                &Sample::new(x.clone(), y, (0..14).map(|i| 1.0 + f64::from(i % 3)).collect()),
                3,
                |_, y| y,
            );
            let coupled = !matches!(structure, Structure::Fixed(_));
            let evidence =
                Evidence { own_noise: coupled, ..Evidence::new(&scaling, components.clone(), 0) };
            let (scales, tasks) = (
                Scales { components, dimension: 3 },
                Tasks { tasks: 3, own_noise: coupled, structure: &structure, layers },
            );
            let blocks = evidence.partition(&observations).unwrap();
            let point: Vec<f64> =
                (0..scales.count() + tasks.count()).map(|_| 0.3 * random.normal()).collect();
            for (k, slope) in posterior(&scales, &tasks, &blocks, &point).1.into_iter().enumerate()
            {
                let at = |step: f64| {
                    let mut moved = point.clone();
                    moved[k] += step;
                    posterior(&scales, &tasks, &blocks, &moved).0
                };
                assert!(
                    ((at(1e-5) - at(-1e-5)) / 2e-5 - slope).abs() < 1e-5,
                    "{structure:?}, parameter {k}"
                );
            }
        }
    }
}
