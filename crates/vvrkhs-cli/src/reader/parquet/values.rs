//! Parquet's types as those of a table.

use anyhow::{Result, bail, ensure};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::schema::types::ColumnDescriptor;
use vvrkhs::table::Column;

const MICROSECONDS: u32 = 1_000_000;
const SECONDS_IN_A_DAY: i64 = 86_400;

/// A column that is still being read.
pub(super) enum Values {
    Nothing,
    Numbers(Vec<f64>),
    Integers(Vec<Option<i64>>),
    Flags(Vec<Option<bool>>),
    /// Ticks since 1970, and how many make a second.
    Moments(Vec<Option<i64>>, u32),
    Texts(Vec<String>),
}

impl Values {
    pub(super) fn read(
        reader: &mut ColumnReader,
        column: &ColumnDescriptor,
        rows: usize,
    ) -> Result<Self> {
        let is_unsigned = matches!(column.converted_type(), ConvertedType::UINT_32);
        let numbers = |cells: Vec<Option<f64>>| {
            Self::Numbers(cells.into_iter().map(|cell| cell.unwrap_or(f64::NAN)).collect())
        };
        let bytes = |cells: Vec<Option<Vec<u8>>>| Self::from_bytes(cells, column);
        Ok(match reader {
            ColumnReader::BoolColumnReader(reader) => {
                Self::Flags(cells(reader, column, rows, |flag| flag)?)
            }
            ColumnReader::FloatColumnReader(reader) => {
                numbers(cells(reader, column, rows, f64::from)?)
            }
            ColumnReader::DoubleColumnReader(reader) => {
                numbers(cells(reader, column, rows, |value| value)?)
            }
            ColumnReader::Int32ColumnReader(reader) => {
                let widened = |value: i32| {
                    if is_unsigned { value.cast_unsigned().into() } else { value.into() }
                };
                Self::from_integers(cells(reader, column, rows, widened)?, column)
            }
            ColumnReader::Int64ColumnReader(reader) => {
                Self::from_integers(cells(reader, column, rows, |value| value)?, column)
            }
            ColumnReader::Int96ColumnReader(reader) => Self::Moments(
                cells(reader, column, rows, |moment| moment.to_micros())?,
                MICROSECONDS,
            ),
            ColumnReader::ByteArrayColumnReader(reader) => {
                bytes(cells(reader, column, rows, |cell| cell.data().to_vec())?)
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                bytes(cells(reader, column, rows, |cell| cell.data().to_vec())?)
            }
        })
    }

