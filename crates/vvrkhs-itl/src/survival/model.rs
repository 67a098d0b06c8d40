//! A fitted distribution of the time to an event.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Error, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Intake, Sample, Spell, Times};

use super::score::SurvivalScore;
use super::timeline::{Timeline, knots, product_limit};
use crate::frozen::HAZARD_PARTS;
use crate::quantile::{QuantileModel, Row};
use crate::report::TaskReport;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    /// The distribution of a time's normal score.
    pub(crate) scores: QuantileModel,
    pub(crate) timeline: Timeline,
    pub(crate) times: Times,
    /// It is not saved.
    pub(crate) held_out: Option<Arc<HeldOutRows>>,
}

/// Training rows, and a model that answers exactly those as if it had not seen them.
#[derive(Debug)]
pub(crate) struct HeldOutRows {
    pub(super) model: SurvivalModel,
    pub(super) sample: Sample,
}

/// A fitted [`SurvivalRegression`](crate::SurvivalRegression). It is cheap to clone, and serialises.
///
/// Whatever lies past its [`follow_up`](Self::follow_up) is unknown, and NaN. An answer may be given that rows have
/// `lasted` so long already: that slice is empty, or has one time for all rows, or one for each. Times always count from 0.
#[derive(Debug, Clone)]
pub struct SurvivalModel(pub(crate) Arc<Fitted>);

/// Predicted against observed survival, in groups of rows from the highest risk to the lowest.
#[doc(hidden)]
#[derive(Debug, Clone, serde::Serialize)]
pub struct SurvivalCurves {
    pub times: Vec<f64>,
    /// For each group and time: the rows' mean answer, and Kaplan and Meier's, which is NaN once none are followed.
    pub predicted: Vec<Vec<f64>>,
    pub observed: Vec<Vec<f64>>,
}

/// One row's survival, given that it has lasted so far.
struct Life<'a> {
    row: &'a Row<'a>,
    lasted: f64,
    /// The chance of that.
    so_far: f64,
}

impl Life<'_> {
    fn at(&self, score: f64) -> f64 {
        ((1.0 - self.row.cdf(score)) / self.so_far).min(1.0)
    }
}

impl SurvivalModel {
    /// `width` numbers for each row, from `answer(life, column)`.
    fn for_each(
        &self,
        x: MatrixView<'_>,
        lasted: &[f64],
        width: usize,
        answer: impl Fn(&Life<'_>, usize) -> f64 + Sync,
    ) -> Result<Matrix> {
        if lasted.len() > 1 {
            check::size(
                "the number of times that rows have lasted",
                lasted.len(),
                x.rows(),
                "the number of rows of x",
            )?;
        }
        let rule = "a row has lasted for a time of at least 0";
        check::entries("lasted", lasted.into(), rule, |time| time >= 0.0 && time.is_finite())?;
        // Times are never negative, so −1 can stand for an unknown answer where NaN would mean a failure.
        let found = self.0.scores.for_each(x, width, |i, row, out| {
            let lasted = lasted.get(i).or(lasted.first()).copied().filter(|&time| time > 0.0);
            let so_far = lasted.map_or(1.0, |time| 1.0 - row.cdf(self.0.timeline.score(time)));
            let life =
                Life { row, lasted: lasted.unwrap_or(0.0), so_far: so_far.max(f64::MIN_POSITIVE) };
            out.iter_mut().enumerate().for_each(|(k, out)| *out = answer(&life, k).max(-1.0));
        })?;
        Ok(found.mapped(|_, _, value| if value < 0.0 { f64::NAN } else { value }))
    }

    /// The scores of these times, and NaN past the follow-up.
    fn scores(&self, times: &[f64]) -> Result<Vec<f64>> {
        let score = |&time: &f64| {
            let is_known = check::non_negative("a time", time)? <= self.follow_up();
            Ok(if is_known { self.0.timeline.score(time) } else { f64::NAN })
        };
        times.iter().map(score).collect()
    }

    /// For each row, the chance of lasting past each of these times. It never rises with the time.
    pub fn survival<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        times: &[f64],
        lasted: &[f64],
    ) -> Result<Matrix> {
        let scores = self.scores(times)?;
        self.for_each(x.into(), lasted, times.len(), |life, k| match scores[k] {
            _ if times[k] <= life.lasted && life.lasted > 0.0 => 1.0,
            score if score.is_nan() => score,
            score => life.at(score),
        })
    }

