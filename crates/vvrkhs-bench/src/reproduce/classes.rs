//! Cost-sensitive classification against SVMs and the published table.

use anyhow::{Context, Result};
use serde::Deserialize;
use vvrkhs_kernels::Matrix;

use super::Options;
use crate::data::{Rows, Split, read_records};
use crate::exchange::Figures;
use crate::figure::{Panel, Style, draw};
use crate::ours;
use crate::score::{self, geometric_mean, mean, means};
use crate::side::Side;
use crate::table::{Table, cells, figure};

const SETS: [&str; 4] = ["breast_cancer", "pima", "phoneme", "mammography"];

/// The functions that make the paper's sets.
const TOYS: [&str; 4] = ["toys.two_moons", "toys.circles", "toys.iris", "toys.toy"];
const PAPER_THETAS: [f64; 3] = [-0.9, 0.0, 0.9];

pub fn against_svms(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "set",
        "our cost",
        "19 SVMs",
        "ratio",
        "our Brier score",
        "Platt-scaled SVM",
        "ratio",
        "our fit, s",
    ]);
    let thetas = score::thetas();
    let (mut costs, mut briers) = (Vec::new(), Vec::new());
    for name in options.chosen(SETS, |name| name)? {
        let rows = options.read(&format!("classify/{name}"), 1)?;
        let [cost, peer_cost, brier, peer_brier, seconds] =
            means(&options.over_seeds(5, |seed| {
                let split = rows.split(0.3, seed);
                let peer = options.peer("accuracy.svm_grid", name, seed, &split)?.predictions;
                let mut figures = Figures::default();
                let model = figures.timed("fit", || ours::default_classes(&split.train))?;
                let (x, y) = (&split.test.x, split.test.y.as_slice());
                Ok([
                    score::cost(y, &model.decisions(x, &thetas)?, &thetas),
                    score::cost(y, &peer, &thetas),
                    score::mean_squared_error(y, &model.probability(x)?),
                    score::mean_squared_error(y, &peer.column(thetas.len())),
                    figures.get("fit_seconds"),
                ])
            })?);
        let ratios = [cost / peer_cost, brier / peer_brier];
        let figures = [cost, peer_cost, ratios[0], brier, peer_brier, ratios[1], seconds];
        table.row([cells![name], figures.map(figure).into()].concat());
        costs.push(ratios[0]);
        briers.push(ratios[1]);
    }
    table.below("cost over the SVMs', geometric mean", geometric_mean(costs), 1.0);
    table.at_most("Brier score over the SVM's, geometric mean", geometric_mean(briers), 1.02);
    table.note("Cost is the mean over θ = −0.9, −0.8, …, 0.9; five 70/30 splits.");
    Ok(table)
}

/// A row of Table S.3 of Brault et al.
#[derive(Deserialize)]
struct Published {
    dataset: String,
    method: String,
    theta: f64,
    sensitivity_mean: f64,
    specificity_mean: f64,
}

fn toy_name<'a>(function: &'a &str) -> &'a str {
    function.trim_start_matches("toys.")
}

fn toy_rows(function: &'static str) -> Result<Rows> {
    let all = Side::Python(function).cached("rows", &Split::empty(), false)?.predictions;
    Ok(Rows::from_columns(&all, 1))
}

pub fn sensitivity(options: &Options) -> Result<Table> {
    let published: Vec<Published> =
        read_records(options.folder()?, "published/brault2019_cost_sensitive")?;
    let mut table = Table::new(&["set", "θ", "ours", "published ∞-CSC", "published independent"]);
    for function in options.chosen(TOYS, toy_name)? {
        let (name, rows) = (toy_name(&function), toy_rows(function)?);
        let runs = options.over_seeds(50, |seed| {
            let Split { train, test } = rows.split(0.5, seed);
            Ok((ours::default_classes(&train)?.decisions(&test.x, &PAPER_THETAS)?, test.y))
        })?;
        for (column, theta) in PAPER_THETAS.into_iter().enumerate() {
            let recall = |class: f64| {
                mean(runs.iter().map(|(labels, y)| {
                    let members = (0..y.rows()).filter(|&row| y[(row, 0)] == class);
                    score::share(members.map(|row| labels[(row, column)] == class))
                }))
            };
            let theirs = |method: &str| {
                let is_wanted = |row: &&Published| {
                    row.dataset == name && row.method == method && row.theta == theta
                };
                let row = published.iter().find(is_wanted);
                row.map(|row| format!("{:.2} / {:.2}", row.sensitivity_mean, row.specificity_mean))
                    .with_context(|| format!("no published {method} for {name} at θ = {theta}"))
            };
            let ours = format!("{:.2} / {:.2}", recall(1.0), recall(0.0));
            table.row(cells![name, theta, ours, theirs("inf_csc")?, theirs("ind")?]);
        }
    }
    table.note(
        "Sensitivity / specificity with default settings, over 50 splits in half. The paper gives \
         neither its draws, its circles' radii nor how it made Iris binary: `scripts/toys.py` has \
         our choices.",
    );
    Ok(table)
}

pub fn boundaries() -> Result<Table> {
    let Split { train, test } = toy_rows(TOYS[0])?.hold_out(800, 0);
    let thetas = [-0.8, -0.4, 0.0, 0.4, 0.8];
    let axis = |from: f64, to: f64| -> Vec<f64> {
        (0..=120).map(|step| from + (to - from) * f64::from(step) / 120.0).collect()
    };
    let (across, up) = (axis(-2.0, 3.0), axis(-1.7, 2.2));
    let grid = Matrix::from_fn(across.len() * up.len(), 2, |point, column| {
        [across[point % across.len()], up[point / across.len()]][column]
    });

    let joint = ours::plain_classes(&train, None)?;
    let separate = thetas.map(|theta| ours::plain_classes(&train, Some(theta)));
    let separate = separate.into_iter().collect::<Result<Vec<_>>>()?;
    let mut table = Table::new(&["model", "held-out cost", "share of the plane out of order"]);
    let mut panels = Vec::new();
    for (title, models) in
        [("One SVM for each θ", separate.iter().collect()), ("All θ jointly", vec![&joint; 5])]
    {
        let mut panel = Panel::new(title, "x₁", "x₂");
        for class in [0.0, 1.0] {
            let members: Vec<usize> =
                (0..train.len()).filter(|&row| train.y[(row, 0)] == class).collect();
            let x = train.select(&members).x;
            panel.mark(Style::Points, &x.column(0), &x.column(1)).shade(1.0 - class);
        }
        let (mut margins, mut costs) = (Vec::new(), Vec::new());
        for (model, theta) in models.into_iter().zip(thetas) {
            let margin = model.raw().predict(&grid, &[theta])?.into_vec();
            let boundary = panel.mark(Style::Boundary(margin.clone()), &across, &up);
            boundary.shade(f64::midpoint(theta, 1.0)).label(format!("θ = {theta}"));
            margins.push(margin);
            let labels = model.decisions(&test.x, &[theta])?;
            costs.push(score::cost(test.y.as_slice(), &labels, &[theta]));
        }
        let disorder = (0..grid.rows()).map(|at| !margins.iter().map(|m| m[at] > 0.0).is_sorted());
        table.row(cells![title, figure(mean(costs)), figure(score::share(disorder))]);
        panels.push(panel);
    }
    table.note("Plain models with the same kernel and λ on 200 rows, before any rearrangement.");
    table.note(draw("boundaries", &panels)?);
    Ok(table)
}
