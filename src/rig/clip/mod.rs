//! Clips: many tracks on one clock.

mod borrowed;
pub(super) mod channel;
#[cfg(feature = "alloc")]
mod extract;
mod generic;
#[cfg(feature = "alloc")]
pub(super) mod knots;
#[cfg(feature = "alloc")]
pub(super) mod new_track;
#[cfg(feature = "alloc")]
mod owned;
#[cfg(feature = "alloc")]
mod playlist;
mod rotation_queue;
mod sampler;
#[cfg(feature = "alloc")]
pub(super) mod source;

pub use borrowed::{Clip, Clip2, Clip3};
pub use channel::{Channel, Channel2, Channel3, ChannelTrack};
pub(super) use generic::JointSampler;
pub use generic::{ClipStorage, GenericClip};
#[cfg(feature = "alloc")]
pub use owned::{OwnedClip, OwnedClip2, OwnedClip3};
