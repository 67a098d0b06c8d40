//! The one way in: every row is checked and counted, and a sample is gathered to tune on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, linalg};
use vvrkhs_kernels::{ColumnKind, Context, Error, Matrix, Result};

use super::data::Data;
use super::pass::Pass;
use super::sample::Sample;
use super::source::{Shards, Source};
use super::take::{BeyondSample, Take};
use super::times::Times;
use super::weights::{self, WeightKind};
use crate::defaults::{FIXED_NUMBERS, LEAST_SAMPLE_ROWS, MOST_ITERATIVE, SAMPLE_ROWS};
use crate::settings::KernelChoice;

const KINDS: [ColumnKind; 3] = [ColumnKind::Number, ColumnKind::Date, ColumnKind::Category];

/// What the targets have to be.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Targets {
    Ignored,
    One {
        low: f64,
        high: f64,
    },
    TwoClasses,
    /// The numbers of classes, from 0 to below this.
    Classes(usize),
    /// Any number, each within these bounds or a gap.
    Several {
        low: f64,
        high: f64,
    },
    /// Any number, with gaps or with a task for each row.
    Tasks,
    /// Times to an event.
    Times(Times),
}

/// What an estimator asks of its rows.
#[derive(Debug, Clone, Copy)]
pub struct Intake<'a> {
    targets: Targets,
    /// A kernel whose domain the inputs must lie in.
    pub kernel: Option<&'a KernelChoice>,
    /// Whether categories and gaps are refused.
    pub needs_numbers: bool,
    /// Whether the sample must have every row.
    pub exact: bool,
    /// Whether a process will condition on the sample, which then has as many rows as the memory budget allows.
    pub is_for_process: bool,
    /// The size of any other sample, if the budget allows.
    pub most_rows: usize,
    /// Whether the rows may have an exposure.
    pub takes_exposure: bool,
    /// Whether the model may store training rows.
    pub keeps_rows: bool,
    pub seed: u64,
}

/// The rows of a fit: all of them behind the shard seam, and a canonical sample at hand.
#[derive(Clone)]
pub struct TrainingSet<'a> {
    source: Source<'a>,
    /// The rows that count, and the sum of their weights.
    pub rows: usize,
    pub weight: f64,
    /// The weight with which each task is observed.
    pub(crate) observed: Vec<f64>,
    /// Whether every row that counts has every task.
    pub(crate) complete: bool,
    pub sample: Sample,
    /// Whether the sample has every row.
    pub whole: bool,
    /// The weight of one observation.
    pub unit: f64,
    /// Whether the sample's rows mostly stand for several observations each.
    pub is_tally: bool,
    /// Whether the model may store training rows.
    pub keeps_rows: bool,
    /// The number of the user's columns. A later stage may add more.
    pub(crate) inputs: usize,
    /// If the rows behind the seam have several tasks, the one that the sample is of.
    task: Option<usize>,
    take: Take,
    /// The label of each sampled row's group, by its position.
    labels: Arc<[usize]>,
}

