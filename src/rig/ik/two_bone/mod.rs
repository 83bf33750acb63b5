//! Two-bone inverse kinematics: its settings and entry points.

mod bend;
mod hinge_rounding;
mod limb;
mod solve;

use super::Reach;
use crate::math::{Vec2, Vec3};
use crate::rig::hierarchy::{Pose, indices};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// Two-bone IK in 2D.
pub type TwoBoneIk2 = TwoBoneIk<Dim2>;
/// Two-bone IK in 3D.
pub type TwoBoneIk3 = TwoBoneIk<Dim3>;

/// Inverse kinematics for an arm or a leg: puts its tip on a target, with the elbow towards a pole.
///
/// A limb is three joints, each somewhere below the one before, so twist bones may lie between
/// them. Only two rotations change: bones never stretch. The parents may be rotated, scaled,
/// mirrored or sheared. The tip rotates with the lower bone: to keep a hand or a foot level, set its
/// world rotation afterwards, [in a scene](Scene::set_world_rotation) or [in a pose](crate::rig::set_world_rotation).
///
/// A pole that is zero or in line with the target is ignored, and the limb keeps its side.
///
/// ```
/// use kinetree::rig::{Reach, TwoBoneIk3};
/// use kinetree::{FixedScene3, Transform3, Vec3};
///
/// let mut scene = FixedScene3::<3>::new();
/// let hip = scene.insert(None, Transform3::from_xyz(0.0, 10.0, 0.0))?;
/// let knee = scene.insert(Some(hip), Transform3::from_xyz(0.0, -5.0, 0.0))?;
/// let foot = scene.insert(Some(knee), Transform3::from_xyz(0.0, -5.0, 0.0))?;
///
/// let leg = TwoBoneIk3::from_pole_vector(Vec3::Z);
/// let step = Vec3::new(0.0, 2.0, 0.0);
/// assert_eq!(leg.apply_to_scene(&mut scene, [hip, knee, foot], step)?, Reach::Reached);
/// assert!(scene.world(knee)?.translation().abs_diff_eq(Vec3::new(0.0, 6.0, 3.0), 1e-5));
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("TwoBoneIKConstraint", "SetIKPosition", "inverse_kinematics"))]
pub struct TwoBoneIk<D: RigSpace> {
    pole: D::Vector,
    pole_is_point: bool,
    bend_axis: Option<Vec3>,
    softness: f32,
    weight: f32,
}

impl TwoBoneIk2 {
    /// Has no pole: the elbow always folds from x towards y of its parent's coordinates, so a mirrored
    /// limb mirrors it.
    #[doc(alias = "bend_direction")]
    pub const COUNTERCLOCKWISE: Self =
        Self { bend_axis: Some(Vec3::Z), ..Self::from_pole_vector(Vec2::ZERO) };

    /// As [`COUNTERCLOCKWISE`](Self::COUNTERCLOCKWISE), to the other side.
    pub const CLOCKWISE: Self =
        Self { bend_axis: Some(Vec3::new(0.0, 0.0, -1.0)), ..Self::COUNTERCLOCKWISE };
}

impl TwoBoneIk3 {
    /// Makes the elbow a hinge, which folds by a positive rotation about `axis`, in the coordinates of
    /// the elbow's parent. Without this a bent limb keeps the hinge that it has, and a straight one
    /// takes whichever needs no twist at the shoulder. So that its pose still shows the hinge, a
    /// bent limb then stops up to 0.015° short of straight or folded.
    #[must_use]
    pub const fn with_bend_axis(self, axis: Vec3) -> Self {
        Self { bend_axis: Some(axis), ..self }
    }
}

impl<D: RigSpace> TwoBoneIk<D> {
    /// The elbow points in the direction `pole`, in the target's space. Its length does not matter.
    pub const fn from_pole_vector(pole: D::Vector) -> Self {
        Self { pole, pole_is_point: false, bend_axis: None, softness: 0.0, weight: 1.0 }
    }

    /// The elbow points towards the point `pole`, in the target's space.
    #[doc(alias("hint", "SetIKHintPosition"))]
    pub const fn from_pole_point(pole: D::Vector) -> Self {
        Self { pole, pole_is_point: true, bend_axis: None, softness: 0.0, weight: 1.0 }
    }

