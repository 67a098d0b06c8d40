//! Iterative solvers that know nothing of kernels.
#![allow(missing_docs)]

pub(crate) mod conjugate;
pub(crate) mod lbfgs;
