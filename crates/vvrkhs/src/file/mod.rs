//! The model file: one self-contained format for Rust, the command line and Python.

mod destination;
mod envelope;
mod stored;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

#[doc(hidden)]
pub use destination::Destination;

use crate::kernels::internal::check;
use crate::table::{Schema, Table, TableError};
use crate::{Error, Matrix, Model, Report, Result, Validation};

/// The version of the format that this release writes. It also reads all before it.
pub const FORMAT_VERSION: u32 = 3;
/// The most bytes that a stored model may take.
pub const MAX_BYTES: u64 = 4_000_000_000;

/// What a model file holds: a model and, if its columns have names, their [`Schema`].
///
/// ```
/// use vvrkhs::{Model, ModelFile, MultiTaskRidge};
///
/// let model = MultiTaskRidge::new().fit(&[0.0, 1.0, 2.0, 3.0], &[0.1, 0.9, 2.1, 2.9])?;
/// let bytes = ModelFile::new(model.clone()).to_bytes()?;
///
/// let Model::Ridge(restored) = ModelFile::read(&bytes[..])?.into_model() else { panic!("another kind") };
/// assert_eq!(restored.predict(&[1.5])?, model.predict(&[1.5])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ModelFile {
    model: Model,
    schema: Option<Schema>,
    parameters: Option<String>,
    reference: Option<Matrix>,
    importance: Option<Vec<f64>>,
    /// Whether it was first saved in format 1 or 2.
    is_of_format_2: bool,
    version: u32,
}

impl ModelFile {
    /// A model whose columns are known only by their position.
    pub fn new(model: impl Into<Model>) -> Self {
        Self {
            model: model.into(),
            schema: None,
            parameters: None,
            reference: None,
            importance: None,
            is_of_format_2: false,
            version: FORMAT_VERSION,
        }
    }

    /// Names the model's columns. The schema must have as many as the model, though it may name no targets.
    pub fn with_schema(self, schema: Schema) -> Result<Self> {
        let (inputs, outputs) = (self.model.columns(), self.model.outputs());
        if schema.width() != inputs {
            return Err(Error::invalid(
                "the schema's number of inputs",
                schema.width(),
                format!("the model has {inputs}"),
            ));
        }
        if ![0, outputs].contains(&schema.outputs().len()) {
            let rule = format!("the model has {outputs}");
            return Err(Error::invalid(
                "the schema's number of outputs",
                schema.outputs().len(),
                rule,
            ));
        }
        if let Some(column) = schema.task_column()
            && !(matches!(self.model, Model::Ridge(_)) && schema.targets().len() == 1)
        {
            return Err(Error::invalid(
                "the task column",
                column,
                "only a ridge model of one target can have one",
            ));
        }
        Ok(Self { schema: Some(schema), ..self })
    }

    /// The rows of a forecast: each series at the next so many times, spaced as the past was. The model must be a default
    /// ridge or quantile model that reads nothing but its time column and the names of its series.
    pub fn future(&self, horizon: usize) -> std::result::Result<Table, TableError> {
        let timetable = self.model.timetable();
        self.schema
            .as_ref()
            .unwrap_or(&Schema::numeric([""; 0], [""; 0]))
            .future(timetable, horizon)
    }

    /// Keeps some typical rows, such as those of [`reference_rows`](crate::explain::reference_rows), beside which the
    /// model can be [explained](crate::explain::Explainer).
    pub fn with_reference(self, rows: Matrix) -> Result<Self> {
        crate::explain::check_reference(&self.model, &rows)?;
        Ok(Self { reference: Some(rows), ..self })
    }

    /// Those rows, if it has any.
    pub fn reference(&self) -> Option<&Matrix> {
        self.reference.as_ref()
    }

    /// Each input's share of the [importance](crate::explain::Explainer::importance), if it was
    /// [measured](Self::with_importance) on the training rows.
    pub fn importance(&self) -> Option<&[f64]> {
        let inputs =
            self.schema.as_ref().map_or(self.model.columns(), |schema| schema.inputs().len());
        // A schema that came later may join columns into fewer inputs.
        self.importance.as_deref().filter(|shares| shares.len() == inputs)
    }

