//! Inputs that users have reported against other libraries, in 3D and in 2D.

use std::f64::consts::FRAC_1_SQRT_2 as HALF_ROOT;

use super::common::*;
use super::*;
use crate::support::matrix::{Matrix, assert_near};

fn turned_and_scaled(turn: f64, scale: Vec3) -> (Affine3, Affine2) {
    (
        Affine3::from_rotation_z(degrees(turn)) * Affine3::from_scale(scale),
        Affine2::from_angle(degrees(turn)) * Affine2::from_scale(scale.truncate()),
    )
}

#[test]
fn a_mirrored_matrix_recomposes() {
    let (space, flat) = turned_and_scaled(30.0, Vec3::new(1.0, -2.0, 3.0));
    assert_near(space.to_transform().unwrap(), space, tol(2e-6));
    assert_near(flat.to_transform().unwrap(), flat, tol(2e-6));
}

#[test]
fn a_zero_scale_keeps_its_rotation() {
    let (space, flat) = turned_and_scaled(90.0, Vec3::new(0.0, 2.0, 3.0));
    let (scale, rotation, _) = space.to_scale_rotation_translation().unwrap();
    assert_eq!(scale, Vec3::new(0.0, 2.0, 3.0));
    assert_quat(rotation, [0.0, 0.0, HALF_ROOT, HALF_ROOT]);
    let parts = (Vec2::new(0.0, 2.0), Angle::QUARTER_TURN, Vec2::ZERO);
    assert_eq!(flat.to_scale_angle_translation(), Some(parts));
}

#[test]
fn shear_is_reported_and_has_a_nearest_transform() {
    // The axes lean towards each other alike, so the nearest frame is the unturned one.
    let flat = Affine2::from_cols(Vec2::new(2.0, 0.5), Vec2::new(0.5, 2.0), Vec2::X);
    let want = Matrix::translation([1.0, 0.0, 0.0]) * Matrix::scale([2.0, 2.0, 1.0]);
    assert_eq!(flat.to_transform(), None);
    assert_eq!(flat.extend(0.0).to_transform(), None);
    assert_near(flat.nearest_transform(), want, tol(2e-6));
    assert_near(flat.extend(0.0).nearest_transform(), want, tol(2e-6));
}

#[test]
fn tiny_scales_invert() {
    for (scale, inverse) in
        by_width!([(1e-6, 1e6), (1e-15, 1e15)], [(1e-6, 1e6), (1e-150, 1e150), (1e150, 1e-150)])
    {
        let (space, flat) = turned_and_scaled(0.0, Vec3::splat(scale));
        let want = Matrix::scale([inverse; 3]);
        assert_within(
            space.try_inverse().unwrap().matrix3().diagonal(),
            [inverse; 3],
            tol(2e-6) * inverse,
        );
        assert_within(
            space.to_mat4().try_inverse().unwrap().diagonal().xyz(),
            [inverse; 3],
            tol(2e-6) * inverse,
        );
        assert_near(space.try_inverse().unwrap(), want, tol(2e-6));
        assert_near(space.matrix3().try_inverse().unwrap(), want, tol(2e-6));
        assert_near(space.to_mat4().try_inverse().unwrap(), want, tol(2e-6));
        assert_near(flat.try_inverse().unwrap(), Matrix::scale([inverse, inverse, 1.0]), tol(2e-6));
    }
}

#[test]
fn tiny_and_huge_vectors_normalise() {
    for v in by_width!([[3e-30, 4e-30], [3e30, 4e30]], [[3e-300, 4e-300], [3e300, 4e300]])
        .map(Vec2::from_array)
    {
        assert_within(v.try_normalize().unwrap(), [0.6, 0.8], tol(2e-7));
        assert_within(v.extend(0.0).try_normalize().unwrap(), [0.6, 0.8, 0.0], tol(2e-7));
        let q = Quat::from_xyzw(v.x, v.y, 0.0, 0.0);
        assert_within(q.try_normalize().unwrap(), [0.6, 0.8, 0.0, 0.0], tol(2e-7));
        assert_within(Rot2::try_from_array(v.into()).unwrap().to_array(), [0.6, 0.8], tol(2e-7));
    }
}

