//! The networks worth validating: the settings, completed by a learned kernel and task matrix.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Kernel, KernelFamily, Matrix, OperatorKernel, Result, TaskCoupling};

use super::coupling::{self, Form, Structure, Tasks};
use super::job::Job;
use super::problem::Network;
use super::settings::Coupling;
use crate::defaults::ridge::{MOST_FULL_TASKS, SCALES};
use crate::rows::{Observations, Sample, task_moments};
use crate::select::{HeldOutKernel, KernelSearch, long_form};
use crate::settings::KernelChoice;

#[derive(Default)]
pub(super) struct Candidates {
    pub(super) networks: Vec<Network>,
    /// The names of what was learned for them.
    pub(super) tuned: Vec<&'static str>,
    /// If the kernel was learned, the rows that it never saw.
    pub(super) unseen: Option<Vec<usize>>,
}

impl Job<'_> {
    fn standardised(&self, sample: &Sample) -> Observations {
        Observations::new(sample, self.tasks(), |j, y| {
            (y - self.outputs[j].centre) / self.outputs[j].unit
        })
    }

    /// A network for the raw outputs, from a task matrix and noise for the standardised ones.
    fn network(&self, kernel: &Kernel, Tasks { matrix, noise }: &Tasks) -> Result<Network> {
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
            task_moments(self.sample, self.tasks()).iter().map(|moment| moment.1 > 0.0).collect();
        let linked = |a: usize, b: usize| {
            a == b
                || (varies[a] && varies[b])
                || self.settings.coupling.is_some()
                || self.sample.tasks.is_some()
        };
        let matrix =
            matrix.mapped(|a, b, entry| f64::from(linked(a, b)) * entry * unit(a) * unit(b));
        let kernel = OperatorKernel::separable(kernel.clone(), TaskCoupling::new(&matrix)?);
        let noise = self
            .relative(noise)
            .iter()
            .enumerate()
            .map(|(j, noise)| noise * unit(j).powi(2))
            .collect();
        Ok(Network { kernel, noise, intercept: self.settings.intercept })
    }

    /// Noise levels with a geometric mean of 1. Those that are set take precedence.
    fn relative(&self, learned: &[f64]) -> Vec<f64> {
        let noise = self.settings.task_lambdas.unwrap_or(learned);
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

    pub(super) fn candidates(&self) -> Result<Candidates> {
        let (settings, search, m) = (self.settings, self.settings.search, self.tasks());
        let family = search.family().or(settings.preset.family).unwrap_or(KernelFamily::Matern52);
        let choice = KernelChoice::Family(family);
        let of_family = KernelSearch { choice: Some(&choice), ..search };
        let given = search.given_in(&search.scaling(self.sample), family)?;
        if let Some(kernel) = settings.operator().filter(|_| !search.learns()) {
            return self.with_operator(kernel);
        }
        let observations = self.standardised(self.sample);
        let structure = self.structure(&observations)?;
        let learns_coupling = !matches!(structure, Structure::Fixed(_));
        let by_default = matches!(structure, Structure::Loadings(_)) && settings.lambda.is_none();
        let own_noise = m > 1
            && settings.task_lambdas.is_none()
            && settings.lambda_per_task.unwrap_or(by_default);

        let mut found = Candidates::default();
        found.tuned.extend((given.is_none() || search.learns()).then_some("length_scale"));
        found.tuned.extend(learns_coupling.then_some("coupling"));
        found.tuned.extend(own_noise.then_some("task_lambdas"));
        let kernels = match given {
            Some(kernel) if !search.learns() => vec![kernel],
            None if !search.learns() && family.profile().is_none() => {
                of_family.isotropic(self.sample, &SCALES)?
            }
            _ => {
                let search = if search.learns() { search } else { of_family };
                let HeldOutKernel { kernel, unseen } =
                    search.learned(self.sample, self.validation(), self.context)?;
                found.unseen = Some(unseen);
                vec![kernel]
            }
        };
        let with_equal_noise = |matrix| Tasks { matrix, noise: vec![1.0; m] };
        let form = Form { tasks: m, structure: &structure, own_noise };
        for kernel in &kernels {
            kernel.check_inputs("x", self.sample.x.view())?;
            let tasks = match &structure {
                Structure::Fixed(matrix) if !own_noise => with_equal_noise(matrix.clone()),
                _ => coupling::learn(kernel, &form, &observations, self.seed, self.context)?,
            };
            found.networks.push(self.network(kernel, &tasks)?);
            // Correlated noise looks like related tasks, so by default the coupling must earn its place.
            if learns_coupling
                && settings.coupling.is_none()
                && settings.lambda_per_task != Some(true)
            {
                found.networks.push(self.network(kernel, &with_equal_noise(Matrix::identity(m)))?);
            }
        }
        Ok(found)
    }

    fn structure(&self, observations: &Observations) -> Result<Structure> {
        let m = self.tasks();
        let mixed =
            |omega| Ok(Structure::Fixed(TaskCoupling::mixed_effect(m, omega)?.matrix().clone()));
        match self.settings.coupling {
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
            None if !self.settings.preset.couples_tasks
                || (m > 10 * MOST_FULL_TASKS && observations.is_complete()) =>
            {
                mixed(0.0)
            }
            None if m <= MOST_FULL_TASKS => Structure::loadings(&correlations(observations), m),
            None => Ok(Structure::MixedEffect),
        }
    }

    /// An operator kernel leaves only the noise of each task to learn, and only on request.
    fn with_operator(&self, kernel: &OperatorKernel) -> Result<Candidates> {
        let (settings, m) = (self.settings, self.tasks());
        check::size("the kernel's number of tasks", kernel.tasks(), m, "the data's")?;
        kernel.check_inputs("x", self.sample.x.view())?;
        let (mut found, mut noise) = (Candidates::default(), vec![1.0; m]);
        if settings.lambda_per_task == Some(true) && settings.task_lambdas.is_none() {
            // With each cell as a point of its own, the operator kernel is a scalar one that all tasks share.
            let structure = Structure::Fixed(Matrix::from_fn(m, m, |_, _| 1.0));
            let form = Form { tasks: m, structure: &structure, own_noise: true };
            let cells = self.standardised(&long_form(self.sample));
            noise =
                coupling::learn(&kernel.on_cells(), &form, &cells, self.seed, self.context)?.noise;
            found.tuned.push("task_lambdas");
        }
        let (kernel, noise) = (kernel.clone(), self.relative(&noise));
        found.networks.push(Network { kernel, noise, intercept: settings.intercept });
        Ok(found)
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
