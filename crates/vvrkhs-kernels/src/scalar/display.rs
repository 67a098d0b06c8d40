//! Kernels in a line of text, for summaries.

use std::fmt::{self, Display, Formatter};

use super::{Comparison, Formula, Kernel, LengthScale, Warp};

/// Longer lists are cut short; the stored form has them whole.
const SHOWN: usize = 12;

/// A number to three significant digits.
pub(crate) fn short(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    match scientific.parse::<f64>() {
        Ok(rounded) if value == 0.0 || (1e-3..1e6).contains(&value.abs()) => rounded.to_string(),
        _ => scientific,
    }
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more =
        if items.len() > SHOWN { format!(", … {} in all", items.len()) } else { String::new() };
    format!("[{}{more}]", items.take(SHOWN).collect::<Vec<_>>().join(", "))
}

impl Display for LengthScale {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shared(scale) => f.write_str(&short(*scale)),
            Self::PerColumn(scales) if scales.len() == 1 => f.write_str(&short(scales[0])),
            Self::PerColumn(scales) => f.write_str(&list(scales.iter().copied().map(short))),
        }
    }
}

/// Brackets a sum that is part of something else.
fn factor(kernel: &Kernel) -> String {
    if matches!(kernel.formula(), Formula::Sum { .. }) {
        format!("({kernel})")
    } else {
        kernel.to_string()
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Radial(terms) | Self::CityBlock(terms) => {
                let metric = if matches!(self, Self::CityBlock(_)) { "city-block " } else { "" };
                let terms =
                    terms.iter().map(|term| format!("{} × {}", short(term.variance), term.family));
                write!(f, "{metric}({})", terms.collect::<Vec<_>>().join(" + "))
            }
            Self::Dot => f.write_str("linear"),
            Self::Brownian => f.write_str("additive"),
        }
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.formula() {
            Formula::Radial { profile, length_scale } => {
                f.write_str(&profile.describe(length_scale))
            }
            Formula::Periodic { length_scale, period } => {
                write!(f, "periodic(ℓ = {length_scale}, period {period})")
            }
            Formula::Linear => f.write_str("linear"),
            Formula::Polynomial { degree, gamma, offset } => {
                write!(
                    f,
                    "polynomial(degree {degree}, γ = {}, offset {})",
                    short(*gamma),
                    short(*offset)
                )
            }
            Formula::Constant { value } => f.write_str(&short(*value)),
            Formula::Brownian => f.write_str("brownian"),
            Formula::ChiSquared { gamma } => write!(f, "chi_squared(γ = {})", short(*gamma)),
            Formula::Sum { terms } => {
                f.write_str(&terms.iter().map(factor).collect::<Vec<_>>().join(" + "))
            }
            Formula::Product { factors } => {
                f.write_str(&factors.iter().map(factor).collect::<Vec<_>>().join(" × "))
            }
            Formula::Scaled { factor: scale, kernel } => {
                write!(f, "{} × {}", short(*scale), factor(kernel))
            }
            Formula::Columns { columns, kernel } => {
                write!(
                    f,
                    "{} on columns {}",
                    factor(kernel),
                    list(columns.iter().map(usize::to_string))
                )
            }
            Formula::Warped { warps, kernel } => {
                let affine = warps.iter().all(|warp| matches!(warp, Warp::Affine { .. }));
                write!(
                    f,
                    "{} of {} inputs",
                    factor(kernel),
                    if affine { "standardised" } else { "warped" }
                )
            }
            Formula::Fixed { kernel } => write!(f, "fixed({kernel})"),
            Formula::Embedded { embedding, comparison } => {
                let columns = embedding.columns_read();
                let plural = if columns == 1 { "" } else { "s" };
                write!(f, "{comparison} of {columns} learned column{plural}")
            }
            Formula::Cells { kernel } => write!(f, "cells of {kernel}"),
            Formula::Custom(kernel) => write!(f, "{kernel:?}"),
        }
    }
}
