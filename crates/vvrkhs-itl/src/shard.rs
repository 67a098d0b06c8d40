//! Fitting on rows that live elsewhere. See [`vvrkhs_solvers::shard`].

use vvrkhs_kernels::{Context, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::Pass;
pub use vvrkhs_solvers::shard::{Shards, merge};

use crate::engine::RiskPass;

/// One shard's answer to a request of any estimator. `first_row` is the number of rows in earlier
/// shards.
pub fn answer(
    request: &[u8],
    shard: Data<'_>,
    first_row: usize,
    context: &Context<'_>,
) -> Result<Vec<u8>> {
    RiskPass::respond(request, shard, first_row, context)
        .unwrap_or_else(|| vvrkhs_solvers::shard::answer(request, shard, first_row, context))
}