    /// Eases into full stretch, so that the elbow does not snap straight. The tip starts to lag
    /// behind its target `distance` short of the straight length, in the units of the shoulder's
    /// parent. A negative one is refused when applied, with [`RigError::InvalidWeight`].
    #[doc(alias = "soften")]
    #[must_use]
    pub const fn with_softness(self, distance: f32) -> Self {
        Self { softness: distance, ..self }
    }

    /// Rotates each joint by only this fraction of the way from the rotation that it has.
    /// A weight outside 0 to 1 is refused when applied, with [`RigError::InvalidWeight`].
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Poses the limb `[shoulder, elbow, tip]`. `target` is in the space that the pose's roots are in.
    ///
    /// ```
    /// # use kinetree::{Transform2, Vec2};
    /// # use kinetree::rig::{Reach, TwoBoneIk2};
    /// # use kinetree::solver::NO_PARENT;
    /// // Bones of 3 and 4 make a right angle to reach a target at a distance of 5.
    /// let mut arm = [0.0, 3.0, 4.0].map(|x| Transform2::from_xy(x, 0.0));
    /// let target = Vec2::new(3.0, 4.0);
    /// let reach = TwoBoneIk2::COUNTERCLOCKWISE.apply(&[NO_PARENT, 0, 1], &mut arm, [0, 1, 2], target)?;
    /// assert_eq!(reach, Reach::Reached);
    /// assert!((arm[1].rotation * Vec2::X).abs_diff_eq(Vec2::Y, 1e-5));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`],
    /// [`RigError::NotALimb`], [`RigError::ZeroLengthBone`], [`RigError::InvalidAxis`],
    /// [`RigError::InvalidWeight`], and [`RigError::Scene`] for a flattened parent or a broken parent array.
    pub fn apply(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        limb: [usize; 3],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(limb, None, target, &mut Pose::new(parents, pose)?)
    }

    /// Poses the nodes `[shoulder, elbow, tip]`. `target` is in world space.
    ///
    /// ```
    /// # use kinetree::{FixedScene3, Transform3, Vec3};
    /// # use kinetree::rig::{Reach, TwoBoneIk3};
    /// # let mut scene = FixedScene3::<4>::new();
    /// # let shoulder = scene.insert(None, Transform3::IDENTITY)?;
    /// # let elbow = scene.insert(Some(shoulder), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    /// # let hand = scene.insert(Some(elbow), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    /// // An arm of length 2 stretches towards a target that it cannot reach.
    /// let arm = TwoBoneIk3::from_pole_vector(Vec3::Z);
    /// let reach = arm.apply_to_scene(&mut scene, [shoulder, elbow, hand], Vec3::Y * 9.0)?;
    /// assert_eq!(reach, Reach::TooFar);
    /// assert!(scene.world(hand)?.translation().abs_diff_eq(Vec3::Y * 2.0, 1e-5));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`apply`](Self::apply), with [`RigError::Scene`] also for a stale id, or a sheared
    /// shoulder or elbow. [`RigError::NotALimb`] also if a node below the shoulder inherits only
    /// translation, or is unscaled below a joint that rotates in an unevenly scaled space.
    pub fn apply_to_scene<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        limb: [NodeId; 3],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(indices(scene, limb)?, None, target, scene)
    }

    /// As [`apply`](Self::apply), with target and pole in the coordinates that the joint `frame` has
    /// before the call. This stays exact however far both are from the origin.
    ///
    /// # Errors
    /// As [`apply`](Self::apply).
    pub fn apply_in_frame(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        limb: [usize; 3],
        frame: usize,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(limb, Some(frame), target, &mut Pose::new(parents, pose)?)
    }

    /// As [`apply_to_scene`](Self::apply_to_scene), with target and pole in the coordinates that the node
    /// `frame` has before the call. This stays exact however far both are from the origin.
    ///
    /// # Errors
    /// As [`apply_to_scene`](Self::apply_to_scene).
    pub fn apply_to_scene_in_frame<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        limb: [NodeId; 3],
        frame: NodeId,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(indices(scene, limb)?, Some(indices(scene, [frame])?[0]), target, scene)
    }
}
