//! Holds and checks a scene that is being loaded, in those columns of the old one that can be
//! computed again. So a load needs no second scene, and a failed one loses nothing.

use serde::de::Error;

use super::format::Slot;
use crate::scene::store::columns::Counters;
use crate::scene::store::dirty::Plan;
use crate::scene::store::flags::{self, AFFINE, STATE};
use crate::scene::store::links::{ChildLinks, NONE, find_cycle};
use crate::scene::store::locals::store_local;
use crate::scene::store::slots::LATEST_START;
use crate::scene::{Scene, Storage};
use crate::space::{Blank, Local, Space, is_live, to_index};

/// Validation notes this about a slot, above the byte of its flags.
const IN_ORDER: u32 = 1 << 8;

macro_rules! refuse {
    ($($message:tt)+) => {
        return Err(Error::custom(format_args!($($message)+)))
    };
}

/// While it lives, `worlds` holds the new locals, `edits` the generations, `scratch` the parents,
/// `unreported` the flags and `order` the order. Dropped without a commit, it puts them right.
pub(super) struct Staging<'a, D: Space, S: Storage> {
    scene: &'a mut Scene<D, S>,
    /// Whether the data has said that its floats are bare numbers.
    pub is_bare: bool,
    start: u32,
    old_capacity: usize,
    slots: usize,
    ordered: usize,
    is_committed: bool,
}

impl<'a, D: Space, S: Storage> Staging<'a, D, S> {
    pub fn new(scene: &'a mut Scene<D, S>) -> Self {
        Self {
            old_capacity: scene.capacity(),
            scene,
            is_bare: false,
            start: 0,
            slots: 0,
            ordered: 0,
            is_committed: false,
        }
    }

    pub fn set_start<E: Error>(&mut self, start: u32) -> Result<(), E> {
        if is_live(start) || start > LATEST_START {
            refuse!("the start, {start}, is not an even generation up to {LATEST_START}");
        }
        self.start = start;
        Ok(())
    }

    fn make_room_at<E: Error>(&mut self, at: usize) -> Result<(), E> {
        let scene = &mut *self.scene;
        if at >= scene.capacity()
            && scene.grow_to(at.saturating_mul(2).max(1)).is_err()
            && scene.grow_to(at + 1).is_err()
        {
            refuse!("too many nodes: the scene has room for {at} slots");
        }
        Ok(())
    }

    pub fn push_slot<E: Error>(&mut self, slot: Slot<Local<D>>) -> Result<(), E> {
        let (at, Slot { generation, node }) = (self.slots, slot);
        match &node {
            None if is_live(generation) => refuse!("slot {at} has an odd generation but no node"),
            Some(_) if !is_live(generation) => {
                refuse!("slot {at} has a node but an even generation")
            }
            Some(node) if !node.local.is_finite() => {
                refuse!("the local of node {at} holds NaN or infinity")
            }
            Some(node) if node.parent == Some(NONE) => {
                refuse!("the parent of node {at}, {NONE}, is not a node")
            }
            _ => {}
        }
        self.make_room_at(at)?;
        self.slots += 1;
        let scene = &mut *self.scene;
        (scene.edits[at], scene.scratch[at], scene.unreported[at]) = (generation, NONE, 0);
        if let Some(node) = node {
            let (mut transform, mut tail) = (Blank::BLANK, Blank::BLANK);
            let kind = store_local(&mut transform, &mut tail, node.local);
            scene.worlds[at] = D::join(&transform, &tail);
            scene.scratch[at] = node.parent.unwrap_or(NONE);
            scene.unreported[at] = (kind | flags::of_inherit(node.inherit)).into();
        }
        Ok(())
    }

    pub fn push_order<E: Error>(&mut self, slot: u32) -> Result<(), E> {
        self.make_room_at(self.ordered)?;
        self.scene.order[self.ordered] = slot;
        self.ordered += 1;
        Ok(())
    }

    /// Checks what no single slot can show, in linear time.
    pub fn validate<E: Error>(&mut self) -> Result<(), E> {
        let scene = &mut *self.scene;
        let (generations, parents) = (&scene.edits[..self.slots], &scene.scratch[..self.slots]);
        let notes = &mut scene.unreported[..self.slots];
        let generation_of = |slot: u32| generations.get(to_index(slot)).copied().unwrap_or(0);
        for &slot in &scene.order[..self.ordered] {
            if generation_of(slot) == 0 {
                refuse!("the order lists slot {slot}, which is retired or not in the table");
            }
            if notes[slot as usize] & IN_ORDER != 0 {
                refuse!("the order lists slot {slot} twice");
            }
            notes[slot as usize] |= IN_ORDER;
        }
        for (at, &parent) in parents.iter().enumerate() {
            if generations[at] != 0 && notes[at] & IN_ORDER == 0 {
                refuse!("the order leaves out slot {at}");
            }
            if parent != NONE && !is_live(generation_of(parent)) {
                refuse!("the parent of node {at}, {parent}, is not a node");
            }
        }
        if let Some(slot) = find_cycle(parents, notes) {
            refuse!("node {slot} is its own ancestor: the parents form a cycle");
        }
        Ok(())
    }

    /// Replaces the scene's nodes with the validated ones.
    pub fn commit(mut self) {
        self.is_committed = true;
        let (scene, used) = (&mut *self.scene, self.slots as u32);
        let old_used = scene.counters.used;
        scene.counters = Counters { used, start: self.start, ..Counters::EMPTY };
        scene.counters.order.discard();
        // An old id may now be another node's, so each is reported as removed.
        scene.start_family();
        scene.flags[..old_used.max(used) as usize].fill(0);
        scene.generations[..old_used as usize].fill(0);
        scene.generations[..self.slots].copy_from_slice(&scene.edits[..self.slots]);
        scene.child_links[..self.slots].fill(ChildLinks::BLANK);
        for at in 0..self.slots {
            let state = scene.unreported[at] as u8 & STATE;
            if is_live(scene.generations[at]) {
                (scene.transforms[at], scene.tails[at]) = D::split(&scene.worlds[at]);
                scene.store_inherit(at as u32, flags::inherit_of(state));
                let dirty = &mut scene.counters.dirty;
                dirty.mark(&mut scene.flags, &mut scene.edits, at as u32, state & AFFINE);
                scene.counters.live += 1;
            }
            scene.worlds[at] = *D::IDENTITY;
        }
        scene.counters.retired = used - self.ordered as u32;
        for i in (0..self.ordered).rev() {
            let slot = scene.order[i];
            if !is_live(scene.generations[slot as usize]) {
                scene.push_free(slot);
            }
        }
        for i in 0..self.ordered {
            let slot = scene.order[i];
            if is_live(scene.generations[slot as usize]) {
                let parent = scene.scratch[slot as usize];
                scene.links_mut().attach(slot, parent);
            }
        }
        scene.shrink_to(self.old_capacity.max(self.slots));
    }
}

impl<D: Space, S: Storage> Drop for Staging<'_, D, S> {
    fn drop(&mut self) {
        if !self.is_committed && self.slots.max(self.ordered) > 0 {
            self.scene.shrink_to(self.old_capacity);
            self.scene.recompute_columns();
        }
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// Computes the columns that staging overwrote, and leaves the same edits and changes pending.
    fn recompute_columns(&mut self) {
        let used = self.counters.used;
        self.worlds[..used as usize].fill(*D::IDENTITY);
        self.counters.order.discard();
        self.mend_order();
        self.compute_worlds(Plan::Everything);
        self.counters.dirty.relist(&self.flags, &mut self.edits, 0..used);
        self.counters.report.discard_list();
    }
}
