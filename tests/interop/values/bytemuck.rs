use bytemuck::{NoUninit, Pod, bytes_of, cast_slice, pod_read_unaligned};

use super::types::*;
use crate::counting;

fn floats<T: NoUninit>(value: T) -> Vec<Float> {
    cast_slice(&[value]).to_vec()
}

#[track_caller]
fn is_stored_as<T: Pod + PartialEq + std::fmt::Debug>(value: T, want: &[Float]) {
    assert_eq!(floats(value), want);
    assert_eq!(pod_read_unaligned::<T>(bytes_of(&value)), value);
}

#[test]
fn plain_values_are_their_fields_in_order() {
    is_stored_as(Vec2::new(1.0, 2.0), &counting::<Float, 2>());
    is_stored_as(Vec3::new(1.0, 2.0, 3.0), &counting::<Float, 3>());
    is_stored_as(Vec4::new(1.0, 2.0, 3.0, 4.0), &counting::<Float, 4>());
    is_stored_as(Quat::from_xyzw(1.0, 2.0, 3.0, 4.0), &counting::<Float, 4>());
    is_stored_as(Mat3::from_cols_array(&counting()), &counting::<Float, 9>());
    is_stored_as(Mat4::from_cols_array(&counting()), &counting::<Float, 16>());
    let transform = Transform3::from_xyz(1.0, 2.0, 3.0)
        .with_rotation(Quat::from_xyzw(4.0, 5.0, 6.0, 7.0))
        .with_scale(Vec3::new(8.0, 9.0, 10.0));
    is_stored_as(transform, &counting::<Float, 10>());
}

#[test]
fn affines_are_rows() {
    is_stored_as(Affine2::from_cols_array(&counting()), &[1.0, 3.0, 5.0, 2.0, 4.0, 6.0]);
    let rows = [[1.0, 4.0, 7.0, 10.0], [2.0, 5.0, 8.0, 11.0], [3.0, 6.0, 9.0, 12.0]];
    is_stored_as(Affine3::from_cols_array(&counting()), rows.as_flattened());
}

#[test]
fn plane_rotations_can_be_read_as_bytes() {
    let rotation = Rot2::try_from_array([0.6, 0.8]).unwrap();
    assert_eq!(floats(rotation), [0.6, 0.8]);
    let transform = Transform2::from_xy(2.0, 3.0).with_rotation(rotation);
    assert_eq!(floats(transform), [2.0, 3.0, 0.6, 0.8, 1.0, 1.0]);
}
