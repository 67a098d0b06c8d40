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
    DayOfMonth,
    DaysLeftInMonth,
}

impl Phase {
    pub const ALL: [Self; 5] = [
        Self::TimeOfDay,
        Self::DayOfWeek,
        Self::DayOfYear,
        Self::DayOfMonth,
        Self::DaysLeftInMonth,
    ];

    /// Whether it counts days within a month. Months differ in length, so such a count goes round no circle.
    pub fn is_monthly(self) -> bool {
        matches!(self, Self::DayOfMonth | Self::DaysLeftInMonth)
    }

    /// In days.
    pub fn period(self) -> f64 {
        match self {
            Self::TimeOfDay => 1.0,
            Self::DayOfWeek => 7.0,
            Self::DayOfYear => 365.2425,
            Self::DayOfMonth | Self::DaysLeftInMonth => 365.2425 / 12.0,
        }
    }

    /// From days since 1970: the second of the day, the day from Monday, the day as a leap year numbers it, or the
    /// days since the month's first or until its last.
    pub fn of(self, days: f64) -> f64 {
        let seconds = (days * SECONDS_IN_A_DAY).round();
        let day = (seconds / SECONDS_IN_A_DAY).floor();
        match self {
            Self::TimeOfDay => seconds.rem_euclid(SECONDS_IN_A_DAY),
            // 1970 began on a Thursday.
            Self::DayOfWeek => (day + 3.0).rem_euclid(7.0),
            Self::DayOfYear => (days_since_march(day) + 60.0) % 366.0,
            Self::DayOfMonth => day_of_month(day),
            Self::DaysLeftInMonth => {
                // So far on, it is early in the next month.
                let ahead = 32.0 - day_of_month(day);
                ahead - 1.0 - day_of_month(day + ahead)
            }
        }
    }
}

/// From 0. From March on, every five months have 153 days.
fn day_of_month(day: f64) -> f64 {
    let day = days_since_march(day);
    let month = ((5.0 * day + 2.0) / 153.0).floor();
    day - ((153.0 * month + 2.0) / 5.0).floor()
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
            let mut day_of_year = 0;
            for length in [31, 28 + i32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31] {
                for day in 0..length {
                    let expected = [7 * 3600, weekday, day_of_year + day, day, length - 1 - day];
                    let phases = Phase::ALL.map(|phase| phase.of(days + 7.0 / 24.0));
                    assert_eq!(phases, expected.map(f64::from), "{year}");
                    (days, weekday) = (days + 1.0, (weekday + 1) % 7);
                }
                day_of_year += length.max(29);
            }
        }
    }
}
