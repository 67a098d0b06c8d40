//! Matrix-valued kernels (Micchelli and Pontil, 2005).

pub(crate) mod cells;
mod coupling;
mod field;
mod gram;
mod properties;

use std::fmt::{self, Debug};
use std::sync::Arc;

use coupling::MOST_TASKS;
pub use coupling::TaskCoupling;
pub(crate) use field::Field;
pub use gram::GramOperator;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::internal::check;
use crate::scalar::{cannot_save, short};
use crate::{Kernel, Matrix, MatrixView, Result};

/// A matrix-valued kernel of your own.
/// [`contract::check_operator_kernel`](crate::contract::check_operator_kernel) tests it.
///
/// Models that use one cannot be saved.
pub trait CustomOperatorKernel: Debug + Send + Sync {
    /// The number of tasks, m.
    fn tasks(&self) -> usize;

    /// Writes the m × m matrix K(x, z), row after row.
    fn eval(&self, x: &[f64], z: &[f64], out: &mut [f64]);
}

/// The stored form, which only ever gains variants.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Form {
    /// k(x, z) B, for a scalar kernel k and a task matrix B.
    Separable { kernel: Kernel, coupling: TaskCoupling },
    /// diag(k₁, …, k_m): a kernel for each of the independent tasks.
    Diagonal { kernels: Vec<Kernel> },
    /// −∇∇ᵀφ, for a Gaussian φ: gradient fields.
    CurlFree { dimension: usize, length_scale: f64 },
    /// (∇∇ᵀ − ΔI)φ, for a Gaussian φ: flows without sources.
    DivergenceFree { dimension: usize, length_scale: f64 },
    /// The sum of the terms.
    Sum { terms: Vec<OperatorKernel> },
    #[serde(skip)]
    Custom(Arc<dyn CustomOperatorKernel>),
}

