//! Values that change over time or distance: keyframes, paths, belts, smoothing, springs and histories.
//!
//! Nothing here allocates, and only a lookup through [`History`]s needs a scene. Only belts depend on the
//! [`solver`](crate::solver): [`Belt::links`] hands their links straight to it.
//!
//! Finite input gives a finite result or an error. Where a cubic track or a path swings beyond the
//! range of its type, the result stops at the largest finite value.

mod animatable;
mod belt;
mod oscillator;
mod path;
mod smoothing;
mod spring;
mod track;
mod wrap;

pub use crate::history::{
    Histories, History, HistoryEntry, HistoryError, HistorySample, LookupError, Velocity,
};
pub use animatable::Animatable;
pub use belt::{Belt, BeltError, BeltSegment, Pulley};
pub use oscillator::{Oscillator, OscillatorError};
pub use path::{Curve, CurvePoint, Path, PathError, PathSample, Station};
pub use smoothing::{Smoothing, SmoothingError};
pub use spring::{Spring, SpringError};
pub(crate) use track::Segment;
pub(crate) use track::bisect;
pub use track::{Cursor, Interpolation, Track, TrackError};
pub use wrap::Wrap;
