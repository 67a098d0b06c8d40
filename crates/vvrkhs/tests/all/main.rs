//! The facade as a dependant sees it.

mod estimators;
mod labels;
mod model_file;
mod scores;
mod tables;
mod text;
