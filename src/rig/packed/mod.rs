//! Clips in a compact form that plays in place. docs/characters.md specifies the bytes.

#[cfg(feature = "alloc")]
mod build;
mod clip;
mod error;
mod format;
mod keys;

pub use clip::{PackedClip, PackedClip2, PackedClip3};
pub use error::PackError;
pub(super) use keys::KeyPair;
