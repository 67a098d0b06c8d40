//! Quantile regression against the published table, boosting and forests.

use anyhow::Result;
use serde::Deserialize;
use vvrkhs_itl::QuantileModel;

use super::Options;
use crate::THREADS;
use crate::data::{Rows, Split, read_records};
use crate::exchange::{Answer, Figures};
use crate::figure::{Panel, Style, draw};
use crate::score::{self, geometric_mean, largest, mean, means};
use crate::table::{Table, cells, figure};
use crate::{ours, synthetic};

const PAPER_LEVELS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
const PAPER_PROTOCOL: &str = "Pinball loss × 100 on the standardised target, summed over five \
    levels and averaged over the paper's 20 splits.";
const PEER_TIME: &str = "LightGBM's time is for 19 levels, search and refit included: half the \
    processor time of its two single-threaded workers, which a busy machine does not inflate.";

const LARGE: [(&str, &str); 8] = [
    ("probabilistic", "yacht"),
    ("probabilistic", "energy"),
    ("probabilistic", "concrete"),
    ("probabilistic", "wine_red"),
    ("large", "kin8nm"),
    ("large", "power_plant"),
    ("large", "california"),
    ("large", "protein"),
];

/// A row of Table 1 of Brault et al.
#[derive(Deserialize)]
struct Published {
    dataset: String,
    #[serde(rename = "iqr_pinball_mean")]
    infinite: f64,
    #[serde(rename = "jqr_pinball_mean")]
    joint: f64,
    #[serde(rename = "ind_pinball_mean")]
    independent: f64,
}

/// Each published row with its data, standardised as a whole as in the authors' code.
fn published_sets(options: &Options) -> Result<Vec<(Published, Rows)>> {
    let all: Vec<Published> = read_records(options.folder()?, "published/brault2019_quantile")?;
    let with_rows = |set: Published| {
        let rows = options.read(&format!("quantile/{}", set.dataset), 1)?;
        Ok((set, rows.standardised()))
    };
    options.chosen(all, |set| &set.dataset)?.into_iter().map(with_rows).collect()
}

/// The paper's pinball and crossing losses.
fn paper_losses(model: &QuantileModel, test: &Rows) -> Result<[f64; 2]> {
    let quantiles = model.predict(&test.x, &PAPER_LEVELS)?;
    let pinball = score::pinball(test.y.as_slice(), &quantiles, &PAPER_LEVELS);
    Ok([100.0 * PAPER_LEVELS.len() as f64 * pinball, 100.0 * score::crossing(&quantiles)])
}

/// The default model, its held-out coverage of the 90% interval in percent, and its times.
fn fit_default(Split { train, test }: &Split) -> Result<(QuantileModel, f64, Figures)> {
    let mut figures = Figures::default();
    let model = figures.timed("fit", || ours::default_quantiles(train))?;
    let bounds = model.predict(&test.x, &[0.05, 0.95])?;
    let coverage = score::coverage(test.y.as_slice(), &bounds.column(0), &bounds.column(1));
    Ok((model, 100.0 * coverage, figures))
}

fn lightgbm_seconds(answer: &Answer) -> f64 {
    answer.figures.get("fit_cpu_seconds") / THREADS as f64
}

/// The sets that miss each target for coverage.
#[derive(Default)]
struct CoverageMisses {
    outside_band: Vec<String>,
    too_low: Vec<String>,
}

impl CoverageMisses {
    fn add(&mut self, name: &str, rows: &Rows, percent: f64) {
        let mut values = rows.y.column(0);
        values.sort_by(f64::total_cmp);
        values.dedup();
        let is_continuous = values.len() > 20;
        if rows.len() >= 500 && is_continuous && !(87.0..=93.0).contains(&percent) {
            self.outside_band.push(name.into());
        }
        if !(80.0..).contains(&percent) {
            self.too_low.push(name.into());
        }
    }

