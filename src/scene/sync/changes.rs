//! The change report: what happened since its reader last looked.

use core::fmt;

use crate::scene::store::births::address;
use crate::scene::store::flags::{REBORN, UNREPORTED};
use crate::scene::store::storage::{Array, Resize};
use crate::scene::store::unreported::ReportState;
use crate::scene::{Scene, Storage};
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

/// What a renderer has been told by [`Scene::poll_change`]. Keep it for as long as what was drawn.
///
/// It is apart from the scene, and cannot be cloned, so that no rollback takes it back. `S` is the
/// scene's storage: `Growable`, or [`Fixed<N>`](crate::scene::Fixed). It takes four bytes for each node.
pub struct ChangeReader<S: Storage> {
    /// The generation of the node that it knows in each slot, or zero.
    known: S::Array<u32>,
    /// It knows no node from this slot on.
    end: u32,
    /// Names what it knows, and changes whenever that does. Zero before its first poll.
    stamp: u64,
}

impl<S: Storage> ChangeReader<S> {
    /// A reader that knows no nodes, so that each is reported as added.
    pub const fn new() -> Self {
        Self { known: Array::EMPTY, end: 0, stamp: 0 }
    }

    /// Forgets a node that it knows at or past slot `first`, if there is one.
    #[inline]
    fn take_from(&mut self, first: u32) -> Option<NodeId> {
        while self.end > first {
            self.end -= 1;
            let generation = core::mem::take(&mut self.known[self.end as usize]);
            if is_live(generation) {
                return Some(NodeId::new(self.end, generation));
            }
        }
        None
    }
}

impl<S: Storage> Default for ChangeReader<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Storage> fmt::Debug for ChangeReader<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChangeReader").finish_non_exhaustive()
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// The next thing that was added, moved or removed since `reader` last heard of it. Call it until it
    /// gives `None`. The reader then knows exactly this scene's nodes, however the scene was edited,
    /// rolled back or replaced.
    ///
    /// It [`solve`](Self::solve)s first, so that reading a world is a lookup. A node is reported once for
    /// all that happened to it, and one that came and went is not reported.
    /// If the scene is not the one that the reader last polled, as after `clone_from` or an assignment,
    /// every node that it knew is removed and every node is added.
    ///
    /// ```
    /// use kinetree::{Change, ChangeReader, FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<8>::new();
    /// let (mut sprites, mut reader) = ([None; 8], ChangeReader::new());
    /// let ship = scene.insert(None, Transform3::from_xyz(1.0, 0.0, 0.0))?;
    ///
    /// while let Some(change) = scene.poll_change(&mut reader) {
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
    pub fn poll_change(&mut self, reader: &mut ChangeReader<S>) -> Option<Change> {
        if !self.counters.dirty.is_solved() {
            self.solve();
        }
        if reader.stamp != self.counters.report.stamp || reader.stamp == 0 {
            self.start_report_for(reader);
        }
        let change = match reader.take_from(self.counters.used) {
            Some(id) => Change::Removed(id),
            None => self.next_listed(reader)?,
        };
        reader.stamp = reader.stamp.wrapping_add(1);
        self.counters.report.stamp = reader.stamp;
        Some(change)
    }

    /// Nothing says which of the reader's ids still mean the same node, so none is trusted.
    #[cold]
    fn start_report_for(&mut self, reader: &mut ChangeReader<S>) {
        let used = self.counters.used as usize;
        self.flags[..used].iter_mut().for_each(|flags| *flags |= UNREPORTED | REBORN);
        // The address parts two readers whose scenes have had the same history.
        self.lineage.stir(address(reader));
        reader.stamp = self.lineage.stir(reader.stamp);
        self.counters.report = ReportState { listed: 0, unlisted: true, stamp: reader.stamp };
    }

    #[inline]
    fn next_listed(&mut self, reader: &mut ChangeReader<S>) -> Option<Change> {
        if self.counters.report.unlisted {
            self.list_unreported();
        }
        reader.end = self.counters.used;
        if reader.known.len() < reader.end as usize {
            reader.known.set_length(self.capacity());
        }
        loop {
            let last = self.counters.report.listed.checked_sub(1)?;
            let slot = self.unreported[last as usize];
            let (flags, known) = (&mut self.flags[slot as usize], &mut reader.known[slot as usize]);
            let generation = self.generations[slot as usize];
            if is_live(*known) && (*known != generation || *flags & REBORN != 0) {
                return Some(Change::Removed(NodeId::new(slot, core::mem::take(known))));
            }
            *flags &= !(UNREPORTED | REBORN);
            self.counters.report.listed = last;
            if is_live(generation) {
                let (id, is_new) = (NodeId::new(slot, generation), *known != generation);
                *known = generation;
                return Some(if is_new { Change::Added(id) } else { Change::Moved(id) });
            }
        }
    }

    fn list_unreported(&mut self) {
        let (used, report) = (self.counters.used, &mut self.counters.report);
        (report.listed, report.unlisted) = (0, false);
        for slot in (0..used).rev().filter(|&slot| self.flags[slot as usize] & UNREPORTED != 0) {
            self.unreported[report.listed as usize] = slot;
            report.listed += 1;
        }
    }
}
