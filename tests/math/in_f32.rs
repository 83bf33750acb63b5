//! The tests in f32.

/// The expression for f32, of one for each width.
macro_rules! by_width {
    ($single:expr, $double:expr) => {
        $single
    };
}

#[path = "accuracy.rs"]
mod accuracy;
#[path = "aiming.rs"]
mod aiming;
#[path = "angles.rs"]
mod angles;
#[path = "any_input.rs"]
mod any_input;
#[path = "common.rs"]
mod common;
#[path = "decomposition.rs"]
mod decomposition;
#[path = "euler.rs"]
mod euler;
#[path = "hard_cases.rs"]
mod hard_cases;
#[path = "inverse.rs"]
mod inverse;
#[path = "matrices.rs"]
mod matrices;
#[path = "projection.rs"]
mod projection;
#[path = "rotations.rs"]
mod rotations;
#[path = "transforms.rs"]
mod transforms;
#[path = "values.rs"]
mod values;
#[path = "vectors.rs"]
mod vectors;

use kinetree::{
    Affine2, Affine3, Angle, EulerRot, Mat3, Mat4, ProjectionError, Quat, Rot2, Transform2,
    Transform3, Vec2, Vec3, Vec4,
};

use crate::support::generate;

type Float = f32;

/// The factor on the exponents of extreme inputs.
const RANGE: Float = 1.0;
