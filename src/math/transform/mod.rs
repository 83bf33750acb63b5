//! The two forms of a placement, and the way from one to the other.

#[macro_use]
mod shared;

mod affine2;
mod affine3;
mod decompose;
mod transform2;
mod transform3;

pub use affine2::Affine2;
pub use affine3::Affine3;
pub use transform2::Transform2;
pub use transform3::Transform3;
