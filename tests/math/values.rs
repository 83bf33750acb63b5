//! Layout, constants, conversions and printing.

use std::mem::offset_of;

use super::common::degrees;
use super::*;

#[test]
fn values_are_packed_floats_in_field_order() {
    macro_rules! layout {
        ($($name:ident $floats:literal $(, $field:ident $at:literal)*;)+) => {$(
            assert_eq!((size_of::<$name>(), align_of::<$name>()), (size_of::<Float>() * $floats, align_of::<Float>()));
            $(assert_eq!(offset_of!($name, $field), size_of::<Float>() * $at);)*
        )+};
    }
    layout! {
        Vec2 2, y 1;
        Vec3 3, y 1, z 2;
        Vec4 4, y 1, z 2, w 3;
        Quat 4, y 1, z 2, w 3;
        Rot2 2;
        Mat3 9, y_axis 3, z_axis 6;
        Mat4 16, y_axis 4, z_axis 8, w_axis 12;
        Affine2 6;
        Affine3 12;
        Transform2 6, rotation 2, scale 4;
        Transform3 10, rotation 3, scale 7;
    }
}

#[test]
fn constructors_work_in_constants() {
    const OFFSET: Vec3 = Vec2::new(1.0, 2.0).extend(3.0);
    const LOCAL: Transform3 = Transform3::from_translation(OFFSET)
        .with_rotation(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0))
        .with_scale(Vec3::splat(2.0));
    const WORLD: Affine3 = Affine3::from_scale(Vec3::new(-2.0, -2.0, 2.0)).with_translation(OFFSET);
    const COLUMNS: [Float; 16] =
        Mat4::from_mat3_translation(WORLD.matrix3(), OFFSET).to_cols_array();
    const FLAT: Transform2 = Transform2::from_xy(1.0, 2.0);
    const HOMOGENEOUS: Mat3 = Affine2::from_translation(OFFSET.xy()).to_mat3();
    const RADIANS: f32 = Angle::from_degrees(180.0).to_radians();
    assert_eq!((LOCAL.to_affine(), LOCAL.to_mat4().to_cols_array()), (WORLD, COLUMNS));
    assert_eq!((FLAT.to_mat3(), RADIANS), (HOMOGENEOUS, std::f32::consts::PI));
}

#[test]
fn defaults_change_nothing() {
    assert_eq!((Angle::default(), Vec3::default()), (Angle::ZERO, Vec3::ZERO));
    assert_eq!((Quat::default(), Rot2::default()), (Quat::IDENTITY, Rot2::IDENTITY));
    assert_eq!((Mat3::default(), Mat4::default()), (Mat3::IDENTITY, Mat4::IDENTITY));
    assert_eq!(Transform2::default().to_affine(), Affine2::default());
    assert_eq!(Transform3::default().to_affine(), Affine3::default());
}

#[test]
fn nan_is_told_from_infinity_in_every_part() {
    for (number, is_nan) in [(Float::NAN, true), (Float::INFINITY, false)] {
        let solid = [
            Transform3::from_xyz(0.0, 0.0, number),
            Transform3::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, number)),
            Transform3::from_scale(Vec3::ONE.with_y(number)),
        ];
        assert_eq!(solid.map(|transform| transform.is_nan()), [is_nan; 3]);
        assert_eq!(Transform2::from_xy(number, 0.0).is_nan(), is_nan);
        assert_eq!(degrees(number.into()).is_nan(), is_nan);
    }
}

#[test]
fn components_keep_their_order() {
    let v = Vec4::from((1.0, 2.0, 3.0, 4.0));
    assert_eq!(<[Float; 4]>::from(v), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(<(Float, Float, Float)>::from(v.truncate()), (1.0, 2.0, 3.0));
    assert_eq!(
        [v.xy(), v.xyz().xz(), v.xyz().yz()].map(Vec2::to_array),
        [[1.0, 2.0], [1.0, 3.0], [2.0, 3.0]]
    );
    assert_eq!((Vec4::from(Quat::from_vec4(v)), Quat::from(v.to_array()).xyz()), (v, v.xyz()));
    assert_eq!(Vec4::AXES.map(|axis| axis.dot(v)), v.to_array());
    assert_eq!(Vec4::NEG_W.with_y(5.0), Vec4::new(0.0, 5.0, 0.0, -1.0));
}

#[test]
fn display_passes_on_the_precision() {
    assert_eq!(format!("{} {:.2}", degrees(0.1), degrees(450.0)), "0.1° 450.00°");
    let turn = Rot2::from_angle(degrees(12.345_678_912_3));
    assert_eq!(format!("{turn:.9}"), by_width!(format!("{:.9}", turn.to_angle()), "12.345678912°"));
    assert_eq!(format!("{:5.1}", Vec2::new(1.0, -2.5)), "[  1.0,  -2.5]");
    assert_eq!(
        Mat3::from_translation(Vec2::X * 5.0).to_string(),
        "[[1, 0, 0], [0, 1, 0], [5, 0, 1]]"
    );
    assert_eq!(Affine2::from_angle(degrees(90.0)).to_string(), "[[0, 1], [-1, 0], [0, 0]]");
    assert_eq!(
        Affine2::from_angle(Angle::ZERO).to_transform().unwrap().to_string(),
        "translation [0, 0], rotation 0°, scale [1, 1]"
    );
    assert_eq!(
        format!("{:.1}", Transform3::from_xyz(1.0, 2.0, 3.0)),
        "translation [1.0, 2.0, 3.0], rotation [0.0, 0.0, 0.0, 1.0], scale [1.0, 1.0, 1.0]"
    );
}

#[test]
fn debug_shows_an_affine_by_its_columns() {
    let flat = Affine2::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(
        format!("{flat:.0?}"),
        by_width!("", "D").to_owned()
            + "Affine2 { x_axis: [1, 2], y_axis: [3, 4], translation: [5, 6] }"
    );
    assert_eq!(
        format!("{:.0?}", flat.extend(7.0)),
        by_width!("", "D").to_owned()
            + "Affine3 { x_axis: [1, 2, 0], y_axis: [3, 4, 0], z_axis: [0, 0, 1], translation: [5, 6, 7] }"
    );
}
