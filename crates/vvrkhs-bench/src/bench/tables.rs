//! The time of default fits on real tables, beside the boosters' in the same run.

use anyhow::{Context, Result, ensure};

use super::{Options, Work};
use crate::protocol::{self, Protocol, Stores};
use crate::results::{self, RELEASE};
use crate::sets::{SMALL_ROWS, Set};
use crate::table::{Table, cells, figure};

/// One kind of fit against one peer, with the limits of the ratio of their summed times.
struct Race {
    work: Work,
    folder: &'static str,
    protocol: Protocol,
    peer: &'static str,
    most: f64,
    most_on_small_tables: Option<f64>,
}

const RACES: [Race; 3] = [
    Race {
        work: Work::Ridge,
        folder: "regression",
        protocol: protocol::ridge,
        peer: "catboost",
        most: 0.35,
        most_on_small_tables: Some(0.5),
    },
    Race {
        work: Work::TwoClasses,
        folder: "binary",
        protocol: protocol::classes,
        peer: "catboost",
        most: 0.35,
        most_on_small_tables: Some(0.5),
    },
    Race {
        work: Work::Quantiles,
        folder: "regression",
        protocol: protocol::quantiles,
        peer: "lightgbm",
        most: 0.25,
        most_on_small_tables: None,
    },
];

/// Our processor seconds and then the peer's.
fn seconds(mut set: Set, protocol: Protocol, peer: &str, options: &Options) -> Result<[f64; 2]> {
    set.truncate(options.size(set.rows()));
    let ours = protocol(&set, Stores::Blends)?;
    let [_, theirs] = ours.of_peer(&set, peer, !options.cached)?;
    Ok([ours.seconds, theirs])
}

fn ratio_of_sums(pairs: &[[f64; 2]]) -> f64 {
    let [ours, theirs] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
    ours / theirs
}

pub fn default_fits(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["work", "table", "rows", "ours, s", "peer, s", "ratio"]);
    let mut has_rows = false;
    for race in RACES.iter().filter(|race| options.wants(race.work)) {
        let (mut all, mut small) = (Vec::new(), Vec::new());
        for path in options.paths(race.folder)? {
            let set = Set::read(&path)?;
            let (title, is_small) =
                (cells![race.work, set.name, set.rows()], set.rows() < SMALL_ROWS);
            let pair @ [ours, theirs] = seconds(set, race.protocol, race.peer, options)?;
            table.row([title, [ours, theirs, ours / theirs].map(figure).into()].concat());
            all.push(pair);
            small.extend(is_small.then_some(pair));
        }
        let what = format!("{}, time over {}'s", race.work, race.peer);
        if !all.is_empty() {
            table.at_most(&what, ratio_of_sums(&all), race.most);
            has_rows = true;
        }
        if let Some(most) = race.most_on_small_tables.filter(|_| !small.is_empty()) {
            table.at_most(&format!("{what}, under {SMALL_ROWS} rows"), ratio_of_sums(&small), most);
        }
    }
    ensure!(has_rows, "--sets and --work leave no table");
    table.note(
        "Processor seconds on one thread, for fitting and predicting; each side runs once on each table. \
         CatBoost has its defaults, and LightGBM a model for each of ten levels.",
    );
    Ok(table)
}

pub fn wide(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["table", "rows", "columns", "ours, s", "LightGBM, s", "0.2.0, s"]);
    let (records, paths) = (results::read(options.folder()?)?, options.paths("wide")?);
    ensure!(!paths.is_empty(), "--sets leaves no table");
    for path in paths {
        let set = Set::read(&path)?;
        let release = records
            .iter()
            .find(|line| line.kind == "wide" && line.name == set.name && line.method == RELEASE)
            .and_then(|line| line.cpu_seconds)
            .with_context(|| format!("results.csv has no time of {RELEASE} for {}", set.name))?;
        let title = cells![set.name, set.rows(), set.names.len() - 1];
        let what = format!("{}, time over 0.2.0's", set.name);
        let [ours, theirs] = seconds(set, protocol::ridge_or_classes, "lightgbm", options)?;
        table.row([title, [ours, theirs, release].map(figure).into()].concat());
        table.at_most(&what, ours / release, 0.1);
    }
    table.note(
        "Processor seconds on one thread, for fitting and predicting. 0.2.0's are the stored ones.",
    );
    Ok(table)
}
