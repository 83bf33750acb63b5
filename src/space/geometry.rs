//! The operations on values that generic code needs, for each space.

use super::Space;
use crate::math::{Real, WideAffine, WideVec};

/// A space's wide affine.
pub(crate) type WideOf<D> = WideAffine<<D as Geometry<D>>::WideNumber>;
pub(crate) type WideVecOf<D> = WideVec<<D as Geometry<D>>::WideNumber>;

/// `D` is always the implementing type; the parameter lets the methods name its associated types.
pub(crate) trait Geometry<D: Space> {
    type WideNumber: Real;

    const IDENTITY: &'static D::Affine;

    fn decompose(affine: &D::Affine) -> Option<D::Transform>;
    fn to_cols_array(affine: &D::Affine) -> D::ColsArray;

    fn widen_vector(vector: D::Vector) -> WideVec<Self::WideNumber>;
    fn narrow_vector(vector: WideVec<Self::WideNumber>) -> D::Vector;
    fn widen_transform(transform: &D::Transform) -> WideAffine<Self::WideNumber>;
    fn widen_affine(affine: &D::Affine) -> WideAffine<Self::WideNumber>;
    fn narrow_affine(affine: &WideAffine<Self::WideNumber>) -> D::Affine;
    /// The nearest transform whose scale has the signs of `like`'s, where the mirroring allows.
    fn nearest_transform(
        affine: &WideAffine<Self::WideNumber>,
        like: &D::Transform,
    ) -> D::Transform;
    /// See [`WideAffine::unstretched3`].
    fn unstretched(
        affine: &WideAffine<Self::WideNumber>,
        flat: f64,
    ) -> WideAffine<Self::WideNumber>;

    /// The axis of a rotation, of any length, and zero for none.
    fn axis(rotation: D::Rotation) -> WideVec<Self::WideNumber>;
    /// The translation, rotation and scale.
    fn parts(transform: &mut D::Transform) -> (&mut D::Vector, &mut D::Rotation, &mut D::Vector);
    fn lerp(from: D::Transform, to: D::Transform, t: f64) -> D::Transform;
    fn rotate(transform: &mut D::Transform, rotation: D::Rotation);
    fn rotate_local(transform: &mut D::Transform, rotation: D::Rotation);
    fn rotate_around(transform: &mut D::Transform, point: D::Vector, rotation: D::Rotation);
}
