//! Curves, and travel along them.

mod by_distance;
mod cubic;
mod curve;
mod error;
mod nearest;
mod repeats;

pub use by_distance::{Path, PathSample, Station};
pub use curve::{Curve, CurvePoint};
pub use error::PathError;
