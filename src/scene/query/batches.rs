//! Hands a list of slots to the solver, in the fastest batches that it allows.

use core::cell::Cell;
use core::ops::Range;

use crate::scene::store::flag_words::none_and_all;
use crate::scene::store::flags::AFFINE;
use crate::scene::store::locals::{AffineTail, IncomingLocals, StoredLocals};
use crate::simd;
use crate::solver::batch::{Batch, Column, Contiguous, Gathered, Indexed, as_cells};
use crate::solver::{Kernels, compile_once, solve_interleaved, solve_scattered};
use crate::space::{AffineOf, LocalSlice, Space};

/// A run of fewer consecutive slots is gathered with its neighbours in the list.
const LONG_RUN: usize = 64;

type Slots<'a, D> = Contiguous<'a, D, StoredLocals<'a, D>, Indexed<'a, D>>;

compile_once!(
    /// Gives the slots in `run` these locals and computes their worlds, in one pass. Their parents come
    /// before them.
    pub(in crate::scene) fn solve_and_store<D: Kernels>(
        run: Range<usize>,
        new: LocalSlice<D>,
        transforms: &mut [<D as Space>::Transform],
        tails: &mut [AffineTail<D>],
        parents: &[u32],
        worlds: &mut [AffineOf<D>],
    ) {
        let (worlds, identity) = (as_cells(worlds), &Cell::new(*D::IDENTITY));
        let (first, count) = (run.start, run.len());
        let parents = Indexed::<D> { parents, worlds, identity }.window(first, count);
        let transforms = as_cells(transforms).window(first, count);
        let (tails, worlds) = (as_cells(tails).window(first, count), worlds.window(first, count));
        match new {
            LocalSlice::Transform(new) => {
                let locals = IncomingLocals::<D, _> { new: &new[..count], transforms, tails };
                let nodes = Contiguous { locals, parents, worlds };
                solve_interleaved::<D, false>(nodes, parents.parents, first as u32)
            }
            LocalSlice::Affine(new) => {
                let locals = IncomingLocals::<D, _> { new: &new[..count], transforms, tails };
                D::solve_batch::<false>(Contiguous { locals, parents, worlds })
            }
        };
    }

    /// Computes the worlds of `slots`, which has parents first.
    pub(super) fn solve_slots<D: Kernels>(
        slots: &[u32],
        locals: StoredLocals<D>,
        parents: &[u32],
        worlds: &mut [AffineOf<D>],
    ) {
        let (worlds, identity) = (as_cells(worlds), &Cell::new(*D::IDENTITY));
        let parents = Indexed::<D> { parents, worlds, identity };
        let all = Slots { locals, parents, worlds };
        if !simd::IS_VECTOR_TARGET {
            D::solve_batch::<false>(Gathered { all, slots });
            return;
        }
        let is_one_run = simd::vectorized(
            #[inline(always)]
            || !slots.is_empty() && is_run(slots),
        );
        if is_one_run {
            return solve_run(all, slots[0], slots.len());
        }
        // For a long list, one look at all the flags is cheaper than one at each node's.
        let (is_long, mut is_plain) = (slots.len() > worlds.len() / 16, None);
        let mut slots = slots;
        while !slots.is_empty() {
            let run = simd::vectorized(
                #[inline(always)]
                || next_run(slots),
            );
            if run.start > 0 {
                let slots = &slots[..run.start];
                if is_long
                    && *is_plain.get_or_insert_with(|| kinds(&locals.flags[..worlds.len()]).0)
                {
                    let all = Contiguous::<D, _, _> { locals: locals.transforms, parents, worlds };
                    solve_scattered(all, locals.transforms, slots);
                } else {
                    solve_scattered(all, locals.transforms, slots);
                }
            }
            if !run.is_empty() {
                solve_run(all, slots[run.start], run.len());
            }
            slots = &slots[run.end..];
        }
    }
);

/// The positions of the first long run of slots that count up by one. With none, the empty range at
/// the end.
#[inline(always)]
fn next_run(slots: &[u32]) -> Range<usize> {
    const STEP: usize = LONG_RUN / 2;
    let follows = |i: usize| slots[i] == slots[i - 1].wrapping_add(1);
    // Every long run covers one of these pieces.
    for (i, piece) in slots.chunks_exact(STEP).enumerate() {
        if !is_run(piece) {
            continue;
        }
        let (mut start, mut end) = (i * STEP, (i + 1) * STEP);
        while start > 0 && follows(start) {
            start -= 1;
        }
        for piece in slots[end..].chunks_exact(STEP) {
            if !is_run_from(slots[end - 1] + 1, piece) {
                break;
            }
            end += STEP;
        }
        while end < slots.len() && follows(end) {
            end += 1;
        }
        if end - start >= LONG_RUN {
            return start..end;
        }
    }
    slots.len()..slots.len()
}

#[inline(always)]
fn is_run(slots: &[u32]) -> bool {
    slots[slots.len() - 1].wrapping_sub(slots[0]) == slots.len() as u32 - 1
        && is_run_from(slots[0], slots)
}

#[inline(always)]
fn is_run_from(first: u32, slots: &[u32]) -> bool {
    let mut gaps = 0;
    for (i, slot) in slots.iter().enumerate() {
        gaps |= slot ^ first.wrapping_add(i as u32);
    }
    gaps == 0
}

/// Whether all are transforms, and whether all are affines.
#[inline]
fn kinds(flags: &[u8]) -> (bool, bool) {
    none_and_all(flags, AFFINE)
}

#[inline]
fn solve_run<D: Kernels>(all: Slots<'_, D>, first: u32, count: usize) {
    let run = all.window(first as usize, count);
    let Contiguous { locals: StoredLocals { transforms, tails, flags }, parents, worlds } = run;
    match kinds(flags) {
        (true, _) => solve_interleaved::<D, false>(
            Contiguous::<D, _, _> { locals: transforms, parents, worlds },
            parents.parents,
            first,
        ),
        (_, true) => {
            let locals = StoredLocals::<D, true> { transforms, tails, flags };
            D::solve_batch::<false>(Contiguous::<D, _, _> { locals, parents, worlds })
        }
        _ => D::solve_batch::<false>(run),
    };
}
