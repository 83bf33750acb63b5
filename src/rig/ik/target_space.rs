//! From the space in which a target is given to the one in which a joint rotates.
//!
//! A target in the coordinates of a joint is measured along the world's axes from that joint's
//! origin. Only the translations below the common ancestor take part, so its distance from the
//! world's origin costs no precision.

use super::ancestors::Extent;
use super::maps::{ROUNDING, stretch};
use crate::math::{WideAffine, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::{RigError, RigSpace};
use crate::space::LocalChain;

/// The fraction of a length by which the rounding of a few rotations can move its end.
const TURN_ROUNDING: f64 = 8.0 * ROUNDING;

pub(super) struct TargetSpace {
    /// The axes in which a target is given, unless they are the world's.
    axes: Option<WideAffine>,
    /// The view from here of the space of the joint's local, with its origin on the joint.
    pub joint: LocalChain,
    extent: Extent,
    /// The length of that view's longest axis.
    stretch: f64,
}

pub(super) struct Target {
    /// As it was given, along the world's axes.
    given: WideVec,
    /// From the joint, in the space of its local.
    pub offset: WideVec,
}

impl TargetSpace {
    /// The coordinates of `frame`, or else the world's, for a `joint` whose local is at `origin`.
    pub fn find<D: RigSpace>(
        hierarchy: &dyn Hierarchy<D>,
        origin: WideVec,
        joint: usize,
        frame: Option<usize>,
    ) -> Result<Self, RigError> {
        let (mut world, extent) = hierarchy.space_in_world(origin, joint)?;
        let stretch = stretch::<D>(&world.map);
        let Some(frame) = frame else {
            return Ok(Self { axes: None, joint: world, extent, stretch });
        };
        let local = hierarchy.link(frame)?.local.widen();
        let axes = hierarchy.space_in_world(WideVec::ZERO, frame)?.0.map * local;
        let parent = hierarchy.link(joint)?.parent;
        let ancestor =
            parent.map_or(Ok(None), |parent| hierarchy.common_ancestor(parent, frame))?;
        let mut offset = hierarchy.offset_from(ancestor, joint, origin)?;
        if ancestor != Some(frame) {
            offset = offset - hierarchy.offset_from(ancestor, frame, local.translation)?;
        }
        world.map.translation = offset;
        let extent = Extent { aligned: WideVec::ZERO, turned: offset.length() };
        Ok(Self { axes: Some(axes), joint: world, extent, stretch })
    }

    pub fn locate<D: RigSpace>(&self, point: D::Vector) -> Result<Target, RigError> {
        let given = self.read::<D>(point)?;
        Ok(Target { given, offset: self.joint.point_below(given)? })
    }

    /// A given direction, in the space of the joint's local.
    pub fn direction<D: RigSpace>(&self, vector: D::Vector) -> Result<WideVec, RigError> {
        self.joint.vector_below(self.read::<D>(vector)?)
    }

    /// Whether `offset` may be only the error of an f32 world position that was worked out through the
    /// nodes above, for a point up to `reach` from the joint. Both are in the space of its local.
    pub fn is_noise(&self, offset: WideVec, reach: f64) -> bool {
        let turned = TURN_ROUNDING * (0.5 * self.extent.turned + reach * self.stretch);
        let offset = self.joint.map.transform_vector(offset).abs();
        (0..3).all(|i| offset.0[i] <= turned + ROUNDING * self.extent.aligned.0[i])
    }

    /// Whether missing `target` by `gap` is within the rounding of the target itself, and of the
    /// rotations of bones `length` long. Both are in the space of the joint's local.
    ///
    /// Each coordinate has its own rounding: being far along x excuses no miss along y.
    pub fn is_hit(&self, target: &Target, gap: WideVec, length: f64) -> bool {
        let (slack, miss) = (TURN_ROUNDING * length, gap.length());
        if miss <= slack {
            return true;
        }
        let rounding = target.given.abs() * (0.5 * ROUNDING);
        let excused = |i: usize| {
            let step = self.joint.vector_below(WideVec::AXES[i] * rounding.0[i]);
            step.map_or(0.0, |step| step.dot(gap).abs() / miss)
        };
        let miss_above = self.joint.map.transform_vector(gap).length();
        miss_above <= rounding.length() + slack * self.stretch
            && miss <= slack + (0..3).map(excused).sum::<f64>()
    }

    /// A given point or direction, along the world's axes.
    fn read<D: RigSpace>(&self, vector: D::Vector) -> Result<WideVec, RigError> {
        let vector = finite_vector::<D>(vector)?;
        Ok(self.axes.map_or(vector, |axes| axes.transform_vector(vector)))
    }
}

pub(super) fn finite_vector<D: RigSpace>(vector: D::Vector) -> Result<WideVec, RigError> {
    let wide = D::widen_vector(vector);
    RigError::check_finite(wide.narrow().is_finite()).map(|()| wide)
}
