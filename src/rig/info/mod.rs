//! What a clip carries beside its keys: its skeleton's fingerprint, its travel, its marks and its events.
//!
//! They are one section of bytes, which an owned clip and a packed clip hold alike and read in place.
//!
//! # The info section
//!
//! Numbers are little-endian and unaligned, and every f32 is finite. Whatever holds the section
//! stores its length and its version. A clip that carries nothing has no bytes. Otherwise one byte
//! of flags says which of these parts follow, in this order. Its other bits are zero.
//!
//! | flag | part | layout |
//! |---|---|---|
//! | 1 | skeleton | three u32: the number of joints, which is not zero, the hash of the parents and the hash of the names |
//! | 2 | travel | the unit up axis and the pivot, as three f32 each; a u32 count, at least 2; that many keys |
//! | 4 | marks | a list of named times |
//! | 8 | events | a list of named times |
//!
//! A travel key is six f32: its time, the pivot's offset in x, y and z, the turn about up in degrees,
//! and the distance covered over the ground so far. Times increase and distances never decrease.
//! Between keys each number is linear. The body at a key is turned about the pivot, and then moved
//! by the offset. In 2D the pivot and the offsets have no z, and up is either along z or has no z,
//! in which case there is no turn.
//!
//! A list of named times is a u32 count, that many entries, and then the names end to end in UTF-8.
//! An entry is an f32 time and a u32: where its name ends within the names. Neither ever decreases.
//!
//! The hash of the parents is the sum over the joints `i`, from 0, of `x ^ (x >> 15)`, where
//! `x = (parent ^ ((i + 1) * 0x9e3779b9)) * 0x85ebca6b`, all modulo 2³². A root's parent is
//! `0xffffffff`. The hash of the names is the 32-bit FNV-1a of each name followed by the byte `0xff`,
//! with its lowest bit set. It is zero if no joint has a name, and then it matches any names.

mod bytes;
mod named_times;
mod route;
mod section;
#[cfg(all(test, feature = "alloc"))]
mod tests;
mod travel;
mod view;

#[cfg(feature = "alloc")]
pub(super) use named_times::NamedTimes;
#[cfg(feature = "alloc")]
pub(super) use route::{Route, RouteKey};
pub(super) use section::Section;
pub use travel::{Body, Travel};
pub use view::ClipInfo;
