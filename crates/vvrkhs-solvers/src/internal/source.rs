//! The seam through which all passes over many rows go.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, linalg, parallel};
use vvrkhs_kernels::{Context, Error, Matrix, Result};

use crate::data::{Data, Sample};
use crate::shard::Shards;

/// The most rows that are gathered for tuning.
pub const SAMPLE_ROWS: usize = 50_000;

/// A request to every shard.
pub trait Pass: Serialize + DeserializeOwned + Sync {
    const NAME: &'static str;

    fn run(&self, shard: Data<'_>, first_row: usize, context: &Context<'_>) -> Result<Summary>;
}

/// A shard's answer. The default is that of no rows.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Summary {
    /// Added entry by entry; one with fewer rows is padded with zeros.
    pub sums: Vec<Matrix>,
    /// Put one under another.
    pub rows: Vec<Matrix>,
}

impl Summary {
    pub fn of_sums(sums: Vec<Matrix>) -> Self {
        Self { sums, rows: Vec::new() }
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        if self.sums.is_empty() && self.rows.is_empty() {
            *self = other;
            return Ok(());
        }
        let stacked =
            self.rows.iter_mut().zip(&other.rows).map(|(ours, theirs)| (ours.rows(), ours, theirs));
        let added = self.sums.iter_mut().zip(&other.sums).map(|(ours, theirs)| (0, ours, theirs));
        for (first, ours, theirs) in stacked.chain(added) {
            let cols =
                check::size("a shard's number of columns", theirs.cols(), ours.cols(), "another's")
                    .map(|()| ours.cols())?;
            ours.reshape(ours.rows().max(first + theirs.rows()), cols);
            linalg::add_scaled(&mut ours.as_mut_slice()[first * cols..], 1.0, theirs.as_slice());
        }
        Ok(())
    }

    pub fn into_sums<const N: usize>(self) -> Result<[Matrix; N]> {
        self.sums.try_into().map_err(|_| Error::Shard("the answer does not fit the request".into()))
    }
}

/// Sums `add(sums, scratch, rows)` over blocks of a shard's rows, on every thread.
pub fn sum_blocks(
    stage: &'static str,
    rows: usize,
    block: usize,
    shapes: &[(usize, usize)],
    context: &Context<'_>,
    add: impl Fn(&mut [Matrix], &mut Matrix, Range<usize>) -> Result<()> + Sync,
) -> Result<Summary> {
    let start = || {
        (
            shapes.iter().map(|&(rows, cols)| Matrix::zeros(rows, cols)).collect::<Vec<_>>(),
            Matrix::default(),
        )
    };
    let hands = parallel::fold(rows, block, start, |(sums, scratch), block| {
        context.step(stage, block.start, Some(rows))?;
        add(sums, scratch, block)
    })?;
    let mut total = Summary::default();
    hands.into_iter().try_for_each(|(sums, _)| total.merge(Summary::of_sums(sums)))?;
    Ok(total)
}

pub fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(message, &mut bytes).map_err(|e| Error::Shard(e.to_string()))?;
    Ok(bytes)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|e| Error::Shard(e.to_string()))
}

fn heading<P: Pass>() -> String {
    format!("{} {}\n", P::NAME, env!("CARGO_PKG_VERSION"))
}

/// Answers `request` if it is a `P`.
pub fn respond<P: Pass>(
    request: &[u8],
    shard: Data<'_>,
    first_row: usize,
    context: &Context<'_>,
) -> Option<Result<Vec<u8>>> {
    let body = request.strip_prefix(heading::<P>().as_bytes())?;
    Some(context.run(|| {
        if shard.x.rows() == 0 {
            return encode(&Summary::default());
        }
        let summary =
            shard.validate(true).and_then(|()| decode::<P>(body)?.run(shard, first_row, context));
        encode(&summary.map_err(|mut error| {
            if let Error::Entry { row, .. } = &mut error {
                *row += first_row;
            }
            error
        })?)
    }))
}

/// Rows here or elsewhere.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Local(Data<'a>),
    Remote(&'a dyn Shards),
}

/// What one pass learns of all the rows.
#[derive(Debug, Clone)]
pub struct Totals {
    /// Rows that count: those of positive weight with something observed.
    pub rows: usize,
    pub weight: f64,
    /// The weight with which each task is observed.
    pub observed: Vec<f64>,
    /// Whether every row that counts has every task.
    pub complete: bool,
}

