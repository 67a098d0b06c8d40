//! Floors, caps and discrete values, to which curves of quantiles are moved.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::check;

use crate::defaults::quantile::{BOUND_SHARE, MOST_ATOMS, ROWS_PER_ATOM, ROWS_PER_COUNT};
use crate::defaults::shape::REPEATS;
use crate::shape::cells::Frequencies;

/// The values that a target can take.
#[derive(Debug, Clone, Default)]
pub(crate) struct Support {
    /// Bounds that the user stated.
    pub(crate) stated: [Option<f64>; 2],
    /// A floor or a cap that the data show.
    pub(crate) observed: [Option<f64>; 2],
    /// Every value that a discrete target took, in order.
    pub(crate) atoms: Vec<f64>,
    /// Whether it is a whole number wherever the atoms do not reach.
    pub(crate) whole: bool,
}

/// Whether a value is common enough to be a floor, a cap or a mass.
pub(super) fn is_often(frequencies: &Frequencies, index: usize) -> bool {
    frequencies.recurs[index]
        && frequencies.counts[index] >= REPEATS.max(BOUND_SHARE * frequencies.total)
}

impl Support {
    pub(super) fn stated(stated: [Option<f64>; 2]) -> Self {
        Self { stated, ..Self::default() }
    }

    /// Adds what a table's targets show.
    pub(super) fn learn(self, frequencies: &Frequencies, discrete: Option<bool>) -> Self {
        let Frequencies { values, counts, total, recurs } = frequencies;
        let (last, rows_per_value) = (values.len() - 1, total / values.len() as f64);
        if discrete == Some(false) && last > 0 {
            return self;
        }
        let [low, high] =
            [0, last].map(|k| (last == 0 || is_often(frequencies, k)).then_some(values[k]));
        let is_whole = frequencies.is_whole();
        // Counts end at 0, and so do amounts that hit it more than once.
        let ends_at_zero = (is_whole && values[0] >= 0.0) || (values[0] == 0.0 && counts[0] > 1.0);
        let floor = ends_at_zero.then_some(self.stated[0].map_or(0.0, |stated| stated.max(0.0)));
        let few =
            values.len() <= MOST_ATOMS && rows_per_value >= ROWS_PER_ATOM && recurs.contains(&true);
        Self {
            observed: [low.or(floor), high],
            atoms: if discrete.unwrap_or(few) { values.clone() } else { Vec::new() },
            whole: discrete.is_none() && is_whole && rows_per_value >= ROWS_PER_COUNT,
            ..self
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let both = [0, 1].map(|end| self.observed[end].or(self.stated[end]));
        for [low, high] in [self.stated, self.observed, both] {
            let ends = [low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)];
            check::range("the target's range", ends)?;
        }
        check::finite("the target's values", (&self.atoms).into())?;
        let name = "the number of the target's values";
        check::require(self.atoms.is_sorted(), name, self.atoms.len(), "they are out of order")
    }

    fn limits(&self) -> [f64; 2] {
        let low = self.observed[0].or(self.stated[0]).unwrap_or(f64::MIN);
        let high = self.observed[1].or(self.stated[1]).unwrap_or(f64::MAX);
        if self.whole { [low.ceil(), high.floor()] } else { [low, high] }
    }

    /// The values that the target can take on either side of `y`: at or below it, and above it. A target that is
    /// continuous there has neither.
    #[inline]
    fn around(&self, y: f64) -> [Option<f64>; 2] {
        let k = self.atoms.partition_point(|&atom| atom <= y);
        match [k.wrapping_sub(1), k].map(|k| self.atoms.get(k).copied()) {
            [None, _] | [_, None] if self.whole => [Some(y.floor()), Some(y.floor() + 1.0)],
            atoms => atoms,
        }
    }

    #[inline]
    pub(super) fn nearest(&self, y: f64) -> f64 {
        let [low, high] = self.limits();
        let y = y.max(low).min(high);
        match self.around(y) {
            [Some(below), Some(above)] if above - y < y - below => above,
            [below, above] => below.or(above).unwrap_or(y),
        }
    }

    /// The largest value whose nearest is at most `y`; infinite if all or none are.
    pub(super) fn reach(&self, y: f64) -> f64 {
        let [low, high] = self.limits();
        match self.around(y) {
            _ if y < low => f64::NEG_INFINITY,
            _ if y >= high => f64::INFINITY,
            [None, Some(_)] => f64::NEG_INFINITY,
            [Some(_), None] => f64::INFINITY,
            [None, None] => y,
            [Some(below), Some(above)] => below.midpoint(above),
        }
    }
}
