//! Points that a model may store in place of training rows: random weighted means of a row and its two nearest others.
#![allow(missing_docs)]

mod blender;
mod centres;
mod column;
mod levels;

pub use blender::Blender;
pub use centres::Nystrom;
pub(crate) use levels::LevelCounts;
