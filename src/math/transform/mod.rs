//! The two forms of a placement, and the way from one to the other.

#[macro_use]
mod shared;

mod affine2;
mod affine3;
mod decompose;
mod transform2;
mod transform3;
mod widen;

use super::*;
pub use affine2::*;
pub use affine3::*;
pub use transform2::*;
pub use transform3::*;
