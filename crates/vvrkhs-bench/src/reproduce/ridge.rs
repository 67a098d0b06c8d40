//! Multi-task ridge with default settings.

use std::collections::BTreeMap;

use anyhow::Result;
use vvrkhs_kernels::Matrix;

use super::Options;
use crate::THREADS;
use crate::data::{Rows, Split, permutation};
use crate::exchange::Figures;
use crate::ours::{self, Job};
use crate::score::{self, geometric_mean, largest, mean, means};
use crate::side::Side;
use crate::table::{Table, cells, figure};

/// Each set and its number of outputs.
pub(super) const MULTI_OUTPUT: [(&str, usize); 9] = [
    ("andro", 6),
    ("atp1d", 6),
    ("edm", 2),
    ("enb", 2),
    ("jura", 3),
    ("oes10", 16),
    ("sarcos", 7),
    ("slump", 3),
    ("wq", 14),
];

pub fn multi_output(options: &Options) -> Result<Table> {
    let mut table = Table::new(&["set", "ours", "KernelRidge", "ratio", "our fit, s"]);
    let mut ratios = Vec::new();
    for (name, outputs) in options.chosen(MULTI_OUTPUT, |set| set.0)? {
        let rows = options.read(&format!("multitask/{name}"), outputs)?;
        let [ours, peer, seconds] = means(&options.over_seeds(5, |seed| {
            let split = rows.split(0.3, seed);
            let peer = options.peer("accuracy.kernel_ridge_grid", name, seed, &split)?;
            let mut figures = Figures::default();
            let ours = figures.timed("fit", || ours::default_ridge(&split.train))?;
            let error = |predicted| score::relative_rmse(&split.train.y, &split.test.y, predicted);
            let predicted = ours.predict(&split.test.x)?;
            Ok([error(&predicted), error(&peer.predictions), figures.get("fit_seconds")])
        })?);
        table.row(cells![name, figure(ours), figure(peer), figure(ours / peer), figure(seconds)]);
        ratios.push(ours / peer);
    }
    table.at_most("geometric mean of the ratios", geometric_mean(ratios.clone()), 0.97);
    table.at_most("worst ratio", largest(ratios), 1.05);
    table.note("RMSE over that of the training mean, averaged over outputs and five 70/30 splits.");
    Ok(table)
}

pub fn jura(options: &Options) -> Result<Table> {
    let train = options.read("multitask/jura_heterotopic_train", 1)?;
    let test = options.read("multitask/jura_heterotopic_test", 1)?;
    let error = |predicted: &[f64]| {
        mean(test.y.as_slice().iter().zip(predicted).map(|(y, predicted)| (y - predicted).abs()))
    };
    let split = Split { train, test: test.clone() };
    let together = error(Side::Ours(Job::TaskRidge, THREADS).run(&split)?.predictions.as_slice());

    let mut table = Table::new(&["model", "mean absolute error"]);
    table.row(cells!["cadmium alone", figure(error(&each_task_alone(&split)?))]);
    table.row(cells!["cadmium, nickel and zinc", figure(together)]);
    table.at_most("mean absolute error", together, 0.455);
    Ok(table)
}

pub fn school(options: &Options) -> Result<Table> {
    let rows = options.read("multitask/school", 1)?;
    let runs = options.over_seeds(3, |seed| {
        let split = split_within_tasks(&rows, seed);
        let y = split.test.y.as_slice();
        let explained = |predicted: &[f64]| {
            1.0 - score::mean_squared_error(y, predicted) / score::deviation(y).powi(2)
        };
        let joint = Side::Ours(Job::TaskRidge, THREADS).run(&split)?;
        Ok([
            explained(joint.predictions.as_slice()),
            explained(&ignoring_tasks(&split.train, &split.test)?),
            explained(&each_task_alone(&split)?),
            joint.figures.get("fit_seconds"),
            joint.figures.get("fit_megabytes"),
        ])
    })?;
    let [joint, pooled, alone, seconds, _] = means(&runs);

    let mut table = Table::new(&["model", "explained variance"]);
    table.row(cells!["multi-task", figure(joint)]);
    table.row(cells!["one pooled model", figure(pooled)]);
    table.row(cells!["one model a school", figure(alone)]);
    table.at_least("explained variance", joint, 0.38);
    table.at_least("gain over the better of the two", joint - largest([pooled, alone]), 0.02);
    table.below("peak memory, MB", largest(runs.iter().map(|run| run[4])), 500.0);
    table.note(format!(
        "Three 75/25 splits within each school. The multi-task fit takes {} s.",
        figure(seconds)
    ));
    Ok(table)
}

/// The row numbers of each task, which the first input names.
fn rows_by_task(x: &Matrix) -> BTreeMap<usize, Vec<usize>> {
    let mut tasks = BTreeMap::<usize, Vec<usize>>::new();
    for row in 0..x.rows() {
        tasks.entry(x[(row, 0)] as usize).or_default().push(row);
    }
    tasks
}

fn split_within_tasks(rows: &Rows, seed: u32) -> Split {
    let shuffled = rows.select(&permutation(rows.len(), seed));
    let (mut train, mut test) = (Vec::new(), Vec::new());
    for members in rows_by_task(&shuffled.x).values() {
        let (held, kept) = members.split_at(members.len().div_ceil(4));
        test.extend(held);
        train.extend(kept);
    }
    Split { train: shuffled.select(&train), test: shuffled.select(&test) }
}

fn ignoring_tasks(train: &Rows, test: &Rows) -> Result<Vec<f64>> {
    let train = Rows { x: ours::tasks_and_inputs(&train.x).1, y: train.y.clone() };
    Ok(ours::default_ridge(&train)?.predict(&ours::tasks_and_inputs(&test.x).1)?.into_vec())
}

fn each_task_alone(Split { train, test }: &Split) -> Result<Vec<f64>> {
    let training_rows = rows_by_task(&train.x);
    let mut predicted = vec![f64::NAN; test.len()];
    for (task, rows) in rows_by_task(&test.x) {
        let values = ignoring_tasks(&train.select(&training_rows[&task]), &test.select(&rows))?;
        for (row, value) in rows.into_iter().zip(values) {
            predicted[row] = value;
        }
    }
    Ok(predicted)
}
