//! How nodes enter and leave a scene, and the slots that hold them.

use super::dirty::DirtyState;
use super::flags::{self, AFFINE, EDITED, INHERIT, MISPLACED, REBORN};
use super::links::{ChildLinks, Links, LinksMut, NONE, OptionalSlot};
use super::locals::{StoredLocals, store_local};
use super::order::OrderState;
#[cfg(feature = "alloc")]
use crate::scene::Growable;
use crate::scene::{Scene, Storage};
use crate::solver::batch::Locals;
use crate::space::{Blank, Inherit, Local, NodeId, SceneError, Space, is_live};

/// A slot of a later generation is not given back, since every new slot would inherit its wear.
pub(crate) const LATEST_START: u32 = 1 << 31;

#[cfg(feature = "alloc")]
impl<D: Space> Scene<D, Growable> {
    /// An empty scene with room for `capacity` nodes, if that much memory is to be had.
    /// [`reserve`](Self::reserve) says when it is not.
    pub fn with_capacity(capacity: usize) -> Self {
        let mut scene = Self::new();
        scene.reserve(capacity).map_or_else(|_| Self::new(), |()| scene)
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.counters.live as usize
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many nodes fit without allocating. Every [`NodeId::index`] is below it.
    pub fn capacity(&self) -> usize {
        self.generations.len()
    }

    /// Makes sure that `additional` more nodes can be inserted without failing or allocating.
    ///
    /// # Errors
    /// [`SceneError::Full`] if they cannot.
    pub fn reserve(&mut self, additional: usize) -> Result<(), SceneError> {
        let needed = (self.len() + self.counters.retired as usize).saturating_add(additional);
        if needed <= self.capacity() {
            return Ok(());
        }
        // Growing by a seventh keeps insertion amortised O(1), and a 3D node within 160 bytes.
        let roomy = self.capacity() + self.capacity() / 7;
        self.grow_to(needed.max(roomy)).or_else(|_| self.grow_to(needed))
    }

    /// Whether `id` names a node of this scene.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        id.is_in(&self.generations)
    }

    /// The id of the node that has this [index](NodeId::index) now, if any.
    pub fn id_at(&self, index: usize) -> Option<NodeId> {
        let generation = *self.generations.get(index)?;
        is_live(generation).then(|| NodeId::new(index as u32, generation))
    }

    /// Adds a node as the last child of `parent`, or as the last root. `local` is its local
    /// transform, relative to the parent, and may be an affine.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let table = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let cup = scene.insert(Some(table), Transform3::from_xyz(0.0, 1.0, 0.0))?;
    /// assert_eq!(scene.world(cup)?.translation(), Vec3::new(5.0, 1.0, 0.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::Full`].
    #[doc(alias("add", "add_child", "spawn"))]
    pub fn insert(
        &mut self,
        parent: Option<NodeId>,
        local: impl Into<Local<D>>,
    ) -> Result<NodeId, SceneError> {
        let parent = self.slot_or_none(parent)?;
        let local = local.into();
        SceneError::check_finite(local.is_finite())?;
        self.reserve(1)?;
        let slot = self.claim_slot();
        self.links_mut().attach(slot, parent);
        self.store(slot, local);
        Ok(self.id(slot))
    }

    /// Removes a node and everything below it, and says how many nodes that was.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let table = scene.insert(None, Transform3::IDENTITY)?;
    /// let cup = scene.insert(Some(table), Transform3::IDENTITY)?;
    /// assert_eq!(scene.remove(table)?, 2);
    /// assert!(!scene.contains(cup));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "Destroy", alias = "despawn")]
    pub fn remove(&mut self, id: NodeId) -> Result<usize, SceneError> {
        let top = self.slot(id)?;
        let before = self.len();
        self.links_mut().detach(top);
        // Last leaf first, so that the slots are handed out again in their old order.
        let mut slot = top;
        loop {
            let child = self.links().last_child(slot);
            if child != NONE {
                slot = child;
            } else if slot == top {
                self.release_slot(top);
                return Ok(before - self.len());
            } else {
                let parent = self.links().parent(slot);
                self.links_mut().detach(slot);
                self.release_slot(slot);
                slot = parent;
            }
        }
    }

    /// Removes every node and keeps the memory. Old ids stay refused.
    pub fn clear(&mut self) {
        (self.counters.first_root, self.counters.first_free) =
            (OptionalSlot::EMPTY, OptionalSlot::EMPTY);
        for slot in (0..self.counters.used).rev() {
            match self.generations[slot as usize] {
                0 => {}
                generation if is_live(generation) => self.release_slot(slot),
                _ => self.push_free(slot),
            }
        }
        self.flags[..self.counters.used as usize]
            .iter_mut()
            .for_each(|flags| *flags &= !(EDITED | MISPLACED));
        self.counters.order = OrderState::EMPTY;
        self.counters.dirty = DirtyState::EMPTY;
    }

    pub(in crate::scene) fn grow_to(&mut self, slots: usize) -> Result<(), SceneError> {
        if slots <= self.capacity() {
            return Ok(());
        }
        if !S::CAN_GROW || slots >= NONE as usize {
            return Err(SceneError::Full);
        }
        if !self.columns().iter_mut().all(|column| column.try_reserve(slots)) {
            self.shrink_to(self.capacity());
            return Err(SceneError::Full);
        }
        self.columns().iter_mut().for_each(|column| column.set_length(slots));
        Ok(())
    }

