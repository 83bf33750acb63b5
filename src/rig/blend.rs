//! Mixing poses, in place.

use super::space::all_finite;
use super::{RigError, RigSpace};
use crate::math::WideVec;
use crate::space::Placement;

/// Moves `pose` the fraction `weight` of the way to `other`: translations and scales in a line, and
/// rotations the short way at constant speed.
///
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
    for_each_weighted(pose, weight, mask, |local, joint, weight| {
        *local = if weight == 1.0 { other[joint] } else { D::lerp(*local, other[joint], weight) };
    });
    Ok(())
}

/// Adds to `pose` the fraction `weight` of how `layer` differs from `reference`, such as a breath or
/// a recoil on top of a walk. `mask` is as in [`blend`].
///
/// Translations add, rotations follow about the joint's own axes, and scales multiply (or add, where
/// the reference's is zero). So the whole layer, added to the reference, gives the layer. For a
/// layer that already holds differences, the reference is a pose of identities.
///
/// ```
/// use kinetree::{Transform3, rig};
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
        && pose
            .iter()
            .zip(reference)
            .zip(layer)
            .all(|((&base, &from), &to)| is_moderate::<D>(base, from, to));
    if !is_safe {
        check_results(pose, weight, mask, |local, joint, weight| {
            all_finite(&[moved(local, joint, weight)])
        })?;
    }
    for_each_weighted(pose, weight, mask, |local, joint, weight| {
        *local = moved(*local, joint, weight);
        let (from, to) =
            (*D::parts(&mut { reference[joint] }).1, *D::parts(&mut { layer[joint] }).1);
        if from != to {
            D::rotate_local(local, D::part_of_turn(from, to, weight));
        }
    });
    Ok(())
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
    base: D::Transform,
    reference: D::Transform,
    layer: D::Transform,
) -> bool {
    let magnitudes = |local| {
        let (translation, scale) = translation_and_scale::<D>(local);
        translation.abs() + scale.abs()
    };
    let WideVec([x, y, z]) = magnitudes(base) + magnitudes(reference) + magnitudes(layer);
    let WideVec(divisors) = translation_and_scale::<D>(reference).1.abs();
    x + y + z < 1e12 && divisors.iter().all(|&divisor| divisor > 1e-12 || divisor == 0.0)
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
