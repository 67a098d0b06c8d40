//! From the tasks' rows to their views and shares.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{dependence, linalg, parallel, stats};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::factors::Factors;
use super::follower::Follower;
use super::model::{Fitted, Joint};
use super::pool::Pool;
use super::shares::{self, ALONE, Shares, Trial, Views};
use super::table::Table;
use crate::defaults::joint::{LEAST_OBSERVED, MOST_POOLED, PROBES};
use crate::process::{Estimates, ProcessFit, ProcessSettings, Response};
use crate::rows::{Counts, Sample, TrainingSet};
use crate::sites::LeftOut;

/// A task, as it would be fitted alone.
pub struct Member<'a> {
    pub rows: TrainingSet<'a>,
    pub settings: ProcessSettings,
}

pub struct JointFit {
    pub joint: Joint,
    /// For each task, what is said of each row of its own sample without that row.
    pub left_out: Vec<Estimates>,
    /// Over the tasks' own processes: the squared misfit in units of the noise, and the squared norm.
    pub(crate) squares: [f64; 2],
}

struct Fitter<'a> {
    rows: &'a TrainingSet<'a>,
    table: Table,
    /// Those of the shared views.
    settings: ProcessSettings,
    model: Fitted,
    /// For each task: its mapped targets and their counts; the views without each row; and the pool's without the
    /// task's value alone.
    targets: Vec<[Vec<f64>; 2]>,
    views: Vec<Views>,
    pool_at_known_inputs: Vec<Option<LeftOut>>,
    context: &'a Context<'a>,
}

