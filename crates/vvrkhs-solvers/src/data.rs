//! The rows that an estimator learns from.

use std::cmp::Ordering;

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{ColumnKind, Error, Matrix, MatrixView, Result};

pub(crate) const MOST_TASKS: usize = 4096;

/// Borrowed inputs and targets, one row a sample, with optional weights, groups and tasks.
#[derive(Debug, Clone, Copy)]
pub struct Data<'a> {
    #[doc(hidden)]
    pub x: MatrixView<'a>,
    #[doc(hidden)]
    pub y: Option<MatrixView<'a>>,
    weights: Option<&'a [f64]>,
    groups: Option<&'a [usize]>,
    tasks: Option<&'a [usize]>,
    kinds: Option<&'a [ColumnKind]>,
}

impl<'a> Data<'a> {
    /// Inputs with one column of `y` for each output. For the ridge, NaN marks a missing output.
    pub fn new(x: impl Into<MatrixView<'a>>, y: impl Into<MatrixView<'a>>) -> Self {
        Self { y: Some(y.into()), ..Self::unlabelled(x) }
    }

    /// Inputs alone, for level sets.
    pub fn unlabelled(x: impl Into<MatrixView<'a>>) -> Self {
        Self { x: x.into(), y: None, weights: None, groups: None, tasks: None, kinds: None }
    }

