//! Each input's effect: the mean answer as that input alone is changed (Friedman, 2001).

use serde::Serialize;

use super::Explainer;
use super::importance::check_known;
use super::reference::sorted;
use crate::kernels::internal::{check, stats};
use crate::{Matrix, Model, Question, Report, Result};

/// The rows that are averaged over. The posterior covariance is taken on the first few of them.
const ROWS: usize = 48;
const POSTERIOR_ROWS: usize = 12;
const POINTS: usize = 25;

/// The effective degrees of freedom that a curve is assumed to have, for its standard error.
const STRETCHES: f64 = 8.0;

/// One input's effect on one answer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The numbers, days or codes that were tried.
    pub values: Vec<f64>,
    /// For categories and texts that repeat, the names of those codes: the 25 commonest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    /// The mean answer at each, less its mean over the input's own distribution.
    pub effects: Vec<f64>,
    /// The same as ratios to that mean, as a tariff has them. There are none if an answer is negative, or all are 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub factors: Vec<f64>,
    /// The effects' approximate standard errors: from the posterior, the noise in the rows near each value, and the averaging.
    pub deviations: Vec<f64>,
}

impl Explainer {
    /// The effect of an input on one of the answers to the [main question](Self::main_question).
    pub fn effect(&self, input: usize, answer: usize) -> Result<Effect> {
        self.effect_on(self.main_question(), input, answer)
    }

    /// The same for another question, such as one quantile or the chance of lasting past one time.
    pub fn effect_on(&self, question: Question<'_>, input: usize, answer: usize) -> Result<Effect> {
        check::count("the input's number", input, 0, self.places.len() - 1)?;
        let (values, categories, shares) = self.tried(input);
        let count = self.reference.rows().min(ROWS);
        let rows = self
            .reference
            .select_rows(&Vec::from_iter((0..count).map(|k| k * self.reference.rows() / count)));
        let x = self.varied(input, &values, &rows);
        let answers = self.model.answer(question, &x)?;
        check_known(&answers)?;
        check::count("the answer's number", answer, 0, answers.cols() - 1)?;
        let curves = Matrix::new(count, values.len(), answers.column(answer))?;
        let centred = curves.mapped(|row, _, value| value - stats::mean(curves.row(row), &shares));
        let (effects, spreads): (Vec<f64>, Vec<f64>) = (0..values.len())
            .map(|k| stats::moments(&centred.column(k), &vec![1.0; count]))
            .unzip();
        let posterior = self.posterior(
            answer % self.model.outputs().max(1),
            &x.view().copy_rows(0..count.min(POSTERIOR_ROWS) * values.len()),
            &shares,
        )?;
        let noise = self.noise(question, answer, &rows)? / self.training_rows().sqrt();
        let deviation = |k: usize| {
            let share =
                if categories.is_empty() { shares[k].max(1.0 / STRETCHES) } else { shares[k] };
            posterior[k]
                .max(0.0)
                .sqrt()
                .hypot(spreads[k] / (count as f64).sqrt())
                .hypot(noise * (1.0 / share - 1.0).max(0.0).sqrt())
        };
        let base =
            curves.iter_rows().map(|curve| stats::mean(curve, &shares)).sum::<f64>() / count as f64;
        let has_factors = base > 0.0 && curves.as_slice().iter().all(|&answer| answer >= 0.0);
        Ok(Effect {
            factors: effects
                .iter()
                .filter(|_| has_factors)
                .map(|effect| 1.0 + effect / base)
                .collect(),
            deviations: (0..values.len()).map(deviation).collect(),
            values,
            categories,
            effects,
        })
    }

    /// The values to try, their names, and the share of the rows at or nearest to each.
    fn tried(&self, input: usize) -> (Vec<f64>, Vec<String>, Vec<f64>) {
        if let Some(shares) = self.schema.inputs()[input].labels() {
            let mut codes = Vec::from_iter((0..shares.len()).filter(|&code| shares[code].1 > 0.0));
            if codes.is_empty() {
                return (vec![shares.len() as f64], vec!["(no text repeats)".into()], vec![1.0]);
            }
            codes.sort_by(|&a, &b| shares[b].1.total_cmp(&shares[a].1));
            codes.truncate(POINTS);
            codes.sort_unstable();
            let (names, shares) = codes.iter().map(|&code| shares[code].clone()).unzip();
            return (codes.into_iter().map(|code| code as f64).collect(), names, shares);
        }
        let mut all = sorted(&self.reference, self.places[input].start);
        if all.is_empty() {
            all.push(0.0);
        }
        if all[0] == all[all.len() - 1] && !self.is_of_format_2 {
            // The reference can miss a rare flag altogether.
            let mut ends = self.schema.inputs()[input]
                .range()
                .map_or_else(|| sorted(&self.rows, self.places[input].start), Vec::from);
            ends.retain(|&end| end != all[0]);
            all.extend(ends.first().into_iter().chain(ends.last()));
            all.sort_by(f64::total_cmp);
        }
        let mut values = all.clone();
        values.dedup();
        if values.len() > POINTS {
            // The grid averages even steps in the rank and in the value, so that a long tail gets some points.
            let (low, high) = (all[0], all[all.len() - 1]);
            let places = Vec::from_iter(all.iter().enumerate().map(|(k, value)| {
                k as f64 / (all.len() - 1) as f64 + (value - low) / (high - low)
            }));
            values = stats::evenly(0.0, 2.0, POINTS)
                .into_iter()
                .map(|place| all[places.partition_point(|&other| other < place).min(all.len() - 1)])
                .collect();
            values.dedup();
        }
        let mut shares = vec![0.0; values.len()];
        all.iter().for_each(|x| {
            shares[stats::least(&Vec::from_iter(values.iter().map(|value| (value - x).abs())))] +=
                1.0 / all.len() as f64
        });
        (values, Vec::new(), shares)
    }

