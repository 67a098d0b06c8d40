//! Class labels of any type, for classifiers that know only `true` and `false`, or numbers.

use std::collections::HashSet;
use std::fmt;
use std::mem::discriminant;

use crate::table::quoted;
use crate::{Error, Result};

/// The name of a class.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Label {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A finite float.
    Float(f64),
    /// Any text.
    Text(String),
}

impl Label {
    /// The typed label that is written exactly as `text`. Spellings such as `+1` and `TRUE` stay text, to be kept.
    fn parse(text: &str) -> Self {
        let float = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Float);
        let typed =
            [text.parse().ok().map(Self::Bool), text.parse().ok().map(Self::Integer), float];
        typed
            .into_iter()
            .flatten()
            .find(|label| label.to_string() == text)
            .unwrap_or_else(|| text.into())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(label) => write!(f, "{label}"),
            Self::Integer(label) => write!(f, "{label}"),
            Self::Float(label) => write!(f, "{label:?}"),
            Self::Text(label) => write!(f, "{label}"),
        }
    }
}

macro_rules! label_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Label {
            fn from(label: $source) -> Self {
                Self::$variant(label.into())
            }
        }
    )*};
}
label_from!(bool => Bool, i32 => Integer, i64 => Integer, f64 => Float, &str => Text, String => Text);

/// The labels that stand for a classifier's `false` and `true`, or for its classes 0, 1, 2 and so on.
///
/// ```
/// use vvrkhs::{Classes, Label};
///
/// let classes = Classes::new("well", "ill")?;
/// assert_eq!(classes.label(true), &Label::from("ill"));
/// # Ok::<(), vvrkhs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Classes(Vec<Label>);

impl Default for Classes {
    /// `false` and `true` themselves.
    fn default() -> Self {
        Self(vec![false.into(), true.into()])
    }
}

impl Classes {
    /// Two different labels.
    pub fn new(negative: impl Into<Label>, positive: impl Into<Label>) -> Result<Self> {
        Self::of([negative.into(), positive.into()])
    }

    /// Two or more different labels, in the order of the classes' numbers.
    pub fn of(labels: impl IntoIterator<Item = impl Into<Label>>) -> Result<Self> {
        let (labels, mut seen) =
            (Vec::from_iter(labels.into_iter().map(Into::into)), HashSet::new());
        if labels.len() < 2 {
            return Err(Error::invalid(
                "the number of classes",
                labels.len(),
                "must be at least 2",
            ));
        }
        for label in &labels {
            let text = match label {
                Label::Float(x) if !x.is_finite() => {
                    return Err(Error::invalid("a label", label, "must be finite"));
                }
                // −0 equals 0.
                Label::Float(x) => Label::Float(x + 0.0).to_string(),
                other => other.to_string(),
            };
            if let Some(text) = seen.replace(text) {
                return Err(Error::invalid("each label", quoted(&text), "no two may be the same"));
            }
        }
        Ok(Self(labels))
    }

    pub(crate) fn numbered(count: usize) -> Self {
        Self((0..count as i64).map(Label::Integer).collect())
    }

    /// Every label, in the order of the classes' numbers. Of two, the negative one comes first.
    pub fn labels(&self) -> &[Label] {
        &self.0
    }

    /// Different labels as a table spells them. They take a type only if it is the same for all.
    pub(crate) fn parse(texts: &[&str]) -> Self {
        let typed = Vec::from_iter(texts.iter().copied().map(Label::parse));
        let alike = typed.iter().all(|label| discriminant(label) == discriminant(&typed[0]));
        Self(if alike { typed } else { texts.iter().copied().map(Label::from).collect() })
    }

    pub(crate) fn swapped(mut self) -> Self {
        self.0.swap(0, 1);
        self
    }

    /// The label for `false`.
    pub fn negative(&self) -> &Label {
        &self.0[0]
    }

    /// The label for `true`.
    pub fn positive(&self) -> &Label {
        &self.0[1]
    }

    /// The label for a classifier's decision.
    pub fn label(&self, positive: bool) -> &Label {
        &self.0[usize::from(positive)]
    }
}
