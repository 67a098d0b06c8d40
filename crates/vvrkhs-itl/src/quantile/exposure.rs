//! The quantile model of counts and totals over an exposure.

use std::sync::Arc;

use vvrkhs_kernels::{Context, Result};
use vvrkhs_solvers::internal::{Holdout, MeansFit, TrainingSet};

use super::first_stage::FirstStage;
use super::held_out::Margin;
use super::masses::Masses;
use super::model::{Fitted, Law, QuantileModel};
use super::settings::QuantileRegression;
use super::support::Support;
use crate::totals::Totals;

impl QuantileRegression {
    /// The ridge's means, and a distribution about each.
    pub(super) fn fit_totals(
        &self,
        rows: &TrainingSet<'_>,
        holdout: &Holdout,
        context: &Context<'_>,
    ) -> Result<Vec<Margin>> {
        let seed = self.shared.seed_or_default();
        let MeansFit { tasks, fit, balances, .. } =
            MeansFit::new(rows, (&self.shared.directions(), seed), holdout, false, context)?;
        let (joint, mut margins) = (Arc::new(fit.joint), Vec::new());
        for (task, (balance, held_out)) in balances.into_iter().zip(fit.held_out).enumerate() {
            context.step("fitting each target's distribution", task, Some(tasks.len()))?;
            let (stage, rows) = (FirstStage { joint: joint.clone(), task }, &tasks[task].rows);
            let fitted = Fitted {
                law: Law::Totals(Totals::fit(rows, (stage.own(), balance), &held_out, seed)?),
                first_stage: Some(stage),
                known: None,
                masses: Masses::default(),
                support: Support::stated([self.lower_bound, self.upper_bound]),
                conformal: None,
                order: None,
                held_out: None,
            };
            let totals = rows.sample.clone().into_totals();
            let margin = Margin {
                model: QuantileModel(fitted.into()),
                left_out: Some((totals.clone(), held_out)),
                labelled: None,
            };
            margins.push(margin.with_report(self, &totals, holdout)?);
        }
        Ok(margins)
    }
}
