//! The drift's kernel as a state that moves in time. Saved models depend on all of it.
//!
//! The state has a level, a slope that fades, a slope that lasts, three departures that fade, and the Fourier coefficients of
//! each season. The drift is the sum of the level, the departures and the seasons. Only the variances are learned.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{Phase, check, simd};
use vvrkhs_kernels::{Matrix, Result};

/// Places in the state, and among the variances, which are then those of a step's change or of what fades.
pub(super) const LEVEL: usize = 0;
pub(super) const FADING_SLOPE: usize = 1;
pub(super) const SLOPE: usize = 2;
const DEPARTURES: [usize; 3] = [3, 4, 5];
const FIRST_SEASON: usize = 6;
/// Further variances. After them each season has two: of a step's change, and at the start.
pub(super) const FIRST_SLOPE: usize = 6;
pub(super) const NOISE: usize = 7;

/// In steps, the times in which the fading slope and the departures fall by a factor of e.
const FADING_TIMES: [f64; 4] = [2.0, 2.0, 12.0, 72.0];
/// At the start, for a standardised target.
const LEVEL_VARIANCE: f64 = 4.0;
const MOST_HARMONICS: usize = 6;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Season {
    /// If it is the calendar's.
    pub(crate) phase: Option<Phase>,
    pub(crate) origin: f64,
    pub(crate) period: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Dynamics {
    /// The usual time from one observation of a series to its next.
    pub(super) step: f64,
    pub(super) seasons: Vec<Season>,
}

/// A normal distribution of the state, with a column of means for each output.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) means: Matrix,
    pub(super) covariance: Matrix,
}

/// The move over so many steps.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) steps: f64,
    /// What is left of the fading slope and of the departures.
    left: [f64; 4],
}

impl Season {
    /// The share of a turn.
    fn turn(self, time: f64) -> f64 {
        match self.phase {
            Some(Phase::DayOfWeek) => Phase::DayOfWeek.of(time) / 7.0,
            _ => ((time - self.origin) / self.period).fract(),
        }
    }
}

impl Dynamics {
    /// The observations in a turn that can differ.
    pub(super) fn slots(&self, season: usize) -> f64 {
        let Season { phase, period, .. } = self.seasons[season];
        (period / if phase == Some(Phase::DayOfWeek) { self.step.max(1.0) } else { self.step })
            .round()
    }

    fn harmonics(&self, season: usize) -> usize {
        ((self.slots(season) / 2.0) as usize).clamp(1, MOST_HARMONICS)
    }

    /// The places of a season's coefficients.
    fn places(&self, season: usize) -> Range<usize> {
        let first = FIRST_SEASON + 2 * (0..season).map(|k| self.harmonics(k)).sum::<usize>();
        first..first + 2 * self.harmonics(season)
    }

    pub(super) fn size(&self) -> usize {
        self.seasons.len().checked_sub(1).map_or(FIRST_SEASON, |last| self.places(last).end)
    }

    pub(super) fn variances(&self) -> usize {
        NOISE + 1 + 2 * self.seasons.len()
    }

    /// For each coefficient of a season: the place of the variance of its change, and its share of that. Harmonics have
    /// less as they rise.
    fn shares(&self) -> Vec<(usize, f64)> {
        let of_season = |season: usize| {
            let harmonics = 1..=self.harmonics(season);
            let total: f64 = harmonics.clone().map(|j| 1.0 / j as f64).sum();
            harmonics.flat_map(move |j| [(NOISE + 1 + 2 * season, 1.0 / (total * j as f64)); 2])
        };
        (0..self.seasons.len()).flat_map(of_season).collect()
    }

    pub(super) fn transition(&self, from: f64, to: f64) -> Transition {
        // Farther on, the variances would overflow.
        let steps = ((to - from) / self.step).abs().min(1e30);
        // One step is the rule, so it is worked out once.
        static ONE: LazyLock<Transition> = LazyLock::new(|| Transition::new(1.0));
        if steps == 1.0 { *ONE } else { Transition::new(steps) }
    }

