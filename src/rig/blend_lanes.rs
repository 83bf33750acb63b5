//! [`blend`](super::blend) with a joint to a lane, and the bits of blending each alone.

use super::RigSpace;
use super::slerp::{Series, is_unit};
use crate::math::Transform3;
use crate::simd::{Kernel, Lanes, MAX_WIDTH};
use crate::solver::TransformLanes;
use crate::space::Dim3;

pub(super) struct Blend<'a> {
    pub pose: &'a mut [Transform3],
    pub other: &'a [Transform3],
    pub weight: f32,
    pub mask: Option<&'a [f32]>,
}

impl Kernel for Blend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { pose, other, weight, mask } = self;
        let mut weights = [weight; MAX_WIDTH];
        let mut series = Series::at(L::splat(weight));
        let whole = pose.len() / L::WIDTH * L::WIDTH;
        let groups = pose.chunks_exact_mut(L::WIDTH).zip(other.chunks_exact(L::WIDTH));
        for (group, (pose, other)) in groups.enumerate() {
            if let Some(mask) = mask {
                scale_mask(&mask[group * L::WIDTH..][..L::WIDTH], weight, &mut weights);
                series = Series::at(L::load(&weights));
            }
            if !blend_group::<L>(pose, other, &series) {
                blend_each(pose, other, &weights);
            }
        }
        if let Some(mask) = mask {
            scale_mask(&mask[whole..], weight, &mut weights);
        }
        blend_each(&mut pose[whole..], &other[whole..], &weights);
    }
}

#[inline(always)]
fn scale_mask(mask: &[f32], weight: f32, weights: &mut [f32]) {
    weights.iter_mut().zip(mask).for_each(|(scaled, factor)| *scaled = weight * factor);
}

/// False, with nothing written, if a weight is outside 0 to 1 or a sum overflows.
#[inline(always)]
fn blend_group<L: Lanes>(
    pose: &mut [Transform3],
    other: &[Transform3],
    series: &Series<L>,
) -> bool {
    let (zero, one, t) = (L::splat(0.0), L::splat(1.0), series.t);
    let (from, to) = (TransformLanes::<L>::load(pose), TransformLanes::<L>::load(other));
    let (mut mixed, mut sum) = (from, zero);
    for (mixed, to) in [(&mut mixed.translation, to.translation), (&mut mixed.scale, to.scale)] {
        for (a, b) in mixed.iter_mut().zip(to) {
            *a = a.below(b).xor(b.below(*a)).select(*a * (one - t) + b * t, *a);
            sum = sum + *a;
        }
    }
    let is_outside = t.below(zero).xor(one.below(t));
    if !is_outside.select(L::splat(f32::INFINITY), sum.abs()).all_below(L::splat(f32::INFINITY)) {
        return false;
    }
    let (mut start, mut end) = (from.rotation, to.rotation);
    if !(is_unit(start) && is_unit(end)) {
        start = TransformLanes::load(&with_unit_rotations(pose)).rotation;
        end = TransformLanes::load(&with_unit_rotations(other)).rotation;
    }
    mixed.rotation = series.slerp(start, end);
    if !(zero.all_below(t) & t.all_below(one)) {
        mixed = choose(zero.below(t), choose(t.below(one), mixed, to), from);
    }
    mixed.store(pose);
    true
}

#[inline(always)]
fn choose<L: Lanes>(
    mask: L,
    yes: TransformLanes<L>,
    mut no: TransformLanes<L>,
) -> TransformLanes<L> {
    for i in 0..3 {
        no.translation[i] = mask.select(yes.translation[i], no.translation[i]);
        no.scale[i] = mask.select(yes.scale[i], no.scale[i]);
    }
    TransformLanes { rotation: super::quat_lanes::select(mask, yes.rotation, no.rotation), ..no }
}

#[inline(never)]
fn with_unit_rotations(group: &[Transform3]) -> [Transform3; MAX_WIDTH] {
    let mut units = [Transform3::IDENTITY; MAX_WIDTH];
    units.iter_mut().zip(group).for_each(|(unit, local)| unit.rotation = local.rotation.unit());
    units
}

#[inline(never)]
fn blend_each(pose: &mut [Transform3], other: &[Transform3], weights: &[f32]) {
    for ((local, &other), &weight) in pose.iter_mut().zip(other).zip(weights) {
        if weight != 0.0 {
            blend_joint::<Dim3>(local, other, weight);
        }
    }
}

#[inline]
pub(super) fn blend_joint<D: RigSpace>(local: &mut D::Transform, other: D::Transform, weight: f32) {
    *local = if weight == 1.0 { other } else { D::lerp(*local, other, weight.into()) };
}
