//! A robot in a scene of either width.
#![allow(private_bounds, reason = "the private bound admits the two 3D transforms alone")]

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::generic::GenericRobot;
use crate::kinematics::{ChainError, Joints};
use crate::math::{DTransform3, Transform3};
#[cfg(feature = "alloc")]
use crate::scene::{Scene, Storage};
#[cfg(feature = "alloc")]
use crate::space::{NodeId, SceneError, Space};

pub(crate) trait EitherWidth: Sized {
    /// `None` if it overflows.
    fn from_wide(local: DTransform3) -> Option<Self>;
}

impl EitherWidth for DTransform3 {
    fn from_wide(local: DTransform3) -> Option<Self> {
        local.is_finite().then_some(local)
    }
}

impl EitherWidth for Transform3 {
    fn from_wide(local: DTransform3) -> Option<Self> {
        Some(local.as_transform3()).filter(|local| local.is_finite())
    }
}

impl<J: Joints> GenericRobot<J> {
    /// Writes each link's place in its parent, as a [`Transform3`] or a [`DTransform3`]. Give those to
    /// [`Scene::set_locals`](crate::Scene::set_locals), or to the links' histories.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    #[doc(alias = "robot_state_publisher")]
    pub fn pose<T: EitherWidth>(
        &self,
        positions: &[f64],
        pose: &mut [T],
    ) -> Result<(), ChainError> {
        ChainError::check_length(self.joints().len(), pose.len())?;
        self.check_positions(positions, 0.0)?;
        let joints = self.joints().iter();
        let locals = joints
            .map(|joint| T::from_wide(joint.local(joint.position_in(positions)).to_transform()));
        ChainError::check_finite(locals.clone().all(|local| local.is_some()))?;
        pose.iter_mut().zip(locals.flatten()).for_each(|(slot, local)| *slot = local);
        Ok(())
    }

    /// Inserts a node for each link, at zero positions and with the root below `parent`: all of them, or on an error none.
    ///
    /// ```
    /// use kinetree::kinematics::{Joint, Link, Robot};
    /// use kinetree::{DTransform3, DVec3, Scene3, Transform3};
    ///
    /// let lift = Joint::prismatic(DTransform3::IDENTITY, DVec3::Z);
    /// let robot = Robot::new(&[Link::root("base"), Link::new("platform", 0, lift)])?;
    /// let (mut scene, mut pose) = (Scene3::new(), [Transform3::IDENTITY; 2]);
    /// let nodes = robot.insert_into(&mut scene, None)?;
    /// robot.pose(&[0.5], &mut pose)?;
    /// scene.set_locals(&nodes, &pose)?;
    /// assert_eq!(scene.world(nodes[1])?.translation().z, 0.5);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ChainError::NonFinite`], and [`ChainError::Scene`] for a stale id or a scene that is full.
    #[cfg(feature = "alloc")]
    pub fn insert_into<D: Space<Transform: EitherWidth>>(
        &self,
        scene: &mut Scene<D, impl Storage>,
        parent: Option<NodeId>,
    ) -> Result<Vec<NodeId>, ChainError> {
        let mut pose = alloc::vec![D::Transform::default(); self.joints().len()];
        self.pose(&alloc::vec![0.0; self.position_count()], &mut pose)?;
        if let Some(stale) = parent.filter(|&parent| !scene.contains(parent)) {
            return Err(SceneError::StaleId(stale).into());
        }
        scene.reserve(pose.len())?;
        let mut nodes = Vec::with_capacity(pose.len());
        for (link, local) in pose.into_iter().enumerate() {
            nodes
                .push(scene.insert(self.parent(link).map(|above| nodes[above]).or(parent), local)?);
        }
        Ok(nodes)
    }
}
