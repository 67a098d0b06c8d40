//! Which series a row belongs to.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::check;

use crate::rows::{Sample, compare};

/// The columns that name a series, and their values in each series, in rising order.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Names {
    pub(super) columns: Vec<usize>,
    pub(super) values: Vec<Vec<f64>>,
}

impl Names {
    /// Of the sample's [timelines](Sample::timelines).
    pub(super) fn new(sample: &Sample, timelines: &[Vec<usize>]) -> Self {
        let mut names = Self { columns: sample.series.clone(), values: Vec::new() };
        names.values = timelines.iter().map(|rows| names.of(sample.x.row(rows[0]))).collect();
        names
    }

    /// A gap is a name like any other. It stands as the greatest number, which every format can hold.
    pub(super) fn of(&self, row: &[f64]) -> Vec<f64> {
        self.columns.iter().map(|&column| row[column].min(f64::MAX)).collect()
    }

    /// A series that training lacked comes after the last.
    pub(super) fn place(&self, row: &[f64]) -> usize {
        let name = self.of(row);
        self.values.binary_search_by(|known| compare(known, &name)).unwrap_or(self.values.len())
    }

    /// For rows of so many columns, and so many series with the new one.
    pub(super) fn validate(&self, columns: usize, series: usize) -> Result<()> {
        let is_sound = self.columns.iter().all(|&column| column < columns)
            && self.values.iter().all(|name| name.len() == self.columns.len())
            && self.values.len() + 1 == series;
        check::require(is_sound, "the number of series", series, "each needs a name in the inputs")
    }
}