impl Intake<'_> {
    fn new(targets: Targets) -> Self {
        Self {
            targets,
            kernel: None,
            needs_numbers: false,
            exact: false,
            is_for_process: false,
            most_rows: SAMPLE_ROWS,
            takes_exposure: false,
            keeps_rows: false,
            seed: 0,
        }
    }

    pub fn unlabelled() -> Self {
        Self::new(Targets::Ignored)
    }

    /// One target, from `low` to `high`.
    pub fn one_target(low: f64, high: f64) -> Self {
        Self::new(Targets::One { low, high })
    }

    /// One target that is 1 for the positive class, and 0 or −1 for the other.
    pub fn two_classes() -> Self {
        Self::new(Targets::TwoClasses)
    }

    pub fn classes(count: usize) -> Self {
        Self::new(Targets::Classes(count))
    }

    pub fn several_targets(low: f64, high: f64) -> Self {
        Self::new(Targets::Several { low, high })
    }

    pub fn times(times: Times) -> Self {
        Self::new(Targets::Times(times))
    }

    pub fn tasks() -> Self {
        Self::new(Targets::Tasks)
    }

    pub fn read<'a>(&self, mut data: Data<'a>, context: &Context<'_>) -> Result<TrainingSet<'a>> {
        if self.targets == Targets::Ignored {
            (data.y, data.tasks) = (None, None);
        }
        self.read_source(Source::Local(data), context)
    }

    pub fn read_shards<'a>(
        &self,
        shards: &'a dyn Shards,
        context: &Context<'_>,
    ) -> Result<TrainingSet<'a>> {
        self.read_source(Source::Remote(shards), context)
    }

    /// All the rows that count, for work on held-out data.
    pub fn gather(&self, mut data: Data<'_>) -> Result<Sample> {
        if self.targets == Targets::Ignored {
            (data.y, data.tasks) = (None, None);
        }
        self.survey().check(data)?;
        let sample = Sample::of(data);
        check::count("the number of rows of positive weight", sample.rows(), 1, usize::MAX)?;
        Ok(sample)
    }

    fn survey(&self) -> Survey {
        Survey { targets: self.targets, needs_numbers: self.needs_numbers }
    }

    fn read_source<'a>(
        &self,
        source: Source<'a>,
        context: &Context<'_>,
    ) -> Result<TrainingSet<'a>> {
        check::count("the number of rows", source.rows(), 1, usize::MAX)?;
        let [counts, observed, kinds, times, exposures, weight_kinds] =
            source.run(&self.survey(), context)?;
        let &[rows, weight, cells, inputs] = counts.as_slice() else {
            return Err(Error::Shard("the totals are malformed".into()));
        };
        let exposure = agreed(exposures.as_slice(), "the exposure")?
            .checked_sub(1)
            .filter(|_| self.targets != Targets::Ignored);
        if exposure.is_some() && !self.takes_exposure {
            let reason = "an exposure needs the default ridge or quantile model, so no kernel, λ or route can be set beside it";
            return Err(Error::Unsupported(reason.into()));
        }
        let rule = "some row must have a weight above zero and an observed target, and the sum must be finite";
        check::require(weight > 0.0 && weight.is_finite(), "the sum of the weights", weight, rule)?;
        // Sorting the sample will lose the rows' numbers.
        if let (Some(kernel), Source::Local(data)) = (self.kernel, source) {
            kernel.check_inputs(data.x)?;
        }

        let wanted = self.sample_size(rows as usize, inputs / rows, observed.rows(), context)?;
        let take = Take::new(source.rows(), wanted as f64 / rows, self.seed);
        let mut sample = take.sample(source, context)?;
        let labels = sample.groups.as_deref().unwrap_or_default().into();
        let whole = sample.rows() == rows as usize;
        sample.kinds = agreed_kinds(&kinds)?;
        sample.time = agreed(times.as_slice(), "the time column")?.checked_sub(1);
        sample.weight_kind = WeightKind::ALL[agreed(weight_kinds.row(0), "the kind of weights")?];
        if self.targets == Targets::Ignored {
            (sample.y, sample.tasks, sample.time) = (Matrix::zeros(sample.rows(), 0), None, None);
        }
        let mut sample = Sample { exposure, ..sample }.into_rates().canonical();
        if self.is_for_process && sample.weight_kind == WeightKind::Counts {
            sample = sample.without_near_copies(self.seed);
        }
        sample.series = sample.find_series();
        let unit = weights::unit_weight(&sample, weights::distinct_inputs(&sample));
        Ok(TrainingSet {
            source,
            rows: rows as usize,
            weight,
            complete: cells == rows * observed.rows() as f64,
            observed: observed.into_vec(),
            whole,
            unit,
            is_tally: weights::is_tally(&sample, unit),
            keeps_rows: self.keeps_rows,
            inputs: sample.x.cols(),
            task: None,
            take,
            labels,
            sample,
        })
    }

    fn sample_size(
        &self,
        rows: usize,
        columns: f64,
        tasks: usize,
        context: &Context<'_>,
    ) -> Result<usize> {
        if !self.exact {
            let classes = if let Targets::Classes(count) = self.targets { count } else { 0 };
            let each = match self.is_for_process {
                true => numbers_per_row(columns, tasks) + 25.0 * classes as f64,
                // Merging rows by their inputs takes a few copies of them, and more tables of rows by tasks.
                false => 8.0 * columns + 12.0 * tasks as f64,
            };
            let most = if self.is_for_process { rows } else { rows.min(self.most_rows) };
            let least = most.min(LEAST_SAMPLE_ROWS);
            context
                .reserve(&format!("a fit to {least} rows"), each * least as f64 - FIXED_NUMBERS)?;
            return Ok(((context.capacity() / each) as usize).clamp(least, most));
        }
        if rows > MOST_ITERATIVE {
            context
                .reserve(&format!("an exact fit of {rows} rows"), 2.0 * (rows as f64).powi(2))?;
        }
        Ok(rows)
    }
}

