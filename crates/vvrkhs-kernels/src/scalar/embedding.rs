//! The stored form of a kernel learned for a table: a map from raw rows to coordinates, and a way to
//! compare those.
//!
//! A mapped row holds its dense coordinates, then a code and a squared scale for each nominal column.
//! So such a column costs the same however many levels it has.

use std::collections::HashSet;
use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::{KernelFamily, Phase, Profile};
use crate::internal::{check, linalg, parallel};
use crate::{Matrix, Result};

const MOST_COORDINATES: usize = 1 << 20;

/// A kernel may have so many coordinates more than its maps write and its columns could have written.
const SPARE_COORDINATES: usize = 64;

/// The code of a gap in a nominal column, which no input can have.
const GAP_CODE: f64 = f64::INFINITY;

/// Coordinates that are sums of functions of single columns.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[doc(hidden)]
pub struct Embedding {
    /// The number of columns of a raw row.
    pub columns: usize,
    /// The number of dense coordinates.
    pub dimension: usize,
    pub maps: Vec<ColumnMap>,
    /// Whether NaN is a gap, in any column. Otherwise it is refused.
    pub takes_gaps: bool,
    /// If there are any, the least and the greatest value of each dense coordinate. A sum of ramps that is held between
    /// bounds is a rule: it is at the upper one where all of its conditions hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<[f64; 2]>,
}

/// What one column gives to an embedding. A curve or a table of levels is added to as many
/// coordinates as its `values` have columns, from `coordinate` on.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[doc(hidden)]
pub enum ColumnMap {
    /// Linear between rising knots. The two rows of `slopes` continue it below and above them.
    Curve {
        column: usize,
        /// What is read of a date, if not the date itself.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        phase: Option<Phase>,
        coordinate: usize,
        knots: Vec<f64>,
        values: Matrix,
        slopes: Matrix,
        gap: Vec<f64>,
    },
    /// A row of values for each of the rising codes in `levels`.
    Levels {
        column: usize,
        coordinate: usize,
        levels: Vec<f64>,
        values: Matrix,
        unseen: Vec<f64>,
        gap: Vec<f64>,
    },
    /// A circle of this radius on two coordinates, once round for each period. A gap is its centre.
    Cycle { column: usize, coordinate: usize, origin: f64, period: f64, radius: f64 },
    /// Each level lies on an axis of its own, at its scale from the origin. So does a gap, and each
    /// code that is not among the rising `levels`.
    Nominal { column: usize, levels: Vec<f64>, scales: Vec<f64>, unseen: f64, gap: f64 },
}

/// A kernel on the coordinates u and v of two rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum Comparison {
    /// A sum of radial kernels of the one distance ‖u − v‖.
    Radial(Vec<RadialTerm>),
    /// The same with Σ |u − v| in place of the squared distance. A Gaussian term is then the chance that random cuts along
    /// the axes leave two rows in one box (Balog and others, 2016).
    CityBlock(Vec<RadialTerm>),
    /// ⟨u, v⟩.
    Dot,
    /// Σ (|u| + |v| − |u − v|)/2, the covariance of a Brownian motion through 0 for each coordinate,
    /// plus a random effect for each level.
    Brownian,
}

/// One term of [`Comparison::Radial`].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[doc(hidden)]
pub struct RadialTerm {
    pub family: KernelFamily,
    pub length_scale: f64,
    pub variance: f64,
}

impl RadialTerm {
    #[inline]
    pub fn profile(&self) -> Profile {
        self.family.profile().expect("a kernel holds only radial families")
    }
}

impl Comparison {
    pub(super) fn validate(&self) -> Result<()> {
        let (Self::Radial(terms) | Self::CityBlock(terms)) = self else { return Ok(()) };
        check::count("the number of radial terms", terms.len(), 1, 64)?;
        for &RadialTerm { family, length_scale, variance } in terms {
            check::require(family.profile().is_some(), "the family", family, "it must be radial")?;
            check::within("the length scale", length_scale, 1e-100, 1e100)?;
            check::non_negative("the variance", variance)?;
        }
        Ok(())
    }
}

