//! A model and a table brought together.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail};
use vvrkhs::table::{Input, Observations, Place, Schema};
use vvrkhs::{Classes, Error, Model, ModelFile};

use crate::arguments::{ModelAndData, wrong_call};
use crate::chart::thinned;
use crate::console::Console;
use crate::reader::{Origin, Reader};
use crate::text::{counted, first_few};

pub(crate) fn load_model(path: &Path) -> Result<ModelFile> {
    ModelFile::load(path).with_context(|| path.display().to_string())
}

/// A whole table, read as a model sees it.
pub(crate) struct Dataset {
    pub(crate) reader: Reader,
    pub(crate) schema: Schema,
    pub(crate) seen: Observations,
    rows_before_thinning: usize,
}

impl Dataset {
    /// Some of a table's `rows`, read already.
    pub(crate) fn sample(reader: Reader, schema: Schema, seen: Observations, rows: usize) -> Self {
        Self { reader, schema, seen, rows_before_thinning: rows }
    }

    fn new(
        reader: Reader,
        schema: Schema,
        classes: Option<&Classes>,
        console: &Console,
    ) -> Result<Self> {
        let seen = reader
            .interpret(console, |table, warnings| schema.observations(table, classes, warnings))?;
        Ok(Self { reader, schema, rows_before_thinning: seen.x.rows(), seen })
    }

    /// The inputs and targets of a fitted model.
    pub(crate) fn labelled(
        file: &ModelFile,
        source: &ModelAndData,
        console: &Console,
    ) -> Result<Self> {
        let reader = Reader::whole(&Origin::for_model(&source.file, file), console)?;
        let schema = schema_for(file, &reader, &source.target)?;
        if schema.outputs().len() != file.model().outputs() {
            bail!(
                "the model file does not name its target: say which columns hold it with --target"
            );
        }
        let mut data = Self::new(reader, schema, file.model().classes(), console)?;
        let targets = file.model().unseen_as_misses(data.seen.x.view(), data.seen.y.clone());
        data.seen.y = targets.map_err(|error| data.blame(error))?;
        Ok(data)
    }

    /// The inputs alone.
    pub(crate) fn unlabelled(
        file: &ModelFile,
        source: &ModelAndData,
        console: &Console,
    ) -> Result<Self> {
        let reader = Reader::whole(&Origin::for_model(&source.file, file), console)?;
        let schema = schema_for(file, &reader, &source.target)?;
        let inputs = Self::new(reader, schema.clone().with_targets([""; 0]), None, console)?;
        Ok(Self { schema, ..inputs })
    }

    /// Keeps about `most` rows.
    pub(crate) fn thinned(self, most: usize) -> Self {
        Self {
            seen: self.seen.select(&thinned(self.seen.x.rows(), most).collect::<Vec<_>>()),
            ..self
        }
    }

    /// The number of rows, and out of how many if they were thinned.
    pub(crate) fn describe_rows(&self) -> String {
        match (self.seen.x.rows(), self.rows_before_thinning) {
            (kept, all) if kept < all => format!("{kept} of the {all}"),
            (_, all) => all.to_string(),
        }
    }

    pub(crate) fn weights(&self) -> Option<&[f64]> {
        self.seen.frequencies()
    }

    /// An error of the library about these rows, in the file's terms.
    pub(crate) fn blame(&self, error: Error) -> anyhow::Error {
        let place = |row| self.seen.rows.get(row).map(|&row| self.reader.table().place(row));
        locate(error, self.reader.name(), &self.schema, place)
    }
}

/// Rewrites an error about an entry of a matrix as one about a cell of the table.
pub(crate) fn locate(
    error: Error,
    file: &str,
    schema: &Schema,
    place_of: impl Fn(usize) -> Option<Place>,
) -> anyhow::Error {
    let rewritten = || {
        let Error::Entry { name, row, column, value, rule, .. } = &error else { return None };
        let names = match name.as_str() {
            "x" => schema.encoded_names(),
            "y" => schema.targets().to_vec(),
            _ => return None,
        };
        let (place, column) = (place_of(*row)?, names.get(*column)?);
        Some(anyhow!("{file}: {place}, column `{column}`: the value is {value:?}, but {rule}"))
    };
    rewritten().unwrap_or_else(|| error.into())
}