impl Source<'_> {
    pub fn rows(&self) -> usize {
        match self {
            Self::Local(data) => data.x.rows(),
            Self::Remote(shards) => shards.rows(),
        }
    }

    pub fn run<P: Pass>(&self, pass: &P, context: &Context<'_>) -> Result<Summary> {
        match self {
            Self::Local(data) => pass.run(*data, 0, context),
            Self::Remote(shards) => {
                context.step("asking the shards", 0, None)?;
                decode(&shards.ask(&[heading::<P>().into_bytes(), encode(pass)?].concat())?)
            }
        }
    }

    /// Validates every row. `missing` is as in [`Data::validate`].
    pub fn survey(&self, missing: bool, context: &Context<'_>) -> Result<Totals> {
        check::count("the number of rows", self.rows(), 1, usize::MAX)?;
        let [counts, observed] = self.run(&Survey { missing }, context)?.into_sums()?;
        let &[rows, weight, cells] = counts.as_slice() else {
            return Err(Error::Shard("bad totals".into()));
        };
        let rule = "some row must have a weight above zero and an observed target, and the sum must be finite";
        check::require(weight > 0.0 && weight.is_finite(), "the sum of the weights", weight, rule)?;
        let complete = cells == rows * observed.rows() as f64;
        Ok(Totals { rows: rows as usize, weight, observed: observed.into_vec(), complete })
    }

    /// About `count` of the rows that count, or all, in their order, however they are sharded.
    pub fn sample(
        &self,
        totals: &Totals,
        count: usize,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Sample> {
        let drawn = if count >= totals.rows {
            self.rows()
        } else {
            (count as f64 * self.rows() as f64 / totals.rows as f64) as usize
        };
        let parts = self.run(&Take { rows: self.rows(), count: drawn, seed }, context)?.rows;
        let [x, y, weights, groups, tasks] =
            parts.try_into().map_err(|_| Error::Shard("bad sample".into()))?;
        let labels = |column: Matrix| {
            (column.cols() > 0)
                .then(|| column.as_slice().iter().map(|&label| label as usize).collect())
        };
        Ok(Sample {
            x,
            y,
            weights: weights.into_vec(),
            groups: labels(groups),
            tasks: labels(tasks),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Survey {
    missing: bool,
}

impl Pass for Survey {
    const NAME: &'static str = "survey";

    fn run(&self, shard: Data<'_>, _: usize, _: &Context<'_>) -> Result<Summary> {
        shard.validate(self.missing)?;
        let (mut counts, mut observed) = (vec![0.0; 3], vec![0.0; shard.task_count()]);
        for i in (0..shard.x.rows()).filter(|&i| shard.weight(i) > 0.0) {
            let cells = shard.outputs(i).map(|(task, _)| observed[task] += shard.weight(i)).count();
            if cells > 0 || shard.y.is_none() {
                linalg::add_scaled(&mut counts, 1.0, &[1.0, shard.weight(i), cells as f64]);
            }
        }
        Ok(Summary::of_sums(vec![Matrix::from_column(counts), Matrix::from_column(observed)]))
    }
}

/// Every shard draws the same subset of all the rows, and returns its part.
#[derive(Serialize, Deserialize)]
pub(crate) struct Take {
    rows: usize,
    count: usize,
    seed: u64,
}

impl Pass for Take {
    const NAME: &'static str = "take";

    fn run(&self, shard: Data<'_>, first_row: usize, _: &Context<'_>) -> Result<Summary> {
        let chosen = Random::new(self.seed).subset(self.rows, self.count).into_iter();
        let Sample { x, y, weights, groups, tasks } = shard.take(
            chosen.filter_map(|i| i.checked_sub(first_row)).take_while(|&i| i < shard.x.rows()),
        );
        // Labels travel as numbers, which hold 53 bits.
        let column = |labels: Option<Vec<usize>>| match labels {
            Some(labels) => Matrix::from_column(
                labels.iter().map(|&label| (label as u64 % ((1 << 53) - 111)) as f64).collect(),
            ),
            None => Matrix::zeros(weights.len(), 0),
        };
        let (groups, tasks) = (column(groups), column(tasks));
        Ok(Summary {
            sums: Vec::new(),
            rows: vec![x, y, Matrix::from_column(weights), groups, tasks],
        })
    }
}
