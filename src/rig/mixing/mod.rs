//! Mixing any number of clips and poses, in lanes from the keys to the matrices.

mod average;
mod entry;
mod fade;
mod layer;
mod mixer;

pub use entry::{mix, mix_to_worlds};
pub use layer::PoseLayer;
