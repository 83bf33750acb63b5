use core::fmt;

/// Why a [`Curve`](super::Curve) cannot make a [`Path`](super::Path).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathError {
    /// There are fewer than two points.
    TooFewPoints,
    /// A Bézier curve does not have 3n + 1 points, or 3n if it is closed.
    IncompleteBezier {
        /// How many it has.
        points: usize,
    },
    /// A point is infinite or NaN.
    NonFinitePoint {
        /// The index of the first such point.
        point: usize,
    },
    /// The direction for up is zero, infinite or NaN.
    InvalidUp,
    /// All the points are the same, so the path has no direction.
    ZeroLength,
    /// The table has too few stations.
    TableTooSmall {
        /// How many this curve needs.
        needed: usize,
    },
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewPoints => f.write_str("a path needs at least two points"),
            Self::IncompleteBezier { points } => {
                write!(f, "a Bézier path needs 3n + 1 points, or 3n if closed, not {points}")
            }
            Self::NonFinitePoint { point } => write!(f, "point {point} of the path is not finite"),
            Self::InvalidUp => f.write_str("the path's up direction is zero or not finite"),
            Self::ZeroLength => f.write_str("the path has a length of zero"),
            Self::TableTooSmall { needed } => {
                write!(f, "the path needs a table of {needed} stations")
            }
        }
    }
}

impl core::error::Error for PathError {}
