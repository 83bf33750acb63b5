//! The scene and the solver.

#![cfg(feature = "alloc")]

mod bulk;
mod checksum;
mod churn;
mod composition;
mod drift;
mod edits;
mod errors;
mod export;
mod far_away;
mod hard_cases;
mod inherit;
mod mirror;
mod model;
mod overflow;
mod rollback;
mod set_locals;
mod size;
mod spaces;
mod sparse;
#[path = "../support/mod.rs"]
mod support;
mod unsolved;
mod world_parts;
