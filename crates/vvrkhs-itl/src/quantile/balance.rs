//! Makes the training rows' means add up to their targets, by a tilt in proportion to the target. The likelihood counts
//! rows, and so hardly heeds the few large values that decide a total.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Estimates, Sample, TargetMap, TrainingSet};

use super::first_stage::FirstStage;
use super::masses::Masses;
use super::shaped::Shaped;
use crate::defaults::quantile::{
    BALANCE_PRIOR, BALANCE_ROWS, BALANCE_STEPS, BALANCE_TOLERANCE, GROSS,
};
use crate::defaults::shape::ROWS;
use crate::frozen::SCORE_CELLS;
use crate::shape::density::Density;
use crate::shape::model::{extended, familiarity, location};

pub(super) struct Balance {
    /// The first is of rows that are not at the mass, answered anew.
    parts: Vec<Part>,
    mass: Option<f64>,
    target: TargetMap,
}

/// A random part of some rows, which stands for them all.
struct Part {
    /// With any constrained columns held still.
    x: Matrix,
    y: Vec<f64>,
    counts: Vec<f64>,
    estimates: Estimates,
    /// Each row's probability of not being at the mass.
    shares: Vec<f64>,
}

impl Balance {
    pub(super) fn new(
        first: &FirstStage,
        masses: &Masses,
        (rest, left_out): (&TrainingSet<'_>, &Estimates),
        at_mass: &Sample,
        seed: u64,
    ) -> Result<Self> {
        let part = |all: &Sample, rows: &[usize], factor: f64, known: Option<&Estimates>| {
            let (Sample { x, y, .. }, weights) = (all.select(rows), all.distribution_weights());
            let known = known.map(|known| Ok(known.select(rows.iter().copied())));
            Ok(Part {
                estimates: known.unwrap_or_else(|| first.at(x.view()))?,
                shares: masses.at(x.view())?.column(masses.0.len()),
                counts: rows.iter().map(|&row| factor * weights[row] / rest.unit).collect(),
                x: first.own().held(&x).unwrap_or(x),
                y: y.into_vec(),
            })
        };
        let draw = |all: &Sample, most: usize| {
            let mut rows = Random::new(seed).permutation(all.rows());
            rows.truncate(most);
            (all.rows() as f64 / rows.len() as f64, rows)
        };
        let ((factor, of_rest), (of_each, of_mass)) =
            (draw(&rest.sample, ROWS), draw(at_mass, BALANCE_ROWS));
        let (anew, others) = of_rest.split_at(of_rest.len().min(BALANCE_ROWS));
        let parts = [
            (&rest.sample, anew, factor, None),
            (&rest.sample, others, factor, Some(left_out)),
            (at_mass, &of_mass[..], of_each, None),
        ];
        let parts = parts.into_iter().filter(|(_, rows, ..)| !rows.is_empty());
        Ok(Self {
            parts: parts
                .map(|(all, rows, factor, known)| part(all, rows, factor, known))
                .collect::<Result<_>>()?,
            mass: masses.0.first().map(|mass| mass.value),
            target: extended(first.own().target(), 0.0),
        })
    }

    /// By Newton's method on the tilt's slope.
    pub(super) fn apply(mut self, Shaped { widths, shape, .. }: &mut Shaped) -> Result<()> {
        let (Part { y, counts, .. }, inverse) = (&self.parts[0], self.target.inverse());
        let (sorted, cells) = (Sorted::new(y, counts), &shape.cells);
        let [low, high] = [0.002, 0.998].map(|level| sorted.quantile(level));
        let (mean, deviation) =
            stats::moments(&Vec::from_iter(y.iter().map(|y| y.clamp(low, high))), counts);
        if low == high || deviation == 0.0 {
            return Ok(());
        }
        let height = |cell: usize| {
            let [from, to] =
                [cell.max(1) - 1, cell.min(cells.count() - 2)].map(|k| cells.thresholds[k]);
            (cells.value(from.midpoint(to), &inverse).clamp(low, high) - mean) / deviation
        };
        let (heights, mut slope, mut weights) =
            (Vec::from_iter((0..cells.count()).map(height)), 0.0, Vec::new());
        for part in &mut self.parts {
            part.estimates = widths.apply(&part.x, part.estimates.clone());
            weights.push(shape.weights(&part.x, &part.estimates.extras())?);
        }
        let total: f64 = self.parts.iter().flat_map(|part| &part.counts).sum();
        for _ in 0..BALANCE_STEPS {
            // What the means lack, and how fast they gain it with the slope.
            let mut sums = [0.0; 2];
            for (Part { y, counts, estimates, shares, .. }, weights) in
                self.parts.iter().zip(&weights)
            {
                let found = parallel::fold(
                    y.len(),
                    256,
                    || [0.0; 2],
                    |[lack, rate], rows| {
                        let (mut tilts, mut density) =
                            (shape.tilts(weights, estimates, rows.clone()), Density::default());
                        for (k, i) in rows.enumerate() {
                            density.set(&shape.cells, location(estimates, i), tilts.row_mut(k));
                            let level = density.cdf(self.target.forward(y[i]));
                            if level.min(1.0 - level) < GROSS / total && self.mass != Some(y[i]) {
                                continue;
                            }
                            let mut moments = [0.0; 3];
                            for (mapped, chance) in density.nodes() {
                                let miss = shape.cells.value(mapped, &inverse) - y[i];
                                let height = heights[shape.cells.of(mapped)];
                                linalg::add_scaled(
                                    &mut moments,
                                    chance,
                                    &[miss, height, miss * height],
                                );
                            }
                            let of_mass =
                                self.mass.map_or(0.0, |mass| (1.0 - shares[i]) * (mass - y[i]));
                            let covariance = (moments[2] - moments[0] * moments[1]).max(0.0);
                            *lack -= counts[i] * (shares[i] * moments[0] + of_mass);
                            *rate += counts[i]
                                * shares[i]
                                * familiarity(estimates.novelties[i])
                                * covariance;
                        }
                        Ok(())
                    },
                )?;
                found
                    .iter()
                    .for_each(|found| linalg::add_scaled(&mut sums, 1.0 / deviation, found));
            }
            let ([lack, rate], precision, most) =
                (sums, BALANCE_PRIOR.powi(-2), deviation / (high - low));
            let step = ((lack - precision * slope) / (rate + precision)).clamp(-most, most);
            linalg::add_scaled(&mut shape.tilt.shared[SCORE_CELLS..], step, &heights);
            slope += step;
            if step.abs() < BALANCE_TOLERANCE {
                break;
            }
        }
        Ok(())
    }
}
