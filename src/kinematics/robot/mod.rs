//! A tree of named links.

mod build;
mod forward;
mod generic;
mod inverse;
mod path;
mod scene;

pub use build::Link;
#[cfg(feature = "alloc")]
pub use generic::Robot;
pub use generic::{FixedRobot, GenericRobot};
