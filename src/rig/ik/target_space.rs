//! Targets that are given in the coordinates of a joint.
//!
//! They are measured along the world's axes from that joint's origin. Only the translations below
//! the common ancestor take part, so its distance from the world's origin costs no precision.

use super::frame::Frame;
use super::hierarchy::{Hierarchy, finite_vector};
use crate::math::{WideAffine, WideVec};
use crate::rig::{RigError, RigSpace};

/// The axes in which a target is given, unless they are the world's.
#[derive(Clone, Copy)]
pub(super) struct TargetSpace(Option<WideAffine>);

impl TargetSpace {
    /// The space of `frame`, and the view from there of the space of `joint`'s local, with its
    /// origin moved to `origin`.
    pub fn find<D: RigSpace, K: Hierarchy<D>>(
        hierarchy: &K,
        origin: WideVec,
        joint: K::Joint,
        parent: Option<K::Joint>,
        frame: Option<K::Joint>,
    ) -> Result<(Self, Frame), RigError> {
        let world = hierarchy.world(origin, joint, parent)?;
        let Some(frame) = frame else { return Ok((Self(None), world)) };
        let (local, above) = hierarchy.link(frame)?;
        let local = local.widen();
        let axes = *hierarchy.world(WideVec::ZERO, frame, above)?.map() * local;
        let ancestor = common_ancestor(hierarchy, [parent, Some(frame)])?;
        let mut offset = offset_from(hierarchy, ancestor, joint, origin)?;
        if ancestor != Some(frame) {
            offset = offset - offset_from(hierarchy, ancestor, frame, local.translation)?;
        }
        Ok((Self(Some(axes)), world.seen_at(offset)))
    }

    /// A given point or direction, along the world's axes.
    pub fn read<D: RigSpace>(&self, vector: D::Vector) -> Result<WideVec, RigError> {
        let vector = finite_vector::<D>(vector)?;
        Ok(self.0.map_or(vector, |axes| axes.transform_vector(vector)))
    }
}

/// Both joints must be known to lead to a root.
fn common_ancestor<D: RigSpace, K: Hierarchy<D>>(
    hierarchy: &K,
    mut joints: [Option<K::Joint>; 2],
) -> Result<Option<K::Joint>, RigError> {
    let mut depths = [0_usize; 2];
    for (depth, mut next) in depths.iter_mut().zip(joints) {
        while let Some(joint) = next {
            (*depth, next) = (*depth + 1, hierarchy.link(joint)?.1);
        }
    }
    while joints[0] != joints[1] {
        let deeper = usize::from(depths[1] > depths[0]);
        let Some(joint) = joints[deeper] else { break };
        (depths[deeper], joints[deeper]) = (depths[deeper] - 1, hierarchy.link(joint)?.1);
    }
    Ok(joints[0])
}

/// From the origin of `ancestor` to `point` in the space of `joint`'s local, along the world's axes.
fn offset_from<D: RigSpace, K: Hierarchy<D>>(
    hierarchy: &K,
    ancestor: Option<K::Joint>,
    mut joint: K::Joint,
    mut point: WideVec,
) -> Result<WideVec, RigError> {
    let mut offset = WideVec::ZERO;
    loop {
        let parent = hierarchy.link(joint)?.1;
        if parent == ancestor || !hierarchy.inherits_all(joint) {
            let world = hierarchy.world(WideVec::ZERO, joint, parent)?;
            (offset, point) = (offset + world.map().transform_vector(point), WideVec::ZERO);
        }
        let Some(parent) = parent.filter(|_| parent != ancestor) else { return Ok(offset) };
        (joint, point) = (parent, hierarchy.link(parent)?.0.widen().transform_point(point));
    }
}
