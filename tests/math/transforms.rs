use proptest::prelude::*;

use super::common::*;
use super::generate::{rot2, transform2, transform3, vec2, vec3};
use super::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

fn about(pivot: Vec3, turn: Matrix) -> Matrix {
    Matrix::translation(wide(pivot)) * turn * Matrix::translation(wide(-pivot))
}

#[test]
fn a_product_that_would_shear_or_overflow_is_refused() {
    let stretched = Transform3::from_scale(Vec3::new(2.0, 1.0, -1.0));
    let [roll, yaw] = [Quat::from_rotation_x, Quat::from_rotation_y]
        .map(|about| Transform3::from_rotation(about(degrees(30.0))));
    assert_near(stretched.try_mul(roll).unwrap(), Matrix::from(stretched) * roll.into(), tol(1e-6));
    assert_eq!(stretched.try_mul(yaw), None);
    assert_eq!(yaw.try_mul(stretched).unwrap().try_inverse(), None);
    assert_eq!(Transform3::from_scale(Vec3::new(1.0, 1.0001, 1.0) * 1e-20).try_mul(roll), None);
    let (flat, turn) = (
        Transform2::from_scale(Vec2::new(2.0, 1.0)),
        Transform2::from_rotation(degrees(30.0).into()),
    );
    assert_eq!(
        (flat.try_mul(turn), flat.try_mul(flat)),
        (None, Some(flat.with_scale(Vec2::new(4.0, 1.0))))
    );
    for scale in [0.0, Float::INFINITY, Float::NAN] {
        assert_eq!(Transform3::from_scale(Vec3::splat(scale)).try_inverse(), None);
    }
    let far = Transform2::from_xy(Float::MAX, 0.0);
    assert_eq!(far.try_mul(far), None);
}

#[test]
fn a_rigid_product_fed_its_own_output_stays_rigid() {
    let step = Transform3::from_xyz(0.0, 0.1, 0.0)
        .with_rotation(Quat::from_axis_angle(Vec3::new(3.0, 0.0, 4.0), degrees(1.0)));
    let flat_step = Transform2::from_xy(0.0, 0.1).with_rotation(degrees(1.0).into());
    let (mut solid, mut flat) = (Transform3::IDENTITY, Transform2::IDENTITY);
    for _ in 0..360 * 300 {
        (solid, flat) = (solid.try_mul(step).unwrap(), flat.try_mul(flat_step).unwrap());
    }
    assert_eq!((solid.scale, flat.scale), (Vec3::ONE, Vec2::ONE));
    for length in [solid.rotation.length(), Vec2::from_array(flat.rotation.to_array()).length()] {
        assert!((length - 1.0).abs() <= 2.0 * Float::EPSILON);
    }
    // After 300 laps, only the rounding of the steps themselves has added up.
    assert_near(solid, Transform3::IDENTITY, tol(3e-3));
    assert_near(flat, Transform2::IDENTITY, tol(3e-3));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_transform_is_its_affine(t in transform3(), q in any_length_quat(), u in transform2(), v in vec3(5.0)) {
        let t = t.with_rotation(q);
        let (space, flat) = (Affine3::from(t), Affine2::from(u));
        assert_near(space, t, tol(1e-6));
        assert_near(flat, u, tol(3e-7));
        assert_eq!((Mat4::from(t), Mat3::from(u)), (space.to_mat4(), flat.to_mat3()));
        assert_eq!((space * t, flat * u), (space * space, flat * flat));
        assert_eq!([t.transform_point(v), t.transform_vector(v)], [space.transform_point(v), space.transform_vector(v)]);
        let v = v.xy();
        assert_eq!([u.transform_point(v), u.transform_vector(v)], [flat.transform_point(v), flat.transform_vector(v)]);
    }

    #[test]
    fn turns_in_space_act_on_the_documented_side(
        t in transform3(), own in any_length_quat(), q in any_length_quat(), pivot in vec3(5.0),
    ) {
        let t = t.with_rotation(own);
        let [mut outer, mut inner, mut orbited] = [t; 3];
        outer.rotate(q);
        inner.rotate_local(q);
        orbited.rotate_around(pivot, q);
        assert_near(outer, about(t.translation, q.into()) * t.into(), tol(1e-6));
        assert_near(inner.rotation, Matrix::from(own) * q.into(), tol(1e-6));
        assert_eq!(inner.with_rotation(own), t);
        assert_near(orbited, about(pivot, q.into()) * t.into(), tol(1e-6));
    }

    #[test]
    fn evenly_scaled_and_mirrored_transforms_multiply_and_invert(
        a in transform3(), b in transform3(), q in any_length_quat(), c in transform2(), d in transform2(), signs in vec3(1.0),
    ) {
        let scale = signs.signum() * 1.5;
        let (a, b, c) = (a.with_scale(scale).with_rotation(q), b.with_rotation(b.rotation * 3.0), c.with_scale(scale.xy()));
        assert_near(a.try_mul(b).unwrap(), Matrix::from(a) * b.into(), tol(2e-6));
        assert_near(c.try_mul(d).unwrap(), Matrix::from(c) * d.into(), tol(2e-6));
        assert_near(Matrix::from(a.try_inverse().unwrap()) * a.into(), Transform3::IDENTITY, tol(1e-5));
        assert_near(Matrix::from(c.try_inverse().unwrap()) * c.into(), Transform2::IDENTITY, tol(1e-5));
    }

    #[test]
    fn turns_in_the_plane_do_too(t in transform2(), r in rot2(), pivot in vec2(5.0)) {
        let [mut outer, mut inner, mut orbited] = [t; 3];
        outer.rotate(r);
        inner.rotate_local(r);
        orbited.rotate_around(pivot, r);
        assert_near(outer, about(t.translation.extend(0.0), plane(r)) * t.into(), tol(5e-7));
        assert_eq!(inner, outer);
        assert_near(orbited, about(pivot.extend(0.0), plane(r)) * t.into(), tol(5e-7));
    }

    #[test]
    fn lerp_moves_each_part(a in transform3(), b in transform3(), c in transform2(), d in transform2(), t in within(0.0..1.0)) {
        let mixed = a.lerp(b, t);
        assert_eq!([mixed.translation, mixed.scale], [a.translation.lerp(b.translation, t), a.scale.lerp(b.scale, t)]);
        assert_quat(mixed.rotation, slerp_model(a.rotation, b.rotation, t));
        assert_eq!(c.lerp(d, t).rotation, c.rotation.slerp(d.rotation, t));
        assert_eq!([c.lerp(d, 0.0), c.lerp(d, 1.0)], [c, d]);
    }

    #[test]
    fn every_part_is_compared_and_checked(t in transform3(), u in transform2()) {
        let changed = |by: Float| [
            t.with_translation(t.translation + by),
            t.with_scale(t.scale + by),
            Transform3 { rotation: Quat { w: t.rotation.w + by, ..t.rotation }, ..t },
        ];
        assert!(changed(0.5).iter().all(|other| other.abs_diff_eq(t, 0.6) && !other.abs_diff_eq(t, 0.4)));
        assert!(t.is_finite() && !changed(Float::INFINITY).iter().any(Transform3::is_finite));
        assert!(u.is_finite() && !u.with_scale(Vec2::INFINITY).is_finite());
    }
}
