//! What each input adds to one row's answer: Shapley values against the typical row.
//!
//! Let aᵢ be the change when input i alone leaves its typical value, and bᵢ the change when it is the last to do so. It gets
//! (aᵢ + bᵢ)/2, which is exact where inputs act alone or in pairs. Whatever that leaves of the answer is shared in
//! proportion to |bᵢ − aᵢ|, which is exact for one rule of any number of inputs beside main effects. No order of the inputs is
//! preferred.

use std::collections::HashMap;
use std::ops::Range;

use super::Explainer;
use crate::kernels::internal::{check, parallel, stats};
use crate::{Matrix, MatrixView, Model, Question, Result};

/// Each group of inputs costs two predictions a row. In a wider table, the least influential inputs form the last group.
const MOST_GROUPS: usize = 16;
/// The cells of the rows that are explained at a time. Large batches share more of their predictions.
const BATCH_CELLS: usize = 1 << 15;
/// Where no input shows an interaction, as under a majority vote, the remainder follows the importances.
const TIE_BREAK: f64 = 1e-9;

/// Parts that add up to the answers. Each matrix has the answers' shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contributions {
    /// The answer for the typical row, whose numbers are at their medians and whose categories are the commonest. For
    /// default level sets it is 1.
    pub base: Matrix,
    /// What each input adds to that.
    pub inputs: Vec<Matrix>,
}

/// Inputs that change together, each with its share of their contribution.
type Group = Vec<(usize, f64)>;

/// The distinct rows at which the model is asked.
#[derive(Default)]
struct Queries {
    cells: Vec<f64>,
    /// For each, a row that it helps to explain.
    owners: Vec<usize>,
    known: HashMap<Vec<u64>, usize>,
}

impl Queries {
    /// The index of this row, which is added if it is new. `argument` is the owner's own part of the question, such as its task.
    fn add(&mut self, cells: &[f64], owner: usize, argument: &[f64]) -> usize {
        let key = cells.iter().chain(argument).map(|cell| cell.to_bits()).collect();
        *self.known.entry(key).or_insert_with(|| {
            self.cells.extend(cells);
            self.owners.push(owner);
            self.owners.len() - 1
        })
    }
}

/// One row's places among the [`Queries`].
struct Plan {
    base: usize,
    groups: Vec<Group>,
    /// For each group: the typical row with the group's values, and the row without them.
    ends: Vec<[usize; 2]>,
}

