//! Taking a snapshot, and the family of scenes that snapshots form.

use crate::scene::store::births::{Lineage, address};
use crate::scene::{Scene, Storage};
use crate::space::Space;

/// A clone has the same ids. `clone_from` reuses the memory that it has, which suits taking a snapshot.
/// Any way back to one is safe, and [`restore`](Scene::restore) leaves a renderer the least to do.
impl<D: Space, S: Storage> Clone for Scene<D, S> {
    fn clone(&self) -> Self {
        Self {
            counters: self.counters,
            lineage: self.branch(0),
            transforms: self.transforms.clone(),
            tails: self.tails.clone(),
            worlds: self.worlds.clone(),
            parents: self.parents.clone(),
            child_links: self.child_links.clone(),
            generations: self.generations.clone(),
            edits: self.edits.clone(),
            order: self.order.clone(),
            scratch: self.scratch.clone(),
            births: self.births.clone(),
            unreported: self.unreported.clone(),
            flags: self.flags.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.join_family_of(source);
        self.counters = source.counters;
        self.transforms.clone_from(&source.transforms);
        self.tails.clone_from(&source.tails);
        self.worlds.clone_from(&source.worlds);
        self.parents.clone_from(&source.parents);
        self.child_links.clone_from(&source.child_links);
        self.generations.clone_from(&source.generations);
        self.edits.clone_from(&source.edits);
        self.order.clone_from(&source.order);
        self.scratch.clone_from(&source.scratch);
        self.births.clone_from(&source.births);
        self.unreported.clone_from(&source.unreported);
        self.flags.clone_from(&source.flags);
    }
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// The lineage for a new copy of this scene. `salt` is whatever else tells this occasion from others.
    fn branch(&self, salt: u64) -> Lineage {
        // Scenes that were built alike differ in nothing but their addresses.
        self.lineage.branch(|| [address(self), address(&*self.births), self.checksum(), salt])
    }

    /// Joins the family of a scene whose nodes it is about to take, and says whether it was a member.
    pub(super) fn join_family_of(&mut self, source: &Scene<D, impl Storage>) -> bool {
        let was_member = self.lineage.is_related_to(&source.lineage);
        if !was_member {
            let family = self.lineage.leave_family();
            self.lineage = source.branch(self.lineage.stir(family.into()));
        }
        was_member
    }

    /// Makes every node a new one, that no other scene has and no reader has seen.
    #[cfg(feature = "serde")]
    pub(in crate::scene) fn start_family(&mut self) {
        self.lineage.leave_family();
        self.births[..self.counters.used as usize].fill_with(|| self.lineage.next_birth());
        self.counters.report.forget_reader();
    }
}
