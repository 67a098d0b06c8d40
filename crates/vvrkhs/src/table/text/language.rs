//! Tells names and remarks from identifiers, by whether their letters recur in runs more often than by chance.

use std::collections::{HashMap, HashSet};

use super::pieces::{folded, is_separator};

/// So many texts, and so many characters of each, are enough to tell.
const MOST_TEXTS: usize = 2000;
const MOST_CHARACTERS: usize = 200;
/// A word in this share of the texts is their template, as in `order-17`, and tells none from another.
const TEMPLATE_SHARE: f64 = 0.9;
/// Among random letters next to no text has a telling run, and in a language most do.
const LEAST_TELLING_SHARE: f64 = 0.25;
const RUN_LENGTHS: [usize; 3] = [2, 3, 4];

type Word = Vec<char>;

/// Whether these distinct texts share words or parts of words.
pub(in crate::table) fn is_language(texts: &[&str]) -> bool {
    let texts = words(&texts[..texts.len().min(MOST_TEXTS)]);
    let all_words = || texts.iter().flatten();
    let letters = counts(all_words().flatten());
    let total = letters.values().sum::<usize>() as f64;
    let mut telling = HashSet::new();
    for length in RUN_LENGTHS {
        let runs = counts(all_words().flat_map(|word| word.windows(length)));
        let places = runs.values().sum::<usize>() as f64;
        for (run, count) in runs {
            // A run tells if its count is so far in the Poisson tail that none of the 1/p runs like it should be there.
            let chance: f64 = run.iter().map(|letter| letters[letter] as f64 / total).product();
            let (count, expected) = (count as f64, places * chance);
            let surprise = count * (count / expected).ln() - count + expected;
            if count > expected && surprise > -chance.ln() {
                telling.insert(run);
            }
        }
    }
    let tells = |word: &Word| {
        RUN_LENGTHS.iter().flat_map(|&length| word.windows(length)).any(|run| telling.contains(run))
    };
    let told = texts.iter().filter(|words| words.iter().any(tells)).count();
    told > 0 && told as f64 >= LEAST_TELLING_SHARE * texts.len() as f64
}

/// Each text's distinct runs of letters, less the start and the words that the texts have in common.
fn words(texts: &[&str]) -> Vec<HashSet<Word>> {
    let start = |text: &&str| Vec::from_iter(folded(text).chars().take(MOST_CHARACTERS));
    let texts = Vec::from_iter(texts.iter().map(start));
    let shared = |text: &Word| text.iter().zip(&texts[0]).take_while(|(a, b)| a == b).count();
    let prefix = texts.iter().map(shared).min().unwrap_or(0);
    let split = |text: &Word| {
        let words = text[prefix..].split(|&c| is_separator(c) || c.is_numeric());
        HashSet::from_iter(words.map(Word::from))
    };
    let mut texts: Vec<HashSet<Word>> = texts.iter().map(split).collect();
    let (found, most) =
        (counts(texts.iter().flatten().cloned()), TEMPLATE_SHARE * texts.len() as f64);
    texts.iter_mut().for_each(|words| words.retain(|word| (found[word] as f64) < most));
    texts
}

fn counts<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
