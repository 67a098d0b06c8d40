//! Classifiers to and from their stored forms. Reading validates them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Calibration, Classifier};
use vvrkhs_solvers::stored::Softmax;

use super::{v1, v2, v3};
use crate::classes::CostModel;
use crate::classes::model::{Fitted, Link, probability};
use crate::multi_class::{self, MultiClassModel};
use crate::share::Grid;

/// The scores at which a monotone classifier of format 2 has its probabilities put in order.
const MONOTONE_SCORES: usize = 2049;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredClasses {
    #[serde(skip_serializing)]
    V1(v1::Classes),
    #[serde(skip_serializing)]
    V2(v2::Classes),
    V3(v3::Classes),
}

impl Serialize for CostModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fitted { raw, link, classes, calibration, held_out: _ } = (*self.0).clone();
        let link = match link {
            Link::Share(grid) => v3::Link::Share(grid.into()),
            Link::Probit => v3::Link::Probit,
            Link::Table(table) => v3::Link::Table(table),
        };
        StoredClasses::V3(v3::Classes { raw, link, classes: classes.map(Into::into), calibration })
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CostModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fitted = match StoredClasses::deserialize(deserializer)? {
            StoredClasses::V1(stored) => migrated(stored, None),
            StoredClasses::V2(v2::Classes {
                classes,
                correction: [positive, negative, offset],
            }) => {
                let (line, slopes) = (vec![-1.0, 0.0], vec![negative, positive]);
                migrated(
                    classes,
                    Some(Calibration {
                        knots: line.clone(),
                        heights: line,
                        slopes,
                        offsets: vec![0.0, offset],
                    }),
                )
            }
            StoredClasses::V3(v3::Classes { raw, link, classes, calibration }) => {
                let link = match link {
                    v3::Link::Share(grid) => Link::Share(grid.into()),
                    v3::Link::Probit => Link::Probit,
                    v3::Link::Table(table) => Link::Table(table),
                };
                Ok(Fitted {
                    raw,
                    link,
                    classes: classes.map(Into::into),
                    calibration,
                    held_out: None,
                })
            }
        };
        fitted
            .and_then(|fitted| fitted.validate().map(|()| Self(fitted.into())))
            .map_err(de::Error::custom)
    }
}

/// Format 2 fitted a task on the score. Where that is monotone, the shares are sorted so that the probability is too.
fn migrated(
    v1::Classes { raw, grid, classes }: v1::Classes,
    calibration: Option<Calibration>,
) -> Result<Fitted> {
    let (surface, grid) = (&*raw.0, Grid::from(grid));
    grid.validate()?;
    let is_monotone = |classifier: &Classifier| {
        classifier.process().held(&Matrix::zeros(0, raw.columns())).is_some()
    };
    let link = if surface.score().is_some_and(is_monotone) {
        let scores =
            stats::evenly(-Classifier::MOST_SCORE, Classifier::MOST_SCORE, MONOTONE_SCORES);
        let mut shares =
            grid.of_coordinates(surface, &surface.past_score((&scores).into())?, |_, h, _| {
                probability(&grid, h)
            })?;
        shares.sort_by(f64::total_cmp);
        Link::Table([scores, shares])
    } else {
        Link::Share(grid)
    };
    Ok(Fitted { raw, link, classes: classes.map(Into::into), calibration, held_out: None })
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMultiClass {
    #[serde(skip_serializing)]
    V2(Box<v2::MultiClass>),
    V3(Box<v3::MultiClass>),
}

impl Serialize for MultiClassModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let multi_class::model::Fitted { classifier, conformal, report, held_out: _ } =
            (*self.0).clone();
        StoredMultiClass::V3(Box::new(v3::MultiClass {
            classifier,
            conformal: conformal.map(Into::into),
            report,
        }))
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MultiClassModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let v3::MultiClass { classifier, conformal, report } =
            match StoredMultiClass::deserialize(deserializer)? {
                StoredMultiClass::V2(stored) => {
                    let v2::MultiClass {
                        process,
                        softmax,
                        usual_spread,
                        caution,
                        conformal,
                        report,
                    } = *stored;
                    let classifier = Softmax { process, softmax, usual_spread, caution }
                        .try_into()
                        .map_err(de::Error::custom)?;
                    v3::MultiClass { classifier, conformal: conformal.map(Into::into), report }
                }
                StoredMultiClass::V3(stored) => *stored,
            };
        let fitted = multi_class::model::Fitted {
            classifier,
            conformal: conformal.map(Into::into),
            report,
            held_out: None,
        };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}
