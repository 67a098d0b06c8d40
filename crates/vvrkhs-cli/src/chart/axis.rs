//! Axes: their range, the map onto the page, and ticks at round values.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};

const SECONDS_A_DAY: f64 = 86_400.0;

#[derive(Clone, Debug)]
enum Kind {
    Linear,
    Counts,
    Log,
    Dates,
    Names(Vec<String>),
}

/// An axis. Unless given a range, it spans the panel's layers.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    kind: Kind,
    range: Option<(f64, f64)>,
}

impl Axis {
    fn new(label: impl Into<String>, kind: Kind) -> Self {
        Self { label: label.into(), kind, range: None }
    }

    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Linear)
    }

    /// An axis for shares and probabilities.
    pub fn unit(label: impl Into<String>) -> Self {
        Self::linear(label).range(-0.02, 1.02)
    }

    /// An evenly spaced axis with ticks at whole numbers only.
    pub fn counts(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Counts)
    }

    /// A logarithmic axis. Values that are not positive are left out.
    pub fn log(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Log)
    }

    /// An axis of days since 1970, marked with dates.
    pub fn dates(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Dates)
    }

    /// An axis with a name at each of 0, 1, 2, …
    pub fn names(label: impl Into<String>, names: Vec<String>) -> Self {
        let end = names.len() as f64 - 0.5;
        Self::new(label, Kind::Names(names)).range(-0.5, end)
    }

    /// Fixes the values at the two ends. Whatever lies beyond is cut off.
    pub fn range(mut self, start: f64, end: f64) -> Self {
        self.range = Some((start, end));
        self
    }

    /// Dates and names have no logarithms.
    pub(super) fn restyle(&mut self, label: Option<&str>, logarithmic: bool) {
        label.into_iter().for_each(|label| self.label = label.into());
        if logarithmic && matches!(self.kind, Kind::Linear | Kind::Counts) {
            (self.kind, self.range) = (Kind::Log, self.range.filter(|range| range.0 > 0.0));
        }
    }

    pub(super) fn has_names(&self) -> bool {
        matches!(self.kind, Kind::Names(_))
    }

    /// Settles the range so that it covers `values`.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>) -> Scale<'_> {
        let warp = |value| self.warp(value);
        let fixed = self.range.map(|(start, end)| (warp(start), warp(end)));
        let (start, end) =
            fixed.filter(|(start, end)| (end - start).is_normal()).unwrap_or_else(|| {
                let drawable = values.map(warp).filter(|value| value.is_finite());
                let span = drawable
                    .map(|value| (value, value))
                    .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
                let (low, high) = span.unwrap_or((0.0, 1.0));
                let size = low.abs().max(high.abs());
                let flat = high - low <= 1e-13 * size;
                let margin = if !flat {
                    0.04 * (high - low)
                } else if size > 0.0 {
                    0.1 * size
                } else {
                    1.0
                };
                (low - margin, high + margin)
            });
        Scale { axis: self, start, end }
    }

    fn warp(&self, value: f64) -> f64 {
        if matches!(self.kind, Kind::Log) { value.log10() } else { value }
    }
}

/// An axis whose range is settled. The ends are logarithms on a logarithmic axis.
pub(super) struct Scale<'a> {
    axis: &'a Axis,
    start: f64,
    end: f64,
}

/// A value on an axis and how it is written.
pub(super) type Tick = (f64, String);

