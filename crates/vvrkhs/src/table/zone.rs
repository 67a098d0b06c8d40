//! The local clock of a column whose times carry a zone or offsets. People keep their hours by it, and not by UTC.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{AmbiguousOffset, TimeZone};
use serde::{Deserialize, Serialize};

use super::column::SECONDS_IN_A_DAY;

/// Clocks move by at most so many seconds with the season.
const SUMMER_TIME: u32 = 3600;

/// As a model file holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LocalClock {
    /// Its name, if the column's type had one.
    zone: Option<String>,
    /// Each offset that cells had, in seconds, with a bit for each month in which they had it.
    offsets: BTreeMap<i32, u16>,
}

/// From a name such as `Europe/Berlin`, or an offset such as `+01:00`.
pub(super) fn zone(name: &str) -> Option<TimeZone> {
    DateTimeParser::new().parse_time_zone(name).ok()
}

/// In seconds, at a moment that is given in days since 1970.
pub(super) fn offset_at(zone: &TimeZone, days: f64) -> i32 {
    zone.to_offset(moment(days)).seconds()
}

/// Whether the zone's clocks never show this time.
pub(super) fn is_skipped(zone: &TimeZone, days: f64) -> bool {
    let shown = TimeZone::UTC.to_datetime(moment(days));
    matches!(zone.to_ambiguous_timestamp(shown).offset(), AmbiguousOffset::Gap { .. })
}

fn moment(days: f64) -> Timestamp {
    Timestamp::from_second((days * SECONDS_IN_A_DAY).round() as i64).unwrap_or_default()
}

fn month(days: f64) -> u16 {
    1 << TimeZone::UTC.to_datetime(moment(days)).month()
}

impl LocalClock {
    /// Of moments in the zone of this name.
    pub(super) fn in_zone(name: &str, days: impl Iterator<Item = f64>) -> Self {
        let (mut clock, zone) = (Self { zone: Some(name.into()), ..Self::default() }, zone(name));
        days.for_each(|days| {
            clock.note(days, zone.as_ref().map_or(0, |zone| offset_at(zone, days)))
        });
        clock
    }

    pub(super) fn note(&mut self, days: f64, offset: i32) {
        *self.offsets.entry(offset).or_default() |= month(days);
    }

    pub(super) fn merge(&mut self, other: Self) {
        // Parts in different zones have no zone in common, and each keeps its own offsets.
        if self.offsets.is_empty() || (!other.offsets.is_empty() && self.zone != other.zone) {
            self.zone = other.zone.filter(|_| self.offsets.is_empty());
        }
        other
            .offsets
            .into_iter()
            .for_each(|(offset, months)| *self.offsets.entry(offset).or_default() |= months);
    }

    /// `None` if it is UTC.
    pub(super) fn unless_utc(&self) -> Option<Self> {
        let is_utc = self.zone().is_none_or(|zone| zone.to_fixed_offset().is_ok());
        (!is_utc || self.offsets.keys().any(|&offset| offset != 0)).then(|| self.clone())
    }

    pub(super) fn zone(&self) -> Option<TimeZone> {
        self.zone.as_deref().and_then(zone)
    }

    /// What it showed at a moment, in days since 1970, that came with its `own` offset. `zone` is [its own](Self::zone).
    pub(super) fn read(&self, zone: Option<&TimeZone>, days: f64, own: i32) -> f64 {
        let offset =
            zone.map_or_else(|| self.likeliest_offset(days, own), |zone| offset_at(zone, days));
        // Whole milliseconds, so that the sum has the bits of the same time written without an offset.
        ((days * SECONDS_IN_A_DAY * 1e3).round() / 1e3 + f64::from(offset)) / SECONDS_IN_A_DAY
    }

    /// A cell's `own` offset if training had it or its summer time, and else the one that training had at that time of year.
    /// UTC is what programs convert to, so it is taken for local only in a month in which it was.
    fn likeliest_offset(&self, days: f64, own: i32) -> i32 {
        let in_month = || {
            self.offsets
                .iter()
                .filter(|(_, months)| *months & month(days) != 0)
                .map(|found| *found.0)
        };
        let is_local = match own {
            0 => in_month().any(|offset| offset == 0),
            _ => self.offsets.keys().any(|offset| offset.abs_diff(own) <= SUMMER_TIME),
        };
        if is_local {
            own
        } else {
            in_month().chain(self.offsets.keys().copied()).next().unwrap_or(own)
        }
    }
}
