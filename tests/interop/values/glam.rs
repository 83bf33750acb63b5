//! What glam computes from converted values is what kinetree computes.

use kinetree::Angle;

use super::types::*;
use crate::counting;

const CLOSE: Float = 200.0 * Float::EPSILON;
const POINT: Vec3 = Vec3::new(0.3, -1.7, 2.0);

fn placed() -> Transform3 {
    let rotation = Quat::from_axis_angle(Vec3::new(1.0, 2.0, -3.0), Angle::from_degrees(50.0));
    Transform3::from_xyz(4.0, 5.0, 6.0)
        .with_rotation(rotation)
        .with_scale(Vec3::new(2.0, -1.0, 0.5))
}

#[test]
fn components_keep_their_names() {
    assert_eq!(TheirVec2::from(Vec2::new(1.0, 2.0)), TheirVec2::new(1.0, 2.0));
    assert_eq!(Vec3::from(TheirVec3::new(1.0, 2.0, 3.0)), Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(Vec4::from(TheirVec4::new(1.0, 2.0, 3.0, 4.0)).w, 4.0);
    let turn = Quat::from(TheirQuat::from_rotation_y(0.5));
    assert!(turn.abs_diff_eq(Quat::from_rotation_y(Angle::from_radians(0.5)), CLOSE));
    assert_eq!(Quat::from(TheirQuat::from(turn)), turn);
}

#[test]
fn a_quaternion_of_any_length_rotates_alike() {
    for length in [1.0, 3.0, 1e-20, 0.0] {
        let rotation = placed().rotation * length;
        let theirs = TheirQuat::from(rotation) * TheirVec3::from(POINT);
        assert!((rotation * POINT).abs_diff_eq(theirs.into(), CLOSE), "{length}");
    }
}

#[test]
fn matrices_multiply_alike() {
    let (small, large) = (Mat3::from_cols_array(&counting()), Mat4::from_cols_array(&counting()));
    let v = Vec4::new(1.0, -2.0, 4.0, 8.0);
    assert_eq!(small * v.xyz(), (TheirMat3::from(small) * TheirVec3::from(v.xyz())).into());
    assert_eq!(large * v, (TheirMat4::from(large) * TheirVec4::from(v)).into());
    assert_eq!((small, large), (TheirMat3::from(small).into(), TheirMat4::from(large).into()));
}

#[test]
fn affines_and_transforms_are_those_that_glam_builds() {
    let Transform3 { translation, rotation, scale } = placed();
    let theirs = TheirAffine3::from_scale_rotation_translation(
        scale.into(),
        rotation.into(),
        translation.into(),
    );
    assert!(placed().to_affine().abs_diff_eq(theirs.into(), CLOSE));
    assert!(theirs.abs_diff_eq(placed().into(), CLOSE));
    assert_eq!(TheirAffine3::from(Affine3::from(theirs)), theirs);

    let flat = Transform2 {
        translation: translation.xy(),
        rotation: Angle::from_radians(0.5).into(),
        scale: scale.xy(),
    };
    let theirs =
        TheirAffine2::from_scale_angle_translation(scale.xy().into(), 0.5, translation.xy().into());
    assert!(flat.to_affine().abs_diff_eq(theirs.into(), CLOSE));
    assert!(theirs.abs_diff_eq(flat.into(), CLOSE));
    assert_eq!(TheirAffine2::from(Affine2::from(theirs)), theirs);
}
