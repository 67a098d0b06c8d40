//! From the learned variances to the drift that a model keeps, and to a forecast of each training row from an earlier time.

use std::collections::BTreeMap;

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel, stats};

use super::drift::{Drift, Track};
use super::dynamics::{LEVEL, NOISE, SLOPE, State};
use super::fit::{DriftFit, Member, Misses};
use super::smoother::Change;
use crate::defaults::FORWARD_PARTS;
use crate::defaults::series::{RECURRING_BREAKS, SHOCK_PRIOR, SHORT_ROWS, SLOPE_ROWS};
use crate::gp::likelihood::Marginals;

impl DriftFit {
    /// With the drift at each row as the rows of some earlier time would have forecast it. A new series' level has this much
    /// more variance than those of the known ones show.
    pub(in crate::gp) fn finish(&self, misses: &Misses, between: f64) -> (Drift, Marginals) {
        let longest =
            self.members.iter().map(|member| member.times.chunk_by(|a, b| a == b).count()).max();
        let farthest = (longest.unwrap_or(0) as f64 / FORWARD_PARTS as f64).max(1.0);
        let each =
            parallel::map(self.members.len(), |k| self.track(&self.members[k], misses, farthest));
        let (mut forecasts, mut tracks) =
            (Marginals::zeros(misses.means.rows(), self.slopes.len()), Vec::new());
        let mut errors = Vec::new();
        for (member, (track, found)) in self.members.iter().zip(each) {
            let noises = self.series(member, misses).noises;
            let error = |(place, &row): (usize, &usize)| {
                let miss = misses.means[(row, 0)] - found.means[(place, 0)];
                (
                    member.times[place],
                    (miss / (found.variances[place] + noises[place]).sqrt()).clamp(-3.0, 3.0),
                )
            };
            errors.push(Vec::from_iter(member.rows.iter().enumerate().map(error)));
            forecasts.replace(&member.rows, &found);
            tracks.push(track);
        }
        tracks
            .iter_mut()
            .zip(shared_shocks(&errors))
            .for_each(|(track, loading)| track.loading = loading);
        tracks.push(newcomer(&tracks, between));
        (
            Drift {
                time: self.time,
                names: self.names.clone(),
                dynamics: self.dynamics.clone(),
                tracks,
            },
            forecasts,
        )
    }

    fn track(&self, member: &Member, misses: &Misses, farthest: f64) -> (Track, Marginals) {
        let (series, times, step) =
            (self.series(member, misses), &member.times, self.dynamics.step);
        // The horizons are even in their logarithms, and the same for every series at one time.
        // No forecast crosses a lasting break, as one break would then pass for many errors.
        let lasting = member.breaks.iter().filter(|found| found.change != Change::Stray);
        let starts =
            Vec::from_iter([times[0]].into_iter().chain(lasting.map(|found| times[found.place])));
        let origin = |place: usize| {
            let horizon =
                (farthest + 1.0).powf(Random::new(times[place].to_bits()).uniform()).floor();
            let start = starts[starts.partition_point(|&start| start <= times[place]) - 1];
            let latest = (times[place] - (horizon - 0.5) * step).max(start);
            (times[place] > start)
                .then(|| (times.partition_point(|&time| time <= latest) - 1, place))
        };
        let mut asked = Vec::from_iter((0..times.len()).filter_map(origin));
        asked.sort_unstable();
        let (targets, mut asked) =
            (misses.means.select_rows(&member.rows), asked.into_iter().peekable());
        let (mut forecasts, mut jumps) =
            (Marginals::zeros(times.len(), targets.cols()), Vec::new());
        let mut smoothed = series.smooth(
            (series.markov.first_state(&self.slopes), targets.clone()),
            |origin, state| {
                while let Some((_, place)) = asked.next_if(|next| next.0 == origin) {
                    let (means, variance) =
                        series.markov.forecast((state, times[origin]), times[place]);
                    forecasts.means.row_mut(place).copy_from_slice(&means);
                    forecasts.variances[place] = variance;
                }
            },
            &[Change::Level],
            |place, change, score| {
                let at = member.breaks.partition_point(|found| found.place < place);
                let here = member.breaks[at..].iter().take_while(|found| found.place == place);
                jumps.extend(
                    here.filter(|found| found.change == change)
                        .map(|found| found.variance * score.slope),
                );
            },
        );
        // The first rows, and the first after a break, have no past. They are answered from all others.
        let first = Vec::from_iter((0..times.len()).filter(|&place| origin(place).is_none()));
        let sites = Marginals { means: targets, variances: series.noises.clone() };
        forecasts.replace(
            &first,
            &sites.leave_one_out(&smoothed.alphas, &smoothed.precisions).select(&first),
        );

        let mut knots: Vec<usize> = Vec::new();
        for place in (0..times.len()).rev() {
            knots.extend(
                knots
                    .last()
                    .is_none_or(|&later| times[later] - times[place] > step / 2.0)
                    .then_some(place),
            );
        }
        knots.reverse();
        let mut path = Matrix::zeros(knots.len(), sites.means.cols() + 1);
        for (knot, &place) in knots.iter().enumerate() {
            let (noise, seasonal) =
                (sites.variances[place], self.dynamics.seasonal(&smoothed.last, times[place]));
            for (k, seasonal) in seasonal.into_iter().enumerate() {
                path[(knot, k)] =
                    sites.means[(place, k)] - noise * smoothed.alphas[(place, k)] - seasonal;
            }
            path[(knot, sites.means.cols())] =
                (noise - noise * noise * smoothed.precisions[place]).max(0.0);
        }

        // Jumps that keep coming are to be expected, with their mean as far as they agree on it.
        let mut variances = member.variances.clone();
        let (total, squares) = (jumps.iter().sum::<f64>(), linalg::dot(&jumps, &jumps));
        if squares > 0.0 {
            let steps = self.dynamics.transition(times[0], times[times.len() - 1]).steps.max(1.0);
            let share = (jumps.len() as f64 / RECURRING_BREAKS).powi(2).min(1.0) / steps;
            variances[LEVEL] += share * squares;
            smoothed.last.means[(SLOPE, 0)] +=
                share * total * (1.0 - squares / (total * total)).max(0.0);
        }
        // A young slope may not last.
        for found in member.breaks.iter().filter(|found| found.change == Change::Slope) {
            let age = (times.len() - found.place) as f64;
            smoothed.last.covariance[(SLOPE, SLOPE)] +=
                found.variance * (SLOPE_ROWS as f64 / age).powi(2) / 2.0;
        }
        // A noise that few rows have shown may well be larger.
        if !self.is_noise_fixed() {
            variances[NOISE] *= 1.0 + SHORT_ROWS / times.len() as f64;
        }
        let times = knots.into_iter().map(|place| times[place]).collect();
        (Track { times, path, last: smoothed.last, variances, loading: 0.0 }, forecasts)
    }
}

