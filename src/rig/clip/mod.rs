//! Clips: many tracks on one clock.

mod borrowed;
mod channel;

pub use borrowed::{Clip, Clip2, Clip3};
pub use channel::{Channel, Channel2, Channel3};
