//! What a clip carries beside its keys: its skeleton's fingerprint, its travel, its marks and its events.
//!
//! They are one section of bytes, which an owned clip and a packed clip hold alike and read in place.
//! docs/reference/packed.md specifies it.

mod bytes;
mod named_times;
mod route;
mod section;
#[cfg(all(test, feature = "alloc"))]
mod tests;
mod travel;
mod view;

pub(super) use named_times::NamedTimes;
#[cfg(feature = "alloc")]
pub(super) use route::{Route, RouteKey};
pub(super) use section::Section;
pub use travel::{Body, Travel};
pub use view::ClipInfo;
