//! How much a task takes of each view.

use vvrkhs_kernels::internal::linalg;

use crate::defaults::joint::{
    EVEN_TASKS, LEAST_SHARE, MOST_ERROR, SHARE_STEPS, TEMPER, UNRELATED_TASKS,
};
use crate::process::Estimates;
use crate::sites::LeftOut;

/// Of the task's own process, the factors and the pool.
pub(crate) type Shares = [f64; 3];

pub(super) const ALONE: Shares = [1.0, 0.0, 0.0];

/// What the views say of a task at some rows.
#[derive(Clone)]
pub(super) struct Views {
    pub(super) own: Estimates,
    pub(super) shared: [Option<LeftOut>; 2],
}

impl Views {
    /// Each view's mean, and its variance with the noise.
    fn at(&self, row: usize) -> [Option<(f64, f64)>; 3] {
        let with_noise =
            |view: &LeftOut| (view.means[row], view.variances[row] + self.own.noises[row]);
        let [factors, pool] = self.shared.each_ref().map(|view| view.as_ref().map(with_noise));
        [Some((self.own.centres[row], self.own.spreads[row].powi(2))), factors, pool]
    }

    /// A view counts for less where it knows less, so a task borrows most where it has no rows.
    pub(super) fn weights(&self, row: usize, shares: Shares) -> Shares {
        let views = self.at(row);
        let weights: Shares =
            std::array::from_fn(|v| views[v].map_or(0.0, |view| shares[v] / view.1));
        let total: f64 = weights.iter().sum();
        if total.is_normal() { weights.map(|weight| weight / total) } else { ALONE }
    }

    pub(super) fn combined(&self, shares: impl Fn(usize) -> Shares) -> Estimates {
        let mut combined = self.own.clone();
        for row in 0..combined.centres.len() {
            let (weights, views) =
                (self.weights(row, shares(row)), self.at(row).map(Option::unwrap_or_default));
            let variance = linalg::dot(&weights, &views.map(|view| view.1));
            combined.centres[row] = linalg::dot(&weights, &views.map(|view| view.0));
            combined.spreads[row] = variance.sqrt();
            combined.novelties[row] *= weights[0] * views[0].1 / variance;
        }
        combined
    }
}

/// A task's mapped targets, and what the views say of each without it.
pub(super) struct Trial<'a> {
    pub(super) views: &'a Views,
    pub(super) targets: &'a [f64],
    pub(super) counts: &'a [f64],
}

impl Trial<'_> {
    /// Up to a constant. Shares in a view that the task lacks are impossible.
    fn log_likelihood(&self, shares: Shares) -> f64 {
        if self
            .views
            .shared
            .iter()
            .zip(&shares[1..])
            .any(|(view, &share)| view.is_none() && share > 0.0)
        {
            return f64::NEG_INFINITY;
        }
        let square = |(row, (target, count)): (usize, (&f64, &f64))| {
            let (views, most) = (self.views.at(row), MOST_ERROR * self.views.own.spreads[row]);
            let nearest = views
                .iter()
                .flatten()
                .map(|view| target - view.0)
                .fold(f64::MAX, |a: f64, b| if b.abs() < a.abs() { b } else { a });
            let target = target - nearest + nearest.clamp(-most, most);
            let errors = views.map(|view| view.map_or(0.0, |view| target - view.0));
            count * linalg::dot(&self.views.weights(row, shares), &errors).powi(2)
        };
        let squares: f64 = self.targets.iter().zip(self.counts).enumerate().map(square).sum();
        -0.5 * TEMPER * self.counts.iter().sum::<f64>() * squares.max(1e-100).ln()
    }
}

/// Each task's posterior mean, under a prior that is learned from all of them.
pub(super) fn learn(trials: &[Trial<'_>]) -> Vec<Shares> {
    let splits = (0..=SHARE_STEPS)
        .flat_map(|a| (0..=SHARE_STEPS - a).map(move |b| [SHARE_STEPS - a - b, a, b]));
    let grid =
        Vec::from_iter(splits.map(|steps| steps.map(|steps| steps as f64 / SHARE_STEPS as f64)));
    let relative = |trial: &Trial<'_>| {
        let logs = Vec::from_iter(grid.iter().map(|&shares| trial.log_likelihood(shares)));
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        Vec::from_iter(logs.iter().map(|log| (log - best).exp()))
    };
    let likelihoods = Vec::from_iter(trials.iter().map(relative));
    let posterior = |likelihood: &[f64], prior: &[f64]| {
        let total = linalg::dot(likelihood, prior);
        Vec::from_iter(
            likelihood.iter().zip(prior).map(|(likelihood, prior)| likelihood * prior / total),
        )
    };
    // The grid starts with the task alone.
    let mut even = vec![EVEN_TASKS / grid.len() as f64; grid.len()];
    even[0] += UNRELATED_TASKS;
    let prior = (0..10).fold(even.clone(), |prior, _| {
        let mut next = even.clone();
        likelihoods
            .iter()
            .for_each(|each| linalg::add_scaled(&mut next, 1.0, &posterior(each, &prior)));
        next
    });
    let mean = |likelihood: &Vec<f64>| {
        let mut mean = [0.0; 3];
        for (shares, chance) in grid.iter().zip(posterior(likelihood, &prior)) {
            linalg::add_scaled(&mut mean, chance, shares);
        }
        mean.map(|share| if share < LEAST_SHARE { 0.0 } else { share })
    };
    likelihoods.iter().map(mean).collect()
}