    /// Each row with each value.
    fn varied(&self, input: usize, values: &[f64], rows: &Matrix) -> Matrix {
        let (place, input) = (self.places[input].clone(), &self.schema.inputs()[input]);
        let encoded = |&value: &f64| match input.labels() {
            None => vec![value],
            Some(labels) if value < labels.len() as f64 => input.encode_label(value as usize),
            Some(_) => self.typical[place.clone()].to_vec(),
        };
        let cells = Vec::from_iter(values.iter().map(encoded));
        Matrix::from_fn(rows.rows() * values.len(), rows.cols(), |k, column| {
            if place.contains(&column) {
                cells[k % values.len()][column - place.start]
            } else {
                rows[(k / values.len(), column)]
            }
        })
    }

    /// The posterior variance of each centred mean over these rows.
    fn posterior(&self, answer: usize, x: &Matrix, shares: &[f64]) -> Result<Vec<f64>> {
        let (size, rows) = (shares.len(), x.rows() / shares.len());
        let mut means = Matrix::zeros(size, size);
        if let Some(covariances) = self.model.fitted().covariances(answer, x)? {
            for (a, row) in covariances.iter_rows().enumerate() {
                row.iter().enumerate().for_each(|(b, covariance)| {
                    means[(a % size, b % size)] += covariance / (rows * rows) as f64
                });
            }
        }
        let with_mean = Vec::from_iter(means.iter_rows().map(|row| stats::mean(row, shares)));
        Ok((0..size)
            .map(|k| means[(k, k)] - 2.0 * with_mean[k] + stats::mean(&with_mean, shares))
            .collect())
    }

    /// The usual size of one observation's error.
    fn noise(&self, question: Question<'_>, answer: usize, rows: &Matrix) -> Result<f64> {
        // A question may have several answers for each target.
        let target = answer % self.model.outputs().max(1);
        let between = |question| {
            let ends = self.model.answer(question, rows)?;
            Result::Ok(Vec::from_iter(
                ends.iter_rows().map(|ends| (ends[ends.len() / 2 + target] - ends[target]) / 2.0),
            ))
        };
        let each = match (&self.model, question) {
            (Model::Ridge(model), _) => return Ok(model.noise_levels()[target]),
            (Model::Curves(model), _) => {
                return Ok(
                    model.ridge().noise_levels()[target] * (model.grid().rows() as f64).sqrt()
                );
            }
            (Model::Custom(_), _) => return Ok(0.0),
            // The most that a time with this mean can vary within the follow-up.
            (Model::Survival(model), Question::Mean | Question::MeanTime { .. }) => {
                let means = self.model.answer(question, rows)?.into_vec().into_iter();
                means.map(|mean| (mean * (model.follow_up() - mean)).sqrt()).collect()
            }
            // For a normal variable, these levels are at one deviation from the mean.
            (_, Question::Quantiles(_) | Question::Mean) => {
                between(Question::Quantiles(&[0.159, 0.841]))?
            }
            (_, Question::Expectiles(_)) => between(Question::Expectiles(&[0.071, 0.929]))?,
            (Model::Survival(_), Question::Hazard(_) | Question::TimeQuantiles { .. }) => {
                return Ok(0.0);
            }
            // Every other answer is a probability.
            (_, question) => self
                .model
                .answer(question, rows)?
                .column(answer)
                .into_iter()
                .map(|share| (share * (1.0 - share)).max(0.0).sqrt())
                .collect(),
        };
        Ok(stats::mean(&each, &vec![1.0; each.len()]))
    }

    fn training_rows(&self) -> f64 {
        match self.model.report() {
            Report::Ridge(report) => report.rows as f64,
            Report::Task(report) => report.rows as f64,
            Report::Joint(report) => report.rows as f64,
        }
    }
}
