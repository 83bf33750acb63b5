//! Where a link was, and where one frame was relative to another.

mod buffer;
mod error;
mod hermite;
mod latest;
mod lookup;
mod relative_velocity;
mod route;
mod sample;
mod sample_slerp;
mod store;

pub use buffer::{History, HistoryEntry};
pub use error::{HistoryError, LookupError};
pub use sample::{HistorySample, Velocity};
pub use store::Histories;
