use std::fmt::Debug;

use mint::IntoMint;

use super::types::*;
use crate::counting;

#[track_caller]
fn converts<A, B>(ours: A, theirs: B)
where
    A: From<B> + Copy + Debug + PartialEq,
    B: From<A> + Copy + Debug + PartialEq,
{
    assert_eq!(B::from(ours), theirs);
    assert_eq!(A::from(theirs), ours);
}

#[track_caller]
fn prefers<A: IntoMint<MintType = B>, B: Debug + PartialEq>(ours: A, theirs: B) {
    assert_eq!(ours.into(), theirs);
}

#[test]
fn vectors_points_and_quaternions_keep_their_components() {
    let (x, y, z, w) = (1.0, 2.0, 3.0, 4.0);
    converts(Vec2::new(x, y), mint::Point2 { x, y });
    converts(Vec2::new(x, y), mint::Vector2 { x, y });
    converts(Vec3::new(x, y, z), mint::Point3 { x, y, z });
    converts(Vec3::new(x, y, z), mint::Vector3 { x, y, z });
    converts(Vec4::new(x, y, z, w), mint::Vector4 { x, y, z, w });
    converts(Quat::from_xyzw(x, y, z, w), mint::Quaternion { v: mint::Vector3 { x, y, z }, s: w });
    prefers(Vec2::new(x, y), mint::Vector2 { x, y });
    prefers(Vec3::new(x, y, z), mint::Vector3 { x, y, z });
}

#[test]
fn column_matrices_hold_the_columns() {
    converts(Mat3::from_cols_array(&counting()), mint::ColumnMatrix3::from(counting::<Float, 9>()));
    converts(
        Mat4::from_cols_array(&counting()),
        mint::ColumnMatrix4::from(counting::<Float, 16>()),
    );
    converts(
        Affine2::from_cols_array(&counting()),
        mint::ColumnMatrix2x3::from(counting::<Float, 6>()),
    );
    converts(
        Affine3::from_cols_array(&counting()),
        mint::ColumnMatrix3x4::from(counting::<Float, 12>()),
    );
    prefers(Mat4::from_cols_array(&counting()), mint::ColumnMatrix4::from(counting::<Float, 16>()));
    prefers(
        Affine3::from_cols_array(&counting()),
        mint::ColumnMatrix3x4::from(counting::<Float, 12>()),
    );
}

#[test]
fn row_matrices_hold_the_rows() {
    let rows = [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]];
    converts(Affine2::from_cols_array(&counting()), mint::RowMatrix2x3::from(rows));
    let rows = [[1.0, 4.0, 7.0, 10.0], [2.0, 5.0, 8.0, 11.0], [3.0, 6.0, 9.0, 12.0]];
    converts(Affine3::from_cols_array(&counting()), mint::RowMatrix3x4::from(rows));
    let (small, large) = (Mat3::from_cols_array(&counting()), Mat4::from_cols_array(&counting()));
    converts(small.transpose(), mint::RowMatrix3::from(counting::<Float, 9>()));
    converts(large.transpose(), mint::RowMatrix4::from(counting::<Float, 16>()));
}
