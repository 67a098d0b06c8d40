//! The columns that a model was fitted on.

use std::collections::BTreeMap;
use std::ops::Range;

use vvrkhs_kernels::{ColumnKind, Context, Matrix, MatrixView};

use super::lookup::Lookup;
use super::notation::Notation;
use super::warning::Event;
use super::{Encoding, Events, Input, MAX_CELLS, Result, Table, TableError, Warnings};
use super::{indicators, listed, quoted};
use crate::{Data, WeightKind};

/// The names of a model's columns, and how each input becomes numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub(super) inputs: Vec<Input>,
    pub(super) targets: Vec<String>,
    pub(super) tasks: Option<Tasks>,
    pub(super) weight: Option<String>,
    pub(super) weight_kind: WeightKind,
    pub(super) group: Option<String>,
    /// The index of the input that is time.
    pub(super) time: Option<usize>,
    /// The index of the input that is the exposure.
    pub(super) exposure: Option<usize>,
    /// If the first target is a time to an event: how the second says whether that came.
    pub(super) events: Option<Events>,
    /// By name, the columns that were not written as programs write them.
    pub(super) notations: BTreeMap<String, Notation>,
    pub(super) predates_arrow: bool,
}

/// How categories and gaps reach an estimator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Representation {
    /// One number for each input, and a text's topics. A category is its code and a gap is NaN, so the estimator needs
    /// [`Schema::kinds`].
    Codes,
    /// A 0 or 1 for each category, or for the second alone if there are two. A gap is filled with the training median,
    /// or with the categories' shares. Any kernel can take these.
    Indicators,
    /// As `Indicators`, but an unseen category lies as far from all others as new ones were rare in training.
    Outliers,
}

/// The column that names each row's task, and the tasks in the order of the model's outputs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tasks {
    pub(super) column: String,
    pub(super) names: Vec<String>,
}

impl Schema {
    /// The schema of a matrix whose columns have names: every input is a number, and none may be missing.
    /// `targets` may be empty.
    pub fn numeric(
        inputs: impl IntoIterator<Item = impl Into<String>>,
        targets: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let number =
            |name| Input::new(name, Encoding::Number { fill: None }, Representation::Indicators);
        Self {
            inputs: inputs.into_iter().map(Into::into).map(number).collect(),
            targets: targets.into_iter().map(Into::into).collect(),
            tasks: None,
            weight: None,
            weight_kind: WeightKind::default(),
            group: None,
            time: None,
            exposure: None,
            events: None,
            notations: BTreeMap::new(),
            predates_arrow: false,
        }
    }

    /// The same schema with other names for the targets, which are taken to be written as the old ones were.
    pub fn with_targets(mut self, targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let targets: Vec<String> = targets.into_iter().map(Into::into).collect();
        let renamed = self.targets.iter().zip(&targets);
        let inherited: Vec<_> = renamed
            .filter_map(|(old, new)| Some((new.clone(), self.notations.remove(old)?)))
            .collect();
        self.notations.extend(inherited);
        Self { targets, ..self }
    }

    /// The same schema for a survival model, whose second target holds events that are written so.
    pub fn with_events(self, events: Events) -> Self {
        Self { events: Some(events), ..self }
    }

    /// Whether the inputs go by `x0`, `x1` and so on, which stand in for names that an array did not have.
    #[doc(hidden)]
    pub fn is_positional(&self) -> bool {
        self.inputs.iter().enumerate().all(|(index, input)| input.name == format!("x{index}"))
    }

    /// The same schema with other names for the inputs.
    #[doc(hidden)]
    pub fn with_input_names(mut self, names: &[String]) -> Self {
        let mut notations = Vec::new();
        for (input, name) in self.inputs.iter_mut().zip(names) {
            let old = std::mem::replace(&mut input.name, name.clone());
            notations.extend(self.notations.remove(&old).map(|notation| (name.clone(), notation)));
        }
        self.notations.extend(notations);
        self
    }

    /// Whether the model was fitted by 0.2.0 or earlier, which took some types for their bare numbers or bytes.
    #[doc(hidden)]
    pub fn predates_arrow(&self) -> bool {
        self.predates_arrow
    }

    /// The input columns, in the model's order.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The names of the target columns.
    pub fn targets(&self) -> &[String] {
        &self.targets
    }

    /// The column that names each row's task.
    pub fn task_column(&self) -> Option<&str> {
        self.tasks.as_ref().map(|tasks| tasks.column.as_str())
    }

