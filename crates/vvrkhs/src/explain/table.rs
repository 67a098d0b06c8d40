//! Rows of a table that is given to be explained. Unlike a model's reference, they are never saved.

use crate::kernels::internal::random::Random;
use crate::solvers::internal::{Intake, Sample};
use crate::{Context, Data, Matrix, Result};

/// Importance is measured over so many rows, each of which costs a prediction.
pub(super) const MOST_ROWS: usize = 20_000;
/// The reference, and the rows among which it is drawn by weight.
const REFERENCE_ROWS: usize = 256;
const CANDIDATES: usize = 1000;

/// Sorted, with copies merged into weights.
pub(super) fn sample(data: Data<'_>, most_rows: usize) -> Result<Sample> {
    let mut intake = Intake::unlabelled();
    intake.most_rows = most_rows;
    Ok(intake.read(data, &Context::new())?.sample.into_distribution())
}

/// Rows of equal weight that stand for these.
pub(super) fn reference(data: Data<'_>) -> Result<Matrix> {
    let sample = sample(data, CANDIDATES)?;
    let (count, total) = (sample.rows().min(REFERENCE_ROWS), sample.total_weight());
    let (mut rows, mut below) = (Vec::new(), 0.0);
    // Shuffled, since even steps through a sorted grid of inputs could keep to a few of its lines.
    for row in Random::new(0).permutation(sample.rows()) {
        below += sample.weights[row];
        rows.resize((below / total * count as f64).round() as usize, row);
    }
    Ok(sample.x.select_rows(&rows))
}
