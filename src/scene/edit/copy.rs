//! Copying a subtree, within a scene or from another.

use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::{NodeId, SceneError, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Copies the node and everything below it, as the last child of `parent` or the last root, and
    /// returns the copy. `parent` may be within the subtree.
    ///
    /// Each copy has its original's local and inheritance. `on_copy` gets each old id with its new
    /// one, depth first, to fill your own tables.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<4>::new();
    /// let table = scene.insert(None, Transform3::IDENTITY)?;
    /// scene.insert(Some(table), Transform3::from_xyz(0.0, 1.0, 0.0))?;
    /// let copy = scene.copy_subtree(table, None, |_old, _new| {})?;
    /// assert_eq!((scene.len(), scene.children(copy)?.count()), (4, 1));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::Full`].
    #[doc(alias = "duplicate")]
    pub fn copy_subtree(
        &mut self,
        id: NodeId,
        parent: Option<NodeId>,
        on_copy: impl FnMut(NodeId, NodeId),
    ) -> Result<NodeId, SceneError> {
        self.copy(None::<&Self>, id, parent, on_copy)
    }

    /// [`copy_subtree`](Self::copy_subtree) from another scene, such as a prefab. `id` is that scene's.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut prefab = FixedScene3::<2>::new();
    /// let hull = prefab.insert(None, Transform3::IDENTITY)?;
    /// prefab.insert(Some(hull), Transform3::from_xyz(0.0, 1.0, 0.0))?;
    /// let prefab_meshes = ["hull", "turret"];
    ///
    /// let (mut level, mut meshes) = (FixedScene3::<8>::new(), [""; 8]);
    /// let tank = level.copy_subtree_from(&prefab, hull, None, |old, new| {
    ///     meshes[new.index()] = prefab_meshes[old.index()];
    /// })?;
    /// assert!(level.children(tank)?.map(|id| meshes[id.index()]).eq(["turret"]));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::Full`].
    #[doc(alias = "Instantiate", alias = "prefab")]
    pub fn copy_subtree_from(
        &mut self,
        source: &Scene<D, impl Storage>,
        id: NodeId,
        parent: Option<NodeId>,
        on_copy: impl FnMut(NodeId, NodeId),
    ) -> Result<NodeId, SceneError> {
        self.copy(Some(source), id, parent, on_copy)
    }

    /// With no `source`, it copies from this scene.
    fn copy(
        &mut self,
        source: Option<&Scene<D, impl Storage>>,
        id: NodeId,
        parent: Option<NodeId>,
        mut on_copy: impl FnMut(NodeId, NodeId),
    ) -> Result<NodeId, SceneError> {
        let top = source.map_or_else(|| self.slot(id), |source| source.slot(id))?;
        let mut new_parent = self.slot_or_none(parent)?;
        self.reserve(1 + source.map_or(self.links(), Scene::links).descendants(top).count())?;

        let (mut old, mut new_top) = (top, NONE);
        loop {
            let (old_id, local, inherit) = match source {
                Some(source) => (source.id(old), source.local_at(old), source.inherit_at(old)),
                None => (self.id(old), self.local_at(old), self.inherit_at(old)),
            };
            let new = self.claim_slot();
            self.links_mut().attach(new, new_parent);
            self.store(new, local);
            self.store_inherit(new, inherit);
            new_top = if old == top { new } else { new_top };
            on_copy(old_id, self.id(new));

            let links = source.map_or(self.links(), Scene::links);
            let mut next = links.next_within(old, top);
            if source.is_none() && next == new_top {
                next = links.skip_within(next, top);
            }
            if next == NONE {
                return Ok(self.id(new_top));
            }
            let levels =
                links.lineage(old).take_while(|&above| above != links.parent(next)).count();
            (old, new_parent) = (next, self.links().ancestor(new, levels as u32));
        }
    }
}
