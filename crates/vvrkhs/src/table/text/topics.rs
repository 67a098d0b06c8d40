//! What is learned of a column's texts, and each text's numbers under it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use vvrkhs_kernels::Error;
use vvrkhs_kernels::internal::{check, linalg, stats};

use super::axes::{SparseRow, sparse_axes};
use super::pieces::pieces;

/// Only the commonest pieces are kept. With half or twice as many, real tables were predicted less well.
const MOST_PIECES: usize = 2048;
/// More topics gain little, and each costs as much as a column of numbers.
const MOST_TOPICS: usize = 48;
/// Those of all a table's columns, which leaves room for the others among the 128 that get main effects.
const MOST_TOPICS_IN_ALL: usize = 96;
/// Few texts support few topics: so many times the root of their number.
const TOPICS_PER_ROOT: f64 = 1.5;
/// A score shrinks towards 0 by so many deviations, so that texts which lack a topic agree on it.
const THRESHOLD: f64 = 0.5;
/// Scores are rounded to so many steps a deviation, so that a model file holds each in two bytes.
const STEPS: f64 = 32.0;
/// An inverse document frequency is kept in so many steps a unit.
const WEIGHT_STEPS: f64 = 16.0;

/// How many topics each of a table's columns of text may have.
pub(in crate::table) fn most_topics(columns: usize) -> usize {
    (MOST_TOPICS_IN_ALL / columns.max(1)).clamp(1, MOST_TOPICS)
}

/// The words and parts of words that tend to occur together in a column. It knows them only by their hashes.
#[derive(Clone, Debug, PartialEq)]
pub struct Topics {
    /// The hash of each piece, in rising order, and its weight.
    pub(in crate::table) pieces: Arc<[(u32, u8)]>,
    /// For each piece, its part in each topic.
    pub(in crate::table) loadings: Arc<[i8]>,
    /// For each topic, one over the deviation of its scores in training.
    pub(in crate::table) scales: Vec<f64>,
}

impl Topics {
    /// Up to `most` topics of these distinct texts. There are none if the texts share no piece.
    pub(in crate::table) fn learn(texts: &[&str], most: usize) -> Result<Self, Error> {
        let texts = Vec::from_iter(texts.iter().map(|text| pieces(text)));
        let mut topics =
            Self { pieces: vocabulary(&texts).into(), loadings: [].into(), scales: Vec::new() };
        let width = topics.pieces.len();
        if width == 0 {
            return Ok(topics);
        }
        let count = most.min((TOPICS_PER_ROOT * (texts.len() as f64).sqrt()) as usize);
        let rows = Vec::from_iter(texts.iter().map(|pieces| topics.vector(pieces)));
        let (mut kept, ones) = (Vec::new(), vec![1.0; rows.len()]);
        for mut axis in sparse_axes(&rows, width, count)? {
            let extreme = axis.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
            linalg::scale(&mut axis, f64::from(i8::MAX) / extreme.unwrap_or(1.0));
            let axis = Vec::from_iter(axis.into_iter().map(|entry| entry.round() as i8));
            let score = |row: &SparseRow| row.iter().map(|&(j, x)| x * f64::from(axis[j])).sum();
            let deviation = stats::moments(&Vec::from_iter(rows.iter().map(score)), &ones).1;
            // Less than a step of the loadings is rounding.
            if deviation > 1.0 {
                topics.scales.push(1.0 / deviation);
                kept.push(axis);
            }
        }
        topics.loadings = (0..width).flat_map(|j| kept.iter().map(move |axis| axis[j])).collect();
        Ok(topics)
    }

    /// The number of topics.
    pub fn count(&self) -> usize {
        self.scales.len()
    }

    /// Writes how strongly the text has each topic. One that shares nothing with the training texts has none.
    pub(in crate::table) fn score(&self, text: &str, scores: &mut [f64]) {
        scores.fill(0.0);
        for (piece, value) in self.vector(&pieces(text)) {
            let loadings = &self.loadings[piece * scores.len()..][..scores.len()];
            scores.iter_mut().zip(loadings).for_each(|(sum, &x)| *sum += value * f64::from(x));
        }
        for (score, scale) in scores.iter_mut().zip(&self.scales) {
            let standard = *score * scale;
            let shrunk = standard - standard.clamp(-THRESHOLD, THRESHOLD);
            *score = (shrunk * STEPS).round() / STEPS + 0.0;
        }
    }

    /// Whether any of its pieces is known.
    pub(in crate::table) fn knows(&self, text: &str) -> bool {
        !self.vector(&pieces(text)).is_empty()
    }

    /// The weights of the pieces that are known, scaled to length 1.
    fn vector(&self, pieces: &[u32]) -> SparseRow {
        let known = |hash: &u32| {
            let index = self.pieces.binary_search_by_key(hash, |piece| piece.0).ok()?;
            Some((index, f64::from(self.pieces[index].1)))
        };
        let mut row = Vec::from_iter(pieces.iter().filter_map(known));
        let length = row.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
        row.iter_mut().for_each(|(_, weight)| *weight /= length);
        row
    }

    pub(in crate::table) fn validate(&self) -> Result<(), Error> {
        let is_sound = self.pieces.is_sorted_by(|a, b| a.0 < b.0)
            && self.pieces.iter().all(|&(_, weight)| weight > 0)
            && self.pieces.len().checked_mul(self.count()) == Some(self.loadings.len())
            && self.scales.iter().all(|scale| (0.0..=1.0).contains(scale));
        check::count("the number of topics", self.count(), 1, MOST_TOPICS)?;
        let rule = "their pieces, loadings and scales must fit each other";
        check::require(is_sound, "the number of topics", self.count(), rule)
    }
}

/// The commonest of the pieces that two or more texts have, each with the weight 1 + ln((1 + texts) / (1 + those with it)).
fn vocabulary(texts: &[Vec<u32>]) -> Vec<(u32, u8)> {
    let mut counts: HashMap<u32, usize> = HashMap::new();
    texts.iter().flatten().for_each(|&piece| *counts.entry(piece).or_default() += 1);
    let mut shared = Vec::from_iter(counts.into_iter().filter(|&(_, count)| count >= 2));
    shared.sort_unstable_by_key(|&(piece, count)| (Reverse(count), piece));
    shared.truncate(MOST_PIECES);
    shared.sort_unstable();
    let weight = |count: usize| 1.0 + ((1 + texts.len()) as f64 / (1 + count) as f64).ln();
    let weighted = |(piece, count)| (piece, (WEIGHT_STEPS * weight(count)).round() as u8);
    shared.into_iter().map(weighted).collect()
}
