//! `vvrkhs._native`: the Rust library as the Python package calls it.
//!
//! Settings, kernels and reports cross as the JSON of their serde forms, and numbers as row-major
//! arrays. `python/vvrkhs/_native.pyi` has the signatures.

mod arrays;
mod error;
mod fit;
mod json;
mod kernels;
mod mercer;
mod model;
mod theory;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::fit::{answer, fit, fit_at_theory_lambda, fit_sharded, merge};
    #[pymodule_export]
    use crate::kernels::{construct, describe, gram, is_operator, operator_gram};
    #[pymodule_export]
    use crate::mercer::Mercer;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::theory::{Bennett, LearningRate, certify, model_bounds, sharp_bound};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
