//! How much each input matters: the root of its total effect (Sobol', 2001),
//!
//! ```text
//! Tⱼ = ½ E[(f(x) − f(x̃))²],    where x̃ is x with input j taken from another row.
//! ```
//!
//! For a main effect √Tⱼ is its standard deviation, and an interaction counts in full for each of its inputs. A few hundred
//! uniform draws would miss whatever happens in few rows. So half of the rows x are drawn by the rarity of their outcome, half of
//! the new values by their own rarity, and each pair is weighted back.

use std::collections::HashMap;
use std::ops::Range;

use super::inputs_of;
use crate::itl::shard::Shards;
use crate::kernels::internal::{check, linalg, parallel, stats};
use crate::solvers::internal::{Intake, Sample};
use crate::table::Schema;
use crate::{Context, Data, Matrix, Model, ModelFile, Question, Result};

/// A fit's budget for importance, in predictions and in their cells. The smaller limit applies, and keeps it a small share of the fit.
const FIT_PAIRS: usize = 2048;
const FIT_CELLS: usize = 1 << 16;
/// With more inputs, that budget leaves too few predictions for each.
const MOST_FIT_INPUTS: usize = 128;
/// An explanation can afford more.
pub(super) const EXPLANATION_PAIRS: usize = 16_384;
/// The pairs of one input.
const LEAST_PAIRS: usize = 4;
const MOST_PAIRS: usize = 1024;
/// A number is rare if few rows lie in its part of the range.
const BINS: usize = 16;
const BATCH_CELLS: usize = 1 << 20;
/// The steps of a sequence that fills the unit square evenly at every length: 1/g and 1/g², where g³ = g + 1.
const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

impl ModelFile {
    /// Measures and keeps each input's [importance](Self::importance), from up to 50,000 of the training rows. Give the
    /// schema first. Level sets and tables of over 128 inputs keep none, as it would take as long as their fit.
    pub fn with_importance(self, data: Data<'_>, context: &Context<'_>) -> Result<Self> {
        self.measured(context, |intake| Ok(intake.read(data, context)?.sample))
    }

    /// The same of rows that live elsewhere.
    #[doc(hidden)]
    pub fn with_importance_of_shards(
        self,
        shards: &dyn Shards,
        context: &Context<'_>,
    ) -> Result<Self> {
        self.measured(context, |intake| Ok(intake.read_shards(shards, context)?.sample))
    }

    fn measured(
        self,
        context: &Context<'_>,
        read: impl FnOnce(Intake<'_>) -> Result<Sample>,
    ) -> Result<Self> {
        let (model, schema) = (self.model(), inputs_of(&self));
        if matches!(model, Model::Density(_)) || schema.inputs().len() > MOST_FIT_INPUTS {
            return Ok(self);
        }
        let mut intake = Intake::tasks();
        intake.takes_exposure = true;
        let sample = read(intake)?.into_totals().into_distribution();
        let rows = Population { schema: &schema, x: &sample.x, weights: &sample.weights };
        let (question, pairs) =
            (question_of(model), FIT_PAIRS.min(FIT_CELLS / sample.x.cols().max(1)));
        let effects =
            context.run(|| rows.total_effects(&sample.y, pairs, &|x| model.answer(question, x)))?;
        let importance = shares(model, &effects);
        self.with_shares(Some(importance))
    }
}

/// A quantile model's median may sit on a point mass whatever the inputs, so importance is that to its mean.
pub(super) fn question_of(model: &Model) -> Question<'static> {
    match model {
        Model::Quantile(_) | Model::JointQuantile(_) => Question::Mean,
        _ => model.fitted().main_question(),
    }
}

pub(super) fn check_known(answers: &Matrix) -> Result<()> {
    let is_known = !answers.as_slice().iter().any(|answer| answer.is_nan());
    check::require(is_known, "the answer to explain", "unknown", "it must lie within the follow-up")
}

/// Each input's share, from a standard deviation for each input and answer. Targets count alike, and classes by how much their probabilities vary.
pub(super) fn shares(model: &Model, sizes: &Matrix) -> Vec<f64> {
    let in_shares = |values: Vec<f64>| {
        let total = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Vec::from_iter(values.iter().map(|value| value / total))
    };
    let (has_own_units, mut totals) =
        (matches!(model, Model::Ridge(_) | Model::JointQuantile(_)), vec![0.0; sizes.rows()]);
    for sizes in (0..sizes.cols()).map(|answer| sizes.column(answer)) {
        let sizes = if has_own_units { in_shares(sizes) } else { sizes };
        totals.iter_mut().zip(sizes).for_each(|(total, size)| *total += size);
    }
    in_shares(totals)
}

