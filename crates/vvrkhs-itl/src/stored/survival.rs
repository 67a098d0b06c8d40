//! A survival model to and from its stored form. Reading validates it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use vvrkhs_solvers::internal::Times;

use super::v3;
use crate::survival::SurvivalModel;
use crate::survival::model::Fitted;
use crate::survival::timeline::Timeline;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    V3Survival(v3::Survival),
}

impl Serialize for SurvivalModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fitted {
            scores, timeline: Timeline { knots, ended, is_whole, deciles }, times, ..
        } = (*self.0).clone();
        let Times { late_entry, intervals } = times;
        Stored::V3Survival(v3::Survival {
            scores,
            knots,
            ended,
            is_whole,
            deciles,
            late_entry,
            intervals,
        })
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SurvivalModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::V3Survival(stored) = Stored::deserialize(deserializer)?;
        let v3::Survival { scores, knots, ended, is_whole, deciles, late_entry, intervals } =
            stored;
        let timeline = Timeline { knots, ended, is_whole, deciles };
        timeline.validate().map_err(de::Error::custom)?;
        Ok(Self(
            Fitted { scores, timeline, times: Times { late_entry, intervals }, held_out: None }
                .into(),
        ))
    }
}
