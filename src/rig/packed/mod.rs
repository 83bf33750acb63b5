//! Clips in a compact form that plays in place. docs/characters.md specifies the bytes.

mod clip;
mod error;
pub(super) mod format;
pub(super) mod keys;

pub use clip::{PackedClip, PackedClip2, PackedClip3};
pub use error::PackError;
