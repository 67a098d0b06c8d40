//! `tables/results.csv`: the stored losses and times of the peers and of earlier releases.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::data::read_records;

/// The method that today's figures are set beside.
pub const RELEASE: &str = "vvrkhs-0.2.0";

/// One method on one table.
#[derive(Deserialize)]
pub struct Record {
    /// The table's folder.
    pub kind: String,
    pub name: String,
    pub measure: String,
    pub method: String,
    pub value: f64,
    pub cpu_seconds: Option<f64>,
}

pub fn read(data: &Path) -> Result<Vec<Record>> {
    read_records(data, "tables/results")
}
