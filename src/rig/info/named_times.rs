//! A clip's events, or its marks.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::bytes::{float, table_length, take, word};
#[cfg(feature = "alloc")]
use crate::rig::RigError;

const ENTRY: usize = 8;

/// A list's bytes, from its count on, or none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NamedTimes<'a>(pub &'a [u8]);

impl<'a> NamedTimes<'a> {
    pub(super) fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let entries = table_length(bytes, 4, ENTRY)?;
        // With no entries this reads the count, which is zero.
        let names = usize::try_from(word(bytes, entries / 4 - 1)).ok()?;
        take(bytes, entries.checked_add(names)?).map(Self)
    }

    pub(super) fn is_valid(self) -> bool {
        (0..self.len()).all(|i| {
            let is_in_order = i == 0 || self.time(i - 1) <= self.time(i);
            self.time(i).is_finite() && is_in_order && self.name(i).is_some()
        })
    }

    pub(in crate::rig) fn len(self) -> usize {
        word(self.0, 0) as usize
    }

    pub(in crate::rig) fn time(self, index: usize) -> f32 {
        float(self.0, 1 + 2 * index)
    }

    pub(in crate::rig) fn get(self, index: usize) -> (f32, &'a str) {
        (self.time(index), self.name(index).unwrap_or_default())
    }

    fn name(self, index: usize) -> Option<&'a str> {
        let start = if index == 0 { 0 } else { word(self.0, 2 * index) as usize };
        let names = self.0.get(4 + ENTRY * self.len()..)?;
        core::str::from_utf8(names.get(start..word(self.0, 2 * index + 2) as usize)?).ok()
    }

    /// The bytes of `list` in order of time. Entries at one time keep their order.
    #[cfg(feature = "alloc")]
    pub fn write(list: &[(f32, impl AsRef<str>)]) -> Result<Vec<u8>, RigError> {
        RigError::check_finite(list.iter().all(|(time, _)| time.is_finite()))?;
        let as_word = |number: usize| u32::try_from(number).map_err(|_| RigError::TooLarge);
        let mut list: Vec<_> =
            list.iter().map(|(time, name)| (time + 0.0, name.as_ref())).collect();
        list.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut bytes, mut end) = (Vec::new(), 0usize);
        if !list.is_empty() {
            bytes.extend(as_word(list.len())?.to_le_bytes());
        }
        for (time, name) in &list {
            end = end.saturating_add(name.len());
            bytes.extend(time.to_le_bytes());
            bytes.extend(as_word(end)?.to_le_bytes());
        }
        bytes.extend(list.iter().flat_map(|(_, name)| name.bytes()));
        Ok(bytes)
    }
}
