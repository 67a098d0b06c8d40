//! Times to an event, as the columns of `y`: the time, whether it ended in the event, and then any entry and any start
//! of an interval.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Error, Result};

use super::data::Data;

/// Which of the optional columns there are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Times {
    pub late_entry: bool,
    pub intervals: bool,
}

/// What was seen of one row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spell {
    pub time: f64,
    pub is_event: bool,
    /// It is in the data only because it lasted past this.
    pub entry: Option<f64>,
    /// The event came after this, and by the time.
    pub since: Option<f64>,
}

impl Times {
    pub fn columns(self) -> usize {
        2 + usize::from(self.late_entry) + usize::from(self.intervals)
    }

    /// A gap or a 0 is no entry. An interval that is a gap or a point, or has no event, is none either.
    pub fn spell(self, y: &[f64]) -> Spell {
        let (time, is_event, last) = (y[0], y[1] == 1.0, y[y.len() - 1]);
        Spell {
            time,
            is_event,
            entry: self.late_entry.then(|| y[2]).filter(|&entry| entry > 0.0),
            since: (self.intervals && is_event && last < time).then_some(last),
        }
    }

    pub(super) fn check(self, data: Data<'_>) -> Result<()> {
        let source = "that of the time, the event, and any entry and start of an interval";
        check::size("the number of columns of y", data.task_count(), self.columns(), source)?;
        let Some(all) = data.y else { return Ok(()) };
        for row in (0..all.rows()).filter(|&row| data.counts(row)) {
            let y = Vec::from_iter((0..all.cols()).map(|column| all.get(row, column)));
            let Spell { time, is_event, entry, .. } = self.spell(&y);
            let faults = [
                (0, time.is_nan() || time < 0.0, "each row needs a time of at least 0"),
                (1, y[1] != 0.0 && !is_event, "an event is 1, and a row that is censored 0"),
                (2, self.late_entry && y[2] < 0.0, "an entry cannot be negative"),
                (
                    2,
                    entry.is_some_and(|entry| entry > time || (entry == time && is_event)),
                    "a row must enter before its time",
                ),
                (
                    y.len() - 1,
                    self.intervals && (y[y.len() - 1] < 0.0 || y[y.len() - 1] > time),
                    "an interval starts between 0 and its row's time",
                ),
            ];
            if let Some((column, _, rule)) = faults.into_iter().find(|fault| fault.1) {
                return Err(Error::entry("y", (row, column), y[column], rule));
            }
        }
        Ok(())
    }
}
