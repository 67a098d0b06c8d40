//! The distribution of the times without regard to inputs: Kaplan and Meier's (1958), or with intervals Turnbull's (1976).

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_solvers::internal::{Rounding, SHARED_BY, Spell};

use crate::defaults::survival::{KNOTS, TURNBULL_ROUNDS};

/// The share that has ended by each of the rising `knots`, if events are moved up to those. `spare` is added to the weight
/// at risk, and keeps the share below 1.
pub(super) fn product_limit(
    knots: &[f64],
    spells: &[Spell],
    weights: &[f64],
    spare: f64,
) -> Vec<f64> {
    let (count, passed) = (knots.len(), |time: f64| knots.partition_point(|&knot| knot <= time));
    // For each cell: the weight that joins those at risk before it, and the events with the cells in which they may lie.
    let (mut joining, mut events) = (vec![0.0; count + 1], Vec::new());
    for (&Spell { time, is_event, entry, since }, &weight) in spells.iter().zip(weights) {
        let last = knots.partition_point(|&knot| knot < time);
        let first = entry.map_or(0, passed).min(if is_event { last } else { count });
        joining[first] += weight;
        if is_event && last < count {
            events.push((since.map_or(last, passed).clamp(first, last)..last + 1, weight));
        } else {
            joining[passed(time).max(first)] -= weight;
        }
    }
    let rounds = if events.iter().any(|(cells, _)| cells.len() > 1) { TURNBULL_ROUNDS } else { 1 };
    let mut ended = stats::evenly(0.0, 1.0, count + 2)[..=count].to_vec();
    for _ in 0..rounds {
        // Each event is shared among its cells in proportion to their probabilities.
        let (mut exact, mut changes) = (vec![0.0; count], vec![0.0; count + 1]);
        for (cells, weight) in &events {
            if cells.len() == 1 {
                exact[cells.start] += weight;
            } else {
                let rate = weight / (ended[cells.end] - ended[cells.start]).max(1e-12);
                (changes[cells.start], changes[cells.end]) =
                    (changes[cells.start] + rate, changes[cells.end] - rate);
            }
        }
        let (mut next, mut at_risk, mut rate) = (vec![0.0], 0.0, 0.0);
        for cell in 0..count {
            (at_risk, rate) = (at_risk + joining[cell], rate + changes[cell]);
            let ending = (exact[cell] + rate * (ended[cell + 1] - ended[cell])).max(0.0);
            let hazard = if ending > 0.0 { ending / (at_risk.max(ending) + spare) } else { 0.0 };
            next.push(next[cell] + (1.0 - next[cell]) * hazard);
            at_risk -= ending;
        }
        ended = next;
    }
    ended.split_off(1)
}

/// The times at which events happen or their intervals start: all, or about `most` that hold as many events each.
pub(super) fn knots(spells: &[Spell], weights: &[f64], most: usize) -> Vec<f64> {
    let ends = |(spell, &weight): (&Spell, &f64)| {
        let since = spell.since.filter(|&since| since > 0.0);
        [spell.time].into_iter().chain(since).map(move |time| (time, weight))
    };
    let (times, weights): (Vec<f64>, Vec<f64>) =
        spells.iter().zip(weights).filter(|(spell, _)| spell.is_event).flat_map(ends).unzip();
    let sorted = Sorted::new(&times, &weights);
    if sorted.values.len() <= most {
        return sorted.values;
    }
    let mut knots = Vec::from_iter((1..=most).map(|k| sorted.quantile(k as f64 / most as f64)));
    knots.dedup();
    knots
}

/// A rising map from times to normal scores. Shares are linear between its knots.
#[derive(Debug, Clone)]
pub(crate) struct Timeline {
    /// From 0 to the end of the follow-up.
    pub(crate) knots: Vec<f64>,
    pub(crate) ended: Vec<f64>,
    /// Whether events happen only at whole times.
    pub(crate) is_whole: bool,
    /// Of the events' times.
    pub(crate) deciles: [f64; 9],
}

