//! The distribution at one input: point masses, and a curve for the rest.

use vvrkhs_kernels::internal::stats;
use vvrkhs_solvers::internal::TargetMap;

use super::distribution::{Curve, Position};
use super::model::Fitted;

/// A level before any calibration, with the place that it has on a curve if there are no masses.
#[derive(Debug, Clone, Copy)]
pub(super) struct Level {
    share: f64,
    position: Position,
}

impl Fitted {
    pub(super) fn level(&self, level: f64) -> Level {
        let calibrated = self.conformal.as_ref().map(|conformal| conformal.score(level));
        let score = calibrated.unwrap_or_else(|| stats::normal_quantile(level));
        Level { share: calibrated.map_or(level, stats::normal_cdf), position: self.position(score) }
    }

    fn position(&self, score: f64) -> Position {
        let score = self.tails.to_actual(score);
        match &self.order {
            Some(order) => order.knots.position(order.within_knots(score)),
            None => self.knots.position(score),
        }
    }
}

pub(super) struct Row<'a> {
    pub(super) model: &'a Fitted,
    /// The probability of each mass, and then that of the curve.
    pub(super) shares: &'a [f64],
    pub(super) curve: Curve<'a>,
    /// The curve is in units of `spread` about `centre`, on the scale of `target`.
    pub(super) centre: f64,
    pub(super) spread: f64,
    pub(super) target: TargetMap,
    pub(super) inverse: &'a (dyn Fn(f64) -> f64 + Sync),
}

impl Row<'_> {
    #[inline]
    pub(super) fn quantile(&self, Level { mut share, position }: Level) -> f64 {
        if self.model.masses.0.is_empty() {
            return self.on_curve(position);
        }
        let (mut low, mut high) = (f64::MIN, f64::MAX);
        for (value, mass) in self.masses() {
            let below = self.of_curve(value);
            if share < below {
                high = value;
                break;
            }
            (low, share) = (value, share - mass);
            if share <= below {
                return value;
            }
        }
        self.on_curve(self.model.position(normal_score(share / self.curve_share())))
            .clamp(low, high)
    }

    /// The normal score of the probability of less than `y`, plus this `part` of any mass at it.
    pub(super) fn score(&self, y: f64, part: f64) -> f64 {
        if self.model.masses.0.is_empty() {
            return self.curve_score(y);
        }
        let counted =
            |(value, mass): (f64, f64)| mass * if value == y { part } else { f64::from(value < y) };
        normal_score(
            self.curve_share() * stats::normal_cdf(self.curve_score(y))
                + self.masses().map(counted).sum::<f64>(),
        )
    }

    fn masses(&self) -> impl Iterator<Item = (f64, f64)> {
        self.model.masses.0.iter().zip(self.shares).map(|(mass, &share)| (mass.value, share))
    }

    fn curve_share(&self) -> f64 {
        self.shares[self.shares.len() - 1]
    }

    /// The probability that the curve gives to values of at most `y`.
    fn of_curve(&self, y: f64) -> f64 {
        self.curve_share()
            * match self.model.support.reach(y) {
                reach if reach.is_infinite() => f64::from(reach > 0.0),
                reach => stats::normal_cdf(self.curve_score(reach)),
            }
    }

    #[inline]
    fn on_curve(&self, position: Position) -> f64 {
        self.model
            .support
            .nearest((self.inverse)(self.centre + self.spread * self.curve.at(position)))
    }

    fn curve_score(&self, y: f64) -> f64 {
        self.model
            .tails
            .to_nominal(self.curve.score((self.target.forward(y) - self.centre) / self.spread))
    }
}

/// It is finite where rounding has reached 0 or 1.
fn normal_score(share: f64) -> f64 {
    stats::normal_quantile(share.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON))
}
