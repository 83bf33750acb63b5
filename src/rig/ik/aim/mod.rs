//! Look-at for one joint: its settings and entry points.

mod offset_ray;
mod solve;

use super::Reach;
use crate::math::{Angle, Vec2, Vec3};
use crate::rig::hierarchy::{Pose, indices};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// A look-at constraint in 2D.
pub type Aim2 = Aim<Dim2>;
/// A look-at constraint in 3D.
pub type Aim3 = Aim<Dim3>;

/// A look-at constraint: rotates a joint so that its forward axis points at a target, within limits.
///
/// Axes are in the joint's own coordinates, so a mirrored joint mirrors them, and their lengths do
/// not matter. Angles count from the [rest rotation](Self::with_rest) and not from the last pose, so
/// nothing builds up over time. The parents may be rotated, scaled, mirrored or sheared.
///
/// The joint's rotation is replaced, so a joint that is mounted at an angle needs that rotation as
/// its rest. [`Quat::twist_angle`](crate::Quat::twist_angle) reads a hinge's angle back, for a servo.
///
/// ```
/// use kinetree::rig::{Aim3, Reach};
/// use kinetree::{Angle, FixedScene3, Transform3, Vec3};
///
/// let mut scene = FixedScene3::<2>::new();
/// let turret = scene.insert(None, Transform3::IDENTITY)?;
/// let barrel = scene.insert(Some(turret), Transform3::from_xyz(1.0, 0.0, 0.0))?;
/// let traverse = Aim3::hinge(Vec3::X, Vec3::Y, -Angle::HALF_TURN, Angle::HALF_TURN)?;
/// let elevate = Aim3::hinge(Vec3::X, Vec3::Z, Angle::ZERO, Angle::from_degrees(20.0))?;
///
/// let plane = Vec3::new(0.0, 30.0, -40.0);
/// assert_eq!(traverse.apply_to_scene(&mut scene, turret, plane)?, Reach::Reached);
/// assert_eq!(elevate.apply_to_scene(&mut scene, barrel, plane)?, Reach::Limited);
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("LookAt", "look_at", "AimConstraint", "LookAtConstraint", "MultiAimConstraint"))]
pub struct Aim<D: RigSpace> {
    forward: Vec3,
    /// `None` for a cone.
    hinge: Option<Vec3>,
    min: Angle,
    max: Angle,
    rest: D::Rotation,
    offset: D::Vector,
    weight: f32,
}

impl Aim2 {
    /// Rotates from `min` to `max`. Limits a full turn apart never stop it.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], [`RigError::InvalidAxis`], [`RigError::InvalidLimits`].
    pub fn hinge(forward_axis: Vec2, min: Angle, max: Angle) -> Result<Self, RigError> {
        Self::checked(forward_axis.extend(0.0), Some(Vec3::Z), min, max)
    }
}

impl Aim3 {
    /// Rotates only about `hinge_axis`, from `min` to `max`, like a turret or a barrel. Limits a full
    /// turn apart never stop it.
    ///
    /// It has reached a target when it has the same bearing about the hinge, at whatever height.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], [`RigError::InvalidAxis`], [`RigError::InvalidLimits`].
    pub fn hinge(
        forward_axis: Vec3,
        hinge_axis: Vec3,
        min: Angle,
        max: Angle,
    ) -> Result<Self, RigError> {
        Self::checked(forward_axis, Some(hinge_axis), min, max)
    }

    /// Swings in any direction by at most `max`, without twisting, like an eye. A half turn never
    /// stops it.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], [`RigError::InvalidAxis`], [`RigError::InvalidLimits`].
    pub fn cone(forward_axis: Vec3, max: Angle) -> Result<Self, RigError> {
        Self::checked(forward_axis, None, Angle::ZERO, max)
    }
}

impl<D: RigSpace> Aim<D> {
    fn checked(
        forward: Vec3,
        hinge: Option<Vec3>,
        min: Angle,
        max: Angle,
    ) -> Result<Self, RigError> {
        let axes_are_finite = forward.is_finite() && hinge.is_none_or(Vec3::is_finite);
        RigError::check_finite(axes_are_finite && min.is_finite() && max.is_finite())?;
        let across = |axis: Vec3| forward.widen().direction_across(axis.widen().try_normalize()?);
        if forward == Vec3::ZERO || hinge.is_some_and(|axis| across(axis).is_none()) {
            Err(RigError::InvalidAxis)
        } else if min > max {
            Err(RigError::InvalidLimits)
        } else {
            let (rest, offset) = (D::Rotation::default(), D::Vector::default());
            Ok(Self { forward, hinge, min, max, rest, offset, weight: 1.0 })
        }
    }

