//! The cells of the target, and the value that each point of them stands for.

use std::f64::consts::PI;

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::{check, robust, stats};
use vvrkhs_solvers::internal::{Rounding, TargetMap, TrainingSet};

use crate::defaults::shape::{CELLS, HOLE, MARGIN, MOST_ATOMS, REPEATS};

/// The rising values of a target, and how often each occurs.
pub(crate) struct Frequencies {
    pub(crate) values: Vec<f64>,
    pub(crate) counts: Vec<f64>,
    pub(crate) total: f64,
    /// Whether each may come again. In time, one that no series has come back to was only passed through.
    pub(crate) recurs: Vec<bool>,
}

impl Frequencies {
    /// Unless the table is a tally, rows are counted and not weighed, so that copies of one row prove nothing.
    pub(crate) fn of_rows(rows: &TrainingSet<'_>) -> Self {
        let sample = &rows.sample;
        let each = if rows.is_tally { sample.weights.clone() } else { vec![1.0; sample.rows()] };
        let mut frequencies = Self::new(sample.y.as_slice(), &each);
        if let Some(recurring) = sample.recurring_targets() {
            let recurs =
                |y: &f64| recurring.get(recurring.partition_point(|other| other < y)) == Some(y);
            frequencies.recurs = frequencies.values.iter().map(recurs).collect();
        }
        frequencies
    }

    pub(crate) fn new(values: &[f64], counts: &[f64]) -> Self {
        let (sorted, total) = (stats::Sorted::new(values, counts), counts.iter().sum::<f64>());
        let count = |mass: f64| (1e6 * total * mass).round() / 1e6;
        Self {
            counts: sorted.masses().into_iter().map(count).collect(),
            recurs: vec![true; sorted.values.len()],
            values: sorted.values,
            total,
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.values.iter().all(|value| value.fract() == 0.0 && value.abs() < 1e15)
    }

    /// For each value, whether it is a point mass: it repeats beyond chance, and twice as often as the first value past [`MOST_ATOMS`].
    fn atoms(&self) -> Vec<bool> {
        let mut counts = self.counts.clone();
        counts.sort_unstable_by(|a, b| b.total_cmp(a));
        let least = counts.get(MOST_ATOMS).map_or(REPEATS, |crowd| REPEATS.max(2.0 * crowd));
        self.counts
            .iter()
            .zip(&self.recurs)
            .map(|(&count, &recurs)| recurs && count > least)
            .collect()
    }

    /// The roundest number from the least (`side` 0) or greatest value to as far beyond as the outer cell is wide.
    pub(crate) fn round_end(&self, side: usize) -> f64 {
        let (sorted, sign) = (stats::Sorted::new(&self.values, &self.counts), [-1.0, 1.0][side]);
        let [end, inner] = [0.5, 0.5 - 1.0 / CELLS].map(|half| sorted.quantile(0.5 + sign * half));
        let (end, reach) = (sign * end, (end - inner).abs());
        let round = |digit: i32| (end / 10f64.powi(digit)).ceil() * 10f64.powi(digit);
        let first = (end.abs() + reach).max(f64::MIN_POSITIVE).log10().ceil() as i32;
        let mut rounded = (first - 15..=first).rev().map(round);
        sign * rounded.find(|round| (end..=end + reach).contains(round)).unwrap_or(end) + 0.0
    }
}

/// A limit, which values approach over the last `margin` before it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bound {
    pub(crate) at: f64,
    pub(crate) margin: f64,
}

impl Bound {
    /// On this `side` of the rising `values` that were seen.
    pub(crate) fn new(at: f64, values: &[f64], side: usize) -> Self {
        let nearest = values[side * (values.len() - 1)];
        let nearest = Rounding::new(values).between(stats::between(at, nearest, 0.9), nearest);
        Self { at, margin: MARGIN * (nearest - at).abs() }
    }

    /// `inward` is 1 for a floor and −1 for a cap.
    fn apply(self, y: f64, inward: f64) -> f64 {
        let short = self.margin - inward * (y - self.at);
        if short > 0.0 {
            self.at + inward * self.margin * (self.margin / (self.margin + short))
        } else {
            y
        }
    }

