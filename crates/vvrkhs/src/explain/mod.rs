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
mod format2;
mod importance;
mod reference;
mod table;

use std::ops::Range;

pub use contributions::Contributions;
pub use effects::Effect;
pub(crate) use reference::check as check_reference;
pub use reference::reference_rows;
#[doc(hidden)]
pub use reference::{reference_of_shards, typical_row};

use crate::kernels::internal::random::Random;
use crate::kernels::internal::{Lazy, stats};
use crate::table::Schema;
use crate::{Data, Matrix, MatrixView, Model, ModelFile, Question, Result};
use importance::{EXPLANATION_PAIRS, Population};

/// A model, and rows beside which its answers are explained. An input is a column of the table, however it is encoded.
#[derive(Clone, Debug)]
pub struct Explainer {
    model: Model,
    schema: Schema,
    /// Each input's columns among the encoded ones.
    places: Vec<Range<usize>>,
    /// The rows over which importance is measured, and their weights.
    rows: Matrix,
    row_weights: Vec<f64>,
    /// Fewer rows, of equal weight.
    reference: Matrix,
    typical: Vec<f64>,
    main_question: Question<'static>,
    /// The importance that the file keeps, and that over the rows.
    stored: Option<Vec<f64>>,
    measured: Lazy<Vec<f64>>,
    is_of_format_2: bool,
    reaches: Lazy<Vec<format2::Reach>>,
}

/// The file's schema, or one of numbers that are known by their position.
fn inputs_of(file: &ModelFile) -> Schema {
    let names = (0..file.model().columns()).map(|column| format!("x{column}"));
    file.schema().cloned().unwrap_or_else(|| Schema::numeric(names, [""; 0]))
}

impl Explainer {
    /// Beside these encoded rows: the file's own [reference](ModelFile::reference), or any others.
    pub fn new<'a>(file: &ModelFile, rows: impl Into<MatrixView<'a>>) -> Result<Self> {
        let rows = rows.into();
        let some = rows.select_rows(&Random::new(0).subset(rows.rows(), table::MOST_ROWS));
        Self::beside(file, reference::thinned(rows), vec![1.0; some.rows()], some)
    }

    /// The same for rows with weights. The explanations of a small table do not depend on its order.
    pub fn of_data(file: &ModelFile, data: Data<'_>) -> Result<Self> {
        let sample = table::sample(data, table::MOST_ROWS)?;
        Self::beside(file, table::reference(data)?, sample.weights, sample.x)
    }

    fn beside(
        file: &ModelFile,
        reference: Matrix,
        row_weights: Vec<f64>,
        rows: Matrix,
    ) -> Result<Self> {
        let (model, schema, is_of_format_2) =
            (file.model().clone(), inputs_of(file), file.is_of_format_2());
        reference::check(&model, &reference)?;
        let is_flat = !is_of_format_2 && is_mostly_one_value(&model, &reference)?;
        Ok(Self {
            typical: typical_row(&schema, &reference),
            places: schema.places(),
            main_question: if is_flat { Question::Mean } else { model.fitted().main_question() },
            stored: file.importance().map(<[f64]>::to_vec),
            model,
            schema,
            rows,
            row_weights,
            reference,
            is_of_format_2,
            measured: Lazy::default(),
            reaches: Lazy::default(),
        })
    }

    /// What is explained unless another question is given: a ridge's outputs, the median, the probability of the positive
    /// class or of each of more, the level, or the mean time to an event. A quantile model's mean takes the median's place
    /// if it has an exposure, or if its target mostly takes one value.
    pub fn main_question(&self) -> Question<'static> {
        self.main_question
    }

    /// The names and encoding of the inputs.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The encoded row that contributions start from.
    pub fn typical_row(&self) -> &[f64] {
        &self.typical
    }

    /// How much each input matters to the main answer, or to a quantile model's mean: the root mean square change when the
    /// input is taken from another of the rows, as a share of all inputs'. Several targets count alike, and classes by how
    /// much their probabilities vary.
    pub fn importance(&self) -> Result<Vec<f64>> {
        self.measured.get(|| self.importance_to(self.importance_question())).cloned()
    }

    /// The answer whose [`importance`](Self::importance) that is.
    #[doc(hidden)]
    pub fn importance_question(&self) -> Question<'_> {
        if self.is_of_format_2 { self.main_question } else { importance::question_of(&self.model) }
    }

    /// The same for another answer, such as one quantile or the chance of lasting past one time.
    pub fn importance_to(&self, question: Question<'_>) -> Result<Vec<f64>> {
        self.shares(question, |answers| answers)
    }

    /// The same for the width of the central 80% interval, if the model gives quantiles or expectiles.
    pub fn spread_importance(&self) -> Result<Option<Vec<f64>>> {
        let question = match self.model {
            Model::Quantile(_) | Model::JointQuantile(_) => Question::Quantiles(&[0.1, 0.9]),
            Model::Expectile(_) => Question::Expectiles(&[0.1, 0.9]),
            _ => return Ok(None),
        };
        let widths = |ends: Matrix| {
            Matrix::from_fn(ends.rows(), ends.cols() / 2, |row, k| {
                ends[(row, ends.cols() / 2 + k)] - ends[(row, k)]
            })
        };
        self.shares(question, widths).map(Some)
    }

    /// The importance that orders a row's inputs. The file's costs nothing.
    fn weights(&self) -> Result<Vec<f64>> {
        self.stored.clone().map_or_else(|| self.importance(), Ok)
    }

    /// `read` takes from the answers what is to be explained.
    fn shares(&self, question: Question<'_>, read: fn(Matrix) -> Matrix) -> Result<Vec<f64>> {
        let sizes = if self.is_of_format_2 {
            self.deviations_of_contributions(question, read)?
        } else {
            let answer = |x: &Matrix| self.model.answer(question, x).map(read);
            let rows =
                Population { schema: &self.schema, x: &self.rows, weights: &self.row_weights };
            rows.total_effects(&answer(&self.rows)?, EXPLANATION_PAIRS, &answer)?
        };
        Ok(importance::shares(&self.model, &sizes))
    }
}

/// Whether a quantile model gives one value of some target over half of all the probability at these rows.
fn is_mostly_one_value(model: &Model, rows: &Matrix) -> Result<bool> {
    if !matches!(model, Model::Quantile(_) | Model::JointQuantile(_)) {
        return Ok(false);
    }
    let (medians, ones) =
        (model.answer(Question::Quantiles(&[0.5]), rows)?, vec![1.0; rows.rows()]);
    let middle = |target| stats::Sorted::new(&medians.column(target), &ones).quantile(0.5);
    let values = Vec::from_iter((0..medians.cols()).map(middle)).repeat(rows.rows());
    let just_below =
        Vec::from_iter(values.iter().map(|value| value - 1e-9 * value.abs().max(1e-100)));
    let [up_to, below] = [values, just_below].map(|y| model.answer(Question::Cdf(&y), rows));
    let (up_to, below) = (up_to?, below?);
    let masses = up_to.mapped(|row, target, share| share - below[(row, target)]);
    Ok((0..masses.cols()).any(|target| stats::mean(&masses.column(target), &ones) > 0.5))
}
