//! Turning one joint to face a point.

use super::Reach;
use super::hierarchy::{Hierarchy, Pose, finite_vector};
use super::sight::{angle_about, sight, swing_with_offset};
use super::target_space::TargetSpace;
use super::turn::Turn;
use crate::math::{Angle, Quat, Vec2, Vec3, WideVec};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// Aim in 2D.
pub type Aim2 = Aim<Dim2>;
/// Aim in 3D.
pub type Aim3 = Aim<Dim3>;

/// The most radians by which a limit may stop a joint short of a target that counts as reached,
/// however coarsely that target is rounded.
const LARGEST_MISS: f64 = 1e-4;

/// Turns a joint so that its own forward axis points at a target, within limits.
///
/// Axes are in the joint's own coordinates, so a mirrored joint mirrors them, and their lengths do
/// not matter. Angles count from the [rest rotation](Self::with_rest) and not from the last pose, so
/// nothing builds up over time. The parents may be turned, scaled, mirrored or sheared.
///
/// The joint's rotation is replaced, so a joint that is mounted at an angle needs that rotation as
/// its rest. [`Quat::twist_angle`] reads a hinge's angle back, for a servo.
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
    /// Turns from `min` to `max`. Limits a full turn apart never stop it.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], [`RigError::InvalidAxis`], [`RigError::InvalidLimits`].
    pub fn hinge(forward_axis: Vec2, min: Angle, max: Angle) -> Result<Self, RigError> {
        Self::checked(forward_axis.extend(0.0), Some(Vec3::Z), min, max)
    }
}

impl Aim3 {
    /// Turns only about `hinge_axis`, from `min` to `max`, like a turret or a barrel. Limits a full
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
            let (rest, offset) = (D::Rotation::default(), D::narrow_vector(WideVec::ZERO));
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
    /// the ray's nearest point turns towards it.
    #[must_use]
    pub const fn with_offset(self, offset: D::Vector) -> Self {
        Self { offset, ..self }
    }

    /// Turns by only this fraction of the angle from the [rest rotation](Self::with_rest).
    /// A weight outside 0 to 1 is refused when applied, with [`RigError::InvalidWeight`].
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The local rotation from which its angles count.
    pub const fn rest(&self) -> D::Rotation {
        self.rest
    }

    /// The least and the greatest angle. A cone's least is zero.
    pub const fn limits(&self) -> (Angle, Angle) {
        (self.min, self.max)
    }

    /// Sets the rotation of `pose[joint]`. `target` is in the space that the pose's roots are in.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`], and
    /// [`RigError::Scene`] for a flattened parent or a broken parent array.
    pub fn apply(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        joint: usize,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(&mut Pose::new(parents, pose)?, joint, None, target)
    }

