//! Scores of several classes, which are counted from 0.

use serde::Serialize;

use super::{ReliabilityBin, Rows, check_shares, losses, reliability};
use crate::kernels::internal::{check, stats};
use crate::{Matrix, Result};

/// How good the probabilities of several classes are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MultiClassScore {
    /// The share of rows whose likeliest class is right.
    pub accuracy: f64,
    /// The mean of [`losses::brier`].
    pub brier: f64,
    /// The mean of minus the logarithm of the observed class's probability, which counts as at least 10⁻¹⁵.
    pub log_loss: f64,
    /// For each observed class, the weight of its rows for which each class is the likeliest.
    pub confusion: Vec<Vec<f64>>,
    /// The probability of the likeliest class against how often it is right, in up to ten ranges.
    pub reliability: Vec<ReliabilityBin>,
}

fn checked_rows<'a>(
    observed: &[usize],
    answers: &Matrix,
    weights: Option<&'a [f64]>,
) -> Result<Rows<'a>> {
    check_shares("the predictions", answers.as_slice())?;
    let last = observed.iter().max().map_or(0, |last| last.saturating_add(1));
    check::count("the number of classes", answers.cols(), last.max(1), usize::MAX)?;
    Rows::new(observed.len(), answers.rows(), weights)
}

impl MultiClassScore {
    /// Scores `probabilities`, which has a column for each class.
    pub fn new(
        observed: &[usize],
        probabilities: &Matrix,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let (rows, classes) =
            (checked_rows(observed, probabilities, weights)?, probabilities.cols());
        let likeliest =
            Vec::from_iter(probabilities.mapped(|_, _, p| -p).iter_rows().map(stats::least));
        let (mut confusion, mut right, mut confidence) =
            (vec![vec![0.0; classes]; classes], Vec::new(), Vec::new());
        for (row, (&class, &decided)) in observed.iter().zip(&likeliest).enumerate() {
            confusion[class][decided] += rows.weight(row);
            right.push(class == decided);
            confidence.push(probabilities[(row, decided)]);
        }
        Ok(Self {
            accuracy: rows.mean(|row| f64::from(right[row])),
            brier: losses::mean(&losses::brier(observed, probabilities)?, weights)?,
            log_loss: rows.mean(|row| -probabilities[(row, observed[row])].max(1e-15).ln()),
            confusion,
            reliability: reliability(&right, &confidence, 10, weights)?,
        })
    }
}

/// How sets of classes did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SetScore {
    /// The coverage that was asked for.
    pub nominal: f64,
    /// The share of sets that held their row's class.
    pub coverage: f64,
    /// The mean number of classes in a set.
    pub size: f64,
}

impl SetScore {
    /// Scores `sets`, which has a column of 1 or 0 for each class.
    pub fn new(
        observed: &[usize],
        sets: &Matrix,
        nominal: f64,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let rows = checked_rows(observed, sets, weights)?;
        Ok(Self {
            nominal,
            coverage: rows.mean(|row| sets[(row, observed[row])]),
            size: rows.mean(|row| sets.row(row).iter().sum()),
        })
    }
}
