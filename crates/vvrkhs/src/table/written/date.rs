//! `2023-09-19`, `19.09.2023`, `Sep 19, 2023 2:30 PM`, `Jan-23`, `2023Q1`, `20230919T143000Z`.

use jiff::civil::{Date, ISOWeekDate, Time, Weekday, date as civil_date};
use jiff::fmt::temporal::Pieces;
use jiff::{SignedDuration, tz::Offset};

use super::{Reading, Written};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// A year of two digits from this one up is of the 1900s, as in POSIX.
const FIRST_SHORT_YEAR_OF_1900S: i16 = 69;
/// No date is longer, and most prose is.
const MAX_BYTES: usize = 80;

/// The days since 1970 at the start of the period that the text names. A time without an offset is taken as UTC.
pub(in crate::table) fn date(text: &str) -> Option<Written<'static>> {
    if text.len() > MAX_BYTES || !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    // The compact form 20240131 is left to be a number.
    if (text.as_bytes().get(4) == Some(&b'-') || text.as_bytes().get(8) == Some(&b'T'))
        && let Ok(iso) = Pieces::parse(text)
    {
        let time = iso.time().unwrap_or_default();
        let offset = iso.to_numeric_offset().map(Offset::seconds);
        return Some(Written { offset, ..Written::plain(days(iso.date(), time, offset)) });
    }
    let reordered = with_year_before_clock(text);
    let (day, clock) = split_clock(reordered.as_deref().unwrap_or(text));
    let (time, offset) = clock.map_or(Some((Time::midnight(), None)), time_and_offset)?;
    let values = calendar_dates(day)?.map(|date| Some(days(date?, time, offset)));
    // Nobody who parts a date with points puts the month first.
    let customary = day.contains('.').then_some(Reading::First);
    values.iter().any(Option::is_some).then_some(Written {
        values,
        unit: "",
        customary,
        clock: None,
        offset,
    })
}

fn days(date: Date, time: Time, offset_seconds: Option<i32>) -> f64 {
    let local = date.to_datetime(time).duration_since(civil_date(1970, 1, 1).into());
    (local - SignedDuration::from_secs(offset_seconds.unwrap_or(0).into())).as_secs_f64() / 86_400.0
}

/// C's `ctime`, and with it `date` and git, write `Wed Jan 31 14:30:00 2024`.
fn with_year_before_clock(text: &str) -> Option<String> {
    let (day, clock) = split_clock(text);
    let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let year = clock?.split(' ').find(is_year)?;
    Some(format!("{day} {year} {}", clock?.replacen(&format!(" {year}"), "", 1)))
}

/// The date, and all from the hour on.
fn split_clock(text: &str) -> (&str, Option<&str>) {
    let Some(colon) = text.find(':') else { return (text, None) };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    (day.trim_end_matches([' ', ',', 'T']), Some(&text[day.len()..]))
}

/// `14:30`, `2:30:00.5 PM`, `14:30:00 UTC`, `14:30 +0100`. The offset is in seconds.
fn time_and_offset(clock: &str) -> Option<(Time, Option<i32>)> {
    let end = clock.find(|c: char| !c.is_ascii_digit() && !":.".contains(c)).unwrap_or(clock.len());
    let (digits, rest) = clock.split_at(end);
    let padding = if digits.find(':') == Some(1) { "0" } else { "" };
    let mut time: Time = format!("{padding}{digits}").parse().ok()?;

    let rest = rest.trim_start().to_ascii_uppercase();
    let mut zone = rest.as_str();
    for (half, start) in [("AM", 0), ("PM", 12)] {
        if let Some(after) = rest.strip_prefix(half).filter(|_| time.hour() <= 12) {
            time = time.with().hour(time.hour() % 12 + start).build().ok()?;
            zone = after;
        }
    }
    let offset = zone.replace("UTC", "").replace("GMT", "").replace([' ', ':', 'Z'], "");
    let sign = match offset.chars().next() {
        None => return Some((time, (!zone.trim().is_empty()).then_some(0))),
        Some('+') => 1,
        Some('-') => -1,
        Some(_) => return None,
    };
    let amount = i32::from(offset[1..].parse::<u16>().ok()?);
    let (hours, minutes) =
        if offset.len() > 3 { (amount / 100, amount % 100) } else { (amount, 0) };
    (hours < 24 && minutes < 60).then_some((time, Some(sign * (3600 * hours + 60 * minutes))))
}

