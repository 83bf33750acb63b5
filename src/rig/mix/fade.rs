//! The cross-fade between two layers, with a joint to a lane.

use super::pose::Parts;
use crate::math::kernels::quat_square;
use crate::math::quat_lanes::{self as quats, FULL_TERMS, Slerp};
use crate::rig::block::BLOCK;
use crate::simd::{Lanes, StackList};
use crate::solver::TransformLanes;

/// The terms of a slerp within a mean, whose layers may be 180° apart.
pub(super) const MEAN_TERMS: usize = 6;

/// Moves each of at most [`BLOCK`] groups the fraction `t` of the way to its counterpart. All take each
/// step of the slerp together.
#[inline(always)]
pub(super) fn fade<L: Lanes>(
    from: &mut [TransformLanes<L>],
    to: &[TransformLanes<L>],
    t: Parts<L>,
) {
    let slerp = Slerp::<L, FULL_TERMS>::at(t[1]);
    let (mut carried, to) = (StackList::<[L; 2], BLOCK>::new(), &to[..from.len()]);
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
    for ((a, b), carried) in from.iter_mut().zip(to).zip(carried) {
        let ([x, y, z, w], factor) = (a.rotation, L::splat(1.0) / carried[0].sqrt());
        a.rotation = [x * factor, y * factor, z * factor, w * factor];
        // The lerps fill the wait for that last step.
        a.translation = Fraction::new(t[0]).lerp(a.translation, b.translation);
        a.scale = Fraction::new(t[2]).lerp(a.scale, b.scale);
    }
}

/// A fraction, for a lerp that is exact at both ends and between equal numbers. From 0 to 1 it
/// cannot overflow, since it goes at most halfway from the nearer end.
#[derive(Clone, Copy)]
pub(super) struct Fraction<L> {
    is_near_start: L,
    from_nearer: L,
}

impl<L: Lanes> Fraction<L> {
    #[inline(always)]
    pub fn new(t: L) -> Self {
        let is_near_start = t.below(L::splat(0.5));
        Self { is_near_start, from_nearer: is_near_start.select(t, t - L::splat(1.0)) }
    }

    #[inline(always)]
    pub fn lerp(self, mut from: [L; 3], to: [L; 3]) -> [L; 3] {
        for (from, to) in from.iter_mut().zip(to) {
            let change = to * self.from_nearer - *from * self.from_nearer;
            *from = self.is_near_start.select(*from, to) + change;
        }
        from
    }
}
