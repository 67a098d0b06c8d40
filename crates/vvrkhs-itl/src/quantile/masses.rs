//! A value that a target takes far more often than those beside it, such as the 0 of no claim.
//!
//! Whether a row has it is another question than how large the target is otherwise, and one process would blur the two.
//! So a classifier gives its chance, and the process describes the other rows (Cragg, 1971). Format 2 has up to three.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{
    Classifier, ClassifierFit, Holdout, ProcessSettings, Sample, TrainingSet,
};

use super::support::is_often;
use crate::defaults::quantile::MASS_CONTRAST;
use crate::shape::cells::Frequencies;

#[derive(Debug, Clone)]
pub(crate) struct Mass {
    pub(crate) value: f64,
    /// Of this value, among rows that have none of the masses before it.
    pub(crate) chance: Classifier,
}

/// By rising value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Masses(pub(crate) Vec<Mass>);

/// The commonest value, if it stands out. Under a monotone constraint it must be the least or the greatest, since only
/// there does its chance move every quantile one way.
pub(super) fn find(frequencies: &Frequencies, is_monotone: bool) -> Option<f64> {
    let Frequencies { values, counts, .. } = frequencies;
    let beside =
        |k: usize| [k.wrapping_sub(1), k + 1].map(|k| counts.get(k).copied().unwrap_or(0.0));
    let is_end = |&k: &usize| k == 0 || k == values.len() - 1;
    let stands_out = |&k: &usize| {
        let beside = beside(k)[0].max(beside(k)[1]);
        // Among the many inner values, chance leaves some with neighbours a standard error short.
        let error = if is_end(&k) { 0.0 } else { beside.sqrt() };
        beside > 0.0 && is_often(frequencies, k) && counts[k] >= MASS_CONTRAST * (beside + error)
    };
    let commonest =
        (0..values.len()).filter(stands_out).max_by(|&a, &b| counts[a].total_cmp(&counts[b]));
    commonest.filter(|k| is_end(k) || !is_monotone).map(|k| values[k])
}

/// The rows that a mass's classifier was fitted to, and the probabilities of each without it.
pub(super) struct Labelled {
    pub(super) sample: Sample,
    pub(super) held_out: Matrix,
}

impl Masses {
    /// Of one value: with the classifier's rows, and the rows that have another value.
    pub(super) fn fit(
        value: f64,
        rows: &TrainingSet<'_>,
        (settings, holdout): (&ProcessSettings, &Holdout),
        context: &Context<'_>,
    ) -> Result<(Self, Labelled, Sample)> {
        let (all, is_mass) = (&rows.sample, |row: usize| rows.sample.y[(row, 0)] == value);
        let labels = (0..all.rows()).map(|row| f64::from(is_mass(row))).collect();
        let sample = all.with_target(labels).into_distribution().canonical();
        let ClassifierFit { classifier, held_out } =
            settings.fit_classifier(&rows.derived(&sample), holdout, context)?;
        let rest = all.select(&Vec::from_iter((0..all.rows()).filter(|&row| !is_mass(row))));
        Ok((Self(vec![Mass { value, chance: classifier }]), Labelled { sample, held_out }, rest))
    }

    /// For each row the probability of each mass, and then that of none.
    pub(super) fn at(&self, x: MatrixView<'_>) -> Result<Matrix> {
        self.shares(x.rows(), |k| self.0[k].chance.probabilities(x))
    }

    /// The same from `chances(k)`, which stands in for the k-th classifier.
    pub(super) fn shares(
        &self,
        rows: usize,
        chances: impl Fn(usize) -> Result<Matrix>,
    ) -> Result<Matrix> {
        let mut shares = Matrix::from_fn(rows, self.0.len() + 1, |_, _| 1.0);
        for k in 0..self.0.len() {
            for (i, chances) in chances(k)?.iter_rows().enumerate() {
                let left = shares[(i, k)];
                (shares[(i, k)], shares[(i, k + 1)]) = (left * chances[1], left * chances[0]);
            }
        }
        Ok(shares)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let rising = self.0.is_sorted_by(|a, b| a.value < b.value)
            && self.0.iter().all(|mass| mass.value.is_finite() && mass.chance.classes() == 2);
        check::require(rising, "the number of point masses", self.0.len(), "their values must rise")
    }
}