impl Explainer {
    /// For a question whose answer at a row depends on that row alone. A row costs at most 33 predictions.
    pub fn contributions<'a>(
        &self,
        question: Question<'_>,
        x: impl Into<MatrixView<'a>>,
    ) -> Result<Contributions> {
        let x = x.into();
        check::size("the number of columns of x", x.cols(), self.typical.len(), "the model's")?;
        // This also names the place of any value that is refused.
        let answers = self.model.answer(question, x)?;
        check::count(
            "the size of the result",
            answers.as_slice().len().saturating_mul(self.places.len()),
            0,
            1 << 31,
        )?;
        if let (Model::Density(model), Question::Level) = (&self.model, question)
            && let Some(blame) = model.blame(x)?
        {
            let of_input = |place: &std::ops::Range<usize>| {
                answers.mapped(|row, _, level| {
                    (level - 1.0) * blame.row(row)[place.clone()].iter().sum::<f64>()
                })
            };
            return Ok(Contributions {
                base: answers.mapped(|_, _, _| 1.0),
                inputs: self.places.iter().map(of_input).collect(),
            });
        }
        if self.is_of_format_2 {
            return self.walked_contributions(question, x, &answers);
        }
        let base = Matrix::zeros(x.rows(), answers.cols());
        let mut parts = Contributions { inputs: vec![base.clone(); self.places.len()], base };
        let (weights, scales) = (&self.weights()?, self.scales());
        for rows in parallel::blocks(x.rows(), BATCH_CELLS.div_ceil(x.cols().max(answers.cols()))) {
            let (given, mut queries) = (x.copy_rows(rows.clone()), Queries::default());
            let plans = Vec::from_iter(rows.clone().zip(given.iter_rows()).map(|(row, cells)| {
                let argument = self.argument(question, row);
                self.plan(cells, self.groups(cells, weights, &scales), |cells| {
                    queries.add(cells, row, &argument)
                })
            }));
            let asked = Matrix::new(queries.owners.len(), x.cols(), queries.cells)?;
            let found = self.ask(question, &asked, &queries.owners)?;
            for (row, plan) in rows.zip(&plans) {
                parts.base.row_mut(row).copy_from_slice(found.row(plan.base));
                for k in 0..answers.cols() {
                    let credits =
                        plan.credits(answers[(row, k)], |query| found[(query, k)], weights);
                    for (group, credit) in plan.groups.iter().zip(credits) {
                        group.iter().for_each(|&(input, share)| {
                            parts.inputs[input][(row, k)] = share * credit
                        });
                    }
                }
            }
        }
        Ok(parts)
    }

    fn plan(&self, row: &[f64], groups: Vec<Group>, mut add: impl FnMut(&[f64]) -> usize) -> Plan {
        let base = add(&self.typical);
        let mut with = |group: &Group, background: &[f64], source: &[f64]| {
            let mut cells = background.to_vec();
            for place in group.iter().map(|&(input, _)| &self.places[input]) {
                cells[place.clone()].copy_from_slice(&source[place.clone()]);
            }
            add(&cells)
        };
        let ends = |group| [with(group, &self.typical, row), with(group, row, &self.typical)];
        Plan { base, ends: groups.iter().map(ends).collect(), groups }
    }

    /// Groups the inputs in which the row differs from the typical one, ranked by importance times scaled distance.
    fn groups(&self, row: &[f64], weights: &[f64], scales: &[f64]) -> Vec<Group> {
        let distances = (0..self.places.len()).map(|input| (input, self.distance(input, row)));
        let expected = |(input, distance): (usize, f64)| {
            (input, (weights[input] * (distance / scales[input]).min(1e100)).max(1e-100))
        };
        let mut inputs =
            Vec::from_iter(distances.filter(|&(_, distance)| distance > 0.0).map(expected));
        inputs.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest = inputs.split_off(inputs.len().min(MOST_GROUPS - 1));
        let total: f64 = rest.iter().map(|(_, size)| size).sum();
        let last = Vec::from_iter(rest.into_iter().map(|(input, size)| (input, size / total)));
        let alone = inputs.into_iter().map(|(input, _)| vec![(input, 1.0)]);
        alone.chain((!last.is_empty()).then_some(last)).collect()
    }

    /// From the typical value: in the input's units, or 1 for another category or a gap.
    fn distance(&self, input: usize, row: &[f64]) -> f64 {
        let place = self.places[input].clone();
        let gap = (row[place.start] - self.typical[place.start]).abs();
        if self.schema.inputs()[input].labels().is_none() && !gap.is_nan() {
            return gap;
        }
        f64::from(
            place.into_iter().any(|column| row[column].to_bits() != self.typical[column].to_bits()),
        )
    }

    /// Each input's mean distance over the reference.
    fn scales(&self) -> Vec<f64> {
        let ones = vec![1.0; self.reference.rows()];
        let distances =
            |input| Vec::from_iter(self.reference.iter_rows().map(|row| self.distance(input, row)));
        (0..self.places.len()).map(|input| stats::mean(&distances(input), &ones)).collect()
    }

    /// What the question says of this row alone, such as its task.
    fn argument(&self, question: Question<'_>, row: usize) -> Vec<f64> {
        match question {
            Question::OutputOf(tasks) | Question::DeviationOf(tasks) => vec![tasks[row] as f64],
            Question::Cdf(y) | Question::Crps(y) => y[self.targets_of(row)].to_vec(),
            Question::Survival { lasted, .. }
            | Question::TimeQuantiles { lasted, .. }
            | Question::MeanTime { lasted, .. } => {
                Vec::from_iter(lasted.get(row).or(lasted.first()).copied())
            }
            _ => Vec::new(),
        }
    }

    fn targets_of(&self, row: usize) -> Range<usize> {
        row * self.model.outputs()..(row + 1) * self.model.outputs()
    }

    /// The answers at `x`, whose rows stand in for these of the rows that the question is about.
    pub(super) fn ask(
        &self,
        question: Question<'_>,
        x: &Matrix,
        owners: &[usize],
    ) -> Result<Matrix> {
        let own = &Vec::from_iter(owners.iter().flat_map(|&row| self.argument(question, row)));
        let tasks = &Vec::from_iter(own.iter().map(|&task| task as usize));
        let question = match question {
            Question::OutputOf(_) => Question::OutputOf(tasks),
            Question::DeviationOf(_) => Question::DeviationOf(tasks),
            Question::Cdf(_) => Question::Cdf(own),
            Question::Crps(_) => Question::Crps(own),
            Question::Survival { times, .. } => Question::Survival { times, lasted: own },
            Question::TimeQuantiles { levels, .. } => {
                Question::TimeQuantiles { levels, lasted: own }
            }
            Question::MeanTime { horizons, .. } => Question::MeanTime { horizons, lasted: own },
            other => other,
        };
        self.model.answer(question, x)
    }
}

impl Plan {
    /// Each group's part of the `answer`.
    fn credits(&self, answer: f64, found: impl Fn(usize) -> f64, importance: &[f64]) -> Vec<f64> {
        let base = found(self.base);
        let steps = Vec::from_iter(
            self.ends
                .iter()
                .map(|&[alone, without]| [found(alone) - base, answer - found(without)]),
        );
        let remainder =
            answer - base - steps.iter().map(|[first, last]| (first + last) / 2.0).sum::<f64>();
        let claim = |([first, last], group): (&[f64; 2], &Group)| {
            let prior: f64 = group.iter().map(|&(input, _)| importance[input] + TIE_BREAK).sum();
            ((last - first).abs() + TIE_BREAK * prior * remainder.abs()).max(f64::MIN_POSITIVE)
        };
        let claims = Vec::from_iter(steps.iter().zip(&self.groups).map(claim));
        let total: f64 = claims.iter().sum();
        let credit = |([first, last], claim): ([f64; 2], f64)| {
            (first + last) / 2.0 + remainder * (claim / total)
        };
        steps.into_iter().zip(claims).map(credit).collect()
    }
}
