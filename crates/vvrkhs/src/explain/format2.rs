//! Contributions and importance as they were for files of formats 1 and 2, whose answers may not change.
//!
//! The typical row is turned into the given one an input at a time, once in each direction, and an input is credited with
//! the mean of its two steps. Importance is the standard deviation of those credits over the reference.

use super::reference::{by_frequency, sorted};
use super::{Contributions, Explainer};
use crate::kernels::internal::{linalg, parallel, stats};
use crate::{Matrix, MatrixView, Question, Result};

/// Each step costs two predictions. In a wider table, the inputs that do least share the last one.
const MOST_STEPS: usize = 20;

/// The values at which an input is tried, to see how much it does.
const PROBES: usize = 7;
const BATCH_CELLS: usize = 1 << 16;

/// How far one input moves the typical row's answers: at some rising values, or for categories on average.
#[derive(Debug)]
pub(super) struct Reach {
    values: Vec<f64>,
    moves: Vec<f64>,
}

impl Reach {
    fn at(&self, value: f64) -> f64 {
        match self.values[..] {
            // Nothing is known of a value beyond those tried, so it gets a step of its own.
            [first, .., last] if (first..=last).contains(&value) => {
                stats::interpolate(&self.values, &self.moves, value)
            }
            [_, ..] if !value.is_nan() => f64::MAX,
            _ => self.moves.iter().sum::<f64>() / self.moves.len() as f64,
        }
    }
}

/// The inputs that change at each step, each with its share in it.
type Steps = Vec<Vec<(usize, f64)>>;

impl Explainer {
    pub(super) fn walked_contributions(
        &self,
        question: Question<'_>,
        x: MatrixView<'_>,
        answers: &Matrix,
    ) -> Result<Contributions> {
        let (typical, every) = (Matrix::from_rows(&[&self.typical])?, Vec::from_iter(0..x.rows()));
        let base = self.ask(question, &typical.select_rows(&vec![0; x.rows()]), &every)?;
        let mut inputs = vec![Matrix::zeros(x.rows(), answers.cols()); self.places.len()];
        for rows in
            parallel::blocks(x.rows(), BATCH_CELLS.div_ceil(x.cols().max(answers.cols()) * 8))
        {
            let given = x.copy_rows(rows.clone());
            let steps = given.iter_rows().map(|row| self.steps(row)).collect::<Result<Vec<_>>>()?;
            let (mut between, mut owners) = (Vec::new(), Vec::new());
            for (k, steps) in steps.iter().enumerate() {
                between.extend(self.walk(given.row(k), steps.iter()));
                between.extend(self.walk(given.row(k), steps.iter().rev()));
                owners.resize(between.len() / x.cols(), rows.start + k);
            }
            let found =
                self.ask(question, &Matrix::new(owners.len(), x.cols(), between)?, &owners)?;
            let mut found = found.iter_rows();
            for (row, steps) in rows.zip(&steps) {
                for is_backward in [false, true] {
                    let mut before = base.row(row);
                    for k in 0..steps.len() {
                        let after = if k + 1 == steps.len() {
                            answers.row(row)
                        } else {
                            found.next().expect("one for each inner step")
                        };
                        let change = Vec::from_iter(
                            after.iter().zip(before).map(|(after, before)| after - before),
                        );
                        for &(input, share) in
                            &steps[if is_backward { steps.len() - 1 - k } else { k }]
                        {
                            linalg::add_scaled(inputs[input].row_mut(row), share / 2.0, &change);
                        }
                        before = after;
                    }
                }
            }
        }
        Ok(Contributions { base, inputs })
    }

    /// For each input and each of the `read` answers.
    pub(super) fn deviations_of_contributions(
        &self,
        question: Question<'_>,
        read: fn(Matrix) -> Matrix,
    ) -> Result<Matrix> {
        let ones = vec![1.0; self.reference.rows()];
        let of_input = |parts: Matrix| {
            Vec::from_iter((0..parts.cols()).map(|k| stats::moments(&parts.column(k), &ones).1))
        };
        let inputs = self.contributions(question, &self.reference)?.inputs;
        Matrix::from_rows(&Vec::from_iter(inputs.into_iter().map(read).map(of_input)))
    }

    /// The cells of the rows between the typical one and `row`.
    fn walk<'a>(
        &self,
        row: &[f64],
        steps: impl ExactSizeIterator<Item = &'a Vec<(usize, f64)>>,
    ) -> Vec<f64> {
        let (mut current, mut cells, inner) =
            (self.typical.clone(), Vec::new(), steps.len().saturating_sub(1));
        for step in steps.take(inner) {
            step.iter()
                .map(|&(input, _)| self.places[input].clone())
                .for_each(|place| current[place.clone()].copy_from_slice(&row[place]));
            cells.extend(&current);
        }
        cells
    }

    fn steps(&self, row: &[f64]) -> Result<Steps> {
        let differs = |&input: &usize| {
            self.places[input]
                .clone()
                .any(|column| row[column].to_bits() != self.typical[column].to_bits())
        };
        let mut inputs = Vec::from_iter((0..self.places.len()).filter(differs));
        if inputs.len() <= MOST_STEPS {
            return Ok(inputs.into_iter().map(|input| vec![(input, 1.0)]).collect());
        }
        let reaches =
            self.reaches.get(|| (0..self.places.len()).map(|input| self.reach(input)).collect())?;
        let reach =
            |input: usize| reaches[input].at(row[self.places[input].start]).clamp(1e-300, 1e300);
        inputs.sort_by(|&a, &b| reach(b).total_cmp(&reach(a)));
        let rest = inputs.split_off(MOST_STEPS - 1);
        let total: f64 = rest.iter().map(|&input| reach(input)).sum();
        inputs.sort_unstable();
        Ok(inputs
            .into_iter()
            .map(|input| vec![(input, 1.0)])
            .chain([rest.into_iter().map(|input| (input, reach(input) / total)).collect()])
            .collect())
    }

    fn reach(&self, input: usize) -> Result<Reach> {
        let place = self.places[input].clone();
        let is_category = self.schema.inputs()[input].labels().is_some();
        let all = if is_category { Vec::new() } else { sorted(&self.reference, place.start) };
        let mut values = Vec::from_iter(
            (0..PROBES)
                .filter_map(|k| all.get(k * all.len().saturating_sub(1) / (PROBES - 1)).copied()),
        );
        values.dedup();
        let common = by_frequency(&self.reference, place.clone());
        let tried = if values.is_empty() { common.len().min(PROBES) } else { values.len() };
        let x = Matrix::from_fn(tried + 1, self.typical.len(), |k, column| match values.get(k) {
            _ if k == tried || !place.contains(&column) => self.typical[column],
            Some(&value) => value,
            None => self.reference[(common[k].0, column)],
        });
        let found = self.model.answer(self.main_question(), &x)?;
        let moved =
            |k: usize| found.row(k).iter().zip(found.row(tried)).map(|(a, b)| (a - b).abs()).sum();
        Ok(Reach { values, moves: (0..tried).map(moved).collect() })
    }
}
