//! Reading a scene: its hierarchy, and its worlds one at a time or all at once.

pub(super) mod batches;
mod hierarchy;
pub(super) mod solve;
mod transforms;
mod world_reader;
mod world_window;
mod write_relative;