/// The model's schema, completed from the table where the file has no names: inputs are then taken in order, and the
/// columns left over are the targets if there are just enough of them.
pub(crate) fn schema_for(file: &ModelFile, reader: &Reader, targets: &[String]) -> Result<Schema> {
    let (model, targets) = (file.model(), &reader.columns_named(targets));
    let columns = |except: &[String]| -> Vec<String> {
        let is_free = |name: &&String| {
            !name.is_empty() && !except.iter().any(|other| other.eq_ignore_ascii_case(name))
        };
        reader.table().names().iter().filter(is_free).cloned().collect()
    };
    let is_absent = |input: &Input| reader.table().positions(input.name()).is_empty();
    let by_name =
        |schema: &&Schema| !(schema.is_positional() && schema.inputs().iter().all(is_absent));
    let schema = match file.schema().filter(by_name) {
        Some(schema) => schema.clone(),
        None => {
            let inputs = file.schema().map_or(model.columns(), |schema| schema.inputs().len());
            let free = columns(targets);
            if ![0, model.outputs()].map(|more| inputs + more).contains(&free.len()) {
                bail!(
                    "the model has no column names, so it takes its {} by position, but {} has {}: {}",
                    counted(inputs, "input"),
                    reader.name(),
                    counted(free.len(), "column"),
                    first_few(&free, 8)
                );
            }
            let names = &free[..inputs];
            let renamed = file.schema().map(|schema| schema.clone().with_input_names(names));
            renamed.unwrap_or_else(|| Schema::numeric(names, [""; 0]))
        }
    };
    let wanted = if schema.task_column().is_some() { 1 } else { model.outputs() };
    let left_over =
        columns(&schema.inputs().iter().map(|input| input.name().to_owned()).collect::<Vec<_>>());
    Ok(match targets.len() {
        _ if matches!(model, Model::Density(_)) => schema,
        0 if schema.targets().is_empty() && left_over.len() == wanted => {
            schema.with_targets(left_over)
        }
        0 => schema,
        given if given == wanted => schema.with_targets(targets),
        given => {
            return Err(wrong_call(format!(
                "--target names {}, but the model has {wanted}",
                counted(given, "column")
            )));
        }
    })
}

/// The names of a model's outputs, or numbers where it has none.
pub(crate) fn output_names(model: &Model, schema: Option<&Schema>) -> Vec<String> {
    match schema.map(Schema::outputs) {
        Some(names) if !names.is_empty() => names.to_vec(),
        _ => (1..=model.outputs()).map(|output| format!("y{output}")).collect(),
    }
}

/// The index among the inputs of the column that the user means.
pub(crate) fn input_named(schema: &Schema, reader: &Reader, name: &str) -> Result<usize> {
    let wanted = reader.table().positions(name);
    let is_it =
        |input: &Input| !wanted.is_empty() && reader.table().positions(input.name()) == wanted;
    schema.inputs().iter().position(is_it).ok_or_else(|| {
        let names = Vec::from_iter(schema.inputs().iter().map(Input::name));
        wrong_call(format!("`{name}` is none of the inputs {}", first_few(&names, 12)))
    })
}

/// The name of each answer to a model's main question.
pub(crate) fn answer_names(model: &Model, schema: &Schema) -> Vec<String> {
    match model {
        Model::Classify(_, classes) => vec![format!("probability of {}", classes.positive())],
        Model::MultiClass(_, classes) => classes.labels().iter().map(ToString::to_string).collect(),
        Model::Density(_) => vec!["level".into()],
        Model::Survival(model) => vec![format!("mean time up to {}", model.follow_up())],
        _ => output_names(model, Some(schema)),
    }
}