    /// The rate of events at each of these times, among rows that have lasted until then. It is the mean over a stretch
    /// that holds about an eighth of the training events.
    pub fn hazard<'a>(&self, x: impl Into<MatrixView<'a>>, times: &[f64]) -> Result<Matrix> {
        let (scores, timeline) = (self.scores(times)?, &self.0.timeline);
        let (knots, reach) = (&timeline.knots, timeline.knots.len() / HAZARD_PARTS);
        let stretch = |&time: &f64| {
            let next = knots.partition_point(|&knot| knot < time).max(1);
            let ends = [(next - 1).saturating_sub(reach), next + reach]
                .map(|k| knots[k.min(knots.len() - 1)]);
            (ends.map(|end| timeline.score(end)), ends[1] - ends[0])
        };
        let stretches = Vec::from_iter(times.iter().map(stretch));
        self.for_each(x.into(), &[], times.len(), |life, k| {
            let (ends, length) = stretches[k];
            let [from, to] = ends.map(|score| life.at(score).max(f64::MIN_POSITIVE).ln());
            if scores[k].is_nan() { f64::NAN } else { (from - to).max(0.0) / length }
        })
    }

    /// The time by which each of these shares of such rows have ended. It is NaN if fewer do within the follow-up.
    pub fn quantiles<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        levels: &[f64],
        lasted: &[f64],
    ) -> Result<Matrix> {
        levels.iter().try_for_each(|&level| check::share("a level", level).map(drop))?;
        self.for_each(x.into(), lasted, levels.len(), |life, k| {
            let level = (1.0 - life.so_far * (1.0 - levels[k])).min(1.0 - f64::EPSILON);
            let time = self.0.timeline.time(life.row.quantile_at(level));
            if time < life.lasted { life.lasted } else { time }
        })
    }

    /// The mean of the time, if it counts as at most each of these horizons.
    pub fn mean<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        horizons: &[f64],
        lasted: &[f64],
    ) -> Result<Matrix> {
        let (timeline, ends) = (&self.0.timeline, self.scores(horizons)?);
        let knots = Vec::from_iter(timeline.knots.iter().map(|&knot| (knot, timeline.score(knot))));
        self.for_each(x.into(), lasted, horizons.len(), |life, k| {
            if ends[k].is_nan() || horizons[k] <= life.lasted {
                return if horizons[k] <= life.lasted { horizons[k] } else { f64::NAN };
            }
            let first = life.at(timeline.score(life.lasted));
            let (mut sum, mut from, mut chance) = (life.lasted, life.lasted, first);
            let between =
                knots.iter().filter(|(knot, _)| life.lasted < *knot && *knot < horizons[k]);
            for &(to, score) in between.chain([&(horizons[k], ends[k])]) {
                let next = life.at(score);
                (sum, from, chance) = (sum + (to - from) * chance.midpoint(next), to, next);
            }
            // Survival falls in steps at whole times, each half a unit later than the line through them.
            (sum + f64::from(timeline.is_whole) * (first - chance) / 2.0).min(horizons[k])
        })
    }

    /// The longest time for which any training row was followed.
    pub fn follow_up(&self) -> f64 {
        self.0.timeline.end()
    }

    /// How well it does on rows like those that it was fitted to, at these horizons or else at the deciles of the training
    /// events.
    pub fn score(&self, data: Data<'_>, horizons: &[f64]) -> Result<SurvivalScore> {
        self.score_sample(&Intake::times(self.0.times).gather(data)?, horizons)
    }

    fn spells(&self, sample: &Sample) -> Vec<Spell> {
        sample.y.iter_rows().map(|y| self.0.times.spell(y)).collect()
    }

    /// The median time of the training events.
    #[doc(hidden)]
    pub fn median_event(&self) -> f64 {
        self.0.timeline.deciles[4]
    }

    pub(super) fn score_sample(&self, sample: &Sample, horizons: &[f64]) -> Result<SurvivalScore> {
        let mut deciles = self.0.timeline.deciles.to_vec();
        deciles.dedup();
        let horizons = if horizons.is_empty() { deciles } else { horizons.into() };
        for &horizon in &horizons {
            let rule = format!("the follow-up ends at {}", self.follow_up());
            check::require(horizon <= self.follow_up(), "a horizon", horizon, &rule)?;
        }
        let spells = self.spells(sample);
        let entries = Vec::from_iter(spells.iter().map(|spell| spell.entry.unwrap_or(0.0)));
        let chances = self.survival(&sample.x, &horizons, &entries)?;
        let means = self.mean(&sample.x, &[self.follow_up()], &[])?;
        Ok(SurvivalScore::new(
            &spells,
            &sample.distribution_weights(),
            &horizons,
            &chances,
            means.as_slice(),
        ))
    }

    /// Whether it has just been fitted, and so still has answers for the rows that it held out.
    #[doc(hidden)]
    pub fn has_held_out_rows(&self) -> bool {
        self.0.held_out.is_some()
    }

    /// For so many `groups` of these rows, or else of the held-out ones, by their chance of lasting past the `horizon`.
    #[doc(hidden)]
    pub fn curves(
        &self,
        data: Option<Data<'_>>,
        groups: usize,
        horizon: f64,
        times: &[f64],
    ) -> Result<SurvivalCurves> {
        let given = data.map(|data| Intake::times(self.0.times).gather(data)).transpose()?;
        let (model, sample) = match (&given, &self.0.held_out) {
            (Some(sample), _) => (self, sample),
            (None, Some(rows)) => (&rows.model, &rows.sample),
            (None, None) => {
                return Err(Error::Unsupported("the model keeps no held-out rows".into()));
            }
        };
        check::within("the horizon", horizon, 0.0, self.follow_up())?;
        let (risks, chances) =
            (model.survival(&sample.x, &[horizon], &[])?, model.survival(&sample.x, times, &[])?);
        let (spells, weights, mut order) =
            (self.spells(sample), sample.distribution_weights(), Vec::from_iter(0..sample.rows()));
        order.sort_by(|&a, &b| risks[(a, 0)].total_cmp(&risks[(b, 0)]));
        let groups = check::count("the number of groups", groups, 1, 100)?.min(order.len());
        let of_group = |group: usize| {
            let rows = &order[group * order.len() / groups..(group + 1) * order.len() / groups];
            let (spells, weights): (Vec<Spell>, Vec<f64>) =
                rows.iter().map(|&row| (spells[row], weights[row])).unzip();
            let (chances, knots) =
                (chances.select_rows(rows), knots(&spells, &weights, usize::MAX));
            let ended = [vec![0.0], product_limit(&knots, &spells, &weights, 0.0)].concat();
            let last = spells.iter().map(|spell| spell.time).fold(0.0, f64::max);
            let observed =
                |&time: &f64| match 1.0 - ended[knots.partition_point(|&knot| knot <= time)] {
                    left if time > last && left > 1e-9 => f64::NAN,
                    left => left,
                };
            let predicted = (0..times.len()).map(|k| stats::mean(&chances.column(k), &weights));
            (predicted.collect(), times.iter().map(observed).collect())
        };
        let (predicted, observed) = (0..groups).map(of_group).unzip();
        Ok(SurvivalCurves { times: times.into(), predicted, observed })
    }

    /// Whether its rows have an entry, and whether they have the start of an interval.
    #[doc(hidden)]
    pub fn optional_columns(&self) -> [bool; 2] {
        [self.0.times.late_entry, self.0.times.intervals]
    }

    /// The number of columns of `y`.
    pub fn outcome_columns(&self) -> usize {
        self.0.times.columns()
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        self.0.scores.report()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.scores.columns()
    }

    /// The learned kernel.
    pub fn kernel(&self) -> &Kernel {
        self.0.scores.kernel()
    }
}