    /// Replaces those shares.
    #[doc(hidden)]
    pub fn with_shares(self, importance: Option<Vec<f64>>) -> Result<Self> {
        for &share in importance.iter().flatten() {
            check::within("an input's importance", share, 0.0, 1.0)?;
        }
        Ok(Self { importance, ..self })
    }

    /// Whether its explanations must stay those of the release that first saved it.
    pub(crate) fn is_of_format_2(&self) -> bool {
        self.is_of_format_2
    }

    /// Another model of the same columns, such as a calibrated one.
    #[doc(hidden)]
    pub fn with_model(&self, model: Model) -> Result<Self> {
        let file = Self { model, schema: None, version: FORMAT_VERSION, ..self.clone() };
        match &self.schema {
            Some(schema) => file.with_schema(schema.clone()),
            None => Ok(file),
        }
    }

    /// Keeps the parameters of the Python estimator that holds the model, as text that only Python reads.
    #[doc(hidden)]
    pub fn with_parameters(self, parameters: Option<String>) -> Self {
        Self { parameters, ..self }
    }

    #[doc(hidden)]
    pub fn parameters(&self) -> Option<&str> {
        self.parameters.as_deref()
    }

    /// The version of the format that the file was read in, or [`FORMAT_VERSION`] for a new one. Saving always writes
    /// the latter.
    pub fn format_version(&self) -> u32 {
        self.version
    }

    /// A column of dates, if validation mixed earlier and later rows, which is optimistic for forecasts.
    #[doc(hidden)]
    pub fn dates_validated_at_random(&self) -> Option<&str> {
        let is_forward = match self.model.report() {
            _ if matches!(self.model, Model::Density(_)) => return None,
            Report::Ridge(report) => matches!(report.validation?, Validation::Forward(_)),
            Report::Task(report) => report.held_out.as_ref()?.forward,
            Report::Joint(report) => report.held_out.as_ref()?.forward,
        };
        self.schema.as_ref()?.dates_without_time().filter(|_| !is_forward)
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model alone.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The names and encoding of the model's columns, if it has them.
    pub fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref()
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        envelope::seal(&stored::encode(self)?)
    }

    /// Reads a model file to its end, and checks all of it.
    pub fn read(source: impl Read) -> Result<Self, FileError> {
        let (version, payload) = envelope::open(source)?;
        let file = stored::decode(&payload)?;
        Ok(Self { version, is_of_format_2: file.is_of_format_2 || version <= 2, ..file })
    }

    /// Writes the file. An earlier file at `path` stays whole until the new one is complete.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let bytes = self.to_bytes()?;
        let mut file = Destination::open(path.as_ref())?;
        file.write_all(&bytes)?;
        Ok(file.commit()?)
    }

    /// Reads the file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::read(File::open(path)?)
    }
}

/// Why a model could not be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system could not read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file does not start as a model file does.
    #[error("this is not a vvrkhs model file")]
    NotAModel,
    /// The file ends too soon.
    #[error("the model file is cut short: it has {bytes} bytes and needs at least {expected}")]
    #[non_exhaustive]
    CutShort {
        /// The file's length.
        bytes: u64,
        /// What it should be.
        expected: u64,
    },
    /// The file's bytes do not match its checksum.
    #[error("the model file was altered or damaged: its checksum does not match")]
    Altered,
    /// The file comes from a later release.
    #[error(
        "the model file has the newer format {version}, and this release reads up to {FORMAT_VERSION}: upgrade vvrkhs"
    )]
    #[non_exhaustive]
    Newer {
        /// The file's format version.
        version: u32,
    },
    /// The model passes [`MAX_BYTES`].
    #[error("the model takes {bytes} bytes, and the limit is {MAX_BYTES}")]
    #[non_exhaustive]
    TooLarge {
        /// The model's size.
        bytes: u64,
    },
    /// The checksum matches, but the contents are not a valid model.
    #[error("the model file holds no valid model: {0}")]
    Invalid(String),
    /// The model holds something that could not be restored, such as a user's own kernel.
    #[error("the model cannot be saved: {0}")]
    Unsavable(String),
}
