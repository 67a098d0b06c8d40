//! Rows here or elsewhere.

use vvrkhs_kernels::{Context, Error, Matrix, Result};

use super::data::Data;
use super::pass::{Pass, Summary, decode, request};

/// Rows split over any number of shards, in a fixed order.
pub trait Shards: Sync {
    /// The number of rows in all shards together.
    fn rows(&self) -> usize;

    /// Has every shard [`answer`](crate::shard::answer) the request, and returns the
    /// [`merge`](crate::shard::merge) of their answers.
    fn ask(&self, request: &[u8]) -> Result<Vec<u8>>;
}

#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "a fit has one, which is copied")]
pub(super) enum Source<'a> {
    Local(Data<'a>),
    Remote(&'a dyn Shards),
}

impl Source<'_> {
    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Local(data) => data.x.rows(),
            Self::Remote(shards) => shards.rows(),
        }
    }

    pub(super) fn run<P: Pass, const N: usize>(
        &self,
        pass: &P,
        context: &Context<'_>,
    ) -> Result<[Matrix; N]> {
        let mut parts = self.run_many(pass, N, context)?.into_iter();
        Ok(std::array::from_fn(|_| parts.next().unwrap_or_default()))
    }

    pub(super) fn run_many<P: Pass>(
        &self,
        pass: &P,
        count: usize,
        context: &Context<'_>,
    ) -> Result<Vec<Matrix>> {
        let parts = match self {
            Self::Local(data) => pass.run(*data, 0, context)?,
            Self::Remote(shards) => {
                context.step("asking the shards", 0, None)?;
                decode::<Summary>(&shards.ask(&request(pass)?)?)?.parts
            }
        };
        (parts.len() == count)
            .then_some(parts)
            .ok_or_else(|| Error::Shard("the answer does not fit the request".into()))
    }
}
