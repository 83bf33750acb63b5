//! The cross-fade between two layers, with a joint to a lane.

use super::pose::Parts;
use crate::math::quat_lanes::Slerp;
use crate::rig::block::slerp_all;
use crate::simd::Lanes;
use crate::solver::TransformLanes;

/// The terms of a slerp within a mean, whose layers may be 180° apart.
pub(super) const MEAN_TERMS: usize = 6;

/// Moves each of `from` the fraction `t` of the way to its counterpart.
#[inline(always)]
pub(super) fn fade<L: Lanes, const TERMS: usize>(
    from: &mut [TransformLanes<L>],
    to: &[TransformLanes<L>],
    t: Parts<L>,
    is_scaled: bool,
) {
    // The lerps fill the wait for its last step.
    slerp_all(&Slerp::<L, TERMS>::at(t[1]), from, to);
    let fraction = Fraction::new(t[0]);
    for (from, to) in from.iter_mut().zip(to) {
        from.translation = fraction.lerp(from.translation, to.translation);
    }
    if is_scaled {
        let fraction = Fraction::new(t[2]);
        for (from, to) in from.iter_mut().zip(to) {
            from.scale = fraction.lerp(from.scale, to.scale);
        }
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
