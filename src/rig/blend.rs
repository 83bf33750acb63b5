//! Mixing poses, in place.

use super::blend_lanes::{Blend, blend_joint};
use super::slerp::SlerpQueue;
use super::space::all_finite;
use super::{RigError, RigSpace};
use crate::math::{Quat, Transform3, WideVec};
use crate::simd::{self, Arithmetic, Lanes, Quad};
use crate::space::{Dim3, Placement};

/// Cross-fades two poses: moves `pose` the fraction `weight` of the way to `other`.
///
/// Translations and scales go in a line, and rotations the short way at constant speed.
/// With a `mask`, joint `i` gets `weight × mask[i]`. At 0 a joint keeps its bits, at 1 it gets
/// those of `other`, and beyond them it is extrapolated.
///
/// It also draws between two fixed steps:
///
/// ```
/// use kinetree::{Transform2, rig};
///
/// let (previous, current) = ([Transform2::from_xy(0.0, 0.0)], [Transform2::from_xy(8.0, 0.0)]);
/// let mut drawn = previous;
/// rig::blend(&mut drawn, &current, 0.25, None)?;
/// assert_eq!(drawn[0].translation.x, 2.0);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// [`RigError::LengthMismatch`], and [`RigError::NonFinite`] for an input or a result.
#[doc(alias("CrossFade", "crossFadeTo", "cross-fade", "lerp"))]
pub fn blend<D: RigSpace<Transform = T>, T: Placement<Space = D>>(
    pose: &mut [T],
    other: &[T],
    weight: f32,
    mask: Option<&[f32]>,
) -> Result<(), RigError> {
    // Only extrapolation can overflow.
    if !check_inputs(pose, &[other], weight, mask)? {
        check_results(pose, weight, mask, |local, joint, weight| {
            D::lerp_fits(local, other[joint], weight)
        })?;
    }
    match D::as_3d(pose, [other]) {
        Some((pose, [other])) if simd::IS_VECTOR_TARGET => {
            simd::run(Blend { pose, other, weight, mask })
        }
        _ => for_each_weighted(pose, weight, mask, |local, joint, weight| {
            blend_joint::<D>(local, other[joint], weight);
        }),
    }
    Ok(())
}

/// Additive blending: puts a layer, such as a breath or a recoil, on top of a pose.
///
/// It adds the fraction `weight` of how `layer` differs from `reference`. `mask` is as in [`blend`].
///
/// Translations add, rotations follow about the joint's own axes, and scales multiply (or add, where
/// the reference's is zero). So the whole layer, added to the reference, gives the layer. For a
/// layer that already holds differences, the reference is a pose of identities.
///
/// ```
/// use kinetree::{Quat, Transform3, rig};
///
/// let (rest, breath) = ([Transform3::from_xyz(0.0, 1.0, 0.0)], [Transform3::from_xyz(0.0, 1.5, 0.0)]);
/// let mut walk = [Transform3::from_xyz(3.0, 2.0, 0.0)];
/// rig::add_layer(&mut walk, &breath, &rest, 0.5, None)?;
/// assert_eq!(walk, [Transform3::from_xyz(3.0, 2.25, 0.0)]);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// [`RigError::LengthMismatch`], and [`RigError::NonFinite`] for an input or a result.
#[doc(alias("additive", "makeClipAdditive"))]
pub fn add_layer<D: RigSpace<Transform = T>, T: Placement<Space = D>>(
    pose: &mut [T],
    layer: &[T],
    reference: &[T],
    weight: f32,
    mask: Option<&[f32]>,
) -> Result<(), RigError> {
    let moved = |local: T, joint: usize, weight| {
        add_translation_and_scale::<D>(local, reference[joint], layer[joint], weight)
    };
    let is_safe = check_inputs(pose, &[layer, reference], weight, mask)?
        && is_moderate::<D>(pose, reference, layer);
    if !is_safe {
        check_results(pose, weight, mask, |local, joint, weight| {
            all_finite(&[moved(local, joint, weight)])
        })?;
    }
    match D::as_3d(pose, [layer, reference]) {
        Some((pose, [layer, reference])) if simd::IS_VECTOR_TARGET => {
            add_layer_in_lanes(pose, layer, reference, weight, mask);
        }
        _ => for_each_weighted(pose, weight, mask, |local, joint, weight| {
            *local = moved(*local, joint, weight);
            let (from, to) =
                (*D::parts(&mut { reference[joint] }).1, *D::parts(&mut { layer[joint] }).1);
            if from != to {
                D::rotate_local(local, D::partial_rotation(from, to, weight));
            }
        }),
    }
    Ok(())
}

