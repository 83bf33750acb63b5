//! Hands a list of slots to the solver, in the fastest batches that it allows.

use core::cell::Cell;
use core::ops::Range;

use crate::scene::store::flag_words::none_and_all;
use crate::scene::store::flags::AFFINE;
use crate::scene::store::locals::{AffineTail, IncomingLocals, StoredLocals};
use crate::simd;
use crate::solver::batch::{Batch, Column, Contiguous, Gathered, Indexed, as_cells};
use crate::solver::{Kernels, solve_interleaved, solve_scattered};
use crate::space::{DDim2, DDim3, Dim2, Dim3, ForSpace, LocalSlice, Placement, Space, Table};

/// A run of fewer consecutive slots is gathered with its neighbours in the list.
const LONG_RUN: usize = 64;

type Slots<'a, D> = Contiguous<'a, D, StoredLocals<'a, D>, Indexed<'a, D>>;

/// Computes the worlds of `slots`, which has parents first.
#[inline(always)]
pub(super) fn solve_slots<D: Space>(
    slots: &[u32],
    locals: StoredLocals<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) {
    (D::look_up::<Compiled>().solve_slots)(slots, locals, parents, worlds);
}

/// Checks and solves a small tree, or writes nothing and returns false.
#[inline(always)]
pub(in crate::scene) fn try_solve_small_tree<D: Space>(
    parents: &[u32],
    locals: &[D::Transform],
    worlds: &mut [D::Affine],
) -> bool {
    (D::look_up::<Compiled>().try_solve_small)(parents, locals, worlds)
}

/// Gives the slots from `first` on these locals and computes their worlds, in one pass. Their
/// parents come before them.
#[inline(always)]
pub(in crate::scene) fn solve_and_store<D: Space>(
    first: usize,
    locals: LocalSlice<'_, D>,
    store: LocalColumns<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) {
    (D::look_up::<Compiled>().solve_and_store)(first, locals, store, parents, worlds);
}

type LocalColumns<'a, D> = (&'a mut [<D as Space>::Transform], &'a mut [AffineTail<D>]);

#[allow(clippy::type_complexity, reason = "they are the signatures above")]
struct Functions<D: Space> {
    solve_slots: fn(&[u32], StoredLocals<D>, &[u32], &mut [D::Affine]),
    try_solve_small: fn(&[u32], &[D::Transform], &mut [D::Affine]) -> bool,
    solve_and_store: fn(usize, LocalSlice<D>, LocalColumns<D>, &[u32], &mut [D::Affine]),
}

/// Plain functions for each space, so that no caller compiles the kernels again.
struct Compiled;

impl Table for Compiled {
    type Entry<D: Space> = Functions<D>;
}

macro_rules! compile {
    ($($space:ident),+) => {$(
        impl ForSpace<$space> for Compiled {
            const ENTRY: Functions<$space> = {
                type Affine = <$space as Space>::Affine;
                fn solve_slots(slots: &[u32], locals: StoredLocals<$space>, parents: &[u32], worlds: &mut [Affine]) {
                    solve_in_batches(slots, locals, parents, worlds);
                }
                fn solve_and_store(
                    first: usize,
                    locals: LocalSlice<$space>,
                    store: LocalColumns<$space>,
                    parents: &[u32],
                    worlds: &mut [Affine],
                ) {
                    match locals {
                        LocalSlice::Transform(new) => solve_incoming::<$space, _>(first, new, store, parents, worlds),
                        LocalSlice::Affine(new) => solve_incoming::<$space, _>(first, new, store, parents, worlds),
                    }
                }
                Functions { solve_slots, try_solve_small: $space::try_solve_small, solve_and_store }
            };
        }
    )+};
}

compile!(Dim2, Dim3, DDim2, DDim3);

#[inline(always)]
fn solve_incoming<D: Kernels, P: Placement<Space = D>>(
    first: usize,
    new: &[P],
    (transforms, tails): LocalColumns<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) {
    let (worlds, identity, count) = (as_cells(worlds), &Cell::new(*D::IDENTITY), new.len());
    let (transforms, tails) = (as_cells(transforms), as_cells(tails));
    let parents = Indexed::<D> { parents, worlds, identity }.window(first, count);
    let locals = IncomingLocals::<D, P> {
        new,
        transforms: transforms.window(first, count),
        tails: tails.window(first, count),
    };
    let run = Contiguous::<D, _, _> { locals, parents, worlds: worlds.window(first, count) };
    if P::IS_AFFINE {
        D::solve_batch::<false>(run);
    } else {
        solve_interleaved::<D, false>(run, parents.parents, first as u32);
    }
}

#[inline(always)]
fn solve_in_batches<D: Kernels>(
    mut slots: &[u32],
    locals: StoredLocals<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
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
    while !slots.is_empty() {
        let run = simd::vectorized(
            #[inline(always)]
            || next_run(slots),
        );
        if run.start > 0 {
            let slots = &slots[..run.start];
            if is_long && *is_plain.get_or_insert_with(|| kinds(&locals.flags[..worlds.len()]).0) {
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