impl Joint {
    /// `rows` has all tasks. Unless it `shares`, each stands alone.
    pub fn fit(
        rows: &TrainingSet<'_>,
        members: &[Member<'_>],
        shares: bool,
        context: &Context<'_>,
    ) -> Result<JointFit> {
        let quiet = context.silent();
        let own = parallel::try_map(members.len(), |task| {
            context.step("fitting each task", task, Some(members.len()))?;
            members[task].settings.fit(&members[task].rows, &quiet)
        })?;
        let mut fitter = Fitter::new(rows, members, &own, context);
        // The shared views keep no shape.
        if shares && members[0].settings.directions.is_empty() {
            fitter.add_pool(&own)?;
            fitter.add_factors()?;
        }
        let squares = [0, 1].map(|k| own.iter().map(|fit| fit.squares[k]).sum());
        // A process that is shared would be copied to be changed.
        drop(own);
        fitter.finish(members, squares)
    }
}

/// A mean's error counts in the target's own units, where a warp gives some rows much more weight. The counts then add
/// up to the effective number of rows (Kish, 1965).
fn in_own_units(counts: Vec<f64>, ProcessFit { process, left_out, .. }: &ProcessFit) -> Vec<f64> {
    let (target, inverse) = (process.target(), process.target().inverse());
    let slopes =
        Vec::from_iter(left_out.centres.iter().map(|&centre| target.slope(inverse(centre))));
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
        members: &[Member<'_>],
        own: &[ProcessFit],
        context: &'a Context<'a>,
    ) -> Self {
        let samples = Vec::from_iter(members.iter().map(|member| &member.rows.sample));
        let targets = |(sample, fit): (&&Sample, &ProcessFit)| {
            let mapped = sample.y.as_slice().iter().map(|&y| fit.process.target().forward(y));
            let counts = Counts::new(sample).weights;
            let is_mean = members[0].settings.response == Response::Mean;
            [mapped.collect(), if is_mean { in_own_units(counts, fit) } else { counts }]
        };
        let first = &members[0].settings;
        Self {
            rows,
            table: Table::new(&rows.sample, &samples, own),
            settings: ProcessSettings {
                warps_target: false,
                ..ProcessSettings::new(Response::Mean, first.validation, first.seed)
            },
            model: Fitted {
                own: own.iter().map(|fit| fit.process.clone()).collect(),
                factors: None,
                pool: None,
                shares: vec![[ALONE; 2]; own.len()],
                incomplete_inputs: Matrix::zeros(0, rows.sample.x.cols()),
                noise_correlations: Matrix::identity(own.len()),
                correlations: Matrix::identity(own.len()),
            },
            targets: samples.iter().zip(own).map(targets).collect(),
            views: own
                .iter()
                .map(|fit| Views { own: fit.left_out.clone(), shared: [None, None] })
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
        Ok(Matrix::from_fn(x.rows(), all.len(), |i, task| all[task].centres[i]))
    }

    /// From the order of a task's cells to that of its own sample.
    fn in_own_order(&self, task: usize, at_cells: &LeftOut) -> LeftOut {
        let mut values = self.views[task].own.function();
        for (k, cell) in self.table.cells[task].iter().enumerate() {
            (values.means[cell.place], values.variances[cell.place]) =
                (at_cells.means[k], at_cells.variances[k]);
        }
        values
    }

    fn add_pool(&mut self, own: &[ProcessFit]) -> Result<()> {
        let incomplete_inputs = self.table.incomplete_inputs();
        if incomplete_inputs.rows() == 0 || self.table.observed() > MOST_POOLED {
            return Ok(());
        }
        let (pool, left_out) = Pool::fit(
            (&self.table, self.rows),
            (own, &self.probes()?),
            &self.settings,
            self.context,
        )?;
        for (task, both) in left_out.iter().enumerate() {
            [self.views[task].shared[1], self.pool_at_known_inputs[task]] =
                both.each_ref().map(|at_cells| Some(self.in_own_order(task, at_cells)));
        }
        (self.model.pool, self.model.incomplete_inputs) = (Some(pool), incomplete_inputs);
        self.share_out();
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
                .zip(predicted.centres)
                .for_each(|(&row, centre)| filled.y[(row, column)] = centre);
        }
        let left_out = self.left_out();
        let errors = self
            .table
            .spread(|task, place| self.targets[task][0][place] - left_out[task].centres[place]);
        let errors = linalg::select_columns(&errors, &tasks);
        let fit = Factors::fit(&self.rows.derived(&filled), &errors, &self.settings, self.context)?;
        let Some((factors, values)) = fit else { return Ok(()) };
        let mut factors = factors.placed(&tasks, cells.len());
        let rows_of = |task: usize| Vec::from_iter(cells[task].iter().map(|cell| cell.row));
        let follow = |k: usize| {
            let (rows, task) = (rows_of(others[k]), self.table.sample_of(others[k]));
            let values = Vec::from_iter(values.iter().map(|factor| factor.select(&rows)));
            Follower::fit((&task, self.rows), &values, &self.settings, &self.context.silent())
        };
        let followers = parallel::try_map(others.len(), follow)?;
        if tasks.len() + followers.iter().flatten().count() < 2 {
            return Ok(());
        }
        for task in tasks {
            self.views[task].shared[0] =
                Some(self.in_own_order(task, &factors.mixed(task, &values).select(&rows_of(task))));
        }
        for (task, follower) in others.into_iter().zip(followers) {
            let Some(follower) = follower else { continue };
            self.views[task].shared[0] = Some(self.in_own_order(task, &follower.left_out));
            factors.add_follower(task, follower);
        }
        self.model.factors = Some(factors);
        self.share_out();
        Ok(())
    }

    fn share_out(&mut self) {
        let at_known = |(views, pool): (&Views, &Option<LeftOut>)| Views {
            own: views.own.clone(),
            shared: [views.shared[0].clone(), pool.clone()],
        };
        let at_known =
            Vec::from_iter(self.views.iter().zip(&self.pool_at_known_inputs).map(at_known));
        let [new, known]: [Vec<Shares>; 2] = [&self.views, &at_known].map(|views| {
            let trial = |(task, views)| {
                let [targets, counts]: &[Vec<f64>; 2] = &self.targets[task];
                Trial { views, targets, counts }
            };
            shares::learn(&Vec::from_iter(views.iter().enumerate().map(trial)))
        });
        self.model.shares = new.into_iter().zip(known).map(Into::into).collect();
    }

    fn left_out(&self) -> Vec<Estimates> {
        self.views
            .iter()
            .zip(&self.model.shares)
            .map(|(views, shares)| views.combined(|_| shares[0]))
            .collect()
    }

    fn finish(mut self, members: &[Member<'_>], squares: [f64; 2]) -> Result<JointFit> {
        let left_out = self.left_out();
        for ((process, member), left_out) in self.model.own.iter_mut().zip(members).zip(&left_out) {
            if member.settings.response == Response::Mean {
                process.learn_smearing(left_out, &member.rows.sample);
            }
        }
        let scores = self.table.spread(|task, place| {
            let error = self.targets[task][0][place] - left_out[task].centres[place];
            error / left_out[task].spreads[place]
        });
        self.model.noise_correlations =
            dependence::correlations(&scores, &Counts::new(&self.table.rows).weights)?;
        let takes =
            |view: usize| self.model.shares.iter().flatten().any(|shares| shares[view] > 0.0);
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
        Ok(JointFit { joint: Joint(self.model.into()), left_out, squares })
    }
}
