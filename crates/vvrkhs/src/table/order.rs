//! The declared order of a column's categories.

use serde::{Deserialize, Serialize};

/// No scale has more steps. Polars calls every `Enum` ordered, and a longer one is a list of names.
const MAX_RANKS: usize = 100;

/// Names from the lowest to the highest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Order(Vec<String>);

impl Order {
    pub(super) fn of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Option<Self> {
        (names.len() <= MAX_RANKS).then(|| {
            let mut distinct: Vec<String> = Vec::new();
            for name in names.filter(|name| !name.is_empty()) {
                if !distinct.iter().any(|earlier| earlier == name) {
                    distinct.push(name.into());
                }
            }
            Self(distinct)
        })
    }

    /// The order of two parts of a column, if one part's holds the other's.
    pub(super) fn common(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (a, b) = a.zip(b)?;
        let (short, long) = if a.0.len() < b.0.len() { (a, b) } else { (b, a) };
        let mut rest = long.0.iter();
        short.0.iter().all(|name| rest.any(|other| other == name)).then_some(long)
    }

    /// Every rank with its share, which is 0 if no row has it. `None` if a category has no rank.
    pub(super) fn arrange(&self, shares: &[(String, f64)]) -> Option<Vec<(String, f64)>> {
        let share = |name: &String| shares.iter().find(|found| found.0 == *name).map(|x| x.1);
        let ranked = self.0.iter().map(|name| (name.clone(), share(name).unwrap_or(0.0)));
        shares.iter().all(|(name, _)| self.0.contains(name)).then(|| ranked.collect())
    }
}
