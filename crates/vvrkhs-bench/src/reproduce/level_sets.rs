//! Density level sets: the θ-property, and the ranking of points by density.

use anyhow::Result;
use vvrkhs_itl::LevelSetModel;
use vvrkhs_kernels::Matrix;

use super::Options;
use crate::data::{Rows, Split, WILT, standardised};
use crate::exchange::Figures;
use crate::figure::{Panel, Style, draw};
use crate::score::{self, largest_gap, mean};
use crate::table::{Table, cells, figure};
use crate::{ours, synthetic};

const SETS: [(&str, &[&str]); 2] = [("wilt", WILT), ("spambase", &["density/spambase"])];

pub fn theta_property(options: &Options) -> Result<Table> {
    let thetas = score::levels(100);
    let flagged = |model: &LevelSetModel, x: &Matrix| -> Result<Vec<f64>> {
        Ok(score::flagged(&model.outliers(x, &thetas)?))
    };
    let mut table = Table::new(&["set", "default, held out", "uncalibrated, training", "fit, s"]);
    let mut panels = Vec::new();
    for (name, files) in options.chosen(SETS, |set| set.0)? {
        let rows = Rows::read(options.folder()?, files, 1)?;
        let runs = options.over_seeds(10, |seed| {
            let Split { train, test } = rows.split(0.5, seed);
            let mut figures = Figures::default();
            let default = figures.timed("fit", || ours::default_level_sets(&train.x))?;
            let x = standardised(&train.x);
            let uncalibrated = ours::uncalibrated_level_sets(&x, (2.0 * x.cols() as f64).sqrt())?;
            let shares = [flagged(&default, &test.x)?, flagged(&uncalibrated, &x)?];
            Ok((shares, figures.get("fit_seconds")))
        })?;
        let gap = |model: usize| mean(runs.iter().map(|run| largest_gap(&run.0[model], &thetas)));
        let seconds = mean(runs.iter().map(|run| run.1));
        table.row(cells![name, figure(gap(0)), figure(gap(1)), figure(seconds)]);
        table.at_most(&format!("{name}, default, held-out rows"), gap(0), 0.03);
        table.at_most(&format!("{name}, uncalibrated, training rows"), gap(1), 0.02);

        let mut panel = Panel::new(name, "θ", "share of rows flagged, first split");
        let [held_out, training] = &runs[0].0;
        panel.mark(Style::Line, &thetas, held_out).shade(0.1).label("default, held-out rows");
        panel.mark(Style::Line, &thetas, training).shade(0.7).label("uncalibrated, training rows");
        panel.mark(Style::Dashes, &[0.0, 1.0], &[0.0, 1.0]).label("θ");
        panels.push(panel);
    }
    table.note(
        "The largest gap between θ = 0.01, …, 0.99 and the share flagged, averaged over ten splits \
         in half. The uncalibrated model has standardised inputs and ℓ = √(2d).",
    );
    table.note(draw("theta-property", &panels)?);
    Ok(table)
}

pub fn mixture(options: &Options) -> Result<Table> {
    let rows = synthetic::mixture(4000);
    let correlation = mean(options.over_seeds(3, |seed| {
        let Split { train, test } = rows.split(0.5, seed);
        let levels = ours::default_level_sets(&train.x)?.level(&test.x)?;
        Ok(score::rank_correlation(&levels, test.y.as_slice()))
    })?);
    let mut table = Table::default();
    table.at_least("rank correlation with the true density", correlation, 0.95);
    table.note("Three Gaussians in the plane; 2,000 rows to fit, 2,000 to rank; three splits.");
    Ok(table)
}
