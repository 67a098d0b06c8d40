//! How well survival is predicted.

use serde::Serialize;
use vvrkhs_kernels::Matrix;
use vvrkhs_solvers::internal::Spell;

use super::timeline::{knots, product_limit};
use crate::defaults::survival::LEAST_FOLLOWED;

/// Brier scores weighted for censoring (Graf, Schmoor, Sauerbrei and Schumacher, 1999), and the concordance.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SurvivalScore {
    /// The mean over the horizons. Lower is better.
    pub brier: f64,
    /// The same for Kaplan and Meier's curve of these rows, which uses no inputs.
    pub kaplan_meier: f64,
    /// Harrell's: of the pairs in which one row is known to have ended first, the share in which it had the shorter mean.
    pub concordance: Option<f64>,
    /// The scores at each.
    pub horizons: Vec<HorizonScore>,
}

/// The scores at one time.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HorizonScore {
    /// The horizon.
    pub time: f64,
    /// The Brier score of the chance of lasting past it.
    pub brier: f64,
    /// That of Kaplan and Meier's curve.
    pub kaplan_meier: f64,
    /// The mean of that chance, and what the curve says of it.
    pub predicted: f64,
    /// See `predicted`.
    pub observed: f64,
}

/// A falling step function that starts at 1.
struct Steps {
    knots: Vec<f64>,
    left: Vec<f64>,
}

impl Steps {
    fn new(spells: &[Spell], weights: &[f64]) -> Self {
        let knots = knots(spells, weights, usize::MAX);
        let ended = product_limit(&knots, spells, weights, 0.0);
        Self { left: [0.0].iter().chain(&ended).map(|ended| 1.0 - ended).collect(), knots }
    }

    /// From one time to a later one.
    fn between(&self, from: Option<f64>, to: f64) -> f64 {
        let at = |time: f64| self.left[self.knots.partition_point(|&knot| knot <= time)];
        at(to) / from.map_or(1.0, at).max(f64::MIN_POSITIVE)
    }
}

impl SurvivalScore {
    /// Each row has its `chances` of lasting past the horizons given its entry, and its mean time.
    pub(super) fn new(
        spells: &[Spell],
        weights: &[f64],
        horizons: &[f64],
        chances: &Matrix,
        means: &[f64],
    ) -> Self {
        // An event comes just before a censoring at the same time.
        let reversed = |spell: &Spell| {
            let time = if spell.is_event { spell.time.next_down() } else { spell.time };
            Spell { time, is_event: !spell.is_event, since: None, ..*spell }
        };
        let (lasting, followed) = (
            Steps::new(spells, weights),
            Steps::new(&Vec::from_iter(spells.iter().map(reversed)), weights),
        );
        let at = |(k, &time): (usize, &f64)| {
            let (mut sums, mut total) = ([0.0; 4], f64::MIN_POSITIVE);
            for (i, spell) in spells.iter().enumerate() {
                // Such a row had yet to enter, or is not known to have ended before the horizon or after.
                if spell.entry.is_some_and(|entry| entry >= time)
                    || spell.since.is_some_and(|since| since < time && time < spell.time)
                {
                    continue;
                }
                let (lasts, both) =
                    (spell.time > time, [chances[(i, k)], lasting.between(spell.entry, time)]);
                let chance = followed
                    .between(spell.entry, if lasts { time } else { spell.time.next_down() });
                let weight = f64::from(lasts || spell.is_event) / chance.max(LEAST_FOLLOWED);
                let [own, marginal] =
                    both.map(|chance| weight * (f64::from(lasts) - chance).powi(2));
                sums.iter_mut()
                    .zip([own, marginal, both[0], both[1]])
                    .for_each(|(sum, term)| *sum += weights[i] * term);
                total += weights[i];
            }
            let [brier, kaplan_meier, predicted, observed] = sums.map(|sum| sum / total);
            HorizonScore { time, brier, kaplan_meier, predicted, observed }
        };
        let horizons = Vec::from_iter(horizons.iter().enumerate().map(at));
        let mean = |of: fn(&HorizonScore) -> f64| {
            horizons.iter().map(of).sum::<f64>() / horizons.len() as f64
        };
        Self {
            brier: mean(|one| one.brier),
            kaplan_meier: mean(|one| one.kaplan_meier),
            concordance: concordance(spells, weights, means),
            horizons,
        }
    }
}