type Answer<'a> = &'a dyn Fn(&Matrix) -> Result<Matrix>;

/// The rows over which the expectation is taken.
pub(super) struct Population<'a> {
    pub(super) schema: &'a Schema,
    pub(super) x: &'a Matrix,
    pub(super) weights: &'a [f64],
}

/// A row, and the one that gives it another value of an input.
struct Pair {
    input: usize,
    /// The row's place among those that were drawn.
    draw: usize,
    row: usize,
    donor: usize,
    /// The sampling ratios of the row's own value and of the donor's.
    ratios: [f64; 2],
}

/// The rows that were drawn, their answers, and the weighted moments of each answer.
struct Drawn {
    ratios: Vec<f64>,
    answers: Matrix,
    moments: Vec<(f64, f64)>,
}

impl Drawn {
    fn new(ratios: Vec<f64>, answers: Matrix) -> Self {
        let weights = Vec::from_iter(ratios.iter().map(|ratio| ratio.recip()));
        let moments =
            (0..answers.cols()).map(|k| stats::moments(&answers.column(k), &weights)).collect();
        Self { ratios, answers, moments }
    }

    /// In standard deviations. An answer that never varies is 0.
    fn standardised(&self, answers: &[f64]) -> Vec<f64> {
        let score = |(answer, &(mean, deviation)): (&f64, &(f64, f64))| {
            if deviation > 0.0 { ((answer - mean) / deviation).clamp(-1e50, 1e50) } else { 0.0 }
        };
        answers.iter().zip(&self.moments).map(score).collect()
    }

    /// Adds each pair's weighted ½(f(x) − f(x̃))² to its input's sums, in units of the answer's variance.
    fn add_squares<'a>(
        &self,
        pairs: &[Pair],
        changed: impl Iterator<Item = &'a [f64]>,
        sums: &mut Matrix,
    ) {
        for (&Pair { input, draw, ratios: [own, given], .. }, changed) in pairs.iter().zip(changed)
        {
            let [before, after] =
                [self.answers.row(draw), changed].map(|answers| self.standardised(answers));
            // A pair can be drawn from either end, and counts mostly at the likelier one: the balance heuristic (Veach and
            // Guibas, 1995). That keeps an ordinary row that becomes extreme from taking over the sum.
            let rarity = |scores: &[f64]| {
                1.0 + scores.iter().map(|z| z * z).sum::<f64>() / scores.len() as f64
            };
            let [forward, backward] = [rarity(&before) * given, rarity(&after) * own];
            let weight = forward / (forward + backward) / (self.ratios[draw] * given);
            for (sum, (before, after)) in
                sums.row_mut(input).iter_mut().zip(before.iter().zip(&after))
            {
                *sum += weight * (after - before).powi(2);
            }
        }
    }
}

