//! Scenes in serde. docs/reference/formats.md specifies the format; a change to it needs a new version.
//!
//! `format` declares the data, `write` and `read` speak to serde, and `staging` holds and checks what
//! has been read until it can replace the scene.

mod format;
mod read;
mod staging;
mod write;
