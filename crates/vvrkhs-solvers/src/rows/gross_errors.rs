//! Targets that no tail which the other rows allow could give, such as 999999 for "unknown". One would move every mean.

use vvrkhs_kernels::ColumnKind;
use vvrkhs_kernels::internal::stats::{self, Sorted};

use super::sample::Sample;
use crate::defaults::gross_errors::{LEAST_TAIL_INDEX, LEAST_TAIL_ROWS, MOST, ODDS};

impl Sample {
    /// The rows of a sample of one target that hold one.
    pub(crate) fn gross_errors(&self) -> Vec<usize> {
        let (rates, exposures) = (self.y.as_slice(), self.exposures());
        // A rate may be huge for a short exposure, and a total for a long one.
        let totals = Vec::from_iter(rates.iter().zip(exposures).map(|(rate, e)| rate * e));
        let mut rows = beyond_the_tail(rates);
        if !rows.is_empty() {
            let of_totals = beyond_the_tail(&totals);
            // An input that is as far out may be the cause.
            let of_input = |column: usize| beyond_the_tail(&self.x.column(column));
            let of_inputs = Vec::from_iter(
                (0..self.x.cols())
                    .filter(|&column| self.kind(column) != ColumnKind::Category)
                    .flat_map(of_input),
            );
            rows.retain(|row| of_totals.contains(row) && !of_inputs.contains(row));
        }
        if rows.len() > 1 && (0..self.x.cols()).any(|column| self.singles_out(column, &rows)) {
            rows.clear();
        }
        rows
    }

    /// Whether these rows have a category or a range of the column nearly to themselves, which may then be the cause.
    fn singles_out(&self, column: usize, rows: &[usize]) -> bool {
        let values = Vec::from_iter(rows.iter().map(|&row| self.x[(row, column)]));
        let low = values.iter().copied().fold(f64::INFINITY, f64::min);
        let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let is_alike = |value: f64| match self.kind(column) {
            _ if value.is_nan() => values.iter().any(|own| own.is_nan()),
            ColumnKind::Category => low < high || value == low,
            _ => (low..=high).contains(&value),
        };
        self.x.iter_rows().filter(|row| is_alike(row[column])).count() <= 2 * rows.len()
    }
}

/// In a Pareto tail of index ξ, the logarithm of one distance from the median over the next is at most exponential with
/// mean ξ (Rényi, 1953). The index is Hill's (1975), from the distances below the step.
fn beyond_the_tail(values: &[f64]) -> Vec<usize> {
    let present = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    if present.is_empty() {
        return Vec::new();
    }
    let median = Sorted::new(&present, &vec![1.0; present.len()]).quantile(0.5);
    // A gap is at no distance.
    let distance = |row: usize| (values[row] - median).abs().max(0.0);
    let (most, tail) = (values.len().div_ceil(100).min(MOST), values.len().isqrt());
    let mut rows =
        stats::largest((0..values.len()).map(distance), most + tail.max(LEAST_TAIL_ROWS));
    rows.retain(|&row| distance(row) > 0.0);
    rows.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
    let logs = Vec::from_iter(rows.iter().map(|&row| distance(row).ln()));
    let is_step = |&count: &usize| {
        let below = &logs[count..];
        let excess: f64 = below.iter().map(|log| log - below[below.len() - 1]).sum();
        let index = (excess / (below.len() - 1) as f64).max(LEAST_TAIL_INDEX);
        logs[count - 1] - logs[count] > index * ODDS.ln()
    };
    let count = (1..=most.min(logs.len().saturating_sub(LEAST_TAIL_ROWS))).rfind(is_step);
    rows.truncate(count.unwrap_or(0));
    rows
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::Matrix;
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn heavy_tails_have_none() {
        for seed in 0..200 {
            let mut random = Random::new(seed);
            let cauchy = Vec::from_iter((0..500).map(|_| random.normal() / random.normal()));
            let mut claim = |_| f64::from(random.uniform() < 0.1) * (2.0 * random.normal()).exp();
            let claims = Vec::from_iter((0..500).map(&mut claim));
            assert!(beyond_the_tail(&cauchy).is_empty() && beyond_the_tail(&claims).is_empty());
        }
    }

    #[test]
    fn codes_for_unknown_are_found_unless_a_column_explains_them() {
        let mut random = Random::new(0);
        let y = Matrix::from_fn(800, 1, |i, _| if i < 3 { 999_999.0 } else { random.normal() });
        let mut sample =
            Sample::new(Matrix::from_fn(800, 2, |_, _| random.uniform()), y, vec![1.0; 800]);
        assert_eq!(sample.gross_errors().len(), 3);
        sample.x.update(|i, column, value| if column == 1 { f64::from(i < 3) } else { value });
        assert!(sample.gross_errors().is_empty());
    }
}