    /// The input by which later rows are predicted from earlier ones.
    pub fn time(&self) -> Option<&Input> {
        self.time.map(|index| &self.inputs[index])
    }

    /// Its place among the columns of the encoded inputs.
    pub(super) fn time_column(&self) -> Option<usize> {
        self.time.map(|index| self.places()[index].start)
    }

    /// The input over which each target is a count or a total.
    pub fn exposure(&self) -> Option<&Input> {
        self.exposure.map(|index| &self.inputs[index])
    }

    pub(super) fn exposure_column(&self) -> Option<usize> {
        self.exposure.map(|index| self.places()[index].start)
    }

    /// Encoded rows, with what the schema knows of their time, exposure and weights.
    #[doc(hidden)]
    pub fn describe<'a>(&self, data: Data<'a>) -> Data<'a> {
        let data = self.exposure_column().into_iter().fold(data, Data::exposure);
        self.time_column().into_iter().fold(data.weight_kind(self.weight_kind), Data::time)
    }

    /// A column of dates, if there is one and none is the time.
    pub(crate) fn dates_without_time(&self) -> Option<&str> {
        let dates =
            self.inputs.iter().find(|input| matches!(input.encoding, Encoding::Date { .. }));
        dates.filter(|_| self.time.is_none()).map(Input::name)
    }

    /// Warns of how many of these encoded rows have a number or date outside its training range by over a quarter of
    /// that range (more in a wide table), and of their gaps in columns that had few. Schemas of format 1 know no ranges.
    #[doc(hidden)]
    pub fn count_far_rows<'a>(&self, x: impl Into<MatrixView<'a>>, warnings: &mut Warnings) {
        let (x, mut bounded, mut column) = (x.into(), Vec::new(), 0);
        for (index, input) in self.inputs.iter().enumerate() {
            // Any exposure is in reach, as the answer is proportional to it.
            let is_read = column < x.cols() && self.exposure != Some(index);
            bounded.extend((is_read && input.range.is_some()).then_some((column, input)));
            if is_read && input.has_few_gaps {
                let gaps = (0..x.rows()).filter(|&row| x.get(row, column).is_nan()).count();
                warnings.count(Event::NewGap { column: input.name.clone() }, gaps);
            }
            column += input.width();
        }
        let far = |row: usize| {
            bounded.iter().find(|(column, input)| input.is_far(x.get(row, *column), bounded.len()))
        };
        let mut found = (0..x.rows()).filter_map(far);
        if let Some((_, input)) = found.next() {
            warnings.count(Event::Far { column: input.name.clone() }, 1 + found.count());
        }
    }

    /// The names of the model's outputs: the tasks if a column names them, else the targets.
    pub fn outputs(&self) -> &[String] {
        self.tasks.as_ref().map_or(&self.targets, |tasks| &tasks.names)
    }

    /// How categories and gaps are encoded.
    pub fn representation(&self) -> Representation {
        self.inputs.first().map_or(Representation::Indicators, |input| input.representation)
    }

    /// The name of each column of the encoded inputs.
    pub fn encoded_names(&self) -> Vec<String> {
        self.inputs.iter().flat_map(Input::encoded_names).collect()
    }

    /// For each input, its columns among the encoded ones.
    #[doc(hidden)]
    pub fn places(&self) -> Vec<Range<usize>> {
        let next = |end: &mut usize, input: &Input| {
            Some(std::mem::replace(end, *end + input.width())..*end)
        };
        self.inputs.iter().scan(0, next).collect()
    }

    /// The one encoded column that stands for the input of this name.
    #[doc(hidden)]
    pub fn only_place(&self, name: &str) -> Result<usize> {
        let place = self.inputs.iter().zip(self.places()).find(|(input, _)| input.name == name);
        match place {
            Some((_, place)) if place.len() == 1 => Ok(place.start),
            Some(_) => Err(TableError::invalid(format!(
                "the model reads {} as several numbers, not as one value",
                quoted(name)
            ))),
            None => {
                Err(TableError::invalid(format!("{} is none of the model's inputs", quoted(name))))
            }
        }
    }

    /// The kind of each column of the encoded inputs.
    pub fn kinds(&self) -> Vec<ColumnKind> {
        self.inputs.iter().flat_map(Input::kinds).collect()
    }

    /// The inputs of every row, as the model takes them. Columns are matched by name, and others are passed over.
    pub fn encode(&self, table: &Table, warnings: &mut Warnings) -> Result<Matrix> {
        let rows: Vec<usize> = (0..table.rows()).collect();
        self.expand(self.code(table, &rows, warnings)?)
    }

    /// The index among [`outputs`](Self::outputs) of every row's task, if a column names the tasks.
    pub fn encode_tasks(&self, table: &Table) -> Result<Option<Vec<usize>>> {
        self.tasks.as_ref().map(|tasks| tasks.encode(table, 0..table.rows())).transpose()
    }

    /// Refuses, before they are made, indicators or topics for so many rows that the context's memory cannot hold them.
    #[doc(hidden)]
    pub fn reserve(&self, rows: usize, context: &Context<'_>) -> vvrkhs_kernels::Result<()> {
        let Some(widest) = self.inputs.iter().max_by_key(|input| input.width()) else {
            return Ok(());
        };
        let work =
            format!("the {} numbers for each cell of {}", widest.width(), quoted(&widest.name));
        context.reserve(&work, rows as f64 * (self.width() - self.inputs.len()) as f64)
    }

    /// The number of columns of the encoded inputs.
    #[doc(hidden)]
    pub fn width(&self) -> usize {
        self.inputs.iter().map(Input::width).sum()
    }

    /// From codes to what the model takes.
    #[doc(hidden)]
    pub fn expand(&self, coded: Matrix) -> Result<Matrix> {
        check_size(coded.rows(), self.width())?;
        Ok(match self.representation() {
            Representation::Codes => coded,
            _ => indicators::expand(&self.inputs, &coded),
        })
    }

    /// These rows with a code for each category, whatever the representation.
    pub(super) fn code(
        &self,
        table: &Table,
        rows: &[usize],
        warnings: &mut Warnings,
    ) -> Result<Matrix> {
        let width = self.inputs.iter().map(Input::coded_width).sum();
        check_size(rows.len(), width)?;
        // Rows need not name their group. Each is then of a new series.
        let is_left_out = |input: &Input| {
            self.group.as_ref() == Some(&input.name) && table.positions(&input.name).is_empty()
        };
        let field =
            |input: &Input| (!is_left_out(input)).then(|| table.field(&input.name)).transpose();
        let fields = self.inputs.iter().map(field).collect::<Result<Vec<_>>>()?;
        // A loose match must not let one column stand in for a missing one, as `x` would for `X`.
        let mut readers = vec![None; table.names().len()];
        for (input, field) in self.inputs.iter().zip(&fields) {
            if let Some(other) = field.and_then(|field| readers[field.index].replace(&input.name)) {
                let [other, name] = [other, &input.name].map(|name| quoted(name));
                let problem = format!("the model needs both {other} and {name} as columns");
                return Err(TableError::invalid(problem));
            }
        }
        let (mut coded, mut end) = (Matrix::zeros(rows.len(), width), 0);
        for (index, (input, field)) in self.inputs.iter().zip(fields).enumerate() {
            let column = end;
            end += input.coded_width();
            let places = coded.as_mut_slice().chunks_mut(width).map(|row| &mut row[column..end]);
            let Some(field) = field else {
                places.for_each(|code| code.fill(input.labels().map_or(0, <[_]>::len) as f64));
                warnings.count(Event::NoSeries { column: input.name.clone() }, rows.len());
                continue;
            };
            input.code(field, &self.notations, rows.iter().copied().zip(places), warnings)?;
            if self.time == Some(index)
                && let Some(gap) = (0..rows.len()).find(|&k| coded[(k, column)].is_nan())
            {
                return Err(field.refuse(rows[gap], "is a gap, but each row needs a time"));
            }
            let is_wrong = |&k: &usize| coded[(k, column)].is_nan() || coded[(k, column)] < 0.0;
            if self.exposure == Some(index)
                && let Some(wrong) = (0..rows.len()).find(is_wrong)
            {
                return Err(
                    field.refuse(rows[wrong], "is no exposure: each row needs one of at least 0")
                );
            }
        }
        Ok(coded)
    }
}

fn check_size(rows: usize, width: usize) -> Result<()> {
    if rows.saturating_mul(width) <= MAX_CELLS {
        return Ok(());
    }
    let problem = format!("{rows} rows of {width} numbers pass the limit of {MAX_CELLS} in all");
    Err(TableError::invalid(problem))
}

impl Tasks {
    pub(super) fn encode(
        &self,
        table: &Table,
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<usize>> {
        let (field, lookup) = (table.field(&self.column)?, Lookup::new(&self.names));
        let unknown =
            |row| field.refuse(row, &format!("is none of the tasks {}", listed(&self.names)));
        rows.map(|row| lookup.only(&field.text(row)).ok_or_else(|| unknown(row))).collect()
    }
}
