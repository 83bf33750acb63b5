use core::fmt;

use crate::space::SceneError;

/// How far rounding may take a weight outside 0 to 1.
pub(super) const WEIGHT_ROUNDING: f32 = 1e-6;

/// Why a call on a rig was refused. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RigError {
    /// A joint's index is past the end of the slice that it points into.
    JointOutOfRange {
        /// The index.
        joint: usize,
        /// The length of the slice.
        count: usize,
    },
    /// Two slices that go together differ in length.
    LengthMismatch {
        /// The length that the other arguments call for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A given value, or the local that it calls for, is NaN or infinite.
    NonFinite,
    /// An axis is zero, or lies along the direction that it should rotate.
    InvalidAxis,
    /// The least angle is above the greatest, or a cone's angle is negative.
    InvalidLimits,
    /// The joints of a limb are not each below the one before, or a bone [inherits](crate::Inherit)
    /// too little to rotate rigidly with them.
    NotALimb,
    /// Two joints of a limb are at the same position.
    ZeroLengthBone,
    /// The hierarchy is at fault: a stale id, a sheared joint, a flattened parent, or a parent
    /// array with a cycle or an entry out of range.
    Scene(SceneError),
    /// A weight or a softness is negative, or the weight of an aim or IK is above 1. Or a mix leaves
    /// part of a joint with no weight, and has no pose to take it from.
    InvalidWeight,
    /// A layer inside [`PoseLayer::mean_over`](crate::rig::PoseLayer::mean_over) is additive, or goes over others.
    NestedLayer,
    /// A range of time ends before it starts.
    InvalidRange,
    /// A marked time is earlier than the one before it.
    UnsortedMarks {
        /// The first such mark.
        index: usize,
    },
    /// A clip was made for another skeleton than the one given, or than another clip of the same
    /// mix. If the counts are equal, the joints' parents or names differ.
    WrongSkeleton {
        /// The number of joints in the clip's skeleton.
        expected: usize,
        /// The number in the other.
        found: usize,
    },
    /// The clip's travel has been extracted already.
    AlreadyInPlace,
    /// Extracting a clip's travel would take over 2²³ keys, or its events' names take over 4 GB.
    TooLarge,
    /// No joint has the name.
    UnknownJoint,
    /// A clip's index is past the end of its [`ClipSet`](crate::rig::ClipSet), or above 65,534.
    ClipOutOfRange {
        /// The index.
        clip: usize,
        /// The number of clips that can be played.
        count: usize,
    },
    /// The set has no such layer, or the player has no room for it.
    LayerOutOfRange {
        /// The index.
        layer: usize,
        /// The number of layers.
        count: usize,
    },
    /// A fade or a step is negative, or a step or a seek spans more than 2⁴⁰ laps.
    InvalidTime,
    /// A blend has no clip, or more than nine.
    InvalidBlend,
    /// Two clips of a blend have marks, but not the same names in the same order round their loops.
    /// Or one has more than 255.
    MarksDiffer {
        /// The index of the later one in the set.
        clip: usize,
    },
    /// A speed is negative, or a blend was asked for a speed and none of its clips has any.
    InvalidSpeed,
    /// A level of detail has dropped a joint of the skin and all that are above it.
    NoKeptAncestor {
        /// Its index in the full skeleton.
        joint: usize,
    },
}

impl RigError {
    pub(super) fn check_length(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::LengthMismatch { expected, found }) }
    }

    pub(super) fn check_joint(joint: usize, count: usize) -> Result<(), Self> {
        if joint < count { Ok(()) } else { Err(Self::JointOutOfRange { joint, count }) }
    }

    pub(super) fn check_weight(weight: f32) -> Result<(), Self> {
        Self::check_finite(weight.is_finite())?;
        if (0.0..=1.0).contains(&weight) { Ok(()) } else { Err(Self::InvalidWeight) }
    }

    /// A weight within rounding of zero, such as `1.0 - 0.6 - 0.4`, counts as zero.
    pub(super) fn rounded_weight(weight: f32) -> Result<f32, Self> {
        Self::check_finite(weight.is_finite())?;
        if weight < -WEIGHT_ROUNDING {
            return Err(Self::InvalidWeight);
        }
        Ok(if weight > 0.0 { weight } else { 0.0 })
    }

    /// A weight from 0 to 1, with rounding forgiven at both ends.
    pub(super) fn unit_weight(weight: f32) -> Result<f32, Self> {
        match Self::rounded_weight(weight)? {
            weight if weight > 1.0 + WEIGHT_ROUNDING => Err(Self::InvalidWeight),
            weight => Ok(if weight > 1.0 { 1.0 } else { weight }),
        }
    }

    pub(super) fn check_finite(is_finite: bool) -> Result<(), Self> {
        if is_finite { Ok(()) } else { Err(Self::NonFinite) }
    }
}

impl From<SceneError> for RigError {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}

impl fmt::Display for RigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::JointOutOfRange { joint, count } => {
                write!(f, "there is no joint {joint} among {count}")
            }
            Self::LengthMismatch { expected, found } => {
                SceneError::LengthMismatch { expected, found }.fmt(f)
            }
            Self::NonFinite => SceneError::NonFinite.fmt(f),
            Self::InvalidAxis => {
                f.write_str("an axis is zero, or along the direction it should turn")
            }
            Self::InvalidLimits => f.write_str("no angle is within the limits"),
            Self::NotALimb => f.write_str(
                "the limb's joints are not each below the one before, \
                 or a bone inherits too little to rotate with them",
            ),
            Self::ZeroLengthBone => f.write_str("a bone of the limb has a length of zero"),
            Self::Scene(error) => error.fmt(f),
            Self::InvalidWeight => f.write_str(
                "a weight or a softness is negative, an aim or IK weight is above 1, \
                 or no layer has weight for part of a joint",
            ),
            Self::NestedLayer => {
                f.write_str("a layer within a mean is additive, or goes over others")
            }
            Self::InvalidRange => f.write_str("the range of time ends before it starts"),
            Self::UnsortedMarks { index } => {
                write!(f, "mark {index} is earlier than the one before it")
            }
            Self::WrongSkeleton { expected, found } if expected == found => f.write_str(
                "the clip is for another skeleton, whose joints have other parents or names",
            ),
            Self::WrongSkeleton { expected, found } => {
                write!(f, "the clip is for another skeleton, of {expected} joints and not {found}")
            }
            Self::AlreadyInPlace => f.write_str("the clip's travel has been extracted already"),
            Self::TooLarge => f.write_str("the clip would have too many keys or events"),
            Self::UnknownJoint => f.write_str("no joint has that name"),
            Self::ClipOutOfRange { clip, count } => {
                write!(f, "there is no clip {clip} among {count}")
            }
            Self::LayerOutOfRange { layer, count } => {
                write!(f, "there is no layer {layer} among {count}")
            }
            Self::InvalidTime => f.write_str("a time is negative, or spans too many laps"),
            Self::InvalidBlend => f.write_str("a blend takes from one to nine clips"),
            Self::MarksDiffer { clip } => {
                write!(f, "the marks of clip {clip} do not match those of the others in its blend")
            }
            Self::InvalidSpeed => f.write_str(
                "a clip's speed is negative, or no clip of the blend travels or was given a speed",
            ),
            Self::NoKeptAncestor { joint } => {
                write!(f, "the skin needs joint {joint}, but neither it nor any above it is kept")
            }
        }
    }
}

impl core::error::Error for RigError {}
