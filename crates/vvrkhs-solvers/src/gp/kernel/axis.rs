//! A column as the learner sees it: ramps between knots, a flag for its gaps, levels, or a cycle.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, Phase, stats};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Shape {
    /// Each ramp rises from 0 to 1 between two knots. A gap stands at `fill`.
    Ramps {
        knots: Vec<f64>,
        fill: f64,
    },
    /// One ramp, which is 1 where the column has a gap.
    Gap,
    /// The rising codes, and after them the gaps as one more level.
    Levels {
        codes: Vec<f64>,
    },
    Cycle {
        origin: f64,
        period: f64,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub(crate) column: usize,
    /// What it reads of a date, if not the date itself.
    pub(crate) phase: Option<Phase>,
    pub(crate) shape: Shape,
    /// For each ramp or level, a weight under which the column has a spread of about 1.
    pub(crate) widths: Vec<f64>,
}

/// Where a value lies: at a level, or so far up a ramp or round a cycle.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    pub(crate) index: usize,
    pub(crate) fraction: f64,
}

impl Axis {
    pub(super) fn cycle(column: usize, origin: f64, period: f64) -> Self {
        Self {
            column,
            phase: None,
            shape: Shape::Cycle { origin, period },
            widths: vec![2f64.sqrt()],
        }
    }

    pub(crate) fn place_of(&self, row: &[f64]) -> Place {
        let x = row[self.column];
        self.place(self.phase.map_or(x, |phase| phase.of(x)))
    }

    /// Whether it runs along its column's own values.
    pub(crate) fn is_amount(&self) -> bool {
        self.phase.is_none() && matches!(self.shape, Shape::Ramps { .. })
    }

    /// An unseen level has the index just past the gaps'.
    pub(crate) fn place(&self, x: f64) -> Place {
        let (index, fraction) = match &self.shape {
            Shape::Ramps { knots, fill } => {
                let x = if x.is_nan() { *fill } else { x };
                let index = knots.partition_point(|&knot| knot <= x).clamp(1, knots.len() - 1) - 1;
                (index, ((x - knots[index]) / (knots[index + 1] - knots[index])).clamp(0.0, 1.0))
            }
            Shape::Gap => (0, f64::from(x.is_nan())),
            Shape::Levels { codes } if x.is_nan() => (codes.len(), 0.0),
            Shape::Levels { codes } => {
                let index = codes.partition_point(|&code| code < x);
                (if codes.get(index) == Some(&x) { index } else { codes.len() + 1 }, 0.0)
            }
            Shape::Cycle { origin, period } => (0, ((x - origin) / period).fract()),
        };
        Place { index, fraction }
    }

    pub(crate) fn codes(&self) -> Option<&[f64]> {
        if let Shape::Levels { codes } = &self.shape { Some(codes) } else { None }
    }

    pub(crate) fn is_nominal(&self) -> bool {
        matches!(self.shape, Shape::Levels { .. })
    }

    /// The variance of each ramp or level, in a main effect of this variance.
    pub(crate) fn shared_out(&self, variance: f64) -> Vec<f64> {
        let total = if self.is_nominal() { 1.0 } else { self.widths.iter().sum() };
        self.widths.iter().map(|width| variance * width / total).collect()
    }

    /// The number of dense coordinates that it takes.
    pub(super) fn dimension(&self) -> usize {
        match self.shape {
            Shape::Ramps { .. } | Shape::Gap => 1,
            Shape::Levels { .. } => 0,
            Shape::Cycle { .. } => 2,
        }
    }

    /// The map to one coordinate that has these values at the knots or levels, and is flat beyond them.
    pub(crate) fn function(&self, coordinate: usize, values: &[f64]) -> ColumnMap {
        self.functions(coordinate, &Matrix::from_column(values.into()))
    }

    /// The same to a coordinate for each column of `values`.
    pub(crate) fn functions(&self, coordinate: usize, values: &Matrix) -> ColumnMap {
        let (column, width) = (self.column, values.cols());
        let curve = |knots: &[f64]| ColumnMap::Curve {
            column,
            phase: self.phase,
            coordinate,
            knots: knots.into(),
            values: values.view().copy_rows(0..knots.len()),
            slopes: Matrix::zeros(2, width),
            gap: (0..width).map(|k| self.place(f64::NAN).height(&values.column(k))).collect(),
        };
        match &self.shape {
            Shape::Ramps { knots, .. } => curve(knots),
            Shape::Gap => curve(&[0.0]),
            Shape::Levels { codes } => ColumnMap::Levels {
                column,
                coordinate,
                levels: codes.clone(),
                values: values.view().copy_rows(0..codes.len()),
                unseen: vec![0.0; width],
                gap: values.row(codes.len()).into(),
            },
            &Shape::Cycle { origin, period } => {
                ColumnMap::Cycle { column, coordinate, origin, period, radius: values[(1, 0)] }
            }
        }
    }

    /// The map under which each ramp rises by its weight, from 0 at the median, and each level lies at its weight
    /// from the origin. An unseen level lies at `unseen`.
    pub(crate) fn embedding(&self, coordinate: usize, weights: &[f64], unseen: f64) -> ColumnMap {
        let mut values = heights(weights);
        match &self.shape {
            Shape::Levels { codes } => {
                let (scales, gap) = (weights[..codes.len()].into(), weights[codes.len()]);
                return ColumnMap::Nominal {
                    column: self.column,
                    levels: codes.clone(),
                    scales,
                    unseen,
                    gap,
                };
            }
            Shape::Ramps { fill, .. } => {
                let middle = self.place(*fill).height(&values);
                values.iter_mut().for_each(|value| *value -= middle);
            }
            Shape::Gap | Shape::Cycle { .. } => {}
        }
        self.function(coordinate, &values)
    }

    /// The same, but going on beyond the knots at its mean slope.
    pub(super) fn continued(&self, coordinate: usize, weights: &[f64], unseen: f64) -> ColumnMap {
        let mut map = self.embedding(coordinate, weights, unseen);
        if let (ColumnMap::Curve { slopes, .. }, Shape::Ramps { knots, .. }) =
            (&mut map, &self.shape)
        {
            let slope = weights.iter().sum::<f64>() / (knots[knots.len() - 1] - knots[0]);
            slopes.as_mut_slice().fill(slope);
        }
        map
    }
}

impl Place {
    /// The value here of a function with these values at the knots.
    #[inline]
    pub(crate) fn height(self, values: &[f64]) -> f64 {
        stats::between(values[self.index], values[self.index + 1], self.fraction)
    }
}

/// The values at the knots of a sum of ramps.
pub(super) fn heights(weights: &[f64]) -> Vec<f64> {
    let mut heights = vec![0.0];
    weights.iter().enumerate().for_each(|(k, weight)| heights.push(heights[k] + weight));
    heights
}
