//! The series of a table with a time column, and the columns that name them.

use std::collections::HashMap;

use vvrkhs_kernels::ColumnKind;
use vvrkhs_kernels::internal::{parallel, stats};

use super::sample::{Sample, compare};
use crate::defaults::series::{LEAST_ROWS, MOST_REPEATS, MOST_TURNOVER, OWN_DRIFT, SEARCHED_ROWS};

/// How far a division of the rows is from a grid of series by times, in shares of the rows.
#[derive(Clone, Copy)]
struct Irregularity {
    /// Rows at a time that their series has already.
    repeats: f64,
    /// Rows that their series does not follow with one at the next time.
    turnover: f64,
}

impl Sample {
    /// The rows of each series in the order of time. The series are in the order of their names.
    pub(crate) fn timelines(&self) -> Vec<Vec<usize>> {
        self.timelines_by(&self.series)
    }

    fn timelines_by(&self, columns: &[usize]) -> Vec<Vec<usize>> {
        let by = |columns: &[usize], a: usize, b: usize| {
            let orders = columns.iter().map(|&c| compare(&[self.x[(a, c)]], &[self.x[(b, c)]]));
            orders.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
        };
        let mut rows = Vec::from_iter(0..self.rows());
        rows.sort_by(|&a, &b| by(columns, a, b).then_with(|| by(self.time.as_slice(), a, b)));
        rows.chunk_by(|&a, &b| by(columns, a, b).is_eq()).map(Into::into).collect()
    }

    /// With a time: the rising values of the target that some series has left and come back to.
    pub fn recurring_targets(&self) -> Option<Vec<f64>> {
        self.time?;
        let mut values = Vec::new();
        for rows in self.timelines() {
            let mut spells = Vec::from_iter(rows.into_iter().map(|row| self.y[(row, 0)]));
            spells.dedup();
            spells.sort_unstable_by(f64::total_cmp);
            values.extend(spells.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
        }
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        Some(values)
    }

    /// The columns that lay the rows out as a grid, or else a category whose values drift apart.
    pub(super) fn find_series(&self) -> Vec<usize> {
        let Some(time) = self.time else { return Vec::new() };
        let mut latest = self.timelines_by(&[]).concat();
        latest.drain(..latest.len().saturating_sub(SEARCHED_ROWS));
        let rows = self.select(&latest);
        let is_category = |&column: &usize| self.kind(column) == ColumnKind::Category;
        let is_code = |&column: &usize| {
            self.kind(column) == ColumnKind::Number
                && rows.x.iter_rows().all(|row| row[column].fract() == 0.0)
        };
        let inputs = || (0..self.x.cols()).filter(|&c| c != time && Some(c) != self.exposure);
        let categories = Vec::from_iter(inputs().filter(is_category));
        let candidates = [categories.clone(), inputs().filter(is_code).collect()].concat();
        rows.grid(time, &candidates).unwrap_or_else(|| {
            let ratios = parallel::map(categories.len(), |k| -rows.own_drift(categories[k]));
            let best = (!ratios.is_empty()).then(|| stats::least(&ratios));
            Vec::from_iter(best.filter(|&k| -ratios[k] > OWN_DRIFT).map(|k| categories[k]))
        })
    }

    /// Column by column, for as long as the rows, which are in the order of time, come nearer to a grid.
    fn grid(&self, time: usize, candidates: &[usize]) -> Option<Vec<usize>> {
        let mut steps = vec![0; self.rows()];
        for row in 1..self.rows() {
            steps[row] = steps[row - 1] + u32::from(self.x[(row, time)] > self.x[(row - 1, time)]);
        }
        let mut labels = self.tasks.clone().unwrap_or_else(|| vec![0; self.rows()]);
        let (mut columns, mut found) = (Vec::new(), Irregularity::new(&labels, &steps));
        while found.repeats > MOST_REPEATS {
            let split = |k: usize| self.split(&labels, candidates[k]);
            let each = parallel::map(candidates.len(), |k| Irregularity::new(&split(k), &steps));
            let totals = Vec::from_iter(each.iter().map(|each| each.total()));
            let best = (!totals.is_empty()).then(|| stats::least(&totals))?;
            if totals[best] >= found.total() {
                return None;
            }
            columns.push(candidates[best]);
            (labels, found) = (split(best), each[best]);
        }
        (!columns.is_empty() && found.turnover <= MOST_TURNOVER).then_some(columns)
    }

    /// A label for each pair of an old label and a value of the column.
    fn split(&self, labels: &[usize], column: usize) -> Vec<usize> {
        let mut pairs = HashMap::new();
        let label = |(&label, row): (&usize, &[f64])| {
            let next = pairs.len();
            *pairs.entry((label, row[column].to_bits())).or_insert(next)
        };
        labels.iter().zip(self.x.iter_rows()).map(label).collect()
    }

    /// With each value of the column in its own mean and unit: the mean change from one row of the table to the next, over
    /// that from one row of a value to its next, less what chance would give. The rows are in the order of time.
    fn own_drift(&self, column: usize) -> f64 {
        let (timelines, mut scores) = (self.timelines_by(&[column]), vec![f64::NAN; self.rows()]);
        for mut rows in timelines {
            rows.retain(|&row| !self.y[(row, 0)].is_nan());
            if rows.len() >= LEAST_ROWS {
                let y = Vec::from_iter(rows.iter().map(|&row| self.y[(row, 0)]));
                let (mean, unit) = (y.iter().sum::<f64>() / y.len() as f64, mean_change(&y));
                rows.iter().zip(y).for_each(|(&row, y)| scores[row] = (y - mean) / unit);
            }
        }
        scores.retain(|score| score.is_finite());
        if 2 * scores.len() < self.rows() || scores.is_empty() {
            return 0.0;
        }
        mean_change(&scores) - 3.0 / (scores.len() as f64).sqrt()
    }
}

impl Irregularity {
    fn new(labels: &[usize], steps: &[u32]) -> Self {
        let mut cells = HashMap::new();
        labels
            .iter()
            .zip(steps)
            .for_each(|cell| *cells.entry((*cell.0, *cell.1)).or_insert(0) += 1);
        let lost = |(&(label, step), &count): (&(usize, u32), &usize)| {
            count.saturating_sub(cells.get(&(label, step + 1)).copied().unwrap_or(0))
        };
        let rows = labels.len() as f64;
        Self {
            repeats: 1.0 - cells.len() as f64 / rows,
            turnover: cells.iter().map(lost).sum::<usize>() as f64 / rows,
        }
    }

