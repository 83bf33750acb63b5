//! The bits of a slot's flags.

use crate::space::Inherit;

/// The slot's local, or its parent, changed since the last solve. It outlives a removal, so that a
/// slot is listed only once.
pub(crate) const EDITED: u8 = 1;
/// The slot's local is an affine.
pub(crate) const AFFINE: u8 = 2;
/// The walk in progress has listed the slot.
pub(crate) const LISTED: u8 = 4;
/// The node's [`Inherit`]: zero for `All`, and for a free slot.
pub(crate) const INHERIT: u8 = 8 | 16;
/// The change report may have something to say about the slot.
pub(crate) const UNREPORTED: u8 = 32;
/// The slot's birth changed since it was last reported, so the same id may now be another node's.
pub(crate) const REBORN: u8 = 64;
/// The stored order lacks the slot, or may have it in the wrong place.
pub(crate) const MISPLACED: u8 = 128;

/// The bits that describe the node, as opposed to what has happened to it.
pub(crate) const STATE: u8 = AFFINE | INHERIT;

#[inline]
pub(crate) fn inherit_of(flags: u8) -> Inherit {
    match flags & INHERIT {
        0 => Inherit::All,
        8 => Inherit::Translation,
        _ => Inherit::Unscaled,
    }
}

pub(crate) fn of_inherit(inherit: Inherit) -> u8 {
    match inherit {
        Inherit::All => 0,
        Inherit::Translation => 8,
        Inherit::Unscaled => 16,
    }
}
