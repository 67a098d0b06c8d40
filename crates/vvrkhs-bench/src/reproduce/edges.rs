//! How the edges of our distributions hold, pooled over tables.

use anyhow::Result;
use vvrkhs::kernels::internal::stats::{self, Sorted};
use vvrkhs::score::{ProbabilityScore, TailScore};
use vvrkhs::table::Observations;
use vvrkhs::{ColumnKind, Matrix, Model, Question};

use crate::score;
use crate::table::Table;

const LEVELS: [f64; 6] = [0.001, 0.01, 0.99, 0.999, 0.05, 0.95];
/// A target is continuous if no value has more of the training rows than this.
const LARGEST_TIE: f64 = 0.05;

#[derive(Default)]
pub(super) struct Edges {
    /// Test rows with a continuous target, and how many passed each of the first four levels.
    rows: f64,
    passed: [f64; 4],
    /// For each far row, whether the 90% interval covers it.
    far: Vec<f64>,
    /// Among rows given under 0.01 for either class: the errors expected, and those found.
    rare: [f64; 2],
    /// Our log loss over CatBoost's.
    log_losses: Vec<f64>,
}

impl Edges {
    pub(super) fn add_quantiles(
        &mut self,
        model: &Model,
        train: &Observations,
        test: &Observations,
    ) -> Result<()> {
        let (y, quantiles) =
            (test.y.as_slice(), model.answer(Question::Quantiles(&LEVELS), &test.x)?);
        let shares = Sorted::new(train.y.as_slice(), &vec![1.0; train.y.rows()]).shares;
        if shares.iter().zip([0.0].iter().chain(&shares)).all(|(to, from)| to - from <= LARGEST_TIE)
        {
            self.rows += y.len() as f64;
            for (k, passed) in self.passed.iter_mut().enumerate() {
                *passed +=
                    TailScore::of_quantiles(y, &quantiles.column(k), LEVELS[k], None)?.observed;
            }
        }
        let distances = nearest(train, &test.x);
        let mut rows: Vec<usize> = (0..y.len()).collect();
        rows.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
        let covers =
            |&row: &usize| f64::from((quantiles[(row, 4)]..=quantiles[(row, 5)]).contains(&y[row]));
        self.far.extend(rows[..y.len() / 10].iter().map(covers));
        Ok(())
    }

    /// With our probabilities, and then CatBoost's.
    pub(super) fn add_probabilities(
        &mut self,
        test: &Observations,
        sides: [&Matrix; 2],
    ) -> Result<()> {
        let observed = test.positives();
        for level in [0.01, 0.99] {
            let tail = TailScore::of_probabilities(&observed, sides[0].as_slice(), level, None)?;
            self.rare = [self.rare[0] + tail.expected, self.rare[1] + tail.observed];
        }
        let [ours, theirs] =
            sides.map(|side| ProbabilityScore::new(&observed, side.as_slice(), None));
        self.log_losses.push(ours?.log_loss / theirs?.log_loss);
        Ok(())
    }

    pub(super) fn report(&self, table: &mut Table) {
        for (&level, passed) in LEVELS.iter().zip(self.passed).filter(|_| self.rows > 0.0) {
            let (name, percent) =
                (format!("rows past the {level} quantile, %"), 100.0 * passed / self.rows);
            if (0.005..0.995).contains(&level) {
                table.at_least(&name, percent, 0.7);
                table.at_most(&name, percent, 1.4);
            } else {
                table.at_most(&name, percent, 0.25);
            }
        }
        if !self.far.is_empty() {
            table.at_least(
                "coverage of the farthest tenth, %",
                100.0 * score::mean(self.far.iter().copied()),
                86.0,
            );
        }
        if !self.log_losses.is_empty() {
            let [expected, found] = self.rare;
            table.at_most(
                &format!("errors at under 0.01, of {expected:.1} expected"),
                found,
                (1.5 * expected + 3.0).floor(),
            );
            table.at_most(
                "log loss over CatBoost's",
                score::geometric_mean(self.log_losses.iter().copied()),
                1.0,
            );
        }
    }
}

/// Each new row's squared distance from the nearest training row. Numbers count in their deviations, and another
/// category, or a gap against a value, as 2.
fn nearest(train: &Observations, new: &Matrix) -> Vec<f64> {
    let unit = |column: usize| {
        let values =
            Vec::from_iter(train.x.column(column).into_iter().filter(|value| !value.is_nan()));
        let is_amount =
            train.kinds.as_ref().is_none_or(|kinds| kinds[column] != ColumnKind::Category);
        Some(stats::moments(&values, &vec![1.0; values.len()]).1)
            .filter(|&unit| is_amount && unit > 0.0)
    };
    let units: Vec<Option<f64>> = (0..new.cols()).map(unit).collect();
    let apart = |((a, b), unit): ((&f64, &f64), &Option<f64>)| match unit {
        Some(unit) if !(a - b).is_nan() => ((a - b) / unit).powi(2),
        _ => 2.0 * f64::from(a.to_bits() != b.to_bits()),
    };
    let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).zip(&units).map(apart).sum::<f64>();
    new.iter_rows()
        .map(|row| train.x.iter_rows().map(|other| distance(row, other)).fold(f64::MAX, f64::min))
        .collect()
}
