//! The words and runs of characters that a text is made of. Saved models depend on every rule here.

use unicode_normalization::UnicodeNormalization;

/// From here on a character says about as much as a word: Chinese, Japanese, Korean and emoji.
const FIRST_IDEOGRAPH: char = '\u{2e80}';

/// The text in lower case, without variants such as ligatures and full-width letters.
pub(super) fn folded(text: &str) -> String {
    if text.is_ascii() {
        text.to_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    }
}

/// Whether the character parts words. Beyond ASCII all but spaces and punctuation belong to one, marks included.
pub(super) fn is_separator(c: char) -> bool {
    match c {
        '\0'..='\u{bf}' => !c.is_ascii_alphanumeric(),
        '،' | '।' | '\u{2000}'..='\u{206f}' | '\u{3000}'..='\u{3003}' => true,
        '\u{3008}'..='\u{3011}' => true,
        _ => false,
    }
}

/// The hashes of each word and of its runs of 3 and 4 characters, or of 1 to 4 among ideographs, sorted and distinct.
pub(super) fn pieces(text: &str) -> Vec<u32> {
    let (mut found, mut padded) = (Vec::new(), Vec::new());
    let mut add = |piece: &[char]| found.push((hash(piece.iter().copied()) >> 32) as u32);
    for word in folded(text).split(is_separator).filter(|word| !word.is_empty()) {
        padded.clear();
        padded.extend(['#', ' '].into_iter().chain(word.chars()).chain([' ']));
        add(&padded);
        for run in (1..=4).flat_map(|length| padded[1..].windows(length)) {
            if run.len() >= 3 || run.iter().all(|&c| c >= FIRST_IDEOGRAPH) {
                add(run);
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// FNV-1a over code points, and then SplitMix64's finaliser, so that the high bits depend on the last character too.
pub(in crate::table) fn hash(text: impl Iterator<Item = char>) -> u64 {
    let mix = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    let hash = text.fold(0xcbf2_9ce4_8422_2325, mix);
    let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ (hash >> 31)
}
