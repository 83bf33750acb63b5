//! The scene's columns, and whatever treats them all alike.

use core::fmt;

use super::births::Lineage;
use super::dirty::DirtyState;
use super::links::{ChildLinks, Links, OptionalSlot};
use super::locals::AffineTail;
use super::order::OrderState;
#[cfg(feature = "alloc")]
use super::storage::Growable;
use super::storage::{Array, Fixed, Resize, Storage};
use super::unreported::ReportState;
use crate::space::{DDim2, DDim3, Dim2, Dim3, Inherit, Local, NodeId, Space};

/// A 2D [`Scene`] that grows on the heap.
#[cfg(feature = "alloc")]
pub type Scene2 = Scene<Dim2, Growable>;
/// A 3D [`Scene`] that grows on the heap.
#[cfg(feature = "alloc")]
pub type Scene3 = Scene<Dim3, Growable>;
/// A 2D [`Scene`] of at most `N` nodes, with no heap.
pub type FixedScene2<const N: usize> = Scene<Dim2, Fixed<N>>;
/// A 3D [`Scene`] of at most `N` nodes, with no heap.
pub type FixedScene3<const N: usize> = Scene<Dim3, Fixed<N>>;

/// A 2D [`Scene`] in f64, for large worlds, that grows on the heap.
#[cfg(feature = "alloc")]
pub type DScene2 = Scene<DDim2, Growable>;
/// A 3D [`Scene`] in f64, for large worlds, that grows on the heap.
#[cfg(feature = "alloc")]
pub type DScene3 = Scene<DDim3, Growable>;
/// A 2D [`Scene`] in f64 of at most `N` nodes, with no heap.
pub type FixedDScene2<const N: usize> = Scene<DDim2, Fixed<N>>;
/// A 3D [`Scene`] in f64 of at most `N` nodes, with no heap.
pub type FixedDScene3<const N: usize> = Scene<DDim3, Fixed<N>>;

/// A scene graph: a hierarchy of nodes, each with a transform relative to its parent.
///
/// You set a node's *local transform* (its local), which is relative to its parent, and read its
/// *world transform* (its world), which is relative to the scene. Use it through `Scene2`, `Scene3`,
/// [`FixedScene2`] or [`FixedScene3`], or their f64 twins such as [`FixedDScene3`].
///
/// A read is never stale: [`solve`](Self::solve) only makes reads faster. A refused call returns
/// a [`SceneError`](crate::SceneError) and changes nothing, and any call with a removed id is refused with
/// [`StaleId`](crate::SceneError::StaleId).
///
/// ```
/// use kinetree::{Angle, FixedScene3, Keep, Quat, Transform3, Vec3};
///
/// let mut scene = FixedScene3::<8>::new();
/// let arm = scene.insert(None, Transform3::from_xyz(10.0, 0.0, 0.0))?;
/// let ball = scene.insert(Some(arm), Transform3::from_xyz(1.0, 0.0, 0.0))?;
///
/// scene.set_rotation(arm, Quat::from_rotation_z(Angle::QUARTER_TURN))?;
/// scene.reparent(ball, None, Keep::World)?;
/// scene.remove(arm)?;
/// assert!(scene.world(ball)?.translation().abs_diff_eq(Vec3::new(10.0, 1.0, 0.0), 1e-6));
/// # Ok::<(), kinetree::SceneError>(())
/// ```
#[doc(alias("SceneGraph", "hierarchy", "tree", "Object3D"))]
pub struct Scene<D: Space, S: Storage> {
    pub(in crate::scene) counters: Counters,
    pub(in crate::scene) lineage: Lineage,
    /// Each slot's local: a transform, or the first numbers of an affine.
    pub(in crate::scene) transforms: S::Array<D::Transform>,
    /// The rest of each affine local.
    pub(in crate::scene) tails: S::Array<AffineTail<D>>,
    /// Each slot's world as of the last solve, and the identity for a free slot.
    pub(in crate::scene) worlds: S::Array<D::Affine>,
    /// Each slot's parent.
    pub(in crate::scene) parents: S::Array<u32>,
    /// Each slot's first child and its siblings.
    pub(in crate::scene) child_links: S::Array<ChildLinks>,
    /// How often each slot has been taken and freed: odd while it holds a node.
    pub(in crate::scene) generations: S::Array<u32>,
    /// A list of the slots edited since the last solve.
    pub(in crate::scene) edits: S::Array<u32>,
    /// A list of the live slots, parents first.
    pub(in crate::scene) order: S::Array<u32>,
    /// Working space for one call at a time. A solve lists its slots here, and lends them to its result.
    pub(in crate::scene) scratch: S::Array<u32>,
    /// Which insertion each slot's node comes from; see [`births`](super::births).
    pub(in crate::scene) births: S::Array<u32>,
    /// A list of the slots that the change report has yet to look at.
    pub(in crate::scene) unreported: S::Array<u32>,
    /// The bits of [`flags`](super::flags) for each slot.
    pub(in crate::scene) flags: S::Array<u8>,
}

