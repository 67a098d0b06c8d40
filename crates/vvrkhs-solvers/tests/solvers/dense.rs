//! The oracle: the whole system, entry by entry, solved by Gaussian elimination.

use vvrkhs_solvers::{Matrix, OperatorKernel};

pub struct Dense<'a> {
    pub kernel: &'a OperatorKernel,
    pub x: &'a Matrix,
    pub y: &'a Matrix,
    pub weights: &'a [f64],
    /// nλⱼ for each task.
    pub alphas: &'a [f64],
    pub intercept: bool,
}

fn eliminate(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let n = rows.len();
    for k in 0..n {
        let pivot = (k..n).max_by(|&a, &b| rows[a][k].abs().total_cmp(&rows[b][k].abs())).unwrap();
        rows.swap(k, pivot);
        let top = rows[k].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(i, _)| *i != k) {
            let factor = row[k] / top[k];
            row.iter_mut().zip(&top).for_each(|(entry, top)| *entry -= factor * top);
        }
    }
    (0..n).map(|k| rows[k][n] / rows[k][k]).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Dense<'_> {
    fn cells(&self) -> Vec<(usize, usize)> {
        let all = (0..self.y.rows()).flat_map(|i| (0..self.y.cols()).map(move |j| (i, j)));
        all.filter(|&cell| self.weights[cell.0] > 0.0 && !self.y[cell].is_nan()).collect()
    }

    /// The kernel with each observed cell, then the indicators of the intercepts.
    fn design(&self, x: &[f64], task: usize) -> Vec<f64> {
        let kernel = self
            .cells()
            .into_iter()
            .map(|(i, j)| self.kernel.eval(x, self.x.row(i)).unwrap()[(task, j)]);
        kernel
            .chain((0..self.y.cols()).filter(|_| self.intercept).map(|j| f64::from(j == task)))
            .collect()
    }

    fn solve(&self, rhs: &[f64]) -> Vec<f64> {
        let cells = self.cells();
        let mut rows: Vec<Vec<f64>> =
            cells.iter().map(|&(i, j)| self.design(self.x.row(i), j)).collect();
        cells
            .iter()
            .enumerate()
            .for_each(|(k, &(i, j))| rows[k][k] += self.alphas[j] / self.weights[i]);
        for task in (0..self.y.cols()).filter(|_| self.intercept) {
            rows.push(
                cells
                    .iter()
                    .map(|cell| f64::from(cell.1 == task))
                    .chain(vec![0.0; self.y.cols()])
                    .collect(),
            );
        }
        rows.iter_mut()
            .enumerate()
            .for_each(|(k, row)| row.push(rhs.get(k).copied().unwrap_or(0.0)));
        eliminate(rows)
    }

    fn coefficients(&self) -> Vec<f64> {
        self.solve(&self.cells().iter().map(|&cell| self.y[cell]).collect::<Vec<_>>())
    }

    pub fn predict(&self, x: &Matrix) -> Matrix {
        let coefficients = self.coefficients();
        Matrix::from_fn(x.rows(), self.y.cols(), |i, j| {
            dot(&self.design(x.row(i), j), &coefficients)
        })
    }

    /// The variance of a new observation over that of its noise.
    pub fn relative_variance(&self, x: &[f64], task: usize) -> f64 {
        let design = self.design(x, task);
        1.0 + (self.kernel.eval(x, x).unwrap()[(task, task)] - dot(&design, &self.solve(&design)))
            / self.alphas[task]
    }

    /// ‖f‖, and the mean loss plus λ‖f‖².
    pub fn norm_and_objective(&self, alpha: f64) -> (f64, f64) {
        let (cells, c, fitted) = (self.cells(), self.coefficients(), self.predict(self.x));
        let square: f64 = cells
            .iter()
            .zip(&c)
            .map(|(&(i, j), own)| own * dot(&self.design(self.x.row(i), j), &c[..cells.len()]))
            .sum();
        let loss: f64 = cells
            .iter()
            .map(|&cell| {
                self.weights[cell.0] * (fitted[cell] - self.y[cell]).powi(2) * alpha
                    / self.alphas[cell.1]
            })
            .sum();
        (square.sqrt(), (loss + alpha * square) / self.weights.iter().sum::<f64>())
    }
}
