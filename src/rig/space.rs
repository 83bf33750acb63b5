//! What differs between a 2D rig and a 3D one.

use crate::math::{Affine2, Affine3, Angle, Quat, Rot2, Transform2, Transform3};
use crate::motion::Animatable;
use crate::space::{Dim2, Dim3, Geometry, Placement, Space};

/// A [`Space`] whose values can be animated: [`Dim2`] or [`Dim3`].
///
/// It is sealed. Name it to write one function for both.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait RigSpace:
    Space<Vector: Animatable, Rotation: Animatable> + Posing<Self> + Geometry<Self, WideNumber = f64>
{
}

impl RigSpace for Dim2 {}
impl RigSpace for Dim3 {}

/// A pose to change, and those that it is mixed with.
type Poses3<'p, const N: usize> = (&'p mut [Transform3], [&'p [Transform3]; N]);

/// A 2D rig is a 3D one that only rotates about z.
pub(crate) trait Posing<D: Space> {
    const IS_PLANAR: bool;

    fn about_z(angle: Angle) -> D::Rotation;
    fn from_quat(rotation: Quat) -> D::Rotation;
    fn into_3d(local: D::Transform) -> Transform3;
    /// `local` has a unit rotation.
    fn from_3d(local: Transform3) -> D::Transform;
    /// `None` in 2D.
    fn worlds_in_3d(worlds: &mut [D::Affine]) -> Option<&mut [Affine3]>;
    /// `None` in 2D.
    fn as_quat(rotation: D::Rotation) -> Option<Quat>;
    /// The same poses as 3D ones, which have faster paths. `None` in 2D.
    fn as_3d<'p, const N: usize>(
        pose: &'p mut [D::Transform],
        others: [&'p [D::Transform]; N],
    ) -> Option<Poses3<'p, N>>;
    /// Whether `lerp` is finite. Its rotation always is.
    fn lerp_fits(from: D::Transform, to: D::Transform, t: f32) -> bool;
    /// The fraction `t` of the way from one rotation to another, about the first one's own axes.
    fn partial_rotation(from: D::Rotation, to: D::Rotation, t: f32) -> D::Rotation;
}

impl Posing<Self> for Dim2 {
    const IS_PLANAR: bool = true;

    fn about_z(angle: Angle) -> Rot2 {
        Rot2::from_angle(angle)
    }

    #[inline]
    fn as_quat(_: Rot2) -> Option<Quat> {
        None
    }

    #[inline]
    fn as_3d<'p, const N: usize>(
        _: &'p mut [Transform2],
        _: [&'p [Transform2]; N],
    ) -> Option<Poses3<'p, N>> {
        None
    }

    fn from_quat(rotation: Quat) -> Rot2 {
        Rot2::from_angle(Angle::atan2(rotation.z, rotation.w) * 2.0)
    }

    fn into_3d(Transform2 { translation, rotation, scale }: Transform2) -> Transform3 {
        // Both lie along the half angle. Each is accurate where the other cancels.
        let (cos, sin) = (rotation.cos(), rotation.sin());
        let (z, w) = if cos < 0.0 { (1.0 - cos, sin) } else { (sin, 1.0 + cos) };
        Transform3 {
            translation: translation.extend(0.0),
            rotation: Quat::from_xyzw(0.0, 0.0, z, w).unit(),
            scale: scale.extend(1.0),
        }
    }

    fn from_3d(
        Transform3 { translation, rotation: Quat { z, w, .. }, scale }: Transform3,
    ) -> Transform2 {
        let (cos, sin) = ((w - z) * (w + z), 2.0 * w * z);
        Transform2 {
            translation: translation.truncate(),
            rotation: Rot2::try_from_array([cos, sin]).unwrap_or_default(),
            scale: scale.truncate(),
        }
    }

    #[inline(always)]
    fn worlds_in_3d(_: &mut [Affine2]) -> Option<&mut [Affine3]> {
        None
    }

    fn lerp_fits(from: Transform2, to: Transform2, t: f32) -> bool {
        from.translation.lerp(to.translation, t).is_finite()
            && from.scale.lerp(to.scale, t).is_finite()
    }

    fn partial_rotation(from: Rot2, to: Rot2, t: f32) -> Rot2 {
        Rot2::from_angle(from.angle_to(to) * t)
    }
}

impl Posing<Self> for Dim3 {
    const IS_PLANAR: bool = false;

    fn about_z(angle: Angle) -> Quat {
        Quat::from_rotation_z(angle)
    }

    #[inline]
    fn as_quat(rotation: Quat) -> Option<Quat> {
        Some(rotation)
    }

    #[inline]
    fn as_3d<'p, const N: usize>(
        pose: &'p mut [Transform3],
        others: [&'p [Transform3]; N],
    ) -> Option<Poses3<'p, N>> {
        Some((pose, others))
    }

    #[inline]
    fn from_quat(rotation: Quat) -> Quat {
        rotation
    }

    #[inline(always)]
    fn into_3d(local: Transform3) -> Transform3 {
        local
    }

    #[inline(always)]
    fn from_3d(local: Transform3) -> Transform3 {
        local
    }

    #[inline(always)]
    fn worlds_in_3d(worlds: &mut [Affine3]) -> Option<&mut [Affine3]> {
        Some(worlds)
    }

    fn lerp_fits(from: Transform3, to: Transform3, t: f32) -> bool {
        from.translation.lerp(to.translation, t).is_finite()
            && from.scale.lerp(to.scale, t).is_finite()
    }

    fn partial_rotation(from: Quat, to: Quat, t: f32) -> Quat {
        Quat::IDENTITY.slerp(from.unit().inverse() * to.unit(), t)
    }
}

#[inline]
pub(super) fn all_finite<P: Placement>(values: &[P]) -> bool {
    P::all_finite(values)
}
