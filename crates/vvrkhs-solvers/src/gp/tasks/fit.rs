//! From the tasks' rows to their experts and stacking weights.

use std::sync::Arc;

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{dependence, linalg, parallel, stats};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::cokriging::Cokriging;
use super::digests::Digests;
use super::factors::Factors;
use super::model::Joint;
use super::pool::Pool;
use super::stacking::{self, Experts, Trial, Weights};
use super::table::Table;
use crate::defaults::joint::{LEAST_OBSERVED, LEAST_SHARE, PROBES};
use crate::gp::likelihood::{Marginals, Response};
use crate::gp::smearing::Smearing;
use crate::gp::{Estimates, ProcessFit, ProcessSettings, Regressor};
use crate::rows::{Counts, Sample, TrainingSet, numbers_per_row};
use crate::select::Holdout;

/// A task, as it would be fitted alone.
pub struct Task<'a> {
    pub rows: TrainingSet<'a>,
    pub settings: ProcessSettings,
}

/// For each task, the estimates are those of a fit to that task alone.
pub struct JointFit {
    pub joint: Joint,
    pub left_out: Vec<Estimates>,
    pub held_out: Vec<Estimates>,
    /// Over the tasks' own processes: the squared misfit in units of the noise, and the squared norm.
    pub(crate) squares: [f64; 2],
}

struct Fitter<'a> {
    rows: &'a TrainingSet<'a>,
    holdout: &'a Holdout,
    table: Table,
    /// Those of the shared experts.
    settings: ProcessSettings,
    model: Joint,
    /// For each task: its mapped targets and their counts; the experts without each row, from a kernel that never saw it
    /// where there is one; and the pool without the
    /// task's value alone.
    targets: Vec<[Vec<f64>; 2]>,
    experts: Vec<Experts>,
    pool_at_known_inputs: Vec<Option<Marginals>>,
    context: &'a Context<'a>,
}

