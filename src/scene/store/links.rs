//! Who is whose child, on plain slices of slots. Nothing here recurses or allocates.

use crate::simd::IS_VECTOR_TARGET;
use crate::solver::NO_PARENT;
use crate::space::Blank;

/// No slot. It is past the end of every array, so `get` treats it as absent.
pub(crate) const NONE: u32 = NO_PARENT;

/// A slot that may be absent, stored so that all-zero bytes mean [`NONE`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OptionalSlot(u32);

impl OptionalSlot {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn get(self) -> u32 {
        self.0.wrapping_sub(1)
    }

    #[inline]
    pub fn set(&mut self, slot: u32) {
        self.0 = slot.wrapping_add(1);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ChildLinks {
    pub first_child: OptionalSlot,
    /// The next sibling, or for a free slot the next free one.
    pub next: u32,
    /// The previous sibling. The first sibling points at the last, for appending in O(1).
    previous: u32,
}

impl Blank for ChildLinks {
    const BLANK: Self = Self { first_child: OptionalSlot::EMPTY, next: 0, previous: 0 };
}

#[derive(Clone, Copy)]
pub(crate) struct Links<'a> {
    pub parents: &'a [u32],
    pub child_links: &'a [ChildLinks],
    pub first_root: OptionalSlot,
}

pub(crate) fn present(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

impl<'a> Links<'a> {
    /// For a bare parent array, in which no slot knows its children.
    pub fn upwards(parents: &'a [u32]) -> Self {
        Self { parents, child_links: &[], first_root: OptionalSlot::EMPTY }
    }

    #[inline]
    pub fn parent(self, slot: u32) -> u32 {
        self.parents[slot as usize]
    }

    /// The first child of a slot, or the first root for [`NONE`].
    #[inline]
    pub fn first_child(self, slot: u32) -> u32 {
        self.child_links.get(slot as usize).map_or(self.first_root, |links| links.first_child).get()
    }

    pub fn last_child(self, slot: u32) -> u32 {
        self.child_links.get(self.first_child(slot) as usize).map_or(NONE, |first| first.previous)
    }

    /// The children of a slot, or the roots for [`NONE`].
    pub fn children(self, slot: u32) -> impl Iterator<Item = u32> + Clone + 'a {
        self.siblings_from(self.first_child(slot))
    }

    /// The slot itself and those after it: its later siblings, or the rest of the free slots.
    pub fn siblings_from(self, first: u32) -> impl Iterator<Item = u32> + Clone + 'a {
        core::iter::successors(present(first), move |&slot| {
            present(self.child_links[slot as usize].next)
        })
    }

