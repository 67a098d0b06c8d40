//! The distribution at one input: point masses that have a classifier, and a distribution of the mapped target for the rest.

use vvrkhs_kernels::internal::stats;
use vvrkhs_solvers::internal::TargetMap;

use super::distribution::{Curve, Position};
use super::model::Fitted;
use crate::conformal::Conformal;
use crate::shape::density::Density;
use crate::totals::Total;

/// A level before any calibration, with the place that it has on a curve if there are no masses.
#[derive(Debug, Clone, Copy)]
pub(super) struct Level {
    /// As it was asked for.
    nominal: f64,
    share: f64,
    position: Option<Position>,
}

impl Fitted {
    pub(super) fn level(&self, level: f64) -> Level {
        self.level_under(self.conformal.as_ref(), level)
    }

    fn level_under(&self, conformal: Option<&Conformal>, level: f64) -> Level {
        let calibrated = conformal.map(|conformal| conformal.score(level));
        let score = || calibrated.unwrap_or_else(|| stats::normal_quantile(level));
        Level {
            nominal: level,
            share: calibrated.map_or(level, stats::normal_cdf),
            position: self.position(score),
        }
    }

    /// That of a normal score, if rows have curves.
    fn position(&self, score: impl Fn() -> f64) -> Option<Position> {
        let curves = self.law.curves();
        let score = || curves.map_or_else(&score, |curves| curves.tails.to_actual(score()));
        match &self.order {
            Some(order) => Some(order.knots.position(order.within_knots(score()))),
            None => curves.map(|curves| curves.knots.position(score())),
        }
    }
}

/// The distribution of the mapped target.
pub(super) enum Mapped<'a> {
    Density(&'a Density),
    /// Of the target itself.
    Total(Total),
    /// It is in units of `spread` about `centre`.
    Curve {
        curve: Curve<'a>,
        centre: f64,
        spread: f64,
    },
}

pub(crate) struct Row<'a> {
    pub(super) model: &'a Fitted,
    /// The model's calibration, or that for this row's value of a column.
    pub(super) conformal: Option<&'a Conformal>,
    /// The probability of each mass, and then that of the rest.
    pub(super) shares: &'a [f64],
    pub(super) mapped: Mapped<'a>,
    pub(super) target: TargetMap,
    pub(super) inverse: &'a dyn Fn(f64) -> f64,
}

