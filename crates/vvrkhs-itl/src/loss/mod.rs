//! Families of losses, indexed by θ.

mod expectile;
mod family;
mod hinge;
mod level_set;
mod order;
mod pinball;
mod value;

pub use expectile::Expectile;
pub use family::Loss;
pub use hinge::WeightedHinge;
pub(crate) use level_set::LevelSet;
pub(crate) use order::{Crossing, NonNegative};
pub use pinball::Pinball;
pub use value::LossValue;

/// The loss that shards know by this [name](Loss::name).
pub(crate) fn named(name: &str) -> Option<&'static dyn Loss> {
    let all: [&dyn Loss; 4] = [&Pinball, &Expectile, &WeightedHinge, &LevelSet];
    all.into_iter().find(|loss| loss.name() == Some(name))
}
