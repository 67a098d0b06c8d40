//! The random effects of categories: how well each level is known, and the effects of levels that are no features.
//!
//! A column may have more levels than dense algebra can hold. Those are solved by Gaussian belief propagation (Weiss and
//! Freeman, 2001): each row sends its partial residual to its levels, and gets their cavity effects back.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, linalg};

use super::effects::Effects;
use super::likelihood::Marginals;
use crate::defaults::effects::{COLUMN_FREEDOM, ROUNDS};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Levels {
    pub(super) column: usize,
    /// The prior variance of an effect.
    pub(super) variance: f64,
    /// The rising codes whose effects are features, and so are not solved here. Gaps go with them.
    features: Vec<f64>,
    /// If the column is of numbers, its rising values. A category's codes are their own places.
    numbers: Option<Vec<f64>>,
    /// For each [slot](Self::slot), the sum of its messages: their precision, and then that times the mean of each output.
    pub(super) sums: Matrix,
}

impl Levels {
    pub(super) fn new(column: usize, variance: f64, features: Vec<f64>, outputs: usize) -> Self {
        Self { column, variance, features, numbers: None, sums: Matrix::zeros(0, 1 + outputs) }
    }

    pub(super) fn with_numbers(self, numbers: Option<Vec<f64>>) -> Self {
        Self { numbers, ..self }
    }

    /// Gaps come first, with any numbers that the sample lacks, and then the codes.
    fn slot(&self, code: f64) -> usize {
        match &self.numbers {
            _ if code.is_nan() => 0,
            Some(numbers) => numbers
                .binary_search_by(|number| (number + 0.0).total_cmp(&(code + 0.0)))
                .map_or(0, |place| place + 1),
            None => code as usize + 1,
        }
    }

    fn code(&self, slot: usize) -> f64 {
        self.numbers.as_ref().map_or((slot - 1) as f64, |numbers| numbers[slot - 1])
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.features.is_empty()
    }

    fn is_feature(&self, code: f64) -> bool {
        !self.is_sparse()
            && (code.is_nan()
                || self.features.binary_search_by(|known| known.total_cmp(&code)).is_ok())
    }

    /// The posterior variance of a level's effect, without a message of this precision.
    pub(super) fn variance_without(&self, code: f64, precision: f64) -> f64 {
        let total =
            if self.slot(code) < self.sums.rows() { self.sums[(self.slot(code), 0)] } else { 0.0 };
        self.variance / (1.0 + self.variance * (total - precision).max(0.0))
    }

    /// Adds `sign` times the effect of each row's level, as the other rows' messages give it, unless it is a feature.
    pub(super) fn add_cavities(
        &self,
        x: &Matrix,
        messages: Option<&Matrix>,
        sign: f64,
        to: &mut Marginals,
    ) {
        let none = vec![0.0; self.sums.cols()];
        for i in (0..x.rows()).filter(|&i| !self.is_feature(x[(i, self.column)])) {
            let (code, own) = (x[(i, self.column)], messages.map_or(&none[..], |all| all.row(i)));
            let variance = self.variance_without(code, own[0]);
            let sums = if self.slot(code) < self.sums.rows() {
                self.sums.row(self.slot(code))
            } else {
                &none
            };
            for (k, mean) in to.means.row_mut(i).iter_mut().enumerate() {
                *mean += sign * variance * (sums[k + 1] - own[k + 1]);
            }
            to.variances[i] = (to.variances[i] + sign * variance).max(0.0);
        }
    }

    /// Each row's message, which is its residual less the effects of its `others` levels. They are added to `sums`.
    pub(super) fn tally(
        &self,
        x: &Matrix,
        residuals: &Marginals,
        others: &Marginals,
        sums: &mut Matrix,
    ) -> Matrix {
        let messages = Matrix::from_fn(x.rows(), self.sums.cols(), |i, k| {
            let mean =
                k.checked_sub(1).map_or(1.0, |k| residuals.means[(i, k)] - others.means[(i, k)]);
            mean / (residuals.variances[i] + others.variances[i])
        });
        let slots = || x.iter_rows().map(|row| self.slot(row[self.column]));
        sums.reshape(slots().fold(sums.rows(), |count, slot| count.max(slot + 1)), messages.cols());
        slots()
            .zip(messages.iter_rows())
            .for_each(|(slot, message)| linalg::add_scaled(sums.row_mut(slot), 1.0, message));
        messages
    }

    fn retally(&mut self, x: &Matrix, residuals: &Marginals, others: &Marginals) -> Matrix {
        let mut sums = Matrix::default();
        let messages = self.tally(x, residuals, others, &mut sums);
        self.sums = sums;
        messages
    }

    /// Empirical Bayes, as for the features.
    fn update_variance(&mut self) {
        let (mut squares, mut determined) = (COLUMN_FREEDOM * self.variance, COLUMN_FREEDOM);
        for sums in self.sums.iter_rows() {
            let variance = self.variance / (1.0 + self.variance * sums[0]);
            squares +=
                variance * variance * linalg::dot(&sums[1..], &sums[1..]) / (sums.len() - 1) as f64;
            determined += variance * sums[0];
        }
        self.variance = (squares / determined).max(self.variance / 10.0);
    }

    /// A table of `values(code, sums)` for each level that any row has, and 0 for others.
    fn map(&self, width: usize, values: impl Fn(f64, &[f64]) -> Vec<f64>) -> ColumnMap {
        let slots = (1..self.sums.rows()).filter(|&slot| self.sums[(slot, 0)] > 0.0);
        let levels = Vec::from_iter(slots.clone().map(|slot| self.code(slot)));
        let table = Vec::from_iter(
            slots.zip(&levels).map(|(slot, &code)| values(code, self.sums.row(slot))),
        );
        ColumnMap::Levels {
            column: self.column,
            coordinate: 0,
            values: Matrix::from_fn(levels.len(), width, |level, k| table[level][k]),
            levels,
            unseen: vec![0.0; width],
            gap: values(f64::NAN, self.sums.row(0)),
        }
    }

