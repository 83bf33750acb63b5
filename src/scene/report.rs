//! The change report: what happened since its reader last looked.

use super::flags::{UNDONE, UNREPORTED};
use super::{Scene, Storage};
use crate::space::{NodeId, Space, is_live};

/// What a renderer must do to catch up with a scene, from [`Scene::poll_change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change {
    /// The node is new.
    Added(NodeId),
    /// The node's world transform was computed again, and may differ.
    Moved(NodeId),
    /// The node is gone. This comes before the `Added` of a node that took its index.
    Removed(NodeId),
}

/// Which slots are flagged [`UNREPORTED`]. All zeros for a new scene.
#[derive(Clone, Copy)]
pub(super) struct ReportState {
    /// How many the list holds.
    listed: u32,
    /// If not zero, the list is incomplete, and all are below this.
    unlisted_below: u32,
    /// The most slots that were in use before a rollback or a compaction.
    peak: u32,
}

impl ReportState {
    pub const EMPTY: Self = Self { listed: 0, unlisted_below: 0, peak: 0 };

    #[inline]
    pub fn mark(&mut self, flags: &mut u8, list: &mut [u32], slot: u32) {
        if *flags & UNREPORTED == 0 {
            *flags |= UNREPORTED;
            list[self.listed as usize] = slot;
            self.listed += 1;
        }
    }

    /// Records that some of the `used` slots were flagged without being listed.
    #[inline]
    pub fn mark_many(&mut self, used: u32) {
        self.unlisted_below = self.unlisted_below.max(used);
    }

    /// With no list, and all that is flagged below `end`.
    pub fn unlisted(end: u32) -> Self {
        Self { listed: 0, unlisted_below: end, peak: end }
    }

    pub fn peak(self) -> u32 {
        self.peak
    }

    /// Records that fewer than `used` slots are about to be in use.
    pub fn shrink_from(&mut self, used: u32) {
        self.peak = self.peak.max(used);
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// The next thing that was added, moved or removed since this last returned it, however many
    /// solves and [`restore`](Self::restore)s came between. Call it until it gives `None`.
    ///
    /// It [`solve`](Self::solve)s first, so that reading a world is a lookup. A node is reported once for
    /// all that happened to it, and one that came and went is not reported. The report has one reader.
    ///
    /// ```
    /// use kinetree::{Change, FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<8>::new();
    /// let mut sprites = [None; 8];
    /// let ship = scene.insert(None, Transform3::from_xyz(1.0, 0.0, 0.0))?;
    ///
    /// while let Some(change) = scene.poll_change() {
    ///     match change {
    ///         Change::Added(id) | Change::Moved(id) => sprites[id.index()] = Some(scene.world(id)?),
    ///         Change::Removed(id) => sprites[id.index()] = None,
    ///         _ => {}
    ///     }
    /// }
    /// assert_eq!(sprites[ship.index()], Some(scene.world(ship)?));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "hasChanged", alias = "RemovedComponents", alias = "dirty")]
    pub fn poll_change(&mut self) -> Option<Change> {
        if !self.counters.dirty.is_empty() {
            self.solve();
        }
        if self.counters.report.unlisted_below != 0 {
            self.list_unreported();
        }
        loop {
            let Some(last) = self.counters.report.listed.checked_sub(1) else {
                self.counters.report = ReportState::EMPTY;
                return None;
            };
            let slot = self.unreported[last as usize];
            let (flags, seen) = (&mut self.flags[slot as usize], &mut self.reported[slot as usize]);
            let generation = self.generations.get(slot as usize).copied().unwrap_or(0);
            if is_live(*seen) && (*seen != generation || *flags & UNDONE != 0) {
                return Some(Change::Removed(NodeId::new(slot, core::mem::take(seen))));
            }
            *flags &= !(UNREPORTED | UNDONE);
            self.counters.report.listed = last;
            if is_live(generation) {
                let (id, is_new) = (NodeId::new(slot, generation), *seen != generation);
                *seen = generation;
                return Some(if is_new { Change::Added(id) } else { Change::Moved(id) });
            }
        }
    }

    fn list_unreported(&mut self) {
        let report = &mut self.counters.report;
        let end =
            core::mem::take(&mut report.unlisted_below).max(report.peak).max(self.counters.used);
        report.listed = 0;
        for slot in (0..end).rev().filter(|&slot| self.flags[slot as usize] & UNREPORTED != 0) {
            self.unreported[report.listed as usize] = slot;
            report.listed += 1;
        }
    }

    #[inline]
    pub(super) fn mark_unreported(&mut self, slot: u32) {
        self.counters.report.mark(&mut self.flags[slot as usize], &mut self.unreported, slot);
    }
}
