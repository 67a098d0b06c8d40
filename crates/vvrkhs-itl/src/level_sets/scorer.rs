//! From the fitted function to a row's level.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::robust;
use vvrkhs_solvers::internal::Sample;

use crate::defaults::level_sets::LANDMARKS;
use crate::frozen::REACH;
use crate::share::Grid;

/// Turns h − t on a grid into a row's uncalibrated level.
#[derive(Debug, Clone)]
pub(crate) struct Scorer {
    pub(crate) grid: Grid,
    /// The least threshold, as a share of the largest.
    pub(crate) floor: Option<f64>,
    /// Some training rows and each column's spread, to rank rows that the kernel no longer reaches.
    pub(crate) landmarks: Matrix,
    pub(crate) spreads: Vec<f64>,
}

impl Scorer {
    pub(super) fn new(grid: Grid, sample: &Sample, floor: Option<f64>, seed: u64) -> Self {
        let spread = |c: usize| robust::input_moments(&sample.x.column(c), &sample.weights).1;
        let spreads = (0..sample.x.cols()).map(spread).collect();
        Self { grid, floor, landmarks: sample.subset(LANDMARKS, seed).x, spreads }
    }

    /// `offsets` is −t.
    pub(super) fn score(&self, x: &[f64], margins: &[f64], offsets: &[f64]) -> f64 {
        let least = self.floor.map_or(f64::MIN, |floor| {
            floor * offsets.iter().fold(0.0, |most: f64, offset| most.max(-offset))
        });
        let floored: Vec<f64> = margins
            .iter()
            .zip(offsets)
            .map(|(margin, offset)| margin - (least + offset).max(0.0))
            .collect();
        let thresholds = offsets.iter().map(|offset| offset.abs()).sum::<f64>().max(1e-300);
        let height =
            margins.iter().zip(offsets).map(|(margin, offset)| margin - offset).sum::<f64>()
                / thresholds;
        let closeness =
            if height > REACH { height.min(1e6) } else { REACH / (1.0 + self.distance(x)) };
        self.grid.share(&floored, closeness / (1.0 + closeness))
    }

    fn distance(&self, x: &[f64]) -> f64 {
        let alike = self.spreads.iter().all(|&spread| spread == 0.0);
        let term = |c: usize, z: &[f64]| match self.spreads[c] {
            0.0 => f64::from(alike) * (x[c] - z[c]).abs(),
            spread => (x[c] - z[c]).abs() / spread,
        };
        self.landmarks
            .iter_rows()
            .map(|z| (0..x.len()).map(|c| term(c, z)).sum())
            .fold(f64::MAX, f64::min)
    }
}