    /// Sets the rotation of a node. `target` is in world space.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], and [`RigError::Scene`] for a stale id, a flattened parent or a
    /// sheared joint.
    pub fn apply_to_scene<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        joint: NodeId,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(scene, joint, None, target)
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
        self.solve(&mut Pose::new(parents, pose)?, joint, Some(frame), target)
    }

    /// As [`apply_to_scene`](Self::apply_to_scene), with the target in the coordinates that the node
    /// `frame` has before the call. This stays exact however far both are from the origin.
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
        self.solve(scene, joint, Some(frame), target)
    }

    /// Works in the parent's space, since an affine map keeps a ray on its target.
    fn solve<K: Hierarchy<D>>(
        &self,
        hierarchy: &mut K,
        joint: K::Joint,
        frame: Option<K::Joint>,
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        RigError::check_weight(self.weight)?;
        let (mut local, parent) = hierarchy.turnable(joint)?;
        *D::parts(&mut local).1 = self.rest;
        RigError::check_finite(all_finite(&[local]))?;
        let (position, forward, hinge) = self.at_rest(local);
        let (space, world) = TargetSpace::find(hierarchy, position, joint, parent, frame)?;
        let target = space.read::<D>(target)?;
        let eye = D::widen_transform(&local).transform_vector(finite_vector::<D>(self.offset)?);
        let offset = world.point_below(target)?;
        let range = offset.length();

        let flat = |vector: WideVec| hinge.map_or(vector, |axis| vector - axis * vector.dot(axis));
        let (forward, eye, offset) = (flat(forward), flat(eye), flat(offset));
        if world.is_noise(offset, range) {
            return Ok(Reach::NoDirection);
        }
        let sight = sight(eye, forward, offset.length());
        let (axis, wanted) = match (hinge, sight) {
            (Some(axis), _) => (axis, angle_about(axis, sight.unwrap_or(forward), offset)),
            (None, Some(sight)) => swing_with_offset(forward, sight, offset),
            (None, None) => {
                let across = offset.direction_across(forward).unwrap_or(forward.any_orthonormal());
                let axis = forward.cross(across);
                (axis, Angle::atan2_f64(forward.cross(offset).dot(axis).abs(), forward.dot(offset)))
            }
        };
        let (angle, shortfall) = self.weighted(self.limited(wanted));

        let turn = Turn::from_quat(Quat::from_axis_angle(axis.narrow(), angle));
        hierarchy.put(joint, turn.applied_to::<D>(local)?)?;
        let shortfall = shortfall.to_radians_f64();
        let is_hit = shortfall.abs() <= LARGEST_MISS
            && world.is_hit(target, axis.cross(offset) * shortfall, range);
        let is_inside = sight.is_some_and(|sight| {
            !world.is_hit(target, offset * (sight.length() / offset.length() - 1.0), range)
        });
        Ok(match (is_hit, is_inside) {
            (true, false) => Reach::Reached,
            _ if self.weight < 1.0 => Reach::Partial,
            (_, true) => Reach::TooNear,
            (false, false) => Reach::Limited,
        })
    }

    /// The weight's fraction of an allowed angle, and the turn that is then left.
    fn weighted(&self, (mut angle, shortfall): (Angle, Angle)) -> (Angle, Angle) {
        if self.weight == 1.0 {
            return (angle, shortfall);
        }
        // The way from the rest must not cross the angles that the limits forbid.
        let width = self.max - self.min;
        if width < Angle::FULL_TURN && self.min.wrapped() + width >= Angle::FULL_TURN {
            angle -= Angle::FULL_TURN;
        }
        let part = angle * self.weight;
        (part, (shortfall + (angle - part)).wrapped())
    }

    /// The allowed angle that is nearest to `wanted`, and the turn that is left from there.
    fn limited(&self, wanted: Angle) -> (Angle, Angle) {
        let width = self.max - self.min;
        if width >= Angle::FULL_TURN {
            return (wanted, Angle::ZERO);
        }
        // Whole turns come off first: next to a huge limit, `wanted` would be rounded away.
        let min = self.min.wrapped();
        // Within half a turn of the middle of the range, clamping finds the nearer limit.
        let middle = if self.hinge.is_some() { min + width * 0.5 } else { Angle::ZERO };
        let wanted = middle + (wanted - middle).wrapped();
        let angle = wanted.clamp(min, min + width);
        (angle, wanted - angle)
    }

    /// The joint's position, and its unit forward and hinge axes, in the parent's space.
    fn at_rest(&self, mut local: D::Transform) -> (WideVec, WideVec, Option<WideVec>) {
        let scaled = D::widen_transform(&local);
        let scale = D::parts(&mut local).2;
        let signs = D::widen_vector(*scale).0.map(|factor| if factor < 0.0 { -1.0 } else { 1.0 });
        *scale = D::narrow_vector(WideVec(signs));
        let mirrored = D::widen_transform(&local);
        let unit =
            |axis: Vec3| mirrored.transform_vector(axis.widen() * (1.0 / axis.wide_length()));
        // A mirror reverses the sense of a turn.
        let hinge = self.hinge.map(|axis| unit(axis) * signs.iter().product());
        // A zero scale can flatten the forward axis away, or onto the hinge.
        let forward = (scaled.transform_vector(self.forward.widen()).try_normalize())
            .filter(|forward| hinge.is_none_or(|axis| forward.direction_across(axis).is_some()));
        (scaled.translation, forward.unwrap_or_else(|| unit(self.forward)), hinge)
    }
}
