use core::fmt;

use crate::rig::RigError;

/// Why a clip could not be packed, or why bytes are not a [`PackedClip`](super::PackedClip).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PackError {
    /// The tolerance is not a finite number above zero.
    InvalidTolerance,
    /// The tolerance is too fine for f32 at this skeleton's size: rounding alone uses it up, or nearly.
    #[non_exhaustive]
    ToleranceNotMet {
        /// The joint that strays furthest.
        joint: usize,
        /// When it does.
        time: f64,
        /// How far it strays.
        distance: f64,
    },
    /// A joint moves further than the tolerance allows between two adjacent f32 times, where no key can go.
    #[non_exhaustive]
    TooFast {
        /// The joint that strays furthest.
        joint: usize,
        /// When it does.
        time: f64,
        /// How far it strays.
        distance: f64,
    },
    /// The clip needs more than 2²³ keys in one channel, or 2²⁶ in all.
    TooLarge,
    /// The clip does not fit the skeleton, or cannot be sampled.
    Rig(RigError),
    /// The bytes do not begin as a packed clip does.
    NotAPackedClip,
    /// The bytes are in this version of the format, which this release does not know.
    UnknownVersion(u16),
    /// The bytes hold a 2D clip where a 3D one was asked for, or the reverse.
    WrongSpace,
    /// The bytes were cut short, added to or changed.
    Damaged,
}

impl From<RigError> for PackError {
    fn from(error: RigError) -> Self {
        Self::Rig(error)
    }
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidTolerance => f.write_str("the tolerance must be finite and above zero"),
            Self::ToleranceNotMet { joint, time, distance } => write!(
                f,
                "the tolerance is too fine for f32 at this size: rounding puts joint {joint} {distance:.1e} off at time {time}"
            ),
            Self::TooFast { joint, time, distance } => write!(
                f,
                "the clip moves too fast for f32 times: joint {joint} is {distance:.1e} off at time {time}"
            ),
            Self::TooLarge => {
                f.write_str("the clip needs more than 2^23 keys in a channel, or 2^26 in all")
            }
            Self::Rig(error) => error.fmt(f),
            Self::NotAPackedClip => f.write_str("the bytes are not a packed clip"),
            Self::UnknownVersion(version) => {
                write!(
                    f,
                    "the packed clip has format version {version}, which this release cannot read"
                )
            }
            Self::WrongSpace => f.write_str("the packed clip has another number of dimensions"),
            Self::Damaged => f.write_str("the packed clip was cut short, added to or changed"),
        }
    }
}

impl core::error::Error for PackError {}