#[derive(Clone, Copy)]
enum Part {
    /// One or two digits.
    Short(i8),
    Year(i16),
    Month(i8),
    /// `Q` before a quarter, `M` before a month or `W` before a week.
    Letter(u8),
}

/// The runs of digits and of letters, less weekdays and the endings of ordinals.
fn parts(text: &str) -> Option<Vec<Part>> {
    let among = |names: &str, word: &[u8]| {
        let starts = |name: &str| {
            name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        names.split(' ').position(starts).filter(|_| word.len() >= 3)
    };
    let alike = |a: &u8, b: &u8| {
        (a.is_ascii_digit() && b.is_ascii_digit())
            || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    };
    let mut parts = Vec::new();
    for run in text.as_bytes().chunk_by(alike) {
        let value = || run.iter().fold(0, |value, digit| 10 * value + i16::from(digit - b'0'));
        parts.push(match run {
            [b' ' | b'/' | b'-' | b'.' | b','] | b"st" | b"nd" | b"rd" | b"th" => continue,
            [b'0'..=b'9'] | [b'0'..=b'9', _] => Part::Short(value() as i8),
            [b'1'..=b'9', _, _, _] => Part::Year(value()),
            [letter] => Part::Letter(letter.to_ascii_uppercase()),
            word if among(WEEKDAYS, word).is_some() => continue,
            word => Part::Month(among(MONTHS, word)? as i8 + 1),
        });
    }
    Some(parts)
}

/// The date with the day first, and with the month first.
fn calendar_dates(text: &str) -> Option<[Option<Date>; 2]> {
    use Part::{Letter, Month, Short, Year};
    if !text.starts_with(char::is_alphanumeric) {
        return None;
    }
    let on = |year, month, day| Date::new(year, month, day).ok();
    let full = |year: i8| {
        let year = i16::from(year);
        year + if year >= FIRST_SHORT_YEAR_OF_1900S { 1900 } else { 2000 }
    };
    let either_order = |a, b, year| Some([on(year, b, a), on(year, a, b)]);
    // `1.2.10` is a version, `1-2-3` a code, and `2023.5` a number.
    let (is_padded, has_points) = (text.len() == 8, text.contains('.'));
    let ends_in_two_digits = text.bytes().rev().take_while(u8::is_ascii_digit).count() == 2;
    let has_short_year = ends_in_two_digits && (is_padded || text.contains('/'));
    let date = match parts(text)?[..] {
        [Short(a), Short(b), Year(year)] => return either_order(a, b, year),
        [Short(a), Short(b), Short(year)] if has_short_year && !text.contains([' ', ',']) => {
            return either_order(a, b, full(year));
        }
        [Year(year), Short(month) | Month(month), Short(day)]
        | [Short(day), Month(month), Year(year)]
        | [Month(month), Short(day), Year(year)] => on(year, month, day),
        [Short(day), Month(month), Short(year)] | [Month(month), Short(day), Short(year)] => {
            on(full(year), month, day)
        }
        [Year(year), Short(month)] | [Short(month), Year(year)]
            if !has_points && text.contains(['-', '/']) =>
        {
            on(year, month, 1)
        }
        [Year(year), Month(month)]
        | [Month(month), Year(year)]
        | [Year(year), Letter(b'M'), Short(month)] => on(year, month, 1),
        [Month(month), Short(year)] if ends_in_two_digits && text.contains('-') => {
            on(full(year), month, 1)
        }
        [Year(year), Letter(b'Q'), Short(quarter @ 1..=4)]
        | [Letter(b'Q'), Short(quarter @ 1..=4), Year(year)] => on(year, 3 * quarter - 2, 1),
        [Year(year), Letter(b'W'), Short(week)] => {
            ISOWeekDate::new(year, week, Weekday::Monday).ok().map(ISOWeekDate::date)
        }
        _ => None,
    };
    Some([date; 2])
}

/// Whether the text has the parts of a date, even if no calendar has that day.
pub(in crate::table) fn resembles_date(text: &str) -> bool {
    let parts = (text.len() <= MAX_BYTES).then(|| parts(split_clock(text).0)).flatten();
    parts.is_some_and(|parts| {
        let years = parts.iter().filter(|part| matches!(part, Part::Year(_))).count();
        let has_letter = parts.iter().any(|part| matches!(part, Part::Letter(_)));
        parts.len() == 3 && years == 1 && !has_letter
    })
}
