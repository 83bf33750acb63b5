//! The operations on values that generic code needs, for each space.

use super::{Dim2, Dim3, Space};
use crate::math::{
    Affine2, Affine3, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, WideAffine, WideVec,
};

/// `D` is always the implementing type; the parameter lets the methods name its associated types.
pub(crate) trait Geometry<D: Space> {
    const IDENTITY: &'static D::Affine;

    fn decompose(affine: &D::Affine) -> Option<D::Transform>;
    fn to_cols_array(affine: &D::Affine) -> D::ColsArray;

    fn widen_vector(vector: D::Vector) -> WideVec;
    fn narrow_vector(vector: WideVec) -> D::Vector;
    fn widen_transform(transform: &D::Transform) -> WideAffine;
    fn widen_affine(affine: &D::Affine) -> WideAffine;
    fn narrow_affine(affine: &WideAffine) -> D::Affine;
    /// The nearest transform whose scale has the signs of `like`'s, where the mirroring allows.
    fn nearest_transform(affine: &WideAffine, like: &D::Transform) -> D::Transform;
    /// See [`WideAffine::unstretched3`].
    fn unstretched(affine: &WideAffine, flat: f64) -> WideAffine;

    /// The axis of a rotation, of any length, and zero for none.
    fn axis(rotation: D::Rotation) -> WideVec;
    /// The translation, rotation and scale.
    fn parts(transform: &mut D::Transform) -> (&mut D::Vector, &mut D::Rotation, &mut D::Vector);
    fn lerp(from: D::Transform, to: D::Transform, t: f32) -> D::Transform;
    fn rotate(transform: &mut D::Transform, rotation: D::Rotation);
    fn rotate_local(transform: &mut D::Transform, rotation: D::Rotation);
    fn rotate_around(transform: &mut D::Transform, point: D::Vector, rotation: D::Rotation);
}

macro_rules! shared_geometry {
    ($vector:ident, $rotation:ident, $transform:ident, $affine:ident) => {
        const IDENTITY: &'static $affine = &$affine::IDENTITY;

        fn decompose(affine: &$affine) -> Option<$transform> {
            affine.to_transform()
        }

        fn parts(transform: &mut $transform) -> (&mut $vector, &mut $rotation, &mut $vector) {
            (&mut transform.translation, &mut transform.rotation, &mut transform.scale)
        }

        fn lerp(from: $transform, to: $transform, t: f32) -> $transform {
            from.lerp(to, t)
        }

        fn rotate(transform: &mut $transform, rotation: $rotation) {
            transform.rotate(rotation);
        }

        fn rotate_local(transform: &mut $transform, rotation: $rotation) {
            transform.rotate_local(rotation);
        }

        fn rotate_around(transform: &mut $transform, point: $vector, rotation: $rotation) {
            transform.rotate_around(point, rotation);
        }
    };
}

impl Geometry<Self> for Dim2 {
    shared_geometry!(Vec2, Rot2, Transform2, Affine2);

    #[inline]
    fn to_cols_array(affine: &Affine2) -> [f32; 9] {
        affine.to_mat3().to_cols_array()
    }

    fn axis(rotation: Rot2) -> WideVec {
        WideVec::AXES[2] * rotation.sin().into()
    }

    fn widen_vector(vector: Vec2) -> WideVec {
        vector.extend(0.0).widen()
    }

    fn narrow_vector(vector: WideVec) -> Vec2 {
        vector.narrow().truncate()
    }

    fn widen_transform(transform: &Transform2) -> WideAffine {
        WideAffine::from_transform2(transform)
    }

    fn widen_affine(affine: &Affine2) -> WideAffine {
        WideAffine::from_affine(&affine.extend(0.0))
    }

    fn narrow_affine(affine: &WideAffine) -> Affine2 {
        Affine2::from_extended(&affine.narrow())
    }

    fn nearest_transform(affine: &WideAffine, like: &Transform2) -> Transform2 {
        affine.nearest_transform2(like.scale)
    }

    fn unstretched(affine: &WideAffine, flat: f64) -> WideAffine {
        affine.unstretched2(flat)
    }
}

impl Geometry<Self> for Dim3 {
    shared_geometry!(Vec3, Quat, Transform3, Affine3);

    #[inline]
    fn to_cols_array(affine: &Affine3) -> [f32; 16] {
        affine.to_mat4().to_cols_array()
    }

    fn axis(rotation: Quat) -> WideVec {
        rotation.xyz().widen()
    }

    fn widen_vector(vector: Vec3) -> WideVec {
        vector.widen()
    }

    fn narrow_vector(vector: WideVec) -> Vec3 {
        vector.narrow()
    }

    fn widen_transform(transform: &Transform3) -> WideAffine {
        WideAffine::from_transform3(transform)
    }

    fn widen_affine(affine: &Affine3) -> WideAffine {
        WideAffine::from_affine(affine)
    }

    fn narrow_affine(affine: &WideAffine) -> Affine3 {
        affine.narrow()
    }

    fn nearest_transform(affine: &WideAffine, like: &Transform3) -> Transform3 {
        affine.nearest_transform3(like.scale)
    }

    fn unstretched(affine: &WideAffine, flat: f64) -> WideAffine {
        affine.unstretched3(flat)
    }
}
