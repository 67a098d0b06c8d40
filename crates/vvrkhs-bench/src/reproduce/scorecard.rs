//! Default fits on every folder of real tables, beside the stored losses of the peers and of a release.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};

use super::Options;
use super::edges::{Edges, Kind};
use crate::THREADS;
use crate::protocol::{self, Protocol, Stores};
use crate::results::{self, RELEASE, Record};
use crate::score;
use crate::sets::{SMALL_ROWS, Set};
use crate::table::{Table, cells, figure};

/// Methods in `results.csv` that are there for reference, and count as no peer.
const REFERENCES: [&str; 2] = ["vvrkhs", "realmlp"];
/// A score may exceed the release's by this factor.
const SLACK: f64 = 1.005;

/// In place of a peer to be timed against.
const OUR_RIDGE: &str = "our ridge";

/// A row of the scorecard.
struct Work {
    name: &'static str,
    folder: &'static str,
    protocol: Protocol,
    /// The peer whose time ours is divided by.
    timed_peer: &'static str,
    edges: Option<Kind>,
    /// Whether the small tables also get a row of their own.
    has_small_row: bool,
    /// The largest ratio that any one table may have.
    most_ratio: Option<f64>,
    /// The largest score, and the largest time over the peer's if that is finite.
    most_score_and_time: Option<[f64; 2]>,
}

const fn work(name: &'static str, folder: &'static str, protocol: Protocol) -> Work {
    let timed_peer = "catboost";
    Work {
        name,
        folder,
        protocol,
        timed_peer,
        edges: None,
        has_small_row: false,
        most_ratio: None,
        most_score_and_time: None,
    }
}

const WORKS: [Work; 14] = [
    Work {
        timed_peer: "lightgbm",
        edges: Some(Kind::Quantiles),
        has_small_row: true,
        most_ratio: Some(1.04),
        most_score_and_time: Some([0.89, f64::INFINITY]),
        ..work("quantiles", "regression", protocol::quantiles)
    },
    Work {
        edges: Some(Kind::Means),
        has_small_row: true,
        most_ratio: Some(1.08),
        most_score_and_time: Some([0.92, 0.35]),
        ..work("ridge", "regression", protocol::ridge)
    },
    Work {
        edges: Some(Kind::Probabilities),
        has_small_row: true,
        most_ratio: Some(1.08),
        most_score_and_time: Some([0.96, 0.35]),
        ..work("two-classes", "binary", protocol::classes)
    },
    Work {
        most_ratio: Some(1.08),
        most_score_and_time: Some([0.91, 0.35]),
        ..work("more-classes", "multiclass", protocol::classes)
    },
    Work { most_ratio: Some(1.01), ..work("large", "large", protocol::ridge_or_classes) },
    Work { most_ratio: Some(1.01), ..work("whole", "whole", protocol::ridge_or_classes) },
    Work {
        timed_peer: "lightgbm",
        most_ratio: Some(1.15),
        most_score_and_time: Some([1.0, f64::INFINITY]),
        ..work("wide", "wide", protocol::ridge_or_classes)
    },
    Work {
        most_ratio: Some(1.05),
        most_score_and_time: Some([0.98, 0.333]),
        ..work("text", "text", protocol::ridge_or_classes)
    },
    Work {
        most_ratio: Some(1.05),
        most_score_and_time: Some([1.0, 1.0]),
        ..work("counts", "counts", protocol::counts)
    },
    Work {
        timed_peer: OUR_RIDGE,
        most_ratio: Some(1.04),
        most_score_and_time: Some([0.995, 3.0]),
        ..work("survival", "survival", protocol::survival)
    },
    Work {
        timed_peer: "ets",
        edges: Some(Kind::Forecasts),
        most_ratio: Some(1.02),
        most_score_and_time: Some([0.85, f64::INFINITY]),
        ..work("time", "time", protocol::series)
    },
    Work {
        timed_peer: "ets",
        edges: Some(Kind::Panels),
        most_ratio: Some(1.02),
        most_score_and_time: Some([0.9, 0.5]),
        ..work("panel", "panel", protocol::panel)
    },
    Work {
        timed_peer: "isolation_forest",
        ..work("anomaly-clean", "anomaly", protocol::outliers_among_clean_rows)
    },
    Work {
        timed_peer: "isolation_forest",
        ..work("anomaly-mixed", "anomaly", protocol::outliers_among_all_rows)
    },
];

/// The values of `--work`.
pub(super) fn names() -> [&'static str; WORKS.len()] {
    WORKS.map(|work| work.name)
}

