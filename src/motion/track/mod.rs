//! Keyframes.

mod cursor;
mod error;
mod key_time;
mod keyframes;
mod new_const;
mod segment;

pub use cursor::Cursor;
pub(crate) use cursor::bisect;
pub use error::TrackError;
pub use keyframes::{Interpolation, Track};
pub(crate) use segment::Segment;
