//! Keyframes.

mod cursor;
mod keyframes;

pub use cursor::Cursor;
pub use keyframes::{Interpolation, Track, TrackError};
