//! A bound, labelled with what it rests on and with whether it says anything.

use std::fmt;
use std::marker::PhantomData;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Proved {}
    impl Sealed for super::Estimated {}
}

/// What a bound rests on: [`Proved`] or [`Estimated`].
pub trait Basis: sealed::Sealed + Copy + fmt::Debug {
    /// The word that labels such a bound in text and in serialised output.
    const LABEL: &'static str;
}

/// Every constant and setting was fixed before the sample was seen, so the theorem applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proved {}

/// Some constant or setting came from the sample, so no theorem applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Estimated {}

impl Basis for Proved {
    const LABEL: &'static str = "guarantee";
}

impl Basis for Estimated {
    const LABEL: &'static str = "estimate";
}

/// A bound that holds with the stated probability if the stated assumptions do.
pub type Guarantee = Bound<Proved>;

/// A bound's formula at constants that came from the sample. It cannot become a [`Guarantee`]:
///
/// ```compile_fail,E0308
/// fn promote(estimate: vvrkhs_theory::Estimate) -> vvrkhs_theory::Guarantee {
///     estimate
/// }
/// ```
pub type Estimate = Bound<Estimated>;

/// An upper bound, beside the trivial bound that it has to beat.
///
/// It serialises as `{"kind", "value", "trivial", "vacuous"}`, with no value where it is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound<B> {
    value: f64,
    trivial: f64,
    basis: PhantomData<B>,
}

impl<B: Basis> Bound<B> {
    pub(crate) fn new(value: f64, trivial: f64) -> Self {
        Self { value, trivial, basis: PhantomData }
    }

    /// The bound itself; infinite where the theorem gives none.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// What is known without learning: a bound for predicting zero, or the range of the loss.
    pub fn trivial(&self) -> f64 {
        self.trivial
    }

    /// Whether the bound is no better than the trivial one.
    pub fn is_vacuous(&self) -> bool {
        self.value >= self.trivial
    }

    pub(crate) fn finite(&self) -> Option<f64> {
        self.value.is_finite().then_some(self.value)
    }
}

impl<B: Basis> Serialize for Bound<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Bound", 4)?;
        fields.serialize_field("kind", B::LABEL)?;
        fields.serialize_field("value", &self.finite())?;
        fields.serialize_field("trivial", &self.trivial)?;
        fields.serialize_field("vacuous", &self.is_vacuous())?;
        fields.end()
    }
}

impl<B: Basis> fmt::Display for Bound<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(value) = self.finite() else {
            return f.write_str("none (the theorem says nothing here)");
        };
        let verdict = if self.is_vacuous() { "vacuous: weaker" } else { "better" };
        let (value, trivial) = (Short(value), Short(self.trivial));
        write!(f, "{value} ({}; {verdict} than the trivial bound {trivial})", B::LABEL)
    }
}

/// The norm in which an error is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Norm {
    /// The norm of the kernel's Hilbert space, ‖·‖_K.
    Rkhs,
    /// The root mean square over inputs of the Euclidean norm over tasks, ‖·‖_ρ.
    L2,
}

/// The size of one function in both norms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Norms {
    /// ‖f‖_K.
    pub rkhs: f64,
    /// ‖f‖_ρ.
    pub l2: f64,
}

impl Norms {
    pub(crate) const UNKNOWN: Self = Self { rkhs: f64::INFINITY, l2: f64::INFINITY };

    /// The size in one of them.
    pub fn get(&self, norm: Norm) -> f64 {
        match norm {
            Norm::Rkhs => self.rkhs,
            Norm::L2 => self.l2,
        }
    }
}

/// Displays a number to six significant digits.
pub(crate) struct Short(pub f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded: f64 = format!("{:.5e}", self.0).parse().unwrap_or(self.0);
        if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
            write!(f, "{rounded}")
        } else {
            write!(f, "{rounded:e}")
        }
    }
}
