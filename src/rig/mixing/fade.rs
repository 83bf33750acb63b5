//! The cross-fade between two layers, with a joint to a lane.

use super::layer::TERMS;
use crate::rig::quat_lanes::Slerp;
use crate::simd::Lanes;
use crate::solver::TransformLanes;

/// The step from one layer towards another.
#[derive(Clone, Copy)]
pub(super) struct Fade<L> {
    fraction: Fraction<L>,
    slerp: Slerp<L, TERMS>,
    pub is_set: L,
}

impl<L: Lanes> Fade<L> {
    #[inline(always)]
    pub fn new(from_weight: L, to_weight: L) -> Self {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        // In this form no weight is too large or too small.
        let t = zero.below(to_weight).and(one / (one + from_weight / to_weight));
        Self {
            fraction: Fraction::new(t),
            slerp: Slerp::at(t),
            is_set: zero.below(from_weight + to_weight),
        }
    }

    /// Moves each of `from` towards its counterpart.
    #[inline(always)]
    pub fn apply(&self, from: &mut [TransformLanes<L>], to: &[TransformLanes<L>], is_scaled: bool) {
        for (from, to) in from.iter_mut().zip(to) {
            from.translation = self.fraction.lerp(from.translation, to.translation);
            if is_scaled {
                from.scale = self.fraction.lerp(from.scale, to.scale);
            }
        }
        self.slerp.turn_all(from, to.iter().map(|to| &to.rotation), |_| true);
    }
}

/// A fraction from 0 to 1, for a lerp that is exact at both ends and between equal numbers.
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