    /// The weights with which the state adds up to the drift at this time.
    pub(super) fn loadings(&self, time: f64) -> Vec<f64> {
        let mut loadings =
            Vec::with_capacity(FIRST_SEASON + 2 * MOST_HARMONICS * self.seasons.len());
        loadings.extend([1.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
        for (k, season) in self.seasons.iter().enumerate() {
            let (step_sin, step_cos) = (TAU * season.turn(time)).sin_cos();
            let (mut sin, mut cos) = (0.0, 1.0);
            for _ in 0..self.harmonics(k) {
                (sin, cos) = (sin * step_cos + cos * step_sin, cos * step_cos - sin * step_sin);
                loadings.extend([cos, sin]);
            }
        }
        loadings
    }

    /// The seasons' part of each output at this time.
    pub(super) fn seasonal(&self, state: &State, time: f64) -> Vec<f64> {
        let mut loadings = self.loadings(time);
        loadings[..FIRST_SEASON].fill(0.0);
        state.read(&loadings)
    }

    /// The change of state that raises one slot of a season by 1, and no other: the slot that has these `loadings`. A season
    /// with more slots than coefficients has none.
    pub(super) fn raising_one_slot(
        &self,
        season: usize,
        loadings: &[f64],
    ) -> Option<Vec<(usize, f64)>> {
        let slots =
            Some(self.slots(season)).filter(|&slots| slots <= (2 * MOST_HARMONICS + 1) as f64)?;
        let weight = |(k, place): (usize, usize)| {
            let is_alternating = 2.0 * (k / 2 + 1) as f64 >= slots;
            (place, loadings[place] * if is_alternating { 1.0 } else { 2.0 } / slots)
        };
        Some(self.places(season).enumerate().map(weight).chain([(LEVEL, 1.0 / slots)]).collect())
    }

    pub(super) fn validate(&self) -> Result<()> {
        check::positive("the step of the series", self.step)?;
        check::count("the number of seasons", self.seasons.len(), 0, 16)?;
        self.seasons.iter().try_for_each(|season| {
            check::number("a season's origin", season.origin)?;
            check::positive("a season's period", season.period).map(drop)
        })
    }
}

impl Transition {
    fn new(steps: f64) -> Self {
        Self { steps, left: FADING_TIMES.map(|time| (-steps / time).exp()) }
    }

    /// What the fading slope adds to the level.
    fn carried(self) -> f64 {
        FADING_TIMES[0] * (1.0 - self.left[0])
    }

    /// Multiplies by the transition matrix T from the left, or by its transpose.
    pub(super) fn apply(self, rows: &mut Matrix, is_transposed: bool) {
        let width = rows.cols();
        let (level, rest) = rows.as_mut_slice().split_at_mut(width);
        let (fading, rest) = rest.split_at_mut(width);
        let (slope, departures) = rest.split_at_mut(width);
        for ((level, fading), slope) in level.iter_mut().zip(fading).zip(slope) {
            self.move_trend([level, fading, slope], is_transposed);
        }
        for (departure, left) in departures.chunks_mut(width).zip(&self.left[1..]) {
            departure.iter_mut().for_each(|value| *value *= left);
        }
    }

    /// T M Tᵀ, or Tᵀ M T.
    pub(super) fn apply_around(self, matrix: &mut Matrix, is_transposed: bool) {
        self.apply(matrix, is_transposed);
        let size = matrix.cols();
        for row in matrix.as_mut_slice().chunks_mut(size) {
            let [level, fading, slope, departures @ ..] = row else {
                unreachable!("a state has a trend")
            };
            self.move_trend([level, fading, slope], is_transposed);
            departures
                .iter_mut()
                .zip(&self.left[1..])
                .for_each(|(departure, left)| *departure *= left);
        }
    }

    #[inline]
    fn move_trend(self, [level, fading, slope]: [&mut f64; 3], is_transposed: bool) {
        if is_transposed {
            *fading = self.left[0] * *fading + self.carried() * *level;
            *slope += self.steps * *level;
        } else {
            *level += self.carried() * *fading + self.steps * *slope;
            *fading *= self.left[0];
        }
    }
}

/// An entry of a covariance of the state, as a multiple of one of the variances.
pub(super) struct Entry {
    pub(super) variance: usize,
    pub(super) place: (usize, usize),
    pub(super) factor: f64,
}

/// The kernel of one series.
pub(super) struct Markov<'a> {
    pub(super) dynamics: &'a Dynamics,
    pub(super) variances: &'a [f64],
    shares: Vec<(usize, f64)>,
}

impl<'a> Markov<'a> {
    pub(super) fn new(dynamics: &'a Dynamics, variances: &'a [f64]) -> Self {
        Self { dynamics, variances, shares: dynamics.shares() }
    }

