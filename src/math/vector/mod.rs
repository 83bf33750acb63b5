//! Points and directions.

#[macro_use]
mod shared;

mod vec2;
mod vec3;
mod vec4;

use super::*;
pub use vec2::*;
pub use vec3::*;
pub use vec4::*;
