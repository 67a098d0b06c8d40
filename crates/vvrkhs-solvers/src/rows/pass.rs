//! Requests to every shard of rows, and their answers.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, linalg};
use vvrkhs_kernels::{Context, Error, Matrix, Result};

use super::data::Data;

/// A request that each shard answers with some matrices.
pub trait Pass: Serialize + DeserializeOwned + Sync {
    const NAME: &'static str;
    /// Whether the shards' matrices go one under another. Otherwise they are added.
    const STACKS: bool = false;

    fn run(&self, shard: Data<'_>, first_row: usize, context: &Context<'_>) -> Result<Vec<Matrix>>;

    /// Answers `request` if it is of this kind.
    fn respond(
        request: &[u8],
        shard: Data<'_>,
        first_row: usize,
        context: &Context<'_>,
    ) -> Option<Result<Vec<u8>>> {
        let body = request.strip_prefix(heading::<Self>().as_bytes())?;
        let answer = || {
            shard.validate(true)?;
            decode::<Self>(body)?.run(shard, first_row, context)
        };
        let in_the_whole = |mut error| {
            if let Error::Entry { row, .. } = &mut error {
                *row += first_row;
            }
            error
        };
        Some(context.run(|| {
            let parts =
                if shard.x.rows() == 0 { Vec::new() } else { answer().map_err(in_the_whole)? };
            encode(&Summary { stacks: Self::STACKS, parts })
        }))
    }
}

/// The answer of some shards. The default is that of no rows.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    stacks: bool,
    pub(super) parts: Vec<Matrix>,
}

impl Summary {
    /// Takes in the answer of the next shards. In a sum, a matrix with fewer rows is padded with zeros.
    pub(crate) fn merge(&mut self, other: Self) -> Result<()> {
        if self.parts.is_empty() {
            *self = other;
            return Ok(());
        }
        for (ours, theirs) in self.parts.iter_mut().zip(&other.parts) {
            let cols = ours.cols();
            check::size("a shard's number of columns", theirs.cols(), cols, "another's")?;
            let first = if self.stacks { ours.rows() } else { 0 };
            ours.reshape(ours.rows().max(first + theirs.rows()), cols);
            linalg::add_scaled(&mut ours.as_mut_slice()[first * cols..], 1.0, theirs.as_slice());
        }
        Ok(())
    }
}

fn heading<P: Pass>() -> String {
    format!("{} {}\n", P::NAME, env!("CARGO_PKG_VERSION"))
}

pub(super) fn request<P: Pass>(pass: &P) -> Result<Vec<u8>> {
    Ok([heading::<P>().into_bytes(), encode(pass)?].concat())
}

pub(crate) fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(message, &mut bytes).map_err(|e| Error::Shard(e.to_string()))?;
    Ok(bytes)
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|e| Error::Shard(e.to_string()))
}
