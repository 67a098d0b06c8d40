//! Encoded rows in a temporary file, which answer a fit's requests batch by batch.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::Mutex;

use vvrkhs::itl::shard::{self, Shards};
use vvrkhs::table::{Observations, Schema};
use vvrkhs::{Context, Error, Matrix};

pub(super) struct Spool<'a> {
    /// It has no name, so it goes when the process does, however that ends.
    file: Mutex<File>,
    batch_rows: Vec<usize>,
    /// A batch without its rows.
    shape: Option<Observations>,
    schema: Schema,
    context: &'a Context<'a>,
}

impl<'a> Spool<'a> {
    pub(super) fn new(schema: Schema, context: &'a Context<'a>) -> io::Result<Self> {
        Ok(Self {
            file: tempfile::tempfile()?.into(),
            batch_rows: Vec::new(),
            shape: None,
            schema,
            context,
        })
    }

    /// Takes a batch with one number for each input.
    pub(super) fn push(&mut self, batch: &Observations) -> io::Result<()> {
        let labels = [&batch.groups, &batch.tasks].into_iter().flatten().flatten();
        let amounts = batch
            .x
            .as_slice()
            .iter()
            .chain(batch.y.as_slice())
            .chain(batch.weights.iter().flatten());
        let words = amounts.map(|amount| amount.to_bits()).chain(labels.map(|&label| label as u64));
        let words: Vec<[u8; 8]> = words.map(u64::to_ne_bytes).collect();
        self.file.get_mut().expect("no request has failed").write_all(words.as_flattened())?;
        self.batch_rows.push(batch.x.rows());
        self.shape.get_or_insert_with(|| batch.select(&[]));
        Ok(())
    }

    fn next_batch(&self, file: &mut File, rows: usize) -> anyhow::Result<Observations> {
        let mut batch = self.shape.clone().expect("a batch was pushed");
        let mut words = |count: usize| {
            let mut words = vec![[0; 8]; count];
            file.read_exact(words.as_flattened_mut())
                .map(|()| words.into_iter().map(u64::from_ne_bytes))
        };
        for matrix in [&mut batch.x, &mut batch.y] {
            let cells = words(rows * matrix.cols())?.map(f64::from_bits).collect();
            *matrix = Matrix::new(rows, matrix.cols(), cells)?;
        }
        if let Some(weights) = &mut batch.weights {
            weights.extend(words(rows)?.map(f64::from_bits));
        }
        for labels in [&mut batch.groups, &mut batch.tasks].into_iter().flatten() {
            labels.extend(words(rows)?.map(|label| label as usize));
        }
        batch.x = self.schema.expand(batch.x)?;
        Ok(batch)
    }
}

impl Shards for Spool<'_> {
    fn rows(&self) -> usize {
        self.batch_rows.iter().sum()
    }

    fn ask(&self, request: &[u8]) -> vvrkhs::Result<Vec<u8>> {
        let unreadable =
            |error: anyhow::Error| Error::Shard(format!("cannot read the temporary file: {error}"));
        let mut file = self.file.lock().expect("no request has failed");
        file.rewind().map_err(|error| unreadable(error.into()))?;
        let (mut answers, mut done) = (Vec::new(), 0);
        for &rows in &self.batch_rows {
            self.context.step("passing over the rows", done, Some(self.rows()))?;
            let batch = self.next_batch(&mut file, rows).map_err(unreadable)?;
            answers.push(shard::answer(request, batch.data(), done, &self.context.silent())?);
            answers = vec![shard::merge(&answers)?];
            done += rows;
        }
        shard::merge(&answers)
    }
}
