//! Keyframes.

mod cursor;
mod keyframes;
mod segment;

pub use cursor::Cursor;
pub(crate) use cursor::bisect;
pub use keyframes::{Interpolation, Track, TrackError};
pub(crate) use segment::Segment;