    /// The slot itself and then its ancestors; nothing for [`NONE`].
    pub fn lineage(self, slot: u32) -> impl Iterator<Item = u32> + Clone + 'a {
        core::iter::successors(present(slot), move |&slot| present(self.parent(slot)))
    }

    /// Everything below a slot, or everything for [`NONE`], depth first with parents first.
    pub fn descendants(self, top: u32) -> impl Iterator<Item = u32> + Clone + 'a {
        core::iter::successors(present(self.first_child(top)), move |&slot| {
            present(self.next_within(slot, top))
        })
    }

    /// What follows `slot` in a depth-first walk that stays below `top`.
    #[inline]
    pub fn next_within(self, slot: u32, top: u32) -> u32 {
        match self.child_links[slot as usize].first_child.get() {
            NONE => self.skip_within(slot, top),
            child => child,
        }
    }

    /// As [`next_within`](Self::next_within), passing over the slot's own descendants.
    #[inline]
    pub fn skip_within(self, mut slot: u32, top: u32) -> u32 {
        while slot != top {
            match self.child_links[slot as usize].next {
                NONE => slot = self.parent(slot),
                sibling => return sibling,
            }
        }
        NONE
    }

    /// Visits `top` and everything below it, depth first, passing over the descendants of a slot
    /// for which `visit` returns false.
    ///
    /// A tree's shape defeats branch prediction, so the slots to come wait on a stack, and no step
    /// branches on the shape. If the stack fills, the links lead the rest of the way.
    #[inline(always)]
    pub fn walk(self, top: u32, mut visit: impl FnMut(u32) -> bool) {
        const ROOM: usize = 16;
        if !visit(top) {
            return;
        }
        // The bottom entry stays NONE, and ends the walk.
        let (mut waiting, mut depth) = ([NONE; ROOM], 1);
        let mut slot = self.first_child(top);
        // A small core predicts nothing, and is spared the code.
        while IS_VECTOR_TARGET && depth < ROOM - 1 {
            let Some(onwards @ [_, ..]) = self.child_links.get(slot as usize..) else { return };
            // The next node is mostly in the next slot. Betting on that spares the wait for its link.
            for (links, here) in onwards.iter().zip(slot..) {
                let child = if visit(here) { links.first_child.get() } else { NONE };
                waiting[depth] = links.next;
                depth += usize::from(links.next != NONE);
                waiting[depth] = child;
                depth -= usize::from(child == NONE);
                slot = waiting[depth];
                if slot.wrapping_sub(here) != 1 || depth >= ROOM - 1 {
                    break;
                }
            }
        }
        while slot != NONE {
            slot =
                if visit(slot) { self.next_within(slot, top) } else { self.skip_within(slot, top) };
        }
    }

    pub fn ancestor(self, slot: u32, steps: u32) -> u32 {
        (0..steps).fold(slot, |slot, _| self.parent(slot))
    }

    /// The deepest slot that is in both lineages, or [`NONE`].
    #[inline]
    pub fn common_ancestor(self, a: u32, b: u32) -> u32 {
        // Each climbs its own lineage and then the other's, so they reach it at the same step.
        let climb = |slot: u32, other: u32| if slot == NONE { other } else { self.parent(slot) };
        let (mut first, mut second) = (a, b);
        while first != second {
            (first, second) = (climb(first, b), climb(second, a));
        }
        first
    }

    /// Visits `count` slots of `bottom`'s lineage from the top down. Links point upwards and there
    /// is no heap, so it halves the stretch until it fits a small buffer: O(count log count).
    pub fn descend(self, bottom: u32, count: u32, mut visit: impl FnMut(u32)) {
        const BUFFER: u32 = 16;
        let mut waiting = [(NONE, 0); (u32::BITS - BUFFER.ilog2()) as usize];
        let (mut depth, mut stretch) = (0, (bottom, count));
        loop {
            while stretch.1 > BUFFER {
                let lower = stretch.1 / 2;
                waiting[depth] = (stretch.0, lower);
                depth += 1;
                stretch = (self.ancestor(stretch.0, lower), stretch.1 - lower);
            }
            let buffer = &mut [NONE; BUFFER as usize][..stretch.1 as usize];
            buffer.iter_mut().zip(self.lineage(stretch.0)).for_each(|(entry, slot)| *entry = slot);
            buffer.iter().rev().for_each(|&slot| visit(slot));
            if depth == 0 {
                return;
            }
            depth -= 1;
            stretch = waiting[depth];
        }
    }
}

/// A slot that is its own ancestor, if a parent array has one, in linear time. `notes` is as long.
/// It marks their two highest bits, which must be clear.
pub(crate) fn find_cycle(parents: &[u32], notes: &mut [u32]) -> Option<u32> {
    const VISITED: u32 = 1 << 30;
    const ROOTED: u32 = 1 << 31;
    for first in 0..parents.len() as u32 {
        // The first walk comes round to its own mark only in a cycle. The second closes the path.
        for mark in [VISITED, ROOTED] {
            let mut slot = first;
            while let Some(note) = notes.get_mut(slot as usize).filter(|note| **note & ROOTED == 0)
            {
                if *note & mark != 0 {
                    return Some(slot);
                }
                *note |= mark;
                slot = parents[slot as usize];
            }
        }
    }
    None
}

pub(crate) struct LinksMut<'a> {
    pub parents: &'a mut [u32],
    pub child_links: &'a mut [ChildLinks],
    pub first_root: &'a mut OptionalSlot,
}

impl LinksMut<'_> {
    fn head(&mut self, parent: u32) -> &mut OptionalSlot {
        self.child_links
            .get_mut(parent as usize)
            .map_or(self.first_root, |links| &mut links.first_child)
    }

    /// Makes an unattached slot the last child of `parent`, or the last root for [`NONE`].
    pub fn attach(&mut self, slot: u32, parent: u32) {
        self.attach_before(slot, parent, NONE);
    }

    /// Puts an unattached slot just before `next` among the children of `parent`, or last for [`NONE`].
    #[inline]
    pub fn attach_before(&mut self, slot: u32, parent: u32, next: u32) {
        let first = self.head(parent).get();
        let previous = present(next).or(present(first)).map_or(slot, |after| {
            core::mem::replace(&mut self.child_links[after as usize].previous, slot)
        });
        if next == first {
            self.head(parent).set(slot);
        } else {
            self.child_links[previous as usize].next = slot;
        }
        let links = &mut self.child_links[slot as usize];
        (links.next, links.previous) = (next, previous);
        self.parents[slot as usize] = parent;
    }

    /// Takes a slot, with its subtree, out of its parent's children.
    pub fn detach(&mut self, slot: u32) {
        let ChildLinks { next, previous, .. } = self.child_links[slot as usize];
        let parent = self.parents[slot as usize];
        let first = self.head(parent).get();
        if first == slot {
            self.head(parent).set(next);
        } else {
            self.child_links[previous as usize].next = next;
        }
        self.child_links[present(next).unwrap_or(first) as usize].previous = previous;
    }
}
