//! The facade as a dependant sees it.

mod labels;
mod scores;
mod tables;
