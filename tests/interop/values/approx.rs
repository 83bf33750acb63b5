use std::fmt::Debug;

use approx::*;

use super::types::*;
use crate::counting;

/// Moves each number in turn by 8 steps, which is from 4 to 128 times the epsilon.
#[track_caller]
fn notices_every_number<T, const N: usize>(numbers: [Float; N], build: impl Fn([Float; N]) -> T)
where
    T: RelativeEq<Epsilon = Float> + UlpsEq + Debug,
{
    let value = build(numbers);
    assert_abs_diff_eq!(value, value);
    for i in 0..N {
        let mut moved = numbers;
        moved[i] = Float::from_bits(moved[i].to_bits() + 8);
        let moved = build(moved);
        assert_abs_diff_ne!(value, moved);
        assert_abs_diff_eq!(value, moved, epsilon = 160.0 * Float::EPSILON);
        assert_relative_ne!(value, moved);
        assert_relative_eq!(value, moved, max_relative = 8.4 * Float::EPSILON);
        assert_ulps_ne!(value, moved);
        assert_ulps_eq!(value, moved, max_ulps = 8);
    }
}

#[test]
fn every_number_of_every_type_counts() {
    let rot2 = |cos_sin| Rot2::try_from_array(cos_sin).unwrap();
    notices_every_number(counting(), Vec2::from_array);
    notices_every_number(counting(), Vec3::from_array);
    notices_every_number(counting(), Vec4::from_array);
    notices_every_number(counting(), Quat::from_array);
    notices_every_number([0.6, 0.8], rot2);
    notices_every_number(counting(), |n| Mat3::from_cols_array(&n));
    notices_every_number(counting(), |n| Mat4::from_cols_array(&n));
    notices_every_number(counting(), |n| Affine2::from_cols_array(&n));
    notices_every_number(counting(), |n| Affine3::from_cols_array(&n));
    notices_every_number([1.0, 2.0, 0.6, 0.8, 3.0, 4.0], |[x, y, cos, sin, w, h]| {
        Transform2::from_xy(x, y).with_rotation(rot2([cos, sin])).with_scale(Vec2::new(w, h))
    });
    notices_every_number(counting(), |[x, y, z, rotation @ .., w, h, d]: [Float; 10]| {
        Transform3::from_xyz(x, y, z).with_rotation(rotation.into()).with_scale(Vec3::new(w, h, d))
    });
}

#[test]
fn nan_is_near_nothing() {
    let v = Vec3::new(0.0, Float::NAN, 0.0);
    assert!(abs_diff_ne!(v, v) && relative_ne!(v, v) && ulps_ne!(v, v));
}
