//! Conversions between f32 and f64.

use kinetree::{Angle, DMat4, DQuat, DRot2, DTransform3, DVec2, DVec3, Rot2, Vec3};
use proptest::prelude::*;

use crate::support::generate::{transform2, transform3};
use crate::support::seeded;

#[test]
fn narrowing_rounds_to_nearest_and_overflows_to_infinity() {
    let v = DVec3::new(16_777_219.0, -1e39, 1e-50);
    assert_eq!(v.as_vec3(), Vec3::new(16_777_220.0, f32::NEG_INFINITY, 0.0));
    assert!(!DTransform3::from_translation(v).as_transform3().is_finite());
    assert!(!DMat4::from_translation(v).as_mat4().is_finite());
    assert_eq!(DVec2::new(0.1, 1.0 / 3.0).as_vec2().to_array(), [0.1, 1.0 / 3.0]);
}

#[test]
fn a_fault_survives_both_ways() {
    let nan = Angle::from_degrees(f32::NAN);
    assert!(Rot2::from_angle(nan).as_drot2().is_nan() && DRot2::from_angle(nan).as_rot2().is_nan());
    assert!(DQuat::from_rotation_x(nan).as_quat().as_dquat().is_nan());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn widening_is_exact_and_narrowing_undoes_it(t in transform3(), u in transform2()) {
        macro_rules! check {
            ($($value:expr, $widen:ident $narrow:ident $numbers:ident;)+) => {$(
                assert_eq!($value.$widen().$numbers(), $value.$numbers().map(f64::from));
                assert_eq!($value.$widen().$narrow(), $value);
            )+};
        }
        check! {
            u.translation, as_dvec2 as_vec2 to_array;
            t.translation, as_dvec3 as_vec3 to_array;
            t.scale.extend(u.scale.x), as_dvec4 as_vec4 to_array;
            t.rotation, as_dquat as_quat to_array;
            u.to_mat3(), as_dmat3 as_mat3 to_cols_array;
            t.to_mat4(), as_dmat4 as_mat4 to_cols_array;
            u.to_affine(), as_daffine2 as_affine2 to_cols_array;
            t.to_affine(), as_daffine3 as_affine3 to_cols_array;
        }
        assert_eq!(t.as_dtransform3().as_transform3(), t);
        assert_eq!(t.as_dtransform3().scale, t.scale.as_dvec3());
        let flat = u.as_dtransform2();
        assert_eq!([flat.translation, flat.scale], [u.translation.as_dvec2(), u.scale.as_dvec2()]);
        assert!(flat.as_transform2().abs_diff_eq(u, f32::EPSILON));
    }

    #[test]
    fn a_widened_plane_rotation_has_unit_length_and_the_same_angle(u in transform2()) {
        let [cos, sin] = u.rotation.as_drot2().to_array();
        assert!((cos.hypot(sin) - 1.0).abs() < 2e-15);
        assert!((cos * f64::from(u.rotation.sin()) - sin * f64::from(u.rotation.cos())).abs() < 3e-16);
    }
}
