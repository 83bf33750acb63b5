//! Conversions to and from `mint`, and so to and from other math crates.

use super::types::*;
use crate::math::operators::conversion;

/// Converts both ways through an array. The first mint type is the one `IntoMint` names, and mint
/// itself converts between that and the other.
macro_rules! both_ways {
    (|$value:ident| $to_array:expr, |$array:ident| $from_array:expr; $($name:ident: $first:ident $($other:ident)?),+) => {$(
        impl mint::IntoMint for $name {
            type MintType = mint::$first<Float>;
        }

        conversion!(|$value: $name| -> mint::$first<Float> { $to_array.into() });
        conversion!(|value: mint::$first<Float>| -> $name {
            let $array = value.into();
            $from_array
        });
        $(
            conversion!(|value: $name| -> mint::$other<Float> { mint::$first::from(value).into() });
            conversion!(|value: mint::$other<Float>| -> $name { mint::$first::from(value).into() });
        )?
    )+};
}

both_ways! {
    |value| value.to_array(), |components| Self::from_array(components);
    Vec2: Vector2 Point2, Vec3: Vector3 Point3, Vec4: Vector4, Quat: Quaternion
}

both_ways! {
    |matrix| matrix.to_cols_array_2d(), |columns| Self::from_cols_array_2d(&columns);
    Mat3: ColumnMatrix3 RowMatrix3,
    Mat4: ColumnMatrix4 RowMatrix4,
    Affine2: ColumnMatrix2x3 RowMatrix2x3,
    Affine3: ColumnMatrix3x4 RowMatrix3x4
}
