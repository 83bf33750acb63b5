//! Square matrices.

#[macro_use]
mod shared;

mod inverse4;
mod mat3;
mod mat4;

use super::*;
pub use mat3::*;
pub use mat4::*;
