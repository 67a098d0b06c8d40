//! Shapes and bins to and from their stored forms. The model that holds them validates them.

use super::v3;
use crate::quantile::bins::Bins;
use crate::shape::cells::{Bound, Cells};
use crate::shape::model::{Shape, Term, Tilt};

impl From<Shape> for v3::Shape {
    fn from(Shape { cells, tilt: Tilt { prior, shared, basis }, terms, centres }: Shape) -> Self {
        let Cells { thresholds, atoms, bounds, is_whole } = cells;
        let bounds = bounds.map(|bound| bound.map(|Bound { at, margin }| [at, margin]));
        let terms = terms
            .into_iter()
            .map(|term| (term.sees_inputs, term.map, term.coefficients, term.mean))
            .collect();
        Self { thresholds, atoms, bounds, is_whole, prior, shared, basis, terms, centres }
    }
}

impl From<v3::Shape> for Shape {
    fn from(stored: v3::Shape) -> Self {
        let v3::Shape { thresholds, atoms, bounds, is_whole, prior, shared, basis, terms, centres } =
            stored;
        let bounds = bounds.map(|bound| bound.map(|[at, margin]| Bound { at, margin }));
        let term = |(sees_inputs, map, coefficients, mean)| Term {
            sees_inputs,
            map,
            coefficients,
            mean,
            prepared: Default::default(),
        };
        Self {
            cells: Cells { thresholds, atoms, bounds, is_whole },
            tilt: Tilt { prior, shared, basis },
            terms: terms.into_iter().map(term).collect(),
            centres,
        }
    }
}

impl From<Bins> for v3::Bins {
    fn from(Bins { column, knots, is_ordered }: Bins) -> Self {
        Self { column, knots, is_ordered }
    }
}

impl From<v3::Bins> for Bins {
    fn from(v3::Bins { column, knots, is_ordered }: v3::Bins) -> Self {
        Self { column, knots, is_ordered }
    }
}
