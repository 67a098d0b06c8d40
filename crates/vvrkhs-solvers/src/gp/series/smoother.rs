//! The regression of one series on its drift's kernel, by Kalman's filter and de Jong's (1989) smoother.
//!
//! With A the kernel's Gram matrix plus the noise, it gives α = A⁻¹y, the diagonal of A⁻¹, and the two halves of the marginal
//! likelihood's gradient in every variance (Koopman and Shephard, 1992).

use vvrkhs_kernels::Matrix;

use super::dynamics::{
    Entry, FADING_SLOPE, LEVEL, Markov, SLOPE, State, add_outer, combination, dot,
};

/// What may change at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// One observation, and nothing after it.
    Stray,
    Level,
    Slope,
    /// The slope that fades.
    Push,
    /// One slot of this season.
    Slot(usize),
}

/// A change with a variance of its own, just before the observation at this place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Break {
    pub(super) place: usize,
    pub(super) change: Change,
    pub(super) variance: f64,
}

/// For a term vvᵀ of A: (vᵀα)² over the outputs, vᵀA⁻¹v, and the first output's vᵀα.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Score {
    pub(super) square: f64,
    pub(super) precision: f64,
    pub(super) slope: f64,
}

pub(super) struct Series<'a> {
    pub(super) markov: Markov<'a>,
    pub(super) times: &'a [f64],
    /// In the order of their places.
    pub(super) breaks: &'a [Break],
    /// Of each observation, with any stray's variance.
    pub(super) noises: Vec<f64>,
}

pub(super) struct Smoothed {
    pub(super) alphas: Matrix,
    pub(super) precisions: Vec<f64>,
    /// For each variance but the noise's, whose term of A is that variance times G: αᵀGα over the outputs, and tr A⁻¹G.
    pub(super) sums: Vec<[f64; 2]>,
    /// The slope's vᵀα at the start, for each output.
    pub(super) first_slopes: Vec<f64>,
    /// Given all observations.
    pub(super) last: State,
}