impl Timeline {
    /// Some spell is an event. The `counts` are in observations.
    pub(super) fn new(spells: &[Spell], counts: &[f64]) -> Self {
        // A knot for each event would list the times.
        let events = spells.iter().zip(counts).filter(|(spell, _)| spell.is_event);
        let most =
            events.clone().map(|(_, count)| count.max(1.0)).sum::<f64>() as usize / SHARED_BY;
        let mut knots = knots(spells, counts, most.clamp(1, KNOTS));
        knots.extend([0.0, spells.iter().map(|spell| spell.time).fold(0.0, f64::max)]);
        knots.sort_by(f64::total_cmp);
        knots.dedup();
        let is_whole =
            spells.iter().all(|spell| spell.time.fract() == 0.0 && spell.since.is_none());
        // No knot lies at a single row's time, and none passes the next row's.
        let all = spells.iter().flat_map(|spell| [Some(spell.time), spell.since]).flatten();
        let rounding = Rounding::new(&Vec::from_iter(all.filter(|&time| time > 0.0)));
        let rounded =
            |time: f64| if is_whole { rounding.up(time).round() } else { rounding.up(time) };
        knots.iter_mut().for_each(|knot| *knot = rounded(*knot));
        knots.dedup();
        let ended = product_limit(&knots, spells, counts, 0.5);
        let (times, counts): (Vec<f64>, Vec<f64>) =
            events.map(|(spell, count)| (spell.time, count)).unzip();
        let events = Sorted::new(&times, &counts);
        Self {
            ended: ended.into_iter().map(|share| share.min(1.0 - 1e-12)).collect(),
            knots,
            is_whole,
            deciles: std::array::from_fn(|k| rounded(events.quantile((k + 1) as f64 / 10.0))),
        }
    }

    pub(super) fn end(&self) -> f64 {
        self.knots[self.knots.len() - 1]
    }

    /// The score below which are the rows that have ended by this time.
    pub(super) fn score(&self, time: f64) -> f64 {
        let ended = stats::interpolate(
            &self.knots,
            &self.ended,
            if self.is_whole { time.floor() } else { time },
        );
        if time < 0.0 || ended <= 0.0 { f64::NEG_INFINITY } else { stats::normal_quantile(ended) }
    }

    /// The least time that has this score, or NaN if that is past the end.
    pub(super) fn time(&self, score: f64) -> f64 {
        let ended = stats::normal_cdf(score);
        let time = match self.ended.partition_point(|&share| share < ended) {
            0 => 0.0,
            k if k == self.knots.len() => f64::NAN,
            k => {
                let share = (ended - self.ended[k - 1]) / (self.ended[k] - self.ended[k - 1]);
                stats::between(self.knots[k - 1], self.knots[k], share)
            }
        };
        if self.is_whole { time.ceil() } else { time }
    }

    /// The scores between which a row lies, and the one that it is known to lie above.
    pub(super) fn scores(
        &self,
        &Spell { time, is_event, entry, since }: &Spell,
    ) -> ([f64; 2], f64) {
        let entry = entry.map_or(f64::NEG_INFINITY, |entry| self.score(entry));
        if !is_event {
            return ([self.score(time), f64::INFINITY], entry);
        }
        let last = self.knots.partition_point(|&knot| knot < time);
        let start = since.or(last.checked_sub(1).map(|before| self.knots[before])).unwrap_or(-1.0);
        ([self.score(start).max(entry), self.score(self.knots[last]).max(entry)], entry)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let sound = self.knots.first() == Some(&0.0)
            && self.knots.is_sorted_by(|a, b| a < b)
            && self.end().is_finite()
            && self.ended.len() == self.knots.len()
            && self.deciles.iter().all(|time| (0.0..=self.end()).contains(time))
            && self.ended.is_sorted()
            && self.ended.iter().all(|share| (0.0..1.0).contains(share));
        check::require(
            sound,
            "the number of times",
            self.knots.len(),
            "they must rise from 0, each with a share that does too",
        )
    }
}
