//! The scale on which series are modelled. It is one for all, so that the largest do not decide what they share.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::{Matrix, Result};

use super::names::Names;
use crate::defaults::OUTLIER_SCORE;
use crate::defaults::series::{LAGS, LIKE_UNITS, LOGARITHM_BONUS, ORIGINS, SHORT_ROWS, WARP_COST};
use crate::gp::estimates::Prediction;
use crate::rows::{Sample, TargetMap};

/// The process describes (target(y) − centre) / unit, with a centre and a unit for each series.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Sizes {
    pub(crate) target: TargetMap,
    names: Names,
    /// The centre and the unit of each series, and last those of a new one.
    lines: Vec<[f64; 2]>,
    /// The variance of a new series' centre, in its unit.
    pub(in crate::gp) between: f64,
}

impl Sizes {
    /// Of one column of the targets.
    pub(in crate::gp) fn new(sample: &Sample, column: usize, warps: bool) -> Self {
        let (timelines, y) = (sample.timelines(), sample.y.column(column));
        let series = Vec::from_iter(
            timelines.iter().map(|rows| Vec::from_iter(rows.iter().map(|&row| y[row]))),
        );
        let warp = if warps { likeliest_warp(&y, &series) } else { TargetMap::IDENTITY };
        let warped = Vec::from_iter(y.iter().map(|&y| warp.forward(y)));
        let (centre, deviation) = stats::moments(&warped, &sample.weights);
        let unit = if deviation > 0.0 { deviation } else { centre.abs().max(1.0) };
        let target = TargetMap { centre, unit, ..warp };

        let moments = Vec::from_iter(series.iter().map(|y| {
            let mapped = Vec::from_iter(y.iter().map(|&y| target.forward(y)));
            stats::moments(&mapped, &vec![1.0; y.len()])
        }));
        let (centres, deviations): (Vec<f64>, Vec<f64>) = moments.into_iter().unzip();
        let lengths = Vec::from_iter(series.iter().map(|y| y.len() as f64));
        let varying = deviations.iter().zip(&lengths).filter(|(deviation, _)| **deviation > 0.0);
        let (logs, weights): (Vec<f64>, Vec<f64>) =
            varying.map(|(deviation, length)| (deviation.ln(), length)).unzip();
        let usual = if logs.is_empty() { 1.0 } else { stats::mean(&logs, &weights).exp() };
        let unit = |k: usize| {
            // A few rows that agree may simply have missed the season.
            let freedom = (lengths[k] - 1.0).powi(2);
            let trust = f64::from(deviations[k] > 0.0) * freedom / (freedom + SHORT_ROWS.powi(2));
            let own = usual * (deviations[k] / usual).powf(trust);
            usual.clamp(own / LIKE_UNITS, own * LIKE_UNITS)
        };
        // Unrounded, the centre of a series of one row would be that row's target.
        let line = |k: usize| [(4.0 * centres[k] / unit(k)).round() * unit(k) / 4.0, unit(k)];
        let mut lines = Vec::from_iter((0..series.len()).map(line));
        let (centre, between) = stats::moments(&centres, &vec![1.0; centres.len()]);
        lines.push([centre, usual]);
        let names = Names::new(sample, &timelines);
        Self { target, names, lines, between: (between / usual).powi(2) }
    }

    pub(in crate::gp) fn forward(&self, row: &[f64], y: f64) -> f64 {
        let [centre, unit] = self.lines[self.names.place(row)];
        (self.target.forward(y) - centre) / unit
    }

    /// From the process's scale to that of the mapped target.
    pub(in crate::gp) fn restore(
        &self,
        x: &Matrix,
        Prediction { function, noises }: &mut Prediction,
    ) {
        for (i, row) in x.iter_rows().enumerate() {
            let [centre, unit] = self.lines[self.names.place(row)];
            function.means[(i, 0)] = centre + unit * function.means[(i, 0)];
            function.variances[i] *= unit * unit;
            noises[i] *= unit * unit;
        }
    }

    pub(in crate::gp) fn validate(&self, columns: usize) -> Result<()> {
        self.names.validate(columns, self.lines.len())?;
        check::finite("the sizes of the series", self.lines.as_flattened().into())?;
        self.target.validate()
    }
}

/// No warp, or a logarithm from some way below the least value: whichever makes the changes within each series likeliest,
/// under Laplace's distribution with a scale for each. The learner's warp would take a series' rise for skew.
fn likeliest_warp(y: &[f64], series: &[Vec<f64>]) -> TargetMap {
    let ones = vec![1.0; y.len()];
    let (sorted, deviation) = (Sorted::new(y, &ones), stats::moments(y, &ones).1);
    if deviation == 0.0 {
        return TargetMap::IDENTITY;
    }
    let range = [sorted.quantile(0.0), sorted.quantile(1.0)];
    let logarithm = |distance: f64| TargetMap {
        warp: Some(([range[0] - distance, distance / 8.0], range)),
        ..TargetMap::IDENTITY
    };
    let mut warps = vec![(TargetMap::IDENTITY, 0.0)];
    warps.extend(ORIGINS.map(|distance| (logarithm(distance * deviation), 0.0)));
    if range[0] >= 0.0 {
        // Zeros lie as far above the origin as the small values lie above them.
        let small = sorted.quantile(stats::between(sorted.shares[0], 1.0, 0.05));
        let distance = if range[0] > 0.0 { range[0] } else { small };
        let bonus = LOGARITHM_BONUS * f64::from(series.len() > 1);
        warps.push((logarithm(distance.max(1e-9 * deviation)), bonus));
    }
    // A break is one large change, which any warp that shrinks it would be credited with.
    let changes = |y: &[f64], lag: usize| {
        let changes = || y.windows(lag + 1).map(|lags| (lags[lag] - lags[0]).abs());
        let most = OUTLIER_SCORE * changes().sum::<f64>() / changes().count() as f64;
        changes().map(|change| change.min(most)).sum::<f64>()
    };
    let longest = series.iter().map(Vec::len).max().unwrap_or(0);
    let of_lag = |lag: usize| {
        let count: usize = series.iter().map(|y| y.len().saturating_sub(lag)).sum();
        let total: f64 = series.iter().map(|y| changes(y, lag)).sum();
        if 3 * lag <= longest { total / count as f64 } else { f64::INFINITY }
    };
    let lag = LAGS[stats::least(&LAGS.map(of_lag))];
    let cost = |&(warp, bonus): &(TargetMap, f64)| {
        // Ties say nothing of a scale, and would reward a warp for stretching their value without limit.
        let of_series = |y: &Vec<f64>| {
            let total = changes(&Vec::from_iter(y.iter().map(|&y| warp.forward(y))), lag);
            let pairs =
                y.windows(lag + 1).map(|lags| [lags[0], lags[lag]]).filter(|[from, to]| from != to);
            pairs
                .map(|pair| {
                    (total / pair.map(|y| warp.slope(y).sqrt()).iter().product::<f64>()).ln()
                        - bonus
                })
                .sum::<f64>()
        };
        series.iter().map(of_series).sum::<f64>() + WARP_COST * f64::from(warp.warp.is_some())
    };
    warps[stats::least(&Vec::from_iter(warps.iter().map(cost)))].0
}
