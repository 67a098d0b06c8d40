//! Conditioning a prior on rows.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Embedding, linalg};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::centres::Centres;
use super::design::{Design, Posterior, Sums};
use super::function::Function;
use super::local::{Local, Neighbour};
use super::prior::Prior;
use super::unseen;
use super::whitening::Whitening;
use crate::defaults::process::{NEGLIGIBLE_REST, NEIGHBOURS_AT_PREDICTION};
use crate::rows::Sample;
use crate::sites::{LeftOut, Sites};
use crate::stored::v2;

/// The rows of a fit in a random order, in which each has neighbours among those before it.
pub(super) struct Conditioning<'a> {
    prior: &'a Prior,
    order: Vec<usize>,
    points: Matrix,
    takes_gaps: bool,
    design: Design,
    local: Option<(Local, Vec<Vec<Neighbour>>)>,
    neighbours: usize,
}

pub(super) struct Solution {
    sites: Sites,
    whitening: Whitening,
    sums: Sums,
    pub(super) posterior: Posterior,
}

impl<'a> Conditioning<'a> {
    pub(super) fn new(
        prior: &'a Prior,
        sample: &Sample,
        sites: &Sites,
        (neighbours, seed): (usize, u64),
        context: &Context<'_>,
    ) -> Result<Self> {
        context.step("finding neighbours", 0, None)?;
        let order = Random::new(seed).permutation(sample.rows());
        let (points, noises) = (sample.x.select_rows(&order), sites.select(&order).noises);
        let design = Design::new(
            &prior.effects,
            &points,
            Centres::new(&prior.kernel(), &prior.centres)?.at(&points),
        );
        let rest =
            design.dense.rests.iter().zip(&noises).map(|(rest, noise)| rest / noise).sum::<f64>();
        let local = (neighbours > 0 && rest > NEGLIGIBLE_REST * points.rows() as f64).then(|| {
            let local = Local::new(&prior.near, prior.trend.as_ref(), &points, &design.dense);
            let graph = local.graph(&points, (&design.dense, &noises), neighbours);
            (local, graph)
        });
        Ok(Self {
            prior,
            order,
            points,
            takes_gaps: sample.kinds.is_some(),
            design,
            local,
            neighbours,
        })
    }

    pub(super) fn solve(&self, sites: &Sites, context: &Context<'_>) -> Result<Solution> {
        context.step("solving", 0, None)?;
        let (sites, design) = (sites.select(&self.order), &self.design);
        let (sums, whitening) = match &self.local {
            Some((local, graph)) => {
                let whitening = local.whitening(graph, (&design.dense, &sites.noises));
                (design.whitened_sums(&sites.target_matrix(), &whitening), whitening)
            }
            None => {
                let variances: Vec<f64> = sites
                    .noises
                    .iter()
                    .zip(&design.dense.rests)
                    .map(|(noise, rest)| noise + rest)
                    .collect();
                (
                    design.independent_sums(&sites.target_matrix(), &variances),
                    Whitening::independent(&variances),
                )
            }
        };
        Ok(Solution { posterior: sums.solve(&self.prior.effects, 1.0)?, sites, whitening, sums })
    }

    /// The same with the sums of more rows.
    pub(super) fn extended(&self, mut solution: Solution, more: &Sums) -> Result<Solution> {
        solution.sums.add(1.0, more);
        Ok(Solution { posterior: solution.sums.solve(&self.prior.effects, 1.0)?, ..solution })
    }

    /// In the sample's order.
    pub(super) fn leave_out(
        &self,
        Solution { sites, whitening, posterior, .. }: &Solution,
    ) -> LeftOut {
        let shuffled = self.design.leave_out(posterior, whitening, sites);
        let mut left_out = shuffled.clone();
        left_out.replace(&self.order, &shuffled);
        left_out
    }

    fn residuals(&self, solution: &Solution) -> Matrix {
        self.design.residuals(&solution.posterior.coefficients, &solution.sites)
    }

    /// The squared misfit in units of the noise, and the function's squared norm.
    pub(super) fn squares(&self, solution: &Solution) -> [f64; 2] {
        let residuals = self.residuals(solution);
        let slopes = solution.whitening.precision_times(&residuals);
        let of_row = |(slopes, noise): (&[f64], &f64)| linalg::dot(slopes, slopes) * noise;
        let misfit: f64 = slopes.iter_rows().zip(&solution.sites.noises).map(of_row).sum();
        let of_features = solution.posterior.squares.iter().sum::<f64>() * slopes.cols() as f64;
        [
            misfit,
            of_features + (linalg::dot(residuals.as_slice(), slopes.as_slice()) - misfit).max(0.0),
        ]
    }