/// One summand of a kernel.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Term<'a> {
    Separable(&'a Kernel, &'a TaskCoupling),
    /// A kernel for one task alone.
    Single(&'a Kernel, usize),
    Field(Field),
    Custom(&'a Arc<dyn CustomOperatorKernel>),
}

/// A kernel whose values are m × m matrices, one row and column for each task. It is cheap to
/// clone, and serialises.
///
/// ```
/// # use vvrkhs_kernels::{Kernel, OperatorKernel, TaskCoupling};
/// let kernel = OperatorKernel::separable(Kernel::matern32(0.7)?, TaskCoupling::mixed_effect(3, 0.5)?);
/// assert_eq!(kernel.eval(&[1.0], &[1.0])?.row(0), [1.0, 0.5, 0.5]);
/// # Ok::<(), vvrkhs_kernels::Error>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
pub struct OperatorKernel(Arc<Form>);

impl OperatorKernel {
    fn new(form: Form) -> Result<Self> {
        match &form {
            Form::CurlFree { length_scale, .. } => {
                check::positive("the length scale", *length_scale)?;
            }
            Form::DivergenceFree { dimension, length_scale } => {
                check::positive("the length scale", *length_scale)?;
                check::count(
                    "the dimension of a divergence-free field",
                    *dimension,
                    2,
                    MOST_TASKS,
                )?;
            }
            Form::Sum { terms } => {
                let summands = terms.iter().map(|term| term.terms().len()).sum();
                check::count("the number of terms", summands, 1, 2 * MOST_TASKS)?;
                for term in terms {
                    check::size(
                        "a term's number of tasks",
                        term.tasks(),
                        terms[0].tasks(),
                        "the first term's",
                    )?;
                }
            }
            Form::Separable { .. } | Form::Diagonal { .. } | Form::Custom(_) => {}
        }
        let kernel = Self(Arc::new(form));
        check::count("the number of tasks", kernel.tasks(), 1, MOST_TASKS)?;
        Ok(kernel)
    }

    /// k(x, z) B.
    pub fn separable(kernel: Kernel, coupling: TaskCoupling) -> Self {
        Self(Arc::new(Form::Separable { kernel, coupling }))
    }

    /// Independent tasks, each with its own kernel.
    pub fn diagonal(kernels: impl Into<Vec<Kernel>>) -> Result<Self> {
        Self::new(Form::Diagonal { kernels: kernels.into() })
    }

    /// −∇∇ᵀφ for a Gaussian φ. Its functions are gradients, with as many outputs as inputs.
    pub fn curl_free(dimension: usize, length_scale: f64) -> Result<Self> {
        Self::new(Form::CurlFree { dimension, length_scale })
    }

    /// (∇∇ᵀ − ΔI)φ for a Gaussian φ. Its functions are incompressible flows.
    pub fn divergence_free(dimension: usize, length_scale: f64) -> Result<Self> {
        Self::new(Form::DivergenceFree { dimension, length_scale })
    }

    /// μ⟨x, z⟩11ᵀ + (1 − μ)⟨x, z⟩²I: a shared linear part and a quadratic one for each task.
    pub fn dot_product(tasks: usize, mu: f64) -> Result<Self> {
        check::within("μ", mu, 0.0, 1.0)?;
        let square = Kernel::polynomial(2, 1.0, 0.0)?;
        Self::sum([
            Self::separable(Kernel::linear().scaled(mu)?, TaskCoupling::mixed_effect(tasks, 1.0)?),
            Self::separable(square.scaled(1.0 - mu)?, TaskCoupling::identity(tasks)?),
        ])
    }

    /// The sum of kernels with the same number of tasks.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Result<Self> {
        let flat = terms.into_iter().flat_map(|term| match &*term.0 {
            Form::Sum { terms } => terms.clone(),
            _ => vec![term],
        });
        match <[Self; 1]>::try_from(Vec::from_iter(flat)) {
            Ok([only]) => Ok(only),
            Err(terms) => Self::new(Form::Sum { terms }),
        }
    }

    /// Your own kernel.
    pub fn custom(kernel: impl CustomOperatorKernel + 'static) -> Result<Self> {
        Self::new(Form::Custom(Arc::new(kernel)))
    }

    /// The number of tasks, m.
    pub fn tasks(&self) -> usize {
        match &*self.0 {
            Form::Separable { coupling, .. } => coupling.tasks(),
            Form::Diagonal { kernels } => kernels.len(),
            Form::CurlFree { dimension, .. } | Form::DivergenceFree { dimension, .. } => *dimension,
            Form::Sum { terms } => terms[0].tasks(),
            Form::Custom(kernel) => kernel.tasks(),
        }
    }

    /// The factors k and B, if the kernel is separable.
    pub fn as_separable(&self) -> Option<(&Kernel, &TaskCoupling)> {
        match self.terms()[..] {
            [Term::Separable(kernel, coupling)] => Some((kernel, coupling)),
            _ => None,
        }
    }

    /// The factors of each term, if all are separable.
    #[doc(hidden)]
    pub fn separable_terms(&self) -> Option<Vec<(&Kernel, &TaskCoupling)>> {
        let factors = |term| match term {
            Term::Separable(kernel, coupling) => Some((kernel, coupling)),
            Term::Single(..) | Term::Field(_) | Term::Custom(_) => None,
        };
        self.terms().into_iter().map(factors).collect()
    }

    /// The correlations of the task matrix, or of K(x, x) for a sum of bounded separable kernels.
    #[doc(hidden)]
    pub fn task_correlations(&self) -> Option<Matrix> {
        match self.separable_terms()?[..] {
            [(_, coupling)] => Some(coupling.correlations()),
            // Terms without a bound, such as lines, have no size to be weighed by.
            ref terms => {
                let bounded = terms.iter().filter(|(kernel, _)| kernel.supremum().is_some());
                let bounded = bounded
                    .map(|&(kernel, coupling)| Self::separable(kernel.clone(), coupling.clone()));
                Some(TaskCoupling::new(&Self::sum(bounded).ok()?.peak()?).ok()?.correlations())
            }
        }
    }

    /// K(x, z) for one pair.
    pub fn eval(&self, x: &[f64], z: &[f64]) -> Result<Matrix> {
        self.check_pair(MatrixView::dense(x, 1, x.len()), MatrixView::dense(z, 1, z.len()))?;
        Ok(self.block(x, z))
    }

    pub(crate) fn terms(&self) -> Vec<Term<'_>> {
        let field = |divergence_free, length_scale| {
            vec![Term::Field(Field { divergence_free, length_scale })]
        };
        match &*self.0 {
            Form::Separable { kernel, coupling } => vec![Term::Separable(kernel, coupling)],
            Form::Diagonal { kernels } => {
                kernels.iter().enumerate().map(|(j, k)| Term::Single(k, j)).collect()
            }
            Form::CurlFree { length_scale, .. } => field(false, *length_scale),
            Form::DivergenceFree { length_scale, .. } => field(true, *length_scale),
            Form::Sum { terms } => terms.iter().flat_map(Self::terms).collect(),
            Form::Custom(kernel) => vec![Term::Custom(kernel)],
        }
    }

    /// Splits the tasks into groups that do not interact.
    #[doc(hidden)]
    pub fn task_groups(&self) -> Vec<Vec<usize>> {
        let mut terms = self.terms();
        terms.retain(|term| !matches!(term, Term::Single(..)));
        let linked = |a: usize, b: usize| {
            terms
                .iter()
                .any(|term| !matches!(term, Term::Separable(_, c) if c.matrix()[(a, b)] == 0.0))
        };
        let (mut left, mut groups): (Vec<usize>, _) =
            ((0..self.tasks()).rev().collect(), Vec::new());
        while let Some(first) = left.pop() {
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&task) = group.get(next) {
                group.extend(left.extract_if(.., |other| linked(task, *other)));
                next += 1;
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups
    }

    pub(crate) fn block(&self, x: &[f64], z: &[f64]) -> Matrix {
        Matrix::from_fn(self.tasks(), self.tasks(), |a, b| self.entry(x, z, a, b))
    }

    pub(crate) fn entry(&self, x: &[f64], z: &[f64], a: usize, b: usize) -> f64 {
        let entry = |term| match term {
            Term::Separable(kernel, coupling) => kernel.value(x, z) * coupling.matrix()[(a, b)],
            Term::Single(kernel, task) if a == task && b == task => kernel.value(x, z),
            Term::Single(..) => 0.0,
            Term::Field(field) => field.entry(field.gaussian().value(x, z), x, z, a, b),
            Term::Custom(kernel) => {
                let mut block = Matrix::zeros(self.tasks(), self.tasks());
                kernel.eval(x, z, block.as_mut_slice());
                block[(a, b)]
            }
        };
        self.terms().into_iter().map(entry).sum()
    }

    /// Checks that `x` is in this kernel's domain, as [`Kernel::check_inputs`] does.
    #[doc(hidden)]
    pub fn check_inputs(&self, name: &str, x: MatrixView<'_>) -> Result<()> {
        self.terms().into_iter().try_for_each(|term| match term {
            Term::Separable(kernel, _) | Term::Single(kernel, _) => kernel.check_inputs(name, x),
            Term::Field(_) => {
                check::finite(name, x)?;
                check::size(
                    "the number of columns",
                    x.cols(),
                    self.tasks(),
                    "the field's dimension",
                )
            }
            Term::Custom(_) => check::finite(name, x),
        })
    }

    fn check_pair(&self, x: MatrixView<'_>, z: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), z.cols(), "that of z")?;
        self.check_inputs("x", x)?;
        self.check_inputs("z", z)
    }
}

