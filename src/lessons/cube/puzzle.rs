//! The cube at rest, in whole numbers.

use core::array::from_fn;
use core::fmt::{self, Write};

use super::Move;
use crate::{Mat3, Vec3};

/// The number of cubies.
pub(super) const CUBIES: usize = 26;

/// A place or a direction whose coordinates are -1, 0 or 1.
type Cell = [i8; 3];

/// The middle of the 27 cells has no cubie.
pub(super) fn home(cubie: usize) -> Cell {
    let cell = (cubie + usize::from(cubie >= CUBIES / 2)) as i8;
    [cell % 3 - 1, cell / 9 - 1, cell / 3 % 3 - 1]
}

fn dot(a: Cell, b: Cell) -> i8 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

const INITIALS: &[u8; 6] = b"URFDLB";

/// A face, and so the colour of the stickers that start on it. It prints as its initial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// At +y.
    Up,
    /// At +x.
    Right,
    /// At -z.
    Front,
    /// At -y.
    Down,
    /// At -x.
    Left,
    /// At +z.
    Back,
}

impl Face {
    const ALL: [Self; 6] = [Self::Up, Self::Right, Self::Front, Self::Down, Self::Left, Self::Back];

    /// Outwards, then along a row and down a column of the unfolded cube.
    const fn frame(self) -> [Cell; 3] {
        match self {
            Self::Up => [[0, 1, 0], [1, 0, 0], [0, 0, -1]],
            Self::Right => [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
            Self::Front => [[0, 0, -1], [1, 0, 0], [0, -1, 0]],
            Self::Down => [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
            Self::Left => [[-1, 0, 0], [0, 0, -1], [0, -1, 0]],
            Self::Back => [[0, 0, 1], [-1, 0, 0], [0, -1, 0]],
        }
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(INITIALS[*self as usize].into())
    }
}

/// How every cubie is turned, with no move under way. It prints as its 54 facelets.
///
/// Two puzzles are equal when every cubie is turned alike, even a centre whose turn does not show.
///
/// ```
/// use kinetree::lessons::cube::{Move, Puzzle};
///
/// let mut puzzle = Puzzle::SOLVED;
/// for next in Move::parse_sequence("R M' L'") {
///     puzzle.apply(next?);
/// }
/// assert!(puzzle.is_solved());
/// assert!(puzzle.to_string().starts_with("FFFFFFFFFRRRRRRRRR"));
/// # Ok::<(), kinetree::lessons::cube::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    /// The rows of each cubie's rotation about the origin.
    rotations: [[Cell; 3]; CUBIES],
}

impl Puzzle {
    /// Every cubie at home.
    pub const SOLVED: Self = Self { rotations: [[[1, 0, 0], [0, 1, 0], [0, 0, 1]]; CUBIES] };

    /// Makes a move at once.
    pub fn apply(&mut self, next: Move) {
        let axis = next.layer().axis();
        let (from, to) = ((axis + 1) % 3, (axis + 2) % 3);
        for cubie in 0..CUBIES {
            if next.layer().holds(self.place(cubie)) {
                let rows = &mut self.rotations[cubie];
                for _ in 0..next.quarters().rem_euclid(4) {
                    (rows[from], rows[to]) = (rows[to].map(|entry| -entry), rows[from]);
                }
            }
        }
    }

    /// The colour of each sticker: the faces in the order U, R, F, D, L, B, and each row by row as
    /// it lies when the cube is unfolded, with U above F, D below it, and L, F, R, B side by side.
    pub fn facelets(&self) -> [Face; 54] {
        let mut facelets = [Face::Up; 54];
        for (cubie, colour) in (0..CUBIES * 6).map(|i| (i / 6, Face::ALL[i % 6])) {
            let [outwards, ..] = colour.frame();
            if dot(home(cubie), outwards) != 1 {
                continue;
            }
            let (place, facing) = (self.place(cubie), self.turn(cubie, outwards));
            for face in Face::ALL.into_iter().filter(|face| face.frame()[0] == facing) {
                let [_, along, down] = face.frame();
                let within = 4 + 3 * dot(place, down) + dot(place, along);
                facelets[9 * face as usize + within as usize] = colour;
            }
        }
        facelets
    }

    /// Whether each face has one colour, whichever way the cube is held.
    pub fn is_solved(&self) -> bool {
        self.facelets().chunks(9).all(|face| face.iter().all(|&colour| colour == face[0]))
    }

    pub(super) fn place(&self, cubie: usize) -> Cell {
        self.turn(cubie, home(cubie))
    }

    pub(super) fn rotation(&self, cubie: usize) -> Mat3 {
        let rows = self.rotations[cubie];
        let [x, y, z] = from_fn(|column| Vec3::from_array(rows.map(|row| row[column].into())));
        Mat3::from_cols(x, y, z)
    }

    fn turn(&self, cubie: usize, cell: Cell) -> Cell {
        self.rotations[cubie].map(|row| dot(row, cell))
    }
}

/// The stored form: for each cubie, the faces towards which its up and its right side are turned.
#[cfg(feature = "serde")]
impl Puzzle {
    pub(crate) fn letters(self) -> impl fmt::Display {
        struct Letters(Puzzle);

        impl fmt::Display for Letters {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (0..CUBIES * 2).try_for_each(|i| {
                    let facing = self.0.turn(i / 2, Face::ALL[i % 2].frame()[0]);
                    let mut faces = Face::ALL.iter().filter(|face| face.frame()[0] == facing);
                    faces.try_for_each(|face| face.fmt(f))
                })
            }
        }

        Letters(self)
    }

    pub(crate) fn from_letters(text: &str) -> Option<Self> {
        let letters: &[u8; CUBIES * 2] = text.as_bytes().try_into().ok()?;
        let outwards = |at: usize| {
            Some(Face::ALL[INITIALS.iter().position(|&initial| initial == letters[at])?].frame()[0])
        };
        let mut puzzle = Self::SOLVED;
        for cubie in 0..CUBIES {
            let (y, x) = (outwards(2 * cubie)?, outwards(2 * cubie + 1)?);
            let z = |i: usize| x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3];
            puzzle.rotations[cubie] = from_fn(|i| [x[i], y[i], z(i)]);
            if dot(x, y) != 0 || (0..cubie).any(|other| puzzle.place(other) == puzzle.place(cubie))
            {
                return None;
            }
        }
        Some(puzzle)
    }
}

impl Default for Puzzle {
    fn default() -> Self {
        Self::SOLVED
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facelets().iter().try_for_each(|face| face.fmt(f))
    }
}