/// What a fit holds for each row of its sample: copies and maps of the inputs, its places in cells, and each task's answers.
pub(crate) fn numbers_per_row(columns: f64, tasks: usize) -> f64 {
    (10.0 * columns + 80.0) + (tasks.saturating_sub(1) as f64) * (5.0 * columns + 50.0)
}

impl<'a> TrainingSet<'a> {
    /// Goes over every row.
    pub fn run<P: Pass, const N: usize>(
        &self,
        pass: &P,
        context: &Context<'_>,
    ) -> Result<[Matrix; N]> {
        self.source.run(pass, context)
    }

    /// The same, for so many matrices.
    pub(crate) fn run_many<P: Pass>(
        &self,
        pass: &P,
        count: usize,
        context: &Context<'_>,
    ) -> Result<Vec<Matrix>> {
        self.source.run_many(pass, count, context)
    }

    pub(crate) fn beyond_sample(&self) -> BeyondSample {
        let groups = self.sample.groups.iter().flatten().zip(&self.sample.positions);
        let groups = groups.map(|(&group, &position)| (self.labels[position], group)).collect();
        BeyondSample { take: self.take, task: self.task, groups }
    }

    /// The number of rows behind the seam, with those that do not count.
    pub(crate) fn stored_rows(&self) -> usize {
        self.source.rows()
    }

    /// Every row, unless they live elsewhere.
    pub fn local(&self) -> Option<Data<'a>> {
        match self.source {
            Source::Local(data) => Some(data),
            Source::Remote(_) => None,
        }
    }

    /// The same rows behind the seam, of which only those like this part of the sample will be used.
    pub fn narrowed(&self, sample: Sample) -> Self {
        let weight = self.weight * sample.total_weight() / self.sample.total_weight();
        Self { weight, observed: vec![weight], sample, labels: self.labels.clone(), ..*self }
    }

    /// How many rows of the table each of the sample's is sure to stand for. A weight that no copies could add up to is one.
    pub(crate) fn copies(&self) -> Vec<f64> {
        let Sample { weights, weight_kind, .. } = &self.sample;
        let lightest = weights.iter().copied().fold(f64::INFINITY, f64::min);
        let is_whole = |value: f64| (value - value.round()).abs() < 1e-9;
        let copies = |&weight: &f64| match weight_kind {
            WeightKind::Counts if is_whole(weight) || is_whole(weight / lightest) => {
                (weight / self.unit).round().max(1.0)
            }
            _ => 1.0,
        };
        weights.iter().map(copies).collect()
    }

    pub fn tasks(&self) -> usize {
        self.observed.len()
    }

    /// The set that a fit of this task alone would have.
    pub fn of_task(&self, task: usize) -> Result<Self> {
        if self.tasks() == 1 && self.sample.tasks.is_none() {
            return Ok(self.clone());
        }
        let sample = self.sample.of_task(task).canonical();
        let name = format!("the number of observed values of task {task}");
        check::require(sample.rows() > 0, &name, 0, "its intercept needs one")?;
        let (unit, weight) =
            (weights::unit_weight(&sample, weights::distinct_inputs(&sample)), self.observed[task]);
        Ok(Self {
            rows: (self.rows as f64 * weight / self.weight).ceil() as usize,
            weight,
            observed: vec![weight],
            complete: true,
            unit,
            is_tally: weights::is_tally(&sample, unit),
            task: Some(task),
            sample,
            labels: self.labels.clone(),
            ..*self
        })
    }

    /// The set of a later stage, whose only rows are this sample's.
    pub fn derived<'b>(&self, sample: &'b Sample) -> TrainingSet<'b> {
        let tasks = if sample.tasks.is_some() { self.tasks() } else { sample.y.cols() };
        let (data, mut observed, mut cells) = (sample.data(), vec![0.0; tasks], 0);
        for i in 0..sample.rows() {
            cells += data.outputs(i).map(|(task, _)| observed[task] += sample.weights[i]).count();
        }
        TrainingSet {
            source: Source::Local(data),
            weight: sample.total_weight(),
            complete: cells == sample.rows() * observed.len(),
            observed,
            sample: sample.clone(),
            whole: true,
            rows: self.rows,
            unit: self.unit,
            is_tally: self.is_tally,
            keeps_rows: self.keeps_rows,
            inputs: self.inputs,
            task: None,
            take: Take::default(),
            labels: Arc::default(),
        }
    }
}

