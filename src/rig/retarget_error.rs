//! Errors that name joints, and still need no heap.

use core::fmt;

use super::error::RigError;

/// Why a `Retarget` could not be built or applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RetargetError {
    /// The two skeletons have no bone in common, or the clip moves none that they have.
    /// These joints of the source have no match.
    NoMatch(JointNames),
    /// These joints could each be the match of the same joint.
    Ambiguous(JointNames),
    /// A pair gives a name that the source does not have.
    UnknownSource(JointNames),
    /// A pair gives a name that the target does not have.
    UnknownTarget(JointNames),
    /// No two of these joints are named as the left and the right of one thing.
    NoSides(JointNames),
    /// The clip is not for the source skeleton, or a number overflows.
    Rig(RigError),
}

const ROOM: usize = 95;

/// The first few names of a list, and how many more there are. It prints them in quotes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct JointNames {
    text: [u8; ROOM],
    length: u8,
    left_out: u32,
}

#[cfg(feature = "alloc")]
impl JointNames {
    pub(super) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut list = Self { text: [0; ROOM], length: 0, left_out: 0 };
        for name in names {
            if list.left_out > 0 || !list.push(name) {
                list.left_out = list.left_out.saturating_add(1);
            }
        }
        list
    }

    fn push(&mut self, name: &str) -> bool {
        let start = usize::from(self.length);
        let mut entry = alloc::format!("{}{name:?}", if start == 0 { "" } else { ", " });
        if start == 0 && entry.len() > ROOM {
            let end = (0..ROOM - 3).rfind(|&end| entry.is_char_boundary(end));
            entry.replace_range(end.unwrap_or(0).., "...\"");
        }
        let Some(room) = self.text.get_mut(start..start + entry.len()) else { return false };
        room.copy_from_slice(entry.as_bytes());
        self.length += entry.len() as u8;
        true
    }
}

impl fmt::Display for JointNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = core::str::from_utf8(&self.text[..self.length.into()]).unwrap_or_default();
        match self.left_out {
            _ if text.is_empty() => f.write_str("joints without names"),
            0 => f.write_str(text),
            more => write!(f, "{text} and {more} more"),
        }
    }
}

impl fmt::Debug for JointNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<RigError> for RetargetError {
    fn from(error: RigError) -> Self {
        Self::Rig(error)
    }
}

impl fmt::Display for RetargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMatch(names) => write!(f, "the target has no match for {names}"),
            Self::Ambiguous(names) => write!(f, "more than one joint could be meant: {names}"),
            Self::UnknownSource(names) => write!(f, "the source has no joint {names}"),
            Self::UnknownTarget(names) => write!(f, "the target has no joint {names}"),
            Self::NoSides(names) => write!(f, "there is no left and right among {names}"),
            Self::Rig(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for RetargetError {}
