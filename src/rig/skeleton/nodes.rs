//! Giving a skeleton its nodes in a scene.

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

use super::generic::{GenericSkeleton, SkeletonStorage};
use crate::rig::RigSpace;
use crate::scene::{Scene, Storage};
use crate::space::{NodeId, SceneError, to_index};

impl<D: RigSpace, S: SkeletonStorage<D>> GenericSkeleton<D, S> {
    /// Inserts a node at rest for each joint, with the roots below `parent`: all of them, or on an error none.
    ///
    /// The ids are in the joints' order, so [`Scene::set_locals`] takes them with a pose.
    ///
    /// ```
    /// use kinetree::rig::Skeleton3;
    /// use kinetree::{Scene3, Transform3, solver::NO_PARENT};
    ///
    /// let step = Transform3::from_xyz(1.0, 0.0, 0.0);
    /// let mut scene = Scene3::new();
    /// let body = scene.insert(None, step)?;
    /// let nodes = Skeleton3::new([NO_PARENT, 0], [step; 2])?.insert_into(&mut scene, Some(body))?;
    /// assert_eq!(scene.world(nodes[1])?.translation().x, 3.0);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::StaleId`], [`SceneError::Full`].
    #[cfg(feature = "alloc")]
    #[doc(alias("spawn", "Instantiate"))]
    pub fn insert_into(
        &self,
        scene: &mut Scene<D, impl Storage>,
        parent: Option<NodeId>,
    ) -> Result<Vec<NodeId>, SceneError> {
        let mut nodes = vec![unset(); self.rest().len()];
        self.insert_nodes(scene, parent, &mut nodes).map(|()| nodes)
    }

    /// As `insert_into`, with no `alloc`, for a skeleton of `N` joints.
    ///
    /// ```
    /// use kinetree::rig::BorrowedSkeleton2;
    /// use kinetree::{FixedScene2, Transform2, solver::NO_PARENT};
    ///
    /// let mut scene = FixedScene2::<8>::new();
    /// let arm = BorrowedSkeleton2::new(&[NO_PARENT, 0], &[Transform2::IDENTITY; 2])?;
    /// let [shoulder, elbow] = arm.insert_into_array(&mut scene, None)?;
    /// assert_eq!(scene.parent(elbow)?, Some(shoulder));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::LengthMismatch`], [`SceneError::StaleId`], [`SceneError::Full`].
    pub fn insert_into_array<const N: usize>(
        &self,
        scene: &mut Scene<D, impl Storage>,
        parent: Option<NodeId>,
    ) -> Result<[NodeId; N], SceneError> {
        let mut nodes = [unset(); N];
        self.insert_nodes(scene, parent, &mut nodes).map(|()| nodes)
    }

    fn insert_nodes(
        &self,
        scene: &mut Scene<D, impl Storage>,
        parent: Option<NodeId>,
        nodes: &mut [NodeId],
    ) -> Result<(), SceneError> {
        SceneError::check_length(self.rest().len(), nodes.len())?;
        if let Some(stale) = parent.filter(|&parent| !scene.contains(parent)) {
            return Err(SceneError::StaleId(stale));
        }
        // The joints are checked already, so with room for them all no insertion fails.
        scene.reserve(nodes.len())?;
        for (joint, (&above, &rest)) in self.parents().iter().zip(self.rest()).enumerate() {
            nodes[joint] = scene.insert(nodes.get(to_index(above)).copied().or(parent), rest)?;
        }
        Ok(())
    }
}

/// Holds a place in the list until its node is inserted.
fn unset() -> NodeId {
    NodeId::new(0, 1)
}
