//! The parts of models, to and from their stored forms.

use vvrkhs_solvers::internal::TargetMap;

use super::{v1, v3};
use crate::conformal::Conformal;
use crate::engine::Basis;
use crate::level_sets::scorer::Scorer;
use crate::quantile::distribution::Knots;
use crate::share::{Grid, Scores};

/// Converts both ways between a part and a stored form that has the same fields. A field that only one
/// of them has fails to compile, and then the part needs a new format or conversions of its own.
macro_rules! same_fields {
    ($part:ident { $($field:ident),+ } $(, $cache:ident)?) => {
        impl From<$part> for v1::$part {
            fn from($part { $($field),+ $(, $cache: _)? }: $part) -> Self {
                Self { $($field: $field.into()),+ }
            }
        }

        impl From<v1::$part> for $part {
            fn from(v1::$part { $($field),+ }: v1::$part) -> Self {
                Self { $($field: $field.into()),+ $(, $cache: Default::default())? }
            }
        }
    };
}

same_fields!(Basis { kernel, anchors, combinations, error });
same_fields!(TargetMap { warp, centre, unit });
same_fields!(Knots { scores, levels });
same_fields!(Conformal { scores, counts }, within);
same_fields!(Grid { points, ends }, slice);
same_fields!(Scores { values, shares });
same_fields!(Scorer { grid, floor, landmarks, spreads });

impl From<Conformal> for v3::Conformal {
    fn from(mut all: Conformal) -> Self {
        let part = |(value, part): (f64, Conformal)| {
            (Some(value).filter(|value| !value.is_nan()), part.into())
        };
        let within = all
            .within
            .take()
            .map(|(column, parts)| (column, parts.into_iter().map(part).collect()));
        Self { all: all.into(), within }
    }
}

impl From<v3::Conformal> for Conformal {
    fn from(v3::Conformal { all, within }: v3::Conformal) -> Self {
        let part = |(value, part): (Option<f64>, v1::Conformal)| {
            (value.unwrap_or(f64::NAN.abs()), part.into())
        };
        Self {
            within: within.map(|(column, parts)| (column, parts.into_iter().map(part).collect())),
            ..all.into()
        }
    }
}

impl From<v1::Conformal> for v3::Conformal {
    fn from(all: v1::Conformal) -> Self {
        Self { all, within: None }
    }
}
