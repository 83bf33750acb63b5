use std::f64::consts::PI;

use proptest::prelude::*;

use super::common::*;
use super::generate::{angle, quat, rot2};
use super::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

#[test]
fn products_follow_hamilton() {
    let (a, b) = (Quat::from_xyzw(2.0, 3.0, 4.0, 1.0), Quat::from_xyzw(6.0, 7.0, 8.0, 5.0));
    assert_eq!((a * b).to_array(), [12.0, 30.0, 24.0, -60.0]);
    assert_eq!([a, b].iter().product::<Quat>(), a * b);
    assert_eq!(((a + b) / 2.0 - a * 2.0).to_array(), [0.0, -1.0, -2.0, 1.0]);
    assert_eq!((a * a.conjugate()).to_array(), [0.0, 0.0, 0.0, 30.0]);
    assert_eq!([a.dot(b), a.length_squared(), a.length()], [70.0, 30.0, (30.0 as Float).sqrt()]);
}

#[test]
fn the_zero_quaternion_acts_as_the_identity() {
    let (zero, q) = (Quat::from_array([0.0; 4]), Quat::from_rotation_y(degrees(40.0)));
    assert_eq!(zero * Vec3::ONE, Vec3::ONE);
    assert_eq!(Mat3::from_quat(zero), Mat3::IDENTITY);
    assert_eq!((zero.try_normalize(), zero.normalize_or_identity()), (None, Quat::IDENTITY));
    assert_eq!(zero.to_axis_angle(), (Vec3::X, Angle::ZERO));
    assert_eq!(zero.to_euler(EulerRot::ZYX), (Angle::ZERO, Angle::ZERO, Angle::ZERO));
    assert_eq!(zero.to_swing_twist(Vec3::X), (Quat::IDENTITY, Quat::IDENTITY));
    assert_eq!(zero.slerp(q, 0.3), Quat::IDENTITY.slerp(q, 0.3));
    assert_eq!(q.lerp(zero, 0.3), q.lerp(Quat::IDENTITY, 0.3));
    assert_radians(zero.angle_between(q), 40f64.to_radians(), tol(2e-7));
}

#[test]
fn a_zero_axis_gives_no_turn() {
    let (angle, q) = (degrees(40.0), -Quat::from_rotation_y(degrees(40.0)));
    assert_eq!(Quat::from_axis_angle(Vec3::ZERO, angle), Quat::IDENTITY);
    assert_eq!(Quat::from_scaled_axis(Vec3::ZERO), Quat::IDENTITY);
    assert_eq!(Mat3::from_axis_angle(Vec3::ZERO, angle), Mat3::IDENTITY);
    assert_eq!(Quat::from_rotation_arc(Vec3::ZERO, Vec3::X), Quat::IDENTITY);
    assert_eq!(Rot2::from_rotation_arc(Vec2::NEG_X, Vec2::ZERO), Rot2::IDENTITY);
    assert_quat(q.to_swing_twist(Vec3::ZERO).1, [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0).to_swing_twist(Vec3::Y).1, Quat::IDENTITY);
}

#[test]
fn a_twist_angle_with_no_answer_is_zero() {
    let backwards = Quat::from_xyzw(1.0, 0.0, 0.0, -0.0);
    assert_eq!(backwards.twist_angle(Vec3::Y), Angle::ZERO);
    assert_eq!(backwards.twist_angle(Vec3::X), Angle::HALF_TURN);
    assert_eq!((backwards * 0.0).twist_angle(Vec3::X), Angle::ZERO);
    assert_eq!((-Quat::from_rotation_y(degrees(40.0))).twist_angle(Vec3::ZERO), Angle::ZERO);
    assert!((backwards * Float::NAN).twist_angle(Vec3::X).is_nan());
}

#[test]
fn a_fault_in_a_rotation_stays_visible() {
    let bad = Quat::from_xyzw(Float::NAN, 0.0, 0.0, 1.0);
    assert!(bad.normalize_or_identity().is_nan() && (bad * Vec3::X).is_nan());
    assert!(Mat3::from_quat(bad).is_nan() && Quat::IDENTITY.slerp(bad, 0.5).is_nan());
    assert!(Quat::from_mat3(&Mat3::from_quat(bad)).is_nan());
    let nan = degrees(f64::NAN);
    assert!(Rot2::from_angle(nan).is_nan() && !Rot2::from_angle(nan).is_finite());
    assert!(Quat::IDENTITY.rotate_towards(Quat::from_rotation_x(degrees(9.0)), nan).is_nan());
    assert!(Rot2::IDENTITY.rotate_towards(Rot2::from_angle(degrees(9.0)), nan).is_nan());
    assert!(Vec3::X.rotate_towards(Vec3::Y, nan).is_nan());
    assert!(Vec2::X.rotate_towards(Vec2::Y, nan).is_nan());
}

