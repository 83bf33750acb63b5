//! Nodes that take only a part of their parent's world.

use super::flags::{self, INHERIT};
use super::{Scene, Storage};
use crate::solver::{PackedLocals, solve_slots};
use crate::space::{Inherit, LocalChain, NodeId, SceneError, Space, to_index};

impl<D: Space, S: Storage> Scene<D, S> {
    /// How much of its parent's world transform the node takes.
    pub fn inherit(&self, id: NodeId) -> Result<Inherit, SceneError> {
        Ok(self.inherit_at(self.slot(id)?))
    }

    /// Chooses how much of its parent's world transform the node takes. Its local transform stays.
    ///
    /// ```
    /// use kinetree::{FixedScene2, Inherit, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let giant = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// let tag = scene.insert(Some(giant), Transform2::from_xy(0.0, 2.0))?;
    /// scene.set_inherit(tag, Inherit::Translation)?;
    /// scene.set_scale(giant, Vec2::splat(3.0))?;
    /// assert_eq!(scene.world(tag)?.translation(), Vec2::new(5.0, 2.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "inherit_scale", alias = "inherit_rotation")]
    pub fn set_inherit(&mut self, id: NodeId, inherit: Inherit) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        self.store_inherit(slot, inherit);
        self.store(slot, self.local_at(slot));
        Ok(())
    }

    /// The world of the node's parent, in f64.
    pub(crate) fn exact_parent_world(
        &self,
        id: NodeId,
    ) -> Result<LocalChain<D::WideNumber>, SceneError> {
        Ok(self.exact_world(self.links().parent(self.slot(id)?)))
    }

    #[inline]
    pub(super) fn inherit_at(&self, slot: u32) -> Inherit {
        flags::inherit_of(self.flags[slot as usize])
    }

    /// Does not mark the slot as edited.
    #[inline]
    pub(super) fn store_inherit(&mut self, slot: u32, inherit: Inherit) {
        let flags = &mut self.flags[slot as usize];
        self.counters.partial -= u32::from(*flags & INHERIT != 0);
        self.counters.partial += u32::from(inherit != Inherit::All);
        *flags = *flags & !INHERIT | flags::of_inherit(inherit);
    }
}

/// [`solve_slots`] for the runs of nodes that inherit all, and one by one for those between.
#[inline(never)]
pub(super) fn solve_inheriting<D: Space>(
    mut slots: &[u32],
    locals: PackedLocals<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) {
    while let Some(cut) = slots.iter().position(|&slot| locals.flags[slot as usize] & INHERIT != 0)
    {
        solve_slots::<D>(&slots[..cut], locals, parents, worlds);
        let slot = slots[cut] as usize;
        let parent = *worlds.get(to_index(parents[slot])).unwrap_or(D::IDENTITY);
        let frame = flags::inherit_of(locals.flags[slot]).frame::<D>(parent);
        worlds[slot] = frame * locals.get(slot).to_affine();
        slots = &slots[cut + 1..];
    }
    solve_slots::<D>(slots, locals, parents, worlds);
}
