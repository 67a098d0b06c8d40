//! Class labels of any type, for classifiers that know only `true` and `false`.

use std::cmp::Ordering;
use std::fmt;
use std::mem::discriminant;

use crate::table::{listed, natural_order, quoted};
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

    fn order(&self, other: &Self) -> Ordering {
        natural_order(&self.to_string(), &other.to_string())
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

/// The labels that stand for a classifier's `false` and `true`.
///
/// ```
/// use vvrkhs::{Classes, Label};
///
/// let observed = ["well", "ill", "well"];
/// let classes = Classes::learn(observed)?.with_positive("ill")?;
/// assert_eq!(classes.encode(observed)?, [false, true, false]);
/// assert_eq!(classes.label(true), &Label::from("ill"));
/// # Ok::<(), vvrkhs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Classes {
    negative: Label,
    positive: Label,
}

impl Default for Classes {
    /// `false` and `true` themselves.
    fn default() -> Self {
        Self { negative: false.into(), positive: true.into() }
    }
}

impl Classes {
    /// Two different labels.
    pub fn new(negative: impl Into<Label>, positive: impl Into<Label>) -> Result<Self> {
        let (negative, positive) = (negative.into(), positive.into());
        if let Some(label) = [&negative, &positive]
            .iter()
            .find(|label| matches!(label, Label::Float(x) if !x.is_finite()))
        {
            return Err(Error::invalid("a label", label, "must be finite"));
        }
        if negative == positive || negative.to_string() == positive.to_string() {
            return Err(Error::invalid(
                "each label",
                quoted(&positive.to_string()),
                "the two must differ",
            ));
        }
        Ok(Self { negative, positive })
    }

    /// The two labels that occur. The one that sorts last is positive.
    pub fn learn(labels: impl IntoIterator<Item = impl Into<Label>>) -> Result<Self> {
        let mut distinct: Vec<Label> = Vec::new();
        for label in labels.into_iter().map(Into::into) {
            if distinct.len() < 3 && !distinct.contains(&label) {
                distinct.push(label);
            }
        }
        distinct.sort_by(Label::order);
        <[Label; 2]>::try_from(distinct).map_or_else(
            |labels| {
                let count = ["0", "1", "2", "3 or more"][labels.len()];
                let names: Vec<_> = labels.iter().map(Label::to_string).collect();
                Err(Error::invalid(
                    "the number of classes",
                    format!("{count} ({})", listed(&names)),
                    "must be 2",
                ))
            },
            |[negative, positive]| Self::new(negative, positive),
        )
    }

    /// Two different labels as a table spells them. They take a type only if it is the same for both.
    pub(crate) fn parse(negative: &str, positive: &str) -> Self {
        let typed = [negative, positive].map(Label::parse);
        let alike = discriminant(&typed[0]) == discriminant(&typed[1]);
        let [negative, positive] = if alike { typed } else { [negative.into(), positive.into()] };
        Self { negative, positive }
    }

    /// The same two classes, with this one positive.
    pub fn with_positive(self, label: impl Into<Label>) -> Result<Self> {
        Ok(if self.is_positive(&label.into())? { self } else { self.swapped() })
    }

    pub(crate) fn swapped(self) -> Self {
        Self { negative: self.positive, positive: self.negative }
    }

    /// The label for `false`.
    pub fn negative(&self) -> &Label {
        &self.negative
    }

    /// The label for `true`.
    pub fn positive(&self) -> &Label {
        &self.positive
    }

    /// The label for a classifier's decision.
    pub fn label(&self, positive: bool) -> &Label {
        if positive { &self.positive } else { &self.negative }
    }

    /// Whether each label is the positive one. A label of neither class is an error.
    pub fn encode(&self, labels: impl IntoIterator<Item = impl Into<Label>>) -> Result<Vec<bool>> {
        labels.into_iter().map(|label| self.is_positive(&label.into())).collect()
    }

    fn is_positive(&self, label: &Label) -> Result<bool> {
        [false, true].into_iter().find(|&class| self.label(class) == label).ok_or_else(|| {
            let [label, negative, positive] =
                [label, &self.negative, &self.positive].map(|l| quoted(&l.to_string()));
            Error::invalid("a label", label, format!("the classes are {negative} and {positive}"))
        })
    }
}