/// The scalar kernel as a kernel for one task.
impl From<Kernel> for OperatorKernel {
    fn from(kernel: Kernel) -> Self {
        Self::separable(kernel, TaskCoupling::single())
    }
}

impl fmt::Display for OperatorKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined(parts: &[impl ToString], separator: &str) -> String {
            parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
        }
        match &*self.0 {
            Form::Separable { kernel, coupling } if *coupling == TaskCoupling::single() => {
                write!(f, "{kernel}")
            }
            Form::Separable { kernel, coupling } => {
                write!(f, "{kernel}, times a {0} × {0} task matrix", coupling.tasks())
            }
            Form::Diagonal { kernels } => write!(f, "diagonal({})", joined(kernels, "; ")),
            Form::CurlFree { length_scale, .. } => {
                write!(f, "curl_free(ℓ = {})", short(*length_scale))
            }
            Form::DivergenceFree { length_scale, .. } => {
                write!(f, "divergence_free(ℓ = {})", short(*length_scale))
            }
            Form::Sum { terms } => f.write_str(&joined(terms, "; plus ")),
            Form::Custom(kernel) => write!(f, "{kernel:?}"),
        }
    }
}

impl Serialize for OperatorKernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &*self.0 {
            Form::Custom(kernel) => Err(cannot_save(kernel)),
            form => form.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for OperatorKernel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Form::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
