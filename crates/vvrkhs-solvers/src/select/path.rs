//! The one search along a regularisation path.

use vvrkhs_kernels::Result;

use crate::defaults::path::{CLEAR_RISE, SLIGHT_RISE};

/// The order in which the points of a path are tried. It follows from what one costs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Walk {
    /// All in turn, where they are cheap or the user listed them.
    Every,
    /// In turn until the score has risen, where each starts from the solution before.
    Downhill,
    /// By golden sections (Kiefer, 1953), where each is dear and the scores have one valley.
    GoldenSection,
}

/// The penalty of least score, with what `evaluate` made of it. The path runs from the largest
/// penalty to the smallest, and of equal scores the first is kept.
pub(crate) fn search<T>(
    path: &[f64],
    walk: Walk,
    mut evaluate: impl FnMut(usize) -> Result<(f64, T)>,
) -> Result<(f64, T)> {
    // The points that may still be the best.
    let (mut low, mut high) = (0, path.len() - 1);
    let mut best = if walk == Walk::GoldenSection { high / 2 } else { 0 };
    let (mut least, mut outcome) = evaluate(best)?;
    while low < high {
        let golden = |room: usize| (room * 2).div_ceil(5);
        let next = match walk {
            Walk::Every | Walk::Downhill => low + 1,
            Walk::GoldenSection if high - best > best - low => best + golden(high - best),
            Walk::GoldenSection => best - golden(best - low),
        };
        let (score, other) = evaluate(next)?;
        // A loss may be negative, so a rise is measured against its size.
        let rise = (score - least) / least.abs();
        let worse = if score < least { best } else { next };
        if score < least {
            (best, least, outcome) = (next, score, other);
        }
        match walk {
            Walk::Downhill if rise > CLEAR_RISE || (next >= best + 2 && rise > SLIGHT_RISE) => {
                break;
            }
            Walk::Every | Walk::Downhill => low = next,
            Walk::GoldenSection if worse < best => low = worse + 1,
            Walk::GoldenSection => high = worse - 1,
        }
    }
    Ok((path[best], outcome))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_walk_finds_every_valley_above_or_below_zero() {
        for walk in [Walk::Every, Walk::Downhill, Walk::GoldenSection] {
            for count in 1..40usize {
                let path: Vec<f64> = (0..count).map(|k| k as f64).collect();
                for (valley, floor) in (0..count).flat_map(|k| [(k, 1.0), (k, -100.0)]) {
                    let score = |k: usize| Ok((floor + k.abs_diff(valley) as f64, ()));
                    assert_eq!(search(&path, walk, score).unwrap().0, path[valley], "{walk:?}");
                }
            }
        }
    }
}
