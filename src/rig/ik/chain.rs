//! Inverse kinematics over any number of joints.

use super::Reach;
use super::chain_search::approach;
use super::hierarchy::{Hierarchy, Pose};
use super::spine::{Shape, Spine, any_side};
use super::target_space::TargetSpace;
use crate::math::{Angle, Quat, WideVec};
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
        self.solve(&mut Pose::new(parents, pose)?, chain, None, target)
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
        self.solve(scene, chain, None, target)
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
        self.solve(&mut Pose::new(parents, pose)?, chain, Some(frame), target)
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
        self.solve(scene, chain, Some(frame), target)
    }

    fn solve<K: Hierarchy<D>>(
        &self,
        hierarchy: &mut K,
        [root, tip]: [K::Joint; 2],
        frame: Option<K::Joint>,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        RigError::check_weight(self.weight)?;
        let (local, parent) = hierarchy.link(root)?;
        let (space, world) =
            TargetSpace::find(hierarchy, local.widen().translation, root, parent, frame)?;
        let target = space.read::<D>(target)?;
        let offset = world.point_below(target)?;
        let mut spine = Spine::new(hierarchy, root, tip)?;
        let mut shape = spine.shape()?;

        let mut miss = Reach::Partial;
        if self.weight > 0.0 {
            // The pose may have changed by now, so a search that overflows only stops.
            let goal = self.goal(&shape, offset);
            let found = approach(&mut spine, &mut shape, goal);
            miss = found.ok().filter(|_| self.weight == 1.0).unwrap_or(miss);
        }
        let is_hit = world.is_hit(target, spine.tip() - offset, shape.length);
        Ok(if is_hit { Reach::Reached } else { miss })
    }

    /// Where the weight sends the tip. It goes round the root, as a straight line would fold the chain.
    fn goal(&self, shape: &Shape, target: WideVec) -> WideVec {
        if self.weight == 1.0 {
            return target;
        }
        let (weight, start, range) = (f64::from(self.weight), shape.tip.length(), target.length());
        let end = if shape.is_even && range > shape.length { shape.length } else { range };
        let Some((from, to)) = shape.tip.try_normalize().zip(target.try_normalize()) else {
            return shape.tip * (1.0 - weight)
                + target.try_normalize().unwrap_or(target) * (end * weight);
        };
        let side = to.direction_across(from).unwrap_or_else(|| any_side::<D>(from));
        let angle = Angle::atan2_f64(to.dot(side), to.dot(from)) * self.weight;
        let heading = Quat::from_axis_angle(from.cross(side).narrow(), angle).rotate_wide(from);
        heading * (start + (end - start) * weight)
    }
}