impl Scale<'_> {
    /// How far along the axis a value lies: 0 at the start and 1 at the end.
    pub(super) fn share(&self, value: f64) -> f64 {
        (self.axis.warp(value) - self.start) / (self.end - self.start)
    }

    /// The values at the two ends.
    pub(super) fn ends(&self) -> [f64; 2] {
        [self.start, self.end]
            .map(|end| if matches!(self.axis.kind, Kind::Log) { 10f64.powf(end) } else { end })
    }

    /// Roughly `wanted` ticks.
    pub(super) fn ticks(&self, wanted: f64) -> Vec<Tick> {
        let [start, end] = self.ends();
        let (low, high) = (start.min(end), start.max(end));
        let mut ticks = match &self.axis.kind {
            Kind::Linear => even_ticks(low, high, round_step((high - low) / wanted)),
            Kind::Counts => even_ticks(low, high, round_step((high - low) / wanted).max(1.0)),
            Kind::Log => log_ticks(low, high, wanted),
            Kind::Dates => date_ticks(low, high, 0.7 * wanted).unwrap_or_default(),
            Kind::Names(names) => {
                let stride = (names.len() as f64 / (3.5 * wanted)).ceil().max(1.0) as usize;
                names
                    .iter()
                    .enumerate()
                    .step_by(stride)
                    .map(|(at, name)| (at as f64, name.clone()))
                    .collect()
            }
        };
        ticks.retain(|(value, _)| (-1e-9..=1.0 + 1e-9).contains(&self.share(*value)));
        ticks
    }
}

/// The nearest of 1, 2 and 5 times a power of ten.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    power
        * [(1.45, 1.0), (3.2, 2.0), (7.1, 5.0)]
            .iter()
            .find(|(below, _)| rough / power < *below)
            .map_or(10.0, |s| s.1)
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    let first = (low / step - 1e-9).ceil();
    // Adding zero turns −0 into 0.
    (0..100)
        .map(move |k| (first + f64::from(k)) * step + 0.0)
        .take_while(move |value| *value <= high + 1e-9 * step)
}

fn even_ticks(low: f64, high: f64, step: f64) -> Vec<Tick> {
    let last_digit = (step.log10() + 1e-9).floor();
    let first_digit = low.abs().max(high.abs()).log10().floor();
    // Ticks that agree in their first digits, as postcodes do, would only grow longer with a letter.
    let has_letters =
        (4.0..15.0).contains(&first_digit) && first_digit - last_digit <= 2.0 && last_digit >= 3.0;
    let write = |value: f64| {
        if has_letters {
            with_letter(value)
        } else if (-4.0..7.0).contains(&first_digit) {
            format!("{value:.*}", (-last_digit).max(0.0) as usize)
        } else if value == 0.0 {
            "0".to_owned()
        } else {
            format!("{value:.*e}", (first_digit - last_digit).max(0.0) as usize)
        }
    };
    multiples(low, high, step).map(|value| (value, write(value).replace('-', "−"))).collect()
}

/// A round number in thousands, millions, billions or trillions, as in 2.5M.
fn with_letter(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (unit, letter) =
        units.into_iter().find(|(unit, _)| value.abs() >= 0.999_999 * unit).unwrap_or((1.0, ""));
    format!("{}{letter}", (value / unit * 1e4).round() / 1e4)
}

fn log_ticks(low: f64, high: f64, wanted: f64) -> Vec<Tick> {
    let decades = high.log10() - low.log10();
    if decades < 0.8 {
        return even_ticks(low, high, round_step((high - low) / wanted));
    }
    let step = (decades / (1.3 * wanted)).ceil();
    let leads: &[f64] = if decades < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let plain = low > 1e-4 && high < 1e15;
    let tick = move |lead: f64, exponent: f64| {
        let value = lead * 10f64.powf(exponent);
        let text = if plain && high >= 1e4 && value >= 1.0 {
            with_letter(value)
        } else if plain {
            format!("{value:.*}", (-exponent).max(0.0) as usize)
        } else if lead == 1.0 {
            format!("10{}", superscript(exponent))
        } else {
            format!("{lead}×10{}", superscript(exponent))
        };
        (value, text)
    };
    multiples(low.log10().floor(), high.log10(), step)
        .flat_map(|exponent| leads.iter().map(move |&lead| tick(lead, exponent)))
        .collect()
}

fn superscript(exponent: f64) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    exponent
        .to_string()
        .chars()
        .map(|c| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]))
        .collect()
}

