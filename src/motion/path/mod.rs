//! Curves, and travel along them.

mod cubic;
mod curve;
mod measured;

pub use curve::{Curve, CurvePoint, PathError};
pub use measured::{Path, PathSample, Station};