impl Population<'_> {
    /// √Tⱼ for each input and answer, from about so many `pairs`. The `outcomes` only say which rows are rare.
    pub(super) fn total_effects(
        &self,
        outcomes: &Matrix,
        pairs: usize,
        answer: Answer<'_>,
    ) -> Result<Matrix> {
        let (inputs, most) =
            (self.schema.inputs().len(), (pairs / 4).clamp(LEAST_PAIRS, MOST_PAIRS));
        let mut ratios = vec![0.0; self.x.rows()];
        for outcome in (0..outcomes.cols()).map(|k| self.ratios(&bins(&outcomes.column(k)))) {
            linalg::add_scaled(&mut ratios, 1.0 / outcomes.cols() as f64, &outcome);
        }
        let rows = self.sample(&ratios, STEPS[0], 0..most);

        // Half of the pairs go to all inputs alike, and the rest to those that prove to matter.
        let first = (pairs / 2 / inputs.max(1)).clamp(LEAST_PAIRS, most);
        let early = self.pairs(&rows, &vec![0..first; inputs]);
        let found = self.ask(&rows, &early, answer)?;
        let drawn = Drawn::new(
            rows.iter().map(|&row| ratios[row]).collect(),
            found.view().copy_rows(0..most),
        );
        let mut sums = Matrix::zeros(inputs, found.cols());
        drawn.add_squares(&early, found.iter_rows().skip(most), &mut sums);

        let sizes = Vec::from_iter(sums.iter_rows().map(|sums| sums.iter().sum::<f64>().sqrt()));
        let total = sizes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let further =
            |size: &f64| first..most.min(first + (size / total * pairs as f64 / 2.0) as usize);
        let further = Vec::from_iter(sizes.iter().map(further));
        let late = self.pairs(&rows, &further);
        drawn.add_squares(&late, self.ask(&[], &late, answer)?.iter_rows(), &mut sums);
        Ok(sums
            .mapped(|input, k, sum| drawn.moments[k].1 * (sum / further[input].end as f64).sqrt()))
    }

    /// The answers for these `rows`, and then for each pair's changed row. They share a call, as each has a fixed cost.
    fn ask(&self, rows: &[usize], pairs: &[Pair], answer: Answer<'_>) -> Result<Matrix> {
        let (places, count) = (self.schema.places(), rows.len() + pairs.len());
        let source = |k: usize, column: usize| match k.checked_sub(rows.len()).map(|k| &pairs[k]) {
            None => rows[k],
            Some(pair) if places[pair.input].contains(&column) => pair.donor,
            Some(pair) => pair.row,
        };
        let mut answers = Vec::new();
        for batch in parallel::blocks(count, BATCH_CELLS.div_ceil(self.x.cols().max(1))) {
            let cell = |k: usize, column: usize| self.x[(source(batch.start + k, column), column)];
            let found = answer(&Matrix::from_fn(batch.len(), self.x.cols(), cell))?;
            check_known(&found)?;
            answers.extend(found.into_vec());
        }
        Matrix::new(count, answers.len() / count.max(1), answers)
    }

    /// For each input, those of these draws in which it changes. The others add nothing.
    fn pairs(&self, rows: &[usize], draws: &[Range<usize>]) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (input, (place, draws)) in self.schema.places().into_iter().zip(draws).enumerate() {
            if draws.is_empty() {
                continue;
            }
            let value =
                |row: usize| self.x.row(row)[place.clone()].iter().map(|cell| cell.to_bits());
            let ratios = self.ratios(&match self.schema.inputs()[input].labels() {
                Some(_) => numbered((0..self.x.rows()).map(|row| Vec::from_iter(value(row)))),
                None => bins(&self.x.column(place.start)),
            });
            for (draw, donor) in draws.clone().zip(self.sample(&ratios, STEPS[1], draws.clone())) {
                let row = rows[draw];
                if value(row).ne(value(donor)) {
                    pairs.push(Pair {
                        input,
                        draw,
                        row,
                        donor,
                        ratios: [ratios[row], ratios[donor]],
                    });
                }
            }
        }
        pairs
    }

    /// How much likelier each row is to be drawn than its weight says, if half of the draws treat all strata alike.
    fn ratios(&self, strata: &[usize]) -> Vec<f64> {
        let (total, mut shares) = (
            self.weights.iter().sum::<f64>(),
            vec![0.0; strata.iter().max().map_or(0, |last| last + 1)],
        );
        strata
            .iter()
            .zip(self.weights)
            .for_each(|(&stratum, weight)| shares[stratum] += weight / total);
        let count = shares.iter().filter(|&&share| share > 0.0).count() as f64;
        strata.iter().map(|&stratum| 0.5 + 0.5 / (count * shares[stratum]).max(1e-50)).collect()
    }

    /// These draws of a low-discrepancy sequence of rows.
    fn sample(&self, ratios: &[f64], step: f64, draws: Range<usize>) -> Vec<usize> {
        let (total, mut below) = (self.weights.iter().sum::<f64>(), 0.0);
        let sums = Vec::from_iter(self.weights.iter().zip(ratios).map(|(weight, ratio)| {
            below += weight / total * ratio;
            below
        }));
        let place =
            |k: usize| sums.partition_point(|&sum| sum <= (0.5 + k as f64 * step).fract() * below);
        draws.map(|k| place(k).min(sums.len() - 1)).collect()
    }
}

/// A number for each distinct label.
fn numbered(labels: impl Iterator<Item = Vec<u64>>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |label| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    };
    labels.map(number).collect()
}

/// Equal parts of the range, and one more for gaps.
fn bins(values: &[f64]) -> Vec<usize> {
    let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
    let share = |value: f64| (value - low) / (high - low).max(f64::MIN_POSITIVE);
    let bin = |value: f64| ((BINS as f64 * share(value)) as usize).min(BINS - 1);
    values.iter().map(|&value| if value.is_nan() { BINS } else { bin(value) }).collect()
}
