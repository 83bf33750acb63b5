//! Playing a character: fades, layers, blends in step, root motion and events.
//!
//! A [`Player`] is a `Deck` for each layer. A deck fades between a few actions, each with its `Clock`.

mod action;
mod blend;
mod checksum;
mod clock;
mod deck;
mod line_up;
mod model_space;
mod output;
#[cfg(feature = "alloc")]
mod packed_set;
mod posing;
#[cfg(feature = "serde")]
mod saved;
mod set;
mod state;
mod step;

pub use action::Action;
pub use blend::Blend;
#[cfg(feature = "alloc")]
pub use packed_set::PackedSet;
pub use set::{ClipSet, Layer};
pub use state::{ActiveClip, Player};
pub use step::{ClipEvent, Step};