    /// The effects that are solved here, if there are any.
    pub(super) fn effects(&self) -> Option<ColumnMap> {
        let is_solved =
            |slot: usize| self.sums[(slot, 0)] > 0.0 && !self.is_feature(self.code(slot));
        let effects = |code: f64, sums: &[f64]| {
            let variance =
                if self.is_feature(code) { 0.0 } else { self.variance_without(code, 0.0) };
            Vec::from_iter(sums[1..].iter().map(|sum| variance * sum))
        };
        (1..self.sums.rows()).any(is_solved).then(|| self.map(self.sums.cols() - 1, effects))
    }

    /// The part of the prior variance that the rows explain.
    pub(super) fn explained(&self) -> ColumnMap {
        self.map(1, |code, _| vec![self.variance - self.variance_without(code, 0.0)])
    }
}

/// The levels of every category, with the messages of the sample's rows.
pub(super) struct RandomEffects {
    pub(super) columns: Vec<Levels>,
    messages: Vec<Option<Matrix>>,
    /// For each row, the sum of the effects that are solved here, without the row.
    pub(super) cavities: Marginals,
}

impl RandomEffects {
    pub(super) fn new(columns: Vec<Levels>, x: &Matrix, outputs: usize) -> Self {
        let mut cavities = Marginals::zeros(x.rows(), outputs);
        columns.iter().for_each(|levels| levels.add_cavities(x, None, 1.0, &mut cavities));
        Self { messages: vec![None; columns.len()], columns, cavities }
    }

    /// Solves the sparse columns in turn, given what the rest of the model leaves of each row without it.
    pub(super) fn propagate(&mut self, x: &Matrix, residuals: &Marginals) {
        for _ in 0..ROUNDS {
            let columns = self.columns.iter_mut().zip(&mut self.messages);
            for (levels, messages) in columns.filter(|(levels, _)| levels.is_sparse()) {
                levels.add_cavities(x, messages.as_ref(), -1.0, &mut self.cavities);
                *messages = Some(levels.retally(x, residuals, &self.cavities));
                levels.update_variance();
                levels.add_cavities(x, messages.as_ref(), 1.0, &mut self.cavities);
            }
        }
    }

    /// Tallies the columns that are features, from what the whole model leaves of each row without it.
    pub(super) fn finish(&mut self, x: &Matrix, residuals: &Marginals, features: &Effects) {
        let none = Marginals::zeros(x.rows(), residuals.means.cols());
        for (levels, messages) in self.columns.iter_mut().zip(&mut self.messages) {
            let mut effects = features.columns.iter().filter(|effect| effect.axis.is_nominal());
            let Some(effect) = effects.find(|effect| effect.axis.column == levels.column) else {
                continue;
            };
            (levels.variance, *messages) =
                (effect.variance, Some(levels.retally(x, residuals, &none)));
        }
    }

    /// With the same columns, after more rows' messages.
    pub(super) fn extend(&mut self, x: &Matrix, columns: Vec<Levels>) {
        (self.columns, self.cavities) =
            (columns, Marginals::zeros(x.rows(), self.cavities.means.cols()));
        for (levels, messages) in self.columns.iter().zip(&self.messages) {
            levels.add_cavities(x, messages.as_ref(), 1.0, &mut self.cavities);
        }
    }

    /// Each row's variance from all of its levels, without the row.
    pub(super) fn variances(&self, x: &Matrix) -> Vec<f64> {
        let columns = || self.columns.iter().zip(self.messages.iter().flatten());
        let of_row = |i: usize| {
            columns().map(move |(levels, messages)| {
                levels.variance_without(x[(i, levels.column)], messages[(i, 0)])
            })
        };
        (0..x.rows()).map(|i| of_row(i).sum()).collect()
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::cholesky::Cholesky;
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn two_crossed_columns_get_the_effects_of_a_dense_solve() {
        let mut random = Random::new(0);
        let x = Matrix::from_fn(150, 2, |_, c| (random.uniform() * [30.0, 20.0][c]).floor());
        let y = Matrix::from_fn(150, 1, |i, _| {
            x[(i, 0)].sin() + (3.0 * x[(i, 1)]).cos() + 0.5 * random.normal()
        });
        let mut effects =
            RandomEffects::new([0, 1].map(|c| Levels::new(c, 1.0, Vec::new(), 1)).into(), &x, 1);
        let residuals = Marginals { means: y.clone(), variances: vec![0.25; 150] };
        (0..40).for_each(|_| effects.propagate(&x, &residuals));

        let shared = |i: usize, j: usize, c: usize| {
            effects.columns[c].variance * f64::from(x[(i, c)] == x[(j, c)])
        };
        let covariance = Matrix::from_fn(150, 150, |i, j| {
            shared(i, j, 0) + shared(i, j, 1) + 0.25 * f64::from(i == j)
        });
        let alphas = Cholesky::new(covariance).unwrap().solve(y);
        let mut found = Marginals::zeros(150, 1);
        effects.columns[0].add_cavities(&x, None, 1.0, &mut found);
        for i in 0..150 {
            let expected: f64 = (0..150).map(|j| shared(i, j, 0) * alphas[(j, 0)]).sum();
            assert!((found.means[(i, 0)] - expected).abs() < 1e-4, "row {i}");
        }
    }
}
