//! The generators of ordinary values in f64, under the names of those in f32.

use kinetree::{DQuat, DRot2, DVec2, DVec3};
use proptest::array::{uniform2, uniform3};
use proptest::prelude::*;

pub use crate::support::generate::{angle, dtransform2 as transform2, dtransform3 as transform3};

pub fn vec2(reach: f64) -> impl Strategy<Value = DVec2> + Clone {
    uniform2(-reach..reach).prop_map(DVec2::from_array)
}

pub fn vec3(reach: f64) -> impl Strategy<Value = DVec3> + Clone {
    uniform3(-reach..reach).prop_map(DVec3::from_array)
}

pub fn rot2() -> impl Strategy<Value = DRot2> + Clone {
    transform2().prop_map(|transform| transform.rotation)
}

pub fn quat() -> impl Strategy<Value = DQuat> + Clone {
    transform3().prop_map(|transform| transform.rotation)
}
