//! Some of a column's distinct texts, the same ones however the rows are ordered or divided.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::table::text::hash;

/// Topics are learned from so many texts, and from so many bytes of each.
const MOST_TEXTS: usize = 8192;
const MOST_BYTES: usize = 2000;

/// The texts with the least hashes, which are a uniform sample.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Excerpts {
    by_hash: BTreeMap<u64, String>,
    /// The length of all the cells, sampled or not.
    pub(super) bytes: usize,
}

impl Excerpts {
    /// Takes a text that so many rows have.
    pub(super) fn add(&mut self, text: &str, rows: usize) {
        self.bytes += text.len() * rows;
        let end =
            (0..=text.len().min(MOST_BYTES)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        self.offer(hash(text[..end].chars()), &text[..end]);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.bytes += other.bytes;
        other.by_hash.iter().for_each(|(&hash, text)| self.offer(hash, text));
    }

    fn offer(&mut self, hash: u64, text: &str) {
        let is_full = self.by_hash.len() == MOST_TEXTS;
        if is_full && self.by_hash.last_key_value().is_some_and(|(&last, _)| hash > last) {
            return;
        }
        self.by_hash.insert(hash, text.into());
        if self.by_hash.len() > MOST_TEXTS {
            self.by_hash.pop_last();
        }
    }

    pub(super) fn texts(&self) -> Vec<&str> {
        self.by_hash.values().map(String::as_str).collect()
    }
}