#[test]
fn ten_thousand_turns_in_place_keep_unit_length() {
    let angle = Angle::from_radians(0.1);
    let (roll, spin) = (Quat::from_rotation_x(angle), Rot2::from_angle(angle));
    let (mut space, mut flat) = ([Transform3::IDENTITY; 3], [Transform2::IDENTITY; 3]);
    for _ in 0..10_000 {
        space[0].rotate_local(roll);
        space[1].rotate(roll);
        space[2].rotate_around(Vec3::Y, roll);
        flat[0].rotate_local(spin);
        flat[1].rotate(spin);
        flat[2].rotate_around(Vec2::Y, spin);
    }
    for (space, flat) in space.into_iter().zip(flat) {
        assert!((length(wide(space.rotation)) - 1.0).abs() < tol(1e-6));
        assert!((length(wide(flat.rotation.to_array())) - 1.0).abs() < tol(1e-6));
        // Each step's own angle is only good to 1e-8 rad.
        assert_near(space.rotation, turn(Vec3::X, angle * 1e4), tol(1e-4));
        assert_near(plane(flat.rotation), turn(Vec3::Z, angle * 1e4), tol(1e-4));
    }
}

#[test]
fn slerp_extrapolates() {
    let far = Quat::IDENTITY.slerp(Quat::from_rotation_x(degrees(3.0)), 30.0);
    assert_quat(far, [HALF_ROOT, 0.0, 0.0, HALF_ROOT]);
    let far = Rot2::IDENTITY.slerp(Rot2::from_angle(degrees(3.0)), 30.0);
    assert_within(far.to_array(), [0.0, 1.0], tol(2e-6));
}

#[test]
fn slerp_between_equal_rotations_stays_put() {
    let q = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0), degrees(70.0));
    let r = Rot2::from_angle(degrees(70.0));
    for t in [0.0, 0.3, 0.5, 1.0] {
        for end in [q, -q, Quat { x: q.x + Float::EPSILON / 2.0, ..q }] {
            assert_quat(q.slerp(end, t), wide(q));
            assert_quat(q.lerp(end, t), wide(q));
        }
        for end in [r, Rot2::from_angle(degrees(70.0 + tol(1e-5)))] {
            assert!(r.slerp(end, t).abs_diff_eq(r, tol(2e-6) as Float));
        }
    }
}

#[test]
fn the_arc_between_opposites_is_a_half_turn() {
    let arc = Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_Y);
    assert_eq!((arc * Vec3::Y, arc.w), (Vec3::NEG_Y, 0.0));
    assert_eq!(Rot2::from_rotation_arc(Vec2::Y, Vec2::NEG_Y) * Vec2::Y, Vec2::NEG_Y);
}

#[test]
fn a_tiny_arc_is_not_the_identity() {
    let tiny: f64 = by_width!(1e-4, 1e-20);
    let to = Vec2::new(1.0, tiny as Float);
    let arc = Quat::from_rotation_arc(Vec3::X, to.extend(0.0));
    assert_within(arc, [0.0, 0.0, 0.5 * tiny, 1.0], tol(1e-6) * tiny);
    assert_within(Rot2::from_rotation_arc(Vec2::X, to).to_array(), [1.0, tiny], tol(2e-6) * tiny);
}

#[test]
fn looking_along_the_up_axis_works_and_at_oneself_does_not() {
    let eye = Vec3::new(0.0, 10.0, 0.0);
    let look =
        |target| Transform3::from_translation(eye).looking_at(Vec3::Z, Vec3::Y, target, Vec3::Y);
    assert_within(look(Vec3::ZERO).unwrap().rotation * Vec3::Z, [0.0, -1.0, 0.0], tol(2e-6));
    let view = Mat4::look_at_rh(eye, Vec3::ZERO, Vec3::Y).unwrap();
    assert_within(view.transform_point3(Vec3::ZERO), [0.0, 0.0, -10.0], tol(2e-6));
    assert_eq!(look(eye), None);
    assert_eq!(Mat4::look_at_lh(eye, eye, Vec3::Y), None);
    assert_eq!(Transform2::from_xy(0.0, 10.0).looking_at(Vec2::X, eye.truncate()), None);
}

#[test]
fn gimbal_lock_survives_a_round_trip() {
    let (sin, cos) = 0.5f64.sin_cos();
    let want = [sin, cos, sin, cos].map(|c| c * HALF_ROOT);
    let q = Quat::from_euler(EulerRot::XYZ, Angle::from_radians(1.0), degrees(90.0), Angle::ZERO);
    let (a, b, c) = q.to_euler(EulerRot::XYZ);
    assert_quat(q, want);
    assert_quat(Quat::from_euler(EulerRot::XYZ, a, b, c), want);
}

#[test]
fn a_half_turn_matrix_gives_its_quaternion() {
    let matrix = Mat3::from_cols(Vec3::Z, Vec3::NEG_Y, Vec3::X);
    assert_quat(Quat::from_mat3(&matrix), [HALF_ROOT, 0.0, HALF_ROOT, 0.0]);
}

proptest::proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn a_vector_crossed_with_itself_is_exactly_zero(v in scale3(38.0 * RANGE)) {
        assert_eq!(v.cross(v), Vec3::ZERO);
        assert_eq!(v.truncate().perp_dot(v.truncate()), 0.0);
    }
}
