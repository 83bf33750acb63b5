//! Looking at things, and projecting them.

mod look;
mod projection;

pub use projection::ProjectionError;
