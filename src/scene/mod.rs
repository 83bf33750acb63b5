//! The editable hierarchy.
//!
//! `store` declares [`Scene`], and the other folders hold its methods, by subject. The arithmetic is
//! the [`solver`](crate::solver)'s.

mod edit;
mod query;
#[cfg(feature = "serde")]
mod saving;
mod store;
mod sync;

pub(crate) use edit::parent_frame::{ParentFrame, moved};
pub use edit::world::Keep;
pub use query::solve::Solved;
#[cfg(feature = "alloc")]
pub use store::columns::{DScene2, DScene3, Scene2, Scene3};
pub use store::columns::{FixedDScene2, FixedDScene3, FixedScene2, FixedScene3, Scene};
pub(crate) use store::links::Links;
#[cfg(feature = "alloc")]
pub use store::storage::Growable;
pub use store::storage::{Fixed, Storage};
pub use sync::changes::{Change, ChangeReader};
