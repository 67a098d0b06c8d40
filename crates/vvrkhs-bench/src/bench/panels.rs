//! How a forecast's cost grows with the series of a panel.

use anyhow::Result;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{ColumnKind, Context, Data, Matrix, QuantileRegression};

use super::Options;
use crate::protocol::on_one_thread;
use crate::score;
use crate::table::{Table, cells, figure};

const DAYS: usize = 200;
const HORIZON: usize = 14;

/// Series of unlike sizes, each with a weekly pattern and a level that wanders.
fn panel(series: usize) -> (Matrix, Vec<f64>) {
    let (mut random, mut y) = (Random::new(0), Vec::new());
    for _ in 0..series {
        let (mut level, week) = (3.0 + random.normal(), [(); 7].map(|()| 0.2 * random.normal()));
        for day in 0..DAYS + HORIZON {
            level += 0.02 * random.normal();
            y.push((level + week[day % 7] + 0.1 * random.normal()).exp());
        }
    }
    let days = DAYS + HORIZON;
    (Matrix::from_fn(y.len(), 2, |row, column| [19_000 + row % days, row / days][column] as f64), y)
}

pub fn growth(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["series", "rows", "s", "coverage of the 90% interval, %"]);
    let mut measure = |series: usize| -> Result<f64> {
        let (x, y) = panel(options.size(series));
        let (past, future): (Vec<usize>, Vec<usize>) =
            (0..y.len()).partition(|row| row % (DAYS + HORIZON) < DAYS);
        let [(x, y), (new, outcomes)] = [past, future]
            .map(|rows| (x.select_rows(&rows), Vec::from_iter(rows.iter().map(|&row| y[row]))));
        let data = Data::new(&x, &y).kinds(&[ColumnKind::Date, ColumnKind::Category]).time(0);
        let (ends, seconds) = on_one_thread(|| {
            Ok(QuantileRegression::new()
                .fit_with(data, &Context::new().threads(1))?
                .interval(&new, 0.9)?)
        })?;
        let coverage = score::coverage(&outcomes, &ends.column(0), &ends.column(1));
        table.row(cells![options.size(series), y.len(), figure(seconds), figure(100.0 * coverage)]);
        Ok(seconds)
    };
    let (few, many) = (measure(100)?, measure(1000)?);
    table.at_most("time over that of a tenth of the series", many / few, 12.0);
    table.note("Default quantiles, in processor seconds on one thread, for fitting and a forecast of 14 days.");
    Ok(table)
}
