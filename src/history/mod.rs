//! Where a link was, and where one frame was relative to another.

mod buffer;
mod lookup;
mod sample_slerp;

pub use buffer::{History, HistoryEntry, HistoryError};
pub use lookup::LookupError;
