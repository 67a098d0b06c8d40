//! Free text as a few numbers, which similar spellings share.
//!
//! A text is the set of its pieces, each weighted by its inverse document frequency, and scaled to length 1. Its topics are
//! that vector's latent semantic analysis (Deerwester and others, 1990), rotated so that each rests on few pieces. No target
//! takes part, so a held-out row's answer stays honest.

mod axes;
mod language;
mod pieces;
mod topics;

pub(super) use language::is_language;
pub(super) use pieces::hash;
pub use topics::Topics;
pub(super) use topics::most_topics;