    /// `rows` is the number of rows behind the solution.
    pub(super) fn into_function(self, solution: &Solution, rows: usize) -> Result<Function> {
        let (prior, posterior) = (self.prior, &solution.posterior);
        let coefficients = &posterior.coefficients;
        let root = Cholesky::with_jitter(|| posterior.dense_precision.clone())?.inverse_root();
        let (novelties, of_levels) =
            prior.effects.novelties(|slot| solution.sums.normal[(slot, slot)]);
        // The ramps' uncertainty is not kept row by row, but as their share of the degrees of freedom.
        let of_dense_alone: f64 = root.iter_rows().map(|row| 1.0 - linalg::dot(row, row)).sum();
        let share =
            (posterior.determined.iter().sum::<f64>() - of_dense_alone - of_levels) / rows as f64;
        let local = self.local.as_ref().map(|_| v2::Local {
            points: self.points.clone(),
            residuals: self.residuals(solution),
            noises: solution.sites.noises.clone(),
            neighbours: NEIGHBOURS_AT_PREDICTION * self.neighbours,
        });
        let sum = |dimension, maps| Embedding {
            columns: self.points.cols(),
            dimension,
            maps,
            takes_gaps: self.takes_gaps,
        };
        let mut function = v2::Function {
            near: prior.near.clone(),
            trend: prior.trend.clone(),
            effects: sum(coefficients.cols(), prior.effects.functions(coefficients)),
            novelty: sum(1, novelties),
            centres: prior.centres.clone(),
            coefficients: coefficients.view().copy_rows(self.design.hats..coefficients.rows()),
            root: root
                .iter_rows()
                .enumerate()
                .flat_map(|(k, row)| row[k..].iter().copied())
                .collect(),
            local: None,
            inflation: 1.0 / (1.0 - share.clamp(0.0, 0.5)),
        };
        unseen::widen(&mut function, &self.points)?;
        let known = self.local.map(|(local, _)| (local, self.design.dense));
        Function::prepared(v2::Function { local, ..function }, known)
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::Kernel;

    use super::super::effects::Effects;

    use super::*;
    use crate::learn::axes;
    use crate::stored::constants::INTERCEPT_DEVIATION;

    /// With every row for a neighbour and every value for a knot, nothing is approximated.
    #[test]
    fn means_and_left_out_values_are_those_of_a_dense_solve() {
        let (mut random, context) = (Random::new(0), Context::new());
        let x =
            Matrix::from_fn(31, 2, |i, c| if c == 0 { (i % 5) as f64 } else { random.normal() });
        let (new, x) = (x.view().copy_rows(30..31), x.view().copy_rows(0..30));
        let sites = Sites {
            targets: (0..30).map(|_| random.normal()).collect(),
            noises: (0..30).map(|_| 0.1 + random.uniform()).collect(),
        };
        let sample =
            Sample::new(x.clone(), Matrix::from_column(sites.targets.clone()), vec![1.0; 30]);
        let mut effects = Effects::default();
        effects.push(axes(&sample, 8).remove(0), 2.0);
        let (near, trend) = (Kernel::matern32(0.8).unwrap(), Some(Kernel::linear()));
        let prior = Prior { near, trend, effects, centres: x.view().copy_rows(0..4) };
        let conditioning = Conditioning::new(&prior, &sample, &sites, (30, 0), &context).unwrap();
        let solution = conditioning.solve(&sites, &context).unwrap();

        // The steps of the effect start at the lowest knot.
        let steps = &prior.effects.0[0].variances;
        let covariance = |a: &[f64], b: &[f64]| {
            let effect: f64 = steps[..a[0].min(b[0]) as usize].iter().sum();
            prior.kernel().eval(a, b).unwrap() + effect + INTERCEPT_DEVIATION.powi(2)
        };
        let gram = Matrix::from_fn(30, 30, |i, j| {
            covariance(x.row(i), x.row(j)) + f64::from(i == j) * sites.noises[i]
        });
        let inverse = Cholesky::new(gram).unwrap().inverse();
        let fits: Vec<f64> =
            inverse.iter_rows().map(|row| linalg::dot(row, &sites.targets)).collect();
        let left_out = conditioning.leave_out(&solution);
        for i in 0..30 {
            assert!(
                (left_out.means[i] - (sites.targets[i] - fits[i] / inverse[(i, i)])).abs() < 1e-8
            );
            assert!(
                (left_out.variances[i] - (1.0 / inverse[(i, i)] - sites.noises[i])).abs() < 1e-8
            );
        }
        let mean = conditioning.into_function(&solution, 30).unwrap().at(&new).unwrap().means[0];
        assert!(
            (mean - (0..30).map(|i| covariance(new.row(0), x.row(i)) * fits[i]).sum::<f64>()).abs()
                < 1e-8
        );
    }
}
