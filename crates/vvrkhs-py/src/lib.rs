//! `vvrkhs._native`: the Rust library as the Python package calls it.
//!
//! Settings, kernels and reports cross as the JSON of their serde forms, and numbers as row-major
//! arrays. `cargo xtask codegen` writes the signatures to `python/vvrkhs/_native.pyi`.

mod arrays;
mod column;
mod error;
mod explain;
mod fit;
mod json;
mod kernels;
mod loss;
mod mercer;
mod model;
mod table;
mod theory;
mod work;

/// Defines the Rust side of the tuple of the same name in `vvrkhs._bridge`.
macro_rules! named_tuple {
    ($name:ident $(<$py:lifetime>)? { $($field:ident: $kind:ty,)+ }) => {
        pub struct $name$(<$py>)? {
            $($field: $kind,)+
        }

        impl<'py> pyo3::FromPyObject<'_, 'py> for $name$(<$py>)? {
            type Error = pyo3::PyErr;
            const INPUT_TYPE: pyo3::inspect::PyStaticExpr =
                pyo3::type_hint_identifier!("vvrkhs._bridge", stringify!($name));

            fn extract(tuple: pyo3::Borrowed<'_, 'py, pyo3::PyAny>) -> pyo3::PyResult<Self> {
                use pyo3::types::PyAnyMethods;
                Ok(Self { $($field: tuple.getattr(stringify!($field))?.extract()?,)+ })
            }
        }
    };
}
use named_tuple;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::column::Column;
    #[pymodule_export]
    use crate::explain::Explainer;
    #[pymodule_export]
    use crate::fit::{answer, fit, fit_sharded, merge};
    #[pymodule_export]
    use crate::kernels::{construct, describe, gram, is_operator, operator_gram};
    #[pymodule_export]
    use crate::loss::fit_loss;
    #[pymodule_export]
    use crate::mercer::Mercer;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::table::{Schema, read_events, representation, survey};
    #[pymodule_export]
    use crate::theory::{Bennett, LearningRate, certify, fitted_bound, model_bounds, sharp_bound};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
