//! The oracle: problems written out for Clarabel's interior-point solver, sharing no code with ours.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, SolverStatus, SupportedConeT};

/// A linear function of the variables, as (index, coefficient) pairs.
pub type Linear = Vec<(usize, f64)>;

pub fn scaled(terms: &Linear, factor: f64) -> Linear {
    terms.iter().map(|&(k, value)| (k, factor * value)).collect()
}

/// Rows F with FFᵀ equal to a semidefinite matrix, by pivoted elimination.
pub fn factor(size: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let mut rows = vec![Vec::new(); size];
    loop {
        let left = |i: usize, j: usize| {
            entry(i, j)
                - rows[i].iter().zip(&rows[j]).map(|(a, b): (&f64, &f64)| a * b).sum::<f64>()
        };
        let pivot = (0..size).max_by(|&a, &b| left(a, a).total_cmp(&left(b, b))).unwrap();
        if left(pivot, pivot) < 1e-11 {
            return rows;
        }
        let column: Vec<f64> =
            (0..size).map(|i| left(i, pivot) / left(pivot, pivot).sqrt()).collect();
        rows.iter_mut().zip(column).for_each(|(row, value)| row.push(value));
    }
}

/// Minimise Σ squares·v² + Σ costs·v, with each cone's rows (a linear part and a constant) in it.
#[derive(Default)]
pub struct Conic {
    squares: Vec<f64>,
    costs: Vec<f64>,
    rows: Vec<(Linear, f64)>,
    cones: Vec<SupportedConeT<f64>>,
}

impl Conic {
    /// Adds variables whose squares cost `square` each, and returns the first one's index.
    pub fn variables(&mut self, count: usize, square: f64) -> usize {
        self.squares.extend(vec![square; count]);
        self.costs.extend(vec![0.0; count]);
        self.costs.len() - count
    }

    pub fn add_cost(&mut self, terms: &Linear) {
        terms.iter().for_each(|&(k, value)| self.costs[k] += value);
    }

    pub fn non_negative(&mut self, terms: Linear, constant: f64) {
        self.rows.push((terms, constant));
        self.cones.push(SupportedConeT::NonnegativeConeT(1));
    }

    /// Adds `weight` · max(0, terms + constant), or its square.
    pub fn hinge(&mut self, weight: f64, terms: &Linear, constant: f64, squared: bool) {
        let slack = self.variables(1, if squared { weight } else { 0.0 });
        self.costs[slack] = if squared { 0.0 } else { weight };
        self.non_negative(vec![(slack, 1.0)], 0.0);
        self.non_negative([scaled(terms, -1.0), vec![(slack, 1.0)]].concat(), -constant);
    }

    /// Adds `weight` times the Euclidean norm of the parts.
    pub fn norm(&mut self, weight: f64, parts: Vec<Linear>) {
        let bound = self.variables(1, 0.0);
        self.costs[bound] = weight;
        self.cones.push(SupportedConeT::SecondOrderConeT(parts.len() + 1));
        self.rows.extend([vec![(bound, 1.0)]].into_iter().chain(parts).map(|terms| (terms, 0.0)));
    }

    pub fn minimum(&self) -> f64 {
        let n = self.costs.len();
        let p = CscMatrix::new(
            n,
            n,
            (0..=n).collect(),
            (0..n).collect(),
            self.squares.iter().map(|square| 2.0 * square).collect(),
        );
        let entries = self
            .rows
            .iter()
            .enumerate()
            .flat_map(|(i, (terms, _))| terms.iter().map(move |&(k, value)| (i, (k, -value))));
        let (rows, (columns, values)) = entries.unzip();
        let a = CscMatrix::new_from_triplets(self.rows.len(), n, rows, columns, values);
        let b: Vec<f64> = self.rows.iter().map(|row| row.1).collect();
        let settings = DefaultSettings { verbose: false, ..DefaultSettings::default() };
        let mut solver =
            DefaultSolver::new(&p, &self.costs, &a, &b, &self.cones, settings).unwrap();
        solver.solve();
        assert_eq!(solver.solution.status, SolverStatus::Solved);
        solver.solution.obj_val
    }
}