impl Series<'_> {
    /// The entries of the change of state that are not 0, at a place with these loadings.
    fn direction(&self, change: Change, loadings: &[f64]) -> Option<Vec<(usize, f64)>> {
        match change {
            Change::Stray => None,
            Change::Level => Some(vec![(LEVEL, 1.0)]),
            Change::Slope => Some(vec![(SLOPE, 1.0)]),
            Change::Push => Some(vec![(FADING_SLOPE, 1.0)]),
            Change::Slot(season) => self.markov.dynamics.raising_one_slot(season, loadings),
        }
    }

    /// Moves the state on to a place, and replaces its `values` by their innovations over their deviation. Over all places
    /// that multiplies by a root of A⁻¹. It gives Kalman's gain, and the deviation.
    pub(super) fn filter(
        &self,
        state: &mut State,
        place: usize,
        values: &mut [f64],
    ) -> (Vec<f64>, f64) {
        let (dynamics, time) = (self.markov.dynamics, self.times[place]);
        self.markov.advance(state, dynamics.transition(self.times[place.saturating_sub(1)], time));
        let (loadings, first) =
            (dynamics.loadings(time), self.breaks.partition_point(|found| found.place < place));
        for found in self.breaks[first..].iter().take_while(|found| found.place == place) {
            let direction = self.direction(found.change, &loadings).unwrap_or_default();
            for &(a, of_a) in &direction {
                for &(b, of_b) in &direction {
                    state.covariance[(a, b)] += found.variance * of_a * of_b;
                }
            }
        }
        let (gains, variance) =
            state.observe((&loadings, self.noises[place]), |means, variance| {
                let factor = variance.sqrt().recip();
                for (mean, value) in means.iter_mut().zip(values) {
                    *mean = *value - *mean;
                    *value = factor * *mean;
                }
            });
        (gains, variance.sqrt())
    }

    /// From the `first` state. `seen` takes the state after each place, and `score` that of each of the `changes` that could
    /// come at each place, from the last to the first.
    pub(super) fn smooth(
        &self,
        (first, mut targets): (State, Matrix),
        mut seen: impl FnMut(usize, &State),
        changes: &[Change],
        mut score: impl FnMut(usize, Change, Score),
    ) -> Smoothed {
        let (dynamics, count, outputs) = (self.markov.dynamics, self.times.len(), targets.cols());
        let (size, mut state) = (dynamics.size(), first);
        let (mut gains, mut precisions) = (Matrix::zeros(count, size), vec![0.0; count]);
        for (place, precision) in precisions.iter_mut().enumerate() {
            let (gain, deviation) = self.filter(&mut state, place, targets.row_mut(place));
            gains.row_mut(place).copy_from_slice(&gain);
            targets.row_mut(place).iter_mut().for_each(|value| *value /= deviation);
            *precision = deviation.powi(-2);
            seen(place, &state);
        }

        // The gradient and the curvature of the later observations' log likelihood in the state's mean.
        let (mut slopes, mut curvature) = (Matrix::zeros(size, outputs), Matrix::zeros(size, size));
        let (mut alphas, mut sums) = (targets, vec![[0.0; 2]; dynamics.variances()]);
        let mut tally = |Entry { variance, place, factor }, slopes: &Matrix, curvature: &Matrix| {
            sums[variance][0] +=
                factor * dot(slopes.row(place.0), slopes.row(place.1)) / outputs as f64;
            sums[variance][1] += factor * curvature[place];
        };
        let of_slopes = |slopes: &[f64], precision: f64| Score {
            square: dot(slopes, slopes) / outputs as f64,
            precision,
            slope: slopes[0],
        };
        for place in (0..count).rev() {
            let (gain, loadings) = (gains.row(place), dynamics.loadings(self.times[place]));
            let (alphas, mut pulled) = (alphas.row_mut(place), combination(&curvature, gain));
            alphas
                .iter_mut()
                .zip(combination(&slopes, gain))
                .for_each(|(alpha, later)| *alpha -= later);
            precisions[place] += dot(&pulled, gain).max(0.0);
            add_outer(&mut slopes, 1.0, &loadings, alphas);
            pulled
                .iter_mut()
                .zip(&loadings)
                .for_each(|(pulled, z)| *pulled -= precisions[place] / 2.0 * z);
            add_outer(&mut curvature, -1.0, &loadings, &pulled);
            add_outer(&mut curvature, -1.0, &pulled, &loadings);

            let transition =
                dynamics.transition(self.times[place.saturating_sub(1)], self.times[place]);
            for &change in changes {
                if change == Change::Stray {
                    score(place, change, of_slopes(alphas, precisions[place]));
                } else if transition.steps > 0.0
                    && let Some(direction) = self.direction(change, &loadings)
                {
                    let sum = |of: &dyn Fn(usize) -> f64| -> f64 {
                        direction.iter().map(|&(a, weight)| weight * of(a)).sum()
                    };
                    let along = Vec::from_iter((0..outputs).map(|k| sum(&|a| slopes[(a, k)])));
                    let precision = sum(&|a| {
                        direction.iter().map(|&(b, weight)| weight * curvature[(a, b)]).sum()
                    });
                    score(place, change, of_slopes(&along, precision));
                }
            }
            if transition.steps > 0.0 {
                self.markov.for_entries(transition, |entry| tally(entry, &slopes, &curvature));
                transition.apply(&mut slopes, true);
                transition.apply_around(&mut curvature, true);
            }
        }
        self.markov.first_entries().for_each(|entry| tally(entry, &slopes, &curvature));
        Smoothed { alphas, precisions, sums, first_slopes: slopes.row(SLOPE).into(), last: state }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use vvrkhs_kernels::internal::cholesky::Cholesky;
    use vvrkhs_kernels::internal::random::Random;

    use super::super::dynamics::{Dynamics, NOISE, Season};
    use super::*;

    /// The closed form of the kernel, for times from 0 and a season of 4.
    fn kernel(variances: &[f64], s: f64, t: f64) -> f64 {
        let (early, late, fade) = (s.min(t), s.max(t), |d: f64, time: f64| (-d / time).exp());
        let of_fading =
            2.0 * early / 2.0 - 1.0 + fade(s, 2.0) + fade(t, 2.0) - fade(late - early, 2.0);
        let circle = (2.0 * (TAU * (s - t) / 4.0).cos() + (TAU * (s - t) / 2.0).cos()) / 3.0;
        let terms = [
            early,
            2.0 * 2.0 * of_fading,
            early * early * (3.0 * late - early) / 6.0,
            fade(late - early, 2.0),
            fade(late - early, 12.0),
            fade(late - early, 72.0),
            s * t,
            0.0,
            early * circle,
            circle,
        ];
        4.0 + dot(&terms, variances) + 9.0 * f64::from(early >= 7.0)
    }

    #[test]
    fn the_recursions_give_what_a_dense_solve_of_the_closed_form_does() {
        let mut random = Random::new(0);
        let times = [0.0, 1.0, 2.0, 2.0, 3.5, 7.0, 8.0, 9.0, 15.0, 16.0];
        let variances = Vec::from_iter((0..10).map(|_| 0.1 * random.uniform()));
        let y = Matrix::from_fn(10, 1, |_, _| random.normal());
        let dynamics =
            Dynamics { step: 1.0, seasons: vec![Season { phase: None, origin: 0.0, period: 4.0 }] };
        let series = Series {
            markov: Markov::new(&dynamics, &variances),
            times: &times,
            breaks: &[Break { place: 5, change: Change::Level, variance: 9.0 }],
            noises: vec![0.3; 10],
        };
        let found = series.smooth(
            (series.markov.first_state(&[0.0]), y.clone()),
            |_, _| (),
            &[],
            |_, _, _| (),
        );

        let gram = |variances: &[f64]| {
            Matrix::from_fn(10, 10, |i, j| kernel(variances, times[i], times[j]))
        };
        let factor =
            Cholesky::new(gram(&variances).mapped(|i, j, k| k + 0.3 * f64::from(i == j))).unwrap();
        let (alphas, inverse) = (factor.solve(y), factor.inverse());
        let is_close =
            |found: f64, expected: f64| (found - expected).abs() < 1e-8 * (1.0 + expected.abs());
        for i in 0..10 {
            assert!(
                is_close(found.alphas[(i, 0)], alphas[(i, 0)])
                    && is_close(found.precisions[i], inverse[(i, i)])
            );
        }
        for k in (0..10).filter(|&k| k != NOISE) {
            let (unit, none) =
                (Vec::from_iter((0..10).map(|j| f64::from(j == k))), gram(&[0.0; 10]));
            let term = gram(&unit).mapped(|i, j, k| k - none[(i, j)]);
            let square = dot(&combination(&term, alphas.as_slice()), alphas.as_slice());
            assert!(is_close(found.sums[k][0], square), "{k}");
            assert!(is_close(found.sums[k][1], dot(term.as_slice(), inverse.as_slice())), "{k}");
        }
        let (means, variance) = series.markov.forecast((&found.last, 16.0), 21.0);
        let sections = times.map(|time| kernel(&variances, time, 21.0));
        assert!(is_close(means[0], dot(&sections, alphas.as_slice())));
        let explained = dot(&combination(&inverse, &sections), &sections);
        assert!(is_close(variance, kernel(&variances, 21.0, 21.0) - explained));
    }
}
