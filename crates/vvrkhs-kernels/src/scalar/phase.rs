//! Where a date stands in the cycles of the calendar.

use serde::{Deserialize, Serialize};

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// A cycle of the calendar. Saved models depend on how each is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum Phase {
    TimeOfDay,
    DayOfWeek,
    DayOfYear,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::TimeOfDay, Self::DayOfWeek, Self::DayOfYear];

    /// In days.
    pub fn period(self) -> f64 {
        match self {
            Self::TimeOfDay => 1.0,
            Self::DayOfWeek => 7.0,
            Self::DayOfYear => 365.2425,
        }
    }

    /// From days since 1970: the second of the day, the day from Monday, or the day as a leap year numbers it.
    pub fn of(self, days: f64) -> f64 {
        let seconds = (days * SECONDS_IN_A_DAY).round();
        let day = (seconds / SECONDS_IN_A_DAY).floor();
        match self {
            Self::TimeOfDay => seconds.rem_euclid(SECONDS_IN_A_DAY),
            // 1970 began on a Thursday.
            Self::DayOfWeek => (day + 3.0).rem_euclid(7.0),
            Self::DayOfYear => (days_since_march(day) + 60.0) % 366.0,
        }
    }
}

/// In years that start on 1 March, the leap day is last and moves no other. Such a cycle of 400 began in 2000.
fn days_since_march(day: f64) -> f64 {
    let day = (day - 11_017.0).rem_euclid(146_097.0);
    let within = |day: f64, length: f64, last: f64| day - length * (day / length).floor().min(last);
    within(within(day, 36_524.0, 3.0) % 1461.0, 365.0, 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phases_follow_a_calendar_that_is_counted_day_by_day() {
        // Monday, 1 January 1900.
        let (mut days, mut weekday) = (-25_567.0, 0);
        for year in 1900..2450 {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            for day in (0..366).filter(|&day| is_leap || day != 59) {
                let phases = Phase::ALL.map(|phase| phase.of(days + 7.0 / 24.0));
                assert_eq!(phases, [7.0 * 3600.0, f64::from(weekday), f64::from(day)], "{year}");
                (days, weekday) = (days + 1.0, (weekday + 1) % 7);
            }
        }
    }
}