/// Ticks on the first of a year or month, or on round days, hours or minutes. `None` beyond the calendar.
fn date_ticks(low: f64, high: f64, wanted: f64) -> Option<Vec<Tick>> {
    let moment = |days: f64| {
        let second = Timestamp::from_second((days * SECONDS_A_DAY).round() as i64).ok()?;
        Some(Offset::UTC.to_datetime(second))
    };
    let days = (high - low) / wanted;
    if days < 20.0 {
        const MINUTES: [f64; 11] =
            [1.0, 5.0, 15.0, 60.0, 180.0, 360.0, 720.0, 1440.0, 2880.0, 10_080.0, 20_160.0];
        let step = MINUTES
            .into_iter()
            .map(|minutes| minutes / 1440.0)
            .find(|step| *step >= days)
            .unwrap_or(28.0);
        let format = if step < 1.0 { "%d %b %H:%M" } else { "%Y-%m-%d" };
        return multiples(low, high, step)
            .map(|at| Some((at, moment(at)?.strftime(format).to_string())))
            .collect();
    }
    let within_a_year = [1.0, 2.0, 3.0, 6.0].into_iter().find(|months| 1.2 * 30.4 * months >= days);
    let months = within_a_year.unwrap_or(12.0 * round_step(days / 365.25).max(1.0));
    let format = if months < 12.0 { "%b %Y" } else { "%Y" };
    let month_of =
        |days| moment(days).map(|at| 12.0 * f64::from(at.year()) + f64::from(at.month() - 1));
    multiples(month_of(low)?, month_of(high)?, months)
        .map(|month| {
            let first = Date::ZERO.checked_add((month as i64).months()).ok()?;
            let second = Offset::UTC.to_timestamp(first.into()).ok()?.as_second();
            Some((second as f64 / SECONDS_A_DAY, first.strftime(format).to_string()))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: Axis, start: f64, end: f64) -> String {
        let axis = axis.range(start, end);
        let texts: Vec<_> =
            axis.scale([].into_iter()).ticks(5.0).into_iter().map(|tick| tick.1).collect();
        texts.join(" | ")
    }

    #[test]
    fn ticks_fall_on_round_values() {
        assert_eq!(ticks(Axis::linear(""), -0.25, 0.7), "−0.2 | 0.0 | 0.2 | 0.4 | 0.6");
        assert_eq!(ticks(Axis::linear(""), 0.0, 4e-15), "0 | 1e−15 | 2e−15 | 3e−15 | 4e−15");
        assert_eq!(ticks(Axis::linear(""), 0.0, 2.6e6), "0 | 500k | 1M | 1.5M | 2M | 2.5M");
        assert_eq!(ticks(Axis::linear(""), -3e9, 3e9), "−3B | −2B | −1B | 0 | 1B | 2B | 3B");
        assert_eq!(
            ticks(Axis::linear(""), 98_000.0, 98_200.0),
            "98000 | 98050 | 98100 | 98150 | 98200"
        );
        assert_eq!(ticks(Axis::linear(""), 1990.0, 2030.0), "1990 | 2000 | 2010 | 2020 | 2030");
        assert_eq!(ticks(Axis::log(""), 80.0, 3e6), "100 | 1k | 10k | 100k | 1M");
        assert_eq!(ticks(Axis::counts(""), 0.8, 3.1), "1 | 2 | 3");
        assert_eq!(ticks(Axis::log(""), 0.8, 30.0), "1 | 2 | 5 | 10 | 20");
        assert_eq!(ticks(Axis::log(""), 1e-9, 2.0), "10⁻⁸ | 10⁻⁶ | 10⁻⁴ | 10⁻² | 10⁰");
        assert_eq!(
            ticks(Axis::dates(""), 19_700.0, 20_070.0),
            "Jan 2024 | Apr 2024 | Jul 2024 | Oct 2024"
        );
    }

    #[test]
    fn a_constant_lies_in_the_middle_of_its_axis() {
        for value in [0.0, -3.0, 1e300] {
            assert!(
                (Axis::linear("").scale([value, value].into_iter()).share(value) - 0.5).abs()
                    < 1e-12
            );
        }
    }
}
