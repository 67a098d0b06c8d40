//! A table that is read more than once, batch by batch.

use anyhow::Result;
use vvrkhs::table::{Table, TableError};

use crate::arguments::DataFile;
use crate::console::Console;
use crate::reader::{Blanks, Origin, Reader};

pub(crate) struct Batches {
    origin: Origin,
    pub(crate) reader: Reader,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Unread,
    /// The reader's one batch is the whole table.
    Held,
    Read,
}

impl Batches {
    pub(crate) fn open(file: &DataFile, console: &Console) -> Result<Self> {
        let origin = Origin::repeatable(file)?;
        Ok(Self {
            reader: Reader::open(&origin, Blanks::Skip, console)?,
            origin,
            state: State::Unread,
        })
    }

    /// Visits every batch of up to `rows` rows, of which there is at least one.
    pub(super) fn visit(
        &mut self,
        rows: usize,
        console: &Console,
        mut visit: impl FnMut(&Table) -> Result<()>,
    ) -> Result<()> {
        let mut is_ready = self.state == State::Held && self.reader.table().rows() < rows;
        if self.state != State::Unread && !is_ready {
            self.reader = Reader::open(&self.origin, Blanks::Skip, &Console::mute())?;
        }
        self.state = State::Held;
        loop {
            if !std::mem::take(&mut is_ready) {
                self.reader.read(rows, console)?;
            }
            visit(self.reader.table()).map_err(|error| {
                error
                    .downcast::<TableError>()
                    .map_or_else(|other| other, |error| self.reader.blame(error))
            })?;
            if self.reader.table().rows() < rows {
                return Ok(());
            }
            self.state = State::Read;
        }
    }
}
