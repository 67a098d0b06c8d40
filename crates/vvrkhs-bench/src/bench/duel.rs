//! Repeated, interleaved runs, and the table that compares two sides.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use vvrkhs_kernels::Matrix;

use super::Options;
use crate::THREADS;
use crate::data::Split;
use crate::exchange::Answer;
use crate::ours::Job;
use crate::score::median;
use crate::side::Side;
use crate::table::{Table, cells, figure};

/// With `--quick`, a side slower than this runs once.
const SLOW_SECONDS: f64 = 5.0;

/// The answers of one side's runs; there is at least one.
pub struct Runs(Vec<Answer>);

impl Runs {
    /// Runs the sides in turn, so that a change in the machine's speed falls on all alike.
    pub fn interleaved<const N: usize>(
        sides: [Side; N],
        split: &Split,
        options: &Options,
    ) -> Result<[Self; N]> {
        let mut all = sides.map(|_| Self(Vec::new()));
        for _ in 0..options.repeats {
            for (side, Self(answers)) in sides.iter().zip(&mut all) {
                let is_slow = |answer: &Answer| answer.figures.get("fit_seconds") > SLOW_SECONDS;
                if options.quick && answers.iter().any(is_slow) {
                    continue;
                }
                answers.push(match side {
                    Side::Ours(..) => side.run(split)?,
                    _ => side.cached(&fingerprint(split), split, !options.cached)?,
                });
            }
        }
        Ok(all)
    }

    pub fn median(&self, name: &str) -> f64 {
        median(self.0.iter().map(|answer| answer.figures.get(name)))
    }

    pub fn predictions(&self) -> &Matrix {
        &self.0[0].predictions
    }
}

/// Tells apart a peer's stored answers to real, made-up and cut-down data.
pub fn fingerprint(split: &Split) -> String {
    let mut hasher = DefaultHasher::new();
    for matrix in [&split.train.x, &split.train.y, &split.test.x] {
        matrix.as_slice().iter().for_each(|value| value.to_bits().hash(&mut hasher));
    }
    format!("{:016x}", hasher.finish())
}

pub struct Duel {
    pub ours: Runs,
    pub peer: Runs,
    pub table: Table,
}

impl Duel {
    pub fn run(job: Job, peer: Side, split: &Split, options: &Options) -> Result<Self> {
        let threads = if matches!(peer, Side::PythonAlone(_)) { 1 } else { THREADS };
        let [ours, peer] = Runs::interleaved([Side::Ours(job, threads), peer], split, options)?;
        let mut table = Table::new(&["phase", "side", "median, s", "CPU, s", "peak memory, MB"]);
        let (x, runs) = (&split.train.x, [&ours, &peer].map(|runs| runs.0.len()));
        let peer_runs = if options.cached { "an earlier one".into() } else { runs[1].to_string() };
        table.note(format!(
            "{} × {} for training. Threads: {threads}. Runs: {} of ours, {peer_runs} of the peer's.",
            x.rows(),
            x.cols(),
            runs[0]
        ));
        Ok(Self { ours, peer, table })
    }

    /// Adds the times of a phase, and the target for how many times faster ours is.
    pub fn speed(&mut self, phase: &str, target: f64) {
        let names = ["seconds", "cpu_seconds", "megabytes"].map(|name| format!("{phase}_{name}"));
        for (side, runs) in [("vvrkhs", &self.ours), ("peer", &self.peer)] {
            let figures = names.iter().map(|name| figure(runs.median(name)));
            self.table.row(cells![phase, side].into_iter().chain(figures).collect());
        }
        let ratio = self.peer.median(&names[0]) / self.ours.median(&names[0]);
        self.table.at_least(&format!("{phase}, times as fast"), ratio, target);
    }

    /// The same for the sides' whole processes, and also in processor time, which other programs hardly change.
    pub fn process_speed(&mut self, target: f64) {
        self.speed("process", target);
        let [ours, peer] = [&self.ours, &self.peer].map(|runs| runs.median("process_cpu_seconds"));
        self.table.at_least("process, times as fast in processor time", peer / ours, target);
    }

    /// Adds the target that our loss is at most `limit` times the peer's.
    pub fn accuracy(&mut self, what: &str, limit: f64, loss: impl Fn(&Matrix) -> f64) {
        let [ours, peer] = [&self.ours, &self.peer].map(|runs| loss(runs.predictions()));
        let what = format!("{what}, {} over the peer's {}", figure(ours), figure(peer));
        self.table.at_most(&what, ours / peer, limit);
    }
}
