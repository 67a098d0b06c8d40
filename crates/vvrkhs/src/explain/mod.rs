//! Why a model answers as it does, in the user's own columns and units.
//!
//! All of it describes the model, not causes in the world: of two columns that say the same, it credits the one that the
//! model happens to use.
//!
//! ```
//! use vvrkhs::explain::Explainer;
//! use vvrkhs::{Matrix, ModelFile, MultiTaskRidge};
//!
//! let x = Matrix::from_fn(60, 2, |i, j| (i as f64 * [1.7, 2.9][j]).sin());
//! let y: Vec<f64> = x.iter_rows().map(|row| 3.0 * row[0]).collect();
//! let explainer = Explainer::new(&ModelFile::new(MultiTaskRidge::new().fit(&x, &y)?), &x)?;
//! assert!(explainer.importance()?[0] > 0.95);
//! # Ok::<(), vvrkhs::Error>(())
//! ```

mod contributions;
mod effects;
mod reference;

use std::ops::Range;

pub use contributions::Contributions;
pub use effects::Effect;
pub(crate) use reference::check as check_reference;
pub use reference::reference_rows;
#[doc(hidden)]
pub use reference::{reference_of_shards, typical_row};

use crate::kernels::internal::{Lazy, stats};
use crate::table::Schema;
use crate::{Matrix, MatrixView, Model, ModelFile, Question, Result};

/// A model, and rows beside which its answers are explained. An input is a column of the table, however it is encoded.
#[derive(Clone, Debug)]
pub struct Explainer {
    model: Model,
    schema: Schema,
    /// Each input's columns among the encoded ones.
    places: Vec<Range<usize>>,
    reference: Matrix,
    typical: Vec<f64>,
    /// For each input, how far some of its values move the typical row's answers.
    reaches: Lazy<Vec<contributions::Reach>>,
}

impl Explainer {
    /// Beside these encoded rows: the file's own [reference](ModelFile::reference), or others, of which it takes 256.
    pub fn new<'a>(file: &ModelFile, rows: impl Into<MatrixView<'a>>) -> Result<Self> {
        let (model, reference) = (file.model().clone(), reference::thinned(rows.into()));
        reference::check(&model, &reference)?;
        let unnamed =
            || Schema::numeric((0..model.columns()).map(|column| format!("x{column}")), [""; 0]);
        let schema = file.schema().cloned().unwrap_or_else(unnamed);
        Ok(Self {
            typical: typical_row(&schema, &reference),
            places: schema.places(),
            model,
            schema,
            reference,
            reaches: Lazy::default(),
        })
    }

    /// What is explained unless another question is given: a ridge's outputs, the median, the probability of the positive
    /// class or of each of more, or the level.
    pub fn main_question(&self) -> Question<'static> {
        self.model.fitted().main_question()
    }

    /// The names and encoding of the inputs.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The encoded row that contributions start from.
    pub fn typical_row(&self) -> &[f64] {
        &self.typical
    }

    /// How much each input matters: the standard deviation of its contributions over the reference rows, as a share of
    /// all inputs'. Several targets count alike, and classes by how much their probabilities vary.
    pub fn importance(&self) -> Result<Vec<f64>> {
        Ok(self.shares(&self.contributions(self.main_question(), &self.reference)?))
    }

    /// The same for the width of the central 80% interval, if the model gives quantiles or expectiles.
    pub fn spread_importance(&self) -> Result<Option<Vec<f64>>> {
        let question = match self.main_question() {
            Question::Quantiles(_) => Question::Quantiles(&[0.1, 0.9]),
            Question::Mean
                if matches!(self.model, Model::Quantile(_) | Model::JointQuantile(_)) =>
            {
                Question::Quantiles(&[0.1, 0.9])
            }
            Question::Expectiles(_) => Question::Expectiles(&[0.1, 0.9]),
            _ => return Ok(None),
        };
        let widths = |ends: &Matrix| {
            Matrix::from_fn(ends.rows(), ends.cols() / 2, |row, k| {
                ends[(row, ends.cols() / 2 + k)] - ends[(row, k)]
            })
        };
        let Contributions { base, inputs } = self.contributions(question, &self.reference)?;
        Ok(Some(self.shares(&Contributions {
            base: widths(&base),
            inputs: inputs.iter().map(widths).collect(),
        })))
    }

    fn shares(&self, contributions: &Contributions) -> Vec<f64> {
        let (ones, mut totals) = (vec![1.0; self.reference.rows()], vec![0.0; self.places.len()]);
        let in_shares = |values: Vec<f64>| {
            let total = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            Vec::from_iter(values.iter().map(|value| value / total))
        };
        for answer in 0..contributions.base.cols() {
            let deviations = Vec::from_iter(
                contributions
                    .inputs
                    .iter()
                    .map(|input| stats::moments(&input.column(answer), &ones).1),
            );
            let deviations = if matches!(self.model, Model::Ridge(_) | Model::JointQuantile(_)) {
                in_shares(deviations)
            } else {
                deviations
            };
            totals.iter_mut().zip(deviations).for_each(|(total, deviation)| *total += deviation);
        }
        in_shares(totals)
    }
}
