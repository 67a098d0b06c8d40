//! What each of Arrow's types means to a table. Nowhere else decides that.

use std::borrow::Cow;
use std::fmt::Display;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_schema::{DataType, Field, IntervalUnit, TimeUnit};

use super::period::Frequency;
use crate::table::Column;
use crate::table::column::{Cells, SECONDS_IN_A_DAY, seconds};
use crate::table::zone::zone;

/// As DuckDB and PostgreSQL count the months of an interval.
const DAYS_IN_A_MONTH: f64 = 30.0;

/// The array's cells, or else what it holds that a table cannot.
pub(super) fn read(field: &Field, array: &dyn Array) -> Result<Column, String> {
    use DataType as Type;
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    let extension = field.extension_type_name().unwrap_or_default();
    Ok(match array.data_type() {
        Type::Null => Column::numbers(vec![f64::NAN; array.len()]),
        Type::Boolean => Column::flags(array.as_boolean()),
        Type::Int64 if extension == "pandas.period" => {
            let notes = field.extension_type_metadata().unwrap_or_default();
            let frequency = Frequency::parse(notes).ok_or_else(|| format!("periods of {notes}"))?;
            Column::dates(numbers::<Int64Type>(array, |ordinal| frequency.start(ordinal)))
        }
        Type::Int8 if extension == "arrow.bool8" => {
            Column::flags(cells::<Int8Type>(array).map(|flag| Some(flag? != 0)))
        }
        Type::Int8 => integers::<Int8Type>(array),
        Type::Int16 => integers::<Int16Type>(array),
        Type::Int32 => integers::<Int32Type>(array),
        Type::Int64 => integers::<Int64Type>(array),
        Type::UInt8 => integers::<UInt8Type>(array),
        Type::UInt16 => integers::<UInt16Type>(array),
        Type::UInt32 => integers::<UInt32Type>(array),
        Type::UInt64 => integers::<UInt64Type>(array),
        Type::Float16 => Column::numbers(numbers::<Float16Type>(array, Into::into)),
        Type::Float32 => Column::numbers(numbers::<Float32Type>(array, Into::into)),
        Type::Float64 => Column::numbers(numbers::<Float64Type>(array, Into::into)),
        Type::Decimal32(_, 0) => integers::<Decimal32Type>(array),
        Type::Decimal64(_, 0) => integers::<Decimal64Type>(array),
        Type::Decimal128(_, 0) => integers::<Decimal128Type>(array),
        Type::Decimal32(_, scale) => decimals::<Decimal32Type>(array, *scale),
        Type::Decimal64(_, scale) => decimals::<Decimal64Type>(array, *scale),
        Type::Decimal128(_, scale) => decimals::<Decimal128Type>(array, *scale),
        Type::Decimal256(_, scale) => decimals::<Decimal256Type>(array, *scale),

        Type::Date32 => Column::dates(numbers::<Date32Type>(array, Into::into)),
        Type::Date64 => dates::<Date64Type>(array, Millisecond),
        Type::Timestamp(Second, zone) => {
            zoned(dates::<TimestampSecondType>(array, Second), zone.as_deref())?
        }
        Type::Timestamp(Millisecond, zone) => {
            zoned(dates::<TimestampMillisecondType>(array, Millisecond), zone.as_deref())?
        }
        Type::Timestamp(Microsecond, zone) => {
            zoned(dates::<TimestampMicrosecondType>(array, Microsecond), zone.as_deref())?
        }
        Type::Timestamp(Nanosecond, zone) => {
            zoned(dates::<TimestampNanosecondType>(array, Nanosecond), zone.as_deref())?
        }
        Type::Time32(Second) => times::<Time32SecondType>(array, Second),
        Type::Time32(Millisecond) => times::<Time32MillisecondType>(array, Millisecond),
        Type::Time64(Microsecond) => times::<Time64MicrosecondType>(array, Microsecond),
        Type::Time64(Nanosecond) => times::<Time64NanosecondType>(array, Nanosecond),
        Type::Duration(Second) => durations::<DurationSecondType>(array, Second),
        Type::Duration(Millisecond) => durations::<DurationMillisecondType>(array, Millisecond),
        Type::Duration(Microsecond) => durations::<DurationMicrosecondType>(array, Microsecond),
        Type::Duration(Nanosecond) => durations::<DurationNanosecondType>(array, Nanosecond),
        Type::Interval(unit) => Column::durations(intervals(array, *unit)),

        Type::Utf8 => texts(array.as_string::<i32>()),
        Type::LargeUtf8 => texts(array.as_string::<i64>()),
        Type::Utf8View => texts(array.as_string_view()),
        Type::FixedSizeBinary(16) if extension == "arrow.uuid" => {
            texts(array.as_fixed_size_binary().iter().map(|cell| cell.map(uuid)))
        }
        Type::FixedSizeBinary(_) => bytes(array.as_fixed_size_binary()),
        Type::Binary => bytes(array.as_binary::<i32>()),
        Type::LargeBinary => bytes(array.as_binary::<i64>()),
        Type::BinaryView => bytes(array.as_binary_view()),
        Type::Dictionary(..) => categories(field, array)?,

        other if other.is_nested() => return Err("lists or records".into()),
        other => return Err(format!("the Arrow type {other}")),
    })
}

