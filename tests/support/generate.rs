//! Generators of ordinary values.

use kinetree::{
    Angle, DQuat, DRot2, DTransform2, DTransform3, DVec2, DVec3, Quat, Rot2, Transform2,
    Transform3, Vec2, Vec3,
};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::prelude::*;

pub fn angle() -> impl Strategy<Value = Angle> + Clone {
    (-360f32..360.0).prop_map(Angle::from_degrees)
}

pub fn vec2(reach: f32) -> impl Strategy<Value = Vec2> + Clone {
    uniform2(-reach..reach).prop_map(Vec2::from_array)
}

pub fn vec3(reach: f32) -> impl Strategy<Value = Vec3> + Clone {
    uniform3(-reach..reach).prop_map(Vec3::from_array)
}

pub fn rot2() -> impl Strategy<Value = Rot2> + Clone {
    angle().prop_map(Rot2::from_angle)
}

pub fn quat() -> impl Strategy<Value = Quat> + Clone {
    uniform4(-1f32..1.0).prop_map(|xyzw| Quat::from_array(xyzw).normalize_or_identity())
}

/// Mostly a mild stretch; sometimes none, and sometimes a mirror.
pub fn stretch() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![5 => 0.6f32..1.6, 2 => Just(1.0), 1 => -1.6f32..-0.6]
}

pub fn transform2() -> impl Strategy<Value = Transform2> + Clone {
    (vec2(5.0), rot2(), uniform2(stretch())).prop_map(|(translation, rotation, scale)| Transform2 {
        translation,
        rotation,
        scale: scale.into(),
    })
}

pub fn transform3() -> impl Strategy<Value = Transform3> + Clone {
    (vec3(5.0), quat(), uniform3(stretch())).prop_map(|(translation, rotation, scale)| Transform3 {
        translation,
        rotation,
        scale: scale.into(),
    })
}

/// As [`stretch`], with every bit of an f64 in use.
fn dstretch() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![5 => 0.6f64..1.6, 2 => Just(1.0), 1 => -1.6f64..-0.6]
}

pub fn dtransform2() -> impl Strategy<Value = DTransform2> + Clone {
    (uniform2(-5f64..5.0), -360f64..360.0, uniform2(dstretch())).prop_map(|(xy, degrees, scale)| {
        DTransform2 {
            translation: DVec2::from_array(xy),
            rotation: DRot2::from_angle(Angle::from_degrees_f64(degrees)),
            scale: scale.into(),
        }
    })
}

pub fn dtransform3() -> impl Strategy<Value = DTransform3> + Clone {
    (uniform3(-5f64..5.0), uniform4(-1f64..1.0), uniform3(dstretch())).prop_map(
        |(xyz, xyzw, scale)| DTransform3 {
            translation: DVec3::from_array(xyz),
            rotation: DQuat::from_array(xyzw).normalize_or_identity(),
            scale: scale.into(),
        },
    )
}