impl ColumnMap {
    fn column(&self) -> usize {
        let (Self::Curve { column, .. }
        | Self::Levels { column, .. }
        | Self::Cycle { column, .. }
        | Self::Nominal { column, .. }) = self;
        *column
    }

    /// The number of dense coordinates that it writes.
    fn width(&self) -> usize {
        match self {
            Self::Curve { values, .. } | Self::Levels { values, .. } => values.cols(),
            Self::Cycle { .. } => 2,
            Self::Nominal { .. } => 0,
        }
    }

    fn validate(&self, dimension: usize) -> Result<()> {
        let table = |points: &[f64], values: &Matrix, coordinate: usize, others: &[&[f64]]| {
            check_rising(points)?;
            check::size(
                "the number of an embedding's values",
                values.rows(),
                points.len(),
                "that of its knots or levels",
            )?;
            let end = coordinate.saturating_add(values.cols());
            check::count("the number of coordinates that a column reaches", end, 0, dimension)?;
            for &other in others {
                check::size(
                    "the width of an embedding's value",
                    other.len(),
                    values.cols(),
                    "that of the rest",
                )?;
                check::finite("an embedding", other.into())?;
            }
            check::finite("an embedding", values.view())
        };
        match self {
            Self::Curve { coordinate, knots, values, slopes, gap, .. } => {
                check::count("the number of knots", knots.len(), 1, usize::MAX)?;
                check::size(
                    "the number of a curve's slopes",
                    slopes.rows(),
                    2,
                    "that of its ends",
                )?;
                table(knots, values, *coordinate, &[slopes.row(0), slopes.row(1), gap])
            }
            Self::Levels { coordinate, levels, values, unseen, gap, .. } => {
                table(levels, values, *coordinate, &[unseen, gap])
            }
            &Self::Cycle { coordinate, origin, period, radius, .. } => {
                check::count(
                    "the end of a cycle's coordinates",
                    coordinate.saturating_add(2),
                    0,
                    dimension,
                )?;
                check::positive("a period", period)?;
                check::finite("a cycle", (&[origin, radius]).into())
            }
            Self::Nominal { levels, scales, unseen, gap, .. } => {
                check_rising(levels)?;
                check::size("the number of scales", scales.len(), levels.len(), "that of levels")?;
                let mut scales = scales.iter().chain([unseen, gap]);
                scales.try_for_each(|&scale| {
                    check::within("a level's scale", scale, 0.0, 1e100).map(drop)
                })
            }
        }
    }
}

fn check_rising(points: &[f64]) -> Result<()> {
    check::finite("the knots or levels", points.into())?;
    points.windows(2).try_for_each(|pair| {
        check::require(pair[0] < pair[1], "a knot or level", pair[1], "each must exceed the last")
    })
}

fn position(levels: &[f64], code: f64) -> Option<usize> {
    let at = levels.partition_point(|&level| level < code);
    (levels.get(at) == Some(&code)).then_some(at)
}

#[inline]
fn add(out: &mut [f64], weight: f64, values: &[f64]) {
    out.iter_mut().zip(values).for_each(|(out, value)| *out += weight * value);
}

impl Embedding {
    pub fn validate(&self) -> Result<()> {
        check::count("the dimension of an embedding", self.dimension, 0, MOST_COORDINATES)?;
        if !self.bounds.is_empty() {
            check::size(
                "the number of bounds",
                self.bounds.len(),
                self.dimension,
                "the dimension",
            )?;
            self.bounds.iter().try_for_each(|bounds| check_rising(bounds))?;
        }
        self.maps.iter().try_for_each(|map| {
            let (column, rule) = (map.column(), "the rows have no such column");
            check::require(column < self.columns, "a column of the embedding", column, rule)?;
            map.validate(self.dimension)
        })
    }

    /// As [`validate`](Self::validate), for a kernel. Each row that it sees takes `dimension` numbers, which nothing else
    /// in a model bounds, so they must be backed by stored values or by columns of the rows.
    pub(super) fn validate_for_kernel(&self) -> Result<()> {
        self.validate()?;
        let written: usize = self.maps.iter().map(ColumnMap::width).sum();
        let backed = (written + SPARE_COORDINATES).saturating_add(self.columns);
        let rule = format!("its maps write only {written} coordinates");
        check::require(
            self.dimension <= backed,
            "the dimension of an embedding",
            self.dimension,
            &rule,
        )
    }

