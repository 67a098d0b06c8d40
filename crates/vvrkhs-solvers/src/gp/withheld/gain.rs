//! What a process would gain by keeping its rows.
//!
//! Where the posterior mean is right, any change to it adds its square to the squared error. That change is measured at
//! probes, each a row's nearest neighbour reflected in the row, which lie as far from the rows as new ones do. Half of
//! its categories are the neighbour's. A new row may also be a copy of an old one, whose target is known.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::{ColumnKind, Matrix, Result};

use super::points::Points;
use crate::defaults::blends::PROBES;
use crate::gp::estimates::Estimates;
use crate::gp::process::Process;
use crate::rows::{Sample, TargetMap};

/// What a process is scored on.
pub(in crate::gp) struct Judge<'a> {
    pub(in crate::gp) answers: &'a dyn Fn(&Process, &Matrix) -> Result<Matrix>,
    /// For each row of the sample: what the answer aims at, and the answer without that row.
    pub(in crate::gp) targets: Matrix,
    pub(in crate::gp) held_out: Matrix,
    /// Up to a factor, the squared error that an answer expects of itself.
    pub(in crate::gp) expected_error: fn(&[f64]) -> f64,
}

impl Judge<'_> {
    /// The squared error of the mapped target.
    pub(in crate::gp) fn of_means(
        sample: &Sample,
        target: TargetMap,
        held_out: &Estimates,
    ) -> Self {
        Self {
            answers: &|process, x| Ok(process.predict(x.view(), false)?.function.means),
            targets: sample.y.mapped(|_, _, y| target.forward(y)),
            held_out: Matrix::from_column(held_out.means.clone()),
            expected_error: |_| 1.0,
        }
    }
}

pub(super) struct Probes {
    rows: Vec<usize>,
    /// The probes and then their rows, with the answers of the process that keeps its rows.
    x: Matrix,
    kept: Matrix,
    kept_function: Matrix,
    share_of_copies: f64,
    held_out_error: f64,
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

impl Probes {
    pub(super) fn new(
        process: &Process,
        points: &Points<'_>,
        sample: &Sample,
        judge: &Judge<'_>,
    ) -> Result<Self> {
        let rows = Random::new(0).subset(sample.rows(), PROBES);
        let (own, all) = (process.points.select_rows(&rows), &process.points);
        let end = |c: usize, pick: fn(f64, f64) -> f64| {
            own.iter_rows().map(|row| row[c]).fold(f64::NAN, pick)
        };
        let ranges = Vec::from_iter((0..own.cols()).map(|c| [end(c, f64::min), end(c, f64::max)]));
        let probes = own.mapped(|k, c, value| {
            let nearest = all[(points.partners[points.of_rows[rows[k]]][0], c)];
            match 2.0 * value - nearest {
                _ if sample.kind(c) == ColumnKind::Category => [value, nearest][(k + c) % 2],
                reflected if reflected.is_nan() => value,
                reflected => reflected.clamp(ranges[c][0], ranges[c][1]),
            }
        });
        let x =
            Matrix::new(2 * rows.len(), own.cols(), [probes.as_slice(), own.as_slice()].concat())?;
        let errors = judge.targets.iter_rows().zip(judge.held_out.iter_rows());
        let errors =
            Vec::from_iter(errors.map(|(target, answer)| squared_distance(target, answer)));
        Ok(Self {
            kept: (judge.answers)(process, &x)?,
            kept_function: process.predict(x.view(), false)?.function.means,
            share_of_copies: sample.share_of_copies(),
            held_out_error: stats::mean(&errors, &sample.weights),
            rows,
            x,
        })
    }

    /// The variance of the change, over the noise's, whose 90% interval holds it at nine probes in ten. Where there is
    /// hardly any noise, the change is most of a typical row's error, though a few large errors hide it from the gain.
    pub(super) fn change_over_noise(&self, process: &Process) -> Result<f64> {
        let found = process.predict(self.x.view(), false)?;
        let ratio = |k: usize| {
            (found.function.means[(k, 0)] - self.kept_function[(k, 0)]).powi(2) / found.noises[k]
        };
        let ratios = Vec::from_iter(
            (0..self.rows.len()).map(ratio).filter(|ratio| ratio.is_finite()).chain([0.0]),
        );
        Ok(Sorted::new(&ratios, &vec![1.0; ratios.len()]).quantile(0.9)
            / stats::normal_quantile(0.95).powi(2))
    }

    /// The share of its squared error that this process would save. On real tables a root mean square gains about as much,
    /// since the change also undoes some of what the rows had fitted.
    pub(super) fn gain(&self, process: &Process, judge: &Judge<'_>) -> Result<f64> {
        let (found, count) = ((judge.answers)(process, &self.x)?, self.rows.len());
        let mean = |of: &dyn Fn(usize) -> f64| (0..count).map(of).sum::<f64>() / count as f64;
        // Probes fall between classes more often than rows do.
        let at_rows = judge.held_out.iter_rows().map(judge.expected_error).sum::<f64>()
            / judge.held_out.rows() as f64;
        let change = mean(&|k| squared_distance(found.row(k), self.kept.row(k))) * at_rows
            / mean(&|k| (judge.expected_error)(self.kept.row(k))).max(at_rows);
        let error = |answers: &Matrix, change: f64| {
            let of_copies = mean(&|k| {
                squared_distance(answers.row(count + k), judge.targets.row(self.rows[k]))
            });
            stats::between(self.held_out_error + change, of_copies, self.share_of_copies)
        };
        // The greater of 0 and NaN is 0.
        Ok((1.0 - error(&self.kept, 0.0) / error(&found, change)).max(0.0))
    }
}
