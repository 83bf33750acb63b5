use core::fmt;

use super::NodeId;

/// Why the scene or the solver refused a call, which then changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SceneError {
    /// The node was removed, or never was in this scene.
    StaleId(NodeId),
    /// A node would be its own ancestor.
    Cycle,
    /// There is no room for another node: a fixed scene is full, or memory ran out.
    Full,
    /// A given value, or the local that it calls for, is NaN or infinite.
    NonFinite,
    /// The call needs the inverse of a node that a zero scale has flattened, or that is so nearly
    /// flat that rounding could hide it.
    SingularParent,
    /// The local transform is sheared, so it has no separate translation, rotation and scale.
    Sheared,
    /// Two slices that go together differ in length.
    LengthMismatch {
        /// The length that the other arguments call for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// An entry of a parent array points past its end.
    ParentOutOfRange {
        /// The entry at fault.
        index: usize,
    },
    /// The slice solver was given a node that does not come after its parent.
    ParentAfterChild {
        /// The entry at fault.
        index: usize,
    },
    /// Two nodes that must have the same parent do not.
    NotSiblings,
}

impl SceneError {
    pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::LengthMismatch { expected, found }) }
    }

    pub(crate) fn check_finite(is_finite: bool) -> Result<(), Self> {
        if is_finite { Ok(()) } else { Err(Self::NonFinite) }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleId(id) => write!(f, "node {id} is not in the scene"),
            Self::NotSiblings => f.write_str("the nodes have different parents"),
            Self::Cycle => f.write_str("a node would be its own ancestor"),
            Self::Full => f.write_str("the scene has no room for another node"),
            Self::NonFinite => f.write_str("a value is NaN or infinite"),
            Self::SingularParent => {
                f.write_str("the parent has a zero scale, so it has no inverse")
            }
            Self::Sheared => f.write_str("the local is sheared, so it has no separate parts"),
            Self::LengthMismatch { expected, found } => {
                write!(f, "a slice has {found} items where {expected} are needed")
            }
            Self::ParentOutOfRange { index } => {
                write!(f, "the parent of node {index} does not exist")
            }
            Self::ParentAfterChild { index } => {
                write!(f, "node {index} does not come after its parent")
            }
        }
    }
}

impl core::error::Error for SceneError {}