#[derive(Clone, Copy)]
pub(crate) struct Counters {
    /// How many slots are in use, by a node or free. The generation of any other is zero.
    pub used: u32,
    /// The generation from which a new slot starts: even, and past that of every slot given back.
    pub start: u32,
    pub live: u32,
    /// Slots whose generation ran out, and which are never used again.
    pub retired: u32,
    /// How many nodes take only a part of their parent's world.
    pub partial: u32,
    /// Names the last compaction. Nodes have the same ids wherever this is the same.
    pub layout: u32,
    pub first_root: OptionalSlot,
    pub first_free: OptionalSlot,
    pub dirty: DirtyState,
    pub order: OrderState,
    pub report: ReportState,
}

impl Counters {
    pub const EMPTY: Self = Self {
        used: 0,
        start: 0,
        live: 0,
        retired: 0,
        partial: 0,
        layout: 0,
        first_root: OptionalSlot::EMPTY,
        first_free: OptionalSlot::EMPTY,
        dirty: DirtyState::EMPTY,
        order: OrderState::EMPTY,
        report: ReportState::EMPTY,
    };

    pub fn links<'a>(&self, parents: &'a [u32], child_links: &'a [ChildLinks]) -> Links<'a> {
        Links { parents, child_links, first_root: self.first_root }
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// An empty scene. A fixed one in a `static` is all zeros, and so takes no flash. A growable one
    /// allocates on the first insertion.
    ///
    /// ```
    /// let fixed = kinetree::FixedScene3::<16>::new();
    /// assert_eq!((fixed.len(), fixed.capacity()), (0, 16));
    ///
    /// # #[cfg(feature = "alloc")] {
    /// let mut growable = kinetree::Scene3::new();
    /// growable.insert(None, kinetree::Transform3::IDENTITY)?;
    /// assert_eq!(growable.len(), 1);
    /// # }
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    pub const fn new() -> Self {
        Self::EMPTY
    }

    #[allow(clippy::declare_interior_mutable_const, reason = "each use is a new scene")]
    const EMPTY: Self = Self {
        counters: Counters::EMPTY,
        lineage: Lineage::new(),
        transforms: Array::EMPTY,
        tails: Array::EMPTY,
        worlds: Array::EMPTY,
        parents: Array::EMPTY,
        child_links: Array::EMPTY,
        generations: Array::EMPTY,
        edits: Array::EMPTY,
        order: Array::EMPTY,
        scratch: Array::EMPTY,
        births: Array::EMPTY,
        unreported: Array::EMPTY,
        flags: Array::EMPTY,
    };

    pub(in crate::scene) fn columns(&mut self) -> [&mut dyn Resize; 12] {
        [
            &mut self.transforms,
            &mut self.tails,
            &mut self.worlds,
            &mut self.parents,
            &mut self.child_links,
            &mut self.generations,
            &mut self.edits,
            &mut self.order,
            &mut self.scratch,
            &mut self.births,
            &mut self.unreported,
            &mut self.flags,
        ]
    }

    /// Each node's id, parent, local and inheritance, depth first: all that a user can observe.
    fn contents(&self) -> impl Iterator<Item = (NodeId, Option<NodeId>, Local<D>, Inherit)> {
        self.iter().map(|id| {
            (id, self.parent(id).unwrap_or(None), self.local_at(id.slot), self.inherit_at(id.slot))
        })
    }
}

impl<D: Space, S: Storage> Default for Scene<D, S> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Scenes are equal when they have the same ids in the same order, with the same parents,
/// locals and inheritance. Capacity, and whether either has been solved, do not count.
impl<D: Space, S: Storage, T: Storage> PartialEq<Scene<D, T>> for Scene<D, S> {
    fn eq(&self, other: &Scene<D, T>) -> bool {
        self.contents().eq(other.contents())
    }
}

/// Each node's id, parent, local and inheritance, depth first.
impl<D: Space, S: Storage> fmt::Debug for Scene<D, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.contents()).finish()
    }
}
