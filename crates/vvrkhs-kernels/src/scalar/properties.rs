//! What is known of a kernel from its formula alone.

use super::{Comparison, Formula, Kernel};

impl Kernel {
    /// The largest k(x, x) over all inputs, if the kernel is known to be bounded.
    pub fn supremum(&self) -> Option<f64> {
        match self.formula() {
            Formula::Radial { .. } | Formula::Periodic { .. } | Formula::ChiSquared { .. } => {
                Some(1.0)
            }
            Formula::Linear
            | Formula::Polynomial { .. }
            | Formula::Brownian
            | Formula::Cells { .. } => None,
            Formula::Constant { value } => Some(*value),
            Formula::Sum { terms } => terms.iter().map(Self::supremum).sum(),
            Formula::Product { factors } => factors.iter().map(Self::supremum).product(),
            Formula::Scaled { factor, kernel } => Some(factor * kernel.supremum()?),
            Formula::Columns { kernel, .. }
            | Formula::Warped { kernel, .. }
            | Formula::Fixed { kernel } => kernel.supremum(),
            Formula::Embedded { comparison, .. } => match comparison {
                Comparison::Radial(terms) | Comparison::CityBlock(terms) => {
                    Some(terms.iter().map(|term| term.variance).sum())
                }
                Comparison::Dot | Comparison::Brownian => None,
            },
            Formula::Custom(kernel) => kernel.supremum(),
        }
    }

    /// Whether its functions approximate every continuous one on any compact set, if that is known.
    pub fn is_universal(&self) -> Option<bool> {
        if self.is_polynomial() {
            return Some(false);
        }
        let universal = |part: &Self| part.is_universal() == Some(true);
        match self.formula() {
            Formula::Radial { .. } | Formula::ChiSquared { .. } => Some(true),
            Formula::Periodic { .. }
            | Formula::Linear
            | Formula::Polynomial { .. }
            | Formula::Constant { .. }
            | Formula::Brownian
            | Formula::Scaled { factor: 0.0, .. } => Some(false),
            Formula::Sum { terms } => terms.iter().any(universal).then_some(true),
            Formula::Product { factors } => factors.iter().all(universal).then_some(true),
            Formula::Scaled { kernel, .. }
            | Formula::Warped { kernel, .. }
            | Formula::Fixed { kernel } => kernel.is_universal(),
            Formula::Columns { .. }
            | Formula::Embedded { .. }
            | Formula::Cells { .. }
            | Formula::Custom(_) => None,
        }
    }

    /// Whether its functions are known to be polynomials of bounded degree.
    pub(crate) fn is_polynomial(&self) -> bool {
        match self.formula() {
            Formula::Linear | Formula::Polynomial { .. } | Formula::Constant { .. } => true,
            Formula::Sum { .. }
            | Formula::Product { .. }
            | Formula::Scaled { .. }
            | Formula::Columns { .. }
            | Formula::Fixed { .. } => self.formula().children().iter().all(Self::is_polynomial),
            Formula::Radial { .. }
            | Formula::Periodic { .. }
            | Formula::Brownian
            | Formula::ChiSquared { .. }
            | Formula::Warped { .. }
            | Formula::Embedded { .. }
            | Formula::Cells { .. }
            | Formula::Custom(_) => false,
        }
    }

    /// Whether any part of it compares rows through a learned embedding.
    #[doc(hidden)]
    pub fn has_embedding(&self) -> bool {
        matches!(self.formula(), Formula::Embedded { .. })
            || self.formula().children().iter().any(Self::has_embedding)
    }
}
