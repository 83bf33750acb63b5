//! Worlds from locals that are already in lanes, as a mix leaves them.

use core::cell::Cell;

use super::product::Limb;
use super::transform_lanes::{LocalRows, TransformLanes};
use crate::math::Affine3;
use crate::math::kernels::{linear_rows, quat_square, two_over};
use crate::simd::Lanes;
use crate::solver::batch::as_cells;

/// Computes the worlds of the nodes from `first` on, as far as `groups` and `parents` go.
#[inline(always)]
pub(crate) fn solve_groups<L: Lanes>(
    first: usize,
    groups: &[TransformLanes<L>],
    parents: &[u32],
    worlds: &mut [Affine3],
) {
    let worlds = as_cells(&mut worlds[..parents.len()]);
    let mut limb = Limb::<L>::new(worlds, first);
    let (mut parents, mut outputs) = (&parents[first..], &worlds[first..]);
    let Some((head, later)) = groups.split_first() else { return };
    let mut locals = &mut LocalRows::of(head, quat_square(head.rotation));
    let mut next = &mut { LocalRows::BLANK };
    // Each product waits for its parent's. The next group's conversion goes in between and fills the wait.
    for group in later {
        let nodes = (&parents[..L::WIDTH], &outputs[..L::WIDTH]);
        let factor = two_over(quat_square(group.rotation)).settled();
        push_quarter(&mut limb, locals, 0, nodes);
        let linear = linear_rows(group.rotation, factor, group.scale);
        next.set(0, &linear, &group.translation);
        push_quarter(&mut limb, locals, 1, nodes);
        next.set(1, &linear, &group.translation);
        push_quarter(&mut limb, locals, 2, nodes);
        next.set(2, &linear, &group.translation);
        push_quarter(&mut limb, locals, 3, nodes);
        (parents, outputs, locals, next) =
            (&parents[L::WIDTH..], &outputs[L::WIDTH..], next, locals);
    }
    for (lane, (&parent, output)) in (0..L::WIDTH).zip(parents.iter().zip(outputs)) {
        limb.push(locals, lane, parent, output);
    }
}

#[inline(always)]
fn push_quarter<L: Lanes>(
    limb: &mut Limb<L>,
    locals: &LocalRows,
    quarter: usize,
    (parents, outputs): (&[u32], &[Cell<Affine3>]),
) {
    for lane in quarter * L::QUADS..(quarter + 1) * L::QUADS {
        limb.push(locals, lane, parents[lane], &outputs[lane]);
    }
}
