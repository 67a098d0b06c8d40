//! Default forecasts against exponential smoothing. The first column is the time.

use anyhow::Result;
use vvrkhs::table::Roles;
use vvrkhs::{Context, Estimator, QuantileRegression, Question};

use super::Options;
use super::sets::{LEVELS, Set, sets};
use crate::score;
use crate::table::{Table, cells, figure};

/// So many of the last blocks are forecast, each from all rows before it.
const BLOCKS: usize = 3;

pub fn against_smoothing(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["set", "rows", "ours", "smoothing", "ratio", "coverage, %"]);
    let (mut ratios, mut coverages) = (Vec::new(), Vec::new());
    for set in sets(options, "time")? {
        let blocks =
            (1..=BLOCKS).map(|back| forecast(&set, back, options)).collect::<Result<Vec<_>>>()?;
        let [ours, theirs, coverage] =
            [0, 1, 2].map(|k| score::mean(blocks.iter().map(|block| block[k])));
        table.row(
            [
                cells![set.name, set.rows()],
                [ours, theirs, ours / theirs, coverage].map(figure).into(),
            ]
            .concat(),
        );
        ratios.push(ours / theirs);
        coverages.push(coverage);
    }
    table.at_most(
        "score",
        score::geometric_mean(ratios.iter().map(|ratio| ratio.clamp(0.8, 2.0))),
        0.9,
    );
    table.at_most("worst series", score::largest(ratios), 1.2);
    table.at_least("mean coverage, %", score::mean(coverages), 83.0);
    Ok(table)
}

/// Our pinball loss, the peer's, and the percentage that our 90% interval covers, in the block so far from the end.
fn forecast(set: &Set, back: usize, options: &Options) -> Result<[f64; 3]> {
    let (horizon, estimator) =
        ((set.rows() / 20).max(12), Estimator::from(QuantileRegression::new()));
    let start = set.rows() - back * horizon;
    let [train, test] =
        set.split(start..start + horizon, Roles::new().time(&set.names[0]), (&estimator, false))?;
    let ours = estimator
        .fit(train.data(), &Context::new())?
        .answer(Question::Quantiles(&LEVELS), &test.x)?;
    let theirs =
        set.peer(["series.py", "smoothing"], start..start + horizon, options.refresh)?.predictions;
    let y = test.y.as_slice();
    let covers =
        |(y, row): (&f64, &[f64])| 100.0 * f64::from((row[0]..=row[LEVELS.len() - 1]).contains(y));
    let coverage = score::mean(y.iter().zip(ours.iter_rows()).map(covers));
    Ok([score::pinball(y, &ours, &LEVELS), score::pinball(y, &theirs, &LEVELS), coverage])
}