    /// How often each row counts: weight 2 is the row twice, and weight 0 removes it.
    #[must_use]
    pub fn weights(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// A label for each row. Validation keeps rows with the same label together.
    #[must_use]
    pub fn groups(self, groups: &'a [usize]) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// For the ridge: each row observes one task, counted from 0, and `y` has one column.
    #[must_use]
    pub fn tasks(self, tasks: &'a [usize]) -> Self {
        Self { tasks: Some(tasks), ..self }
    }

    /// What each column of `x` holds. Once they are declared, NaN in `x` is a gap.
    #[must_use]
    pub fn kinds(self, kinds: &'a [ColumnKind]) -> Self {
        Self { kinds: Some(kinds), ..self }
    }

    #[doc(hidden)]
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The observed (task, value) pairs of a row.
    pub(crate) fn outputs(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let first = self.tasks.map_or(0, |tasks| tasks[row]);
        let values = self
            .y
            .into_iter()
            .flat_map(move |y| (0..y.cols()).map(move |j| (first + j, y.get(row, j))));
        values.filter(|(_, value)| !value.is_nan())
    }

    pub(crate) fn task_count(&self) -> usize {
        match self.tasks {
            Some(tasks) => tasks.iter().max().map_or(0, |last| last + 1),
            None => self.y.map_or(0, |y| y.cols()),
        }
    }

    /// Checks shapes and entries. `missing` allows NaN in `y`, and task numbers.
    #[doc(hidden)]
    pub fn validate(&self, missing: bool) -> Result<()> {
        let lengths = [
            ("the number of rows of y", self.y.map(|y| y.rows())),
            ("the number of weights", self.weights.map(<[f64]>::len)),
            ("the number of groups", self.groups.map(<[usize]>::len)),
            ("the number of task numbers", self.tasks.map(<[usize]>::len)),
        ];
        for (name, length) in lengths {
            check::size(
                name,
                length.unwrap_or(self.x.rows()),
                self.x.rows(),
                "the number of rows of x",
            )?;
        }
        check::count("the number of columns of x", self.x.cols(), 1, 100_000)?;
        let kinds = self.kinds.map_or(self.x.cols(), <[ColumnKind]>::len);
        check::size("the number of column kinds", kinds, self.x.cols(), "the number of columns")?;
        check::finite("x", self.x)?;
        if let Some(y) = self.y {
            check::count("the number of columns of y", y.cols(), 1, MOST_TASKS)?;
            let rule = "a target must be a number between -1e150 and 1e150";
            check::entries("y", y, rule, |value| {
                value.abs() <= 1e150 || (missing && value.is_nan())
            })?;
        }
        if let Some(weights) = self.weights {
            check::entries(
                "weights",
                weights.into(),
                "weights must be finite and at least 0",
                |w| w >= 0.0 && w.is_finite(),
            )?;
        }
        let Some(tasks) = self.tasks else { return Ok(()) };
        if !missing {
            return Err(Error::Unsupported("only the ridge takes a task for each row".into()));
        }
        check::count(
            "a task's number",
            tasks.iter().copied().max().unwrap_or(0),
            0,
            MOST_TASKS - 1,
        )?;
        check::size(
            "the number of columns of y",
            self.y.map_or(0, |y| y.cols()),
            1,
            "with a task for each row it",
        )
    }

    /// A copy of the given rows, less those of weight 0 or with every output missing.
    #[doc(hidden)]
    pub fn take(&self, rows: impl Iterator<Item = usize>) -> Sample {
        let counts = |&i: &usize| {
            self.weight(i) > 0.0 && (self.y.is_none() || self.outputs(i).next().is_some())
        };
        let rows: Vec<usize> = rows.filter(counts).collect();
        let pick = |labels: &[usize]| rows.iter().map(|&i| labels[i]).collect();
        Sample {
            x: self.x.select_rows(&rows),
            y: self.y.map_or(Matrix::zeros(rows.len(), 0), |y| y.select_rows(&rows)),
            weights: rows.iter().map(|&i| self.weight(i)).collect(),
            groups: self.groups.map(pick),
            tasks: self.tasks.map(pick),
        }
    }
}

/// Owned rows, each of positive weight.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Sample {
    pub x: Matrix,
    pub y: Matrix,
    pub weights: Vec<f64>,
    pub groups: Option<Vec<usize>>,
    pub tasks: Option<Vec<usize>>,
}

/// Lexicographic order, in which 0 equals −0 and NaN equals NaN.
pub(crate) fn compare(a: &[f64], b: &[f64]) -> Ordering {
    let order =
        |(a, b): (&f64, &f64)| a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
    a.iter().zip(b).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

#[doc(hidden)]
impl Sample {
    pub fn new(x: Matrix, y: Matrix, weights: Vec<f64>) -> Self {
        Self { x, y, weights, groups: None, tasks: None }
    }

    pub fn data(&self) -> Data<'_> {
        Data {
            x: self.x.view(),
            y: (self.y.cols() > 0).then(|| self.y.view()),
            weights: Some(&self.weights),
            groups: self.groups.as_deref(),
            tasks: self.tasks.as_deref(),
            kinds: None,
        }
    }

    pub fn rows(&self) -> usize {
        self.x.rows()
    }

    pub fn total_weight(&self) -> f64 {
        self.weights.iter().sum()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        self.data().take(rows.iter().copied())
    }

    /// At most `count` rows, in their order.
    pub fn subset(&self, count: usize, seed: u64) -> Self {
        self.select(&Random::new(seed).subset(self.rows(), count))
    }

    /// Sorts the rows and merges identical ones into weights. What is fitted to the result depends
    /// on neither, and no validation can test on a copy of a training row.
    pub fn canonical(&self) -> Self {
        let label = |labels: &Option<Vec<usize>>, i: usize| labels.as_ref().map(|labels| labels[i]);
        let order = |&a: &usize, &b: &usize| {
            compare(self.x.row(a), self.x.row(b))
                .then_with(|| label(&self.tasks, a).cmp(&label(&self.tasks, b)))
                .then_with(|| compare(self.y.row(a), self.y.row(b)))
                .then_with(|| label(&self.groups, a).cmp(&label(&self.groups, b)))
        };
        let mut rows: Vec<usize> = (0..self.rows()).collect();
        rows.sort_by(order);
        let runs = || rows.chunk_by(|a, b| order(a, b).is_eq());
        let weights = runs().map(|run| run.iter().map(|&i| self.weights[i]).sum()).collect();
        Self { weights, ..self.select(&runs().map(|run| run[0]).collect::<Vec<_>>()) }
    }

    /// A fold for each row: by group if there are groups, otherwise at random.
    pub fn folds(&self, count: usize, seed: u64) -> Vec<usize> {
        let labels = self.groups.clone().unwrap_or_else(|| (0..self.rows()).collect());
        let mut distinct = labels.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let shuffled = Random::new(seed).permutation(distinct.len());
        labels
            .iter()
            .map(|label| shuffled[distinct.partition_point(|other| other < label)] % count)
            .collect()
    }
}
