//! The parts of models, to and from their stored forms.

use vvrkhs_solvers::internal::TargetMap;

use super::v1;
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
same_fields!(Conformal { scores, counts });
same_fields!(Grid { points, ends }, slice);
same_fields!(Scores { values, shares });
same_fields!(Scorer { grid, floor, landmarks, spreads });
