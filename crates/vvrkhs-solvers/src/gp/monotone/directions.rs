//! Which columns an answer must rise or fall with.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{ColumnKind, Error, Result};

use crate::rows::Sample;

/// Each column, with 1 if the answer rises with it and −1 if it falls.
#[derive(Debug, Clone, Default)]
pub struct Directions(pub(super) Vec<(usize, f64)>);

impl Directions {
    pub fn new(increasing: Option<&[usize]>, decreasing: Option<&[usize]>) -> Self {
        let signed = |columns: Option<&[usize]>, sign| {
            Vec::from_iter(columns.into_iter().flatten().map(|&column| (column, sign)))
        };
        let mut all = [signed(increasing, 1.0), signed(decreasing, -1.0)].concat();
        all.sort_by_key(|direction| direction.0);
        all.dedup();
        Self(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn constrains(&self, column: usize) -> bool {
        self.0.iter().any(|direction| direction.0 == column)
    }

    /// Refuses any, unless the fit has the process that keeps them.
    pub fn require_process(&self, has_process: bool) -> Result<()> {
        if has_process || self.is_empty() {
            return Ok(());
        }
        let reason = "increasing and decreasing columns need the default model, so no kernel, λ or route can be set beside them";
        Err(Error::Unsupported(reason.into()))
    }

    pub(crate) fn check(&self, sample: &Sample) -> Result<()> {
        const NAME: &str = "an increasing or decreasing column";
        for (k, &(column, _)) in self.0.iter().enumerate() {
            check::require(column < sample.x.cols(), NAME, column, "x has no such column")?;
            check::require(k == 0 || self.0[k - 1].0 != column, NAME, column, "it cannot be both")?;
            check::require(sample.exposure != Some(column), NAME, column, "it is the exposure")?;
            let is_ordered = sample.kind(column) != ColumnKind::Category
                || !sample.x.column(column).iter().any(|&code| code > 1.0);
            check::require(is_ordered, NAME, column, "more than two categories have no order")?;
        }
        Ok(())
    }
}
