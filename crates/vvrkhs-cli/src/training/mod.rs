//! The rows of a fit: surveyed in one reading, encoded in a second, and kept on disk if memory is short.

mod batches;
mod spool;

use anyhow::{Context as _, Result};
use vvrkhs::table::{Observations, Place, Roles, Schema, Survey, Warnings};
use vvrkhs::{Classes, Context, Error, Estimator, Model};

use crate::console::Console;
use crate::dataset::{Dataset, locate};
use crate::reader::Reader;
pub(crate) use batches::Batches;
use spool::Spool;

/// The share of the memory that the encoded table may take. The fit needs the rest.
const TABLE_SHARE: f64 = 0.25;
/// A cell of a batch is held as text, as a number and as bytes, which takes the room of several numbers.
const BATCH_SHARE: f64 = 1.0 / 64.0;
/// Larger batches are no faster.
const MOST_BATCH_CELLS: f64 = 4e6;
/// Of a table on disk, about so many rows are kept to draw.
const PLOTTED_ROWS: usize = 20_000;

/// What a reading of the table has found.
pub(crate) struct Training {
    batches: Batches,
    survey: Survey,
    batch_cells: usize,
}

impl Training {
    pub(crate) fn survey(
        mut batches: Batches,
        roles: &Roles,
        console: &Console,
        context: &Context<'_>,
    ) -> Result<Self> {
        let batch_cells = (BATCH_SHARE * context.capacity()).min(MOST_BATCH_CELLS) as usize;
        let (rows, mut whole) =
            (batch_cells / batches.reader.table().names().len().max(1) + 1, None::<Survey>);
        batches.visit(rows, console, |table| {
            let part = Survey::of(table, roles)?;
            match &mut whole {
                Some(whole) => whole.merge(part)?,
                None => whole = Some(part),
            }
            Ok(())
        })?;
        batches.reader.warn_of_total(console);
        Ok(Self { batches, survey: whole.expect("at least one batch"), batch_cells })
    }

    pub(crate) fn classes(&self, positive: Option<&str>) -> Result<Classes> {
        self.survey.classes(positive).map_err(|error| self.batches.reader.blame(error))
    }

    pub(crate) fn reader(&self) -> &Reader {
        &self.batches.reader
    }

    pub(crate) fn schema(&self, estimator: &Estimator, console: &Console) -> Result<Schema> {
        self.reader().interpret(console, |_, warnings| {
            self.survey.schema(estimator.representation(), warnings)
        })
    }

    /// The model, and rows to draw it against.
    pub(crate) fn fit(
        mut self,
        (estimator, schema): (&Estimator, Schema),
        classes: Option<Classes>,
        console: &Console,
        context: &Context<'_>,
    ) -> Result<(Model, Dataset)> {
        let reader = &self.batches.reader;
        let estimator = estimator.for_outputs(
            classes.as_ref().map_or(schema.targets().len(), |classes| classes.labels().len()),
        );
        let (rows, width) =
            (self.survey.usable_rows(), schema.width() + schema.targets().len() + 1);
        let numbers = rows as f64 * width as f64;
        let is_held = numbers <= TABLE_SHARE * context.capacity();
        let mut spool = if is_held {
            None
        } else {
            Some(Spool::new(schema.clone(), context).context(NO_ROOM)?)
        };
        let stride =
            if is_held { 1 } else { rows.div_ceil(PLOTTED_ROWS.min(self.batch_cells / width + 1)) };

        let (mut kept, mut warnings) = (None::<Observations>, Warnings::new());
        let batch_rows = self.batch_cells / width.max(reader.table().names().len()) + 1;
        let read = self.batches.visit(batch_rows, console, |table| {
            let mut batch = schema.coded_batch(table, classes.as_ref(), &mut warnings)?;
            if let Some(spool) = &mut spool {
                spool.push(&batch).context(NO_ROOM)?;
                batch = batch.select(&Vec::from_iter((0..batch.x.rows()).step_by(stride)));
            }
            batch.x = schema.expand(batch.x)?;
            match &mut kept {
                Some(kept) => kept.append(batch),
                None => kept = Some(batch),
            }
            Ok(())
        });
        console.warn_about(self.batches.reader.name(), &warnings);
        let kept = read.map(|()| kept.expect("at least one batch"))?;

        let model = match &spool {
            Some(spool) => estimator.fit_sharded(spool, context),
            None => {
                let bytes_left = (context.capacity() - numbers) * size_of::<f64>() as f64;
                estimator.fit(kept.data(), &context.memory(bytes_left as u64))
            }
        };
        console.clear();
        let model = model.map_err(|error| {
            let place = self.place_of(&error, &schema, classes.as_ref(), batch_rows);
            locate(error, self.batches.reader.name(), &schema, |_| place)
        })?;
        Ok((model.with_classes(classes), Dataset::sample(self.batches.reader, schema, kept, rows)))
    }

    /// Reads the table again, for the row that an error is about.
    fn place_of(
        &mut self,
        error: &Error,
        schema: &Schema,
        classes: Option<&Classes>,
        batch_rows: usize,
    ) -> Option<Place> {
        let Error::Entry { row, .. } = *error else { return None };
        let (mut before, mut place) = (0, None);
        let search = self.batches.visit(batch_rows, &Console::mute(), |table| {
            let rows = schema.coded_batch(table, classes, &mut Warnings::new())?.rows;
            if let Some(&row) = row.checked_sub(before).and_then(|index| rows.get(index)) {
                place = Some(table.place(row));
            }
            before += rows.len();
            Ok(())
        });
        search.ok().and(place)
    }
}

const NO_ROOM: &str =
    "cannot keep the rows in a temporary file: set TMPDIR to a folder with room, or raise --memory";
