//! Adding a layer's difference from its reference, with a joint to a lane.

use super::fade::Fraction;
use super::pose::Parts;
use crate::math::quat_lanes::{self as quats, FULL_TERMS, Slerp};
use crate::simd::Lanes;
use crate::solver::TransformLanes;

/// Adds `weights` times the step from `from` to `to`. Returns them, with zero for a rotation that it left alone.
#[inline(always)]
pub(super) fn add<L: Lanes>(
    base: &mut TransformLanes<L>,
    from: &TransformLanes<L>,
    to: &TransformLanes<L>,
    weights: Parts<L>,
) -> Parts<L> {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let scales = Fraction::new(weights[2]).lerp(from.scale, to.scale);
    for (i, scale) in scales.into_iter().enumerate() {
        // Without the masks, an unused joint's overflow would turn its zero weight into NaN.
        let step = (to.translation[i] - from.translation[i]) * weights[0];
        base.translation[i] = base.translation[i] + zero.below(weights[0].abs()).and(step);
        let (old, reference) = (base.scale[i], from.scale[i]);
        let new = zero.below(reference.abs()).select(scale * (old / reference), old + scale);
        // A scale that is NaN here overflowed, and has to show.
        base.scale[i] =
            (scale - reference).abs().below(L::splat(f32::from_bits(1))).select(old, new);
    }
    let mut gap = zero;
    for (from, to) in from.rotation.into_iter().zip(to.rotation) {
        gap = gap + (to - from).abs();
    }
    let weight = zero.below(gap).and(weights[1]);
    let (t, whole) = (weight.abs(), quats::product(quats::inverse(from.rotation), to.rotation));
    let whole = quats::select(weight.below(zero), quats::inverse(whole), whole);
    let mut part = Slerp::<L, FULL_TERMS>::at(t).between(quats::identity(), whole);
    if !one.below(t).and(one).all_below(one) {
        part = quats::extrapolate(part, quats::identity(), whole, t);
    }
    let rotated = quats::normalize(quats::product(base.rotation, part));
    base.rotation = quats::select(zero.below(t), rotated, base.rotation);
    [weights[0], weight, weights[2]]
}
