use core::fmt;

/// Why keyframes cannot make a [`Track`](super::Track). Keys count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrackError {
    /// There are no keys.
    NoKeys,
    /// There is not one value for each time, or three in a cubic track.
    LengthMismatch {
        /// The first key that lacks its time or a value.
        key: usize,
        /// How many values the times call for.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// A time is infinite or NaN, or an f64 beyond the range of f32.
    NonFiniteTime {
        /// The first such key.
        key: usize,
    },
    /// A time is not later than the one before it.
    TimeNotIncreasing {
        /// The first such key.
        key: usize,
    },
    /// A value or a tangent is infinite or NaN.
    NonFiniteValue {
        /// The first such key.
        key: usize,
    },
    /// A cubic track of [`Rot2`](crate::Rot2), which cannot hold an angular velocity. Key an [`Angle`](crate::Angle).
    NoTangents,
}

impl fmt::Display for TrackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKeys => f.write_str("the track has no keys"),
            Self::LengthMismatch { key, expected, found } => {
                write!(f, "key {key} is incomplete: the times need {expected} values, not {found}")
            }
            Self::NonFiniteTime { key } => write!(f, "the time of key {key} is not finite in f32"),
            Self::TimeNotIncreasing { key } => {
                write!(f, "the time of key {key} is not later than the one before it")
            }
            Self::NonFiniteValue { key } => write!(f, "a value of key {key} is not finite"),
            Self::NoTangents => f.write_str("a Rot2 cannot hold a cubic tangent; key an Angle"),
        }
    }
}

impl core::error::Error for TrackError {}
