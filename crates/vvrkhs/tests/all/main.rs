//! The facade as a dependant sees it.

mod labels;
mod model_file;
mod scores;
mod tables;
