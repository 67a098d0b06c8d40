//! Rows at hand.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{ColumnKind, Matrix};

use super::data::Data;
use super::weights::WeightKind;

/// Of a row past the sample, if no row in the sample shares it.
pub(super) const UNKNOWN_GROUP: usize = usize::MAX;

/// Owned rows, each of positive weight.
#[derive(Debug, Clone)]
pub struct Sample {
    pub x: Matrix,
    pub y: Matrix,
    pub weights: Vec<f64>,
    pub weight_kind: WeightKind,
    /// The column by which rows are earlier or later.
    pub time: Option<usize>,
    /// With a time, the columns that together name a row's series, if there are several series.
    pub series: Vec<usize>,
    /// The column of exposures. In a [`TrainingSet`](super::TrainingSet), the targets have been divided by them.
    pub exposure: Option<usize>,
    pub groups: Option<Vec<usize>>,
    pub tasks: Option<Vec<usize>>,
    pub kinds: Option<Vec<ColumnKind>>,
    /// Where each row first stood in the data, which stands in for a time column.
    pub positions: Vec<usize>,
}

/// Lexicographic order, in which 0 equals −0 and NaN equals NaN.
pub(crate) fn compare(a: &[f64], b: &[f64]) -> Ordering {
    let order =
        |(a, b): (&f64, &f64)| a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
    a.iter().zip(b).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

impl Sample {
    pub fn new(x: Matrix, y: Matrix, weights: Vec<f64>) -> Self {
        let positions = (0..x.rows()).collect();
        Self {
            x,
            y,
            weights,
            weight_kind: WeightKind::Counts,
            time: None,
            series: Vec::new(),
            exposure: None,
            groups: None,
            tasks: None,
            kinds: None,
            positions,
        }
    }

    /// Whether each row is the first at its position. Pooled tasks repeat a row of the table, which still counts once.
    pub(crate) fn firsts(&self) -> Vec<bool> {
        let mut seen = HashSet::new();
        self.positions.iter().map(|&position| seen.insert(position)).collect()
    }

    /// A copy of all the rows that count.
    pub fn of(data: Data<'_>) -> Self {
        Self::gather(data, 0..data.x.rows())
    }

    /// A copy of the given rows, less those of weight 0 or with every output missing.
    pub(crate) fn gather(data: Data<'_>, rows: impl Iterator<Item = usize>) -> Self {
        let rows: Vec<usize> = rows.filter(|&i| data.counts(i)).collect();
        let pick = |labels: &[usize]| rows.iter().map(|&i| labels[i]).collect();
        Self {
            x: data.x.select_rows(&rows),
            y: data.y.map_or(Matrix::zeros(rows.len(), 0), |y| y.select_rows(&rows)),
            weights: rows.iter().map(|&i| data.weight(i)).collect(),
            weight_kind: data.weight_kind,
            time: data.time,
            series: Vec::new(),
            exposure: data.exposure,
            groups: data.groups.map(pick),
            tasks: data.tasks.map(pick),
            kinds: data.kinds.map(<[ColumnKind]>::to_vec),
            positions: rows,
        }
    }

    pub fn data(&self) -> Data<'_> {
        Data {
            x: self.x.view(),
            y: (self.y.cols() > 0).then(|| self.y.view()),
            weights: Some(&self.weights),
            weight_kind: self.weight_kind,
            time: self.time,
            exposure: self.exposure,
            groups: self.groups.as_deref(),
            tasks: self.tasks.as_deref(),
            kinds: self.kinds.as_deref(),
        }
    }

    pub fn rows(&self) -> usize {
        self.x.rows()
    }

    pub fn kind(&self, column: usize) -> ColumnKind {
        self.kinds.as_ref().map_or(ColumnKind::Number, |kinds| kinds[column])
    }

    pub fn total_weight(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// Each row's, or 1 if there are none.
    pub fn exposures(&self) -> Vec<f64> {
        self.exposure.map_or_else(|| vec![1.0; self.rows()], |column| self.x.column(column))
    }

    /// With each target divided by its exposure.
    pub(super) fn into_rates(mut self) -> Self {
        if let Some(column) = self.exposure {
            self.y.update(|row, _, total| total / self.x[(row, column)]);
        }
        self
    }

    /// The reverse, which gives back whole numbers exactly.
    #[must_use]
    pub fn into_totals(mut self) -> Self {
        if let Some(column) = self.exposure {
            self.y.update(|row, _, rate| {
                let total = rate * self.x[(row, column)];
                if (total - total.round()).abs() <= 4.0 * f64::EPSILON * total.abs() {
                    total.round()
                } else {
                    total
                }
            });
        }
        self
    }

    /// What each row's rate is multiplied by in the total of all rows, up to a factor.
    pub(crate) fn weights_in_totals(&self) -> Vec<f64> {
        let mean = self.total_weight() / self.rows() as f64;
        self.weights.iter().zip(self.exposures()).map(|(weight, e)| weight / mean * e).collect()
    }

    /// The size of a row's group, on average over the rows.
    pub(crate) fn rows_per_group(&self) -> f64 {
        let mut sizes = HashMap::new();
        for group in self.groups.iter().flatten().filter(|_| self.has_groups()) {
            *sizes.entry(group).or_insert(0usize) += 1;
        }
        (sizes.values().map(|size| size * size).sum::<usize>() as f64 / self.rows() as f64).max(1.0)
    }

    /// Whether the rows fall into at least two groups.
    pub fn has_groups(&self) -> bool {
        self.groups.as_ref().is_some_and(|groups| groups.iter().any(|&group| group != groups[0]))
    }

    /// So many columns: the inputs, and then the group as a category. That of an [`UNKNOWN_GROUP`] is a gap.
    pub(crate) fn inputs_and_groups(&self, columns: usize) -> Matrix {
        let group = |row: usize| {
            self.groups.as_ref().map(|groups| groups[row]).filter(|&group| group != UNKNOWN_GROUP)
        };
        Matrix::from_fn(self.rows(), columns, |row, column| match self.x.row(row).get(column) {
            Some(&value) => value,
            None => group(row).map_or(f64::NAN, |group| group as f64),
        })
    }

    /// The same rows with one other target.
    pub fn with_target(&self, y: Vec<f64>) -> Self {
        Self { y: Matrix::from_column(y), ..self.clone() }
    }

    /// The rows that observe this task, with it as their one target.
    pub fn of_task(&self, task: usize) -> Self {
        let data = self.data();
        let value =
            |row: usize| data.outputs(row).find(|output| output.0 == task).map(|output| output.1);
        let (rows, y): (Vec<usize>, Vec<f64>) =
            (0..self.rows()).filter_map(|row| Some((row, value(row)?))).unzip();
        Self { y: Matrix::from_column(y), tasks: None, ..self.select(&rows) }
    }

    /// In a canonical sample, the first row with these inputs and this target.
    pub fn place_of(&self, x: &[f64], y: f64) -> Option<usize> {
        let order = |row: usize| compare(self.x.row(row), x).then(compare(self.y.row(row), &[y]));
        let (mut low, mut high) = (0, self.rows());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if order(middle).is_lt() { (middle + 1, high) } else { (low, middle) };
        }
        (low < self.rows() && order(low).is_eq()).then_some(low)
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::gather(self.data(), rows.iter().copied());
        selected.positions.iter_mut().for_each(|row| *row = self.positions[*row]);
        Self { series: self.series.clone(), ..selected }
    }

    /// At most `count` rows, in their order.
    pub fn subset(&self, count: usize, seed: u64) -> Self {
        self.select(&Random::new(seed).subset(self.rows(), count))
    }

    /// Sorts the rows and merges identical ones into weights, if those are counts. What is fitted to the result
    /// depends on neither, and no validation can test on a copy of a training row.
    pub fn canonical(&self) -> Self {
        let label = |labels: &Option<Vec<usize>>, i: usize| labels.as_ref().map(|labels| labels[i]);
        let order = |&a: &usize, &b: &usize| {
            compare(self.x.row(a), self.x.row(b))
                .then_with(|| label(&self.tasks, a).cmp(&label(&self.tasks, b)))
                .then_with(|| compare(self.y.row(a), self.y.row(b)))
                .then_with(|| label(&self.groups, a).cmp(&label(&self.groups, b)))
        };
        let mut rows: Vec<usize> = (0..self.rows()).collect();
        rows.sort_by(|a, b| order(a, b).then(self.weights[*a].total_cmp(&self.weights[*b])));
        let merges = self.weight_kind == WeightKind::Counts;
        let runs = || rows.chunk_by(|a, b| merges && order(a, b).is_eq());
        let weights = runs().map(|run| run.iter().map(|&i| self.weights[i]).sum()).collect();
        let mut merged =
            self.select(&Vec::from_iter(runs().flat_map(|run| run.iter().copied().min())));
        // Fronts number the groups in different ways, which must not change the folds.
        let mut numbers = HashMap::new();
        for group in merged.groups.iter_mut().flatten() {
            let next = numbers.len();
            *group = *numbers.entry(*group).or_insert(next);
        }
        Self { weights, ..merged }
    }
}
