//! Keyframes.

mod cursor;
mod keyframes;

pub use cursor::Cursor;
pub(crate) use cursor::bisect;
pub use keyframes::{Interpolation, Track, TrackError};