/// One method on one table. What is not known is NaN.
#[derive(Clone, Copy)]
struct Effort {
    loss: f64,
    seconds: f64,
}

impl From<&Record> for Effort {
    fn from(record: &Record) -> Self {
        let loss = if is_area(&record.measure) { 1.0 - record.value } else { record.value };
        Self { loss, seconds: record.cpu_seconds.unwrap_or(f64::NAN) }
    }
}

fn is_area(measure: &str) -> bool {
    measure.starts_with("auc")
}

/// One table's part in a row of the scorecard.
struct Entry {
    name: String,
    rows: usize,
    measure: &'static str,
    ours: Effort,
    release: Effort,
    best_peer_loss: f64,
    peer_seconds: f64,
    edges: Edges,
}

/// Two perfect rankings tie, where division would give NaN.
fn ratio(loss: f64, other: f64) -> f64 {
    if loss == other { 1.0 } else { loss / other }
}

/// A figure, or nothing where `results.csv` has nothing.
fn known(value: f64) -> String {
    if value.is_nan() { String::new() } else { figure(value) }
}

pub fn run(options: &Options) -> Result<Table> {
    let records = results::read(options.folder()?)?;
    let is_wanted =
        |work: &&Work| options.work.is_empty() || options.work.iter().any(|name| name == work.name);
    let mut jobs = Vec::new();
    for work in WORKS.iter().filter(is_wanted) {
        jobs.extend(options.paths(work.folder)?.into_iter().map(|path| (work, path)));
    }
    ensure!(!jobs.is_empty(), "--sets and --work leave no table");

    let mut table = Table::new(&[
        "work",
        "tables",
        "score",
        "without limits",
        "worst",
        "time over the peer's",
        "peer",
        "0.2.0: score",
        "without limits",
        "worst",
        "time",
    ]);
    let (entries, failures) = enter_all(&jobs, &records, options);
    for work in &WORKS {
        if let Some(entries) = entries.get(work.name) {
            report(work, entries, &mut table);
        }
    }
    table.note(
        "Times are processor seconds on one thread, for fitting and predicting. The stored ones may be \
         another machine's: `cargo xtask bench default-fits` times both sides.",
    );
    if !failures.is_empty() {
        // The other tables took minutes, so their figures are not thrown away.
        println!("{table}");
        anyhow::bail!("the scores above leave out {}", failures.join(", "));
    }
    Ok(table)
}

/// The entries of each work, and the tables that failed. Each thread takes the next table when it is free.
fn enter_all(
    jobs: &[(&Work, PathBuf)],
    records: &[Record],
    options: &Options,
) -> (BTreeMap<&'static str, Vec<Entry>>, Vec<String>) {
    let (next, found) = (AtomicUsize::new(0), Mutex::new((BTreeMap::new(), Vec::new())));
    eprintln!(
        "  {:11}{:14}{:20}{:>12}{:>8}{:>8}{:>8}{:>10}",
        "folder", "work", "table", "loss", "/ peer", "/ 0.2.0", "s", "0.2.0, s"
    );
    let take_turns = || {
        while let Some((work, path)) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let entry = Set::read(path).and_then(|set| enter(work, &set, records, options));
            let (entries, failures) = &mut *found.lock().expect("no thread panics with the lock");
            match entry {
                Ok(entry) => {
                    print_progress(work, &entry);
                    Vec::push(entries.entry(work.name).or_default(), entry);
                }
                Err(error) => {
                    eprintln!("  {} failed on {}: {error:#}", work.name, path.display());
                    failures.push(format!("{} on {}", work.name, path.display()));
                }
            }
        }
    };
    thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(take_turns))));
    found.into_inner().expect("no thread panics with the lock")
}

fn print_progress(work: &Work, Entry { name, ours, release, best_peer_loss, .. }: &Entry) {
    let [over_peer, over_release] =
        [*best_peer_loss, release.loss].map(|other| known(ratio(ours.loss, other)));
    eprintln!(
        "  {:11}{:14}{name:20}{:>12.5e}{over_peer:>8}{over_release:>8}{:>8.2}{:>10}",
        work.folder,
        work.name,
        ours.loss,
        ours.seconds,
        known(release.seconds)
    );
}

