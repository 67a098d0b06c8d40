//! What reading a table changed or found doubtful.

use super::quoted;

/// Things that a user should be told. Counts add up when several tables, or batches of one, are read.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    counted: Vec<(Event, usize)>,
    remarks: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Event {
    Filled { column: String },
    NewGap { column: String },
    Unseen { column: String, example: String },
    UnseenLabel { example: String },
    WithoutPercent { column: String },
    Far { column: String },
    NoSeries { column: String },
    NoTarget,
}

impl Warnings {
    /// No warnings yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One sentence for each warning.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.remarks
            .iter()
            .cloned()
            .chain(self.counted.iter().map(|(event, count)| event.message(*count)))
    }

    #[doc(hidden)]
    pub fn remark(&mut self, column: &str, remark: impl AsRef<str>) {
        self.remarks.push(format!("column {} {}", quoted(column), remark.as_ref()));
    }

    #[doc(hidden)]
    pub fn note(&mut self, sentence: String) {
        self.remarks.push(sentence);
    }

    pub(super) fn count(&mut self, event: Event, count: usize) {
        if count == 0 {
            return;
        }
        match self.counted.iter_mut().find(|(earlier, _)| earlier.is_like(&event)) {
            Some((_, total)) => *total += count,
            None => self.counted.push((event, count)),
        }
    }
}

impl Event {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Filled { column: a }, Self::Filled { column: b })
            | (Self::NoSeries { column: a }, Self::NoSeries { column: b })
            | (Self::NewGap { column: a }, Self::NewGap { column: b })
            | (Self::WithoutPercent { column: a }, Self::WithoutPercent { column: b })
            | (Self::Unseen { column: a, .. }, Self::Unseen { column: b, .. }) => a == b,
            (Self::UnseenLabel { .. }, Self::UnseenLabel { .. })
            | (Self::Far { .. }, Self::Far { .. })
            | (Self::NoTarget, Self::NoTarget) => true,
            _ => false,
        }
    }

    fn message(&self, count: usize) -> String {
        let s = if count == 1 { "" } else { "s" };
        match self {
            Self::Filled { column } => {
                format!(
                    "column {}: filled {count} missing cell{s} with the typical training value",
                    quoted(column)
                )
            }
            Self::NewGap { column } => format!(
                "column {} has {count} missing cell{s}, but had few or no gaps in training; a default model averages over its values",
                quoted(column)
            ),
            Self::NoSeries { column } => format!(
                "there is no column {}, so {count} row{s} got the answer for a new series",
                quoted(column)
            ),
            Self::Unseen { column, example } => format!(
                "column {} has {count} cell{s} of unseen categories, such as {}",
                quoted(column),
                quoted(example)
            ),
            Self::UnseenLabel { example } => format!(
                "counted {count} row{s} as missed, for a label that training lacked, such as {}",
                quoted(example)
            ),
            Self::WithoutPercent { column } => format!(
                "column {}: took {count} cell{s} without `%` for percentages, as in training",
                quoted(column)
            ),
            Self::Far { column } => format!(
                "{count} {} far outside the training data, as in column {}",
                if count == 1 { "row lies" } else { "rows lie" },
                quoted(column)
            ),
            Self::NoTarget => format!("dropped {count} row{s} with no target"),
        }
    }
}
