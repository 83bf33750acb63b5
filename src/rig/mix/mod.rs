//! Mixing any number of clips and poses, in lanes from the keys to the matrices.
//!
//! Only the public calls are generic over the space, so the kernel is compiled once, in this crate.

mod additive;
mod blend;
mod checks;
mod entry;
mod fade;
mod joints;
mod layer;
mod mean;
mod mixer;
mod pair;
mod pose;
mod rotation_mean;

pub use blend::{add_layer, blend};
pub(super) use entry::mix_to_skeleton;
pub use entry::{mix, mix_to_worlds};
pub(super) use joints::{claims_at, for_each_joint};
pub use layer::{Playable, PoseLayer};