/// Each series' loading on one factor that all their errors share, from each one's times and standardised errors.
fn shared_shocks(errors: &[Vec<(f64, f64)>]) -> Vec<f64> {
    let mut loadings = vec![0.5; errors.len()];
    for _ in 0..4 {
        let mut totals = BTreeMap::new();
        let terms = |loading: f64, error: f64| [loading * error, loading * loading];
        // One row of a series stands for it at each time.
        let firsts = |k: usize| errors[k].chunk_by(|a, b| a.0 == b.0).map(|run| run[0]);
        for (k, &loading) in loadings.iter().enumerate() {
            for (time, error) in firsts(k) {
                linalg::add_scaled(
                    totals.entry(time.to_bits()).or_insert([0.0; 2]),
                    1.0,
                    &terms(loading, error),
                );
            }
        }
        // The covariance of a series' errors with the weighted sum of the others', over that of the factor.
        let of_series = |k: usize| {
            firsts(k).fold([0.0; 2], |[product, weight], (time, error)| {
                let ([sum, squares], own) = (totals[&time.to_bits()], terms(loadings[k], error));
                [product + error * (sum - own[0]), weight + error * error * (squares - own[1])]
            })
        };
        let each = Vec::from_iter((0..errors.len()).map(of_series));
        let [products, weights] = [0, 1].map(|k| each.iter().map(|sums| sums[k]).sum::<f64>());
        for (k, [product, weight]) in each.into_iter().enumerate() {
            let (count, usual) = (errors[k].len() as f64, products / weights.max(1e-12));
            let own =
                stats::between(usual, product / weight.max(1e-12), count / (count + SHOCK_PRIOR));
            // The alternating updates oscillate, so each is damped by a geometric mean.
            let size = (own * loadings[k]).abs().sqrt();
            loadings[k] = size.min(0.99).copysign(own);
        }
    }
    loadings
}

/// A series that training lacked is like any of these, at the latest time.
fn newcomer(tracks: &[Track], between: f64) -> Track {
    let mean =
        |of: &dyn Fn(&Track) -> f64| tracks.iter().map(of).sum::<f64>() / tracks.len() as f64;
    let like = &tracks[0];
    let means = like.last.means.mapped(|a, k, _| mean(&|track| track.last.means[(a, k)]));
    let apart = |track: &Track, a: usize| track.last.means[(a, 0)] - means[(a, 0)];
    let mut covariance = like.last.covariance.mapped(|a, b, _| {
        mean(&|track| track.last.covariance[(a, b)] + apart(track, a) * apart(track, b))
    });
    // Student's allowance for knowing only so many series.
    covariance[(LEVEL, LEVEL)] += between * (1.0 + 6.0 / tracks.len() as f64);
    Track {
        times: vec![tracks.iter().map(Track::end).fold(f64::MIN, f64::max)],
        path: Matrix::zeros(0, like.path.cols()),
        variances: (0..like.variances.len()).map(|k| mean(&|track| track.variances[k])).collect(),
        loading: mean(&|track| track.loading),
        last: State { means, covariance },
    }
}
