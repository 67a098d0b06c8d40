//! The loss: minus the logarithm of the probability of a row's interval, given its entry.

use super::cells::Cells;
use super::density::{Location, exponentiate};

/// On the mapped scale.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Observation {
    /// The ends are equal for an exact value, and one is infinite for a censored one.
    pub(crate) within: [f64; 2],
    /// The row is in the data only because its value is above this.
    pub(crate) entry: f64,
}

/// A stretch over which h is constant, and its probability if h is 0.
#[derive(Clone, Copy)]
struct Piece {
    columns: [u16; 2],
    mass: f32,
}

pub(super) struct Likelihood {
    /// Those of the observation, and then those past the entry.
    pieces: Vec<Piece>,
    observed: usize,
}

impl Likelihood {
    pub(super) fn new(cells: &Cells, location: Location, observation: Observation) -> Self {
        let mut pieces = Vec::new();
        let mut add = |interval: [f64; 2]| {
            location.pieces(cells, interval, |columns, start, end| {
                // The one piece of an exact value has no width, and any constant serves for it.
                let mass = ((end.level - start.level) as f32).max(1e-30);
                pieces.push(Piece { columns: columns.map(|column| column as u16), mass });
            });
            pieces.len()
        };
        let observed = add(observation.within);
        add([observation.entry, f64::INFINITY]);
        pieces.shrink_to_fit();
        Self { pieces, observed }
    }

    /// Up to a constant. `tilts` is h in each cell, and is used up. The loss's slope in it is added to `slopes`: each
    /// cell's probability, less its share of the observation.
    pub(super) fn loss(&self, tilts: &mut [f64], slopes: &mut [f64]) -> f64 {
        exponentiate(tilts);
        let mut sum = |pieces: &[Piece], sign: f64| {
            let weight = |piece: &Piece| {
                f64::from(piece.mass)
                    * piece.columns.map(|k| tilts[usize::from(k)]).iter().product::<f64>()
            };
            let total: f64 = pieces.iter().map(weight).sum();
            let factor = sign / total;
            for piece in pieces {
                let share = factor * weight(piece);
                piece.columns.iter().for_each(|&k| slopes[usize::from(k)] += share);
            }
            total
        };
        let (observed, possible) = self.pieces.split_at(self.observed);
        (sum(possible, 1.0) / sum(observed, -1.0)).ln()
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::random::Random;

    use super::super::density::Density;
    use super::*;
    use crate::frozen::SCORE_CELLS;

    #[test]
    fn the_loss_is_that_of_the_answers_and_its_slopes_are_finite_differences() {
        let cells = Cells {
            thresholds: vec![-1.0, 0.2, 0.3, 2.0],
            atoms: vec![None; 5],
            bounds: [None; 2],
            is_whole: false,
        };
        let (location, mut random) = (Location { centre: 0.4, spread: 0.7 }, Random::new(0));
        let tilts = Vec::from_iter((0..SCORE_CELLS + 5).map(|_| random.normal()));
        let mut density = Density::default();
        density.set(&cells, location, &mut tilts.clone());
        for (within, entry) in [([0.0, 0.9], f64::NEG_INFINITY), ([0.25, f64::INFINITY], -0.5)] {
            let likelihood = Likelihood::new(&cells, location, Observation { within, entry });
            let mut slopes = vec![0.0; tilts.len()];
            let loss = likelihood.loss(&mut tilts.clone(), &mut slopes);
            let chance =
                (density.cdf(within[1]) - density.cdf(within[0])) / (1.0 - density.cdf(entry));
            assert!((loss + chance.ln()).abs() < 1e-6, "{loss} {chance}");
            for (k, slope) in slopes.iter().enumerate() {
                let mut moved = tilts.clone();
                moved[k] += 1e-6;
                let change = likelihood.loss(&mut moved, &mut vec![0.0; tilts.len()]) - loss;
                assert!((change / 1e-6 - slope).abs() < 1e-5, "{k}");
            }
        }
    }
}
