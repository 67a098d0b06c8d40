//! From inputs to the distribution at each.

use std::ops::Range;

use vvrkhs_kernels::internal::{check, parallel, stats};
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Estimates, TargetMap};

use super::curves::Curves;
use super::model::{Fitted, Law, QuantileModel};
use super::order::Order;
use super::row::{Mapped, Row};
use crate::shape::density::{Density, Location};
use crate::shape::model::{Shape, location};
use crate::totals::Total;

/// So many curves are made at a time, which bounds the memory beyond the result.
const BATCH: usize = 65_536;

/// The first stage's predictions of some rows, and the second stage's coordinates: for each row, those of each of its curves.
struct Stages {
    first: Option<Estimates>,
    coordinates: Matrix,
    /// In place of those, over an exposure.
    totals: Vec<Total>,
}

/// Takes a row's place in its batch, its distribution, and the map of its target.
type Visit<'a> = &'a mut dyn FnMut(usize, Mapped<'_>, TargetMap);

impl Fitted {
    fn curves_in_a_row(&self) -> usize {
        self.order.as_ref().map_or(1, |order| order.centres.len())
    }

    fn target(&self) -> TargetMap {
        self.first_stage.as_ref().map_or(TargetMap::IDENTITY, |stage| stage.own().target())
    }

    fn stages(&self, mut inputs: Matrix, rows: Range<usize>) -> Result<Stages> {
        let (mut first, mut extras) = (None, Matrix::zeros(inputs.rows(), 0));
        if let Some(stage) = &self.first_stage {
            let known = self.known.as_ref().map(|known| Ok(known.estimates.select(rows)));
            let mut estimates = known.unwrap_or_else(|| stage.at(inputs.view()))?;
            if let Law::Totals(totals) = &self.law {
                let held =
                    stage.own().held(&inputs).map(|held| stage.at(held.view())).transpose()?;
                let totals = totals.at(
                    stage.own(),
                    &inputs,
                    [&estimates, held.as_ref().unwrap_or(&estimates)],
                )?;
                return Ok(Stages { first: None, coordinates: extras, totals });
            }
            let held = self.order.as_ref().and_then(|_| stage.own().held(&inputs));
            if let Law::Shaped(shaped) = &self.law {
                estimates = shaped.widths.apply(held.as_ref().unwrap_or(&inputs), estimates);
            }
            extras = stage.own().extras(inputs.view(), &estimates)?;
            if let Some((order, held)) = self.order.as_ref().zip(held) {
                let each = self.curves_in_a_row();
                let repeated = Vec::from_iter((0..inputs.rows() * each).map(|k| k / each));
                inputs = held.select_rows(&repeated);
                extras = extras.select_rows(&repeated).mapped(|k, column, value| {
                    if column == 0 { order.centres[k % each] } else { value }
                });
            }
            first = Some(estimates);
        }
        let coordinates = match &self.law {
            Law::Shaped(shaped) => shaped.shape.weights(&inputs, &extras)?,
            Law::Curves(curves) => curves.coordinates(&inputs, &extras)?,
            Law::Totals(_) => unreachable!("totals are validated to have a first stage"),
        };
        Ok(Stages { first, coordinates, totals: Vec::new() })
    }

    fn visit_shapes(
        &self,
        shape: &Shape,
        first: &Estimates,
        weights: &Matrix,
        rows: Range<usize>,
        visit: Visit<'_>,
    ) {
        let (each, mut density) = (self.curves_in_a_row(), Density::default());
        let novelties =
            Vec::from_iter((rows.start * each..rows.end * each).map(|k| first.novelties[k / each]));
        let levels =
            self.order.iter().flat_map(|order| &order.knots.scores).map(|&z| stats::normal_cdf(z));
        let (levels, mut tilts) = (Vec::from_iter(levels), shape.tilt.at(weights, &novelties));
        let width = tilts.cols();
        for (i, tilts) in rows.zip(tilts.as_mut_slice().chunks_mut(each * width)) {
            let (location, target) =
                (location(first, i), shape.target(self.target(), first.means[i]));
            let Some(order) = &self.order else {
                density.set(&shape.cells, location, tilts);
                visit(i, Mapped::Density(&density), target);
                continue;
            };
            let at_centre = |(tilts, &centre): (&mut [f64], &f64)| {
                density.set(&shape.cells, Location { centre, ..location }, tilts);
                levels.iter().map(|&level| density.quantile(level)).collect()
            };
            let at_centres =
                Vec::from_iter(tilts.chunks_mut(width).zip(&order.centres).map(at_centre));
            order.visit(&at_centres, location.centre, |mapped| visit(i, mapped, target));
        }
    }

    fn visit_curves(
        &self,
        curves: &Curves,
        first: Option<&Estimates>,
        coordinates: &Matrix,
        rows: Range<usize>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (at_knots, Curves { knots, raw, .. }, target) =
            (curves.at_knots()?, curves, self.target());
        let (mut values, width) = (at_knots.slice.values(coordinates), knots.scores.len());
        for (i, values) in
            rows.zip(values.as_mut_slice().chunks_mut(self.curves_in_a_row() * width))
        {
            let (centre, spread, novelty) = first.map_or((0.0, 1.0, 0.0), |found| {
                (found.means[i], found.spreads[i], found.novelties[i])
            });
            at_knots.fade(values, novelty, raw.0.target);
            let (shift, spread) = (spread * raw.0.target.centre, spread * raw.0.target.unit);
            let Some(order) = &self.order else {
                visit(
                    i,
                    Mapped::Curve {
                        curve: knots.rearrange(values),
                        centre: centre + shift,
                        spread,
                    },
                    target,
                );
                continue;
            };
            let at_centre = |(values, fixed): (&mut [f64], &f64)| {
                let curve = knots.rearrange(values);
                order
                    .knots
                    .scores
                    .iter()
                    .map(|&score| fixed + shift + spread * curve.at(knots.position(score)))
                    .collect()
            };
            let at_centres =
                Vec::from_iter(values.chunks_mut(width).zip(&order.centres).map(at_centre));
            order.visit(&at_centres, centre, |mapped| visit(i, mapped, target));
        }
        Ok(())
    }
}

impl Order {
    fn visit(&self, at_centres: &[Vec<f64>], centre: f64, visit: impl FnOnce(Mapped<'_>)) {
        let mut values = self.curve(at_centres, centre);
        visit(Mapped::Curve { curve: self.knots.rearrange(&mut values), centre: 0.0, spread: 1.0 });
    }
}

impl QuantileModel {
    /// `width` numbers for each row, from `answer(index, distribution, out)`.
    pub(crate) fn for_each(
        &self,
        x: MatrixView<'_>,
        width: usize,
        answer: impl Fn(usize, &Row<'_>, &mut [f64]) + Sync,
    ) -> Result<Matrix> {
        let (model, each) = (&*self.0, self.0.curves_in_a_row());
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel().check_inputs("x", x)?;
        check::count("the size of the result", x.rows().saturating_mul(width), 0, 1 << 31)?;
        model.law.curves().map(Curves::at_knots).transpose()?;
        let mut result = Matrix::zeros(x.rows(), width);
        for (batch, out) in parallel::blocks(x.rows(), BATCH / each)
            .zip(result.as_mut_slice().chunks_mut(BATCH / each * width.max(1)))
        {
            let inputs = x.copy_rows(batch.clone());
            let shares = match model.known.as_ref().and_then(|known| known.shares.as_ref()) {
                Some(shares) => shares.view().copy_rows(batch.clone()),
                None => model.masses.at(inputs.view())?,
            };
            let Stages { first, coordinates, totals } = model.stages(inputs, batch.clone())?;
            parallel::for_rows(out, width, 256, |(): &mut (), rows, out| {
                let (coordinates, start) =
                    (coordinates.view().copy_rows(rows.start * each..rows.end * each), rows.start);
                let visit: Visit<'_> = &mut |i, mapped, target| {
                    let row = Row {
                        model,
                        conformal: model.conformal.as_ref().map(|all| all.at(x, batch.start + i)),
                        shares: shares.row(i),
                        mapped,
                        target,
                        inverse: &target.inverse(),
                    };
                    answer(batch.start + i, &row, &mut out[(i - start) * width..][..width]);
                };
                match (&model.law, &first) {
                    (Law::Shaped(shaped), Some(first)) => {
                        model.visit_shapes(&shaped.shape, first, &coordinates, rows, visit)
                    }
                    (Law::Totals(_), _) => {
                        rows.for_each(|i| visit(i, Mapped::Total(totals[i]), TargetMap::IDENTITY))
                    }
                    (Law::Shaped(_), None) => {
                        unreachable!("a shape is validated to have a first stage")
                    }
                    (Law::Curves(curves), first) => model
                        .visit_curves(curves, first.as_ref(), &coordinates, rows, visit)
                        .expect("its knots are ready"),
                }
            });
        }
        check::computed("the prediction", result.as_slice())?;
        Ok(result)
    }
}
