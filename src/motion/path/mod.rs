//! Curves, and travel along them.

mod cubic;
mod curve;
mod measured;
mod nearest;
mod repeats;

pub use curve::{Curve, CurvePoint, PathError};
pub use measured::{Path, PathSample, Station};
