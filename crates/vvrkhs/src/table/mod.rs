//! Named columns of numbers, dates, categories and text, and how they become the matrix that estimators take.
//!
//! A [`Table`] is built from typed [`Column`]s, from rows of text or, with the feature `arrow-60`, from Arrow's
//! record batches. A [`Survey`] of it, whole or batch by batch, gives a [`Schema`], which is stored with the model. That finds
//! its columns in later tables by name, and reads them as it did in training.
//!
//! ```
//! use vvrkhs::table::{Column, Representation, Roles, Survey, Table, Warnings};
//!
//! let table = Table::from_columns([
//!     ("soil", Column::texts(["sand", "clay", "peat"])),
//!     ("rain", Column::numbers([310.0, f64::NAN, 280.0])),
//!     ("yield", Column::texts(["4,1", "2,9", "3,8"])),
//! ])?;
//! let mut warnings = Warnings::new();
//! let survey = Survey::of(&table, &Roles::new().target("yield"))?;
//!
//! let coded = survey.schema(Representation::Codes, &mut warnings)?;
//! assert_eq!(coded.encode(&table, &mut warnings)?.row(0), [2.0, 310.0]);
//!
//! let expanded = survey.schema(Representation::Indicators, &mut warnings)?;
//! assert_eq!(expanded.encoded_names(), ["soil=clay", "soil=peat", "soil=sand", "rain"]);
//! assert_eq!(expanded.encode(&table, &mut warnings)?.row(1), [1.0, 0.0, 0.0, 295.0]);
//! # Ok::<(), vvrkhs::table::TableError>(())
//! ```

#[cfg(feature = "arrow-60")]
mod arrow;
mod column;
mod error;
mod events;
mod frame;
mod future;
mod indicators;
mod input;
mod lookup;
mod notation;
mod observations;
mod order;
mod parser;
mod roles;
mod schema;
mod stored;
mod survey;
mod text;
mod usable;
mod warning;
mod written;
mod zone;

pub use column::Column;
pub use error::{Place, TableError};
pub use events::Events;
pub use frame::Table;
pub use input::{Encoding, Input};
pub use observations::Observations;
pub use roles::Roles;
pub use schema::{Representation, Schema};
pub use survey::Survey;
pub use text::Topics;
pub use warning::Warnings;
pub use written::{DateOrder, DecimalMark};

#[cfg(feature = "arrow-60")]
#[doc(hidden)]
pub use arrow::Purpose;
#[doc(hidden)]
pub use future::to_come;
pub(crate) use lookup::{listed, natural_order, quoted};
pub(crate) use stored::StoredSchema;
#[doc(hidden)]
pub use written::{is_gap, is_value};

type Result<T, E = TableError> = std::result::Result<T, E>;

/// The most columns that a table may have, and the most numbers that one row may be encoded as.
pub const MAX_COLUMNS: usize = 20_000;
/// The most categories that one input may have.
pub const MAX_CATEGORIES: usize = 100_000;
/// The most bytes that one cell of an input may have.
pub const MAX_TEXT_BYTES: usize = 100_000;
/// The most bytes of free text that one input may have, over all its training rows.
pub const MAX_COLUMN_BYTES: usize = 1_000_000_000;
/// The most tasks that a task column may name.
pub const MAX_TASKS: usize = 4_096;
/// The most numbers that a table may be encoded as at once.
pub const MAX_CELLS: usize = 2_000_000_000;