    fn total(self) -> f64 {
        self.repeats + self.turnover
    }
}

fn mean_change(values: &[f64]) -> f64 {
    let changes = values.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    changes.sum::<f64>() / (values.len() - 1) as f64
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::ColumnKind::{Category, Number};
    use vvrkhs_kernels::Matrix;
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    /// Of 1,200 rows that `row(index, random)` makes: a time, three more inputs and the target.
    fn found(
        kinds: [ColumnKind; 3],
        mut row: impl FnMut(usize, &mut Random) -> [f64; 5],
    ) -> Vec<usize> {
        let mut random = Random::new(0);
        let all = Vec::from_iter((0..1200).map(|i| row(i, &mut random)));
        let (x, y) = (Matrix::from_fn(1200, 4, |i, c| all[i][c]), all.iter().map(|row| row[4]));
        let sample = Sample::new(x, Matrix::from_column(y.collect()), vec![1.0; 1200]);
        Sample { time: Some(0), kinds: Some([&[Number], &kinds[..]].concat()), ..sample }
            .find_series()
    }

    fn pick(count: f64, random: &mut Random) -> f64 {
        (count * random.uniform()).floor()
    }

    #[test]
    fn a_shop_and_a_numbered_item_name_a_series_and_a_price_does_not() {
        let row = |i: usize, random: &mut Random| {
            [
                (i / 24) as f64,
                pick(20.0, random),
                (i % 3) as f64,
                (i / 3 % 8) as f64,
                random.normal(),
            ]
        };
        assert_eq!(found([Number, Category, Number], row), [3, 2]);
    }

    #[test]
    fn sensors_with_clocks_of_their_own_are_series() {
        let mut levels = [0.0; 4];
        let row = |i: usize, random: &mut Random| {
            let sensor = pick(4.0, random);
            levels[sensor as usize] += random.normal();
            [i as f64, pick(3.0, random), sensor, 0.0, levels[sensor as usize]]
        };
        assert_eq!(found([Category; 3], row), [2]);
    }

    #[test]
    fn a_weekday_and_the_categories_of_unrelated_rows_name_none() {
        let mut level = 0.0;
        let days = |i: usize, random: &mut Random| {
            level += random.normal();
            [i as f64, (i % 7) as f64, 0.0, 0.0, level + 5.0 * (i % 7) as f64]
        };
        assert_eq!(found([Category; 3], days), [0; 0]);
        let sales = |i: usize, random: &mut Random| {
            let [a, b, c] = [5.0, 12.0, 90.0].map(|count| pick(count, random));
            [(i / 30) as f64, a, b, c, a + b + random.normal()]
        };
        assert_eq!(found([Category; 3], sales), [0; 0]);
    }
}
