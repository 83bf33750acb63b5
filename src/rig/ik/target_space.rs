//! From the space in which a target is given to the one in which a joint rotates.
//!
//! A target in the coordinates of a joint is measured along the world's axes from that joint's
//! origin. Only the translations below the common ancestor take part, so its distance from the
//! world's origin costs no precision.

use super::joint_space::JointSpace;
use crate::math::{WideAffine, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::{RigError, RigSpace};

pub(super) struct TargetSpace {
    /// The axes in which a target is given, unless they are the world's.
    axes: Option<WideAffine>,
    /// The view from here of the space of the joint's local, with its origin on the joint.
    pub joint: JointSpace,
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
        let world = hierarchy.space_in_world(origin, joint)?;
        let Some(frame) = frame else { return Ok(Self { axes: None, joint: world }) };
        let local = hierarchy.link(frame)?.local.widen();
        let axes = *hierarchy.space_in_world(WideVec::ZERO, frame)?.map() * local;
        let parent = hierarchy.link(joint)?.parent;
        let ancestor =
            parent.map_or(Ok(None), |parent| hierarchy.common_ancestor(parent, frame))?;
        let mut offset = hierarchy.offset_from(ancestor, joint, origin)?;
        if ancestor != Some(frame) {
            offset = offset - hierarchy.offset_from(ancestor, frame, local.translation)?;
        }
        Ok(Self { axes: Some(axes), joint: world.seen_at(offset) })
    }

    pub fn locate<D: RigSpace>(&self, point: D::Vector) -> Result<Target, RigError> {
        let given = self.read::<D>(point)?;
        Ok(Target { given, offset: self.joint.point_below(given)? })
    }

    /// A given direction, in the space of the joint's local.
    pub fn direction<D: RigSpace>(&self, vector: D::Vector) -> Result<WideVec, RigError> {
        self.joint.vector_below(self.read::<D>(vector)?)
    }

    /// See [`JointSpace::is_hit`].
    pub fn is_hit(&self, target: &Target, gap: WideVec, length: f64) -> bool {
        self.joint.is_hit(target.given, gap, length)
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
