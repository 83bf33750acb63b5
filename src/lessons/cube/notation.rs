//! Standard notation, read and written.

use core::fmt::{self, Write};
use core::iter::{self, Peekable, Zip};
use core::ops::RangeFrom;
use core::str::{Chars, FromStr};

use super::{Layer, Move, Turn};

/// Why a text is not cube notation. A column counts characters from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NotationError {
    /// A character that neither starts a move nor belongs to the one before it.
    Unexpected {
        /// The character.
        found: char,
        /// Where it is.
        column: usize,
    },
    /// A move of two layers, such as `r` or `Rw`.
    WideMove {
        /// Where it starts.
        column: usize,
    },
    /// The text should be one move, and has none or several.
    NotOneMove,
}

impl fmt::Display for NotationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unexpected { found, column } => write!(
                f,
                "unexpected {found:?} at column {column}: a move is one of U R M L E D F S B x y z, alone or with ' or 2"
            ),
            Self::WideMove { column } => write!(
                f,
                "wide move at column {column}: write a face in upper case, and a wide move as a face and a slice, as in R M'"
            ),
            Self::NotOneMove => f.write_str("expected exactly one move"),
        }
    }
}

impl core::error::Error for NotationError {}

impl Move {
    /// The moves of a text such as `R U' F2`. It ends after the first error.
    ///
    /// Spaces, commas and brackets are optional, the apostrophe may be curly or a prime, and `x`,
    /// `y` and `z` may be in either case. A face in lower case means a wide move, which is refused,
    /// and so is a count or an apostrophe after a bracket. A `2` that stands apart from its own move
    /// and touches the next, as in `U 2R`, could be a layer prefix, and is refused too.
    pub fn parse_sequence(
        text: &str,
    ) -> impl Iterator<Item = Result<Self, NotationError>> + Clone + use<'_> {
        let mut reader = Some(Reader(text.chars().zip(1..).peekable()));
        iter::from_fn(move || {
            let item = reader.as_mut()?.next_move()?;
            reader.take_if(|_| item.is_err());
            Some(item)
        })
    }

    /// Prints `moves` with a space between them.
    pub fn display_sequence(moves: &[Self]) -> impl fmt::Display + use<'_> {
        Sequence(moves)
    }
}

#[derive(Clone)]
struct Reader<'a>(Peekable<Zip<Chars<'a>, RangeFrom<usize>>>);

impl Reader<'_> {
    fn next_move(&mut self) -> Option<Result<Move, NotationError>> {
        while self.take(",()\u{feff}") {}
        let (found, column) = self.0.next()?;
        let layer = Layer::ALL
            .iter()
            .find(|layer| [found, found.to_ascii_lowercase()].contains(&layer.letter()));
        if "urldfb".contains(found) || ("URLDFB".contains(found) && self.take("w")) {
            return Some(Err(NotationError::WideMove { column }));
        }
        Some(match layer {
            Some(&layer) => Ok(Move::new(layer, self.turn(column))),
            None => Err(NotationError::Unexpected { found, column }),
        })
    }

    /// The suffix of the letter at `column`. `2'` and `'2` are half turns too.
    fn turn(&mut self, column: usize) -> Turn {
        const PRIMES: &str = "'’‘′´`ʼ";
        let prime = self.take_at(PRIMES);
        let is_reversed = prime.is_some();
        if self.is_at_prefix(prime.unwrap_or(column)) || !self.take("2") {
            return if is_reversed { Turn::Counterclockwise } else { Turn::Clockwise };
        }
        if !is_reversed {
            self.take(PRIMES);
        }
        Turn::Half
    }

    /// Whether a `2` comes next that stands apart from the column `last`, and touches a move or a
    /// group after it.
    fn is_at_prefix(&self, last: usize) -> bool {
        let mut ahead = self.0.clone().skip_while(|(next, _)| next.is_whitespace());
        ahead.next().is_some_and(|(next, column)| next == '2' && column > last + 1)
            && ahead.next().is_some_and(|(next, _)| next.is_ascii_alphabetic() || next == '(')
    }

    fn take(&mut self, choices: &str) -> bool {
        self.take_at(choices).is_some()
    }

    /// Skips white space, and takes the next character if it is one of `choices`. Gives its column.
    fn take_at(&mut self, choices: &str) -> Option<usize> {
        while self.0.next_if(|(next, _)| next.is_whitespace()).is_some() {}
        self.0.next_if(|&(next, _)| choices.contains(next)).map(|(_, column)| column)
    }
}

impl FromStr for Move {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let mut moves = Self::parse_sequence(text);
        match (moves.next().transpose()?, moves.next().transpose()?) {
            (Some(only), None) => Ok(only),
            _ => Err(NotationError::NotOneMove),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.layer().letter())?;
        f.write_str(match self.turn() {
            Turn::Clockwise => "",
            Turn::Counterclockwise => "'",
            Turn::Half => "2",
        })
    }
}

struct Sequence<'a>(&'a [Move]);

impl fmt::Display for Sequence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gaps = iter::once("").chain(iter::repeat(" "));
        gaps.zip(self.0).try_for_each(|(gap, next)| write!(f, "{gap}{next}"))
    }
}
