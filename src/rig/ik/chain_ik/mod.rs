//! Inverse kinematics over any number of joints: its settings and entry points.

mod bones;
mod solve;

use super::Reach;
use crate::rig::hierarchy::{Pose, indices};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// Chain IK in 2D.
pub type ChainIk2 = ChainIk<Dim2>;
/// Chain IK in 3D.
pub type ChainIk3 = ChainIk<Dim3>;

/// Inverse kinematics for a tail or a spine: bends any number of joints to put the tip on a target.
///
/// The joints from the root to the tip's parent rotate, starting from the pose that they have. They
/// share the bend, have no limits, and keep their twist. Bones never stretch. The parents may be
/// rotated, scaled, mirrored or sheared. The time is linear in the number of joints.
///
/// For joints with axes and limits, use [`kinematics`](crate::kinematics).
///
/// ```
/// use kinetree::rig::{ChainIk2, Reach};
/// use kinetree::solver::NO_PARENT;
/// use kinetree::{Transform2, Vec2};
///
/// let parents = [NO_PARENT, 0, 1, 2, 3];
/// let mut tail = [Transform2::from_xy(1.0, 0.0); 5];
/// let reach = ChainIk2::new().apply(&parents, &mut tail, [0, 4], Vec2::new(3.0, 2.0))?;
/// assert_eq!(reach, Reach::Reached);
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("FABRIK", "CCD", "CCDIKSolver", "ChainIKConstraint", "inverse_kinematics"))]
pub struct ChainIk<D: RigSpace> {
    weight: f32,
    space: core::marker::PhantomData<D>,
}

impl<D: RigSpace> Default for ChainIk<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: RigSpace> ChainIk<D> {
    /// At full weight.
    pub const fn new() -> Self {
        Self { weight: 1.0, space: core::marker::PhantomData }
    }

    /// Moves the tip by only this fraction of the way, in angle and in distance from the root.
    /// A weight outside 0 to 1 is refused when applied, with [`RigError::InvalidWeight`].
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Poses the chain `[root, tip]`. `target` is in the space that the pose's roots are in.
    ///
    /// ```
    /// # use kinetree::{Affine3, Transform3, Vec3, solver};
    /// # use kinetree::rig::ChainIk3;
    /// # use kinetree::solver::NO_PARENT;
    /// let parents = [NO_PARENT, 0, 1, 2];
    /// let (mut spine, target) = ([Transform3::from_xyz(0.0, 1.0, 0.0); 4], Vec3::new(1.0, 3.0, 1.0));
    /// ChainIk3::new().apply(&parents, &mut spine, [0, 3], target)?;
    ///
    /// let mut worlds = [Affine3::IDENTITY; 4];
    /// solver::solve(&parents, &spine, &mut worlds)?;
    /// assert!(worlds[3].translation().abs_diff_eq(target, 1e-4));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`], [`RigError::InvalidWeight`],
    /// [`RigError::NotALimb`] unless the tip is below the root, [`RigError::ZeroLengthBone`] if no bone
    /// has a length, and [`RigError::Scene`] for a flattened joint or parent, or a broken parent array.
    pub fn apply(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        chain: [usize; 2],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(chain, None, target, &mut Pose::new(parents, pose)?)
    }

    /// Poses the nodes from `root` to `tip`. `target` is in world space.
    ///
    /// ```
    /// # use kinetree::{FixedScene3, Transform3, Vec3};
    /// # use kinetree::rig::ChainIk3;
    /// # let mut scene = FixedScene3::<4>::new();
    /// # let root = scene.insert(None, Transform3::IDENTITY)?;
    /// # let second = scene.insert(Some(root), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    /// # let third = scene.insert(Some(second), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    /// # let tip = scene.insert(Some(third), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    /// // A tail of length 3, from the origin.
    /// let fly = Vec3::new(1.0, 2.0, 0.0);
    /// assert!(ChainIk3::new().apply_to_scene(&mut scene, [root, tip], fly)?.is_reached());
    /// assert!(scene.world(tip)?.translation().abs_diff_eq(fly, 1e-4));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`apply`](Self::apply), with [`RigError::Scene`] also for a stale id or a sheared joint, and
    /// [`RigError::NotALimb`] also if a node below the root does not inherit all.
    pub fn apply_to_scene<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        chain: [NodeId; 2],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(indices(scene, chain)?, None, target, scene)
    }

    /// As [`apply`](Self::apply), with the target in the coordinates that the joint `frame` has
    /// before the call. This stays exact however far both are from the origin.
    ///
    /// # Errors
    /// As [`apply`](Self::apply).
    pub fn apply_in_frame(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        chain: [usize; 2],
        frame: usize,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(chain, Some(frame), target, &mut Pose::new(parents, pose)?)
    }

    /// As [`apply_to_scene`](Self::apply_to_scene), with the target in the coordinates that the node
    /// `frame` has before the call. This stays exact however far both are from the origin.
    ///
    /// # Errors
    /// As [`apply_to_scene`](Self::apply_to_scene).
    pub fn apply_to_scene_in_frame<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        chain: [NodeId; 2],
        frame: NodeId,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(indices(scene, chain)?, Some(indices(scene, [frame])?[0]), target, scene)
    }
}
