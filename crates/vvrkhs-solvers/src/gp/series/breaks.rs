//! The search for sudden changes in a series. Each gets the variance that maximises the marginal likelihood, which has a closed
//! form (Tipping and Faul, 2003). A change that later observations confirm outscores the stray values that would mimic it.

use super::smoother::{Break, Change, Score};
use crate::defaults::series::{BREAK_REACH, LASTING_COST, STRAY_SHARE};

/// It is offered every change's score, and then gives the breaks for the next pass.
pub(super) struct Search<'a> {
    known: &'a [Break],
    /// Twice the gain in log likelihood that a break needs.
    least_gain: f64,
    kept: Vec<Break>,
    proposed: Vec<(f64, Break)>,
}

impl<'a> Search<'a> {
    pub(super) fn new(known: &'a [Break], least_gain: f64) -> Self {
        Self { known, least_gain, kept: Vec::new(), proposed: Vec::new() }
    }

    pub(super) fn offer(
        &mut self,
        place: usize,
        change: Change,
        Score { square, precision, .. }: Score,
    ) {
        let here = self.known[self.known.partition_point(|known| known.place < place)..].iter();
        let known =
            here.take_while(|known| known.place == place).find(|known| known.change == change);
        // A known break is judged by what the series would say without it.
        let unexplained = known.map_or(1.0, |known| (1.0 - known.variance * precision).max(1e-9));
        // A new slope goes on for ever, so it takes more proof in a series with many breaks.
        let costs = match change {
            Change::Stray => 0,
            Change::Level | Change::Push | Change::Slot(_) => 1,
            Change::Slope => 2 + self.known.len() - usize::from(known.is_some()),
        };
        let gain = square / precision / unexplained - LASTING_COST * costs as f64;
        let found = Break { place, change, variance: square / (precision * precision) };
        if precision > 0.0 && found.variance.is_finite() {
            match known {
                Some(_) if gain > self.least_gain / 2.0 => self.kept.push(found),
                None if gain > self.least_gain => self.proposed.push((gain, found)),
                _ => {}
            }
        }
    }

    /// One cause raises many scores around it, so of proposals that are near each other only the best is taken.
    pub(super) fn finish(mut self, rows: usize) -> Vec<Break> {
        self.proposed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut taken = std::collections::BTreeMap::new();
        for (_, found) in self.proposed {
            let mut near =
                taken.range(found.place.saturating_sub(BREAK_REACH)..=found.place + BREAK_REACH);
            let is_apart = |(&place, &other): (&usize, &Change)| {
                [found.change, other] == [Change::Stray; 2] && place.abs_diff(found.place) > 1
            };
            if near.all(is_apart) {
                taken.insert(found.place, found.change);
                self.kept.push(found);
            }
        }
        self.kept.sort_by(|a, b| b.variance.total_cmp(&a.variance));
        let mut room = 2.0_f64.max(STRAY_SHARE * rows as f64);
        self.kept.retain(|found| {
            room -= f64::from(found.change == Change::Stray);
            found.change != Change::Stray || room >= 0.0
        });
        self.kept.sort_by_key(|found| found.place);
        self.kept
    }
}
