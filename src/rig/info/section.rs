//! The parts of an info section: finding, checking and joining them.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::bytes::{take, word};
use super::named_times::NamedTimes;
use super::route::Route;
use crate::rig::skeleton::Fingerprint;

const SKELETON: u8 = 1;
const TRAVEL: u8 = 2;
const MARKS: u8 = 4;
const EVENTS: u8 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Section<'a> {
    pub skeleton: Fingerprint,
    pub route: Route<'a>,
    pub marks: NamedTimes<'a>,
    pub events: NamedTimes<'a>,
}

impl<'a> Section<'a> {
    /// Whether `bytes` are one whole section, in linear time.
    pub fn is_valid(bytes: &'a [u8], is_planar: bool) -> bool {
        Self::split(bytes).is_some_and(|Self { route, marks, events, .. }| {
            route.is_valid(is_planar) && marks.is_valid() && events.is_valid()
        })
    }

    /// The parts of a valid section, in constant time.
    pub fn read(bytes: &'a [u8]) -> Self {
        Self::split(bytes).unwrap_or_default()
    }

    /// Its fingerprint alone, for every frame.
    #[inline(always)]
    pub fn skeleton_of(bytes: &[u8]) -> Fingerprint {
        match bytes.first_chunk::<13>() {
            Some([flags, words @ ..]) if flags & SKELETON != 0 => Fingerprint {
                joints: word(words, 0),
                parents: word(words, 1),
                names: word(words, 2),
            },
            _ => Fingerprint::UNKNOWN,
        }
    }

    fn split(bytes: &'a [u8]) -> Option<Self> {
        let mut section = Self { skeleton: Self::skeleton_of(bytes), ..Self::default() };
        let Some((&flags, mut rest)) = bytes.split_first() else { return Some(section) };
        if flags & SKELETON != 0 {
            take(&mut rest, 12).filter(|_| section.skeleton.is_known())?;
        }
        if flags & TRAVEL != 0 {
            section.route = Route::take(&mut rest)?;
        }
        if flags & MARKS != 0 {
            section.marks = NamedTimes::take(&mut rest)?;
        }
        if flags & EVENTS != 0 {
            section.events = NamedTimes::take(&mut rest)?;
        }
        (rest.is_empty() && flags < 2 * EVENTS).then_some(section)
    }

    #[cfg(feature = "alloc")]
    pub fn to_bytes(self) -> Vec<u8> {
        let Fingerprint { joints, parents, names } = self.skeleton;
        let words = [joints, parents, names].map(u32::to_le_bytes);
        let skeleton = if self.skeleton.is_known() { words.as_flattened() } else { &[] };
        let parts = [skeleton, self.route.0, self.marks.0, self.events.0];
        let flags = [SKELETON, TRAVEL, MARKS, EVENTS].into_iter().zip(parts);
        match flags.filter(|(_, part)| !part.is_empty()).map(|(flag, _)| flag).sum() {
            0 => Vec::new(),
            flags => [&[flags], &parts.concat()[..]].concat(),
        }
    }
}
