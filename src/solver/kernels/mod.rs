//! The loops that compute worlds. `per_space` chooses among them.

pub(super) mod groups;
mod instances;
mod one_by_one;
pub(super) mod per_space;
mod pipeline;
mod pipeline_f64;
pub(super) mod planar;
pub(super) mod product;
pub(super) mod small_tree;
pub(super) mod transform_lanes;
