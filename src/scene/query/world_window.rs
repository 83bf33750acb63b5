//! Reading the worlds of nodes that lie close together, as a character's do, at the solver's speed.

use super::batches::solve_slots;
use crate::scene::store::flag_words::none_and_all;
use crate::scene::store::flags::{INHERIT, STATE};
use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::simd::{self, StackList};
use crate::solver::batch::Column;
use crate::solver::{SMALL_TREE, try_solve_small_tree};
use crate::space::{Blank, NodeId, SceneError, Space, is_live};

/// The slots that are solved on the stack for most characters.
const USUAL_ROOM: usize = 256;
/// The most slots that are solved there, as for a face that is rigged with joints.
const ROOM: usize = if cfg!(target_os = "none") { USUAL_ROOM } else { 1024 };
/// How many places before a window's first node may hold the worlds of parents from elsewhere.
const STAND_INS: u32 = 4;
/// Solving this many slots takes about as long as reading one node alone.
const SLOTS_A_NODE: usize = 4;

/// A root at most this many slots before the first node is solved with it, and so is all between.
const NEAR_ROOT: u32 = 16;

const COUNTING: &[u32; ROOM] = &{
    let (mut numbers, mut i) = ([0; ROOM], 0);
    while i < ROOM {
        numbers[i] = i as u32;
        i += 1;
    }
    numbers
};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Gives `read` a slice that holds the world of each of `ids`, finite or not, and the index of
    /// the node at its start. `None` if edits are pending and the nodes are better read one by one.
    #[inline]
    pub(crate) fn read_window<T>(
        &self,
        ids: &[NodeId],
        read: impl FnOnce(&[D::Affine], usize) -> T,
    ) -> Result<Option<T>, SceneError> {
        let (mut first, mut last) = (NONE, 0);
        for &id in ids {
            let slot = self.slot(id)?;
            (first, last) = (first.min(slot), last.max(slot));
        }
        if ids.is_empty() || self.counters.dirty.is_empty() {
            return Ok(Some(read(&self.worlds, 0)));
        }
        let start = first.saturating_sub(STAND_INS);
        let is_close = ((last - start) as usize) < ROOM
            && ((last - first) as usize) / SLOTS_A_NODE < ids.len();
        // Small processors have no stack to spare.
        if !(simd::IS_VECTOR_TARGET && is_close) {
            return Ok(None);
        }
        Ok(if ((last - start) as usize) < USUAL_ROOM {
            self.read_on_stack::<_, USUAL_ROOM>([start, first, last], read)
        } else {
            self.read_on_stack::<_, ROOM>([start, first, last], read)
        })
    }

    /// Not inline, so that only a large window takes a large stack.
    #[inline(never)]
    fn read_on_stack<T, const N: usize>(
        &self,
        [start, first, last]: [u32; 3],
        read: impl FnOnce(&[D::Affine], usize) -> T,
    ) -> Option<T> {
        let mut worlds = StackList::<_, N>::new();
        if let Some(root) = self.near_root(first).filter(|root| last - root < SMALL_TREE as u32) {
            let worlds = worlds.refill((last - root) as usize + 1, |_| D::Affine::BLANK);
            if self.try_solve_from_root(root, worlds) {
                return Some(read(worlds, root as usize));
            }
        }
        let worlds = worlds.refill((last - start) as usize + 1, |_| D::Affine::BLANK);
        self.solve_window::<N>(start, first, worlds).then(|| read(worlds, start as usize))
    }

    /// The slot's root, if that and all the nodes between them lie just before it.
    #[inline]
    fn near_root(&self, slot: u32) -> Option<u32> {
        let is_near = |above: &u32| slot.wrapping_sub(*above) <= NEAR_ROOT;
        let top = self.links().lineage(slot).take_while(is_near).last()?;
        (self.links().parent(top) == NONE).then_some(top)
    }

    /// Solves the slots from `root` on, if they suit the kernel for small trees and have no parent elsewhere.
    fn try_solve_from_root(&self, root: u32, worlds: &mut [D::Affine]) -> bool {
        let slots = root as usize..root as usize + worlds.len();
        let (own, mut parents) = (&self.parents[slots.clone()], StackList::<_, SMALL_TREE>::new());
        // The kernel refuses a parent that is out of range, but the slot just before would wrap to none.
        let within = |parent: u32| parent.wrapping_sub(root).min(NONE - 1);
        let parents =
            parents.refill(own.len(), |i| if own[i] == NONE { NONE } else { within(own[i]) });
        none_and_all(&self.flags[slots.clone()], STATE).0
            && try_solve_small_tree::<D>(parents, &self.transforms[slots], worlds)
    }

    /// `worlds` are those of the slots from `start` on, of which it solves those from `first` on.
    fn solve_window<const N: usize>(
        &self,
        start: u32,
        first: u32,
        worlds: &mut [D::Affine],
    ) -> bool {
        let (count, stand_ins) = (worlds.len(), (first - start) as usize);
        let locals = self.locals().window(start as usize, count);
        if locals.flags[stand_ins..].iter().fold(0, |all, flags| all | flags) & INHERIT != 0 {
            return false;
        }

        let (own, mut parents) =
            (&self.parents[start as usize..][..count], StackList::<_, N>::new());
        let parents = parents.refill(count, |i| own[i].wrapping_sub(start));
        parents[..stand_ins].fill(NONE);
        let (mut elsewhere, mut taken) = ([NONE; STAND_INS as usize], 0);
        for (earlier, i) in (0..).zip(stand_ins..count) {
            if own[i].wrapping_sub(first) < earlier {
                continue;
            }
            parents[i] = if own[i] == NONE || !is_live(self.generations[start as usize + i]) {
                NONE
            } else if let Some(place) = elsewhere.iter().position(|&known| known == own[i]) {
                place as u32
            } else if taken < stand_ins {
                (elsewhere[taken], worlds[taken]) = (own[i], self.world_at(own[i]));
                taken += 1;
                taken as u32 - 1
            } else {
                return false;
            };
        }
        solve_slots(&COUNTING[stand_ins..count], locals, parents, worlds);
        true
    }
}
