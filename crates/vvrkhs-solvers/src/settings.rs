//! Settings and outcomes that every estimator shares.

use std::fmt;

use ciborium::Value;
use serde::{Deserialize, Deserializer, Serialize, de};
use vvrkhs_kernels::{Error, Kernel, KernelFamily, MatrixView, OperatorKernel};

/// How a solver ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The tolerance was met.
    Converged,
    /// Rounding stopped progress before the tolerance was met.
    Inaccurate,
    /// The limit on iterations came first.
    OutOfIterations,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Converged => "converged",
            Self::Inaccurate => "inaccurate",
            Self::OutOfIterations => "out of iterations",
        })
    }
}

/// How a problem is solved. For n rows, m tasks and rank r:
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Route {
    /// Exact, for a separable kernel with every output observed: n³ time and n² memory, whatever m.
    Kronecker,
    /// Exact, on the N observed cells: N³ time and N² memory.
    Cholesky,
    /// Exact to the tolerance, without storing the kernel matrix: n² time an iteration.
    ConjugateGradients,
    /// In the span of r centres: nr time an iteration.
    Nystrom,
    /// In the span of r random Fourier features, at the same cost.
    Fourier,
    /// As [`Route::Fourier`], with Sobol frequencies.
    FourierSobol,
}

impl Route {
    #[doc(hidden)]
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Kronecker | Self::Cholesky | Self::ConjugateGradients)
    }
}

/// A kernel given whole, or a family whose length scales are tuned. `From` makes one of each.
///
/// In a configuration file it is a family's name or a kernel's table.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum KernelChoice {
    /// The length scales are tuned, unless they are set too.
    Family(KernelFamily),
    /// Used as it is, on the inputs as given.
    Scalar(Kernel),
    /// Used as it is, on the inputs and outputs as given. For the ridge only.
    Operator(OperatorKernel),
}

impl KernelChoice {
    /// Checks that the rows lie in the kernel's domain.
    pub(crate) fn check_inputs(&self, x: MatrixView<'_>) -> Result<(), Error> {
        match self {
            Self::Family(family) => {
                family.member(1.0.into(), &vec![0.0; x.cols()])?.check_inputs("x", x)
            }
            Self::Scalar(kernel) => kernel.check_inputs("x", x),
            Self::Operator(kernel) => kernel.check_inputs("x", x),
        }
    }
}

impl From<KernelFamily> for KernelChoice {
    fn from(family: KernelFamily) -> Self {
        Self::Family(family)
    }
}

impl From<Kernel> for KernelChoice {
    fn from(kernel: Kernel) -> Self {
        Self::Scalar(kernel)
    }
}

impl From<OperatorKernel> for KernelChoice {
    fn from(kernel: OperatorKernel) -> Self {
        Self::Operator(kernel)
    }
}

fn is_operator(kernel: &Value) -> bool {
    let field = |name| {
        kernel.as_map()?.iter().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
    };
    match field("type").and_then(Value::as_text) {
        Some("sum") => field("terms")
            .and_then(Value::as_array)
            .is_some_and(|terms| terms.iter().any(is_operator)),
        kind => matches!(kind, Some("separable" | "diagonal" | "curl_free" | "divergence_free")),
    }
}

/// Decides the variant first, so that a mistake gets that variant's own message.
impl<'de> Deserialize<'de> for KernelChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let message = |ciborium::value::Error::Custom(message)| de::Error::custom(message);
        match Value::deserialize(deserializer)? {
            Value::Text(name) => {
                name.parse().map(Self::Family).map_err(|e: Error| de::Error::custom(e))
            }
            table if is_operator(&table) => {
                table.deserialized().map(Self::Operator).map_err(message)
            }
            table => table.deserialized().map(Self::Scalar).map_err(message),
        }
    }
}
