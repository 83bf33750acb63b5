//! Why a sample is refused, or a look-up has no answer.

use core::fmt;

use crate::space::{NodeId, SceneError};

/// Why a [`History`](crate::motion::History) refused a sample, or has none for a time. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HistoryError {
    /// The sample is NaN or infinite, or what lies between two samples overflows.
    NonFinite,
    /// The sample's quaternion is all zeros, as in a message that was never filled in.
    ZeroRotation,
    /// The storage has a length of zero.
    NoStorage,
    /// There are no samples.
    Empty,
    /// The time is before the oldest sample.
    TooEarly {
        /// By how much.
        nanoseconds: u64,
    },
    /// The time is after the newest sample.
    #[doc(alias = "ExtrapolationException")]
    TooLate {
        /// By how much.
        nanoseconds: u64,
    },
    /// A velocity was asked of a sample that carries none, and is the only one under its parent so far.
    NoVelocity,
    /// The sample names its parent and those in the history do not, or the other way round.
    MixedParents,
    /// The sample is late, and the link had another parent at its stamp than it has now. Say which
    /// is meant, with [`with_parent`](crate::motion::HistorySample::with_parent).
    AmbiguousParent,
    /// Every history of the store belongs to another node of the scene.
    StoreFull,
}

impl HistoryError {
    pub(super) fn at(self, node: NodeId) -> LookupError {
        LookupError::History { node, error: self }
    }
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut missed = |gap: u64, side: &str| {
            let (seconds, rest) = (gap / 1_000_000_000, gap % 1_000_000_000);
            write!(f, "the time is {seconds}.{rest:09} s {side} sample")
        };
        let message = match *self {
            Self::TooEarly { nanoseconds } => return missed(nanoseconds, "before the oldest"),
            Self::TooLate { nanoseconds } => return missed(nanoseconds, "after the newest"),
            Self::NonFinite => "the sample is NaN or infinite",
            Self::ZeroRotation => "the sample's quaternion is all zeros",
            Self::NoStorage => "the history's storage has a length of zero",
            Self::Empty => "the history has no samples",
            Self::NoVelocity => "a velocity needs a second sample under the same parent",
            Self::MixedParents => "either all of a history's samples name their parent, or none",
            Self::AmbiguousParent => {
                "the link had another parent at that stamp, so the sample must name its own"
            }
            Self::StoreFull => "the store has no history left for another link",
        };
        f.write_str(message)
    }
}

impl core::error::Error for HistoryError {}

/// Why a look-up in time has no answer, or a sample was not recorded. A link is named by its child node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "TransformException")]
pub enum LookupError {
    /// A link's history does not cover the time, or refused the sample.
    History {
        /// The link at fault.
        node: NodeId,
        /// Whether it is empty, or by how much the time misses it.
        error: HistoryError,
    },
    /// A link does not have [`Inherit::All`](crate::Inherit::All), so it depends on links above the common ancestor.
    PartialInheritance {
        /// The link at fault.
        node: NodeId,
    },
    /// The parent that a link had at that time is no longer in the scene.
    StaleParent {
        /// The link at fault.
        node: NodeId,
        /// Its parent then.
        parent: NodeId,
    },
    /// The parents that the links had at that time form a loop.
    Loop {
        /// A link in the loop.
        node: NodeId,
    },
    /// An error that the scene's own calls give too.
    Scene(SceneError),
}

impl From<SceneError> for LookupError {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::History { node, error } => write!(f, "node {node}: {error}"),
            Self::PartialInheritance { node } => {
                write!(f, "node {node} must inherit all of its parent's world for a lookup in time")
            }
            Self::StaleParent { node, parent } => {
                write!(
                    f,
                    "node {node} was then a child of {parent}, which is no longer in the scene"
                )
            }
            Self::Loop { node } => write!(f, "node {node} was its own ancestor at that time"),
            Self::Scene(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for LookupError {}
