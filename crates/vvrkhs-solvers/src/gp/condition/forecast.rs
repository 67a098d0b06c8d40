//! Conditioning with a time column. The covariance of what the global weights leave out is then not a block for each cell, but
//! the drift of each series plus the noise.

use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::{Conditioned, Evidence, Solver};
use crate::defaults::series::{LEAST_PASSES, PASSES, ROUNDS};
use crate::gp::levels::Levels;
use crate::gp::likelihood::{Marginals, Scale};
use crate::gp::partition::Partition;
use crate::gp::series::{DriftFit, Misses, Season};
use crate::gp::weights::{Design, Residuals, Sums, Weights};

/// What is kept from round to round.
struct Rounds {
    drift: DriftFit,
    /// For each row: its noise over that of its series, and what the inducing points leave of the kernel's variance.
    noises: Vec<f64>,
    rests: Vec<f64>,
}

impl Solver<'_> {
    pub(super) fn condition_in_time(
        mut self,
        partition: Partition,
        (time, seasons): (usize, &[Season]),
        Evidence { sample, all, sizes, .. }: Evidence<'_>,
    ) -> Result<Conditioned> {
        let (scale, typical) = (self.likelihood.profile().scale, self.prior.noise.typical);
        // An outlier is a stray value of the drift, which can tell it from the start of a change.
        if scale == Scale::Amounts {
            self.observations.sites.iter_mut().for_each(|site| site.factor = 1.0);
        }
        let noise = (typical, scale == Scale::Latent || self.settings.lambda.is_some());
        let mut rests = self.prior_blocks.points.diagonal();
        let explained = self.over_rows(|rows| {
            let features = self.prior_blocks.features(rows)?;
            Ok(Matrix::from_column(features.iter_rows().map(|row| linalg::dot(row, row)).collect()))
        })?;
        rests
            .iter_mut()
            .zip(explained.as_slice())
            .for_each(|(rest, known)| *rest = (*rest - known).max(0.0));
        let mut rounds = Rounds {
            drift: DriftFit::new(
                (sample, time),
                seasons.into(),
                (scale, noise),
                &self.sites().means,
            ),
            noises: self.observations.noises.iter().map(|noise| noise / typical).collect(),
            rests,
        };
        let (mut weights, mut residuals) = self.solve_with_drift(&mut rounds)?;
        self.finish_levels(&residuals);
        let between = sizes.map_or(0.0, |sizes| sizes.between / self.prior.target.unit.powi(2));
        if let Some(all) = all {
            let drift = rounds.drift.finish(&self.misses(&rounds, Some(&weights))?, between).0;
            let more = self.past_sample(all, weights, Some(drift), sizes.cloned())?;
            weights = self.sums_with_drift(&rounds)?.plus(more).solve(&self.effects)?;
            residuals = self.residuals_with_drift(
                &rounds,
                &weights,
                &self.misses(&rounds, Some(&weights))?,
            );
        }

        // Backfitting: the cells on the targets less the drift, and then the drift on the cells' leave-one-out residuals.
        let (mut misses, observed) = (self.misses(&rounds, None)?, self.observations.gaussian());
        let mut fitted = residuals.misses.clone();
        for (i, [noise, stray]) in rounds.drift.noises(self.x.rows()).into_iter().enumerate() {
            let variance = noise * misses.noises[i] + misses.others[i] + stray;
            for (k, fitted) in fitted.row_mut(i).iter_mut().enumerate() {
                residuals.misses[(i, k)] = variance * residuals.alphas[(i, k)];
                *fitted -= residuals.misses[(i, k)];
            }
            self.observations.sites[i].factor *= 1.0 + stray / observed.variances[i];
        }
        weights.dense_precision = self.precision_given_drift()?;
        let mut conditioned = self.conditioned(partition, &weights, &residuals)?;
        let table = &mut conditioned.leave_one_out;
        table.means.update(|i, k, mean| mean - fitted[(i, k)]);
        misses.means = observed.means.mapped(|i, k, site| site - table.means[(i, k)]);
        let (drift, forecasts) = rounds.drift.finish(&misses, between);
        table.add(1.0, &forecasts);
        conditioned.member.drift = Some(drift);
        Ok(conditioned)
    }

    /// Each round solves for β, and then moves the drift's variances and breaks, the sites and the sparse levels.
    fn solve_with_drift(&mut self, rounds: &mut Rounds) -> Result<(Weights, Residuals)> {
        let (profile, has_levels) =
            (self.likelihood.profile(), self.levels.columns.iter().any(Levels::is_sparse));
        let has_sites = matches!(profile.scale, Scale::Latent | Scale::Relative);
        let count = if has_sites { profile.rounds } else { ROUNDS * (1 + usize::from(has_levels)) };
        if has_levels {
            self.levels.propagate(self.x, &self.about_mean());
        }
        let mut round = 0;
        loop {
            self.context.step("solving", round, Some(count))?;
            round += 1;
            self.take_noises(rounds);
            let sums = self.sums_with_drift(rounds)?;
            let mut weights = sums.solve(&self.effects)?;
            // The first variances of the drift are guesses.
            for _ in 0..if round > 1 { 2 } else { 0 } {
                self.effects.update(&weights.squares, &weights.determined);
                if round == count {
                    self.effects.update_patterns(&weights.squares, &weights.determined);
                }
                weights = sums.solve(&self.effects)?;
            }
            let misses = self.misses(rounds, Some(&weights))?;
            let passes = (PASSES / count).max(LEAST_PASSES);
            rounds.drift.learn(&misses, passes, share_taken(&weights, self.x.rows()));
            let residuals = self.residuals_with_drift(rounds, &weights, &misses);
            if round == count {
                self.take_noises(rounds);
                return Ok((weights, residuals));
            }
            // With the drift, but without the offsets and the levels.
            let mut sites = self.sites();
            sites.variances = self.take_noises(rounds);
            let mut function = residuals.leave_one_out(&sites);
            function.add(1.0, &self.offsets);
            let mut whole = function.clone();
            whole.add(1.0, &self.levels.cavities);
            if has_sites {
                self.observations.propagate(&*self.likelihood, &whole);
            }
            let mut left = self.observations.gaussian();
            left.add(-1.0, &function);
            self.levels.propagate(self.x, &left);
        }
    }

    /// Of the dense features' weights. Beside a drift the constant is unknown, but their sum is not, and the drift's own
    /// variance has that.
    fn precision_given_drift(&self) -> Result<Matrix> {
        let (mut precision, noises) =
            (Matrix::identity(1 + self.pivots.len()), self.sites().variances);
        for rows in &self.prior_blocks.cells {
            let white =
                self.design(rows)?.dense.mapped(|i, _, feature| feature / noises[rows[i]].sqrt());
            linalg::add_inner_products(&mut precision, white.mat());
        }
        Ok(precision)
    }

    /// Gives each row the noise of its series. It returns the variances of the sites.
    fn take_noises(&mut self, rounds: &Rounds) -> Vec<f64> {
        let noises = rounds.drift.noises(self.x.rows()).into_iter().zip(&rounds.noises);
        self.observations.noises = noises.map(|([own, _], ratio)| own * ratio).collect();
        self.sites().variances
    }

    /// `of(some rows)` for all rows.
    fn over_rows(&self, of: impl Fn(&[usize]) -> Result<Matrix> + Sync) -> Result<Matrix> {
        let cells = &self.prior_blocks.cells;
        let found = parallel::try_map(cells.len(), |cell| of(&cells[cell]))?;
        let mut all = Matrix::zeros(self.x.rows(), found[0].cols());
        for (&row, values) in cells.iter().flatten().zip(found.iter().flat_map(Matrix::iter_rows)) {
            all.row_mut(row).copy_from_slice(values);
        }
        Ok(all)
    }

    fn design(&self, rows: &[usize]) -> Result<Design> {
        let features = self.prior_blocks.features(rows)?;
        Ok(Design::new(&self.effects, &self.x.select_rows(rows), &features, self.prior.scale))
    }

    /// The sites, less Φβ for any `weights`. What the inducing points leave of the kernel counts as independent noise.
    fn misses(&self, rounds: &Rounds, weights: Option<&Weights>) -> Result<Misses> {
        let (Marginals { mut means, variances: mut others }, observed) =
            (self.sites(), self.observations.gaussian());
        if let Some(weights) = weights {
            let fitted = self.over_rows(|rows| Ok(self.design(rows)?.apply(&weights.means)))?;
            linalg::add_scaled(means.as_mut_slice(), -1.0, fitted.as_slice());
        }
        let mut noises = observed.variances;
        for (i, (noise, other)) in noises.iter_mut().zip(&mut others).enumerate() {
            *other = (*other - *noise).max(0.0) + self.prior.scale * rounds.rests[i];
            *noise *= rounds.noises[i] / self.observations.noises[i];
        }
        Ok(Misses { means, noises, others })
    }

    fn sums_with_drift(&self, rounds: &Rounds) -> Result<Sums> {
        let size = self.effects.size() + 1 + self.pivots.len();
        let design = |rows: &[usize]| Ok(self.design(rows)?.into_matrix());
        rounds.drift.sums((size, design), &self.misses(rounds, None)?, &self.context.silent())
    }

    /// Every row is given the mean leverage.
    fn residuals_with_drift(
        &self,
        rounds: &Rounds,
        weights: &Weights,
        misses: &Misses,
    ) -> Residuals {
        let ((alphas, precisions), rows) = (rounds.drift.solve(misses), self.x.rows());
        Residuals {
            misses: misses.means.clone(),
            alphas,
            precisions,
            leverages: vec![share_taken(weights, rows); rows],
        }
    }
}

/// The share of the rows' degrees of freedom that the weights have taken.
fn share_taken(weights: &Weights, rows: usize) -> f64 {
    (weights.determined.iter().sum::<f64>() / rows as f64).min(0.5)
}
