//! Rotations in the plane and in space.

mod euler;
mod quat;
mod rot2;
mod slerp;

pub use euler::EulerRot;
pub use quat::Quat;
pub use rot2::Rot2;
