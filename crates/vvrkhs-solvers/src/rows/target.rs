//! Rising maps of a target, which shards apply to their own rows.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::{Warp, check};

/// (warp(y) − centre) / unit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TargetMap {
    /// The origin and scale of an asinh, and the range outside which it continues as a line, so that
    /// its inverse cannot explode.
    pub warp: Option<([f64; 2], [f64; 2])>,
    pub centre: f64,
    pub unit: f64,
}

impl TargetMap {
    pub const IDENTITY: Self = Self { warp: None, centre: 0.0, unit: 1.0 };

    pub fn forward(&self, y: f64) -> f64 {
        let warped = self.warp.map_or(y, |([origin, scale], [low, high])| {
            let (warp, inside) = (Warp::Asinh { origin, scale }, y.max(low).min(high));
            warp.apply(inside) + (y - inside) * warp.slope(inside)
        });
        (warped - self.centre) / self.unit
    }

    /// The derivative of [`TargetMap::forward`].
    pub fn slope(&self, y: f64) -> f64 {
        let slope = |([origin, scale], [low, high]): ([f64; 2], [f64; 2])| {
            Warp::Asinh { origin, scale }.slope(y.max(low).min(high))
        };
        self.warp.map_or(1.0, slope) / self.unit
    }

    /// The inverse of [`TargetMap::forward`].
    pub fn inverse(&self) -> impl Fn(f64) -> f64 + Sync + use<> {
        let Self { centre, unit, .. } = *self;
        let ends = self.warp.map(|([origin, scale], range)| {
            let warp = Warp::Asinh { origin, scale };
            (origin, scale, range.map(|y| (y, warp.apply(y), warp.slope(y))))
        });
        move |value| {
            let warped = centre + unit * value;
            let line = |(y, at, slope): (f64, f64, f64)| y + (warped - at) / slope;
            match ends {
                None => warped,
                Some((_, _, [low, _])) if warped <= low.1 => line(low),
                Some((_, _, [_, high])) if warped >= high.1 => line(high),
                Some((origin, scale, [low, high])) => {
                    let growth = warped.exp();
                    (origin + scale * 0.5 * (growth - 1.0 / growth)).max(low.0).min(high.0)
                }
            }
        }
    }

    pub fn validate(&self) -> Result<()> {
        check::number("the target's centre", self.centre)?;
        check::positive("the target's unit", self.unit)?;
        let Some(([origin, scale], range)) = self.warp else { return Ok(()) };
        check::range("the range of the target's warp", range)?;
        Warp::Asinh { origin, scale }.validate()
    }
}
