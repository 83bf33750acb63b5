//! What differs between a 2D rig and a 3D one.

use core::panic::RefUnwindSafe;

use crate::math::{Angle, Quat, Rot2, Transform2, Transform3};
use crate::motion::Animatable;
use crate::space::{Dim2, Dim3, Geometry, Placement, Space};

/// A [`Space`] whose values can be animated: [`Dim2`] or [`Dim3`].
///
/// It is sealed. Name it to write one function for both.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait RigSpace:
    Space<Vector: Animatable + Sync + RefUnwindSafe, Rotation: Animatable + Sync + RefUnwindSafe>
    + Posing<Self>
    + Geometry<Self, WideNumber = f64>
{
}

impl RigSpace for Dim2 {}
impl RigSpace for Dim3 {}

/// A value of either space, for code that is compiled once for both.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BySpace<P, S> {
    Planar(P),
    Spatial(S),
}

/// Names a type in each space, for [`Posing::by_space`].
pub(crate) trait PerSpace {
    type In<D: RigSpace>;
}

type Either<T> = BySpace<<T as PerSpace>::In<Dim2>, <T as PerSpace>::In<Dim3>>;

/// A 2D rig is a 3D one that only rotates about z.
pub(crate) trait Posing<D: Space> {
    const IS_PLANAR: bool;

    fn about_z(angle: Angle) -> D::Rotation;
    fn from_quat(rotation: Quat) -> D::Rotation;
    fn into_quat(rotation: D::Rotation) -> Quat;
    fn into_3d(local: D::Transform) -> Transform3;
    /// `local` has a unit rotation.
    fn from_3d(local: Transform3) -> D::Transform;
    fn by_space<T: PerSpace>(value: T::In<Self>) -> Either<T>
    where
        Self: RigSpace;
}

impl Posing<Self> for Dim2 {
    const IS_PLANAR: bool = true;

    fn about_z(angle: Angle) -> Rot2 {
        Rot2::from_angle(angle)
    }

    fn from_quat(rotation: Quat) -> Rot2 {
        Rot2::from_angle(Angle::atan2(rotation.z, rotation.w) * 2.0)
    }

    #[inline]
    fn into_quat(rotation: Rot2) -> Quat {
        // Both lie along the half angle. Each is accurate where the other cancels.
        let (cos, sin) = (rotation.cos(), rotation.sin());
        let (z, w) = if cos < 0.0 { (1.0 - cos, sin) } else { (sin, 1.0 + cos) };
        Quat::from_xyzw(0.0, 0.0, z, w).unit()
    }

    fn into_3d(Transform2 { translation, rotation, scale }: Transform2) -> Transform3 {
        let rotation = Self::into_quat(rotation);
        Transform3 { translation: translation.extend(0.0), rotation, scale: scale.extend(1.0) }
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
    fn by_space<T: PerSpace>(value: T::In<Self>) -> Either<T> {
        BySpace::Planar(value)
    }
}

impl Posing<Self> for Dim3 {
    const IS_PLANAR: bool = false;

    fn about_z(angle: Angle) -> Quat {
        Quat::from_rotation_z(angle)
    }

    #[inline]
    fn into_quat(rotation: Quat) -> Quat {
        rotation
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
    fn by_space<T: PerSpace>(value: T::In<Self>) -> Either<T> {
        BySpace::Spatial(value)
    }
}

#[inline]
pub(super) fn all_finite<P: Placement>(values: &[P]) -> bool {
    P::all_finite(values)
}
