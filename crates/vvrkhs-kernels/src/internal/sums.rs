//! Sums of matrices over many rows, on every thread.

use std::ops::Range;

use super::{linalg, parallel};
use crate::{Context, Matrix, Result};

/// Sums `add(sums, scratch, rows)` over blocks of rows, into matrices of these shapes.
pub fn sum_blocks(
    stage: &'static str,
    rows: usize,
    block: usize,
    shapes: &[(usize, usize)],
    context: &Context<'_>,
    add: impl Fn(&mut [Matrix], &mut Matrix, Range<usize>) -> Result<()> + Sync,
) -> Result<Vec<Matrix>> {
    let zeros = || shapes.iter().map(|&(rows, cols)| Matrix::zeros(rows, cols)).collect::<Vec<_>>();
    let start = || (zeros(), Matrix::default());
    let accumulators = parallel::fold(rows, block, start, |(sums, scratch), block| {
        context.step(stage, block.start, Some(rows))?;
        add(sums, scratch, block)
    })?;
    let mut total = zeros();
    for (sums, _) in accumulators {
        for (total, sum) in total.iter_mut().zip(&sums) {
            linalg::add_scaled(total.as_mut_slice(), 1.0, sum.as_slice());
        }
    }
    Ok(total)
}
