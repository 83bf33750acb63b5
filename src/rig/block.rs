//! A block of joints in lanes: what a packed clip decodes and the mixer works on.

use crate::simd;
use crate::solver::TransformLanes;

/// How many joints take each step together. The steps of one group of lanes wait for each other, and
/// the other groups fill the wait.
pub(super) const BLOCK_JOINTS: usize = if simd::IS_VECTOR_TARGET { 64 } else { 4 };
/// The most groups in a block.
pub(super) const BLOCK: usize = BLOCK_JOINTS / 4;

pub(super) type Block<L> = simd::StackList<TransformLanes<L>, BLOCK>;
