//! Mixing any number of clips and poses, in lanes from the keys to the matrices.

mod average;
mod layer;
mod mixer;

pub use layer::PoseLayer;
pub use mixer::{mix, mix_to_worlds};
