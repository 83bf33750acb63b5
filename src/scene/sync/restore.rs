//! Rollback that the solver and the change report see.

use core::ops::Range;

use crate::scene::store::columns::Counters;
use crate::scene::store::flags::{AFFINE, MISPLACED, REBORN, STATE};
use crate::scene::{Scene, Storage};
use crate::space::{Numbers, SceneError, Space, is_live};

/// How many slots are compared at once.
const CHUNK: usize = 16;

impl<D: Space, S: Storage> Scene<D, S> {
    /// Rolls back, or forward, to `snapshot`: a clone from another time or branch. The scene then behaves as the
    /// snapshot would, and gives out the same ids. It allocates only if it lacks the capacity.
    ///
    /// It counts as an edit of each node that differs, so the next [`solve`](Self::solve) and
    /// [`poll_change`](Self::poll_change) report only those and all below them. A scene that was
    /// built or loaded separately shares no node with this one, so `poll_change` then replaces them all.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<8>::new();
    /// let ball = scene.insert(None, Transform3::IDENTITY)?;
    /// let snapshot = scene.clone();
    /// scene.set_translation(ball, Vec3::X)?;
    /// scene.solve();
    ///
    /// scene.restore(&snapshot)?;
    /// assert!(scene.solve().changed().eq([ball]));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::Full`].
    #[doc(alias = "rollback", alias = "undo")]
    pub fn restore(&mut self, snapshot: &Scene<D, impl Storage>) -> Result<(), SceneError> {
        let (used, live) = (snapshot.counters.used as usize, snapshot.len());
        self.grow_to(used)?;
        if !self.join_family_of(snapshot) {
            self.counters.report.forget_reader();
        }
        self.abandon_slots_from(snapshot.counters.used);
        // An unused slot has no world, may come back as a free one, and may still hold a node for the reader.
        for slot in self.counters.used..snapshot.counters.used {
            self.worlds[slot as usize] = *D::IDENTITY;
            self.flags[slot as usize] |= REBORN;
            self.mark_unreported(slot);
        }
        for start in (0..used).step_by(CHUNK) {
            let end = used.min(start.saturating_add(CHUNK));
            if self.has_same_nodes(snapshot, start..end) {
                self.restore_transforms(snapshot, start..end);
            } else {
                (start..end).for_each(|slot| self.restore_slot(snapshot, slot));
            }
        }
        self.child_links[..used].copy_from_slice(&snapshot.child_links[..used]);
        self.order[..live].copy_from_slice(&snapshot.order[..live]);
        self.flags[..used].iter_mut().for_each(|flags| *flags &= !MISPLACED);
        let Counters { dirty, report, .. } = self.counters;
        let order = snapshot.counters.order.without_flags();
        self.counters = Counters { dirty, order, report, ..snapshot.counters };
        Ok(())
    }

    /// Whether these slots hold no affines, and differ at most in their transforms.
    #[inline]
    fn has_same_nodes(&self, other: &Scene<D, impl Storage>, slots: Range<usize>) -> bool {
        let flags = self.flags[slots.clone()].iter().zip(&other.flags[slots.clone()]);
        let (differing, any) =
            flags.fold((0, 0), |(differing, any), (a, b)| (differing | (a ^ b), any | a));
        let words = |a: &[u32], b: &[u32]| {
            a[slots.clone()].iter().zip(&b[slots.clone()]).fold(0, |bits, (a, b)| bits | (a ^ b))
        };
        (differing & STATE) | (any & AFFINE) == 0
            && words(&self.generations, &other.generations) | words(&self.parents, &other.parents)
                == 0
            && words(&self.births, &other.births) == 0
    }

    #[inline]
    fn restore_transforms(&mut self, snapshot: &Scene<D, impl Storage>, slots: Range<usize>) {
        let ours = &mut self.transforms[slots.clone()];
        let theirs = &snapshot.transforms[slots.clone()];
        // Where everything has moved, the first word of each settles it.
        let differ = |a: &D::Transform, b: &D::Transform| !a.words().into_iter().eq(b.words());
        if !differ(&ours[0], &theirs[0]) && D::Transform::have_same_bits(ours, theirs) {
            return;
        }
        let (flags, edits) = (&mut *self.flags, &mut *self.edits);
        let nodes = ours.iter().zip(theirs).zip(&self.generations[slots.clone()]);
        for (((a, b), &generation), slot) in nodes.zip(slots) {
            if is_live(generation) && differ(a, b) {
                self.counters.dirty.mark(flags, edits, slot as u32, 0);
            }
        }
        ours.copy_from_slice(theirs);
    }

    #[inline]
    fn restore_slot(&mut self, snapshot: &Scene<D, impl Storage>, at: usize) {
        let (slot, generation, parent) =
            (at as u32, snapshot.generations[at], snapshot.parents[at]);
        let state = snapshot.flags[at] & STATE;
        let (is_same_id, is_reborn) =
            (self.generations[at] == generation, self.births[at] != snapshot.births[at]);
        if is_reborn || !is_same_id {
            (self.generations[at], self.births[at]) = (generation, snapshot.births[at]);
            self.flags[at] |= if is_reborn { REBORN } else { 0 };
            self.mark_unreported(slot);
        }
        let is_unchanged = is_same_id
            && (self.parents[at], self.flags[at] & STATE) == (parent, state)
            && self.local_at(slot).has_bits_of(&snapshot.local_at(slot));
        (self.transforms[at], self.tails[at]) = (snapshot.transforms[at], snapshot.tails[at]);
        (self.parents[at], self.flags[at]) = (parent, self.flags[at] & !STATE | state);
        if !is_live(generation) {
            self.worlds[at] = *D::IDENTITY;
        } else if !is_unchanged {
            self.counters.dirty.mark(&mut self.flags, &mut self.edits, slot, state & AFFINE);
        }
    }

    /// Leaves the slots from `first` on as if they had never been used.
    fn abandon_slots_from(&mut self, first: u32) {
        if first < self.counters.used {
            self.counters.report.discard_list();
            self.counters.dirty.forget_from(&mut self.edits, first);
            let slots = first as usize..self.counters.used as usize;
            self.generations[slots.clone()].fill(0);
            self.flags[slots].fill(0);
        }
    }
}