/// The same bits as one joint at a time.
fn add_layer_in_lanes(
    pose: &mut [Transform3],
    layer: &[Transform3],
    reference: &[Transform3],
    weight: f32,
    mask: Option<&[f32]>,
) {
    let mut queue = SlerpQueue::new();
    for (joint, (to, from)) in layer.iter().zip(reference).enumerate() {
        let (local, weight) = (&mut pose[joint], mask.map_or(weight, |mask| weight * mask[joint]));
        if weight == 0.0 {
            continue;
        }
        *local = add_translation_and_scale::<Dim3>(*local, *from, *to, weight);
        if from.rotation == to.rotation {
            continue;
        }
        let difference = from.rotation.unit().inverse() * to.rotation.unit();
        if !SlerpQueue::accepts(weight) {
            local.rotate_local(Quat::IDENTITY.slerp(difference, weight));
        } else if queue.push(joint, Quat::IDENTITY, difference, weight) {
            queue.flush(|joint, rotation| pose[joint].rotate_local(rotation));
        }
    }
    queue.flush(|joint, rotation| pose[joint].rotate_local(rotation));
}

#[inline]
fn translation_and_scale<D: RigSpace>(mut local: D::Transform) -> (WideVec, WideVec) {
    let (translation, _, scale) = D::parts(&mut local);
    (D::widen_vector(*translation), D::widen_vector(*scale))
}

/// Whether a layer is sure to fit at any weight from 0 to 1. With no number above 1e12 and no
/// divisor below 1e-12, no result is much above 1e36.
#[inline]
fn is_moderate<D: RigSpace>(
    pose: &[D::Transform],
    reference: &[D::Transform],
    layer: &[D::Transform],
) -> bool {
    let magnitudes = |local: &D::Transform| {
        let (translation, scale) = translation_and_scale::<D>(*local);
        [translation, scale].map(|v| Quad::from_array(v.narrow().extend(0.0).to_array()).abs())
    };
    let (zero, one) = (Quad::splat(0.0), Quad::splat(1.0));
    let (mut total, mut tiny_divisors) = (zero, zero);
    for ((base, from), to) in pose.iter().zip(reference).zip(layer) {
        let (base, from, to) = (magnitudes(base), magnitudes(from), magnitudes(to));
        total = total + ((base[0] + base[1]) + (from[0] + from[1]) + (to[0] + to[1]));
        let is_tiny = zero.below(from[1]).and(from[1].below(Quad::splat(1e-12)));
        tiny_divisors = tiny_divisors + is_tiny.and(one);
    }
    total.all_below(Quad::splat(1e12)) && tiny_divisors.all_below(one)
}

/// The part of [`add_layer`] that can overflow.
#[inline(always)]
fn add_translation_and_scale<D: RigSpace>(
    mut local: D::Transform,
    reference: D::Transform,
    layer: D::Transform,
    weight: f32,
) -> D::Transform {
    let split = translation_and_scale::<D>;
    let (base, from, to, weight) =
        (split(local), split(reference), split(layer), f64::from(weight));
    let (translation, _, scale) = D::parts(&mut local);
    *translation = D::narrow_vector(base.0 + (to.0 - from.0) * weight);
    *scale = D::narrow_vector(WideVec(core::array::from_fn(|i| {
        let (base, from, to) = (base.1.0[i], from.1.0[i], to.1.0[i]);
        base + (to - from) * weight * if from == 0.0 { 1.0 } else { base / from }
    })));
    local
}

/// Checks lengths and numbers, and tells whether every joint's weight is from 0 to 1.
#[inline]
fn check_inputs<T: Placement>(
    pose: &[T],
    inputs: &[&[T]],
    weight: f32,
    mask: Option<&[f32]>,
) -> Result<bool, RigError> {
    let mut lengths = inputs.iter().map(|input| input.len()).chain(mask.map(<[f32]>::len));
    lengths.try_for_each(|length| RigError::check_length(pose.len(), length))?;
    let mut weights = mask.unwrap_or(&[1.0]).iter().map(|factor| weight * factor);
    let interpolates =
        weights.clone().fold(true, |all, weight| all & (0.0..=1.0).contains(&weight));
    RigError::check_finite(weight.is_finite() && (interpolates || weights.all(f32::is_finite)))?;
    RigError::check_finite(all_finite(pose) && inputs.iter().all(|input| all_finite(input)))?;
    Ok(interpolates)
}

/// A dry run, so that an overflow is refused before anything is written.
#[cold]
fn check_results<T: Placement>(
    pose: &mut [T],
    weight: f32,
    mask: Option<&[f32]>,
    fits: impl Fn(T, usize, f32) -> bool,
) -> Result<(), RigError> {
    let mut all_fit = true;
    for_each_weighted(pose, weight, mask, |local, joint, weight| {
        all_fit &= fits(*local, joint, weight);
    });
    RigError::check_finite(all_fit)
}

/// Visits the joints whose weight is not zero.
#[inline]
fn for_each_weighted<T>(
    pose: &mut [T],
    weight: f32,
    mask: Option<&[f32]>,
    mut visit: impl FnMut(&mut T, usize, f32),
) {
    for (joint, local) in pose.iter_mut().enumerate() {
        let weight = mask.map_or(weight, |mask| weight * mask[joint]);
        if weight != 0.0 {
            visit(local, joint, weight);
        }
    }
}