    fn undo(self, y: f64, inward: f64) -> f64 {
        let inside = inward * (y - self.at);
        if inside < self.margin {
            self.at + inward * self.margin * (2.0 - self.margin / inside)
        } else {
            y
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Cells {
    /// On the mapped scale. The two outer cells hold no value that was seen.
    pub(crate) thresholds: Vec<f64>,
    /// For each cell, the one value that it stands for if it is a point mass.
    pub(crate) atoms: Vec<Option<f64>>,
    pub(crate) bounds: [Option<Bound>; 2],
    pub(crate) is_whole: bool,
}

impl Cells {
    /// Half of the thresholds follow the rows, more closely at the ends, and half the range. A hole in the range is a cell,
    /// and so is each point mass, which owns the way half to its neighbours.
    pub(crate) fn new(
        frequencies: &Frequencies,
        target: TargetMap,
        has_atoms: bool,
        is_whole: bool,
    ) -> Self {
        let Frequencies { values, counts, total, .. } = frequencies;
        let is_atom = if has_atoms { frequencies.atoms() } else { vec![false; values.len()] };
        let mapped = Vec::from_iter(values.iter().map(|&y| target.forward(y)));
        let mapped = robust::clipped(&mapped, robust::fences(&mapped, counts, 1.5));
        let last = values.len() - 1;
        let steps = Vec::from_iter(mapped.windows(2).map(|pair| pair[1] - pair[0]));
        let hole = HOLE * (mapped[last] - mapped[0]);
        let span = steps.iter().filter(|&&step| step <= hole).sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut below, mut along) = (0.0, 0.0);
        let gap =
            |k: usize| values.get(k.wrapping_add(1)).zip(values.get(k)).map(|(to, from)| to - from);
        // How far a value's cell reaches into a hole, or past the range, from the gap on its other side.
        let pad = |inner: Option<f64>, most: f64| {
            if is_whole { 0.5 } else { (inner.unwrap_or(target.unit) / 2.0).min(most) }
        };
        // A cut about so far from a value. Exact ones would give the values back.
        let rounding = Rounding::new(values);
        let cut = |value: f64, by: f64| {
            if is_whole { value + by } else { rounding.between(value + by / 2.0, value + 1.5 * by) }
        };
        let (mut cuts, mut position) = (vec![cut(values[0], -pad(gap(0), f64::MAX))], 0.0_f64);
        for (k, pair) in values.windows(2).enumerate() {
            let (is_hole, most, before) = (steps[k] > hole, (pair[1] - pair[0]) / 4.0, position);
            (below, along) = (below + counts[k], along + f64::from(!is_hole) * steps[k] / span);
            position = CELLS / 2.0 * (along + (1.0 - 2.0 * below / total).max(-1.0).acos() / PI);
            if is_hole && !is_atom[k] {
                cuts.push(cut(pair[0], pad(gap(k.wrapping_sub(1)), most)));
            }
            if is_atom[k] || is_atom[k + 1] || (!is_hole && position.floor() > before.floor()) {
                let middle = pair[0].midpoint(pair[1]);
                cuts.push(if is_whole {
                    middle.floor() + 0.5
                } else {
                    cut(pair[0], middle - pair[0])
                });
            }
            if is_hole && !is_atom[k + 1] {
                cuts.push(cut(pair[1], -pad(gap(k + 1), most)));
            }
        }
        cuts.push(cut(values[last], pad(gap(last.wrapping_sub(1)), f64::MAX)));
        let mut thresholds = Vec::from_iter(cuts.into_iter().map(|y| target.forward(y)));
        thresholds.dedup_by(|next, kept| *next <= *kept);
        let mut cells = Self {
            atoms: vec![None; thresholds.len() + 1],
            thresholds,
            bounds: [None; 2],
            is_whole,
        };
        for (&value, _) in values.iter().zip(is_atom).filter(|(_, is_atom)| *is_atom) {
            let cell = cells.of(target.forward(value));
            cells.atoms[cell] = Some(value);
        }
        cells
    }

    pub(crate) fn count(&self) -> usize {
        self.atoms.len()
    }

    /// The cell of a mapped value.
    pub(crate) fn of(&self, mapped: f64) -> usize {
        self.thresholds.partition_point(|&threshold| threshold <= mapped)
    }

    /// Where a cell ends. The one before the first ends at −∞.
    pub(super) fn end(&self, cell: Option<usize>) -> f64 {
        cell.map_or(f64::NEG_INFINITY, |cell| {
            self.thresholds.get(cell).copied().unwrap_or(f64::INFINITY)
        })
    }

    /// The target that a mapped value stands for.
    #[inline]
    pub(crate) fn value(&self, mapped: f64, inverse: impl Fn(f64) -> f64) -> f64 {
        self.atoms[self.of(mapped)].unwrap_or_else(|| {
            let y = self.bounds[0]
                .map_or_else(|| inverse(mapped), |floor| floor.apply(inverse(mapped), 1.0));
            let y = self.bounds[1].map_or(y, |cap| cap.apply(y, -1.0));
            if self.is_whole { (y - 0.5).ceil() + 0.0 } else { y }
        })
    }

    /// The greatest mapped value that stands for at most `y`.
    pub(crate) fn reach(&self, y: f64, target: TargetMap) -> f64 {
        let [floor, cap] = self.bounds;
        let edge = if self.is_whole { y.floor() + 0.5 } else { y };
        if floor.is_some_and(|floor| y < floor.at) {
            return f64::NEG_INFINITY;
        }
        if cap.is_some_and(|cap| y.max(edge) >= cap.at) {
            return f64::INFINITY;
        }
        let edge = cap.map_or(edge, |cap| cap.undo(edge, -1.0));
        let edge = floor.map_or(edge, |floor| floor.undo(edge, 1.0));
        let mapped = if edge.is_finite() { target.forward(edge) } else { edge };
        let cell = self.of(mapped);
        self.atoms[cell].map_or(mapped, |atom| self.end(cell.checked_sub(usize::from(y < atom))))
    }

    /// The mapped values that stand for exactly `y`.
    pub(crate) fn interval(&self, y: f64, target: TargetMap) -> [f64; 2] {
        let is_wide = self.is_whole || self.atoms[self.of(target.forward(y))] == Some(y);
        let end = self.reach(y, target);
        [if is_wide { self.reach(y.next_down(), target) } else { end }, end]
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let [floor, cap] = self.bounds;
        let is_sound =
            |bound: &Bound| bound.at.is_finite() && (0.0..f64::MAX).contains(&bound.margin);
        let sound = self.atoms.len() == self.thresholds.len() + 1
            && self.thresholds.is_sorted_by(|a, b| a < b)
            && self.atoms.iter().flatten().is_sorted_by(|a, b| a < b)
            && self.atoms.iter().flatten().chain(&self.thresholds).all(|y| y.is_finite())
            && self.bounds.iter().flatten().all(is_sound)
            && floor.zip(cap).is_none_or(|(floor, cap)| floor.at <= cap.at);
        check::require(
            sound,
            "the number of cells",
            self.count(),
            "their values and bounds must rise",
        )
    }
}
