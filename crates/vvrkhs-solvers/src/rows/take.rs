//! Which rows make up the sample, and which are past it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{Context, Matrix, Result};

use super::data::Data;
use super::pass::Pass;
use super::sample::{Sample, UNKNOWN_GROUP};
use super::source::Source;

/// Every shard draws the same subset of all the rows, and returns its part.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Take {
    rows: usize,
    count: usize,
    seed: u64,
}

/// Labels travel as numbers, which hold 53 bits.
fn shortened(label: usize) -> usize {
    (label as u64 % ((1 << 53) - 111)) as usize
}

impl Take {
    /// About this share of the rows that count, however they are sharded.
    pub(super) fn new(rows: usize, share: f64, seed: u64) -> Self {
        Self { rows, count: (share * rows as f64).round() as usize, seed }
    }

    fn rows_in(&self, shard: Data<'_>, first_row: usize) -> impl Iterator<Item = usize> {
        let (chosen, rows) = (Random::new(self.seed).subset(self.rows, self.count), shard.x.rows());
        chosen
            .into_iter()
            .filter_map(move |i| i.checked_sub(first_row))
            .take_while(move |&i| i < rows)
    }

    /// In their order.
    pub(super) fn sample(&self, source: Source<'_>, context: &Context<'_>) -> Result<Sample> {
        let [x, y, weights, groups, tasks] = source.run(self, context)?;
        let labels = |column: Matrix| {
            (column.cols() > 0)
                .then(|| column.as_slice().iter().map(|&label| label as usize).collect())
        };
        Ok(Sample {
            groups: labels(groups),
            tasks: labels(tasks),
            ..Sample::new(x, y, weights.into_vec())
        })
    }
}

impl Pass for Take {
    const NAME: &'static str = "take";
    const STACKS: bool = true;

    fn run(&self, shard: Data<'_>, first_row: usize, _: &Context<'_>) -> Result<Vec<Matrix>> {
        let Sample { x, y, weights, groups, tasks, .. } =
            Sample::gather(shard, self.rows_in(shard, first_row));
        let column = |labels: Option<Vec<usize>>| match labels {
            Some(labels) => Matrix::from_column(
                labels.into_iter().map(|label| shortened(label) as f64).collect(),
            ),
            None => Matrix::zeros(weights.len(), 0),
        };
        let (groups, tasks) = (column(groups), column(tasks));
        Ok(vec![x, y, Matrix::from_column(weights), groups, tasks])
    }
}

/// How a shard finds its rows that are not in the sample, and brings them to the sample's form.
#[derive(Serialize, Deserialize)]
pub(crate) struct BeyondSample {
    pub(super) take: Take,
    /// If the shard has several tasks, the sample's.
    pub(super) task: Option<usize>,
    /// From a group's label to its number in the sample.
    pub(super) groups: BTreeMap<usize, usize>,
}

impl BeyondSample {
    pub(crate) fn rows_in(&self, shard: Data<'_>, first_row: usize) -> Vec<usize> {
        let mut taken = self.take.rows_in(shard, first_row).peekable();
        (0..shard.x.rows()).filter(|row| taken.next_if_eq(row).is_none()).collect()
    }

    pub(crate) fn gather(&self, shard: Data<'_>, rows: &[usize]) -> Sample {
        let mut sample = Sample::gather(shard, rows.iter().copied()).into_rates();
        for group in sample.groups.iter_mut().flatten() {
            *group = self.groups.get(&shortened(*group)).copied().unwrap_or(UNKNOWN_GROUP);
        }
        self.task.into_iter().fold(sample, |sample, task| sample.of_task(task))
    }
}
