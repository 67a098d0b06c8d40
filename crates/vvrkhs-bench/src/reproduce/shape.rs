//! What monotone constraints cost: beside the boosters' on real tables, and where the truth is monotone.

use anyhow::Result;
use vvrkhs::table::Roles;
use vvrkhs::{Data, Estimator, Matrix, MultiTaskRidge, QuantileRegression};

use super::Options;
use crate::score::{self, geometric_mean, mean};
use crate::sets::LEVELS;
use crate::synthetic::Random;
use crate::table::{Table, cells, figure};

/// `scripts/tables.py` has the same.
const RISING: [&str; 3] = ["carat", "sqft_living", "grade"];

/// The ridge's RMSE and the quantiles' pinball loss, each without and with the constraints.
fn losses(train: Data<'_>, (x, y): (&Matrix, &[f64]), columns: &[usize]) -> Result<[f64; 4]> {
    let (context, mut losses) = (Default::default(), [0.0; 4]);
    for (k, columns) in [&[], columns].into_iter().enumerate() {
        let means =
            MultiTaskRidge::new().increasing(columns).fit_with(train, &context)?.predict(x)?;
        let quantiles = QuantileRegression::new()
            .increasing(columns)
            .fit_with(train, &context)?
            .predict(x, &LEVELS)?;
        (losses[k], losses[2 + k]) = (
            score::mean_squared_error(y, means.as_slice()).sqrt(),
            score::pinball(y, &quantiles, &LEVELS),
        );
    }
    Ok(losses)
}

pub fn cost(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "table",
        "RMSE",
        "constrained",
        "pinball",
        "constrained",
        "LightGBM's RMSE, constrained",
        "CatBoost's",
    ]);
    for set in options
        .tables("regression")?
        .into_iter()
        .filter(|set| ["king_county", "diamonds"].contains(&set.name.as_str()))
    {
        let [train, test] = set.split(
            set.tested(),
            Roles::new(),
            (&Estimator::from(MultiTaskRidge::new()), false),
        )?;
        let columns = Vec::from_iter(
            (0..set.names.len()).filter(|&column| RISING.contains(&set.names[column].as_str())),
        );
        anyhow::ensure!(
            train.x.cols() + 1 == set.names.len(),
            "{} has a column that is no input",
            set.name
        );
        let mut figures = losses(train.data(), (&test.x, test.y.as_slice()), &columns)?.to_vec();
        for peer in ["lightgbm_monotone", "catboost_monotone"] {
            let means = set.peer(peer, set.tested(), options.refresh)?.predictions;
            figures.push(score::mean_squared_error(test.y.as_slice(), means.as_slice()).sqrt());
        }
        table.row([cells![set.name], figures.into_iter().map(figure).collect()].concat());
    }
    for (rows, draws, most) in [(60, 6, 1.0), (2000, 1, 1.02)] {
        let runs = options.over_seeds(draws, |seed| {
            let mut random = Random::new(seed.into());
            let x = Matrix::from_fn(rows + 2000, 4, |_, _| random.normal());
            let truth = |x: &[f64]| {
                (2.0 * x[0]).tanh() * (1.5 + x[2].sin()) + (0.5 * x[1]).exp() + x[3].abs()
            };
            let y = Vec::from_iter(x.iter_rows().map(|x| truth(x) + 0.5 * random.normal()));
            let [train, test] = [0..rows, rows..x.rows()].map(|rows| x.view().copy_rows(rows));
            losses(Data::new(&train, &y[..rows]), (&test, &y[rows..]), &[0, 1])
        })?;
        let figures = [0, 1, 2, 3].map(|k| figure(mean(runs.iter().map(|run| run[k]))));
        table.row(
            [cells![format!("a monotone truth, {rows} rows")], figures.into(), cells!["", ""]]
                .concat(),
        );
        for (name, k) in [("RMSE", 0), ("pinball loss", 2)] {
            table.at_most(
                &format!("{name} over the free fit's, {rows} rows"),
                geometric_mean(runs.iter().map(|run| run[k + 1] / run[k])),
                most,
            );
        }
    }
    Ok(table)
}
