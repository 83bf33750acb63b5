//! Changing a scene: locals, worlds, parents and whole subtrees.

mod build;
pub(super) mod closest_local;
mod compact;
mod copy;
mod inherit;
mod local;
mod mirrors;
pub(super) mod parent_frame;
mod read_back;
mod runs;
mod set_all;
mod set_locals;
pub(super) mod world;
mod world_parts;
