use std::f64::consts::PI;

use kinetree::{Affine2, Affine3, Angle, Mat3, Mat4, Rot2, Vec2, Vec3};
use proptest::prelude::*;

use super::common::*;
use crate::support::matrix::Matrix;
use crate::support::seeded;

#[test]
fn quarter_turns_are_exact_at_any_size() {
    for quarters in (-9..=9).chain([1_000_001, -(1 << 40) - 1, (1 << 46) + 3i64]) {
        let angle = degrees(90.0 * quarters as f64);
        let (sin, cos): (f32, f32) =
            [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)][quarters.rem_euclid(4) as usize];
        assert_eq!([angle.sin(), angle.cos()].map(f32::to_bits), [sin, cos].map(f32::to_bits));
        assert_eq!(Rot2::from(angle).to_array(), [cos, sin]);
        assert_eq!(Rot2::from(angle).to_angle(), angle.wrapped());
        assert_eq!(Vec2::from_angle(angle), Vec2::new(cos, sin));
        let exact = |axis| Matrix(turn(axis, angle.wrapped()).0.map(|row| row.map(f64::round)));
        assert_eq!(Matrix::from(Mat3::from_rotation_x(angle)), exact(Vec3::X));
        assert_eq!(Matrix::from(Mat4::from_rotation_y(angle)), exact(Vec3::Y));
        assert_eq!(Matrix::from(Affine3::from_rotation_z(angle)), exact(Vec3::Z));
        assert_eq!(Matrix::from(Affine2::from_angle(angle)), exact(Vec3::Z));
        for axis in [Vec3::X * 0.3, Vec3::Y * -7e30, Vec3::Z * 1e-40] {
            assert_eq!(Matrix::from(Mat3::from_axis_angle(axis, angle)), exact(axis));
        }
    }
}

#[test]
fn wrapping_picks_the_documented_end() {
    for (angle, signed, positive) in [
        (180.0, 180.0, 180.0),
        (-180.0, 180.0, 180.0),
        (-190.0, 170.0, 170.0),
        (-720.0, 0.0, 0.0),
        (630.0, -90.0, 270.0),
        (-1e-30, -1e-30, 0.0),
    ] {
        assert_eq!(degrees(angle).wrapped(), degrees(signed));
        assert_eq!(degrees(angle).wrapped_positive(), degrees(positive));
    }
}

#[test]
fn atan2_ignores_the_sign_of_zero() {
    assert_eq!(Angle::atan2(-0.0, -0.0), Angle::ZERO);
    assert_eq!(Angle::atan2(-0.0, -1.0), Angle::HALF_TURN);
}

#[test]
fn units_and_arithmetic() {
    assert_eq!(Angle::from_radians_f64(PI), Angle::HALF_TURN);
    assert_eq!(Angle::FULL_TURN.to_radians(), std::f32::consts::TAU);
    assert_eq!(Angle::from_radians(1.0).to_degrees(), 57.29578);
    let (a, b) = (degrees(350.0), degrees(10.0));
    assert_eq!(
        [a + b, a - b, -b, b * 2.0, 3.0 * b, b / 4.0],
        [360.0, 340.0, -10.0, 20.0, 30.0, 2.5].map(degrees)
    );
    assert_eq!([a.min(b), a.max(b), (-b).abs(), a.lerp(b, 0.5)], [b, a, b, Angle::HALF_TURN]);
    assert_eq!([a.clamp(-b, b), (-a).clamp(-b, b), Angle::ZERO.clamp(a, b)], [b, -b, b]);
    assert_eq!([a, b].iter().sum::<Angle>(), Angle::FULL_TURN);
    assert!(a.abs_diff_eq(degrees(345.0), b) && !a.abs_diff_eq(-b, b));
    assert!(degrees(1e308).lerp(degrees(1.01e308), 10.0).is_finite());
    assert!(a.is_finite() && !(a / 0.0).is_finite());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn wrapping_removes_whole_turns_exactly(angle in -1e9f64..1e9) {
        let signed = degrees(angle).wrapped().to_degrees_f64();
        let positive = degrees(angle).wrapped_positive().to_degrees_f64();
        assert!(-180.0 < signed && signed <= 180.0 && (0.0..360.0).contains(&positive));
        assert_eq!([(angle - signed) % 360.0, (angle - positive) % 360.0], [0.0; 2]);
    }

    #[test]
    fn atan2_matches_float64(v in any_length2()) {
        let want = f64::from(v.y).atan2(v.x.into());
        assert_radians(Angle::atan2(v.y, v.x), want, 1e-14);
        assert_radians(v.to_angle(), want, 1e-14);
    }

    #[test]
    fn the_sine_of_a_small_angle_keeps_its_digits(size in magnitude(15.0)) {
        let radians = f64::from(size) * 1e-15;
        let sin = f64::from(Angle::from_radians_f64(radians).sin());
        assert!((sin / radians.sin() - 1.0).abs() < 2e-7);
    }
}
