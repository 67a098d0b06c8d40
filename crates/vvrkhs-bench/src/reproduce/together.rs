//! Several targets fitted together, against our own separate fits and independent draws.

use anyhow::Result;
use vvrkhs::score::losses::energy;
use vvrkhs::table::Roles;
use vvrkhs::{ColumnKind, Context, Data, Estimator, Matrix, MultiTaskRidge, QuantileRegression};

use super::Options;
use super::ridge::MULTI_OUTPUT;
use crate::THREADS;
use crate::data::{Rows, Split};
use crate::exchange::Figures;
use crate::score::{self, geometric_mean, largest, mean};
use crate::table::{Table, cells, figure};

/// Each table and its number of targets.
const TABLES: [(&str, usize); 4] =
    [("naval2", 2), ("osales", 12), ("seoul_temperature", 2), ("tecator_meats", 3)];
const DRAWS: usize = 200;

struct Case {
    name: String,
    splits: Vec<Split>,
    kinds: Option<Vec<ColumnKind>>,
}

impl Case {
    fn data<'a>(&'a self, x: &'a Matrix, y: &'a Matrix) -> Data<'a> {
        self.kinds.iter().fold(Data::new(x, y), |data, kinds| data.kinds(kinds))
    }
}

fn cases(options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for mut set in options.tables("multioutput")? {
        set.targets = TABLES.iter().find(|known| known.0 == set.name).map_or(1, |known| known.1);
        let [train, test] = set.split(
            set.tested(),
            Roles::new(),
            (&Estimator::from(MultiTaskRidge::new()), false),
        )?;
        let splits = vec![Split {
            train: Rows { x: train.x, y: train.y },
            test: Rows { x: test.x, y: test.y },
        }];
        cases.push(Case { name: set.name, splits, kinds: train.kinds });
    }
    for (name, outputs) in MULTI_OUTPUT.into_iter().filter(|(name, _)| options.wants(name)) {
        let rows = options.read(&format!("multitask/{name}"), outputs)?;
        cases.push(Case {
            name: name.into(),
            splits: options.over_seeds(3, |seed| Ok(rows.split(0.3, seed)))?,
            kinds: None,
        });
    }
    Ok(cases)
}

pub fn means(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "set",
        "targets",
        "RMSE over separate fits",
        "worst target",
        "together, s",
        "separate, s",
    ]);
    let (context, mut ratios, mut worst) =
        (Context::new().threads(THREADS), Vec::new(), Vec::new());
    for case in cases(options)? {
        let targets = case.splits[0].train.y.cols();
        let (mut squares, mut seconds) = (vec![[0.0; 2]; targets], [0.0; 2]);
        for Split { train, test } in &case.splits {
            let mut fit = |side: usize, y: &Matrix| {
                let mut figures = Figures::default();
                let model = figures.timed("fit", || {
                    MultiTaskRidge::new().fit_with(case.data(&train.x, y), &context)
                })?;
                seconds[side] += figures.get("fit_seconds") / case.splits.len() as f64;
                model.predict(&test.x)
            };
            let together = fit(0, &train.y)?;
            for (target, squares) in squares.iter_mut().enumerate() {
                let alone = fit(1, &Matrix::from_column(train.y.column(target)))?;
                squares[0] +=
                    score::mean_squared_error(&test.y.column(target), &together.column(target));
                squares[1] += score::mean_squared_error(&test.y.column(target), alone.as_slice());
            }
        }
        let each =
            Vec::from_iter(squares.iter().map(|[together, alone]| (together / alone).sqrt()));
        let figures = [geometric_mean(each.clone()), largest(each), seconds[0], seconds[1]];
        table.row([cells![case.name, targets], figures.map(figure).into()].concat());
        ratios.push(figures[0]);
        worst.push(figures[1]);
    }
    table.at_most("geometric mean over the sets", geometric_mean(ratios.clone()), 0.95);
    table.at_most("worst set", largest(ratios), 1.02);
    table.at_most("worst target", largest(worst), 1.15);
    table.note("A set's ratio is the geometric mean over its targets. The tables have one split, and the others three.");
    Ok(table)
}

pub fn draws(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["set", "joint draws", "independent draws", "ratio"]);
    let (context, mut ratios) = (Context::new().threads(THREADS), Vec::new());
    for case in cases(options)? {
        let Split { train, test } = &case.splits[0];
        let model =
            QuantileRegression::new().fit_joint_with(case.data(&train.x, &train.y), &context)?;
        let (joint, targets) = (model.sample(&test.x, DRAWS, 0)?, model.targets());
        // The same values, with each target's taken from another draw.
        let independent =
            joint.mapped(|row, k, _| joint[(row, (k + k % targets * targets) % joint.cols())]);
        let units =
            Vec::from_iter((0..targets).map(|target| score::deviation(&train.y.column(target))));
        let scaled = |values: &Matrix| values.mapped(|_, k, value| value / units[k % targets]);
        let [joint, independent] =
            [joint, independent].map(|draws| energy(&scaled(&test.y), &scaled(&draws)).map(mean));
        let (joint, independent) = (joint?, independent?);
        table.row(cells![
            case.name,
            figure(joint),
            figure(independent),
            figure(joint / independent)
        ]);
        ratios.push(joint / independent);
    }
    table.below("geometric mean of the ratios", geometric_mean(ratios), 1.0);
    table.note("Energy scores of the first split, with each target in its own standard deviation.");
    Ok(table)
}