impl Row<'_> {
    #[inline]
    pub(super) fn quantile(&self, mut level: Level) -> f64 {
        if self.model.conformal.as_ref().is_some_and(|conformal| conformal.within.is_some()) {
            level = self.model.level_under(self.conformal, level.nominal);
        }
        if self.model.masses.0.is_empty() {
            return self.of_rest(level);
        }
        let (mut low, mut high, mut share) = (f64::MIN, f64::MAX, level.share);
        for (value, mass) in self.masses() {
            let below = self.rest_below(value);
            if share < below {
                high = value;
                break;
            }
            (low, share) = (value, share - mass);
            if share <= below {
                return value;
            }
        }
        let share = inside(share / self.rest_share());
        let position = self.model.position(|| stats::normal_quantile(share));
        self.of_rest(Level { share, position, ..level }).clamp(low, high)
    }

    /// The normal score of the probability of less than `y`, plus this `part` of any mass at it.
    pub(super) fn score(&self, y: f64, part: f64) -> f64 {
        if self.model.masses.0.is_empty() {
            return self.rest_score(y, part);
        }
        let counted =
            |(value, mass): (f64, f64)| mass * if value == y { part } else { f64::from(value < y) };
        stats::normal_quantile(inside(
            self.rest_share() * stats::normal_cdf(self.rest_score(y, part))
                + self.masses().map(counted).sum::<f64>(),
        ))
    }

    pub(crate) fn quantile_at(&self, level: f64) -> f64 {
        self.quantile(self.model.level(level))
    }

    /// The probability of at most `y`, before any calibration.
    pub(crate) fn cdf(&self, y: f64) -> f64 {
        self.rest_below(y)
            + self.masses().filter(|(value, _)| *value <= y).map(|(_, mass)| mass).sum::<f64>()
    }

    /// The probability of at most `y`, if it is 0 or 1 for certain.
    pub(super) fn certain_cdf(&self, y: f64) -> Option<f64> {
        let reach = self.model.support.reach(y);
        let of_rest = self.model.law.cells().map(|cells| cells.reach(y, self.target));
        let agrees = |end: &f64| self.masses().all(|(value, _)| (value <= y) == (*end > 0.0));
        let mut ends = [reach].into_iter().chain(of_rest.filter(agrees));
        ends.find(|end| end.is_infinite()).map(|end| f64::from(end > 0.0))
    }

    /// The mean, by a rule of levels with their weights. A mass would fall between its levels, so it is counted apart.
    pub(super) fn mean(&self, rule: impl Iterator<Item = (Level, f64)>) -> f64 {
        let median = self.of_rest(self.model.level(0.5));
        let of_rest =
            rule.map(|(level, weight)| weight * (self.of_rest(level) - median)).sum::<f64>();
        self.rest_share() * (median + of_rest)
            + self.masses().map(|(value, mass)| value * mass).sum::<f64>()
    }

    /// Its distribution, if it is over an exposure.
    pub(super) fn total(&self) -> Option<Total> {
        if let Mapped::Total(total) = self.mapped { Some(total) } else { None }
    }

    fn masses(&self) -> impl Iterator<Item = (f64, f64)> {
        self.model.masses.0.iter().zip(self.shares).map(|(mass, &share)| (mass.value, share))
    }

    fn rest_share(&self) -> f64 {
        self.shares[self.shares.len() - 1]
    }

    /// The probability that the rest gives to values of at most `y`.
    fn rest_below(&self, y: f64) -> f64 {
        self.rest_share()
            * match self.model.support.reach(y) {
                reach if reach.is_infinite() => f64::from(reach > 0.0),
                reach => self.rest_cdf(reach),
            }
    }

    #[inline]
    fn of_rest(&self, Level { share, position, .. }: Level) -> f64 {
        let mapped = match (&self.mapped, position) {
            (Mapped::Curve { curve, centre, spread }, Some(at)) => centre + spread * curve.at(at),
            (Mapped::Total(total), _) => total.quantile(inside(share)),
            (Mapped::Density(density), _) => density.quantile(share),
            (Mapped::Curve { .. }, None) => {
                unreachable!("a model of curves gives every level a position")
            }
        };
        let cells = self.model.law.cells();
        self.model.support.nearest(
            cells.map_or_else(|| (self.inverse)(mapped), |cells| cells.value(mapped, self.inverse)),
        )
    }

    fn rest_cdf(&self, y: f64) -> f64 {
        match self.model.law.cells() {
            Some(cells) => self.mapped_cdf(cells.reach(y, self.target)),
            None => stats::normal_cdf(self.mapped_score(self.target.forward(y))),
        }
    }

    fn rest_score(&self, y: f64, part: f64) -> f64 {
        if let Some([below, through]) = self.total().map(|total| total.interval(y)) {
            return stats::normal_quantile(inside(stats::between(below, through, part)));
        }
        let Some(cells) = self.model.law.cells() else {
            return self.mapped_score(self.target.forward(y));
        };
        let [below, through] = cells.interval(y, self.target).map(|mapped| self.mapped_cdf(mapped));
        stats::normal_quantile(inside(stats::between(below, through, part)))
    }

    fn mapped_cdf(&self, mapped: f64) -> f64 {
        match &self.mapped {
            _ if mapped.is_infinite() => f64::from(mapped > 0.0),
            Mapped::Density(density) => density.cdf(mapped),
            Mapped::Total(total) => total.interval(mapped)[1],
            Mapped::Curve { .. } => stats::normal_cdf(self.mapped_score(mapped)),
        }
    }

    fn mapped_score(&self, mapped: f64) -> f64 {
        match &self.mapped {
            Mapped::Density(_) | Mapped::Total(_) => {
                stats::normal_quantile(inside(self.mapped_cdf(mapped)))
            }
            Mapped::Curve { curve, centre, spread } => {
                let score = curve.score((mapped - centre) / spread);
                self.model.law.curves().map_or(score, |curves| curves.tails.to_nominal(score))
            }
        }
    }
}

/// Where rounding has reached 0 or 1, the nearest share that has a normal score.
fn inside(share: f64) -> f64 {
    share.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)
}
