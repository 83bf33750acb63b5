//! The same tests in f64, and its accuracy against a model of twice the precision.

#![allow(clippy::duplicate_mod, reason = "one source serves both widths")]
#![allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "f32 needs them")]

/// The expression for f64, of one for each width.
macro_rules! by_width {
    ($single:expr, $double:expr) => {
        $double
    };
}

#[path = "accuracy64.rs"]
mod accuracy;
#[path = "aiming.rs"]
mod aiming;
#[path = "any_input.rs"]
mod any_input;
#[path = "common.rs"]
mod common;
#[path = "decomposition.rs"]
mod decomposition;
#[path = "euler.rs"]
mod euler;
#[path = "generate64.rs"]
mod generate;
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
    Angle, DAffine2 as Affine2, DAffine3 as Affine3, DMat3 as Mat3, DMat4 as Mat4, DQuat as Quat,
    DRot2 as Rot2, DTransform2 as Transform2, DTransform3 as Transform3, DVec2 as Vec2,
    DVec3 as Vec3, DVec4 as Vec4, EulerRot, ProjectionError,
};

type Float = f64;

/// The factor on the exponents of extreme inputs.
const RANGE: Float = 8.0;
