//! Square matrices.

#[macro_use]
mod shared;

mod inverse4;
mod mat3;
mod mat4;

pub use mat3::Mat3;
pub use mat4::Mat4;
