//! A block of joints in lanes: what a packed clip decodes and the mixer works on.

use crate::math::quat_lanes::{self as quats, Slerp};
use crate::simd::{self, Lanes};
use crate::solver::TransformLanes;

/// How many joints take each step together. The steps of one group of lanes wait for each other, and
/// the other groups fill the wait.
pub(super) const BLOCK_JOINTS: usize = if simd::IS_VECTOR_TARGET { 64 } else { 4 };
/// The most groups in a block.
pub(super) const BLOCK: usize = BLOCK_JOINTS / 4;

pub(super) type Block<L> = simd::StackList<TransformLanes<L>, BLOCK>;

/// Slerps at most [`BLOCK`] groups, a step at a time.
#[inline(always)]
pub(super) fn slerp_all<L: Lanes, const TERMS: usize>(
    slerp: &Slerp<L, TERMS>,
    from: &mut [TransformLanes<L>],
    to: &[TransformLanes<L>],
) {
    let (mut arcs, to) = (simd::StackList::<L, BLOCK>::new(), &to[..from.len()]);
    let arcs = arcs.refill(
        from.len(),
        #[inline(always)]
        |i| quats::signed_arc(from[i].rotation, to[i].rotation),
    );
    for ((a, b), &mut arc) in from.iter_mut().zip(to).zip(arcs) {
        a.rotation = slerp.direction(a.rotation, b.rotation, arc);
    }
    for a in from {
        a.rotation = quats::normalize(a.rotation);
    }
}
