//! Nodes that take only a part of their parent's world.

use crate::scene::{Scene, Storage};
use crate::space::{Inherit, NodeId, SceneError, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// How much of its parent's world transform the node takes.
    pub fn inherit(&self, id: NodeId) -> Result<Inherit, SceneError> {
        Ok(self.inherit_at(self.slot(id)?))
    }

    /// Chooses how much of its parent's world transform the node takes. Its local transform stays.
    ///
    /// ```
    /// use kinetree::{FixedScene2, Inherit, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let giant = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// let tag = scene.insert(Some(giant), Transform2::from_xy(0.0, 2.0))?;
    /// scene.set_inherit(tag, Inherit::Translation)?;
    /// scene.set_scale(giant, Vec2::splat(3.0))?;
    /// assert_eq!(scene.world(tag)?.translation(), Vec2::new(5.0, 2.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "inherit_scale", alias = "inherit_rotation")]
    pub fn set_inherit(&mut self, id: NodeId, inherit: Inherit) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        self.store_inherit(slot, inherit);
        self.store(slot, self.local_at(slot));
        Ok(())
    }
}
