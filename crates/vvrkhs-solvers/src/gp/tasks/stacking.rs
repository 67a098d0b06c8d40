//! How much a task takes of each expert.

use vvrkhs_kernels::internal::linalg;

use crate::defaults::joint::{
    EVEN_TASKS, LEAST_SHARE, MOST_ERROR, SHARE_STEPS, TEMPER, UNRELATED_TASKS,
};
use crate::gp::Estimates;
use crate::gp::likelihood::Marginals;

/// Of the task's own process, the factors and the pool.
pub(crate) type Weights = [f64; 3];

pub(super) const ALONE: Weights = [1.0, 0.0, 0.0];

/// The experts' predictions of a task at some rows.
#[derive(Clone)]
pub(super) struct Experts {
    pub(super) own: Estimates,
    pub(super) shared: [Option<Marginals>; 2],
    /// Whether the stacking weights give way where the task has no rows.
    pub(super) defers: bool,
}

impl Experts {
    /// Each expert's mean, and its variance with the noise.
    fn at(&self, row: usize) -> [Option<(f64, f64)>; 3] {
        let with_noise = |expert: &Marginals| {
            (expert.means[(row, 0)], expert.variances[row] + self.own.noises[row])
        };
        let [factors, pool] = self.shared.each_ref().map(|expert| expert.as_ref().map(with_noise));
        [Some((self.own.means[row], self.own.spreads[row].powi(2))), factors, pool]
    }

    /// An expert counts for less where it knows less, so a task borrows most where it has no rows. The stacking weights were
    /// learned where it has rows, and elsewhere give way to the precisions, squared so that the surest expert decides.
    pub(super) fn weights(&self, row: usize, stacking: Weights) -> Weights {
        let experts = self.at(row);
        let novelty = if self.defers { self.own.novelties[row].powi(2) } else { 0.0 };
        let own = self.own.spreads[row].powi(2);
        let weight = |v: usize| {
            let (_, variance) = experts[v].filter(|_| stacking[v] > 0.0)?;
            Some(stacking[v].powf(1.0 - novelty) * (own / variance).powf(1.0 + novelty))
        };
        let weights: Weights = std::array::from_fn(|v| weight(v).unwrap_or(0.0));
        let total: f64 = weights.iter().sum();
        if total.is_normal() { weights.map(|weight| weight / total) } else { ALONE }
    }

    pub(super) fn combined(&self, stacking: impl Fn(usize) -> Weights) -> Estimates {
        let mut combined = self.own.clone();
        for row in 0..combined.means.len() {
            let (weights, experts) =
                (self.weights(row, stacking(row)), self.at(row).map(Option::unwrap_or_default));
            let variance = linalg::dot(&weights, &experts.map(|expert| expert.1));
            combined.means[row] = linalg::dot(&weights, &experts.map(|expert| expert.0));
            combined.spreads[row] = variance.sqrt();
            combined.novelties[row] *= weights[0] * experts[0].1 / variance;
        }
        combined
    }
}

/// A task's mapped targets, and the experts' leave-one-out predictions of them.
pub(super) struct Trial<'a> {
    pub(super) experts: &'a Experts,
    pub(super) targets: &'a [f64],
    pub(super) counts: &'a [f64],
}

impl Trial<'_> {
    /// Up to a constant. Weights on an expert that the task lacks are impossible.
    fn log_likelihood(&self, stacking: Weights) -> f64 {
        if self
            .experts
            .shared
            .iter()
            .zip(&stacking[1..])
            .any(|(expert, &share)| expert.is_none() && share > 0.0)
        {
            return f64::NEG_INFINITY;
        }
        let square = |(row, (target, count)): (usize, (&f64, &f64))| {
            let (experts, most) =
                (self.experts.at(row), MOST_ERROR * self.experts.own.spreads[row]);
            let nearest = experts
                .iter()
                .flatten()
                .map(|expert| target - expert.0)
                .fold(f64::MAX, |a: f64, b| if b.abs() < a.abs() { b } else { a });
            let target = target - nearest + nearest.clamp(-most, most);
            let errors = experts.map(|expert| expert.map_or(0.0, |expert| target - expert.0));
            count * linalg::dot(&self.experts.weights(row, stacking), &errors).powi(2)
        };
        let squares: f64 = self.targets.iter().zip(self.counts).enumerate().map(square).sum();
        -0.5 * TEMPER * self.counts.iter().sum::<f64>() * squares.max(1e-100).ln()
    }
}

/// Each task's posterior mean, under a prior that is learned from all of them.
pub(super) fn learn(trials: &[Trial<'_>]) -> Vec<Weights> {
    let splits = (0..=SHARE_STEPS)
        .flat_map(|a| (0..=SHARE_STEPS - a).map(move |b| [SHARE_STEPS - a - b, a, b]));
    let grid =
        Vec::from_iter(splits.map(|steps| steps.map(|steps| steps as f64 / SHARE_STEPS as f64)));
    let relative = |trial: &Trial<'_>| {
        let logs = Vec::from_iter(grid.iter().map(|&stacking| trial.log_likelihood(stacking)));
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
        for (stacking, chance) in grid.iter().zip(posterior(likelihood, &prior)) {
            linalg::add_scaled(&mut mean, chance, stacking);
        }
        mean.map(|share| if share < LEAST_SHARE { 0.0 } else { share })
    };
    likelihoods.iter().map(mean).collect()
}
