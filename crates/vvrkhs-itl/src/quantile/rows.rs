//! From inputs to the distribution at each.

use std::ops::Range;

use vvrkhs_kernels::internal::{check, linalg, parallel};
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Estimates, TargetMap};

use super::model::{Fitted, QuantileModel};
use super::order::Order;
use super::row::Row;
use crate::engine::Slice;

/// So many curves are made at a time, which bounds the memory beyond the result.
const BATCH: usize = 65_536;

/// The bases at the knots, and the values there of a normal distribution.
pub(crate) struct AtKnots {
    slice: Slice,
    normal: Vec<f64>,
}

/// What the first stage says of some rows, and the second stage's coordinates: for each row, those of each of its curves.
struct Stages {
    first: Option<Estimates>,
    coordinates: Matrix,
}

impl Fitted {
    fn curves_in_a_row(&self) -> usize {
        self.order.as_ref().map_or(1, |order| order.centres.len())
    }

    fn stages(&self, mut inputs: Matrix, rows: Range<usize>) -> Result<Stages> {
        let (surface, each) = (&*self.raw.0, self.curves_in_a_row());
        let Some(stage) = &self.first_stage else {
            return Ok(Stages { first: None, coordinates: surface.coordinates(inputs.view())? });
        };
        let first = self
            .known
            .as_ref()
            .map_or_else(|| stage.at(inputs.view()), |known| Ok(known.estimates.select(rows)))?;
        let mut extras = stage.own().extras(inputs.view(), &first)?;
        if let Some((order, held)) = self.order.as_ref().zip(stage.own().held(&inputs)) {
            let repeated = Vec::from_iter((0..inputs.rows() * each).map(|k| k / each));
            inputs = held.select_rows(&repeated);
            extras = extras.select_rows(&repeated).mapped(|k, column, value| {
                if column == 0 { order.centres[k % each] } else { value }
            });
        }
        if surface.map.columns() > inputs.cols() {
            inputs = linalg::beside(&inputs, &extras);
        }
        Ok(Stages { first: Some(first), coordinates: surface.coordinates(inputs.view())? })
    }

    /// A row's values at the order's knots, on the scale of the mapped target, from its `curves` at the order's centres.
    fn in_order(
        &self,
        order: &Order,
        curves: &mut [f64],
        centre: f64,
        [shift, spread]: [f64; 2],
    ) -> Vec<f64> {
        let widened =
            |(values, fixed): (&mut [f64], &f64)| {
                let curve = self.knots.rearrange(values);
                Vec::from_iter(
                    order.knots.scores.iter().map(|&score| {
                        fixed + shift + spread * curve.at(self.knots.position(score))
                    }),
                )
            };
        order.curve(
            &Vec::from_iter(
                curves.chunks_mut(self.knots.scores.len()).zip(&order.centres).map(widened),
            ),
            centre,
        )
    }
}

impl QuantileModel {
    /// `width` numbers for each row, from `answer(index, distribution, out)`.
    pub(super) fn for_each(
        &self,
        x: MatrixView<'_>,
        width: usize,
        answer: impl Fn(usize, &Row<'_>, &mut [f64]) + Sync,
    ) -> Result<Matrix> {
        let (model, surface) = (&*self.0, &*self.0.raw.0);
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel().check_inputs("x", x)?;
        check::count("the size of the result", x.rows().saturating_mul(width), 0, 1 << 31)?;
        let AtKnots { slice, normal } = model.at_knots.get(|| {
            let normal =
                model.knots.levels.iter().map(|&level| model.functional.of_normal(level)).collect();
            Ok(AtKnots { slice: surface.slice((&model.knots.levels).into())?, normal })
        })?;
        let (target, each) = (
            model.first_stage.as_ref().map_or(TargetMap::IDENTITY, |stage| stage.own().target()),
            model.curves_in_a_row(),
        );
        let (inverse, mut result) = (target.inverse(), Matrix::zeros(x.rows(), width));
        for (batch, out) in parallel::blocks(x.rows(), BATCH / each)
            .zip(result.as_mut_slice().chunks_mut(BATCH / each * width.max(1)))
        {
            let inputs = x.copy_rows(batch.clone());
            let shares = match model.known.as_ref().and_then(|known| known.shares.as_ref()) {
                Some(shares) => shares.view().copy_rows(batch.clone()),
                None => model.masses.at(inputs.view())?,
            };
            let Stages { first, coordinates } = model.stages(inputs, batch.clone())?;
            parallel::for_rows(out, width, 256, |(): &mut (), rows, out| {
                let mut values =
                    slice.values(&coordinates.view().copy_rows(rows.start * each..rows.end * each));
                for ((i, values), out) in rows
                    .zip(values.as_mut_slice().chunks_mut(each * normal.len()))
                    .zip(out.chunks_mut(width))
                {
                    let (centre, spread, novelty) =
                        first.as_ref().map_or((0.0, 1.0, 0.0), |found| {
                            (found.means[i], found.spreads[i], found.novelties[i])
                        });
                    let TargetMap { centre: shift, unit, .. } = surface.target;
                    // The residuals' shape is that of familiar rows. What the mean does not know is normal.
                    for (value, score) in values.iter_mut().zip(normal.iter().cycle()) {
                        *value += novelty * ((score - shift) / unit - *value);
                    }
                    let mut ordered;
                    let (curve, centre, spread) = match &model.order {
                        None => {
                            (model.knots.rearrange(values), centre + spread * shift, spread * unit)
                        }
                        Some(order) => {
                            ordered = model.in_order(
                                order,
                                values,
                                centre,
                                [spread * shift, spread * unit],
                            );
                            (order.knots.rearrange(&mut ordered), 0.0, 1.0)
                        }
                    };
                    answer(
                        batch.start + i,
                        &Row {
                            model,
                            shares: shares.row(i),
                            curve,
                            centre,
                            spread,
                            target,
                            inverse: &inverse,
                        },
                        out,
                    );
                }
            });
        }
        check::computed("the prediction", result.as_slice())?;
        Ok(result)
    }
}