#[test]
fn opposite_plane_rotations_are_joined_by_a_positive_turn() {
    let half = Rot2::from_angle(Angle::HALF_TURN);
    assert_eq!(Rot2::IDENTITY.slerp(half, 0.5).to_angle(), Angle::QUARTER_TURN);
    assert_eq!(half.slerp(Rot2::IDENTITY, 0.5).to_angle(), -Angle::QUARTER_TURN);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn axis_and_angle_match_rodrigues(axis in any_length3(), angle in angle()) {
        let want = turn(axis, angle);
        assert_near(Quat::from_axis_angle(axis, angle), want, tol(5e-7));
        assert_near(Mat3::from_axis_angle(axis, angle), want, tol(1e-6));
        assert_near(Mat4::from_axis_angle(axis, angle), want, tol(1e-6));
        assert_near(Affine3::from_axis_angle(axis, angle), want, tol(1e-6));
        assert_near(Quat::from_rotation_x(angle), turn(Vec3::X, angle), tol(3e-7));
        assert_near(Quat::from_rotation_y(angle), turn(Vec3::Y, angle), tol(3e-7));
        assert_near(Quat::from_rotation_z(angle), turn(Vec3::Z, angle), tol(3e-7));
    }

    #[test]
    fn a_quaternion_of_any_length_acts_as_its_rotation(q in any_length_quat(), v in any_length3()) {
        let want = Matrix::from(q);
        assert_within(q * v, want.point(wide(v)), tol(1e-6) * length(wide(v)));
        assert_near(Mat3::from_quat(q), want, tol(1e-6));
        assert_near(Mat4::from_quat(q), want, tol(1e-6));
        assert_near(Affine3::from_quat(q), want, tol(1e-6));
        assert_near(q.inverse(), transposed(want), 1e-14);
        assert_within(q.normalize_or_identity(), unit(wide(q)), tol(2e-7));

        let (axis, angle) = q.to_axis_angle();
        assert!(axis.is_normalized() && Angle::ZERO <= angle && angle <= Angle::HALF_TURN);
        assert_near(turn(axis, angle), want, tol(3e-7));
        assert_near(Quat::from_scaled_axis(q.to_scaled_axis()), want, tol(1e-6));
    }

    #[test]
    fn tiny_turns_keep_their_axis(axis in direction(), size in magnitude(15.0 * RANGE)) {
        let vector = axis * (size * by_width!(1e-15, 1e-120));
        let back = Quat::from_scaled_axis(vector).to_scaled_axis();
        assert_within(back, wide(vector), tol(5e-7) * length(wide(vector)));
    }

    #[test]
    fn products_apply_the_right_side_first(a in quat(), b in quat(), r in rot2(), s in rot2(), v in any_length2()) {
        assert_near(a * b, Matrix::from(a) * b.into(), tol(5e-7));
        assert_near(plane(r * s), plane(r) * plane(s), tol(3e-7));
        assert_near(plane(r.inverse()), transposed(plane(r)), 1e-14);
        let v3 = wide(v.extend(0.0));
        assert_within((r * v).extend(0.0), plane(r).point(v3), tol(3e-7) * length(v3));
    }

    #[test]
    fn matrices_give_back_their_rotation(q in quat(), half_turn in direction(), scale in scale3(10.0 * RANGE)) {
        for q in [q, Quat::from_vec4(half_turn.extend(0.0))] {
            let affine = Affine3::from_scale_rotation_translation(scale.abs(), q, Vec3::ONE);
            let got = Quat::from_affine3(&affine);
            assert_quat(got, wide(q));
            assert!(got.w >= 0.0);
            assert_eq!([Quat::from_mat3(&affine.matrix3()), Quat::from_mat4(&affine.to_mat4())], [got; 2]);
        }
    }

    #[test]
    fn arcs_are_shortest_and_arrive(
        from in any_length3(), nudge in direction(), size in prop_oneof![Just(0.0), magnitude(6.0)],
        factor in signed_magnitude(3.0),
    ) {
        let to = (from + nudge * (from.length() * size * 1e-4)) * factor;
        let arc = Quat::from_rotation_arc(from, to);
        assert_within(arc * from.normalize_or_zero(), unit(wide(to)), tol(1e-6));
        let want = angle_between(wide(from), wide(to));
        assert_radians(arc.to_axis_angle().1, want, tol(2e-7) * want + 1e-15);
        let (from, to) = (from.xy(), to.xy());
        assert_within(Rot2::from_rotation_arc(from, to) * from.normalize_or_zero(), unit(wide(to)), tol(5e-7));
    }

    #[test]
    fn swing_and_twist_are_recovered(axis in any_length3(), side in direction(), swing in 0f64..170.0, twist in angle()) {
        let side = cross(unit(wide(axis)), wide(side)).map(|c| c as Float).into();
        let (swing, twist) = (Quat::from_axis_angle(side, degrees(swing)), Quat::from_axis_angle(axis, twist));
        let got = (swing * twist * 3.0).to_swing_twist(axis);
        assert_quat(got.0, wide(swing));
        assert_quat(got.1, wide(twist));
    }

    #[test]
    fn a_twist_angle_is_signed_and_ignores_swing_and_length(
        axis in any_length3(), side in direction(), swing in 0f64..120.0, twist in -179.9f64..179.9,
        size in signed_magnitude(30.0 * RANGE),
    ) {
        let side = cross(unit(wide(axis)), wide(side)).map(|c| c as Float).into();
        let q = Quat::from_axis_angle(side, degrees(swing)) * Quat::from_axis_angle(axis, degrees(twist));
        assert_radians((q * size).twist_angle(axis), twist.to_radians(), tol(2e-6));
    }

    #[test]
    fn swing_times_twist_holds_when_the_axis_is_turned_backwards(axis in direction(), twist in angle()) {
        let q = Quat::from_rotation_arc(axis, -axis) * Quat::from_axis_angle(axis, twist);
        let (swing, twist) = q.to_swing_twist(axis);
        assert_quat(swing * twist, wide(q));
        assert_within(twist * axis, wide(axis), tol(1e-6));
        assert!(f64::from(swing.xyz().dot(axis).abs()) < tol(1e-6));
    }

    #[test]
    fn slerp_and_lerp_follow_the_short_arc((a, b) in quat_pair(), size in magnitude(30.0 * RANGE), t in within(-3.0..4.0)) {
        assert_within((a * size).slerp(b / size, t), slerp_model(a, b, t), tol(3e-6));
        assert_eq!(a.slerp(b, 0.0), a);
        assert_quat(a.slerp(b, 1.0), wide(b));
        let gap = step(slerp_model(a, b, 1.0), wide(a), -1.0);
        assert_within((a * size).lerp(b / size, t), unit(step(wide(a), gap, t.into())), tol(3e-6));
    }

    #[test]
    fn slerp_has_unit_length_however_far_it_goes(
        (a, b) in quat_pair(), stretch in within(-tol(2e-7) as Float..tol(2e-7) as Float), t in signed_magnitude(38.0 * RANGE),
    ) {
        for (a, b) in [(a, b), (a, a * (1.0 + stretch)), (Quat::IDENTITY * (1.0 + stretch), Quat::IDENTITY)] {
            assert!((length(wide(a.slerp(b, t))) - 1.0).abs() < tol(1e-6));
            assert!((length(wide(a.lerp(b, t))) - 1.0).abs() < tol(1e-6));
        }
    }

    #[test]
    fn quaternions_turn_towards_by_the_limit((a, b) in quat_pair(), limit in within(-1.0..4.0)) {
        let gap = 2.0 * angle_between(wide(a), wide(b));
        let gap = gap.min(2.0 * PI - gap);
        assert_radians(a.angle_between(b), gap, 1e-13);
        let turned = a.rotate_towards(b, radians(limit));
        assert_quat(turned, slerp_model(a, b, if gap > 0.0 { (limit / gap as Float).clamp(0.0, 1.0) } else { 0.0 }));
        assert_eq!(a.rotate_towards(b, Angle::HALF_TURN), b);
    }

    #[test]
    fn plane_rotations_move_the_short_way(start in angle(), gap in -179f64..179.0, t in within(-2.0..3.0), limit in -50f64..200.0) {
        let (a, b) = (Rot2::from_angle(start), Rot2::from_angle(start + degrees(gap)));
        let after = |turned: f64| turn(Vec3::Z, start + degrees(turned));
        assert_radians(a.angle_to(b), gap.to_radians(), tol(3e-7));
        assert_radians(b.angle_between(a), gap.abs().to_radians(), tol(3e-7));
        assert_near(plane(a.slerp(b, t)), after(gap * f64::from(t)), tol(1e-6));
        assert_near(plane(a.rotate_towards(b, degrees(limit))), after(limit.clamp(0.0, gap.abs()).copysign(gap)), tol(5e-7));
        assert_eq!([a.slerp(b, 0.0), a.slerp(b, 1.0), a.rotate_towards(b, Angle::HALF_TURN)], [a, b, b]);
    }
}

/// Doubling is exact, so the result doubles too, also where a vector is too long for the short way.
#[test]
fn a_rotated_vector_keeps_its_digits_at_any_length() {
    let rotation = Quat::from_xyzw(0.3, -0.5, 0.1, 0.7);
    let mut vector = Vec3::new(0.11, 0.73, -0.37);
    let mut expected = rotation * vector;
    while vector.y < Float::MAX / 16.0 {
        (vector, expected) = (vector * 2.0, expected * 2.0);
        assert_eq!(rotation * vector, expected);
    }
}
