//! `14:30`, `1:05:30.5`, `2 days 01:05:30`, and the units of time.

use super::Written;

/// The unit of a cell with colons, which is read as hours.
pub(in crate::table) const CLOCK: &str = "h:mm";
/// The unit of a duration that came typed.
pub(in crate::table) const SECONDS: &str = "s";

/// How a cell with colons is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::table) struct Clock {
    pub(in crate::table) has_seconds: bool,
    /// Whether it starts with two digits below 24, as a program writes a time of day.
    pub(in crate::table) is_time_of_day: bool,
}

/// A time of day or a duration.
pub(super) fn time(text: &str) -> Option<Written<'static>> {
    // pandas writes a duration as whole days, which may be negative, and the time to add to them.
    if let Some((days, rest)) = text.split_once(" days ") {
        let days = f64::from(days.parse::<i32>().ok()?);
        let seconds = days * 86_400.0 + read(rest)?.0;
        return Some(Written { unit: SECONDS, ..Written::plain(seconds) });
    }
    let (seconds, clock) = read(text)?;
    Some(Written { unit: CLOCK, clock: Some(clock), ..Written::plain(seconds / 3600.0) })
}

/// The seconds in `h:mm` or `h:mm:ss`.
fn read(text: &str) -> Option<(f64, Clock)> {
    let (first, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let sixtieths = |part: &str| {
        let has_two_digits = part.bytes().take_while(u8::is_ascii_digit).count() == 2;
        part.parse::<f64>().ok().filter(|value| has_two_digits && *value < 60.0)
    };
    let hours = first.parse::<u16>().ok()?;
    let clock =
        Clock { has_seconds: rest.contains(':'), is_time_of_day: first.len() == 2 && hours < 24 };
    Some((f64::from(hours) * 3600.0 + sixtieths(minutes)? * 60.0 + sixtieths(seconds)?, clock))
}

/// The value in another unit, if both are units of time.
pub(in crate::table) fn convert(value: f64, from: &str, to: &str) -> Option<f64> {
    let seconds_in = |unit| match unit {
        SECONDS | "sec" | "second" => Some(1.0),
        "min" | "minute" => Some(60.0),
        CLOCK | "h" | "hour" => Some(3600.0),
        "day" => Some(86_400.0),
        _ => None,
    };
    let (from, to) = (seconds_in(from)?, seconds_in(to)?);
    Some(if from == to { value } else { value * from / to })
}
