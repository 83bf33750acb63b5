//! One number that tells whether two scenes have diverged.

use crate::scene::store::births::mix;
use crate::scene::store::flags::STATE;
use crate::scene::{Scene, Storage};
use crate::space::{Local, Numbers, Space, is_live};

#[inline(always)]
fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// Each word of a local has a sum of its own, so that no product waits for another.
#[inline(always)]
fn mix_each<const N: usize>(sums: &mut [u64; N], words: impl IntoIterator<Item = u64>) {
    for (i, word) in words.into_iter().enumerate() {
        sums[i % N] = mix(sums[i % N], word);
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// A hash of all that decides how the scene behaves from now on, for peers in lockstep to compare.
    ///
    /// It covers the ids, those that later insertions will give, the hierarchy, sibling order,
    /// inheritance and the bits of each local. One changed bit of a local always changes it. It is
    /// the same on every target, fixed or growable, solved or not. It is not cryptographic.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut ours = FixedScene3::<8>::new();
    /// let ball = ours.insert(None, Transform3::IDENTITY)?;
    /// let theirs = ours.clone();
    /// ours.solve();
    /// assert_eq!(ours.checksum(), theirs.checksum());
    /// ours.set_translation(ball, Vec3::X)?;
    /// assert_ne!(ours.checksum(), theirs.checksum());
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "hash", alias = "desync")]
    pub fn checksum(&self) -> u64 {
        let used = self.counters.used as usize;
        let (generations, flags) = (&self.generations[..used], &self.flags[..used]);
        let (parents, links) = (&self.parents[..used], &self.child_links[..used]);
        let (mut ids, mut hierarchy, mut locals) = (1, 2, [3; 6]);
        for (slot, &generation) in generations.iter().enumerate() {
            // `next` orders both siblings and free slots. A retired slot is in neither list.
            ids = mix(ids, pair(generation, if generation == 0 { 0 } else { links[slot].next }));
            if is_live(generation) {
                hierarchy = mix(hierarchy, pair(parents[slot], (flags[slot] & STATE).into()));
                match self.local_at(slot as u32) {
                    Local::Transform(transform) => mix_each(&mut locals, transform.words()),
                    Local::Affine(affine) => mix_each(&mut locals, affine.words()),
                }
            }
        }
        let start = (self.counters.start != 0).then_some(self.counters.start.into());
        let sums = [ids, hierarchy].into_iter().chain(locals).chain(start);
        let sum = sums.fold(self.counters.used.into(), mix);
        sum ^ sum >> 32
    }
}