    /// This aim, with its angles counted from the local rotation `rest` in place of the identity.
    /// Pass the joint's animated rotation to aim on top of a clip.
    #[must_use]
    pub const fn with_rest(self, rest: D::Rotation) -> Self {
        Self { rest, ..self }
    }

    /// Aims the ray that starts at `offset`, in the joint's own coordinates: an eye or a muzzle
    /// beside the pivot. A target nearer to the pivot than that ray comes is [`Reach::TooNear`], and
    /// the ray's nearest point rotates towards it.
    #[must_use]
    pub const fn with_offset(self, offset: D::Vector) -> Self {
        Self { offset, ..self }
    }

    /// Rotates by only this fraction of the angle from the [rest rotation](Self::with_rest).
    /// A weight outside 0 to 1 is refused when applied, with [`RigError::InvalidWeight`].
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets the rotation of `pose[joint]`. `target` is in the space that the pose's roots are in.
    ///
    /// ```
    /// # use kinetree::{Angle, Transform3, Vec3};
    /// # use kinetree::rig::{Aim3, Reach};
    /// # use kinetree::solver::NO_PARENT;
    /// let mut pose = [Transform3::IDENTITY];
    /// let eye = Aim3::cone(Vec3::Z, Angle::from_degrees(60.0))?;
    /// assert_eq!(eye.apply(&[NO_PARENT], &mut pose, 0, Vec3::new(3.0, 0.0, 4.0))?, Reach::Reached);
    /// assert!((pose[0].rotation * Vec3::Z).abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 1e-6));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`],
    /// [`RigError::InvalidWeight`], and [`RigError::Scene`] for a flattened parent or a broken parent array.
    pub fn apply(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        joint: usize,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve([joint], None, target, &mut Pose::new(parents, pose)?)
    }

    /// Sets the rotation of a node. `target` is in world space.
    ///
    /// ```
    /// # use kinetree::{Angle, FixedScene2, Transform2, Vec2};
    /// # use kinetree::rig::Aim2;
    /// let mut scene = FixedScene2::<1>::new();
    /// let gun = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// let aim = Aim2::hinge(Vec2::X, -Angle::HALF_TURN, Angle::HALF_TURN)?;
    /// aim.apply_to_scene(&mut scene, gun, Vec2::new(5.0, 9.0))?;
    /// assert!(scene.world(gun)?.transform_vector(Vec2::X).abs_diff_eq(Vec2::Y, 1e-6));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`], [`RigError::InvalidWeight`], and [`RigError::Scene`] for a stale id, a
    /// flattened parent or a sheared joint.
    pub fn apply_to_scene<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        joint: NodeId,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(indices(scene, [joint])?, None, target, scene)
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
        joint: usize,
        frame: usize,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve([joint], Some(frame), target, &mut Pose::new(parents, pose)?)
    }

    /// As [`apply_to_scene`](Self::apply_to_scene), with the target in the coordinates that the node
    /// `frame` has before the call. This stays exact however far both are from the origin.
    ///
    /// ```
    /// # use kinetree::{Angle, FixedScene3, Transform3, Vec3};
    /// # use kinetree::rig::Aim3;
    /// let mut scene = FixedScene3::<2>::new();
    /// let ship = scene.insert(None, Transform3::from_xyz(1e9, 0.0, 0.0))?;
    /// let camera = scene.insert(Some(ship), Transform3::IDENTITY)?;
    ///
    /// let hatch = Vec3::new(3.0, 0.0, 4.0); // In the ship's coordinates.
    /// Aim3::cone(Vec3::Z, Angle::HALF_TURN)?.apply_to_scene_in_frame(&mut scene, camera, ship, hatch)?;
    /// assert!(scene.world(camera)?.transform_vector(Vec3::Z).abs_diff_eq(hatch / 5.0, 1e-6));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`apply_to_scene`](Self::apply_to_scene).
    pub fn apply_to_scene_in_frame<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        joint: NodeId,
        frame: NodeId,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(indices(scene, [joint])?, Some(indices(scene, [frame])?[0]), target, scene)
    }
}
