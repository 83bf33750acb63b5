//! Keeps the stored list of live slots parents first. Works on plain slices.

use super::flags::MISPLACED;
use super::links::{Links, NONE};
use crate::space::is_live;

/// With fewer slots than this, deriving the order again costs no more than mending it.
const WORTH_MENDING: usize = 64;

/// What has happened to the order since it was last right, from the least harm to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Damage {
    None,
    /// It is right but for the slots flagged [`MISPLACED`].
    Slots,
    /// It is right but for those slots and all below them.
    Subtrees,
    Total,
}

/// All zeros for a new scene.
#[derive(Clone, Copy)]
pub(crate) struct OrderState {
    /// How many slots the list holds.
    length: u32,
    /// How many slots mending has put at the end, away from their neighbours in memory.
    strays: u32,
    damage: Damage,
}

impl OrderState {
    pub const EMPTY: Self = Self::intact(0);

    pub const fn intact(length: u32) -> Self {
        Self { length, strays: 0, damage: Damage::None }
    }

    /// The state for a copy of the list that comes without the flags.
    pub fn without_flags(self) -> Self {
        if self.damage == Damage::None { self } else { Self { damage: Damage::Total, ..self } }
    }

    #[inline]
    pub fn insert(&mut self, flags: &mut u8, order: &mut [u32], slot: u32) {
        if self.damage == Damage::None {
            order[self.length as usize] = slot;
            self.length += 1;
        } else {
            *flags |= MISPLACED;
        }
    }

    #[inline]
    pub fn remove(&mut self, flags: &mut u8) {
        *flags |= MISPLACED;
        self.damage = self.damage.max(Damage::Slots);
    }

    pub fn reparent(&mut self, flags: &mut u8) {
        *flags |= MISPLACED;
        self.damage = self.damage.max(Damage::Subtrees);
    }

    #[inline]
    pub fn is_intact(self) -> bool {
        self.damage == Damage::None
    }

    pub fn discard(&mut self) {
        self.damage = Damage::Total;
    }

    /// Makes the list right. `generations` and `flags` cover the slots in use.
    #[inline]
    pub fn mend(&mut self, links: Links, generations: &[u32], flags: &mut [u8], order: &mut [u32]) {
        if self.damage != Damage::None {
            self.repair(links, generations, flags, order);
        }
    }

    fn repair(&mut self, links: Links, generations: &[u32], flags: &mut [u8], order: &mut [u32]) {
        let is_worn = self.strays as usize > flags.len() / 4;
        if self.damage == Damage::Total || is_worn || flags.len() < WORTH_MENDING {
            flags.iter_mut().for_each(|flags| *flags |= MISPLACED);
            *self = Self::intact(append_misplaced(links, generations, flags, order, 0));
            return;
        }
        let listed = &mut order[..self.length as usize];
        if self.damage == Damage::Subtrees {
            for &slot in &*listed {
                flags[slot as usize] |=
                    flags.get(links.parent(slot) as usize).unwrap_or(&0) & MISPLACED;
            }
        }
        let kept = drop_misplaced(flags, listed);
        let length = append_misplaced(links, generations, flags, order, kept);
        let strays = self.strays.saturating_add(length - kept as u32);
        *self = Self { strays, ..Self::intact(length) };
    }
}

/// Returns how many slots remain.
fn drop_misplaced(flags: &[u8], order: &mut [u32]) -> usize {
    let mut kept = 0;
    for i in 0..order.len() {
        let slot = order[i];
        order[kept] = slot;
        kept += usize::from(flags[slot as usize] & MISPLACED == 0);
    }
    kept
}

/// Lists the misplaced nodes from position `count` on, as near to the order of memory as parents
/// first allows, and clears their flags. Returns the new length.
fn append_misplaced(
    links: Links,
    generations: &[u32],
    flags: &mut [u8],
    order: &mut [u32],
    mut count: usize,
) -> u32 {
    const CHUNK: usize = 16;
    for chunk in (0..flags.len()).step_by(CHUNK) {
        let whole = flags[chunk..].first_chunk::<CHUNK>();
        if whole
            .is_some_and(|whole| whole.iter().fold(0, |any, flags| any | flags) & MISPLACED == 0)
        {
            continue;
        }
        for first in chunk..flags.len().min(chunk.saturating_add(CHUNK)) {
            if flags[first] & MISPLACED == 0 {
                continue;
            }
            let start = count;
            let mut slot = if is_live(generations[first]) { first as u32 } else { NONE };
            while let Some(flags) =
                flags.get_mut(slot as usize).filter(|flags| **flags & MISPLACED != 0)
            {
                *flags &= !MISPLACED;
                order[count] = slot;
                count += 1;
                slot = links.parent(slot);
            }
            flags[first] &= !MISPLACED;
            order[start..count].reverse();
        }
    }
    count as u32
}
