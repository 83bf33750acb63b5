//! The order of the tree, and iterators over it. None allocates.

use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::{NodeId, SceneError, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// The node's parent, or `None` for a root.
    pub fn parent(&self, id: NodeId) -> Result<Option<NodeId>, SceneError> {
        Ok(self.ancestors(id)?.next())
    }

    /// The nodes without a parent, ordered like [`children`](Self::children).
    pub fn roots(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.ids(self.links().children(NONE))
    }

    /// The node's children, in the order in which they were inserted or last reparented, unless
    /// [`move_before`](Self::move_before) changed it.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<3>::new();
    /// let cart = scene.insert(None, Transform3::IDENTITY)?;
    /// let left = scene.insert(Some(cart), Transform3::IDENTITY)?;
    /// let right = scene.insert(Some(cart), Transform3::IDENTITY)?;
    /// assert!(scene.children(cart)?.eq([left, right]));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "GetChild")]
    pub fn children(&self, id: NodeId) -> Result<impl Iterator<Item = NodeId> + Clone, SceneError> {
        Ok(self.ids(self.links().children(self.slot(id)?)))
    }

    /// The node's parent, then its parent, up to the root. [`descendants`](Self::descendants) has an example.
    #[doc(alias = "traverseAncestors", alias = "IsChildOf")]
    pub fn ancestors(
        &self,
        id: NodeId,
    ) -> Result<impl Iterator<Item = NodeId> + Clone, SceneError> {
        Ok(self.ids(self.links().lineage(self.slot(id)?).skip(1)))
    }

    /// Everything below the node, depth first: each child, then that child's descendants.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<3>::new();
    /// let body = scene.insert(None, Transform3::IDENTITY)?;
    /// let arm = scene.insert(Some(body), Transform3::IDENTITY)?;
    /// let hand = scene.insert(Some(arm), Transform3::IDENTITY)?;
    /// assert!(scene.descendants(body)?.eq([arm, hand]));
    /// assert!(scene.ancestors(hand)?.eq([arm, body]));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "traverse")]
    pub fn descendants(
        &self,
        id: NodeId,
    ) -> Result<impl Iterator<Item = NodeId> + Clone, SceneError> {
        Ok(self.ids(self.links().descendants(self.slot(id)?)))
    }

    /// Every node, depth first: each root, then its descendants.
    pub fn iter(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.ids(self.links().descendants(NONE))
    }

    /// The deepest node that is `a` or above it, and `b` or above it. `None` if they are in
    /// different trees.
    pub fn common_ancestor(&self, a: NodeId, b: NodeId) -> Result<Option<NodeId>, SceneError> {
        Ok(self.id_at(self.links().common_ancestor(self.slot(a)?, self.slot(b)?) as usize))
    }

    /// Moves the node to just before `sibling`, or with `None` after all its siblings, in O(1). No
    /// world changes, and none is reported.
    ///
    /// ```
    /// use kinetree::{FixedScene2, Transform2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let hero = scene.insert(None, Transform2::IDENTITY)?;
    /// let sky = scene.insert(None, Transform2::IDENTITY)?;
    /// scene.move_before(sky, Some(hero))?;
    /// assert!(scene.roots().eq([sky, hero]));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NotSiblings`].
    #[doc(alias = "SetSiblingIndex", alias = "move_child", alias = "reorder")]
    pub fn move_before(&mut self, id: NodeId, sibling: Option<NodeId>) -> Result<(), SceneError> {
        let (slot, sibling) = (self.slot(id)?, self.slot_or_none(sibling)?);
        let parent = self.links().parent(slot);
        if sibling != NONE && self.links().parent(sibling) != parent {
            return Err(SceneError::NotSiblings);
        }
        if sibling != slot {
            self.links_mut().detach(slot);
            self.links_mut().attach_before(slot, parent, sibling);
        }
        Ok(())
    }

    fn ids(
        &self,
        slots: impl Iterator<Item = u32> + Clone,
    ) -> impl Iterator<Item = NodeId> + Clone {
        slots.map(|slot| self.id(slot))
    }
}
