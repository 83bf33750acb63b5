//! Nodes that take only a part of their parent's world.

use super::flags::{self, INHERIT};
use super::{Scene, Storage};
use crate::space::{Inherit, NodeId, SceneError, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// How much of its parent's world the node takes.
    pub fn inherit(&self, id: NodeId) -> Result<Inherit, SceneError> {
        Ok(self.inherit_at(self.slot(id)?))
    }

    /// Chooses how much of its parent's world the node takes. Its local stays.
    pub fn set_inherit(&mut self, id: NodeId, inherit: Inherit) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        self.store_inherit(slot, inherit);
        self.store(slot, self.local_at(slot));
        Ok(())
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
