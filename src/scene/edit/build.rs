//! Building a whole scene from a parent array.

use crate::scene::store::links::{NONE, find_cycle};
use crate::scene::{Scene, Storage};
use crate::space::{Placement, SceneError, Space, to_index};

impl<D: Space, S: Storage> Scene<D, S> {
    /// A scene in which node `i` has the parent `parents[i]`, or none for
    /// [`NO_PARENT`](crate::solver::NO_PARENT). A child may come before its parent, as in glTF.
    ///
    /// Node `i` gets the index `i`, so [`id_at`](Self::id_at) gives its id. Siblings are in the
    /// order of their indices.
    ///
    /// ```
    /// use kinetree::solver::NO_PARENT;
    /// use kinetree::{FixedScene2, Transform2, Vec2};
    ///
    /// let step = Transform2::from_xy(1.0, 0.0);
    /// let scene = FixedScene2::<3>::from_parents(&[2, NO_PARENT, 1], &[step; 3])?;
    /// let leaf = scene.id_at(0).unwrap();
    /// assert_eq!(scene.world(leaf)?.translation(), Vec2::new(3.0, 0.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::LengthMismatch`], [`SceneError::NonFinite`], [`SceneError::Full`],
    /// [`SceneError::ParentOutOfRange`], [`SceneError::Cycle`].
    pub fn from_parents<P: Placement<Space = D>>(
        parents: &[u32],
        locals: &[P],
    ) -> Result<Self, SceneError> {
        let mut scene = Self::default();
        scene.rebuild(parents, locals)?;
        Ok(scene)
    }

    /// [`from_parents`](Self::from_parents) in place: it replaces every node, and old ids stay refused.
    /// It needs little stack, so it can fill a large fixed scene in a `static`.
    ///
    /// ```
    /// use std::sync::Mutex;
    ///
    /// use kinetree::solver::NO_PARENT;
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// static LEVEL: Mutex<FixedScene3<4096>> = Mutex::new(FixedScene3::new());
    /// let mut level = LEVEL.lock().unwrap();
    /// level.rebuild(&[NO_PARENT, 0], &[Transform3::IDENTITY; 2])?;
    /// assert_eq!(level.len(), 2);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// Those of `from_parents`.
    pub fn rebuild<P: Placement<Space = D>>(
        &mut self,
        parents: &[u32],
        locals: &[P],
    ) -> Result<(), SceneError> {
        let count = parents.len();
        SceneError::check_length(count, locals.len())?;
        SceneError::check_finite(P::all_finite(locals))?;
        if let Some(index) =
            parents.iter().position(|&parent| parent != NONE && to_index(parent) >= count)
        {
            return Err(SceneError::ParentOutOfRange { index });
        }
        // A retired slot cannot take the node that has its index, nor can one that `clear` would retire.
        let reused = &self.generations[..count.min(self.counters.used as usize)];
        if reused.iter().any(|&generation| matches!(generation, 0 | u32::MAX)) {
            return Err(SceneError::Full);
        }
        let capacity = self.capacity();
        self.grow_to(count)?;
        self.scratch[..count].fill(0);
        if find_cycle(parents, &mut self.scratch[..count]).is_some() {
            self.shrink_to(capacity);
            return Err(SceneError::Cycle);
        }
        self.clear();
        for &local in locals {
            let slot = self.claim_slot();
            self.store(slot, local.into());
        }
        for (&parent, slot) in parents.iter().zip(0..) {
            self.links_mut().attach(slot, parent);
        }
        self.counters.order.discard();
        Ok(())
    }
}
