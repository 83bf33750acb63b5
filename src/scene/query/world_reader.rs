//! Reading many worlds of a scene that has edits pending, without a walk to the root for each.

use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::Space;

/// Each level remembers nodes four times as far apart as the one before. A chip's scenes are small, and so is its stack.
const LEVELS: u32 = if cfg!(target_os = "none") { 2 } else { 8 };
const REMEMBERED: usize = 3 * LEVELS as usize + 1;

/// Multiplies down from the nearest ancestor that it remembers.
///
/// Of the last way down it remembers the few nearest nodes, and ever fewer of those further up. So
/// going down a hierarchy takes one product a node, and going back up a few.
pub(crate) struct WorldReader<'a, D: Space, S: Storage> {
    scene: &'a Scene<D, S>,
    /// The node that every walk ends at, and its world. Without one, the stored worlds are right.
    top: Option<(u32, D::Affine)>,
    slots: [u32; REMEMBERED],
    depths: [u32; REMEMBERED],
    worlds: [D::Affine; REMEMBERED],
}

impl<D: Space, S: Storage> Scene<D, S> {
    pub(crate) fn reader(&self) -> WorldReader<'_, D, S> {
        WorldReader {
            scene: self,
            top: (!self.counters.dirty.is_empty()).then_some((NONE, *D::IDENTITY)),
            slots: [NONE; REMEMBERED],
            depths: [0; REMEMBERED],
            worlds: [*D::IDENTITY; REMEMBERED],
        }
    }
}

impl<D: Space, S: Storage> WorldReader<'_, D, S> {
    /// From now on it reads only below `top`, as if that had this world.
    pub(in crate::scene) fn start_from(&mut self, top: u32, world: D::Affine) {
        (self.top, self.slots) = (Some((top, world)), [NONE; REMEMBERED]);
    }

    /// The bits of [`Scene::world`], finite or not.
    #[inline]
    pub(crate) fn world_at(&mut self, slot: u32) -> D::Affine {
        match self.top {
            None => self.scene.stored_world(slot),
            Some((top, world)) => self.multiply_down(top, world, slot),
        }
    }

    fn multiply_down(&mut self, top: u32, mut world: D::Affine, slot: u32) -> D::Affine {
        let (scene, links) = (self.scene, self.scene.links());
        let (mut above, mut steps, mut depth) = (slot, 0, 0);
        while above != top {
            if let Some(place) = self.slots.iter().position(|&known| known == above) {
                (world, depth) = (self.worlds[place], self.depths[place]);
                break;
            }
            (above, steps) = (links.parent(above), steps + 1);
        }
        links.descend(slot, steps, |slot| {
            scene.step_down(&mut world, slot);
            depth += 1;
            let place = place_for(depth);
            (self.slots[place], self.depths[place], self.worlds[place]) = (slot, depth, world);
        });
        world
    }
}

/// By the lowest digit of the depth, in base four, that is not zero.
#[inline]
fn place_for(depth: u32) -> usize {
    let level = (depth.trailing_zeros() / 2).min(LEVELS - 1);
    (3 * level + ((depth >> (2 * level)) + 3) % 4) as usize
}
