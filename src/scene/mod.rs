//! The editable hierarchy.
//!
//! `graph` declares [`Scene`]. `links`, `order` and `dirty` keep its bookkeeping on plain integer slices,
//! and the other files hold its methods, by subject. The arithmetic is the [`solver`](crate::solver)'s.

mod between;
mod bulk;
mod checksum;
mod compact;
mod copy;
mod counterparts;
mod dirty;
mod edit;
mod export;
mod flags;
mod graph;
mod inherit;
mod lineage;
mod links;
mod mirrors;
mod order;
mod place;
mod read;
mod readback;
mod reader;
mod refit;
mod report;
mod restore;
#[cfg(feature = "serde")]
mod saving;
mod slots;
mod solved;
mod storage;
mod walk;
mod world_parts;

#[cfg(feature = "alloc")]
pub use graph::{DScene2, DScene3, Scene2, Scene3};
pub use graph::{FixedDScene2, FixedDScene3, FixedScene2, FixedScene3, Scene};
pub use place::Keep;
pub use report::{Change, ChangeReader};
pub use solved::Solved;
#[cfg(feature = "alloc")]
pub use storage::Growable;
pub use storage::{Fixed, Storage};
