//! The rows that an estimator learns from.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{ColumnKind, Error, MatrixView, Result};

use super::weights::WeightKind;

const MOST_TASKS: usize = 4096;
const MOST_CATEGORIES: f64 = 1e6;

/// Borrowed inputs and targets, one row a sample, with optional weights, groups and tasks.
#[derive(Debug, Clone, Copy)]
pub struct Data<'a> {
    #[doc(hidden)]
    pub x: MatrixView<'a>,
    #[doc(hidden)]
    pub y: Option<MatrixView<'a>>,
    pub(super) weights: Option<&'a [f64]>,
    pub(super) weight_kind: WeightKind,
    pub(super) time: Option<usize>,
    pub(super) exposure: Option<usize>,
    pub(super) groups: Option<&'a [usize]>,
    pub(super) tasks: Option<&'a [usize]>,
    pub(super) kinds: Option<&'a [ColumnKind]>,
}

/// The exposure in this cell, if it is one.
pub fn exposure_at(x: MatrixView<'_>, (row, column): (usize, usize)) -> Result<f64> {
    let (exposure, rule) = (x.get(row, column), "each row needs an exposure of at least 0");
    if exposure >= 0.0 {
        Ok(exposure)
    } else {
        Err(Error::entry("x", (row, column), exposure, rule))
    }
}

impl<'a> Data<'a> {
    /// Inputs with one column of `y` for each output. For the ridge and joint quantiles, NaN marks a missing output.
    pub fn new(x: impl Into<MatrixView<'a>>, y: impl Into<MatrixView<'a>>) -> Self {
        Self { y: Some(y.into()), ..Self::unlabelled(x) }
    }

    /// Inputs alone, for level sets.
    pub fn unlabelled(x: impl Into<MatrixView<'a>>) -> Self {
        Self {
            x: x.into(),
            y: None,
            weights: None,
            weight_kind: WeightKind::Counts,
            time: None,
            exposure: None,
            groups: None,
            tasks: None,
            kinds: None,
        }
    }

    /// How often each row counts: weight 2 is the row twice, and weight 0 removes it.
    #[must_use]
    pub fn weights(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// What the weights stand for, if they are not counts.
    #[must_use]
    pub fn weight_kind(self, weight_kind: WeightKind) -> Self {
        Self { weight_kind, ..self }
    }

    /// Later rows are to be predicted from earlier ones, by this column of `x`. Validation then goes forward, and a
    /// learned kernel lets the level drift. Declare it a [`ColumnKind::Date`] to bring in the calendar too.
    #[must_use]
    pub fn time(self, column: usize) -> Self {
        Self { time: Some(column), ..self }
    }

    /// Each target is a count or a total over so much time, money or population as this column of `x` holds. The mean is then
    /// proportional to it. It needs the default ridge or quantile model.
    #[must_use]
    pub fn exposure(self, column: usize) -> Self {
        Self { exposure: Some(column), ..self }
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

    /// Whether a row has a positive weight and exposure and, if there are targets, an observed one.
    pub(super) fn counts(&self, row: usize) -> bool {
        self.weight(row) > 0.0
            && self.exposure.is_none_or(|column| self.x.get(row, column) > 0.0)
            && (self.y.is_none() || self.outputs(row).next().is_some())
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
    pub(crate) fn validate(&self, missing: bool) -> Result<()> {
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
        check::input_sizes(self.x)?;
        match self.kinds {
            Some(kinds) => self.check_codes(kinds)?,
            None => check::finite("x", self.x)?,
        }
        self.time.iter().try_for_each(|&column| self.check_time(column))?;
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
        self.exposure.iter().try_for_each(|&column| self.check_exposure(column))?;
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

    fn check_time(&self, column: usize) -> Result<()> {
        check::count("the time column", column, 0, self.x.cols() - 1)?;
        let is_ordered = self.kinds.is_none_or(|kinds| kinds[column] != ColumnKind::Category);
        check::require(is_ordered, "the time column", column, "it holds categories")?;
        match (0..self.x.rows()).find(|&i| self.x.get(i, column).is_nan() && self.counts(i)) {
            Some(row) => Err(Error::entry("x", (row, column), f64::NAN, "each row needs a time")),
            None => Ok(()),
        }
    }

    fn check_exposure(&self, column: usize) -> Result<()> {
        const NAME: &str = "the exposure's column";
        check::count(NAME, column, 0, self.x.cols() - 1)?;
        let is_amount = self.kinds.is_none_or(|kinds| kinds[column] == ColumnKind::Number);
        check::require(is_amount, NAME, column, "it must hold numbers")?;
        check::require(self.time != Some(column), NAME, column, "it cannot also be the time")?;
        let rows = (0..self.x.rows()).filter(|&row| self.weight(row) > 0.0);
        for row in rows.filter(|&row| self.outputs(row).next().is_some()) {
            if exposure_at(self.x, (row, column))? == 0.0
                && self.outputs(row).any(|(_, y)| y != 0.0)
            {
                let rule = "the target is not 0, so the exposure cannot be";
                return Err(Error::entry("x", (row, column), 0.0, rule));
            }
        }
        Ok(())
    }

    fn check_codes(&self, kinds: &[ColumnKind]) -> Result<()> {
        check::size("the number of column kinds", kinds.len(), self.x.cols(), "that of columns")?;
        let is_code =
            |x: f64| x.is_nan() || (x.fract() == 0.0 && (0.0..MOST_CATEGORIES).contains(&x));
        for column in (0..kinds.len()).filter(|&c| kinds[c] == ColumnKind::Category) {
            if let Some(row) = (0..self.x.rows()).find(|&i| !is_code(self.x.get(i, column))) {
                let rule =
                    format!("a category is a whole number from 0 to below {MOST_CATEGORIES}");
                return Err(Error::entry("x", (row, column), self.x.get(row, column), &rule));
            }
        }
        Ok(())
    }

    /// Refuses categories and gaps.
    pub(super) fn check_numbers(&self) -> Result<()> {
        let Some(kinds) = self.kinds else { return Ok(()) };
        if let Some(column) = kinds.iter().position(|&kind| kind == ColumnKind::Category) {
            return Err(Error::Unsupported(format!(
                "column {column} holds categories, but these settings need a kernel on numbers alone"
            )));
        }
        check::entries("x", self.x, "these settings allow no gaps", f64::is_finite)
    }

    /// Checks that there is one target, which is `allowed` in every row that counts.
    pub(super) fn check_target(&self, rule: &str, allowed: impl Fn(f64) -> bool) -> Result<()> {
        let source = "the number of targets of this task";
        check::size("the number of columns of y", self.task_count(), 1, source)?;
        self.check_values(rule, allowed)
    }

    /// The same of any number of targets.
    pub(super) fn check_values(&self, rule: &str, allowed: impl Fn(f64) -> bool) -> Result<()> {
        for row in (0..self.x.rows()).filter(|&i| self.counts(i)) {
            if let Some((task, y)) = self.outputs(row).find(|&(_, y)| !allowed(y)) {
                return Err(Error::entry(
                    "y",
                    (row, if self.tasks.is_some() { 0 } else { task }),
                    y,
                    rule,
                ));
            }
        }
        Ok(())
    }
}