    fn report(self, table: &mut Table) {
        for (what, sets) in [
            ("coverage outside 87 to 93% (500 rows or more, continuous)", self.outside_band),
            ("coverage below 80%", self.too_low),
        ] {
            let found = if sets.is_empty() { "no set".into() } else { sets.join(", ") };
            table.target(what, found, "no set".into(), sets.is_empty());
        }
    }
}

pub fn small(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "set",
        "rows",
        "ours",
        "∞-QR",
        "best published",
        "over ∞-QR",
        "over best",
        "coverage, %",
        "our fit, s",
        "our CPU, s",
        "LightGBM, s",
    ]);
    let (mut sets, mut misses) = (Vec::new(), CoverageMisses::default());
    for (set, rows) in published_sets(options)? {
        let [loss, crossing, coverage, seconds, cpu] = means(&options.over_seeds(20, |seed| {
            let split = rows.split(0.3, seed);
            let (model, coverage, figures) = fit_default(&split)?;
            let [loss, crossing] = paper_losses(&model, &split.test)?;
            let [seconds, cpu] = ["fit_seconds", "fit_cpu_seconds"].map(|name| figures.get(name));
            Ok([loss, crossing, coverage, seconds, cpu])
        })?);
        let peer_seconds = mean(options.over_seeds(3, |seed| {
            let split = rows.split(0.3, seed);
            let peer = options.peer("accuracy.lightgbm_tuned", &set.dataset, seed, &split)?;
            Ok(lightgbm_seconds(&peer))
        })?);
        let best = set.infinite.min(set.joint).min(set.independent);
        let ratios = [loss / set.infinite, loss / best];
        let figures =
            [loss, set.infinite, best, ratios[0], ratios[1], coverage, seconds, cpu, peer_seconds];
        table.row([cells![set.dataset, rows.len()], figures.map(figure).into()].concat());
        misses.add(&set.dataset, &rows, coverage);
        sets.push([ratios[0], ratios[1], crossing, seconds, peer_seconds]);
    }
    let column = |index: usize| sets.iter().map(move |set| set[index]);
    table.at_most("loss over ∞-QR, geometric mean", geometric_mean(column(0)), 0.91);
    table.at_most("loss over the best published, geometric mean", geometric_mean(column(1)), 0.98);
    table.at_most("largest crossing loss", largest(column(2)), 0.0);
    misses.report(&mut table);
    table.at_most("total time over LightGBM's", mean(column(3)) / mean(column(4)), 0.1);
    table.note(format!("{PAPER_PROTOCOL} {PEER_TIME} It is timed on the first three splits."));
    Ok(table)
}

pub fn paper(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["set", "ours", "∞-QR", "ratio", "our fit, s"]);
    let mut ratios = Vec::new();
    for (set, rows) in published_sets(options)? {
        let [loss, seconds] = means(&options.over_seeds(20, |seed| {
            let Split { train, test } = rows.split(0.3, seed);
            let mut figures = Figures::default();
            let model = figures.timed("fit", || ours::paper_quantiles(&train))?;
            Ok([paper_losses(&model, &test)?[0], figures.get("fit_seconds")])
        })?);
        let figures = [loss, set.infinite, loss / set.infinite, seconds];
        table.row([cells![set.dataset], figures.map(figure).into()].concat());
        ratios.push(loss / set.infinite);
    }
    table.at_most("loss over ∞-QR, geometric mean", geometric_mean(ratios), 1.03);
    table.note(PAPER_PROTOCOL);
    Ok(table)
}

