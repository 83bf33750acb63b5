//! Angles, vectors, rotations, matrices and transforms. The crate root re-exports them.
//!
//! `in_f32` and `in_f64` each compile the folders of value types, with `Float` as f32 and as f64.

#[macro_use]
mod example;
#[macro_use]
pub(crate) mod operators;

mod angle;
mod euler_order;
mod format;
pub(crate) mod in_f32;
pub(crate) mod in_f64;
mod projection_error;
pub(crate) mod quat_lanes;
pub(crate) mod rigid;
pub(crate) mod trig;
mod wide;
mod width_conversions;

pub use angle::Angle;
pub use euler_order::EulerRot;
pub(crate) use in_f32::kernels;
pub use in_f32::{
    Affine2, Affine3, Mat3, Mat4, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, Vec4,
};
pub use in_f64::{
    DAffine2, DAffine3, DMat3, DMat4, DQuat, DRot2, DTransform2, DTransform3, DVec2, DVec3, DVec4,
};
pub use projection_error::ProjectionError;
pub(crate) use wide::{Real, Scaled, WideAffine, WideVec};