    /// Gives back the memory past `slots`, none of which may be in use.
    pub(in crate::scene) fn shrink_to(&mut self, slots: usize) {
        if S::CAN_GROW {
            self.columns().iter_mut().for_each(|column| column.set_length(slots));
        }
    }

    /// Takes a slot, for which there must be room, and leaves it unattached.
    pub(in crate::scene) fn claim_slot(&mut self) -> u32 {
        let slot = match self.counters.first_free.get() {
            NONE => {
                self.generations[self.counters.used as usize] = self.counters.start;
                self.counters.used += 1;
                self.counters.used - 1
            }
            free => {
                self.counters.first_free.set(self.child_links[free as usize].next);
                free
            }
        };
        self.child_links[slot as usize] = ChildLinks::BLANK;
        self.generations[slot as usize] += 1;
        self.births[slot as usize] = self.lineage.next_birth();
        self.flags[slot as usize] |= REBORN;
        self.counters.order.insert(&mut self.flags[slot as usize], &mut self.order, slot);
        self.counters.live += 1;
        slot
    }

    fn release_slot(&mut self, slot: u32) {
        self.worlds[slot as usize] = *D::IDENTITY;
        self.store_inherit(slot, Inherit::All);
        self.flags[slot as usize] &= !AFFINE;
        self.mark_unreported(slot);
        self.counters.live -= 1;
        self.counters.order.remove(&mut self.flags[slot as usize]);
        let generation = self.generations[slot as usize].wrapping_add(1);
        self.generations[slot as usize] = generation;
        if generation == 0 {
            self.counters.retired += 1;
        } else {
            self.push_free(slot);
        }
    }

    pub(in crate::scene) fn push_free(&mut self, slot: u32) {
        self.child_links[slot as usize].next = self.counters.first_free.get();
        self.counters.first_free.set(slot);
    }

    #[inline(always)]
    pub(in crate::scene) fn store(&mut self, slot: u32, local: Local<D>) {
        let kind =
            store_local(&mut self.transforms[slot as usize], &mut self.tails[slot as usize], local);
        self.counters.dirty.mark(&mut self.flags, &mut self.edits, slot, kind);
    }

    #[inline]
    pub(in crate::scene) fn locals(&self) -> StoredLocals<'_, D> {
        StoredLocals { transforms: &self.transforms, tails: &self.tails, flags: &self.flags }
    }

    #[inline]
    pub(in crate::scene) fn local_at(&self, slot: u32) -> Local<D> {
        self.locals().local(slot as usize)
    }

    #[inline]
    pub(in crate::scene) fn inherit_at(&self, slot: u32) -> Inherit {
        flags::inherit_of(self.flags[slot as usize])
    }

    /// Does not mark the slot as edited.
    #[inline]
    pub(in crate::scene) fn store_inherit(&mut self, slot: u32, inherit: Inherit) {
        let flags = &mut self.flags[slot as usize];
        self.counters.partial -= u32::from(*flags & INHERIT != 0);
        self.counters.partial += u32::from(inherit != Inherit::All);
        *flags = *flags & !INHERIT | flags::of_inherit(inherit);
    }

    #[inline]
    pub(in crate::scene) fn mark_unreported(&mut self, slot: u32) {
        self.counters.report.mark(&mut self.flags[slot as usize], &mut self.unreported, slot);
    }

    #[inline]
    pub(in crate::scene) fn slot(&self, id: NodeId) -> Result<u32, SceneError> {
        if self.contains(id) { Ok(id.slot) } else { Err(SceneError::StaleId(id)) }
    }

    #[inline]
    pub(in crate::scene) fn slot_or_none(&self, id: Option<NodeId>) -> Result<u32, SceneError> {
        id.map_or(Ok(NONE), |id| self.slot(id))
    }

    #[inline]
    pub(in crate::scene) fn id(&self, slot: u32) -> NodeId {
        NodeId::new(slot, self.generations[slot as usize])
    }

    #[inline]
    pub(in crate::scene) fn links(&self) -> Links<'_> {
        self.counters.links(&self.parents, &self.child_links)
    }

    #[inline]
    pub(in crate::scene) fn links_mut(&mut self) -> LinksMut<'_> {
        LinksMut {
            parents: &mut self.parents,
            child_links: &mut self.child_links,
            first_root: &mut self.counters.first_root,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::math::Transform2;
    use crate::scene::FixedScene2;
    use crate::space::SceneError;

    #[test]
    fn a_slot_whose_generations_run_out_is_never_used_again() {
        let mut scene = FixedScene2::<2>::new();
        let first = scene.insert(None, Transform2::IDENTITY).unwrap();
        scene.generations[0] = u32::MAX;
        let last = scene.id_at(0).unwrap();
        scene.remove(last).unwrap();
        scene.clear();
        assert_eq!(scene.insert(None, Transform2::IDENTITY).unwrap().index(), 1);
        assert_eq!(scene.insert(None, Transform2::IDENTITY), Err(SceneError::Full));
        assert!(!scene.contains(first) && !scene.contains(last));
    }
}
