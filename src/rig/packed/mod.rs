//! Clips in a compact form that plays in place. docs/reference/packed.md specifies the bytes.

mod clip;
pub(super) mod decode;
mod error;
pub(super) mod format;
pub(super) mod keys;
pub(super) mod section;
mod version1;

pub use clip::{PackedClip, PackedClip2, PackedClip3};
pub use error::PackError;
