//! Floors, caps and discrete values.

use vvrkhs_kernels::internal::stats::Sorted;
use vvrkhs_solvers::internal::TrainingSet;

use crate::defaults::quantile::{BOUND_ROWS, BOUND_SHARE, MOST_ATOMS, ROWS_PER_ATOM};

/// The values that a target can take.
#[derive(Debug, Clone, Default)]
pub(crate) struct Support {
    /// Bounds that the user stated.
    pub(crate) stated: [Option<f64>; 2],
    /// Extremes that the data hit often enough to be a floor or a cap.
    pub(crate) observed: [Option<f64>; 2],
    /// Every value of a discrete target, in order.
    pub(crate) atoms: Vec<f64>,
}

impl Support {
    pub(super) fn stated(stated: [Option<f64>; 2]) -> Self {
        Self { stated, ..Self::default() }
    }

    /// Adds what a table's targets show. Unless it is a tally, rows are counted and not
    /// weighed, so that copies of one row prove nothing.
    pub(super) fn learn(self, rows: &TrainingSet<'_>, discrete: Option<bool>) -> Self {
        let sample = &rows.sample;
        let counts = if rows.is_tally { sample.weights.clone() } else { vec![1.0; sample.rows()] };
        let (Sorted { values, shares }, n) =
            (Sorted::new(sample.y.as_slice(), &counts), counts.iter().sum::<f64>());
        let last = values.len() - 1;
        let often = |share: f64| last == 0 || (share * n >= BOUND_ROWS && share >= BOUND_SHARE);
        let top = 1.0 - last.checked_sub(1).map_or(0.0, |k| shares[k]);
        let observed = [often(shares[0]).then_some(values[0]), often(top).then_some(values[last])];
        let few = values.len() <= MOST_ATOMS && n >= ROWS_PER_ATOM * values.len() as f64;
        let observed = if discrete == Some(false) && last > 0 { [None; 2] } else { observed };
        Self { observed, atoms: if discrete.unwrap_or(few) { values } else { Vec::new() }, ..self }
    }

    fn limits(&self) -> [f64; 2] {
        [
            self.observed[0].or(self.stated[0]).unwrap_or(f64::MIN),
            self.observed[1].or(self.stated[1]).unwrap_or(f64::MAX),
        ]
    }

    #[inline]
    pub(super) fn nearest(&self, y: f64) -> f64 {
        let [low, high] = self.limits();
        let y = y.max(low).min(high);
        match self.atoms.partition_point(|&atom| atom < y) {
            0 => self.atoms.first().copied().unwrap_or(y),
            k => self
                .atoms
                .get(k)
                .copied()
                .filter(|above| above - y < y - self.atoms[k - 1])
                .unwrap_or(self.atoms[k - 1]),
        }
    }

    /// The largest value whose nearest is at most `y`; infinite if all or none are.
    pub(super) fn reach(&self, y: f64) -> f64 {
        let ([low, high], k) = (self.limits(), self.atoms.partition_point(|&atom| atom <= y));
        match self.atoms.len() {
            count if y < low || (count > 0 && k == 0) => f64::NEG_INFINITY,
            count if y >= high || (count > 0 && k == count) => f64::INFINITY,
            0 => y,
            _ => self.atoms[k - 1].midpoint(self.atoms[k]),
        }
    }
}
