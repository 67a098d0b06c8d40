//! How the values of one column are blended.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats;

use super::levels::LevelCounts;
use crate::defaults::blends::{ATTEMPTS, PARTNER_SHARES, PHASE_JITTER, SHARED_BY};

/// A code that no row can have, now or later.
pub(super) const NO_LEVEL: f64 = -1.0;

pub(super) enum Column {
    Number {
        /// Those at which a kernel reads it, the longest first.
        periods: Vec<f64>,
        /// If it is discrete.
        levels: Option<LevelCounts>,
    },
    Category(LevelCounts),
    /// A task, or a forecast's date or series, which stays the row's own.
    Label,
}

impl Column {
    /// It is discrete if most rows have a value that enough others share.
    pub(super) fn of_numbers(values: &[f64], copies: &[f64]) -> Self {
        let levels = Some(LevelCounts::new(values, copies)).filter(LevelCounts::are_mostly_shared);
        Self::Number { periods: Vec::new(), levels }
    }

    /// Of a discrete number.
    pub(super) fn levels(&self) -> Option<&LevelCounts> {
        if let Self::Number { levels, .. } = self { levels.as_ref() } else { None }
    }

    /// A number is a weighted mean. A level or a gap is a partner's with the square of the partners' weight, which moves a
    /// point as far in squared distance, and more often at each further `attempt`. After a first blend that rounded to
    /// a row, a discrete number whose mean would round back counts as a level too.
    pub(super) fn blend(&self, values: [f64; 3], attempt: usize, random: &mut Random) -> f64 {
        // A constant column takes no draws, and so changes no other.
        if values == [values[0]; 3] {
            return values[0];
        }
        let [least, most] = PARTNER_SHARES;
        let shares = [(); 2].map(|()| stats::between(least, most, random.uniform()));
        let total = shares[0] + shares[1];
        let chance = stats::between(total * total, 2.0 / 3.0, attempt as f64 / ATTEMPTS as f64);
        let donor = match random.uniform() / chance {
            level if level < shares[0] / total => 1,
            level if level < 1.0 => 2,
            _ => 0,
        };
        let level = |counts: &LevelCounts| {
            let is_common = |&code: &f64| code.is_nan() || counts.of(code) >= SHARED_BY as f64;
            [values[donor]].into_iter().chain(values).find(is_common)
        };
        let (periods, levels) = match self {
            Self::Label => return values[0],
            Self::Category(counts) => return level(counts).unwrap_or(NO_LEVEL),
            Self::Number { periods, levels } => (&periods[..], levels.as_ref()),
        };
        let present = || values.into_iter().filter(|value| !value.is_nan());
        let (Some(own), Some(_), false) =
            (present().next(), present().nth(1), values[donor].is_nan())
        else {
            return f64::NAN;
        };
        let steps =
            present().skip(1).zip(shares).map(|(other, share)| step(other - own, share, periods));
        let jitter = periods.last().map_or(0.0, |period| PHASE_JITTER * period * random.uniform());
        let mean = own + steps.sum::<f64>() + jitter;
        let levels = levels.filter(|_| attempt > 0);
        levels.filter(|levels| levels.nearest(mean) == own).and_then(level).unwrap_or(mean)
    }
}

/// About this `share` of a difference, and in each cycle about that share of the shorter way round.
fn step(difference: f64, share: f64, periods: &[f64]) -> f64 {
    periods.iter().fold(share * difference, |step, period| {
        let wrapped = |length: f64| length - period * (length / period + 1e-6).round();
        step - wrapped(step - share * wrapped(difference))
    })
}
