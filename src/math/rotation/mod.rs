//! Rotations in the plane and in space.

mod euler;
mod quat;
mod rot2;
mod slerp;

use super::*;
pub use quat::*;
pub use rot2::*;
