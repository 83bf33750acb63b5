use core::fmt;
use core::num::NonZeroU32;

/// A handle to a node of one scene, and of that scene's clones.
///
/// Once the node is removed, the id is refused for ever. An id does not record its scene. Given to
/// another, it is refused or names some node there; it never panics.
///
/// ```
/// use kinetree::{FixedScene3, SceneError, Transform3};
///
/// let mut scene = FixedScene3::<4>::new();
/// let mut names = [""; 4];
/// let old = scene.insert(None, Transform3::IDENTITY)?;
/// scene.remove(old)?;
/// let new = scene.insert(None, Transform3::IDENTITY)?;
/// names[new.index()] = "lamp";
/// assert_eq!(scene.world(old), Err(SceneError::StaleId(old)));
/// # Ok::<(), SceneError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
#[doc(alias = "Entity", alias = "handle")]
pub struct NodeId {
    pub(crate) slot: u32,
    // Odd: a slot's generation is even while it is free.
    pub(crate) generation: NonZeroU32,
}

/// Whether a slot of this generation holds a node.
#[inline]
pub(crate) fn is_live(generation: u32) -> bool {
    generation & 1 == 1
}

/// A number from outside as an index. Where `usize` has 16 bits, a cast could wrap it into range.
#[inline]
pub(crate) fn to_index(number: u32) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}

impl NodeId {
    /// Whether the node is still there, in a scene whose slots have these generations.
    #[inline]
    pub(crate) fn is_in(self, generations: &[u32]) -> bool {
        generations.get(self.index()) == Some(&self.generation.get())
    }

    #[inline]
    pub(crate) fn new(slot: u32, generation: u32) -> Self {
        Self { slot, generation: NonZeroU32::MIN | generation }
    }

    /// A small number for your own tables of names or meshes. It is below the scene's capacity and
    /// stays the same until the node is removed or the scene compacted; a later node may take it over.
    #[inline]
    pub const fn index(self) -> usize {
        self.slot as usize
    }
}

/// The index and how often it was used before, as in `3v0`.
impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation.get() / 2)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NodeId({self})")
    }
}
