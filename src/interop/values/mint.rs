//! Conversions to and from `mint`, and so to and from other math crates.

use super::types::*;

/// Converts both ways through an array. The first mint type is the one `IntoMint` names.
macro_rules! both_ways {
    ($name:ident, $to_array:expr, $from_array:expr => $first:ident $($other:ident)*) => {
        impl mint::IntoMint for $name {
            type MintType = mint::$first<Float>;
        }

        both_ways!(@from $name, $to_array, $from_array => $first $($other)*);
    };
    (@from $name:ident, $to_array:expr, $from_array:expr => $($mint:ident)+) => {$(
        impl From<$name> for mint::$mint<Float> {
            #[inline]
            fn from(value: $name) -> Self {
                Self::from($to_array(value))
            }
        }

        impl From<mint::$mint<Float>> for $name {
            #[inline]
            fn from(value: mint::$mint<Float>) -> Self {
                $from_array(value.into())
            }
        }
    )+};
}

macro_rules! matrices {
    ($($name:ident: $by_columns:ident $by_rows:ident),+) => {$(
        both_ways!(
            $name,
            |matrix: $name| matrix.to_cols_array_2d(),
            |columns| $name::from_cols_array_2d(&columns)
            => $by_columns
        );
        both_ways!(
            @from $name,
            |matrix: $name| transposed(matrix.to_cols_array_2d()),
            |rows| $name::from_cols_array_2d(&transposed(rows))
            => $by_rows
        );
    )+};
}

#[inline]
fn transposed<const M: usize, const N: usize>(lines: [[Float; M]; N]) -> [[Float; N]; M] {
    core::array::from_fn(|i| lines.map(|line| line[i]))
}

both_ways!(Vec2, Vec2::to_array, Vec2::from_array => Vector2 Point2);
both_ways!(Vec3, Vec3::to_array, Vec3::from_array => Vector3 Point3);
both_ways!(Vec4, Vec4::to_array, Vec4::from_array => Vector4);
both_ways!(Quat, Quat::to_array, Quat::from_array => Quaternion);
matrices!(
    Mat3: ColumnMatrix3 RowMatrix3,
    Mat4: ColumnMatrix4 RowMatrix4,
    Affine2: ColumnMatrix2x3 RowMatrix2x3,
    Affine3: ColumnMatrix3x4 RowMatrix3x4
);
