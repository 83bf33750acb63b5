//! Clips: many tracks on one clock.

mod borrowed;
mod channel;
#[cfg(feature = "alloc")]
mod owned;
mod player;
mod sampler;

pub use borrowed::{Clip, Clip2, Clip3};
pub use channel::{Channel, Channel2, Channel3, ChannelTrack};
#[cfg(feature = "alloc")]
pub use owned::{OwnedClip, OwnedClip2, OwnedClip3};
