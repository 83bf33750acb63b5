//! Mixing poses, in place.

use super::space::all_finite;
use super::{RigError, RigSpace};
use crate::math::WideVec;
use crate::space::Placement;

/// Moves `pose` the share `weight` of the way to `other`: translations and scales in a line, and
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
/// [`RigError::LengthMismatch`], [`RigError::NonFinite`].
pub fn blend<D: RigSpace<Transform = T>, T: Placement<Space = D>>(
    pose: &mut [T],
    other: &[T],
    weight: f32,
    mask: Option<&[f32]>,
) -> Result<(), RigError> {
    for_each_weighted(pose, &[other], weight, mask, |local, joint, weight| {
        *local = if weight == 1.0 { other[joint] } else { D::lerp(*local, other[joint], weight) };
    })
}

/// Adds to `pose` the share `weight` of how `layer` differs from `reference`, such as a breath or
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
/// [`RigError::LengthMismatch`], [`RigError::NonFinite`].
pub fn add_layer<D: RigSpace<Transform = T>, T: Placement<Space = D>>(
    pose: &mut [T],
    layer: &[T],
    reference: &[T],
    weight: f32,
    mask: Option<&[f32]>,
) -> Result<(), RigError> {
    for_each_weighted(pose, &[layer, reference], weight, mask, |local, joint, weight| {
        let [base, from, to] = [*local, reference[joint], layer[joint]].map(|mut transform| {
            let (translation, rotation, scale) = D::parts(&mut transform);
            (D::widen_vector(*translation), *rotation, D::widen_vector(*scale).0)
        });
        let share = f64::from(weight);
        let (translation, _, scale) = D::parts(local);
        *translation = D::narrow_vector(base.0 + (to.0 - from.0) * share);
        *scale = D::narrow_vector(WideVec(core::array::from_fn(|i| {
            let (base, from, to) = (base.2[i], from.2[i], to.2[i]);
            base + (to - from) * share * if from == 0.0 { 1.0 } else { base / from }
        })));
        if from.1 != to.1 {
            D::rotate_local(local, D::part_of_turn(from.1, to.1, weight));
        }
    })
}

/// Checks everything, and then visits the joints whose weight is not zero.
#[inline]
fn for_each_weighted<T: Placement>(
    pose: &mut [T],
    inputs: &[&[T]],
    weight: f32,
    mask: Option<&[f32]>,
    mut mix: impl FnMut(&mut T, usize, f32),
) -> Result<(), RigError> {
    let mut lengths = inputs.iter().map(|input| input.len()).chain(mask.map(<[f32]>::len));
    lengths.try_for_each(|length| RigError::check_length(pose.len(), length))?;
    let shares_are_finite = mask.unwrap_or(&[]).iter().all(|share| (weight * share).is_finite());
    RigError::check_finite(weight.is_finite() && shares_are_finite)?;
    RigError::check_finite(all_finite(pose) && inputs.iter().all(|input| all_finite(input)))?;
    for (joint, local) in pose.iter_mut().enumerate() {
        let weight = mask.map_or(weight, |mask| weight * mask[joint]);
        if weight != 0.0 {
            mix(local, joint, weight);
        }
    }
    Ok(())
}
