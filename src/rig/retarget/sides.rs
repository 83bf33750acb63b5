//! Left and right in names, such as `LeftHand`, `hand.L`, `l_hand` and `LHand`.

use alloc::string::String;
use alloc::vec::Vec;

/// In pairs, the left first.
const WORDS: [&str; 10] = ["left", "right", "Left", "Right", "LEFT", "RIGHT", "l", "r", "L", "R"];

/// The pieces of a name, end to end: words, numbers, and what lies between them.
fn pieces(name: &str) -> Vec<&str> {
    let letters: Vec<(usize, char)> = name.char_indices().collect();
    let kind = |c: char| (c.is_alphabetic(), c.is_numeric());
    let starts_piece = |i: usize| {
        let (before, here) = (letters[i - 1].1, letters[i].1);
        let is_capitalised = letters.get(i + 1).is_some_and(|next| next.1.is_lowercase());
        kind(before) != kind(here)
            || (here.is_uppercase() && (before.is_lowercase() || is_capitalised))
    };
    let starts = (1..letters.len()).filter(|&i| starts_piece(i)).map(|i| letters[i].0);
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([name.len()]).collect();
    bounds.windows(2).map(|ends| &name[ends[0]..ends[1]]).collect()
}

/// The index in [`WORDS`] of the side that a piece begins with. A lone letter must be all of it.
fn side_word(piece: &str) -> Option<usize> {
    WORDS.iter().position(|&word| piece == word || (word.len() > 1 && piece.starts_with(word)))
}

/// 0 for left and 1 for right.
pub(super) fn side_of(name: &str) -> Option<usize> {
    pieces(name).into_iter().find_map(side_word).map(|word| word % 2)
}

pub(super) fn swapped(name: &str) -> String {
    let swap = |piece| match side_word(piece) {
        Some(word) => [WORDS[word ^ 1], &piece[WORDS[word].len()..]],
        None => [piece, ""],
    };
    pieces(name).into_iter().flat_map(swap).collect()
}
