//! The rows that are kept from a kernel's learner, so that their answers are honest without a second fit.

use std::sync::Arc;

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{Matrix, Result};

use super::folds::{Folds, Split, Validation};
use crate::defaults::learning::MEMBERS;
use crate::defaults::{DRAWN_ROWS, FEW_GROUPS, HOLDOUT_FOLDS, HOLDOUT_ROWS};
use crate::rows::Sample;

/// Folds of a sample, which hold for any part of it too: a task's rows, or those at no point mass.
#[derive(Debug, Clone)]
pub struct Holdout {
    /// As it is carried out.
    pub validation: Validation,
    /// By each row's position, the fold that tests it.
    fold_at: Vec<Option<u16>>,
    count: usize,
    /// The first so many folds each have a kernel that is learned without them. A small part of the sample has more.
    pub kernels: usize,
}

pub struct Fold {
    pub split: Split,
    pub has_kernel: bool,
}

/// What a fit said of the rows that it held out, for plots. It is not saved.
#[derive(Debug, Clone)]
pub struct HeldOutAnswers {
    pub y: Vec<f64>,
    /// How much of the distribution each makes up.
    pub weights: Vec<f64>,
    pub answers: Matrix,
}

impl HeldOutAnswers {
    /// From `answer(some of the rows)`, if there are any.
    pub fn new(
        sample: &Sample,
        rows: &[usize],
        answer: impl FnOnce(&[usize]) -> Result<Matrix>,
    ) -> Result<Option<Arc<Self>>> {
        let rows = Vec::from_iter(
            Random::new(0).subset(rows.len(), DRAWN_ROWS).into_iter().map(|k| rows[k]),
        );
        let Sample { y, weights, .. } = sample.select(&rows).into_distribution();
        (!rows.is_empty())
            .then(|| Ok(Arc::new(Self { y: y.into_vec(), weights, answers: answer(&rows)? })))
            .transpose()
    }
}

impl Holdout {
    pub fn new(stated: Validation, sample: &Sample, seed: u64) -> Result<Self> {
        let stated = stated.for_rows(sample);
        let validation = match stated {
            Validation::Holdout if sample.has_groups() => Validation::Grouped(HOLDOUT_FOLDS),
            Validation::Holdout | Validation::LeaveOneOut | Validation::Generalised => {
                Validation::KFold(HOLDOUT_FOLDS)
            }
            Validation::KFold(_) | Validation::Grouped(_) | Validation::Forward(_) => stated,
        };
        let (folds, size) = (
            Folds::new(validation, sample, seed)?,
            sample.positions.iter().max().map_or(0, |last| last + 1),
        );
        let (mut fold_at, mut tested, mut kernels) = (vec![None; size], 0, 0);
        for (fold, split) in folds.splits().iter().enumerate() {
            split.test.iter().for_each(|&row| fold_at[sample.positions[row]] = Some(fold as u16));
            kernels +=
                usize::from(validation == stated || fold < MEMBERS.len() || tested < HOLDOUT_ROWS);
            tested += split.test.len();
        }
        let groups = sample.rows() as f64 / sample.rows_per_group();
        if matches!(validation, Validation::Grouped(_)) && groups < FEW_GROUPS {
            kernels = folds.splits().len();
        }
        Ok(Self { validation, fold_at, count: folds.splits().len(), kernels })
    }

    /// The same folds, whose rows are answered without the rest of their fold.
    pub(crate) fn separated(&self) -> Self {
        let validation =
            if self.is_forward() { self.validation } else { Validation::Grouped(self.count) };
        Self { validation, ..self.clone() }
    }

    pub fn is_forward(&self) -> bool {
        matches!(self.validation, Validation::Forward(_))
    }

    fn fold_of(&self, sample: &Sample, row: usize) -> Option<usize> {
        self.fold_at[sample.positions[row]].map(usize::from)
    }

    /// Those that leave this part of the sample rows to train and to test on.
    pub fn folds(&self, sample: &Sample) -> Vec<Fold> {
        let mut tested = 0;
        let of_fold = |fold: usize| {
            let rows = |is_in: &dyn Fn(Option<usize>) -> bool| {
                Vec::from_iter((0..sample.rows()).filter(|&row| is_in(self.fold_of(sample, row))))
            };
            let train =
                rows(&|own| if self.is_forward() { own < Some(fold) } else { own != Some(fold) });
            let (test, has_kernel) =
                (rows(&|own| own == Some(fold)), fold < self.kernels || tested < HOLDOUT_ROWS);
            tested += test.len();
            Fold { split: Split { train, test }, has_kernel }
        };
        (0..self.count)
            .map(of_fold)
            .filter(|fold| !fold.split.train.is_empty() && !fold.split.test.is_empty())
            .collect()
    }

    /// The rows that some kernel never saw.
    pub fn rows(&self, sample: &Sample) -> Vec<usize> {
        let mut rows = Vec::from_iter(
            self.folds(sample)
                .into_iter()
                .filter(|fold| fold.has_kernel)
                .flat_map(|fold| fold.split.test),
        );
        rows.sort_unstable();
        rows
    }
}
