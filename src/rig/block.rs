//! A block of joints in lanes: what a packed clip decodes and the mixer works on.

use crate::math::quat_lanes::{self as quats, Quats, Slerp};
use crate::simd::{self, Lanes};
use crate::solver::TransformLanes;

/// How many groups of joints take each step together. One group's steps wait for each other, and
/// the other groups fill the wait.
pub(super) const BLOCK: usize = if simd::IS_VECTOR_TARGET { 8 } else { 1 };

pub(super) type Block<L> = simd::StackList<TransformLanes<L>, BLOCK>;

/// Slerps the wanted ones of at most [`BLOCK`] groups, a step at a time.
#[inline(always)]
pub(super) fn slerp_all<'a, L: Lanes + 'a, const TERMS: usize>(
    slerp: &Slerp<L, TERMS>,
    from: &mut [TransformLanes<L>],
    to: impl Iterator<Item = &'a Quats<L>> + Clone,
    is_wanted: impl Fn(usize) -> bool,
) {
    let mut arcs = [L::splat(0.0); BLOCK];
    for (i, ((a, &b), arc)) in from.iter().zip(to.clone()).zip(&mut arcs).enumerate() {
        if is_wanted(i) {
            *arc = quats::signed_arc(a.rotation, b);
        }
    }
    for (i, ((a, &b), &arc)) in from.iter_mut().zip(to).zip(&arcs).enumerate() {
        if is_wanted(i) {
            a.rotation = slerp.direction(a.rotation, b, arc);
        }
    }
    for (i, a) in from.iter_mut().enumerate() {
        if is_wanted(i) {
            a.rotation = quats::normalize(a.rotation);
        }
    }
}
