use core::fmt;

use crate::space::SceneError;

/// Why a chain or a robot refused a call. Nothing was changed.
///
/// A robot's joint has the index of the link that it carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChainError {
    /// A given value, or a result, is NaN or infinite.
    NonFinite,
    /// A joint's axis is zero.
    InvalidAxis {
        /// The joint at fault.
        joint: usize,
    },
    /// A joint's limits leave it no finite position, or its speed limit is negative.
    InvalidLimits {
        /// The joint at fault.
        joint: usize,
    },
    /// An origin has a scale other than one, and links are rigid.
    Scaled {
        /// The joint at fault, or the number of joints for the tool.
        joint: usize,
    },
    /// An origin's quaternion is all zeros, as in a message that was never filled in.
    ZeroRotation {
        /// The joint at fault, or the number of joints for the tool.
        joint: usize,
    },
    /// A link's parent does not come before it, or a link other than the first is a root.
    InvalidParent {
        /// The link at fault.
        link: usize,
    },
    /// A joint mimics one that is missing or fixed, or its leaders form a loop or are more than 16 deep.
    InvalidMimic {
        /// The joint at fault.
        joint: usize,
    },
    /// The robot has no link of this index.
    LinkOutOfRange {
        /// The index given.
        link: usize,
    },
    /// The robot has no link of this name.
    UnknownLink,
    /// No joint of this name has a position of its own.
    UnknownPosition,
    /// A [`FixedWorkspace`](super::FixedWorkspace) has room for fewer links or goals than the call needs.
    WorkspaceTooSmall {
        /// The robot's number of links.
        links: usize,
        /// The number of goals.
        goals: usize,
    },
    /// The time step is negative.
    NegativeTimeStep,
    /// The goal has a zero axis or quaternion, a mirrored or flat pose, or a negative tolerance.
    InvalidGoal,
    /// A slice does not have one item for each position, or for each link.
    LengthMismatch {
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A joint's node is not below that of the joint before, or it or a node between them does not
    /// have [`Inherit::All`](crate::Inherit::All).
    NotAChain {
        /// The joint at fault.
        joint: usize,
    },
    /// The scene refused a node.
    Scene(SceneError),
}

impl ChainError {
    pub(super) fn check_finite(is_finite: bool) -> Result<(), Self> {
        if is_finite { Ok(()) } else { Err(Self::NonFinite) }
    }

    pub(super) fn check_length(expected: usize, found: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::LengthMismatch { expected, found }) }
    }
}

impl From<SceneError> for ChainError {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}

impl fmt::Display for ChainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NonFinite => f.write_str("a value is NaN or infinite"),
            Self::InvalidAxis { joint } => write!(f, "the axis of joint {joint} is zero"),
            Self::InvalidLimits { joint } => {
                write!(f, "the limits of joint {joint} leave it no position or no speed")
            }
            Self::Scaled { joint } => write!(f, "link {joint} is scaled, and must be rigid"),
            Self::ZeroRotation { joint } => write!(f, "the quaternion of link {joint} is all zeros"),
            Self::InvalidParent { link } => {
                write!(f, "link {link} needs a parent that comes before it")
            }
            Self::InvalidMimic { joint } => {
                write!(f, "joint {joint} mimics no joint that moves by itself")
            }
            Self::LinkOutOfRange { link } => write!(f, "the robot has no link {link}"),
            Self::UnknownLink => f.write_str("no link has that name"),
            Self::UnknownPosition => f.write_str("no joint that moves by itself has that name"),
            Self::WorkspaceTooSmall { links, goals } => {
                write!(f, "the workspace needs room for {links} links and {goals} goals")
            }
            Self::NegativeTimeStep => f.write_str("the time step is negative"),
            Self::NotAChain { joint } => {
                write!(f, "the node of joint {joint} must be below the link before it, and inherit all of its world")
            }
            Self::InvalidGoal => f.write_str(
                "the goal has a zero axis or quaternion, a mirrored or flat pose, or a negative tolerance",
            ),
            Self::LengthMismatch { expected, found } => {
                write!(f, "a slice has {found} items, and needs {expected}")
            }
            Self::Scene(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for ChainError {}