fn cells<T: ArrowPrimitiveType>(array: &dyn Array) -> impl Iterator<Item = Option<T::Native>> {
    array.as_primitive::<T>().iter()
}

fn numbers<T: ArrowPrimitiveType>(
    array: &dyn Array,
    number: impl Fn(T::Native) -> f64,
) -> Vec<f64> {
    cells::<T>(array).map(|cell| cell.map_or(f64::NAN, &number)).collect()
}

fn integers<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &dyn Array) -> Column {
    Column(Cells::integers(cells::<T>(array).map(|cell| cell.map(Into::into))))
}

/// Parsed, so that each is rounded once, to the number that its digits give in a text file.
fn decimals<T: ArrowPrimitiveType<Native: Display>>(array: &dyn Array, scale: i8) -> Column {
    let number = |digits| format!("{digits}e{}", -i32::from(scale)).parse().unwrap_or(f64::NAN);
    Column::numbers(numbers::<T>(array, number))
}

fn in_seconds<T: ArrowPrimitiveType<Native: Into<i64>>>(
    array: &dyn Array,
    tick: TimeUnit,
) -> Vec<f64> {
    let per_second = match tick {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    };
    numbers::<T>(array, |ticks| seconds(ticks.into(), per_second))
}

fn dates<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, tick: TimeUnit) -> Column {
    let days = in_seconds::<T>(array, tick).into_iter().map(|seconds| seconds / SECONDS_IN_A_DAY);
    Column::dates(Vec::from_iter(days))
}

/// Arrow's ticks are in UTC, whatever the zone.
fn zoned(mut dates: Column, name: Option<&str>) -> Result<Column, String> {
    if let (Cells::Dates(_, own), Some(name)) = (&mut dates.0, name.filter(|name| !name.is_empty()))
    {
        zone(name).ok_or_else(|| format!("times in the unknown zone {name}"))?;
        *own = Some(name.into());
    }
    Ok(dates)
}

fn times<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, tick: TimeUnit) -> Column {
    Column(Cells::Times(in_seconds::<T>(array, tick)))
}

fn durations<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, tick: TimeUnit) -> Column {
    Column::durations(in_seconds::<T>(array, tick))
}

fn intervals(array: &dyn Array, unit: IntervalUnit) -> Vec<f64> {
    let length = |months: i32, days: i32, nanoseconds: i64| {
        let days = f64::from(months) * DAYS_IN_A_MONTH + f64::from(days);
        days * SECONDS_IN_A_DAY + seconds(nanoseconds, 1_000_000_000)
    };
    match unit {
        IntervalUnit::YearMonth => {
            numbers::<IntervalYearMonthType>(array, |months| length(months, 0, 0))
        }
        IntervalUnit::DayTime => numbers::<IntervalDayTimeType>(array, |cell| {
            length(0, cell.days, i64::from(cell.milliseconds) * 1_000_000)
        }),
        IntervalUnit::MonthDayNano => numbers::<IntervalMonthDayNanoType>(array, |cell| {
            length(cell.months, cell.days, cell.nanoseconds)
        }),
    }
}

fn texts(cells: impl IntoIterator<Item = Option<impl AsRef<str> + Default>>) -> Column {
    Column::texts(cells.into_iter().map(Option::unwrap_or_default))
}

/// Bytes that are no text can still name a category or a row.
fn bytes<'a>(cells: impl IntoIterator<Item = Option<&'a [u8]>>) -> Column {
    let text = |bytes: &'a [u8]| {
        str::from_utf8(bytes).map_or_else(|_| bytes.escape_ascii().to_string().into(), Cow::from)
    };
    texts(cells.into_iter().map(|cell| cell.map(text)))
}

fn uuid(bytes: &[u8]) -> String {
    let hex = String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|digits| &hex[digits]).join("-")
}

fn categories(field: &Field, array: &dyn Array) -> Result<Column, String> {
    let dictionary = array.as_any_dictionary();
    let values = read(field, dictionary.values())?.0;
    let names = (0..values.len()).map(|code| values.text(code));
    // Arrow has no keys to give for an empty dictionary, all of whose cells are gaps.
    let keys = if values.len() == 0 { Vec::new() } else { dictionary.normalized_keys() };
    let codes = (0..array.len()).map(|row| keys.get(row).copied().filter(|_| array.is_valid(row)));
    let column = match field.dict_is_ordered() {
        Some(true) => Column::ordered_categories(names, codes),
        _ => Column::categories(names, codes),
    };
    column.map_err(|error| error.to_string())
}
