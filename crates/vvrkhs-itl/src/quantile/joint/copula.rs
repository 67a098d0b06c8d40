//! A Gaussian copula, whose correlations may follow one column.

use vvrkhs_kernels::internal::{dependence, linalg, parallel};
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::Sample;

use crate::defaults::quantile::{COPULA_BIN_ROWS, COPULA_DEVIATIONS};
use crate::quantile::bins::{Bins, convincing, random_effect};

#[derive(Debug, Clone)]
pub(crate) struct Copula {
    /// Over all rows.
    pub(crate) correlations: Matrix,
    /// Those in each bin of the column, if they clearly differ.
    pub(crate) by_column: Option<(Bins, Vec<Matrix>)>,
}

impl Copula {
    /// From the normal scores of these rows' targets.
    pub(super) fn learn(sample: &Sample, scores: &Matrix, counts: &[f64]) -> Result<Self> {
        let (correlations, columns) =
            (dependence::correlations(scores, counts)?, Bins::of_columns(sample));
        let of_column = |column: usize| {
            let (bins, nearest) = &columns[column];
            let mut members = vec![Vec::new(); bins.count()];
            nearest.iter().enumerate().for_each(|(row, &bin)| members[bin].push(row));
            let of_bin = |rows: &Vec<usize>| {
                if rows.len() < COPULA_BIN_ROWS {
                    return Ok((correlations.clone(), 0.0));
                }
                let (scores, counts) =
                    (scores.select_rows(rows), Vec::from_iter(rows.iter().map(|&row| counts[row])));
                // Gaps leave a pair of targets fewer rows.
                let share = scores.as_slice().iter().filter(|score| !score.is_nan()).count() as f64
                    / scores.as_slice().len() as f64;
                Ok((
                    dependence::correlations(&scores, &counts)?,
                    share * share * counts.iter().sum::<f64>(),
                ))
            };
            let (gain, each) =
                pooled(&correlations, &members.iter().map(of_bin).collect::<Result<Vec<_>>>()?);
            Ok((gain, (bins.clone(), each)))
        };
        let by_column = convincing(parallel::try_map(columns.len(), of_column)?);
        Ok(Self { correlations, by_column })
    }

    /// For each row of `x`, so many rows of correlated scores, from its `independent` ones.
    pub(super) fn scores(
        &self,
        x: MatrixView<'_>,
        independent: impl Fn(usize) -> Matrix + Sync,
    ) -> Result<Vec<Matrix>> {
        let (usual, x) = (dependence::root(&self.correlations)?, x.to_matrix());
        parallel::try_map(x.rows(), |i| {
            let own = self.by_column.as_ref().map(|(bins, each)| {
                dependence::root(
                    &usual.mapped(|a, b, _| bins.blend(x.row(i), |bin| each[bin][(a, b)])),
                )
            });
            Ok(linalg::product(
                independent(i).mat(),
                own.transpose()?.as_ref().unwrap_or(&usual).mat(),
            ))
        })
    }

    pub(super) fn validate(&self, targets: usize, columns: usize) -> Result<()> {
        if let Some((bins, each)) = &self.by_column {
            bins.validate(columns, each.len())?;
            each.iter().try_for_each(|correlations| dependence::validate(correlations, targets))?;
        }
        dependence::validate(&self.correlations, targets)
    }
}

/// The gain in log evidence from letting the bins differ, in Fisher's z, and their correlations drawn towards the `usual`
/// ones. Each bin has its own, from so many observations.
fn pooled(usual: &Matrix, bins: &[(Matrix, f64)]) -> (f64, Vec<Matrix>) {
    let fisher = |matrix: &Matrix, pair| f64::clamp(matrix[pair], -0.95, 0.95).atanh();
    let pairs = || (0..usual.rows()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let gain = |deviation: f64| {
        let of_bin = |(own, seen): &(Matrix, f64)| {
            pairs()
                .map(|pair| {
                    random_effect(fisher(own, pair) - fisher(usual, pair), *seen, deviation).gain
                })
                .sum::<f64>()
        };
        (bins.iter().map(of_bin).sum::<f64>(), deviation)
    };
    let gains = COPULA_DEVIATIONS.values().into_iter().map(gain);
    let (gain, deviation) =
        gains.fold((0.0, 0.0), |best, next| if next.0 > best.0 { next } else { best });
    let drawn = |(own, seen): &(Matrix, f64)| {
        let kept = random_effect(0.0, *seen, deviation).kept;
        usual.mapped(|a, b, usual| usual + kept * (own[(a, b)] - usual))
    };
    (gain, bins.iter().map(drawn).collect())
}
