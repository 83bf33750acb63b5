//! Finding the rotation that an [`Aim`] asks for.

use super::Aim;
use super::offset_ray::{angle_about, point_at_range, swing_with_offset};
use crate::math::{Angle, Quat, Vec3, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::Reach;
use crate::rig::ik::target_space::{TargetSpace, finite_vector};
use crate::rig::ik::wide_rotation::WideRotation;
use crate::rig::{RigError, RigSpace};
use crate::space::Numbers;

/// The most radians by which a limit may stop a joint short of a target that counts as reached,
/// however coarsely that target is rounded.
const LARGEST_MISS: f64 = 1e-4;

impl<D: RigSpace> Aim<D> {
    /// Works in the parent's space, since an affine map keeps a ray on its target.
    pub(super) fn solve(
        &self,
        [joint]: [usize; 1],
        frame: Option<usize>,
        target: D::Vector,
        hierarchy: &mut dyn Hierarchy<D>,
    ) -> Result<Reach, RigError> {
        RigError::check_weight(self.weight)?;
        let mut local = hierarchy.link(joint)?.rotatable()?;
        *D::parts(&mut local).1 = self.rest;
        RigError::check_finite(local.is_finite())?;
        let (position, forward, hinge) = self.at_rest(local);
        let space = TargetSpace::find(hierarchy, position, joint, frame)?;
        let eye = D::widen_transform(&local).transform_vector(finite_vector::<D>(self.offset)?);
        let target = space.locate::<D>(target)?;
        let range = target.offset.length();

        let flat = |vector: WideVec| hinge.map_or(vector, |axis| vector - axis * vector.dot(axis));
        let (forward, eye, offset) = (flat(forward), flat(eye), flat(target.offset));
        if space.is_noise(offset, range) {
            return Ok(Reach::NoDirection);
        }
        let on_ray = point_at_range(eye, forward, offset.length());
        let (axis, wanted) = match (hinge, on_ray) {
            (Some(axis), _) => (axis, angle_about(axis, on_ray.unwrap_or(forward), offset)),
            (None, Some(on_ray)) => swing_with_offset(forward, on_ray, offset),
            (None, None) => {
                let across = offset.direction_across(forward).unwrap_or(forward.any_orthonormal());
                let axis = forward.cross(across);
                (axis, Angle::atan2_f64(forward.cross(offset).dot(axis).abs(), forward.dot(offset)))
            }
        };
        let (angle, shortfall) = self.weighted(self.limited(wanted));

        let turn = WideRotation::from_quat(Quat::from_axis_angle(axis.narrow(), angle));
        hierarchy.set_local(joint, turn.applied_to::<D>(local)?)?;
        let shortfall = shortfall.to_radians_f64();
        let is_hit = shortfall.abs() <= LARGEST_MISS
            && space.is_hit(&target, axis.cross(offset) * shortfall, range);
        let is_inside = on_ray.is_some_and(|on_ray| {
            !space.is_hit(&target, offset * (on_ray.length() / offset.length() - 1.0), range)
        });
        Ok(match (is_hit, is_inside) {
            (true, false) => Reach::Reached,
            _ if self.weight < 1.0 => Reach::Partial,
            (_, true) => Reach::TooNear,
            (false, false) => Reach::Limited,
        })
    }

    /// The weight's fraction of an allowed angle, and the angle that is then left.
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

    /// The allowed angle that is nearest to `wanted`, and the angle that is left from there.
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
        // A mirror reverses the direction of a rotation.
        let hinge = self.hinge.map(|axis| unit(axis) * signs.iter().product());
        // A zero scale can flatten the forward axis away, or onto the hinge.
        let forward = (scaled.transform_vector(self.forward.widen()).try_normalize())
            .filter(|forward| hinge.is_none_or(|axis| forward.direction_across(axis).is_some()));
        (scaled.translation, forward.unwrap_or_else(|| unit(self.forward)), hinge)
    }
}