/// Asks for the totals of the rows, each task's weight, and votes on what the columns and weights are.
#[derive(Serialize, Deserialize)]
pub(crate) struct Survey {
    targets: Targets,
    needs_numbers: bool,
}

impl Survey {
    fn check(&self, shard: Data<'_>) -> Result<()> {
        shard.validate(matches!(
            self.targets,
            Targets::Ignored | Targets::Tasks | Targets::Several { .. } | Targets::Times(_)
        ))?;
        if self.needs_numbers {
            shard.check_numbers()?;
        }
        match self.targets {
            Targets::Ignored => Ok(()),
            Targets::Times(times) => times.check(shard),
            Targets::Tasks => {
                check::count("the number of columns of y", shard.task_count(), 1, usize::MAX)
                    .map(drop)
            }
            Targets::One { low, high } => {
                let rule = "it must be within the bounds that were set";
                shard.check_target(rule, |y| (low..=high).contains(&y))
            }
            Targets::Several { low, high } => {
                let rule = "it must be within the bounds that were set";
                check::count("the number of columns of y", shard.task_count(), 1, usize::MAX)?;
                shard.check_values(rule, |y| (low..=high).contains(&y))
            }
            Targets::Classes(count) => {
                let rule = format!("a class is a whole number from 0 to below {count}");
                shard.check_target(&rule, |y| y.fract() == 0.0 && (0.0..count as f64).contains(&y))
            }
            Targets::TwoClasses => {
                let rule = "there are two classes: 1, and 0 or -1";
                shard.check_target(rule, |y| [1.0, 0.0, -1.0].contains(&y))
            }
        }
    }
}

impl Pass for Survey {
    const NAME: &'static str = "survey";

    fn run(&self, shard: Data<'_>, _: usize, _: &Context<'_>) -> Result<Vec<Matrix>> {
        self.check(shard)?;
        let (mut counts, mut observed) = (vec![0.0; 4], vec![0.0; shard.task_count()]);
        for i in (0..shard.x.rows()).filter(|&i| shard.counts(i)) {
            let cells = shard.outputs(i).map(|(task, _)| observed[task] += shard.weight(i)).count();
            linalg::add_scaled(
                &mut counts,
                1.0,
                &[1.0, shard.weight(i), cells as f64, shard.x.cols() as f64],
            );
        }
        let kinds = shard.kinds.unwrap_or_default();
        let votes =
            Matrix::from_fn(kinds.len(), KINDS.len(), |c, k| f64::from(kinds[c] == KINDS[k]));
        let vote = |column: Option<usize>| {
            let choice = column.map_or(0, |column| column + 1);
            Matrix::from_fn(choice + 1, 1, |k, _| f64::from(k == choice))
        };
        Ok(vec![
            Matrix::from_column(counts),
            Matrix::from_column(observed),
            votes,
            vote(shard.time),
            vote(shard.exposure),
            Matrix::from_fn(1, WeightKind::ALL.len(), |_, k| {
                f64::from(shard.weight_kind == WeightKind::ALL[k])
            }),
        ])
    }
}

/// The one choice that has any votes.
fn agreed(votes: &[f64], matter: &str) -> Result<usize> {
    let mut chosen = (0..votes.len()).filter(|&k| votes[k] > 0.0);
    match (chosen.next(), chosen.next()) {
        (Some(choice), None) => Ok(choice),
        _ => Err(Error::Shard(format!("the shards disagree on {matter}"))),
    }
}

fn agreed_kinds(votes: &Matrix) -> Result<Option<Vec<ColumnKind>>> {
    let kind = |(column, votes)| Ok(KINDS[agreed(votes, &format!("the kind of column {column}"))?]);
    (votes.rows() > 0).then(|| votes.iter_rows().enumerate().map(kind).collect()).transpose()
}
