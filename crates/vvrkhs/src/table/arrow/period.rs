//! The periods of pandas, which Arrow carries as ordinals beside a frequency.

use jiff::Span;
use jiff::civil::date;
use serde_json::Value;

use crate::table::column::{SECONDS_IN_A_DAY, seconds};

const MONTHS: [&str; 12] =
    ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
/// From the weekday of 1970-01-02.
const WEEKDAYS: [&str; 7] = ["FRI", "SAT", "SUN", "MON", "TUE", "WED", "THU"];

/// The period with the ordinal k starts `first + k · length` units after the start of 1970.
#[derive(Clone, Copy)]
pub(super) enum Frequency {
    Months { first: i64, length: i64 },
    Days { first: i64, length: i64 },
    BusinessDays,
    Ticks { length: i64, per_second: i64 },
}

impl Frequency {
    /// From the type's notes, such as `{"freq": "Q-DEC"}`. A multiple, as in `2D`, does not change the ordinals.
    pub(super) fn parse(notes: &str) -> Option<Self> {
        let notes: Value = notes.parse().ok()?;
        let name = notes["freq"].as_str()?.trim_start_matches(|c: char| c.is_ascii_digit());
        let (unit, last) = name.split_once('-').unwrap_or((name, ""));
        let place = |names: &[&str]| Some(names.iter().position(|name| *name == last)? as i64);
        let ticks = |length, per_second| Self::Ticks { length, per_second };
        Some(match unit {
            // A fiscal year goes by the calendar year in which it ends.
            "Y" | "A" => Self::Months { first: place(&MONTHS)? - 11, length: 12 },
            "Q" => Self::Months { first: place(&MONTHS)? - 11, length: 3 },
            "M" => Self::Months { first: 0, length: 1 },
            // The week that holds 1970-01-02 has the ordinal 1.
            "W" => Self::Days { first: place(&WEEKDAYS)? - 12, length: 7 },
            "D" => Self::Days { first: 0, length: 1 },
            "B" => Self::BusinessDays,
            "h" | "H" => ticks(3600, 1),
            "min" | "T" => ticks(60, 1),
            "s" | "S" => ticks(1, 1),
            "ms" | "L" => ticks(1, 1_000),
            "us" | "U" => ticks(1, 1_000_000),
            "ns" | "N" => ticks(1, 1_000_000_000),
            _ => return None,
        })
    }

    /// The day on which a period starts. One outside the calendar is infinite, and is refused with its place.
    pub(super) fn start(self, ordinal: i64) -> f64 {
        let after = |first: i64, length| first.saturating_add(ordinal.saturating_mul(length));
        match self {
            Self::Months { first, length } => {
                let epoch = date(1970, 1, 1);
                let months = Span::new().try_months(after(first, length));
                let start = months.and_then(|months| epoch.checked_add(months));
                start.map_or(f64::INFINITY, |start| {
                    start.duration_since(epoch).as_secs_f64() / SECONDS_IN_A_DAY
                })
            }
            Self::Days { first, length } => after(first, length) as f64,
            Self::BusinessDays => {
                let since_monday = after(3, 1);
                7.0 * since_monday.div_euclid(5) as f64 + (since_monday.rem_euclid(5) - 3) as f64
            }
            Self::Ticks { length, per_second } => {
                seconds(after(0, length), per_second) / SECONDS_IN_A_DAY
            }
        }
    }
}