impl Joint {
    /// `rows` has all tasks, and `holdout` is of those. Unless it `shares`, each task stands alone.
    pub fn fit(
        rows: &TrainingSet<'_>,
        tasks: &[Task<'_>],
        holdout: &Holdout,
        shares: bool,
        context: &Context<'_>,
    ) -> Result<JointFit> {
        let inner = if tasks.len() > 1 { context.silent() } else { *context };
        let mut own = parallel::try_fork(tasks.len(), |task| {
            context.step("fitting each task", task, Some(tasks.len()))?;
            tasks[task].settings.fit_suited(&tasks[task].rows, holdout, &inner)
        })?;
        let mut joint = Self::apart(own.iter().map(|fit| fit.process.clone() as _).collect());
        if tasks.len() > 1 {
            let mut fitter = Fitter::new(rows, holdout, (tasks, &own), joint, context);
            // The shared experts keep no shape.
            if shares && tasks[0].settings.directions.is_empty() {
                fitter.add_pool(&own)?;
                fitter.add_factors()?;
            }
            joint = fitter.finish(tasks, &mut own)?;
        }
        let squares = [0, 1].map(|k| own.iter().map(|fit| fit.squares[k]).sum());
        let (left_out, held_out) = own.into_iter().map(|fit| (fit.left_out, fit.held_out)).unzip();
        Ok(JointFit { joint, left_out, held_out, squares })
    }
}

/// A mean's error counts in the target's own units, where a warp gives some rows much more weight. The counts then add
/// up to the effective number of rows (Kish, 1965).
fn in_own_units(counts: Vec<f64>, ProcessFit { process, left_out, .. }: &ProcessFit) -> Vec<f64> {
    let (target, inverse) = (process.target(), process.target().inverse());
    let slopes = Vec::from_iter(left_out.means.iter().map(|&centre| target.slope(inverse(centre))));
    let least = slopes.iter().copied().fold(f64::INFINITY, f64::min);
    let weights = Vec::from_iter(slopes.iter().map(|slope| (least / slope).powi(2)));
    let mut weighted =
        Vec::from_iter(counts.iter().zip(&weights).map(|(count, weight)| count * weight));
    let factor = weighted.iter().sum::<f64>() / linalg::dot(&weighted, &weights);
    linalg::scale(&mut weighted, factor);
    weighted
}

impl<'a> Fitter<'a> {
    fn new(
        rows: &'a TrainingSet<'a>,
        holdout: &'a Holdout,
        (tasks, own): (&[Task<'_>], &[ProcessFit]),
        model: Joint,
        context: &'a Context<'a>,
    ) -> Self {
        let samples = Vec::from_iter(tasks.iter().map(|task| &task.rows.sample));
        let targets = |(sample, fit): (&&Sample, &ProcessFit)| {
            let mapped = sample.y.as_slice().iter().map(|&y| fit.process.target().forward(y));
            let counts = Counts::new(sample).weights;
            let is_mean = tasks[0].settings.response != Response::Contaminated;
            [mapped.collect(), if is_mean { in_own_units(counts, fit) } else { counts }]
        };
        Self {
            rows,
            holdout,
            table: Table::new(&rows.sample, &samples, own),
            settings: ProcessSettings {
                warps_target: false,
                ..ProcessSettings::new(Response::Gaussian, tasks[0].settings.seed)
            },
            model,
            targets: samples.iter().zip(own).map(targets).collect(),
            experts: own
                .iter()
                .map(|fit| Experts {
                    own: fit.held_out.clone(),
                    shared: [None, None],
                    defers: true,
                })
                .collect(),
            pool_at_known_inputs: vec![None; own.len()],
            context,
        }
    }

    /// Each task's centre at some of the inputs.
    fn probes(&self) -> Result<Matrix> {
        let x = &self.table.rows.x;
        let x = x.select_rows(&Random::new(self.settings.seed).subset(x.rows(), PROBES));
        let all = self.model.at(x.view(), &Vec::from_iter(0..self.table.tasks()))?;
        Ok(Matrix::from_fn(x.rows(), all.len(), |i, task| all[task].means[i]))
    }

    /// From the order of a task's cells to that of its own sample.
    fn in_own_order(&self, task: usize, at_cells: &Marginals) -> Marginals {
        let mut values = self.experts[task].own.function();
        values.replace(
            &Vec::from_iter(self.table.cells[task].iter().map(|cell| cell.place)),
            at_cells,
        );
        values
    }

    fn add_pool(&mut self, own: &[ProcessFit]) -> Result<()> {
        let incomplete_inputs = self.table.incomplete_inputs();
        // Tasks with more values than the budget can pool have little to borrow.
        let numbers =
            self.table.observed() as f64 * numbers_per_row(incomplete_inputs.cols() as f64, 1);
        if incomplete_inputs.rows() == 0 || numbers > self.context.capacity() / 2.0 {
            return Ok(());
        }
        let (pool, left_out) = Pool::fit(
            (&self.table, self.rows),
            (own, &self.probes()?),
            (&self.settings, self.holdout),
            self.context,
        )?;
        for (task, both) in left_out.iter().enumerate() {
            [self.experts[task].shared[1], self.pool_at_known_inputs[task]] =
                both.each_ref().map(|at_cells| Some(self.in_own_order(task, at_cells)));
        }
        (self.model.pool, self.model.incomplete_inputs) =
            (Some(pool), Digests::new(&incomplete_inputs));
        self.stack();
        Ok(())
    }

    fn add_factors(&mut self) -> Result<()> {
        let Table { rows: wide, cells } = &self.table;
        let is_full =
            |&task: &usize| cells[task].len() as f64 >= LEAST_OBSERVED * wide.rows() as f64;
        let (tasks, others): (Vec<usize>, Vec<usize>) = (0..cells.len()).partition(is_full);
        if tasks.is_empty() || cells.len() < 2 {
            return Ok(());
        }
        let mut filled = Sample { y: linalg::select_columns(&wide.y, &tasks), ..wide.clone() };
        for (column, &task) in tasks.iter().enumerate() {
            let gaps = Vec::from_iter((0..wide.rows()).filter(|&row| wide.y[(row, task)].is_nan()));
            let predicted = self.model.at(wide.x.select_rows(&gaps).view(), &[task])?.remove(0);
            gaps.iter()
                .zip(predicted.means)
                .for_each(|(&row, centre)| filled.y[(row, column)] = centre);
        }
        let left_out = self.left_out();
        let errors = self
            .table
            .spread(|task, place| self.targets[task][0][place] - left_out[task].means[place]);
        let errors = linalg::select_columns(&errors, &tasks);
        let fit = Factors::fit(
            &self.rows.derived(&filled),
            &errors,
            (&self.settings, self.holdout),
            self.context,
        )?;
        let Some((factors, values)) = fit else { return Ok(()) };
        let mut factors = factors.placed(&tasks, cells.len());
        let rows_of = |task: usize| Vec::from_iter(cells[task].iter().map(|cell| cell.row));
        let follow = |k: usize| {
            let (rows, task) = (rows_of(others[k]), self.table.sample_of(others[k]));
            let values = Vec::from_iter(values.iter().map(|factor| factor.select(&rows)));
            Cokriging::fit(
                (&task, self.rows),
                &values,
                (&self.settings, self.holdout),
                &self.context.silent(),
            )
        };
        let cokriged = parallel::try_map(others.len(), follow)?;
        if tasks.len() + cokriged.iter().flatten().count() < 2 {
            return Ok(());
        }
        for task in tasks {
            self.experts[task].shared[0] =
                Some(self.in_own_order(task, &factors.mixed(task, &values).select(&rows_of(task))));
        }
        let mut followers = Vec::new();
        for (task, fit) in others.into_iter().zip(cokriged) {
            let Some(fit) = fit else { continue };
            followers.push(task);
            self.experts[task].shared[0] = Some(self.in_own_order(task, &fit.left_out));
            factors.add_cokriged(task, fit);
        }
        self.model.factors = Some(factors);
        self.stack();
        // Where such a task was never seen, the factors may be all that knows it.
        for task in followers {
            self.model.stacking[task]
                .iter_mut()
                .for_each(|weights| weights[1] = weights[1].max(LEAST_SHARE));
        }
        Ok(())
    }

    fn stack(&mut self) {
        let at_known = |(experts, pool): (&Experts, &Option<Marginals>)| Experts {
            shared: [experts.shared[0].clone(), pool.clone()],
            ..experts.clone()
        };
        let at_known =
            Vec::from_iter(self.experts.iter().zip(&self.pool_at_known_inputs).map(at_known));
        let [new, known]: [Vec<Weights>; 2] = [&self.experts, &at_known].map(|experts| {
            let trial = |(task, experts)| {
                let [targets, counts]: &[Vec<f64>; 2] = &self.targets[task];
                Trial { experts, targets, counts }
            };
            stacking::learn(&Vec::from_iter(experts.iter().enumerate().map(trial)))
        });
        self.model.stacking = new.into_iter().zip(known).map(Into::into).collect();
    }

    fn left_out(&self) -> Vec<Estimates> {
        self.experts
            .iter()
            .zip(&self.model.stacking)
            .map(|(experts, weights)| experts.combined(|_| weights[0]))
            .collect()
    }

    /// Gives the model, and puts its answers in place of each task's `own`.
    fn finish(mut self, tasks: &[Task<'_>], own: &mut [ProcessFit]) -> Result<Joint> {
        let left_out = self.left_out();
        // A process that is shared would be copied to be changed.
        self.model.own.clear();
        for (task, fit) in own.iter_mut().enumerate() {
            let experts = Experts { own: fit.left_out.clone(), ..self.experts[task].clone() };
            (fit.held_out, fit.left_out) =
                (left_out[task].clone(), experts.combined(|_| self.model.stacking[task][0]));
            Arc::make_mut(&mut fit.process).smearing =
                Smearing::learn(fit.process.target(), &fit.left_out, &tasks[task].rows.sample);
            self.model.own.push(fit.process.clone());
        }
        let scores = self.table.spread(|task, place| {
            let error = self.targets[task][0][place] - left_out[task].means[place];
            error / left_out[task].spreads[place]
        });
        self.model.noise_correlations =
            dependence::correlations(&scores, &Counts::new(&self.table.rows).weights)?;
        let takes = |expert: usize| {
            self.model.stacking.iter().flatten().any(|weights| weights[expert] > 0.0)
        };
        let (takes_factors, takes_pool) = (takes(1), takes(2));
        self.model.factors.take_if(|_| !takes_factors);
        self.model.pool.take_if(|_| !takes_pool);
        let probes = self.probes()?;
        let ones = vec![1.0; probes.rows()];
        let means =
            Vec::from_iter((0..probes.cols()).map(|task| stats::mean(&probes.column(task), &ones)));
        let centred = probes.mapped(|_, task, centre| centre - means[task]);
        self.model.correlations =
            dependence::of_covariances(&linalg::inner_products(centred.mat()));
        Ok(self.model)
    }
}
