//! Angles, vectors, rotations, matrices and transforms. The crate root re-exports them.
//!
//! `single` and `double` each compile the folders of value types, with `Float` as f32 and as f64.

#[macro_use]
mod example;
#[macro_use]
mod operators;

mod angle;
pub(crate) mod double;
mod euler_order;
mod format;
mod projection_error;
pub(crate) mod rigid;
pub(crate) mod single;
pub(crate) mod trig;
mod wide;
mod widths;

pub use angle::Angle;
pub use double::{
    DAffine2, DAffine3, DMat3, DMat4, DQuat, DRot2, DTransform2, DTransform3, DVec2, DVec3, DVec4,
};
pub use euler_order::EulerRot;
pub use projection_error::ProjectionError;
pub(crate) use single::kernels;
pub use single::{
    Affine2, Affine3, Mat3, Mat4, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, Vec4,
};
pub(crate) use wide::{Real, WideAffine, WideVec};
