//! An infinite task to and from its stored forms. Reading validates it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use vvrkhs_solvers::internal::Classifier;

use super::{v1, v2, v3};
use crate::engine::{Score, Surface, TaskModel};
use crate::level_sets::geometry::Geometry;
use crate::level_sets::isolation::{Crowd, Isolation};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    V1(v1::Task),
    #[serde(skip_serializing)]
    V2(Box<v2::Task>),
    V2Isolated(Box<v2::IsolatedTask>),
    V3(v3::Task),
}

impl Serialize for TaskModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Surface {
            score: _,
            map,
            coefficients,
            basis,
            bias,
            anchors,
            target,
            report,
            features: _,
        } = (*self.0).clone();
        let bias = bias.map(|(basis, coefficients)| (basis.into(), coefficients));
        let task = v1::Task {
            map,
            coefficients,
            basis: basis.into(),
            bias,
            anchors,
            target: target.into(),
            report,
        };
        let stored =
            match (self.0.score::<Classifier>().cloned(), self.0.score::<Isolation>().cloned()) {
                (None, None) => Stored::V1(task),
                (Some(score), _) => Stored::V3(v3::Task { score, task }),
                (_, Some(Isolation { crowd, own_rows, closeness, kernel })) => {
                    let Crowd { geometry, points, counts, ranks, distances: _ } = (*crowd).clone();
                    let (
                        Geometry { centres, scales, softness, relations, usual, slack },
                        closeness,
                    ) = (geometry, closeness.into());
                    Stored::V2Isolated(Box::new(v2::IsolatedTask {
                        centres,
                        scales,
                        softness,
                        relations,
                        usual,
                        slack,
                        points,
                        counts,
                        ranks,
                        own_rows,
                        closeness,
                        kernel,
                        task,
                    }))
                }
            };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TaskModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (score, stored): (Option<Arc<dyn Score>>, _) = match Stored::deserialize(deserializer)?
        {
            Stored::V1(task) => (None, task),
            Stored::V2(stored) => (
                Some(Arc::new(Classifier::try_from(stored.score).map_err(de::Error::custom)?)),
                stored.task,
            ),
            Stored::V3(v3::Task { score, task }) => (Some(Arc::new(score)), task),
            Stored::V2Isolated(stored) => {
                let v2::IsolatedTask {
                    centres,
                    scales,
                    softness,
                    relations,
                    usual,
                    slack,
                    points,
                    counts,
                    ranks,
                    own_rows,
                    closeness,
                    kernel,
                    task,
                } = *stored;
                let geometry = Geometry { centres, scales, softness, relations, usual, slack };
                let crowd =
                    Crowd { geometry, points, counts, ranks, distances: Default::default() }.into();
                let isolation = Isolation { crowd, own_rows, closeness: closeness.into(), kernel };
                isolation.validate().map_err(de::Error::custom)?;
                (Some(Arc::new(isolation)), task)
            }
        };
        let v1::Task { map, coefficients, basis, bias, anchors, target, report } = stored;
        let bias = bias.map(|(basis, coefficients)| (basis.into(), coefficients));
        let fitted = Surface {
            score,
            map,
            coefficients,
            basis: basis.into(),
            bias,
            anchors,
            target: target.into(),
            report,
            features: Default::default(),
        };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}
