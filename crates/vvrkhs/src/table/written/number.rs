//! `1,234.5`, `1.234,5`, `(12)`, `$5`, `7%`, `3.5 kg`, `14:30`.

use super::date::date;
use super::{Reading, Written, clock};

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫₱₦₴฿¢";
const CURRENCY_NAMES: &str = "USD EUR GBP JPY CNY RMB CHF CAD AUD NZD HKD SGD INR KRW SEK NOK DKK PLN CZK HUF RON RUB \
    UAH TRY BRL MXN ARS CLP COP ZAR NGN KES EGP AED SAR ILS THB IDR MYR PHP VND TWD PKR kr kr. Rs Rs. Fr. zł Kč Rp";
/// What parts thousands whichever the decimal mark is.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

/// The number in the text, which may be infinite but is never NaN.
pub(in crate::table) fn number(text: &str) -> Option<Written<'_>> {
    // Most cells are as a program wrote them.
    if let Ok(value) = text.parse::<f64>() {
        return (!value.is_nan()).then(|| bare(text, value));
    }
    if let Some(time) = clock::time(text) {
        return Some(time);
    }
    let whole_text = text;
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let (outer_minus, text) = strip_sign(bracketed.unwrap_or(text));
    // Spreadsheets write a zero in accounts as `$ -`.
    if let Some(currency) = text.strip_suffix('-').map(str::trim).filter(|text| is_currency(text)) {
        return Some(Written { unit: currency, ..Written::plain(0.0) });
    }
    let (prefix, digits, suffix) = split_units(text)?;
    let (inner_minus, digits) = strip_sign(digits);
    let closing_minus = suffix == "-";
    let unit = match (prefix, if closing_minus { "" } else { suffix }) {
        (prefix, "") if prefix.is_empty() || is_currency(prefix) => prefix,
        ("", suffix) if is_unit(suffix) && date(whole_text).is_none() => {
            singular(suffix.trim_start())
        }
        _ => return None,
    };
    let minuses = [bracketed.is_some(), outer_minus, inner_minus, closing_minus];
    let sign = match minuses.into_iter().filter(|minus| *minus).count() {
        0 => 1.0,
        1 => -1.0,
        _ => return None,
    };
    let values = [('.', ','), (',', '.')]
        .map(|(mark, thousands)| unsigned(digits, mark, thousands).map(|value| sign * value));
    let customary = digits.contains('.').then_some(Reading::First);
    values.iter().any(Option::is_some).then_some(Written {
        values,
        unit,
        customary,
        clock: None,
        offset: None,
    })
}

/// Text that is `value` as it stands. Its point, if it has one, might also part thousands.
fn bare(text: &str, value: f64) -> Written<'static> {
    let Some((_, fraction)) = text.split_once('.') else { return Written::plain(value) };
    let grouped = (fraction.len() == 3).then(|| unsigned(strip_sign(text).1, ',', '.')).flatten();
    Written {
        values: [Some(value), grouped.map(|grouped| grouped.copysign(value))],
        unit: "",
        customary: Some(Reading::First),
        clock: None,
        offset: None,
    }
}

fn strip_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(MINUS_SIGNS) {
        Some(rest) => (true, rest.trim_start()),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// What stands before the number, the number, and what follows it.
fn split_units(text: &str) -> Option<(&str, &str, &str)> {
    let first_digit = text.find(|c: char| c.is_ascii_digit())?;
    let before = text[..first_digit].trim_end();
    let prefix = if is_currency(before) {
        before
    } else {
        before.trim_end_matches(['.', ',']).trim_end_matches(MINUS_SIGNS).trim_end()
    };
    let rest = text[prefix.len()..].trim_start();
    let is_digit = |(_, c): &(usize, char)| c.is_ascii_digit();
    let in_number = |(_, c): &(usize, char)| !c.is_alphabetic() || "eE".contains(*c);
    let (last_digit, _) = rest.char_indices().take_while(in_number).filter(is_digit).last()?;
    let (digits, suffix) = rest.split_at(last_digit + 1);
    Some((prefix, digits, suffix))
}

pub(in crate::table) fn is_currency(text: &str) -> bool {
    match text.strip_suffix(|c| CURRENCY_SIGNS.contains(c)) {
        // As in `US$` and `R$`.
        Some(country) => country.len() <= 2 && country.bytes().all(|b| b.is_ascii_uppercase()),
        None => text.len() > 1 && CURRENCY_NAMES.split(' ').any(|name| name == text),
    }
}

/// A single letter against the digits, as in `4b`, is more often a code or a slip than a unit.
fn is_unit(suffix: &str) -> bool {
    let unit = suffix.trim_start();
    let is_word = unit.starts_with(char::is_alphabetic)
        && unit.chars().all(|c| c.is_alphanumeric() || "/^".contains(c))
        && (unit.len() < suffix.len() || unit.chars().count() > 1);
    is_word || is_currency(unit) || ["%", "‰", "°", "°C", "°F"].contains(&unit)
}

/// So that `1 day` and `2 days` have one unit, but `1 m` and `2 ms` do not.
fn singular(unit: &str) -> &str {
    unit.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(unit)
}

/// Digits with this decimal mark, whose thousands may be parted.
fn unsigned(digits: &str, mark: char, thousands: char) -> Option<f64> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|c| c == thousands || SPACERS.contains(&c)).collect();
    let is_sound = match groups[..] {
        [first, ref middle @ .., last] => {
            // India groups by two above the thousands.
            let are_long = |length| middle.iter().all(|group| group.len() == length);
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (are_long(3) || (are_long(2) && first.len() < 3 && whole.contains(',')))
                && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        }
        _ => !whole.starts_with(['+', '-']),
    };
    let point = if fraction.is_empty() { "" } else { "." };
    is_sound.then(|| format!("{}{point}{fraction}", groups.concat()).parse().ok()).flatten()
}

/// Whether the text looks as if a number was meant: `12..5`, `<0.1`, `4b`.
pub(in crate::table) fn resembles_number(text: &str) -> bool {
    let bare = text.trim_end_matches(char::is_alphabetic);
    bare.contains(char::is_numeric) && !bare.contains(char::is_alphabetic)
}
