//! The networks worth validating: the settings, completed by what the evidence learns.

use vvrkhs_kernels::internal::{cell_rows, check};
use vvrkhs_kernels::{Kernel, KernelFamily, Matrix, OperatorKernel, Result, TaskCoupling};

use super::job::Job;
use super::settings::Coupling;
use crate::defaults::ridge::{MOST_FULL_TASKS, SCALES};
use crate::evidence::{Component, Evidence, Structure};
use crate::exact::Network;
use crate::rows::{Observations, Sample, task_moments};
use crate::select::scaling::Scaling;
use crate::settings::KernelChoice;

/// The networks, and the names of what was learned for them.
pub(super) fn networks(job: &Job<'_>) -> Result<(Vec<Network>, Vec<&'static str>)> {
    job.candidates()
}

impl Job<'_> {
    fn evidence<'a>(&self, scaling: &'a Scaling, components: Vec<Component>) -> Evidence<'a> {
        Evidence::new(scaling, components, self.seed)
    }

    fn standardised(&self, sample: &Sample) -> Observations {
        Observations::new(sample, self.tasks(), |j, y| {
            (y - self.outputs[j].centre) / self.outputs[j].unit
        })
    }

    /// A network for the raw outputs, from task matrices and noise for the standardised ones.
    fn network(&self, layers: &[(Kernel, Matrix)], noise: &[f64]) -> Result<Network> {
        let typical = geometric_mean(self.outputs.iter().map(|output| output.unit));
        let unit = |j: usize| {
            if self.outputs.iter().all(|output| output.unit == self.outputs[0].unit) {
                1.0
            } else {
                self.outputs[j].unit / typical
            }
        };
        // A constant output stays exactly constant only if it borrows from no other.
        let varies: Vec<bool> =
            task_moments(&self.sample, self.tasks()).iter().map(|moment| moment.1 > 0.0).collect();
        let linked = |a: usize, b: usize| {
            a == b
                || (varies[a] && varies[b])
                || self.settings.coupling.is_some()
                || self.sample.tasks.is_some()
        };
        let separable = |(kernel, coupling): &(Kernel, Matrix)| {
            let coupling =
                coupling.mapped(|a, b, entry| f64::from(linked(a, b)) * entry * unit(a) * unit(b));
            Ok(OperatorKernel::separable(kernel.clone(), TaskCoupling::new(&coupling)?))
        };
        let kernel =
            OperatorKernel::sum(layers.iter().map(separable).collect::<Result<Vec<_>>>()?)?;
        let noise = self
            .relative(noise)
            .iter()
            .enumerate()
            .map(|(j, noise)| noise * unit(j).powi(2))
            .collect();
        Ok(Network { kernel, noise, intercept: self.settings.has_intercept() })
    }

    /// Noise levels with a geometric mean of 1. Those that are set take precedence.
    fn relative(&self, learned: &[f64]) -> Vec<f64> {
        let noise = self.settings.task_lambdas.as_deref().unwrap_or(learned);
        let typical = geometric_mean(noise.iter().copied());
        noise
            .iter()
            .map(
                |value| {
                    if noise.iter().all(|other| other == value) { 1.0 } else { value / typical }
                },
            )
            .collect()
    }

    fn candidates(&self) -> Result<(Vec<Network>, Vec<&'static str>)> {
        let (settings, m) = (self.settings, self.tasks());
        let search = settings.search();
        let scaling = search.scaling(&self.sample);
        let named = search.family().or(settings.preset().family);
        let family = named.unwrap_or(KernelFamily::Matern52);
        let fixed = if search.learns() {
            Some(search.learned(&self.sample, self.context)?)
        } else {
            search.given_in(&scaling, family)?
        };
        if let Some(KernelChoice::Operator(kernel)) = &settings.kernel {
            return self.with_operator(kernel, &scaling);
        }
        let observations = self.standardised(&self.sample);
        let structure = self.structure(&observations)?;
        let learns_coupling = !matches!(structure, Structure::Fixed(_));
        let by_default =
            matches!(structure, Structure::Loadings(_)) && settings.fixed_lambda().is_none();
        let own_noise = m > 1
            && settings.task_lambdas.is_none()
            && settings.lambda_per_task.unwrap_or(by_default);
        let learned = [
            (fixed.is_none() || search.learns(), "length_scale"),
            (learns_coupling, "coupling"),
            (own_noise, "task_lambdas"),
        ];
        let learned =
            learned.into_iter().filter_map(|(learned, name)| learned.then_some(name)).collect();
        // Tasks may be alike at one scale and not at another. With gaps no route needs a separable
        // kernel, so each component can have a task matrix of its own, given 12 values for each entry.
        let layered = search.learns()
            && !observations.is_complete()
            && settings.coupling.is_none()
            && matches!(structure, Structure::Loadings(_))
            && observations.cell_count() >= 24 * m * (m + 1);
        let jointly = |components: Vec<Component>, blocks| {
            let evidence = Evidence {
                structure: Some(structure.clone()),
                own_noise,
                layered,
                blocks,
                evaluations: 100,
                ..self.evidence(&scaling, components)
            };
            let learned = evidence.learn(&observations, self.context)?;
            self.network(&learned.layers, &learned.noise)
        };

        let kernels = match (fixed, family.profile()) {
            (Some(kernel), _) => vec![kernel],
            (None, None) => SCALES
                .iter()
                .map(|&scale| scaling.isotropic(family, scale))
                .collect::<Result<_>>()?,
            (None, Some(_)) => {
                let component = match settings.preset().standardise {
                    true => Component::per_column(family, self.sample.rows(), self.sample.x.cols()),
                    false => Component::Radial { family, spread: 0.0, start: 1.0 },
                };
                if !observations.is_complete() {
                    return Ok((vec![jointly(vec![component], (1000, 4))?], learned));
                }
                vec![
                    self.evidence(&scaling, vec![component])
                        .learn(&observations, self.context)?
                        .kernel,
                ]
            }
        };
        let mut networks = Vec::new();
        for kernel in kernels {
            kernel.check_inputs("x", self.sample.x.view())?;
            match &structure {
                Structure::Fixed(matrix) if !own_noise => {
                    networks.push(self.network(&[(kernel.clone(), matrix.clone())], &vec![1.0; m])?)
                }
                _ => {
                    let layers = if layered { kernel.summands() } else { vec![kernel.clone()] };
                    networks.push(jointly(
                        layers.into_iter().map(Component::Given).collect(),
                        (1000, 2),
                    )?);
                }
            }
            // Correlated noise looks like related tasks, so by default the coupling must earn its place.
            if learns_coupling
                && settings.coupling.is_none()
                && settings.lambda_per_task != Some(true)
            {
                networks.push(self.network(&[(kernel, Matrix::identity(m))], &vec![1.0; m])?);
            }
        }
        Ok((networks, learned))
    }

    fn structure(&self, observations: &Observations) -> Result<Structure> {
        let m = self.tasks();
        let mixed =
            |omega| Ok(Structure::Fixed(TaskCoupling::mixed_effect(m, omega)?.matrix().clone()));
        match &self.settings.coupling {
            Some(Coupling::MixedEffect(omega)) => mixed(*omega),
            Some(Coupling::Matrix(coupling)) => {
                check::size(
                    "the size of the task matrix",
                    coupling.tasks(),
                    m,
                    "the number of tasks",
                )?;
                Ok(Structure::Fixed(coupling.matrix().clone()))
            }
            _ if m == 1 => mixed(0.0),
            Some(Coupling::Full) => Structure::loadings(
                &correlations(observations),
                check::count("the number of tasks of a full task matrix", m, 1, 256)?,
            ),
            Some(Coupling::LowRank(rank)) => Structure::loadings(
                &correlations(observations),
                check::count("the task matrix's rank", *rank, 1, 256)?,
            ),
            None if !self.settings.preset().couples_tasks
                || (m > 10 * MOST_FULL_TASKS && observations.is_complete()) =>
            {
                mixed(0.0)
            }
            None if m <= MOST_FULL_TASKS => Structure::loadings(&correlations(observations), m),
            None => Ok(Structure::MixedEffect),
        }
    }

    /// An operator kernel leaves only the noise of each task to learn, and only on request.
    fn with_operator(
        &self,
        kernel: &OperatorKernel,
        scaling: &Scaling,
    ) -> Result<(Vec<Network>, Vec<&'static str>)> {
        let m = self.tasks();
        check::size("the kernel's number of tasks", kernel.tasks(), m, "the data's")?;
        kernel.check_inputs("x", self.sample.x.view())?;
        let network = |noise: &[f64]| Network {
            kernel: kernel.clone(),
            noise: self.relative(noise),
            intercept: self.settings.has_intercept(),
        };
        if self.settings.lambda_per_task != Some(true) || self.settings.task_lambdas.is_some() {
            return Ok((vec![network(&vec![1.0; m])], Vec::new()));
        }
        // With each cell as a point of its own, the whole kernel is one given component.
        let data = self.sample.data();
        let observed =
            (0..self.sample.rows()).flat_map(|i| data.outputs(i).map(move |(j, y)| ((i, j), y)));
        let (cells, y): (Vec<_>, Vec<_>) = observed.unzip();
        let weights = cells.iter().map(|cell| self.sample.weights[cell.0]).collect();
        let tasks = Some(cells.iter().map(|cell| cell.1).collect());
        let long = Sample {
            tasks,
            ..Sample::new(cell_rows(&self.sample.x, &cells), Matrix::from_column(y), weights)
        };
        let structure = Some(Structure::Fixed(Matrix::from_fn(m, m, |_, _| 1.0)));
        let evidence = Evidence {
            structure,
            own_noise: true,
            ..self.evidence(scaling, vec![Component::Given(kernel.on_cells())])
        };
        Ok((
            vec![network(&evidence.learn(&self.standardised(&long), self.context)?.noise)],
            vec!["task_lambdas"],
        ))
    }
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// Correlations of standardised outputs where they share a point. Pairs that never do get a mild one.
fn correlations(observations: &Observations) -> Matrix {
    Matrix::from_fn(observations.tasks(), observations.tasks(), |a, b| {
        let both = (0..observations.points.rows())
            .filter(|&i| observations.weight[(i, a)] > 0.0 && observations.weight[(i, b)] > 0.0);
        let (sum, count) = both.fold((0.3, 1.0), |(sum, count), i| {
            (sum + observations.mean[(i, a)] * observations.mean[(i, b)], count + 1.0)
        });
        if a == b { 1.0 } else { sum / count }
    })
}
