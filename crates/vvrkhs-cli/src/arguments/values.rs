//! Parsers for the values of options. Each refuses what no data could make right.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use vvrkhs::{AnchorChoice, KernelFamily, Validation, WeightKind};

type Parsed<T> = Result<T, String>;

fn number_that(text: &str, rule: &str, holds: impl Fn(f64) -> bool) -> Parsed<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|x: &f64| x.is_finite() && holds(*x))
        .ok_or_else(|| format!("expected {rule}"))
}

pub(super) fn finite(text: &str) -> Parsed<f64> {
    number_that(text, "a finite number", |_| true)
}

pub(super) fn positive(text: &str) -> Parsed<f64> {
    number_that(text, "a positive number", |x| x > 0.0)
}

pub(super) fn not_negative(text: &str) -> Parsed<f64> {
    number_that(text, "a number from 0 up", |x| x >= 0.0)
}

pub(super) fn share(text: &str) -> Parsed<f64> {
    number_that(text, "a number from 0 to 1", |x| (0.0..=1.0).contains(&x))
}

pub(super) fn inner_share(text: &str) -> Parsed<f64> {
    number_that(text, "a number strictly between 0 and 1", |x| x > 0.0 && x < 1.0)
}

pub(super) fn two_costs(text: &str) -> Parsed<(f64, f64)> {
    let (miss, alarm) = text.split_once(',').ok_or("expected two costs, as in 5,1")?;
    Ok((positive(miss)?, positive(alarm)?))
}

pub(super) fn delimiter(text: &str) -> Parsed<u8> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote, or `tab`".into()),
    }
}

pub(super) fn size(text: &str) -> Parsed<u64> {
    let bytes = text.parse::<bytesize::ByteSize>().ok().map(|size| size.as_u64());
    bytes.filter(|bytes| *bytes > 0).ok_or_else(|| "expected a size such as 500MB or 4GiB".into())
}

pub(super) fn kernel_family() -> impl TypedValueParser<Value = KernelFamily> {
    PossibleValuesParser::new(KernelFamily::ALL.iter().map(|family| family.name()))
        .try_map(|name| name.parse::<KernelFamily>())
}

pub(super) fn weight_kind() -> impl TypedValueParser<Value = WeightKind> {
    PossibleValuesParser::new(["counts", "precisions", "survey"])
        .try_map(|name| serde_json::from_value(name.into()))
}

pub(super) fn validation(text: &str) -> Parsed<Validation> {
    let (name, count) =
        text.split_once(':').map_or((text, Ok(5)), |(name, count)| (name, count.parse()));
    match (name, count) {
        _ if text == "loo" => Ok(Validation::LeaveOneOut),
        _ if text == "gcv" => Ok(Validation::Generalised),
        ("holdout", _) if !text.contains(':') => Ok(Validation::Holdout),
        ("kfold", Ok(folds @ 2..)) => Ok(Validation::KFold(folds)),
        ("grouped", Ok(folds @ 2..)) => Ok(Validation::Grouped(folds)),
        ("forward", Ok(blocks @ 1..)) => Ok(Validation::Forward(blocks)),
        _ => Err("expected holdout, loo, gcv, kfold:K, grouped:K or forward:K".into()),
    }
}

/// The value of `--lambda`.
#[derive(Clone, Copy)]
pub(crate) enum Lambda {
    Given(f64),
    Theory,
}

impl FromStr for Lambda {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        match text {
            "theory" => Ok(Self::Theory),
            _ => number_that(text, "a positive number or `theory`", |x| x > 0.0).map(Self::Given),
        }
    }
}

pub(super) fn anchors(text: &str) -> Parsed<AnchorChoice> {
    match text.parse() {
        Ok(count @ 1..) => Ok(AnchorChoice::Count(count)),
        // No count is zero, so a lone 0 is the θ of equal costs.
        _ => text
            .trim_end_matches(',')
            .split(',')
            .map(finite)
            .collect::<Parsed<_>>()
            .map(AnchorChoice::Points),
    }
}

pub(super) fn svg_path(text: &str) -> Parsed<PathBuf> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => {
            Err("plots are SVG, so end the name with .svg".into())
        }
        _ => Ok(path),
    }
}

pub(super) fn encoding(text: &str) -> Parsed<&'static encoding_rs::Encoding> {
    let named = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
    // Python's spelling, `latin-1`, is no label of the web's.
    named(text)
        .or(named(&text.replace('-', "")))
        .ok_or_else(|| "try windows-1252, utf-16le or shift_jis".into())
}

pub(super) fn pixels(text: &str) -> Parsed<(f64, f64)> {
    const RULE: &str = "a width and a height from 200 to 10000, as in 800x500";
    let (width, height) =
        text.split_once(['x', 'X', '×', ',']).ok_or(format!("expected {RULE}"))?;
    let side = |text| number_that(text, RULE, |side| (200.0..=10_000.0).contains(&side));
    Ok((side(width)?, side(height)?))
}