    /// The same, for rows that have only the first so many columns.
    pub fn narrowed(&self, columns: usize, takes_gaps: bool) -> Self {
        let maps = self.maps.iter().filter(|map| map.column() < columns).cloned().collect();
        Self { columns, dimension: self.dimension, maps, takes_gaps, bounds: self.bounds.clone() }
    }

    /// Other coordinates of the same rows.
    pub fn with_maps(&self, dimension: usize, maps: Vec<ColumnMap>) -> Self {
        Self { dimension, maps, bounds: Vec::new(), ..*self }
    }

    /// With each dense coordinate multiplied by its positive factor. The two of a cycle take the first one's.
    #[must_use]
    pub fn scaled(mut self, factors: &[f64]) -> Self {
        let scale = |numbers: &mut [f64], factors: &[f64]| {
            numbers
                .iter_mut()
                .zip(factors.iter().cycle())
                .for_each(|(number, factor)| *number *= factor);
        };
        for map in &mut self.maps {
            let width = map.width();
            let (tables, first) = match map {
                ColumnMap::Curve { coordinate, values, slopes, gap, .. } => {
                    ([values.as_mut_slice(), slopes.as_mut_slice(), gap], *coordinate)
                }
                ColumnMap::Levels { coordinate, values, unseen, gap, .. } => {
                    ([values.as_mut_slice(), unseen, gap], *coordinate)
                }
                ColumnMap::Cycle { coordinate, radius, .. } => {
                    *radius *= factors[*coordinate];
                    continue;
                }
                ColumnMap::Nominal { .. } => continue,
            };
            tables.into_iter().for_each(|numbers| scale(numbers, &factors[first..][..width]));
        }
        self.bounds.iter_mut().zip(factors).for_each(|(bounds, &factor)| scale(bounds, &[factor]));
        self
    }

    /// Whether each row of so many columns is mapped to so many numbers.
    pub fn is_function_of(&self, columns: usize, outputs: usize) -> bool {
        (self.columns, self.dimension, self.nominals()) == (columns, outputs, 0)
    }

    /// Checks that it is sound, and maps each row of so many columns to so many numbers.
    pub fn validate_function(&self, name: &str, columns: usize, outputs: usize) -> Result<()> {
        let rule = format!("it must map {columns} columns to {outputs} numbers");
        check::require(self.is_function_of(columns, outputs), name, "of another size", &rule)?;
        self.validate()
    }

    pub(super) fn nominals(&self) -> usize {
        self.maps.iter().filter(|map| matches!(map, ColumnMap::Nominal { .. })).count()
    }

    pub(super) fn columns_read(&self) -> usize {
        self.maps.iter().map(ColumnMap::column).collect::<HashSet<_>>().len()
    }

