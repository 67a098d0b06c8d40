//! The cells of the score z, and the distribution that holds within each: Student's with 2 degrees of freedom, whose
//! inverse has a closed form too.

use std::sync::LazyLock;

use crate::frozen::{SCORE_CELLS, SCORE_SCALE, SCORE_STEP};

/// Past this the distribution function has no digits left.
const FARTHEST: f64 = 1e7;

/// A score, with the probability below it less a half.
#[derive(Debug, Clone, Copy)]
pub(super) struct Score {
    pub(super) z: f64,
    pub(super) level: f64,
}

impl Score {
    #[inline]
    pub(super) fn new(z: f64) -> Self {
        let near = z.clamp(-FARTHEST, FARTHEST);
        Self { z, level: 0.5 * near / (2.0 + near * near).sqrt() }
    }

    /// The z that has this level.
    #[inline]
    pub(super) fn at_level(level: f64) -> f64 {
        (level * (8.0 / (1.0 - 4.0 * level * level)).sqrt()).clamp(-FARTHEST, FARTHEST)
    }
}

/// The score that lies so many cells from the first one's start.
pub(super) fn at_cell(position: f64) -> f64 {
    SCORE_SCALE * (SCORE_STEP * (position - SCORE_CELLS as f64 / 2.0)).sinh()
}

/// Where each cell ends. The last has no end.
pub(super) static ENDS: LazyLock<[Score; SCORE_CELLS]> = LazyLock::new(|| {
    let end = |cell| if cell < SCORE_CELLS { at_cell(cell as f64) } else { f64::INFINITY };
    std::array::from_fn(|cell| Score::new(end(cell + 1)))
});
