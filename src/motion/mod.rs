//! Values that change over time or distance: keyframes, paths, belts and smoothing.
//!
//! Nothing here needs a scene, and nothing allocates. A belt can hand its links straight to the
//! [`solver`](crate::solver).

mod animatable;
mod belt;
mod oscillator;
mod path;
mod smoothing;
mod track;
mod wrap;

pub use animatable::Animatable;
pub use belt::{Belt, BeltError, BeltSegment, Pulley};
pub use oscillator::{Oscillator, OscillatorError};
pub use path::{Curve, CurvePoint, Path, PathError, PathSample, Station};
pub use smoothing::{Smoothing, SmoothingError};
pub use track::{Cursor, Interpolation, Track, TrackError};
pub use wrap::Wrap;