    /// Those of the first state, but for the level's.
    pub(super) fn first_entries(&self) -> impl Iterator<Item = Entry> {
        let own = [FADING_SLOPE].into_iter().chain(DEPARTURES).map(|place| (place, place, 1.0));
        let seasons = self.shares.iter().enumerate();
        own.chain([(FIRST_SLOPE, SLOPE, 1.0)])
            .chain(seasons.map(|(k, &(change, share))| (change + 1, FIRST_SEASON + k, share)))
            .map(|(variance, place, factor)| Entry { variance, place: (place, place), factor })
    }

    /// Those of what a transition adds to the state.
    #[inline(always)]
    pub(super) fn for_entries(&self, transition: Transition, mut take: impl FnMut(Entry)) {
        let (Transition { steps, left: [left, of_departures @ ..] }, time) =
            (transition, FADING_TIMES[0]);
        let entry = |variance, place, factor| Entry { variance, place, factor };
        take(entry(LEVEL, (LEVEL, LEVEL), steps));
        // Each slope's change is integrated into the level.
        let of_fading = time * time * (2.0 * steps / time - 3.0 + 4.0 * left - left * left);
        let slopes = [
            (FADING_SLOPE, [of_fading.max(0.0), time * (1.0 - left).powi(2), 1.0 - left * left]),
            (SLOPE, [steps.powi(3) / 3.0, steps * steps / 2.0, steps]),
        ];
        for (slope, [of_level, between, own]) in slopes {
            take(entry(slope, (LEVEL, LEVEL), of_level));
            take(entry(slope, (LEVEL, slope), between));
            take(entry(slope, (slope, LEVEL), between));
            take(entry(slope, (slope, slope), own));
        }
        for (place, left) in DEPARTURES.into_iter().zip(of_departures) {
            take(entry(place, (place, place), 1.0 - left * left));
        }
        for (k, &(variance, share)) in self.shares.iter().enumerate() {
            take(entry(variance, (FIRST_SEASON + k, FIRST_SEASON + k), share * steps));
        }
    }

    /// With these means of the slope, one for each output.
    pub(super) fn first_state(&self, slopes: &[f64]) -> State {
        let size = self.dynamics.size();
        let mut state = State {
            means: Matrix::zeros(size, slopes.len()),
            covariance: Matrix::zeros(size, size),
        };
        state.means.row_mut(SLOPE).copy_from_slice(slopes);
        state.covariance[(LEVEL, LEVEL)] = LEVEL_VARIANCE;
        for Entry { variance, place, factor } in self.first_entries() {
            state.covariance[place] = factor * self.variances[variance];
        }
        state
    }

    pub(super) fn advance(&self, state: &mut State, transition: Transition) {
        if transition.steps > 0.0 {
            transition.apply(&mut state.means, false);
            transition.apply_around(&mut state.covariance, false);
            self.for_entries(transition, |Entry { variance, place, factor }| {
                state.covariance[place] += factor * self.variances[variance];
            });
        }
    }