    /// The mapped rows.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        let width = self.dimension + 2 * self.nominals();
        let mut mapped = Matrix::zeros(x.rows(), width);
        parallel::for_rows(mapped.as_mut_slice(), width, 128, |(): &mut (), rows, out| {
            self.map_rows(
                &x.as_slice()[rows.start * x.cols()..rows.end * x.cols()],
                x.cols(),
                out,
                width,
            );
        });
        mapped
    }

    /// One map at a time, whose tables then stay in the cache.
    fn map_rows(&self, rows: &[f64], columns: usize, out: &mut [f64], width: usize) {
        let mut next_nominal = self.dimension;
        for map in self.maps.iter().filter(|_| width > 0) {
            let cells = rows[map.column()..]
                .iter()
                .step_by(columns)
                .copied()
                .zip(out.chunks_exact_mut(width));
            match map {
                ColumnMap::Curve { phase, coordinate, knots, values, slopes, gap, .. } => {
                    let (count, last, values) = (gap.len(), knots.len() - 1, values.as_slice());
                    for (x, out) in cells {
                        let out = &mut out[*coordinate..][..count];
                        if x.is_nan() {
                            add(out, 1.0, gap);
                            continue;
                        }
                        let x = phase.map_or(x, |phase| phase.of(x));
                        let above = knots.partition_point(|&knot| knot <= x);
                        let below = above.saturating_sub(1);
                        let (first, second, other) = if above == 0 || above > last {
                            (1.0, x - knots[below], slopes.row(usize::from(above > 0)))
                        } else {
                            let fraction = (x - knots[below]) / (knots[above] - knots[below]);
                            (1.0 - fraction, fraction, &values[above * count..])
                        };
                        if let [out] = out {
                            *out = *out + first * values[below] + second * other[0];
                        } else {
                            add(out, first, &values[below * count..]);
                            add(out, second, other);
                        }
                    }
                }
                ColumnMap::Levels { coordinate, levels, values, unseen, gap, .. } => {
                    for (x, out) in cells {
                        let absent = if x.is_nan() { gap } else { unseen };
                        add(
                            &mut out[*coordinate..],
                            1.0,
                            position(levels, x).map_or(absent, |at| values.row(at)),
                        );
                    }
                }
                &ColumnMap::Cycle { coordinate, origin, period, radius, .. } => {
                    for (x, out) in cells.filter(|(x, _)| !x.is_nan()) {
                        let (sin, cos) = (TAU * ((x - origin) / period).fract()).sin_cos();
                        add(&mut out[coordinate..], radius, &[cos, sin]);
                    }
                }
                ColumnMap::Nominal { levels, scales, unseen, gap, .. } => {
                    for (x, out) in cells {
                        let (code, scale) = if x.is_nan() {
                            (GAP_CODE, *gap)
                        } else {
                            (x, position(levels, x).map_or(*unseen, |at| scales[at]))
                        };
                        out[next_nominal..][..2].copy_from_slice(&[code, scale * scale]);
                    }
                    next_nominal += 2;
                }
            }
        }
        for (coordinate, &[low, high]) in self.bounds.iter().enumerate() {
            // Infinities of both signs add up to NaN, which this takes for the lower bound.
            out[coordinate..]
                .iter_mut()
                .step_by(width)
                .for_each(|value| *value = value.max(low).min(high));
        }
    }

    /// The textbook value for one pair of raw rows.
    pub(super) fn compare(&self, comparison: &Comparison, x: &[f64], z: &[f64]) -> f64 {
        // A diagonal is asked for often, and needs no coordinates.
        if let (Comparison::Radial(terms) | Comparison::CityBlock(terms), true) =
            (comparison, std::ptr::eq(x, z))
        {
            return terms.iter().map(|term| term.variance).sum();
        }
        let mut mapped = Matrix::zeros(2, self.dimension + 2 * self.nominals());
        let width = mapped.cols();
        self.map_rows(x, x.len(), mapped.row_mut(0), width);
        self.map_rows(z, z.len(), mapped.row_mut(1), width);
        let (u, u_levels) = mapped.row(0).split_at(self.dimension);
        let (v, v_levels) = mapped.row(1).split_at(self.dimension);
        let (mut level_product, mut level_distance) = (0.0, 0.0);
        for ([u_code, u_square], [v_code, v_square]) in
            u_levels.as_chunks().0.iter().zip(v_levels.as_chunks().0)
        {
            if u_code == v_code {
                level_product += u_square;
            } else {
                level_distance += u_square + v_square;
            }
        }
        let pairs = u.iter().zip(v);
        let mixture = |terms: &[RadialTerm], dense_square: f64| {
            let square = level_distance + dense_square;
            let value = |term: &RadialTerm| {
                term.variance * term.profile().derivatives(square / term.length_scale.powi(2))[0]
            };
            terms.iter().map(value).sum()
        };
        match comparison {
            Comparison::Radial(terms) => mixture(terms, pairs.map(|(u, v)| (u - v).powi(2)).sum()),
            Comparison::CityBlock(terms) => mixture(terms, pairs.map(|(u, v)| (u - v).abs()).sum()),
            Comparison::Dot => level_product + linalg::dot(u, v),
            Comparison::Brownian => {
                let same_side = pairs.filter(|(u, v)| u.signum() == v.signum());
                level_product + same_side.map(|(u, v)| u.abs().min(v.abs())).sum::<f64>()
            }
        }
    }
}
