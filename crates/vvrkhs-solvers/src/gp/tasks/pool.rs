//! One process of all observed values, with the task as one more category. It lets a task borrow at inputs where only
//! others were observed.

use std::sync::Arc;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::{all_cells, cell_rows, linalg, stats};
use vvrkhs_kernels::{ColumnKind, Context, Matrix, MatrixView, Result};

use super::table::Table;
use crate::defaults::joint::OPPOSED;
use crate::gp::likelihood::Marginals;
use crate::gp::{ProcessFit, ProcessSettings, Regressor};
use crate::rows::{Sample, TrainingSet};
use crate::select::Holdout;

#[derive(Debug, Clone)]
pub(crate) struct Pool {
    pub(crate) process: Arc<dyn Regressor>,
    /// For each task, the intercept and slope from the process to it.
    pub(crate) lines: Vec<[f64; 2]>,
}

impl Pool {
    /// `probes` has the tasks' own functions at some inputs. It also gives, for each task's cells, what is said without
    /// any value at their inputs, and without them alone.
    pub(super) fn fit(
        (table, rows): (&Table, &TrainingSet<'_>),
        (own, probes): (&[ProcessFit], &Matrix),
        (settings, holdout): (&ProcessSettings, &Holdout),
        context: &Context<'_>,
    ) -> Result<(Self, Vec<[Marginals; 2]>)> {
        let (lines, wide) = (lines(table, own, probes)?, &table.rows);
        let cells = table
            .cells
            .iter()
            .enumerate()
            .flat_map(|(task, cells)| cells.iter().map(move |cell| (cell.row, task)));
        let cells = Vec::from_iter(cells);
        let y = cells
            .iter()
            .map(|&(row, task)| (wide.y[(row, task)] - lines[task][0]) / lines[task][1]);
        let given = Sample {
            weight_kind: wide.weight_kind,
            time: wide.time,
            series: wide
                .time
                .map_or_else(Vec::new, |_| [&wide.series[..], &[wide.x.cols()]].concat()),
            groups: wide
                .groups
                .as_ref()
                .map(|groups| cells.iter().map(|cell| groups[cell.0]).collect()),
            positions: cells.iter().map(|cell| wide.positions[cell.0]).collect(),
            kinds: Some(
                (0..wide.x.cols()).map(|c| wide.kind(c)).chain([ColumnKind::Category]).collect(),
            ),
            ..Sample::new(
                cell_rows(&wide.x, &cells),
                Matrix::from_column(y.collect()),
                table.cells.iter().flatten().map(|cell| cell.weight).collect(),
            )
        };
        let sample = given.canonical();
        let fit = settings.fit(&rows.derived(&sample), &holdout.separated(), context)?;

        let target = fit.process.target();
        let line =
            |[intercept, slope]: [f64; 2]| [intercept + slope * target.centre, slope * target.unit];
        let pool = Self { process: fit.process, lines: lines.into_iter().map(line).collect() };
        let without_point = fit.left_out.function();
        // The effect of a new row's group is never known.
        let without_cell = if wide.has_groups() { &without_point } else { &fit.leave_one_out };
        let mut places =
            (0..given.rows()).filter_map(|i| sample.place_of(given.x.row(i), given.y[(i, 0)]));
        let of_task = |task: usize| {
            let places = Vec::from_iter(places.by_ref().take(table.cells[task].len()));
            [&without_point, without_cell].map(|all| pool.mapped(task, all.select(&places)))
        };
        let left_out = (0..table.tasks()).map(of_task).collect();
        Ok((pool, left_out))
    }

    fn mapped(&self, task: usize, mut values: Marginals) -> Marginals {
        let [intercept, slope] = self.lines[task];
        values.means.update(|_, _, mean| intercept + slope * mean);
        linalg::scale(&mut values.variances, slope * slope);
        values
    }

    pub(super) fn at(&self, x: MatrixView<'_>, task: usize) -> Result<Marginals> {
        let cells =
            linalg::beside(&x.to_matrix(), &Matrix::from_column(vec![task as f64; x.rows()]));
        Ok(self.mapped(task, self.process.at(cells.view())?.function()))
    }

    /// With the tasks of one row together.
    pub(super) fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let slope = |cell: usize| self.lines[cell % self.lines.len()][1];
        let covariances = self.process.covariances(&all_cells(x, self.lines.len()))?;
        Ok(covariances.mapped(|a, b, covariance| covariance * slope(a) * slope(b)))
    }
}

/// From a common scale to each task's own. A few values say little of a task's level and spread, so those lean on the
/// other tasks' as far as these resemble each other.
fn lines(table: &Table, own: &[ProcessFit], probes: &Matrix) -> Result<Vec<[f64; 2]>> {
    let moments = |(task, fit): (usize, &ProcessFit)| {
        let (cells, inverse) = (&table.cells[task], fit.process.target().inverse());
        let values =
            Vec::from_iter(cells.iter().map(|cell| inverse(table.rows.y[(cell.row, task)])));
        stats::moments(&values, &Vec::from_iter(cells.iter().map(|cell| cell.weight)))
    };
    let (means, deviations): (Vec<f64>, Vec<f64>) = own.iter().enumerate().map(moments).unzip();
    let count = |task: usize| table.cells[task].len() as f64;
    let logs = (0..own.len()).map(|task| match deviations[task] {
        0.0 => (0.0, f64::INFINITY),
        deviation => (deviation.ln(), 0.5 / (count(task) - 1.0)),
    });
    let units = Vec::from_iter(shrunk(&Vec::from_iter(logs)).into_iter().map(f64::exp));
    let largest = units.iter().copied().fold(0.0, f64::max);
    let levels = (0..own.len())
        .map(|task| (means[task] / largest, (units[task] / largest).powi(2) / count(task)));
    let levels = shrunk(&Vec::from_iter(levels));

    let centred = probes.transposed();
    let ones = vec![1.0; probes.rows()];
    let centres = Vec::from_iter(centred.iter_rows().map(|values| stats::mean(values, &ones)));
    let centred =
        centred.mapped(|task, _, value| (value - centres[task]) / (ones.len() as f64).sqrt());
    let leading = Eigen::semidefinite(&linalg::inner_products(centred.mat()))?.vectors.column(0);
    let loadings = Vec::from_iter(centred.iter_rows().map(|values| linalg::dot(values, &leading)));
    let side = loadings.iter().sum::<f64>().signum();

    let line = |task: usize| {
        let target = own[task].process.target();
        let per_unit =
            if target.warp.is_some() { 1.0 / deviations[task] } else { 1.0 / target.unit };
        let sign = if side * loadings[task] < -OPPOSED { -1.0 } else { 1.0 };
        [(largest * levels[task] - means[task]) * per_unit, sign * units[task] * per_unit]
    };
    Ok((0..own.len()).map(line).collect())
}

/// Estimates with these variances, drawn towards their mean (Efron and Morris, 1975).
fn shrunk(estimates: &[(f64, f64)]) -> Vec<f64> {
    let (values, variances): (Vec<f64>, Vec<f64>) =
        estimates.iter().copied().filter(|estimate| estimate.1.is_finite()).unzip();
    if values.is_empty() {
        return vec![0.0; estimates.len()];
    }
    let ones = vec![1.0; values.len()];
    let (mean, deviation) = stats::moments(&values, &ones);
    let between = (deviation.powi(2) - stats::mean(&variances, &ones)).max(f64::MIN_POSITIVE);
    estimates
        .iter()
        .map(|&(value, variance)| stats::between(mean, value, between / (between + variance)))
        .collect()
}
