use proptest::prelude::*;

use super::common::*;
use super::generate::{quat, transform2, transform3, vec3};
use super::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

/// The direction of the part of `v` at right angles to `axis`.
fn across(v: [f64; 3], axis: [f64; 3]) -> [f64; 3] {
    unit(cross(cross(axis, v), axis))
}

#[test]
fn what_cannot_be_aimed_is_refused() {
    let (y, z) = (Vec3::Y, Vec3::Z);
    assert_eq!(Quat::look_to(z, z * -2.0, z, y), None);
    for bad in [0.0, Float::NAN, Float::INFINITY].map(Vec3::splat) {
        assert_eq!(
            [Quat::look_to(bad, y, z, y), Quat::look_to(z, bad, z, y), Quat::look_to(z, y, bad, y)],
            [None; 3]
        );
        assert_eq!(Quat::look_to(z, y, z, bad).is_some(), bad.is_finite());
        assert_eq!(Mat4::look_to_lh(y, bad, y), None);
        assert_eq!(Mat4::look_to_rh(bad, z, y).is_some(), bad.is_finite());
        assert_eq!(Transform3::IDENTITY.looking_at(bad, y, z, y), None);
        assert_eq!(Transform3::IDENTITY.looking_at(z, y, bad, y), None);
        assert_eq!(Transform2::IDENTITY.looking_at(bad.xy(), Vec2::X), None);
        assert_eq!(Transform2::IDENTITY.looking_at(Vec2::X, bad.xy()), None);
    }
}

#[test]
fn a_flattened_object_aims_its_unscaled_axes() {
    let aimed = Transform3::from_scale(Vec3::ZERO).looking_at(Vec3::Z, Vec3::Y, Vec3::X, Vec3::Y);
    assert_within(aimed.unwrap().rotation * Vec3::Z, [1.0, 0.0, 0.0], tol(2e-7));
    let aimed = Transform2::from_scale(Vec2::ZERO).looking_at(Vec2::X, Vec2::Y);
    assert_eq!(aimed.unwrap().rotation * Vec2::X, Vec2::Y);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_pair_of_axes_can_be_aimed(
        forward in any_length3(), own_up in any_length3(), to in any_length3(), up in any_length3(),
    ) {
        let got = Matrix::from(Quat::look_to(forward, own_up, to, up).unwrap());
        let [forward, own_up, to, up] = [forward, own_up, to, up].map(|v| unit(wide(v)));
        assert!(angle_between(got.point(forward), to) < tol(2e-7));
        assert!(angle_between(got.point(across(own_up, forward)), across(up, to)) < tol(2e-7) * plane_condition(forward, own_up).max(plane_condition(to, up)));
    }

    #[test]
    fn without_a_usable_up_it_is_the_shortest_arc(own in quat(), to in any_length3(), factor in prop_oneof![Just(0.0), signed_magnitude(3.0)]) {
        let (forward, own_up) = (own * Vec3::Z, own * Vec3::Y);
        for to in [to, forward, -forward] {
            let got = Quat::look_to(forward, own_up, to, to * factor).unwrap();
            assert_within(got * forward, unit(wide(to)), tol(2e-6));
            assert_near(got, Quat::from_rotation_arc(forward, to), tol(5e-7));
        }
    }

    #[test]
    fn stretched_and_mirrored_objects_face_their_target(
        t in transform3(), u in transform2(), forward in direction(), target in vec3(9.0),
    ) {
        let aimed = t.looking_at(forward, forward.any_orthonormal_vector(), target, Vec3::Y).unwrap();
        let want = step(wide(target), wide(t.translation), -1.0);
        assert!(angle_between(linear(aimed.into()).point(wide(forward)), want) < tol(5e-7));
        assert_eq!(aimed.with_rotation(t.rotation), t);

        let aimed = u.looking_at(forward.xy(), target.xy()).unwrap();
        let want = step(wide(target.with_z(0.0)), wide(u.translation.extend(0.0)), -1.0);
        assert!(angle_between(linear(aimed.into()).point(wide(forward.with_z(0.0))), want) < tol(5e-7));
        assert_eq!(aimed.with_rotation(u.rotation), u);
    }

    #[test]
    fn views_match_the_textbook(eye in vec3(9.0), to in any_length3(), target in vec3(9.0), up in any_length3()) {
        let want = |z: [f64; 3], sign: f64| {
            let z = unit(z).map(|c| c * sign);
            let x = unit(cross(wide(up), z));
            let [x, y, z] = [x, cross(z, x), z].map(|[a, b, c]| [a, b, c, 0.0]);
            Matrix([x, y, z, [0.0, 0.0, 0.0, 1.0]]) * Matrix::translation(wide(-eye))
        };
        let gap = step(wide(target), wide(eye), -1.0);
        assert_near(Mat4::look_to_lh(eye, to, up).unwrap(), want(wide(to), 1.0), tol(1e-7) * plane_condition(wide(to), wide(up)));
        assert_near(Mat4::look_to_rh(eye, to, up).unwrap(), want(wide(to), -1.0), tol(1e-7) * plane_condition(wide(to), wide(up)));
        assert_near(Mat4::look_at_lh(eye, target, up).unwrap(), want(gap, 1.0), tol(1e-7) * plane_condition(gap, wide(up)));
        assert_near(Mat4::look_at_rh(eye, target, up).unwrap(), want(gap, -1.0), tol(1e-7) * plane_condition(gap, wide(up)));
    }
}
