//! From settings and rows to a model of one kind or the other.

use vvrkhs_kernels::{Context, MatrixView, Result};

use super::model::RidgeModel;
use super::settings::MultiTaskRidge;
use super::{network, process};
use crate::rows::{Data, Shards, TrainingSet};

impl MultiTaskRidge {
    /// Fits one column of `y` for each task. NaN marks a missing output.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<RidgeModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights, groups or tasks, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<RidgeModel> {
        context.run(|| self.fit_rows(&self.intake().read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<RidgeModel> {
        context.run(|| self.fit_rows(&self.intake().read_shards(shards, context)?, context))
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<RidgeModel> {
        let is_process = self.takes_processes(rows.tasks());
        self.directions().require_process(is_process)?;
        self.validate(self.network().tasks(rows))?;
        if is_process {
            process::fit(self, rows, context)
        } else {
            network::fit(self, rows, context)
        }
    }
}