/// By a sweep through time, with the weights of the rows at risk in a Fenwick tree over the ranks of their means.
fn concordance(spells: &[Spell], weights: &[f64], means: &[f64]) -> Option<f64> {
    #[derive(PartialEq, PartialOrd)]
    enum Turn {
        Timetable,
        IsCompared,
        IsCensored,
        Enters,
    }
    let (mut sorted, mut turns) = (means.to_vec(), Vec::new());
    sorted.sort_by(f64::total_cmp);
    for (row, spell) in
        spells.iter().enumerate().filter(|(_, spell)| spell.entry != Some(spell.time))
    {
        turns.push((spell.entry.unwrap_or(-1.0), Turn::Enters, row));
        turns.push((
            spell.time,
            if spell.is_event { Turn::Timetable } else { Turn::IsCensored },
            row,
        ));
        turns.extend(spell.is_event.then_some((spell.time, Turn::IsCompared, row)));
    }
    turns.sort_by(|a, b| a.partial_cmp(b).expect("times are numbers"));
    let (mut tree, mut right, mut pairs) = (vec![0.0; means.len() + 1], 0.0, 0.0);
    for (_, turn, row) in turns {
        let rank = sorted.partition_point(|&mean| mean < means[row]);
        if turn == Turn::IsCompared {
            let below = |end: usize| {
                let nodes =
                    std::iter::successors(Some(end), |&node| Some(node & node.wrapping_sub(1)));
                nodes.take_while(|&node| node > 0).map(|node| tree[node]).sum::<f64>()
            };
            right += weights[row] * (below(means.len()) - below(rank).midpoint(below(rank + 1)));
            pairs += weights[row] * below(means.len());
            continue;
        }
        let nodes = std::iter::successors(Some(rank + 1), |&node| {
            Some(node + (node & node.wrapping_neg()))
        });
        let change = if turn == Turn::Enters { weights[row] } else { -weights[row] };
        nodes.take_while(|&node| node <= means.len()).for_each(|node| tree[node] += change);
    }
    let least = weights.iter().copied().fold(f64::INFINITY, f64::min);
    (pairs > least * least / 2.0).then(|| (right / pairs).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn the_concordance_is_that_of_all_pairs() {
        let mut random = Random::new(0);
        let mut whole = |most: f64| (most * random.uniform()).floor();
        let spell = |_| {
            let entry = whole(3.0);
            Spell {
                time: entry + 1.0 + whole(6.0),
                is_event: whole(3.0) > 0.0,
                entry: (entry > 0.0).then_some(entry),
                since: None,
            }
        };
        let spells = Vec::from_iter((0..60).map(spell));
        let [weights, means] =
            [3.0, 9.0].map(|most| Vec::from_iter((0..60).map(|_| 1.0 + whole(most))));
        let (mut right, mut pairs) = (0.0, 0.0);
        for (a, b) in (0..60).flat_map(|a| (0..60).map(move |b| (a, b))) {
            let (first, other) = (spells[a], spells[b]);
            let outlasts = other.time > first.time || (other.time == first.time && !other.is_event);
            if first.is_event && outlasts && other.entry < Some(first.time) {
                pairs += weights[a] * weights[b];
                right += weights[a]
                    * weights[b]
                    * (f64::from(means[a] < means[b]) + f64::from(means[a] == means[b]) / 2.0);
            }
        }
        assert!((concordance(&spells, &weights, &means).unwrap() - right / pairs).abs() < 1e-12);
    }

    #[test]
    fn the_brier_score_weighs_rows_by_how_likely_they_were_followed() {
        let spells = [(1.0, true), (2.0, false), (3.0, true), (5.0, false)]
            .map(|(time, is_event)| Spell { time, is_event, entry: None, since: None });
        let chances = Matrix::from_column(vec![0.1, 0.5, 0.4, 0.8]);
        let score = SurvivalScore::new(&spells, &[1.0; 4], &[4.0], &chances, chances.as_slice());
        // Two in three are followed past time 2, and three in eight last past time 3.
        assert!((score.brier - (0.01 + 1.5 * (0.16 + 0.04)) / 4.0).abs() < 1e-12);
        assert!((score.horizons[0].observed - 0.375).abs() < 1e-12);
    }
}
