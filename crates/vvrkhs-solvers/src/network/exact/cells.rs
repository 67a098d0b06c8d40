//! Any kernel and any missing outputs: one system on the observed cells for each group of tasks
//! that interact.

use std::collections::HashMap;

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::{cell_rows, parallel};
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};

use super::block::{Backend, Block, Factors};
use super::solution::{Solution, VARIANCE_ROWS, is_everything};
use crate::network::problem::Network;
use crate::optimise::conjugate::Convergence;
use crate::rows::{Observations, Row};

struct Group {
    tasks: Vec<usize>,
    /// The tasks that have an intercept: those that are observed.
    intercepts: Vec<usize>,
    cells: Vec<(usize, usize)>,
    block: Block,
    targets: Matrix,
}

pub(super) struct CellSystem<'a> {
    network: &'a Network,
    observations: &'a Observations,
    groups: Vec<Group>,
    /// The weight of each task.
    totals: Vec<f64>,
}

fn design(cells: &[(usize, usize)], intercepts: &[usize]) -> Matrix {
    Matrix::from_fn(cells.len(), intercepts.len(), |i, k| f64::from(cells[i].1 == intercepts[k]))
}

impl<'a> CellSystem<'a> {
    pub(super) fn new(
        network: &'a Network,
        observations: &'a Observations,
        backend: Backend,
        context: &Context<'_>,
    ) -> Result<Self> {
        let totals: Vec<f64> =
            (0..observations.tasks()).map(|j| observations.weight.column(j).iter().sum()).collect();
        let group = |tasks: Vec<usize>| -> Result<Group> {
            let cells = observations.cells(0..observations.points.rows(), &tasks);
            let intercepts: Vec<usize> =
                tasks.iter().copied().filter(|&j| network.intercept && totals[j] > 0.0).collect();
            let roots: Vec<f64> = cells
                .iter()
                .map(|&cell| (observations.weight[cell] / network.noise[cell.1]).sqrt())
                .collect();
            let targets =
                Matrix::from_fn(cells.len(), 1, |i, _| roots[i] * observations.mean[cells[i]]);
            let (rows, backend) = (
                cell_rows(&observations.points, &cells),
                if cells.is_empty() { Backend::Cholesky } else { backend },
            );
            let block = Block::new(
                network.kernel.on_cells(),
                rows,
                roots,
                design(&cells, &intercepts),
                backend,
                context,
            )?;
            Ok(Group { tasks, intercepts, cells, block, targets })
        };
        let groups = network.kernel.task_groups().into_iter().map(group).collect::<Result<_>>()?;
        Ok(Self { network, observations, groups, totals })
    }

    pub(super) fn solve(&self, alpha: f64, context: &Context<'_>) -> Result<Solution> {
        let zeros = || Matrix::zeros(self.observations.points.rows(), self.observations.tasks());
        let gram = self.network.kernel.gram(&self.observations.points)?;
        let (intercept, convergence) =
            (vec![0.0; self.observations.tasks()], Convergence::default());
        let mut solution = Solution { coefficients: zeros(), intercept, jitter: 0.0, convergence };
        for Group { intercepts, cells, block, targets, .. } in &self.groups {
            // Through the Gram operator, tasks at one point share their kernel values.
            let kernel_product = |column: &Matrix| {
                let mut spread = zeros();
                cells
                    .iter()
                    .zip(column.as_slice())
                    .for_each(|(&cell, &value)| spread[cell] = value);
                let applied = gram.apply(&spread)?;
                Ok(Matrix::from_fn(cells.len(), 1, |i, _| applied[cells[i]]))
            };
            let fit = block.fit(1.0 / alpha, targets, &kernel_product, context)?;
            for (i, &cell) in cells.iter().enumerate() {
                solution.coefficients[cell] = fit.coefficients[(i, 0)] / alpha;
            }
            intercepts
                .iter()
                .zip(fit.intercepts.as_slice())
                .for_each(|(&j, &value)| solution.intercept[j] = value);
            solution.jitter = solution.jitter.max(fit.jitter);
            solution.convergence = solution.convergence.and(fit.convergence);
        }
        Ok(solution)
    }

