//! Which slots the change report has yet to look at. Works on plain slices.

use super::flags::UNREPORTED;

/// Which slots in use are flagged [`UNREPORTED`], and to whom. All zeros for a new scene.
#[derive(Clone, Copy)]
pub(crate) struct ReportState {
    /// How many the list holds.
    pub listed: u32,
    /// Some were flagged without being listed.
    pub unlisted: bool,
    /// The flags say what is news to a reader with this stamp. Zero suits no reader.
    pub stamp: u64,
}

impl ReportState {
    pub const EMPTY: Self = Self { listed: 0, unlisted: false, stamp: 0 };

    #[inline]
    pub fn mark(&mut self, flags: &mut u8, list: &mut [u32], slot: u32) {
        if *flags & UNREPORTED == 0 {
            *flags |= UNREPORTED;
            list[self.listed as usize] = slot;
            self.listed += 1;
        }
    }

    /// Leaves the list to be made again from the flags, as when some slots were flagged without being
    /// listed, or it holds slots that are out of use.
    #[inline]
    pub fn discard_list(&mut self) {
        (self.listed, self.unlisted) = (0, true);
    }

    /// The next poll replaces every node that its reader knows.
    pub fn forget_reader(&mut self) {
        self.stamp = 0;
    }
}
