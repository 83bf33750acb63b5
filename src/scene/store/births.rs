//! Tells nodes apart where ids cannot: two clones give out the same ids, and `compact` changes them.
//!
//! Each insertion takes a number, its *birth*, from the scene's counter. Each clone counts on from a
//! place of its own, and no rollback turns a counter back. So in one *family*, the scenes that were
//! copied from one original, two nodes with the same birth come from the same insertion.
//!
//! None of this is saved or reaches a checksum.

/// All zeros for a new scene.
pub(crate) struct Lineage {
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

    /// The lineage for a new copy of the scene. The first copy founds the family, from `traits`:
    /// whatever tells this scene from others.
    pub fn branch(&self, traits: impl FnOnce() -> [u64; 4]) -> Self {
        if self.family.get() == 0 {
            self.family.set((traits().into_iter().fold(self.counter, scramble) as u32).max(1));
        }
        let counter = scramble(self.counter, count(&self.copies).into());
        Self { family: Shared::new(self.family.get()), copies: Shared::new(0), counter }
    }

    /// Returns the family that it had.
    pub fn leave_family(&mut self) -> u32 {
        core::mem::replace(&mut self.family, Shared::new(0)).get()
    }

    pub fn is_related_to(&self, other: &Self) -> bool {
        self.family.get() != 0 && self.family.get() == other.family.get()
    }
}

/// One to one in either argument, so a single changed word always reaches the result. The first
/// product spreads the word, so that a sign cannot cancel against one bit of the next node.
#[inline(always)]
pub(crate) fn mix(sum: u64, word: u64) -> u64 {
    let spread = word.wrapping_mul(0xbf58_476d_1ce4_e5b9);
    sum.wrapping_add(spread).rotate_left(31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn scramble(sum: u64, word: u64) -> u64 {
    let sum = mix(mix(sum, word), 1);
    sum ^ sum >> 32
}

pub(crate) fn address<T: ?Sized>(value: &T) -> u64 {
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
type Shared = core::cell::Cell<u32>;

/// Adds one, and returns what it was.
#[cfg(all(target_has_atomic = "32", not(target_pointer_width = "16")))]
fn count(number: &Shared) -> u32 {
    number.0.fetch_add(1, Relaxed)
}

/// In two steps, for a core such as the Cortex-M0 that can only load and store.
#[cfg(not(all(target_has_atomic = "32", not(target_pointer_width = "16"))))]
fn count(number: &Shared) -> u32 {
    let before = number.get();
    number.set(before.wrapping_add(1));
    before
}
