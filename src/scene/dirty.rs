//! Which worlds are out of date, and in what order to compute them. Works on plain slices.

use super::flags::{AFFINE, EDITED, LISTED, UNREPORTED};
use super::links::{Links, NONE};
use super::order::OrderState;
use super::report::ReportState;
use crate::simd;
use crate::space::is_live;

/// All zeros for a new scene.
#[derive(Clone, Copy)]
pub(super) struct DirtyState {
    /// How many slots the list of edits holds.
    listed: u32,
    /// Some edits were flagged without being listed.
    unlisted: bool,
}

impl DirtyState {
    pub const EMPTY: Self = Self { listed: 0, unlisted: false };

    #[inline]
    pub fn is_empty(self) -> bool {
        self.listed == 0 && !self.unlisted
    }

    /// Records an edit of one slot, and gives it the kind `kind`.
    #[inline]
    pub fn mark(&mut self, flags: &mut [u8], edits: &mut [u32], slot: u32, kind: u8) {
        let before = flags[slot as usize];
        flags[slot as usize] = before & !AFFINE | EDITED | kind;
        if before & EDITED == 0 {
            edits[self.listed as usize] = slot;
            self.listed += 1;
        }
    }

    /// Records an edit of so many slots that the next solve will [sweep](is_dense).
    #[inline]
    pub fn mark_many(&mut self, flags: &mut [u8], kind: u8) {
        flags.iter_mut().for_each(|flags| *flags = *flags & !AFFINE | EDITED | kind);
        self.unlisted = true;
    }

    /// Takes the slots from `first` on off the list of edits.
    pub fn forget_from(&mut self, edits: &mut [u32], first: u32) {
        for i in 0..core::mem::take(&mut self.listed) as usize {
            edits[self.listed as usize] = edits[i];
            self.listed += u32::from(edits[i] < first);
        }
    }
}

/// Whether so many slots are edited that one pass over all of them beats following links.
#[inline]
pub(super) fn is_dense(edits: usize, slots: usize) -> bool {
    edits > slots / 16
}

/// Which slots a solve computes.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// All of the stored order.
    Everything,
    /// So many from the list of changed slots.
    Listed(usize),
}

impl Plan {
    #[inline]
    pub fn slots<'a>(self, order: &'a [u32], changed: &'a [u32]) -> &'a [u32] {
        match self {
            Self::Everything => order,
            Self::Listed(count) => &changed[..count],
        }
    }
}

/// What one solve plans with. `flags` and `generations` cover the slots in use.
pub(super) struct Planner<'a> {
    pub links: Links<'a>,
    pub generations: &'a [u32],
    pub flags: &'a mut [u8],
    pub edits: &'a [u32],
    pub order_state: &'a mut OrderState,
    pub order: &'a mut [u32],
    pub live: usize,
    pub changed: &'a mut [u32],
    pub report: &'a mut ReportState,
    pub unreported: &'a mut [u32],
}

impl Planner<'_> {
    /// Lists every slot at or below an edit, parents first, and passes them from the dirty state to the report.
    pub fn plan(mut self, dirty: &mut DirtyState) -> Plan {
        let edits = &self.edits[..dirty.listed as usize];
        let dense = dirty.unlisted || is_dense(edits.len(), self.flags.len());
        (dirty.listed, dirty.unlisted) = (0, false);
        if !dense {
            return Plan::Listed(self.follow(edits));
        }
        self.order_state.mend(self.links, self.generations, self.flags, self.order);
        let everything = self.is_every_node_edited();
        let count = if everything { 0 } else { self.sweep() };
        for flags in &mut *self.flags {
            *flags = *flags & !(EDITED | LISTED) | (*flags & EDITED) << UNREPORTED.ilog2();
        }
        self.report.mark_many(self.flags.len() as u32);
        if everything { Plan::Everything } else { Plan::Listed(count) }
    }

    fn is_every_node_edited(&self) -> bool {
        if self.live == self.flags.len() {
            return self.flags.iter().fold(EDITED, |all, flags| all & flags) != 0;
        }
        let slots = self.flags.iter().zip(self.generations);
        let unedited = |(flags, generation): (&u8, &u32)| {
            u32::from(is_live(*generation) & (flags & EDITED == 0))
        };
        simd::vectorized(|| slots.map(unedited).fold(0, |any, unedited| any | unedited)) == 0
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
            let flags = &mut self.flags[slot as usize];
            *flags &= !(EDITED | LISTED);
            self.report.mark(flags, self.unreported, slot);
        }
        count
    }

    /// Hands the edited flag down the stored order, without branching on it.
    fn sweep(&mut self) -> usize {
        let mut count = 0;
        for &slot in &self.order[..self.live] {
            let inherited = self.flags.get(self.links.parent(slot) as usize).unwrap_or(&0) & EDITED;
            let flags = &mut self.flags[slot as usize];
            *flags |= inherited;
            self.changed[count] = slot;
            count += usize::from(*flags & EDITED);
        }
        count
    }
}
