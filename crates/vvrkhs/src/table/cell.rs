//! What the text of one cell means.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// The sign between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// As in `12.5`.
    Point,
    /// As in `12,5`.
    Comma,
}

impl DecimalMark {
    /// The mark that these cells use: a comma only if some number needs one and none needs a point.
    ///
    /// A cell such as `1,234` counts for neither, since its sign may group thousands.
    pub fn detect<'a>(cells: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        let needed = |mark: Self, sign: char| {
            let proves = |text: &str| {
                text.contains(sign) && mark.parse(text).is_some() && !may_group(text, sign)
            };
            cells.clone().into_iter().any(|text| proves(text.trim()))
        };
        if needed(Self::Comma, ',') && !needed(Self::Point, '.') {
            Self::Comma
        } else {
            Self::Point
        }
    }

    pub(super) fn parse(self, text: &str) -> Option<f64> {
        match self {
            Self::Point => {
                text.parse().ok().or_else(|| format!("-{}", text.strip_prefix('−')?).parse().ok())
            }
            Self::Comma if text.contains('.') => None,
            Self::Comma => Self::Point.parse(&text.replace(',', ".")),
        }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

fn may_group(number: &str, sign: char) -> bool {
    number.trim_start_matches(['+', '-', '−']).split_once(sign).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

/// Whether the text is one of the marks that R, pandas, spreadsheets and databases leave for "no value".
pub(super) fn is_missing(text: &str) -> bool {
    ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "NaT", "NULL", "?", "."]
        .iter()
        .any(|mark| text.eq_ignore_ascii_case(mark))
}

/// Whether the text is a number or a date, and so unlikely to be a column's name.
pub fn is_value(text: &str) -> bool {
    let number = DecimalMark::Point.parse(text).or_else(|| DecimalMark::Comma.parse(text));
    number.is_some_and(f64::is_finite) || days_since_1970(text).is_some()
}

/// Reads an ISO 8601 month, date, or date and time. A time without an offset is taken as UTC.
pub(super) fn days_since_1970(text: &str) -> Option<f64> {
    // The compact form 20240131 is left to be a number.
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let civil = || text.parse::<DateTime>().or_else(|_| format!("{text}-01").parse()).ok();
    let moment =
        text.parse::<Timestamp>().ok().or_else(|| Offset::UTC.to_timestamp(civil()?).ok())?;
    Some(moment.as_duration().as_secs_f64() / 86_400.0)
}

/// Whether the text looks like a date in a form whose order of day and month cannot be trusted, such as `01/02/2024`.
pub(super) fn resembles_date(text: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let day_or_month = |part: &str| {
        let named = part
            .get(..3)
            .is_some_and(|start| MONTHS.iter().any(|month| start.eq_ignore_ascii_case(month)));
        named || (part.len() <= 2 && digits(part))
    };
    let year =
        |part: &str| digits(part) && (part.len() == 4 || (part.len() == 2 && !text.contains('.')));
    let mut parts = text.split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty());
    let (Some(first), Some(second), Some(third)) = (parts.next(), parts.next(), parts.next())
    else {
        return false;
    };
    day_or_month(second)
        && ((day_or_month(first) && year(third)) || (year(first) && day_or_month(third)))
}

/// Whether the text looks like a number in dress: `1,234.50`, `(12)`, `$5`, `7%`, `3.5 kg`.
pub(super) fn resembles_number(text: &str) -> bool {
    let bare = text.trim_end_matches(char::is_alphabetic);
    bare.contains(char::is_numeric) && !bare.contains(char::is_alphabetic)
}
