//! Angles, vectors, rotations, matrices and transforms. The crate root re-exports them.

#[macro_use]
mod operators;

mod angle;
mod camera;
mod format;
pub(crate) mod kernels;
#[macro_use]
mod matrix;
mod rotation;
mod transform;
pub(crate) mod trig;
mod vector;
mod wide;

pub use angle::Angle;
pub use camera::ProjectionError;
pub use matrix::{Mat3, Mat4};
pub use rotation::{EulerRot, Quat, Rot2};
pub use transform::{Affine2, Affine3, Transform2, Transform3};
pub use vector::{Vec2, Vec3, Vec4};
pub(crate) use wide::{WideAffine, WideVec};
