//! Moving the nodes into the first slots.

use crate::scene::store::flags::{EDITED, MISPLACED, REBORN, STATE, UNREPORTED};
use crate::scene::store::links::{ChildLinks, NONE, OptionalSlot};
use crate::scene::store::order::OrderState;
use crate::scene::store::slots::LATEST_START;
use crate::scene::{Scene, Storage};
use crate::space::{Blank, NodeId, Space, is_live};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Gives the nodes the indices from zero up, depth first, which is the order that solves fastest.
    /// A growable scene frees the rest of its memory. It takes linear time.
    ///
    /// A node that moves gets a new id, and its old one is refused for ever. `on_node` gets each
    /// node's old id with its new one, depth first, to fill your own tables. To
    /// [`solve`](Self::solve) and [`poll_change`](Self::poll_change), a node that moved was removed and
    /// inserted again. [`interpolate`](Self::interpolate) follows it to its new index.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let (mut scene, mut names) = (FixedScene3::<2>::new(), ["arrow", "bow"]);
    /// let arrow = scene.insert(None, Transform3::IDENTITY)?;
    /// let bow = scene.insert(None, Transform3::IDENTITY)?;
    /// scene.remove(arrow)?;
    ///
    /// let old_names = names;
    /// scene.compact(|old, new| names[new.index()] = old_names[old.index()]);
    /// assert!(scene.iter().map(|id| (id.index(), names[id.index()])).eq([(0, "bow")]));
    /// assert!(!scene.contains(arrow) && !scene.contains(bow));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "defragment", alias = "shrink_to_fit")]
    pub fn compact(&mut self, on_node: impl FnMut(NodeId, NodeId)) {
        // The callback has returned before anything changes, so it may unwind.
        self.choose_destinations(on_node);
        self.move_nodes();
        self.give_back_slots();
        self.counters.layout = self.lineage.next_birth();
    }

    /// Leaves each node's new slot in `scratch`, and [`NONE`] for a slot without a node.
    fn choose_destinations(&mut self, mut on_node: impl FnMut(NodeId, NodeId)) {
        let generations = &self.generations[..self.counters.used as usize];
        self.scratch[..generations.len()].fill(NONE);
        let mut next = 0;
        for old in self.counters.links(&self.parents, &self.child_links).descendants(NONE) {
            let (generation, mut new) = (generations[old as usize], old);
            // A slot in its last generation can take no other node, so it keeps its own.
            if generation != u32::MAX {
                while matches!(generations[next as usize], 0 | u32::MAX) {
                    next += 1;
                }
                (new, next) = (next, next + 1);
            }
            self.scratch[old as usize] = new;
            let renewed = if new == old { generation } else { (generations[new as usize] + 1) | 1 };
            on_node(NodeId::new(old, generation), NodeId::new(new, renewed));
        }
    }

    /// Flags the nodes that move as edited, so that their worlds need not move with them.
    fn move_nodes(&mut self) {
        let (used, live) = (self.counters.used as usize, self.len());
        // Until the links are made again, `edits` holds the new parents.
        let links = self.counters.links(&self.parents, &self.child_links);
        for (old, entry) in links.descendants(NONE).zip(&mut *self.order) {
            *entry = self.scratch[old as usize];
            self.edits[*entry as usize] =
                self.scratch.get(links.parent(old) as usize).copied().unwrap_or(NONE);
        }
        for at in 0..used {
            if ![NONE, at as u32].contains(&self.scratch[at]) {
                self.generations[at] += 1;
                self.flags[at] |= UNREPORTED;
            }
        }
        for at in 0..used {
            // Each swap brings one node home.
            while ![NONE, at as u32].contains(&self.scratch[at]) {
                let to = self.scratch[at] as usize;
                self.scratch.swap(at, to);
                self.transforms.swap(at, to);
                self.tails.swap(at, to);
                self.births.swap(at, to);
                let differing = (self.flags[at] ^ self.flags[to]) & STATE;
                self.flags[at] = (self.flags[at] ^ differing) | REBORN;
                self.flags[to] = (self.flags[to] ^ differing) | REBORN;
            }
        }
        self.counters.first_root = OptionalSlot::EMPTY;
        self.child_links[..used].fill(ChildLinks::BLANK);
        for i in 0..live {
            let slot = self.order[i];
            let (at, parent) = (slot as usize, self.edits[slot as usize]);
            self.links_mut().attach(slot, parent);
            if !is_live(self.generations[at]) {
                self.generations[at] += 1;
                self.flags[at] |= EDITED;
            }
        }
        self.counters.order = OrderState::intact(live as u32);
    }

    /// Drops the free slots at the end, and makes the lists of edits and of free slots again.
    fn give_back_slots(&mut self) {
        let used = self.counters.used as usize;
        let stays =
            |&generation: &u32| is_live(generation) || !(1..=LATEST_START).contains(&generation);
        let kept = self.generations[..used].iter().rposition(stays).map_or(0, |last| last + 1);
        for at in kept..used {
            self.counters.start = self.counters.start.max(self.generations[at]);
            self.generations[at] = 0;
            self.flags[at] = 0;
        }
        self.counters.report.discard_list();
        (self.counters.used, self.counters.first_free) = (kept as u32, OptionalSlot::EMPTY);
        for at in (0..kept).rev() {
            self.flags[at] &= !MISPLACED;
            if !is_live(self.generations[at]) {
                self.flags[at] &= !EDITED;
                self.worlds[at] = *D::IDENTITY;
                if self.generations[at] != 0 {
                    self.push_free(at as u32);
                }
            }
        }
        self.counters.dirty.relist(&self.flags, &mut self.edits, (0..kept as u32).rev());
        self.shrink_to(kept);
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use crate::math::Transform2;
    use crate::scene::FixedScene2;

    #[test]
    fn worn_slots_stay_where_they_are() {
        let mut scene = FixedScene2::<8>::new();
        let step = Transform2::from_xy(1.0, 0.0);
        scene
            .rebuild(&[u32::MAX, u32::MAX, 3, u32::MAX, 2, u32::MAX, u32::MAX], &[step; 7])
            .unwrap();
        // Slot 0 retires, 2 is in its last generation, and 5 is too worn to give back.
        (scene.generations[0], scene.generations[2]) = (u32::MAX, u32::MAX);
        scene.generations[5] = u32::MAX - 2;
        for index in [0, 1, 5, 6] {
            scene.remove(scene.id_at(index).unwrap()).unwrap();
        }
        let mut moves = Vec::new();
        scene.compact(|old, new| moves.push((old, new)));
        assert!(moves.iter().map(|(old, new)| (old.index(), new.index())).eq([
            (3, 1),
            (2, 2),
            (4, 3)
        ]));
        assert!(scene.iter().eq(moves.iter().map(|pair| pair.1)));
        let worlds = scene.solve().worlds().iter().map(|world| world.translation().x);
        assert!(worlds.eq([0.0, 1.0, 2.0, 3.0, 0.0, 0.0]));
        let next = [(); 3].map(|()| scene.insert(None, step).unwrap());
        assert_eq!(next.map(|id| (id.slot, id.generation.get())), [(4, 3), (5, u32::MAX), (6, 3)]);
    }
}
