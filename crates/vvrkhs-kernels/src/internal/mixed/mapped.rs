//! Rows as a kernel sees them: mapped once, and then compared often.

use super::factor::InverseRoot;
use super::real::Real;
use super::strip::{LANES, Lanes, Mixture, Pairing, Points, Term};
use crate::internal::{Comparison, linalg, parallel, simd};
use crate::scalar::Formula;
use crate::{Kernel, Matrix};

#[derive(Debug, Clone)]
pub struct Mapped {
    rows: usize,
    terms: Vec<Term>,
    /// The summands that are no [`Term`], as a user's are, with the raw rows.
    others: Option<(Kernel, Matrix)>,
}

/// A kernel expansion at some rows.
pub struct Expansion {
    /// k(x, points) · coefficients.
    pub values: Matrix,
    /// ‖L⁻¹ k(last points, x)‖², if there was a root L⁻¹.
    pub explained: Vec<f64>,
}

impl Mapped {
    /// The rows must have passed [`Kernel::check_inputs`]. Further columns are ignored by a learned kernel.
    pub fn new(kernel: &Kernel, x: &Matrix) -> Self {
        let summands = match kernel.formula() {
            Formula::Sum { terms } => &terms[..],
            _ => std::slice::from_ref(kernel),
        };
        let (mut terms, mut others) = (Vec::new(), Vec::new());
        for summand in summands {
            match term(summand, x) {
                Some(term) => terms.push(term),
                None => others.push(summand.clone()),
            }
        }
        let others = others.into_iter().reduce(|sum, kernel| sum + kernel);
        Self { rows: x.rows(), terms, others: others.map(|kernel| (kernel, x.clone())) }
    }

    pub fn of_terms(rows: usize, terms: Vec<Term>) -> Self {
        Self { rows, terms, others: None }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let of_term = |term: &Term| Term { points: term.points.select_rows(rows), ..*term };
        Self {
            rows: rows.len(),
            terms: self.terms.iter().map(of_term).collect(),
            others: self.others.as_ref().map(|(kernel, x)| (kernel.clone(), x.select_rows(rows))),
        }
    }

    /// k(x, x) for each row.
    pub fn diagonal(&self) -> Vec<f64> {
        let mut diagonal =
            self.others.as_ref().map_or(vec![0.0; self.rows], |(kernel, x)| kernel.diagonal(x));
        for Term { pairing, points, dense } in &self.terms {
            for (variance, row) in diagonal.iter_mut().zip(points.iter_rows()) {
                let (dense, nominal) = row.split_at(*dense);
                let levels = nominal.iter().skip(1).step_by(2).sum::<f64>();
                *variance += match pairing {
                    Pairing::Radial(mixture) | Pairing::CityBlock(mixture) => {
                        mixture.variances.iter().sum()
                    }
                    Pairing::Dot => levels + linalg::dot(dense, dense),
                    Pairing::Brownian => levels + dense.iter().map(|time| time.abs()).sum::<f64>(),
                };
            }
        }
        diagonal
    }

    /// With a row for each of these, and a column for each of the `other` rows.
    pub fn gram(&self, other: &Self) -> Matrix {
        let mut gram = Matrix::zeros(self.rows, other.rows);
        let (mut strips, lanes) = (Strips::<f64>::new(self), Strips::new(other));
        for columns in parallel::blocks(other.rows, LANES) {
            for (i, values) in strips.against(&lanes, columns.start, self.rows).iter().enumerate() {
                gram.row_mut(i)[columns.clone()].copy_from_slice(&values[..columns.len()]);
            }
        }
        gram
    }

