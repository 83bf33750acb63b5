//! Where a kernel finds its locals, parents and worlds. Nothing here computes.

mod columns;
mod nodes;

pub(crate) use columns::{Column, Indexed, Locals, Parents, Shared};
pub(super) use nodes::forward_reads;
pub(crate) use nodes::{Batch, Contiguous, Gathered, Interleaved, as_cells};
