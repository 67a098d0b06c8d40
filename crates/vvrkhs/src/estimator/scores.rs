//! The scores of a whole model on observed rows.

use serde::Serialize;

use crate::itl::SurvivalScore;
use crate::score::{
    DecisionScore, LevelSetScore, MultiClassScore, ProbabilityScore, QuantileScore,
    RegressionScore, SetScore, TailScore,
};

/// The edges at which a score counts rare outcomes.
pub(super) const TAILS: [f64; 4] = [0.001, 0.01, 0.99, 0.999];

/// What [`Model::score`](crate::Model::score) finds.
#[derive(Clone, Debug)]
pub struct Score {
    /// The scores.
    pub figures: Figures,
    /// What a certificate would be about, if the model has a target.
    pub losses: Option<RowLosses>,
}

/// A loss in each row.
#[derive(Clone, Debug)]
pub struct RowLosses {
    /// Which loss.
    pub name: &'static str,
    /// Its values.
    pub values: Vec<f64>,
}

/// The scores of each kind of model. They serialise with the keys of `vvrkhs score --json`.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the fields are named as the scores that they hold")]
pub enum Figures {
    Regression {
        targets: Vec<Named<RegressionScore>>,
        /// For each task, if a column names the tasks.
        #[serde(skip_serializing_if = "Option::is_none")]
        tasks: Option<Vec<Named<RegressionScore>>>,
    },
    Quantiles {
        #[serde(flatten)]
        score: QuantileScore,
        crps: f64,
        tails: Vec<TailScore>,
    },
    Classes {
        #[serde(flatten)]
        score: ProbabilityScore,
        accuracy: f64,
        decisions: Vec<DecisionScore>,
        tails: Vec<TailScore>,
    },
    LevelSets(LevelSetScore),
    Survival(SurvivalScore),
    Expectiles {
        loss: f64,
        levels: Vec<ExpectileScore>,
    },
    JointQuantiles {
        targets: Vec<Named<Figures>>,
        energy_score: f64,
    },
    MultiClass {
        #[serde(flatten)]
        score: MultiClassScore,
        /// If the model was calibrated.
        sets: Vec<SetScore>,
    },
}

/// The scores of one target or task.
#[derive(Clone, Debug, Serialize)]
pub struct Named<T> {
    /// The target or task.
    pub name: String,
    /// Its scores.
    #[serde(flatten)]
    pub score: T,
}

/// The scores of one expectile.
#[derive(Clone, Debug, Serialize)]
pub struct ExpectileScore {
    /// θ.
    pub level: f64,
    /// The mean asymmetric squared error.
    pub loss: f64,
    /// The share of the absolute error that lies below it, which is θ for the true expectile.
    pub share_below: f64,
}