    /// The expansion on these points at the rows `x`. Each row's result is the same in any batch.
    pub fn expand(&self, coefficients: &Matrix, root: Option<&InverseRoot>, x: &Self) -> Expansion {
        let (mut strips, lanes) = (Strips::<f64>::new(self), Strips::new(x));
        let mut found =
            Expansion { values: Matrix::zeros(x.rows, coefficients.cols()), explained: Vec::new() };
        for rows in parallel::blocks(x.rows, LANES) {
            let strip = strips.against(&lanes, rows.start, self.rows);
            for output in 0..coefficients.cols() {
                let weights = coefficients.as_slice()[output..].iter().step_by(coefficients.cols());
                let mut sums = [0.0; LANES];
                simd::dispatch(
                    #[inline(always)]
                    || {
                        for (values, weight) in strip.iter().zip(weights) {
                            (0..LANES).for_each(|lane| sums[lane] += weight * values[lane]);
                        }
                    },
                );
                rows.clone().zip(sums).for_each(|(row, sum)| found.values[(row, output)] = sum);
            }
            if let Some(root) = root {
                found.explained.extend(&root.squares(strip)[..rows.len()]);
            }
        }
        found
    }
}

fn term(kernel: &Kernel, x: &Matrix) -> Option<Term> {
    let Formula::Embedded { embedding, comparison } = kernel.formula() else { return None };
    let pairing = match comparison {
        Comparison::Radial(terms) => Pairing::Radial(Mixture::of_terms(terms)?),
        Comparison::CityBlock(terms) => Pairing::CityBlock(Mixture::of_terms(terms)?),
        Comparison::Dot => Pairing::Dot,
        Comparison::Brownian => Pairing::Brownian,
    };
    Some(Term { pairing, points: embedding.apply(x), dense: embedding.dimension })
}

/// Mapped rows in one precision, with room for their values against one set of lanes.
pub(super) struct Strips<T> {
    pub(super) terms: Vec<Points<T>>,
    others: Option<(Kernel, Matrix)>,
    /// For each term, what [`Points::add_values`] left there.
    pub(super) sums: Vec<Vec<Lanes<T>>>,
    values: Vec<Lanes<T>>,
}

impl<T: Real> Strips<T> {
    pub(super) fn new(mapped: &Mapped) -> Self {
        Self {
            terms: mapped.terms.iter().map(Points::new).collect(),
            others: mapped.others.clone(),
            sums: vec![Vec::new(); mapped.terms.len()],
            values: Vec::new(),
        }
    }

    /// The kernel between the first `count` rows and those of `other` from `first` on.
    fn against(&mut self, other: &Self, first: usize, count: usize) -> &[Lanes<T>] {
        let lanes = Vec::from_iter(other.terms.iter().map(|points| points.lanes(first)));
        self.evaluate(&lanes, other.raw_lanes(first), count)
    }

    /// The same among its own rows.
    pub(super) fn among(&mut self, first: usize, count: usize) -> &[Lanes<T>] {
        let lanes = Vec::from_iter(self.terms.iter().map(|points| points.lanes(first)));
        self.evaluate(&lanes, self.raw_lanes(first), count)
    }

    fn raw_lanes(&self, first: usize) -> Option<Matrix> {
        self.others.as_ref().map(|(_, x)| x.view().copy_rows(first..x.rows().min(first + LANES)))
    }

    fn evaluate(
        &mut self,
        lanes: &[Vec<Lanes<T>>],
        raw: Option<Matrix>,
        count: usize,
    ) -> &[Lanes<T>] {
        let (padded, zeros) = (count.next_multiple_of(4), [T::default(); LANES]);
        self.values.clear();
        self.values.resize(padded, zeros);
        for ((points, lanes), sums) in self.terms.iter().zip(lanes).zip(&mut self.sums) {
            sums.resize(padded, zeros);
            points.add_values(lanes, sums, &mut self.values);
        }
        if let Some(((kernel, x), raw)) = self.others.as_ref().zip(raw) {
            let gram = kernel.prepare(&raw).gram(x.view().copy_rows(0..count).view());
            for (values, row) in self.values.iter_mut().zip(gram.iter_rows()) {
                values.iter_mut().zip(row).for_each(|(value, &other)| *value += T::of(other));
            }
        }
        &self.values[..count]
    }
}
