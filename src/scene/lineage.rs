//! Tells nodes apart where ids cannot: two clones give out the same ids, and `compact` changes them.
//!
//! Each insertion takes a number, its *birth*, from the scene's counter. Each clone counts on from a
//! place of its own, and no rollback turns a counter back. So in one *family*, the scenes that were
//! copied from one original, two nodes with the same birth come from the same insertion.
//!
//! None of this is saved or reaches a checksum.

use super::checksum::mix;
use super::{Scene, Storage};
use crate::space::Space;

/// All zeros for a new scene.
pub(super) struct Lineage {
    /// Zero until the scene is first copied.
    family: Shared,
    /// How often it has been copied. Without this, two clones would be alike in every bit.
    copies: Shared,
    /// Its low half is the last birth.
    counter: u64,
}

impl Lineage {
    pub const fn new() -> Self {
        Self { family: Shared::new(0), copies: Shared::new(0), counter: 0 }
    }

    #[inline]
    pub fn next_birth(&mut self) -> u32 {
        self.counter = self.counter.wrapping_add(1);
        self.counter as u32
    }

    /// Moves the counter to a place that depends on `word`, and returns that.
    pub fn stir(&mut self, word: u64) -> u64 {
        self.counter = scramble(self.counter, word);
        self.counter
    }

    pub fn is_related_to(&self, other: &Self) -> bool {
        self.family.get() != 0 && self.family.get() == other.family.get()
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// The lineage for a new copy of this scene. `salt` is whatever else tells this occasion from others.
    pub(super) fn branch(&self, salt: u64) -> Lineage {
        let Lineage { family, copies, counter } = &self.lineage;
        if family.get() == 0 {
            // Scenes that were built alike differ in nothing but their addresses.
            let words = [address(self), address(&*self.births), self.checksum(), salt];
            family.set((words.into_iter().fold(*counter, scramble) as u32).max(1));
        }
        let counter = scramble(*counter, copies.count().into());
        Lineage { family: Shared::new(family.get()), copies: Shared::new(0), counter }
    }

    /// Joins the family of a scene whose nodes it is about to take, and says whether it was a member.
    pub(super) fn join_family_of(&mut self, source: &Scene<D, impl Storage>) -> bool {
        let was_member = self.lineage.is_related_to(&source.lineage);
        if !was_member {
            self.lineage = source.branch(self.lineage.stir(self.lineage.family.get().into()));
        }
        was_member
    }

    /// Makes every node a new one, that no other scene has and no reader has seen.
    #[cfg(feature = "serde")]
    pub(super) fn start_family(&mut self) {
        self.lineage.family.set(0);
        self.births[..self.counters.used as usize].fill_with(|| self.lineage.next_birth());
        self.counters.report.forget_reader();
    }
}

fn scramble(sum: u64, word: u64) -> u64 {
    let sum = mix(mix(sum, word), 1);
    sum ^ sum >> 32
}

pub(super) fn address<T: ?Sized>(value: &T) -> u64 {
    core::ptr::from_ref(value).addr() as u64
}

#[cfg(not(target_pointer_width = "16"))]
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A number that `clone` can change through `&self`.
#[cfg(not(target_pointer_width = "16"))]
struct Shared(AtomicU32);

#[cfg(not(target_pointer_width = "16"))]
impl Shared {
    const fn new(value: u32) -> Self {
        Self(AtomicU32::new(value))
    }

    fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    fn set(&self, value: u32) {
        self.0.store(value, Relaxed);
    }
}

/// A 16-bit core has no atomic of this size.
#[cfg(target_pointer_width = "16")]
struct Shared(core::cell::Cell<u32>);

#[cfg(target_pointer_width = "16")]
impl Shared {
    const fn new(value: u32) -> Self {
        Self(core::cell::Cell::new(value))
    }

    fn get(&self) -> u32 {
        self.0.get()
    }

    fn set(&self, value: u32) {
        self.0.set(value);
    }
}

impl Shared {
    /// Adds one, and returns what it was.
    #[cfg(all(target_has_atomic = "32", not(target_pointer_width = "16")))]
    fn count(&self) -> u32 {
        self.0.fetch_add(1, Relaxed)
    }

    /// In two steps, for a core such as the Cortex-M0 that can only load and store.
    #[cfg(not(all(target_has_atomic = "32", not(target_pointer_width = "16"))))]
    fn count(&self) -> u32 {
        let before = self.get();
        self.set(before.wrapping_add(1));
        before
    }
}
