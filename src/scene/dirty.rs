//! Which worlds are out of date, and in what order to compute them. Works on plain slices.

use super::links::{Links, NONE};
use crate::solver::AFFINE;
use crate::space::is_live;

/// The slot's local, or its parent, changed since the last solve. It outlives a removal, so that a
/// slot is listed only once.
pub(super) const EDITED: u8 = 1;
/// The walk in progress has listed the slot.
const LISTED: u8 = 4;

/// All zeros for a new scene.
#[derive(Clone, Copy)]
pub(super) struct DirtyState {
    /// How many slots the list of edits holds.
    listed: u32,
    /// Some edits were flagged without being listed.
    unlisted: bool,
    /// A removal or a reparenting has broken the stored order.
    pub disordered: bool,
}

impl DirtyState {
    pub const EMPTY: Self = Self { listed: 0, unlisted: false, disordered: false };

    #[inline]
    pub fn is_empty(self) -> bool {
        self.listed == 0 && !self.unlisted
    }

    /// Records an edit of one slot, and gives it the kind `kind`.
    #[inline]
    pub fn mark(&mut self, flags: &mut [u8], edits: &mut [u32], slot: u32, kind: u8) {
        let before = core::mem::replace(&mut flags[slot as usize], EDITED | kind);
        if before & EDITED == 0 {
            edits[self.listed as usize] = slot;
            self.listed += 1;
        }
    }

    /// Records an edit of so many slots that the next solve will [sweep](is_dense).
    #[inline]
    pub fn mark_many(&mut self, flags: &mut [u8], kind: u8) {
        flags.fill(EDITED | kind);
        self.unlisted = true;
    }
}

/// Whether so many slots are edited that one pass over all of them beats following links.
#[inline]
pub(super) fn is_dense(edits: usize, slots: usize) -> bool {
    edits > slots / 16
}

/// What one solve plans with. `flags` and `generations` cover the slots in use, `order` the live nodes.
pub(super) struct Planner<'a, 'links> {
    pub links: Links<'links>,
    pub generations: &'links [u32],
    pub flags: &'links mut [u8],
    pub edits: &'links [u32],
    pub order: &'a mut [u32],
    pub changed: &'a mut [u32],
}

impl<'a> Planner<'a, '_> {
    /// Lists every slot at or below an edit, parents first, and clears the dirty state.
    pub fn plan(mut self, dirty: &mut DirtyState) -> &'a [u32] {
        let edits = &self.edits[..dirty.listed as usize];
        let dense = dirty.unlisted || is_dense(edits.len(), self.flags.len());
        (dirty.listed, dirty.unlisted) = (0, false);
        if !dense {
            let count = self.follow(edits);
            return &self.changed[..count];
        }
        if core::mem::take(&mut dirty.disordered) {
            self.reorder();
        }
        let everything = self.flags.iter().fold(EDITED, |all, flags| all & flags) != 0;
        let count = if everything { 0 } else { self.sweep() };
        self.flags.iter_mut().for_each(|flags| *flags &= AFFINE);
        if everything { self.order } else { &self.changed[..count] }
    }

    fn is_live(&self, slot: u32) -> bool {
        is_live(self.generations[slot as usize])
    }

    /// Walks each edited subtree, passing over parts already listed. A later walk can then lie
    /// above an earlier one but never below, so the walks go into the list last first.
    fn follow(&mut self, edits: &[u32]) -> usize {
        let mut count = 0;
        for &top in edits.iter().rev() {
            let start = count;
            let mut slot = if self.is_live(top) { top } else { NONE };
            while slot != NONE {
                let flags = &mut self.flags[slot as usize];
                slot = if *flags & LISTED == 0 {
                    *flags |= LISTED;
                    self.changed[count] = slot;
                    count += 1;
                    self.links.next_within(slot, top)
                } else {
                    self.links.skip_within(slot, top)
                };
            }
            self.changed[start..count].reverse();
        }
        self.changed[..count].reverse();
        for &slot in self.changed[..count].iter().chain(edits) {
            self.flags[slot as usize] &= AFFINE;
        }
        count
    }

    /// Hands the edited flag down the stored order, without branching on it.
    fn sweep(&mut self) -> usize {
        let mut count = 0;
        for &slot in &*self.order {
            let inherited = self.flags.get(self.links.parent(slot) as usize).unwrap_or(&0) & EDITED;
            let flags = &mut self.flags[slot as usize];
            *flags |= inherited;
            self.changed[count] = slot;
            count += usize::from(*flags & EDITED);
        }
        count
    }

    /// Stores a parents-first order that stays as near to the order of memory as it can.
    fn reorder(&mut self) {
        let mut count = 0;
        for first in 0..self.flags.len() as u32 {
            let start = count;
            let mut slot = if self.is_live(first) { first } else { NONE };
            while let Some(flags) =
                self.flags.get_mut(slot as usize).filter(|flags| **flags & LISTED == 0)
            {
                *flags |= LISTED;
                self.order[count] = slot;
                count += 1;
                slot = self.links.parent(slot);
            }
            self.order[start..count].reverse();
        }
    }
}
