//! Shorthands for a mix of one layer onto a pose.

use super::entry::mix;
use super::layer::PoseLayer;
use crate::rig::{RigError, RigSpace};
use crate::space::Placement;

/// Cross-fades two poses: moves `pose` the fraction `weight` of the way to `other`.
///
/// Translations and scales go in a line, and rotations the short way at constant speed.
/// With a `mask`, joint `i` gets `weight × mask[i]`. At 0 a joint keeps its bits, at 1 it gets
/// those of `other`, and beyond them it is extrapolated.
///
/// It is short for a [`mix`] of one layer that goes [`over`](PoseLayer::over) the pose.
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
    mix_one(PoseLayer::pose(other).over(), weight, mask, pose)?;
    // The mixer normalises rotations, and takes 2D ones through 3D.
    if weight == 1.0 || mask.is_some() {
        for (joint, (local, other)) in pose.iter_mut().zip(other).enumerate() {
            if mask.is_none_or(|mask| weight * mask[joint] == 1.0) {
                *local = *other;
            }
        }
    }
    Ok(())
}

/// Additive blending: puts a layer, such as a breath or a recoil, on top of a pose.
///
/// It adds the fraction `weight` of how `layer` differs from `reference`. `mask` is as in [`blend`].
/// It is short for a [`mix`] of one [`additive`](PoseLayer::additive) layer.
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
    mix_one(PoseLayer::pose(layer).additive(reference), weight, mask, pose)
}

fn mix_one<'a, D: RigSpace>(
    layer: PoseLayer<'a, D>,
    weight: f32,
    mask: Option<&'a [f32]>,
    pose: &mut [D::Transform],
) -> Result<(), RigError> {
    mix(&[mask.map_or(layer, |mask| layer.with_mask(mask)).with_weight(weight)], pose)
}
