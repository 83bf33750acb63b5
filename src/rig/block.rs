//! A block of joints in lanes: what a packed clip decodes and the mixer works on.

use crate::math::kernels::quat_square;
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
    let (mut carried, to) = (simd::StackList::<[L; 2], BLOCK>::new(), &to[..from.len()]);
    let carried = carried.refill(
        from.len(),
        #[inline(always)]
        |i| [quats::signed_arc(from[i].rotation, to[i].rotation); 2],
    );
    for carried in &mut *carried {
        *carried = slerp.shares(carried[0]);
    }
    for ((a, b), carried) in from.iter_mut().zip(to).zip(&mut *carried) {
        a.rotation = quats::combine(a.rotation, carried[0], b.rotation, carried[1]);
        carried[0] = quat_square(a.rotation);
    }
    for (a, carried) in from.iter_mut().zip(carried) {
        let ([x, y, z, w], factor) = (a.rotation, L::splat(1.0) / carried[0].sqrt());
        a.rotation = [x * factor, y * factor, z * factor, w * factor];
    }
}
