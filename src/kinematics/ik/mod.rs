//! The one solver of chains and robots.
//!
//! A `problem` checks the goals and sets up a `descent` in a `workspace`. `solve`, `search` and `step`
//! each steer that descent in their own way, and `relax` then spends what freedom is left.

mod balance;
mod descent;
mod linear;
mod linkage;
mod problem;
mod proposal;
mod random;
mod relax;
mod search;
mod slot;
mod solve;
mod step;
mod target;
mod workspace;

pub(super) use problem::Problem;
pub use workspace::FixedWorkspace;
pub(crate) use workspace::HasRoom;
#[cfg(feature = "alloc")]
pub use workspace::Workspace;