    fn from_integers(cells: Vec<Option<i64>>, column: &ColumnDescriptor) -> Self {
        let numbers = |number: &dyn Fn(i64) -> f64| {
            Self::Numbers(cells.iter().map(|cell| cell.map_or(f64::NAN, number)).collect())
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(moment)), _) => {
                Self::Moments(cells, per_second(&moment.unit))
            }
            (Some(LogicalType::Time(time)), _) => {
                numbers(&|ticks| ticks as f64 / f64::from(per_second(&time.unit)))
            }
            (_, ConvertedType::TIMESTAMP_MILLIS) => Self::Moments(cells, 1000),
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Moments(cells, MICROSECONDS),
            (_, ConvertedType::DATE) => Self::Moments(
                cells.into_iter().map(|days| days?.checked_mul(SECONDS_IN_A_DAY)).collect(),
                1,
            ),
            (_, ConvertedType::DECIMAL) => {
                numbers(&|digits| digits as f64 / 10f64.powi(column.type_scale()))
            }
            (_, ConvertedType::UINT_64) if cells.iter().flatten().any(|&value| value < 0) => {
                numbers(&|value| value.cast_unsigned() as f64)
            }
            _ => Self::Integers(cells),
        }
    }

    fn from_bytes(cells: Vec<Option<Vec<u8>>>, column: &ColumnDescriptor) -> Self {
        let numbers = |number: &dyn Fn(&[u8]) -> f64| {
            Self::Numbers(
                cells.iter().map(|cell| cell.as_deref().map_or(f64::NAN, number)).collect(),
            )
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (_, ConvertedType::DECIMAL) => {
                numbers(&|bytes| big_endian(bytes) / 10f64.powi(column.type_scale()))
            }
            (Some(LogicalType::Float16), _) => {
                numbers(&|bytes| half::f16::from_le_bytes([bytes[0], bytes[1]]).into())
            }
            _ => {
                // Bytes that are no text can still name a category or a row.
                let text = |bytes| {
                    String::from_utf8(bytes)
                        .unwrap_or_else(|error| error.as_bytes().escape_ascii().to_string())
                };
                Self::Texts(
                    cells.into_iter().map(|cell| cell.map(text).unwrap_or_default()).collect(),
                )
            }
        }
    }

    pub(super) fn append(&mut self, more: Self) -> Result<()> {
        let widened = |cells: &[Option<i64>]| {
            Vec::from_iter(cells.iter().map(|cell| cell.map_or(f64::NAN, |value| value as f64)))
        };
        match (&mut *self, more) {
            (Self::Nothing, more) => *self = more,
            (Self::Numbers(cells), Self::Numbers(more)) => cells.extend(more),
            (Self::Integers(cells), Self::Integers(more)) => cells.extend(more),
            (Self::Flags(cells), Self::Flags(more)) => cells.extend(more),
            (Self::Texts(cells), Self::Texts(more)) => cells.extend(more),
            (Self::Moments(cells, ours), Self::Moments(more, theirs)) => {
                let rescaled = |ticks| {
                    i64::try_from(i128::from(ticks) * i128::from(*ours) / i128::from(theirs))
                };
                for ticks in more {
                    cells.push(ticks.map(rescaled).transpose()?);
                }
            }
            // pandas writes whole numbers as doubles in any file where one is missing.
            (Self::Numbers(cells), Self::Integers(more)) => cells.extend(widened(&more)),
            (Self::Integers(cells), Self::Numbers(more)) => {
                *self = Self::Numbers([widened(cells), more].concat())
            }
            // A column that is empty throughout a file has no type there.
            (ours, Self::Integers(more)) if more.iter().all(Option::is_none) => {
                ours.insert_gaps(false, more.len())
            }
            (Self::Integers(cells), mut more) if cells.iter().all(Option::is_none) => {
                more.insert_gaps(true, cells.len());
                *self = more;
            }
            _ => bail!("its type is not the one that it has in earlier files"),
        }
        Ok(())
    }

    fn insert_gaps(&mut self, at_start: bool, count: usize) {
        fn insert<T: Clone>(cells: &mut Vec<T>, gap: T, at_start: bool, count: usize) {
            let place = if at_start { 0 } else { cells.len() };
            cells.splice(place..place, std::iter::repeat_n(gap, count));
        }
        match self {
            Self::Nothing => {}
            Self::Numbers(cells) => insert(cells, f64::NAN, at_start, count),
            Self::Integers(cells) | Self::Moments(cells, _) => insert(cells, None, at_start, count),
            Self::Flags(cells) => insert(cells, None, at_start, count),
            Self::Texts(cells) => insert(cells, String::new(), at_start, count),
        }
    }

    pub(super) fn into_column(self) -> Column {
        match self {
            Self::Nothing => Column::numbers([]),
            Self::Numbers(cells) => Column::numbers(cells),
            Self::Integers(cells) => Column::integers(cells),
            Self::Flags(cells) => Column::flags(cells),
            Self::Moments(ticks, per_second) => Column::timestamps(ticks, per_second),
            Self::Texts(cells) => Column::texts(cells),
        }
    }
}

/// The next cells of a column, where the file stores only those that are not gaps.
fn cells<Stored: DataType, Cell>(
    reader: &mut ColumnReaderImpl<Stored>,
    column: &ColumnDescriptor,
    rows: usize,
    convert: impl Fn(Stored::T) -> Cell,
) -> Result<Vec<Option<Cell>>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (read, ..) = reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    ensure!(read == rows, "it has fewer rows than the file says");
    let mut values = values.into_iter().map(convert);
    let is_present = |row: usize| column.max_def_level() == 0 || levels[row] > 0;
    Ok((0..rows).map(|row| if is_present(row) { values.next() } else { None }).collect())
}

fn per_second(unit: &TimeUnit) -> u32 {
    match unit {
        TimeUnit::MILLIS => 1000,
        TimeUnit::MICROS => MICROSECONDS,
        TimeUnit::NANOS => 1_000_000_000,
    }
}

/// A whole number in two's complement.
fn big_endian(bytes: &[u8]) -> f64 {
    let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1.0 } else { 0.0 };
    bytes.iter().fold(sign, |sum, &byte| 256.0 * sum + f64::from(byte))
}
