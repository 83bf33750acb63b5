//! Conversions to and from `glam`.

use crate::math::operators::conversion;
use crate::math::*;

/// Implements `From` for each pair of types, with one body in which `Self` is the second.
macro_rules! convert {
    (|$value:ident| $body:expr; $($from:ty => $to:ty),+) => {$(
        conversion!(|$value: $from| -> $to { $body });
    )+};
}

macro_rules! both_ways {
    (|$value:ident| $body:expr; $($ours:ident $theirs:ident),+) => {
        convert!(|$value| $body; $($ours => glam::$theirs, glam::$theirs => $ours),+);
    };
}

both_ways! {
    |vector| Self::from_array(vector.to_array());
    Vec2 Vec2, Vec3 Vec3, Vec3 Vec3A, Vec4 Vec4, DVec2 DVec2, DVec3 DVec3, DVec4 DVec4
}

both_ways! {
    |matrix| Self::from_cols_array(&matrix.to_cols_array());
    Mat3 Mat3, Mat3 Mat3A, Mat4 Mat4, Affine2 Affine2, Affine3 Affine3, Affine3 Affine3A,
    DMat3 DMat3, DMat4 DMat4, DAffine2 DAffine2, DAffine3 DAffine3
}

convert!(|rotation| Self::from_array(rotation.to_array()); glam::Quat => Quat, glam::DQuat => DQuat);

// In glam, a quaternion of any other length would scale what it rotates.
convert!(|rotation| Self::from_array(rotation.unit().to_array()); Quat => glam::Quat, DQuat => glam::DQuat);

convert! {
    |transform| transform.to_affine().into();
    Transform2 => glam::Affine2, Transform3 => glam::Affine3, Transform3 => glam::Affine3A,
    DTransform2 => glam::DAffine2, DTransform3 => glam::DAffine3
}
