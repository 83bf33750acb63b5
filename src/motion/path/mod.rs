//! Curves, and travel along them.

mod cubic;
mod curve;
mod error;
mod measured;
mod nearest;
mod repeats;

pub use curve::{Curve, CurvePoint};
pub use error::PathError;
pub use measured::{Path, PathSample, Station};
