//! The way in for a scene: chooses the fastest batch that a list of its slots allows.

use core::cell::Cell;

use super::batch::{Batch, Contiguous, Gathered, as_cells};
use super::columns::Indexed;
use super::packed::{AFFINE, PackedLocals};
use super::streams;
use crate::simd;
use crate::space::Space;

/// Computes the worlds of `slots`, which has parents first.
pub(crate) fn solve_slots<D: Space>(
    slots: &[u32],
    locals: PackedLocals<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) {
    let Some(&first) = slots.first() else { return };
    let (worlds, identity) = (as_cells(worlds), &Cell::new(*D::IDENTITY));
    let all = Contiguous::<D, _, _> {
        locals,
        parents: Indexed::<D> { parents, worlds, identity },
        worlds,
    };
    let gaps = || {
        slots
            .iter()
            .enumerate()
            .fold(0, |gaps, (i, slot)| gaps | (slot ^ first.wrapping_add(i as u32)))
    };
    if simd::IS_VECTOR_TARGET && simd::vectorized(gaps) == 0 {
        let run = all.window(first as usize, slots.len());
        let Contiguous { locals: PackedLocals { transforms, tails, flags }, parents, worlds } = run;
        let (any, all) =
            flags.iter().fold((0, AFFINE), |(any, all), flags| (any | flags, all & flags));
        if any & AFFINE == 0 {
            streams::solve_interleaved(
                Contiguous::<D, _, _> { locals: transforms, parents, worlds },
                parents.parents,
                first,
            );
        } else if all != 0 {
            let locals = PackedLocals::<D, true> { transforms, tails, flags };
            D::solve_batch(Contiguous::<D, _, _> { locals, parents, worlds });
        } else {
            D::solve_batch(run);
        }
    } else {
        D::solve_batch(Gathered { all, slots });
    }
}