    /// The variance that a transition adds to the drift at a time with these loadings.
    pub(super) fn added_variance(&self, transition: Transition, loadings: &[f64]) -> f64 {
        let mut sum = 0.0;
        self.for_entries(transition, |Entry { variance, place: (a, b), factor }| {
            sum += factor * self.variances[variance] * loadings[a] * loadings[b];
        });
        sum
    }

    /// The drift's mean for each output and its variance, at a `time` after the state's own.
    pub(super) fn forecast(&self, (state, own): (&State, f64), time: f64) -> (Vec<f64>, f64) {
        let (transition, loadings) =
            (self.dynamics.transition(own, time), self.dynamics.loadings(time));
        let added = self.added_variance(transition, &loadings);
        let mut earlier = Matrix::from_column(loadings);
        transition.apply(&mut earlier, true);
        let earlier = earlier.as_slice();
        (state.read(earlier), dot(&state.covariances(earlier), earlier).max(0.0) + added)
    }
}

impl State {
    /// The mean of a weighted sum of the state, for each output.
    pub(super) fn read(&self, weights: &[f64]) -> Vec<f64> {
        combination(&self.means, weights)
    }

    /// The covariances of the state with such a sum.
    pub(super) fn covariances(&self, weights: &[f64]) -> Vec<f64> {
        combination(&self.covariance, weights)
    }

    /// Conditions on an observation of such a sum, under noise of this variance. `miss` turns the sum's mean into the
    /// innovation, given its variance. It gives Kalman's gain, and that variance.
    pub(super) fn observe(
        &mut self,
        (weights, noise): (&[f64], f64),
        miss: impl FnOnce(&mut [f64], f64),
    ) -> (Vec<f64>, f64) {
        let (covariances, mut innovations) = (self.covariances(weights), self.read(weights));
        let variance = dot(&covariances, weights).max(0.0) + noise;
        miss(&mut innovations, variance);
        let gains = Vec::from_iter(covariances.iter().map(|covariance| covariance / variance));
        add_outer(&mut self.means, 1.0, &gains, &innovations);
        add_outer(&mut self.covariance, -1.0 / variance, &covariances, &covariances);
        (gains, variance)
    }
}

// The rows of these matrices are short, so each function chooses its vector instructions once for all of them.

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Of the rows.
pub(super) fn combination(matrix: &Matrix, weights: &[f64]) -> Vec<f64> {
    if matrix.cols() == 1 {
        return vec![dot(matrix.as_slice(), weights)];
    }
    let mut sum = vec![0.0; matrix.cols()];
    let rows = matrix.as_slice().chunks_exact(matrix.cols().max(1));
    simd::dispatch(
        #[inline(always)]
        || rows.zip(weights).for_each(|(row, &weight)| add_scaled(&mut sum, weight, row)),
    );
    sum
}

/// Adds `factor` times a bᵀ.
pub(super) fn add_outer(matrix: &mut Matrix, factor: f64, a: &[f64], b: &[f64]) {
    if let [only] = b {
        return add_scaled(matrix.as_mut_slice(), factor * only, a);
    }
    let rows = matrix.as_mut_slice().chunks_exact_mut(b.len().max(1));
    simd::dispatch(
        #[inline(always)]
        || rows.zip(a).for_each(|(row, a)| add_scaled(row, factor * a, b)),
    );
}

#[inline(always)]
fn add_scaled(sum: &mut [f64], weight: f64, values: &[f64]) {
    let ((sums, last_sums), (values, last_values)) =
        (sum.as_chunks_mut::<4>(), values.as_chunks::<4>());
    for (sum, values) in sums.iter_mut().zip(values) {
        *sum = std::array::from_fn(|k| sum[k] + weight * values[k]);
    }
    last_sums.iter_mut().zip(last_values).take(3).for_each(|(sum, value)| *sum += weight * value);
}