    pub(super) fn leave_out(&self, alpha: f64, generalised: bool) -> Result<Vec<f64>> {
        let observations = self.observations;
        let mut residuals =
            vec![
                f64::NAN;
                observations.rows.iter().map(|row| observations.entries(row).len()).sum()
            ];
        for group in &self.groups {
            let smoother = group.block.smoother(1.0 / alpha, true)?;
            let (fitted, entry) = (smoother.fit(&group.targets).0, smoother.entries());
            let index: HashMap<(usize, usize), usize> =
                group.cells.iter().copied().zip(0..).collect();
            let slack: Vec<f64> = (0..group.cells.len()).map(|c| entry(c, c)).collect();
            let members = self.members(&index);
            // The identity less the row's block of the hat matrix, in the symmetric scaling.
            let kept = |a: &Member, b: &Member| match a.cell == b.cell {
                true => 1.0 - a.share + a.share * slack[a.cell],
                false => (a.share * b.share).sqrt() * entry(a.cell, b.cell),
            };
            let all = || members.iter().flatten();
            let mean_kept = all().map(|a| kept(a, a)).sum::<f64>() / all().count() as f64;
            for row in &members {
                let size = row.len();
                let block = |a: usize, b: usize| {
                    if generalised { mean_kept * f64::from(a == b) } else { kept(&row[a], &row[b]) }
                };
                let Some(factor) = Cholesky::new(Matrix::from_fn(size, size, block)) else {
                    continue;
                };
                let own = |a: &Member| {
                    (a.off_mean + fitted[(a.cell, 0)] / group.block.roots[a.cell]) / a.deviation
                };
                let solved = factor.solve(Matrix::from_column(row.iter().map(own).collect()));
                row.iter()
                    .zip(solved.as_slice())
                    .for_each(|(a, value)| residuals[a.position] = a.deviation * value);
            }
        }
        Ok(residuals)
    }

    /// For each row, its entries among the indexed cells.
    fn members(&self, index: &HashMap<(usize, usize), usize>) -> Vec<Vec<Member>> {
        let mut positions = 0..;
        let of_row = |row: &Row| {
            let member = |(&(task, y), position): (&(usize, f64), usize)| {
                let cell = (row.point, task);
                let alone = self.network.intercept && is_everything(row.held, self.totals[task]);
                Some(Member {
                    cell: *index.get(&cell).filter(|_| !alone)?,
                    position,
                    share: row.held / self.observations.weight[cell],
                    off_mean: y - self.observations.mean[cell],
                    deviation: self.network.noise[task].sqrt(),
                })
            };
            self.observations
                .entries(row)
                .iter()
                .zip(&mut positions)
                .filter_map(member)
                .collect::<Vec<_>>()
        };
        self.observations.rows.iter().map(of_row).filter(|members| !members.is_empty()).collect()
    }

    pub(super) fn covariances(&self, alpha: f64, kept: &Factors, x: &Matrix) -> Result<Matrix> {
        let tasks = self.observations.tasks();
        let mut total = Matrix::zeros(x.rows() * tasks, x.rows() * tasks);
        for (index, group) in self.groups.iter().enumerate() {
            let cells = Vec::from_iter(
                (0..x.rows()).flat_map(|i| group.tasks.iter().map(move |&j| (i, j))),
            );
            let found = group.block.with_factor(1.0 / alpha, (kept, index), |smoother| {
                group.block.covariances(
                    smoother,
                    1.0 / alpha,
                    &cell_rows(x, &cells),
                    design(&cells, &group.intercepts),
                )
            })?;
            for (a, row) in cells.iter().zip(found.iter_rows()) {
                for (b, &covariance) in cells.iter().zip(row) {
                    total[(a.0 * tasks + a.1, b.0 * tasks + b.1)] = covariance;
                }
            }
        }
        Ok(total)
    }

    pub(super) fn variance(&self, alpha: f64, kept: &Factors, x: MatrixView<'_>) -> Result<Matrix> {
        let mut variances = Matrix::zeros(x.rows(), self.observations.tasks());
        for (index, group) in self.groups.iter().enumerate() {
            group.block.with_factor(1.0 / alpha, (kept, index), |smoother| {
                for rows in parallel::blocks(x.rows(), VARIANCE_ROWS.div_ceil(group.tasks.len())) {
                    let cells: Vec<_> = (0..rows.len())
                        .flat_map(|i| group.tasks.iter().map(move |&j| (i, j)))
                        .collect();
                    let at = cell_rows(&x.copy_rows(rows.clone()), &cells);
                    let found = group.block.variance(
                        smoother,
                        1.0 / alpha,
                        &at,
                        design(&cells, &group.intercepts),
                    );
                    cells
                        .iter()
                        .zip(found)
                        .for_each(|(&(i, j), variance)| variances[(rows.start + i, j)] = variance);
                }
            })?;
        }
        Ok(variances)
    }
}

/// One observed task of a row that is left out.
struct Member {
    cell: usize,
    /// Its place among all observed entries.
    position: usize,
    /// The row's share of the cell's weight.
    share: f64,
    off_mean: f64,
    deviation: f64,
}