pub fn large(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "set",
        "rows",
        "ours",
        "LightGBM",
        "quantile-forest",
        "over the better",
        "coverage, %",
        "our fit, s",
        "our CPU, s",
        "LightGBM, s",
    ]);
    let levels = score::levels(20);
    let (mut sets, mut misses) = (Vec::new(), CoverageMisses::default());
    for (folder, name) in options.chosen(LARGE, |set| set.1)? {
        let rows = options.read(&format!("{folder}/{name}"), 1)?;
        let runs = options.over_seeds(3, |seed| {
            let split = rows.split(0.3, seed);
            let boosting = options.peer("accuracy.lightgbm_tuned", name, seed, &split)?;
            let forest = options.peer("accuracy.quantile_forest", name, seed, &split)?;
            let (model, coverage, figures) = fit_default(&split)?;
            let loss = |quantiles| score::pinball(split.test.y.as_slice(), quantiles, &levels);
            let quantiles = model.predict(&split.test.x, &levels)?;
            Ok([
                loss(&quantiles),
                loss(&boosting.predictions),
                loss(&forest.predictions),
                coverage,
                figures.get("fit_seconds"),
                figures.get("fit_cpu_seconds"),
                lightgbm_seconds(&boosting),
            ])
        })?;
        let [loss, boosting, forest, coverage, seconds, cpu, peer_seconds] = means(&runs);
        let over_better = loss / boosting.min(forest);
        let figures = [loss, boosting, forest, over_better, coverage, seconds, cpu, peer_seconds];
        table.row([cells![name, rows.len()], figures.map(figure).into()].concat());
        misses.add(name, &rows, coverage);
        sets.push([loss / boosting, loss / forest, over_better, seconds / peer_seconds]);
    }
    let column = |index: usize| sets.iter().map(move |set| set[index]);
    table.at_most("loss over LightGBM's, geometric mean", geometric_mean(column(0)), 0.9);
    table.at_most("loss over quantile-forest's, geometric mean", geometric_mean(column(1)), 0.9);
    let close = column(2).filter(|&ratio| ratio <= 1.08).count();
    table.at_least("sets within 1.08 of the better peer", close as f64, 6.0);
    table.at_most("worst loss over the better peer's", largest(column(2)), 1.15);
    misses.report(&mut table);
    table.at_most("worst time over LightGBM's", largest(column(3)), 0.5);
    table
        .note(format!("Mean pinball loss at 0.05, 0.10, …, 0.95; three 70/30 splits. {PEER_TIME}"));
    Ok(table)
}

pub fn crossing() -> Result<Table> {
    let rows = synthetic::wave(40);
    let grid: Vec<f64> = (0..=300).map(|step| f64::from(step) / 200.0).collect();
    let levels = score::levels(10);
    let mut table = Table::new(&["model", "crossing loss × 100 at the rows", "on a grid"]);
    let mut panels = Vec::new();
    for (title, penalty) in [("No crossing penalty", 0.0), ("Crossing penalty 10", 10.0)] {
        let model = ours::raw_quantiles(&rows, penalty)?;
        let quantiles = model.predict(&grid[..], &levels)?;
        let mut panel = Panel::new(title, "x", "y");
        for (column, &level) in levels.iter().enumerate() {
            let curve = panel.mark(Style::Line, &grid, &quantiles.column(column)).shade(level);
            if column % 4 == 0 {
                curve.label(format!("θ = {level}"));
            }
        }
        panel.mark(Style::Points, rows.x.as_slice(), rows.y.as_slice());
        let crossed = grid.iter().zip(quantiles.iter_rows()).filter(|(_, row)| !row.is_sorted());
        let crossed: Vec<f64> = crossed.map(|(&x, _)| x).collect();
        panel.mark(Style::Ticks, &crossed, &vec![-4.0; crossed.len()]).label("curves cross");
        panels.push(panel);
        let [at_rows, on_grid] = [&model.predict(&rows.x, &levels)?, &quantiles]
            .map(|quantiles| figure(100.0 * score::crossing(quantiles)));
        table.row(cells![title, at_rows, on_grid]);
    }
    table.note(
        "The plain model on 40 rows, before any rearrangement. The penalty acts at the rows.",
    );
    table.note(draw("crossing", &panels)?);
    Ok(table)
}
