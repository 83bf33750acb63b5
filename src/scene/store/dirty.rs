//! Which worlds are out of date, and in what order to compute them. Works on plain slices.

use core::ops::Range;

use super::flag_words::{change_all, in_each_byte, none_and_all};
use super::flags::{AFFINE, EDITED, LISTED, UNREPORTED};
use super::links::Links;
use super::order::OrderState;
use super::unreported::ReportState;
use crate::simd;
use crate::space::is_live;

/// All zeros for a new scene.
#[derive(Clone, Copy)]
pub(crate) struct DirtyState {
    /// How many slots the list of edits holds.
    listed: u32,
    /// Some edits were flagged without being listed.
    unlisted: bool,
    /// Every world was computed since the last solve, which the next one has to say.
    all_moved: bool,
}

impl DirtyState {
    pub const EMPTY: Self = Self { listed: 0, unlisted: false, all_moved: false };
    pub const ALL_MOVED: Self = Self { all_moved: true, ..Self::EMPTY };

    /// Whether no edit is pending, so that the stored worlds are right.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.listed == 0 && !self.unlisted
    }

    /// Whether a solve would have nothing to compute and nothing to say.
    #[inline]
    pub fn is_solved(self) -> bool {
        self.is_empty() && !self.all_moved
    }

    #[inline]
    pub fn take_all_moved(&mut self) -> bool {
        core::mem::take(&mut self.all_moved)
    }

    /// The state from which to list the edits again.
    fn without_edits(self) -> Self {
        Self { all_moved: self.all_moved, ..Self::EMPTY }
    }

    /// Makes the list of edits again, of those of `slots` that are flagged.
    pub fn relist(&mut self, flags: &[u8], edits: &mut [u32], slots: impl Iterator<Item = u32>) {
        *self = self.without_edits();
        for slot in slots.filter(|&slot| flags[slot as usize] & EDITED != 0) {
            edits[self.listed as usize] = slot;
            self.listed += 1;
        }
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
    #[inline(always)]
    pub fn mark_many(&mut self, flags: &mut [u8], kind: u8) {
        flag_edits(flags, kind);
        self.unlisted = true;
    }

    /// [`mark`](Self::mark) for consecutive slots.
    #[inline(always)]
    pub fn mark_run(&mut self, flags: &mut [u8], edits: &mut [u32], run: Range<usize>, kind: u8) {
        let (first, count) = (run.start as u32, run.len());
        match none_and_all(&flags[run.clone()], EDITED) {
            (true, _) => {
                let entries = edits[self.listed as usize..][..count].iter_mut();
                entries.enumerate().for_each(|(i, entry)| *entry = first + i as u32);
                self.listed += count as u32;
            }
            (_, true) => {}
            _ => return run.for_each(|slot| self.mark(flags, edits, slot as u32, kind)),
        }
        flag_edits(&mut flags[run], kind);
    }

    /// Takes the slots from `first` on off the list of edits.
    pub fn forget_from(&mut self, edits: &mut [u32], first: u32) {
        for i in 0..core::mem::take(&mut self.listed) as usize {
            edits[self.listed as usize] = edits[i];
            self.listed += u32::from(edits[i] < first);
        }
    }
}

#[inline(always)]
fn flag_edits(flags: &mut [u8], kind: u8) {
    change_all(flags, |flags| flags & !in_each_byte(AFFINE) | in_each_byte(EDITED | kind));
}

/// Whether so many slots are edited that one pass over all of them beats following links.
#[inline]
pub(crate) fn is_dense(edits: usize, slots: usize) -> bool {
    edits > slots / 16
}

/// Which slots a solve computes.
#[derive(Clone, Copy)]
pub(crate) enum Plan {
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
pub(crate) struct Planner<'a> {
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
    #[inline]
    pub fn plan(mut self, dirty: &mut DirtyState) -> Plan {
        let dirty = core::mem::replace(dirty, dirty.without_edits());
        let edits = &self.edits[..dirty.listed as usize];
        if !dirty.unlisted && !is_dense(edits.len(), self.flags.len()) {
            return Plan::Listed(self.follow(edits));
        }
        self.order_state.mend(self.links, self.generations, self.flags, self.order);
        let everything = self.is_every_node_edited();
        let count = if everything { 0 } else { self.sweep() };
        change_all(self.flags, |flags| {
            let edited = flags & in_each_byte(EDITED);
            flags & !in_each_byte(EDITED | LISTED) | edited << UNREPORTED.ilog2()
        });
        self.report.discard_list();
        if everything { Plan::Everything } else { Plan::Listed(count) }
    }

    fn is_every_node_edited(&self) -> bool {
        if self.live == self.flags.len() {
            return none_and_all(self.flags, EDITED).1;
        }
        let slots = self.flags.iter().zip(self.generations);
        let unedited = |(flags, generation): (&u8, &u32)| {
            u32::from(is_live(*generation) & (flags & EDITED == 0))
        };
        simd::vectorized(|| slots.map(unedited).fold(0, |any, unedited| any | unedited)) == 0
    }

    /// Walks each edited subtree, passing over parts already listed. A later walk can then lie
    /// above an earlier one but never below, so the walks go into the list last first.
    fn follow(self, edits: &[u32]) -> usize {
        /// How many edits ahead the start of a walk is asked for.
        const AHEAD: usize = 8;
        let Self { links, generations, flags, changed, report, unreported, .. } = self;
        // With one length, one bounds check serves both.
        let links = Links { child_links: &links.child_links[..flags.len()], ..links };
        let (mut count, mut any_removed) = (0, false);
        for (i, &top) in edits.iter().enumerate().rev() {
            if let Some(&soon) = edits.get(i.wrapping_sub(AHEAD)) {
                simd::prefetch(links.child_links, soon as usize, 8);
                simd::prefetch(generations, soon as usize, 1);
                simd::prefetch(flags, soon as usize, 1);
            }
            if !is_live(generations[top as usize]) {
                any_removed = true;
                continue;
            }
            let start = count;
            links.walk(top, |slot| {
                let is_new = flags[slot as usize] & LISTED == 0;
                if is_new {
                    flags[slot as usize] |= LISTED;
                    changed[count] = slot;
                    count += 1;
                }
                is_new
            });
            changed[start..count].reverse();
        }
        changed[..count].reverse();
        // The walks have listed every edit that is still live.
        for slots in [&changed[..count], if any_removed { edits } else { &[] }] {
            for &slot in slots {
                let flags = &mut flags[slot as usize];
                *flags &= !(EDITED | LISTED);
                report.mark(flags, unreported, slot);
            }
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