fn enter(work: &Work, set: &Set, records: &[Record], options: &Options) -> Result<Entry> {
    let stores = if options.keep_rows { Stores::Rows } else { Stores::Blends };
    let outcome = (work.protocol)(set, stores)?;
    ensure!(outcome.loss.is_finite(), "the loss is {}", outcome.loss);
    let mut peers: BTreeMap<&str, Effort> = records
        .iter()
        .filter(|line| line.kind == work.folder && line.name == set.name)
        .filter(|line| line.measure == outcome.measure)
        .map(|line| (line.method.as_str(), line.into()))
        .collect();
    let unknown = Effort { loss: f64::NAN, seconds: f64::NAN };
    let release = peers.get(RELEASE).copied().unwrap_or(unknown);
    peers.retain(|method, _| !REFERENCES.iter().any(|name| method.starts_with(name)));
    if work.folder == "whole" {
        for peer in ["catboost", "lightgbm"] {
            let [loss, seconds] = outcome.of_peer(set, peer, options.refresh)?;
            peers.insert(peer, Effort { loss, seconds });
        }
    }
    let best = peers.values().map(|peer| peer.loss).reduce(f64::min);
    Ok(Entry {
        name: set.name.clone(),
        rows: set.rows(),
        measure: outcome.measure,
        ours: Effort { loss: outcome.loss, seconds: outcome.seconds },
        release,
        best_peer_loss: best.context("results.csv has no peer for it")?,
        peer_seconds: match work.timed_peer {
            OUR_RIDGE => protocol::ridge_seconds(&outcome.fits[0])?,
            peer => peers.get(peer).unwrap_or(&unknown).seconds,
        },
        // On one thread too, so as not to slow the fit that is being timed beside it.
        edges: protocol::on_one_thread(|| Edges::of(work.edges, &outcome.fits))?.0,
    })
}

/// Our side or the release's, over the tables of one row.
struct Summary<'a> {
    score: f64,
    score_without_limits: f64,
    worst_ratio: f64,
    worst_table: &'a str,
    time_ratio: f64,
}

impl<'a> Summary<'a> {
    fn new(entries: &[&'a Entry], side: fn(&Entry) -> Effort) -> Self {
        let ratio_of = |entry: &Entry| ratio(side(entry).loss, entry.best_peer_loss);
        let worst = entries.iter().max_by(|a, b| ratio_of(a).total_cmp(&ratio_of(b)));
        let worst = worst.expect("a row has tables");
        Self {
            // Each ratio is held within limits, so that no one table carries the score.
            score: score::geometric_mean(entries.iter().map(|each| ratio_of(each).clamp(0.8, 2.0))),
            score_without_limits: score::geometric_mean(entries.iter().map(|each| ratio_of(each))),
            worst_ratio: ratio_of(worst),
            worst_table: &worst.name,
            time_ratio: entries.iter().map(|entry| side(entry).seconds).sum::<f64>()
                / entries.iter().map(|entry| entry.peer_seconds).sum::<f64>(),
        }
    }

    fn cells(&self) -> Vec<String> {
        if self.score.is_nan() {
            return vec![String::new(); 4];
        }
        let worst = format!("{} {}", self.worst_table, figure(self.worst_ratio));
        cells![figure(self.score), figure(self.score_without_limits), worst, known(self.time_ratio)]
    }
}

fn report(work: &Work, entries: &[Entry], table: &mut Table) {
    let mut add_row = |name: &str, entries: &[&Entry]| {
        let ours = Summary::new(entries, |entry| entry.ours);
        let release = Summary::new(entries, |entry| entry.release);
        let (title, peer) = (cells![name, entries.len()], cells![work.timed_peer]);
        table.row([title, ours.cells(), peer, release.cells()].concat());
        (ours.score / release.score, ours.worst_ratio)
    };
    let (over_release, worst_ratio) = add_row(work.name, &Vec::from_iter(entries));
    let small = Vec::from_iter(entries.iter().filter(|entry| entry.rows < SMALL_ROWS));
    if work.has_small_row && !small.is_empty() {
        add_row(&format!("{}, under {SMALL_ROWS} rows", work.name), &small);
    }
    if !over_release.is_nan() {
        table.at_most(&format!("{}, score over 0.2.0's", work.name), over_release, SLACK);
    }
    if let Some(most) = work.most_ratio {
        table.at_most(&format!("{}, worst table", work.name), worst_ratio, most);
    }
    if let Some([score, time]) = work.most_score_and_time {
        let ours = Summary::new(&Vec::from_iter(entries), |entry| entry.ours);
        table.at_most(&format!("{}, score", work.name), ours.score, score);
        if time.is_finite() {
            table.at_most(&format!("{}, time over the peer's", work.name), ours.time_ratio, time);
        }
    }
    if is_area(entries[0].measure) {
        let area = 1.0 - score::mean(entries.iter().map(|entry| entry.ours.loss));
        table.note(format!("{}: the mean ROC area is {area:.4}.", work.name));
    }
    Edges::pooled(entries.iter().map(|entry| &entry.edges)).report(work.name, table);
}
