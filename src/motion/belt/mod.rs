//! Closed runs of lines and arcs, and the links on them.

mod closed_loop;
mod links;
mod segment;

pub use closed_loop::Belt;
pub use segment::{BeltError, BeltSegment, Pulley};
