//! Finds and fills runs of consecutive slots, which take no look at each node's own id or flags.

use core::ops::Range;

use crate::scene::store::flags::AFFINE;
use crate::scene::store::locals::{AffineTail, store_local};
use crate::scene::{Scene, Storage};
use crate::simd;
use crate::space::{LocalSlice, NodeId, Placement, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// How many runs of consecutive indices there are, if the ids are all live and their indices
    /// rise. `scratch` then starts with the length of each.
    pub(super) fn find_runs(&mut self, mut ids: &[NodeId]) -> Option<usize> {
        let (generations, lengths) = (&*self.generations, &mut *self.scratch);
        if simd::IS_VECTOR_TARGET && is_one_run(ids, generations) {
            lengths[0] = ids.len() as u32;
            return Some(1);
        }
        simd::vectorized(
            #[inline(always)]
            move || {
                let (mut lowest, mut runs) = (0, 0);
                while let Some(first) = ids.first() {
                    let length = live_run(ids, generations.get(first.index()..).unwrap_or(&[]));
                    match lengths.get_mut(runs) {
                        Some(entry) if length > 0 && first.slot >= lowest => *entry = length as u32,
                        _ => return None,
                    }
                    (ids, lowest) = (&ids[length..], first.slot + length as u32);
                    runs += 1;
                }
                Some(runs)
            },
        )
    }

    /// Copies the runs that [`find_runs`](Self::find_runs) found.
    pub(super) fn store_runs<P: Placement<Space = D>>(&mut self, ids: &[NodeId], locals: &[P]) {
        for (run, locals) in each_run(&self.scratch, ids, locals) {
            store_each(&mut self.transforms[run.clone()], &mut self.tails[run.clone()], locals);
            self.counters.dirty.mark_many(&mut self.flags[run], kind_of::<P>());
        }
    }
}

/// The slots and the locals of each run, from the `lengths` that [`Scene::find_runs`] left.
#[inline(always)]
pub(super) fn each_run<'a, P>(
    lengths: &'a [u32],
    mut ids: &'a [NodeId],
    mut locals: &'a [P],
) -> impl Iterator<Item = (Range<usize>, &'a [P])> {
    lengths.iter().map_while(move |&length| {
        let (first, (run, later)) = (ids.first()?.index(), locals.split_at(length as usize));
        (ids, locals) = (&ids[run.len()..], later);
        Some((first..first + run.len(), run))
    })
}

/// The flag for locals of this type.
#[inline(always)]
pub(super) fn kind_of<P: Placement>() -> u8 {
    if P::IS_AFFINE { AFFINE } else { 0 }
}

/// The slices have one length.
#[inline(always)]
pub(super) fn store_each<D: Space, P: Placement<Space = D>>(
    transforms: &mut [D::Transform],
    tails: &mut [AffineTail<D>],
    locals: &[P],
) {
    if let LocalSlice::Transform(locals) = P::by_kind(locals) {
        return transforms.copy_from_slice(locals);
    }
    for ((transform, tail), &local) in transforms.iter_mut().zip(tails).zip(locals) {
        store_local(transform, tail, local.into());
    }
}

/// Whether the ids, of which there must be several, are live and count up by one.
#[inline]
pub(super) fn is_one_run(ids: &[NodeId], generations: &[u32]) -> bool {
    let [first, .., last] = ids else { return false };
    last.index().wrapping_sub(first.index()) == ids.len() - 1
        && generations.get(first.index()..=last.index()).is_some_and(|generations| {
            simd::vectorized(
                #[inline(always)]
                || are_these(ids, first.slot, generations),
            )
        })
}

/// Whether the ids count up by one from `first`, and have these generations.
#[inline(always)]
pub(super) fn are_these(ids: &[NodeId], first: u32, generations: &[u32]) -> bool {
    let (mut differences, mut slot) = (0, first);
    for (id, generation) in ids.iter().zip(generations) {
        differences |= (id.slot ^ slot) | (id.generation.get() ^ generation);
        slot = slot.wrapping_add(1);
    }
    differences == 0
}

/// How many of the first ids count up by one and have these generations.
#[inline(always)]
fn live_run(ids: &[NodeId], generations: &[u32]) -> usize {
    let most = ids.len().min(generations.len());
    let (ids, generations, mut length) = (&ids[..most], &generations[..most], 0);
    if simd::IS_VECTOR_TARGET {
        length = extend_run::<32>(ids, generations, length);
        length = extend_run::<8>(ids, generations, length);
    }
    extend_run::<1>(ids, generations, length)
}

/// Lengthens a run for as long as whole chunks belong to it. The last chunk steps back to be full.
#[inline(always)]
fn extend_run<const CHUNK: usize>(ids: &[NodeId], generations: &[u32], mut length: usize) -> usize {
    let Some(last) = ids.len().checked_sub(CHUNK) else { return length };
    while length < ids.len() {
        let start = length.min(last);
        let first = ids[0].slot.wrapping_add(start as u32);
        if !are_these(&ids[start..][..CHUNK], first, &generations[start..][..CHUNK]) {
            break;
        }
        length = start + CHUNK;
    }
    length
}
