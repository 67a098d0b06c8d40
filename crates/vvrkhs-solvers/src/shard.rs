//! Fitting on rows that live elsewhere.
//!
//! Every pass of a low-rank fit over the rows is a request, which each shard of rows answers with a
//! summary; summaries merge. Both are opaque bytes, valid within one version of this crate, whose
//! size the memory budget bounds. To fit across processes, implement [`Shards`] and
//! call an estimator's `fit_sharded`.
//!
//! ```
//! use vvrkhs_solvers::shard::{self, Shards};
//! use vvrkhs_solvers::{Context, Data, MultiTaskRidge, Result};
//!
//! struct Halves(Vec<f64>, Vec<f64>);
//!
//! impl Shards for Halves {
//!     fn rows(&self) -> usize {
//!         self.0.len()
//!     }
//!
//!     fn ask(&self, request: &[u8]) -> Result<Vec<u8>> {
//!         let answer = |from: usize, to: usize| {
//!             let data = Data::new(&self.0[from..to], &self.1[from..to]);
//!             shard::answer(request, data, from, &Context::new())
//!         };
//!         shard::merge(&[answer(0, 50)?, answer(50, self.rows())?])
//!     }
//! }
//!
//! let x: Vec<f64> = (0..100).map(f64::from).collect();
//! let y = x.iter().map(|x| (x / 10.0).sin()).collect();
//! let model = MultiTaskRidge::new().fit_sharded(&Halves(x, y), &Context::new())?;
//! assert!((model.predict(&[15.0])?[(0, 0)] - 1.5f64.sin()).abs() < 1e-3);
//! # Ok::<(), vvrkhs_solvers::Error>(())
//! ```

use vvrkhs_kernels::{Context, Error, Result};

use crate::gp::PastSample;
use crate::network::low_rank::{NormalProduct, NormalSums};
pub use crate::rows::Shards;
use crate::rows::pass::{Summary, decode, encode};
use crate::rows::{Data, Pass, Survey, Take};

/// One shard's answer to a request of the ridge. `first_row` is the number of rows in earlier shards.
///
/// `vvrkhs_itl::shard::answer` serves every estimator.
pub fn answer(
    request: &[u8],
    shard: Data<'_>,
    first_row: usize,
    context: &Context<'_>,
) -> Result<Vec<u8>> {
    [
        Survey::respond,
        Take::respond,
        NormalSums::respond,
        NormalProduct::respond,
        PastSample::respond,
    ]
    .iter()
    .find_map(|respond| respond(request, shard, first_row, context))
    .unwrap_or_else(|| Err(Error::Shard("the request is not one of this version".into())))
}

/// Merges the answers of neighbouring shards, in order. The result can be merged again.
pub fn merge(answers: &[impl AsRef<[u8]>]) -> Result<Vec<u8>> {
    let mut total = Summary::default();
    for answer in answers {
        total.merge(decode(answer.as_ref())?)?;
    }
    encode(&total)
}
