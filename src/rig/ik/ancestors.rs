//! Walks from a joint up through its ancestors.

use super::joint_space::JointSpace;
use crate::math::WideVec;
use crate::rig::hierarchy::Hierarchy;
use crate::rig::{RigError, RigSpace};
use crate::space::{Inherit, SceneError};

impl<D: RigSpace> dyn Hierarchy<D> + '_ {
    /// From the space of `joint`'s local, with its origin moved to `origin`, to the world.
    pub(super) fn space_in_world(
        &self,
        origin: WideVec,
        joint: usize,
    ) -> Result<JointSpace, RigError> {
        let (lowest, mut cut) = self.climb(origin, joint)?;
        let Some((partial, inherit)) = cut else { return Ok(lowest) };
        let mut world =
            lowest.placed_in(&self.exact_parent_world(partial)?.inherited::<D>(inherit).map);
        while let Some((partial, _)) = cut {
            let Some(parent) = self.link(partial)?.parent else { break };
            let (stretch, next) =
                self.climb(self.link(parent)?.local.widen().translation, parent)?;
            let is_turned = matches!(next, Some((_, Inherit::Unscaled)));
            (world, cut) = (world.blurred_by(&stretch, is_turned), next);
        }
        Ok(world)
    }

    /// Goes up from the space of `joint`'s local to the world, or else to that of the first node that
    /// does not inherit all, which it names.
    fn climb(
        &self,
        origin: WideVec,
        mut joint: usize,
    ) -> Result<(JointSpace, Option<(usize, Inherit)>), RigError> {
        let (mut space, mut link) = (JointSpace::at::<D>(origin), self.link(joint)?);
        for _ in 0..self.joint_count() {
            let Some(parent) = link.parent else { return Ok((space, None)) };
            if link.inherit != Inherit::All {
                return Ok((space, Some((joint, link.inherit))));
            }
            (joint, link) = (parent, self.link(parent)?);
            space = space.under(link.local.widen());
        }
        Err(SceneError::Cycle.into())
    }

    /// As [`space_in_world`](Self::space_in_world), to the coordinates of `ancestor`. It also tells
    /// whether a joint on the way is unscaled.
    pub(super) fn space_in(
        &self,
        ancestor: usize,
        origin: WideVec,
        mut joint: usize,
    ) -> Result<(JointSpace, bool), RigError> {
        let (mut space, mut link, mut is_unscaled) =
            (JointSpace::at::<D>(origin), self.link(joint)?, false);
        for _ in 0..self.joint_count() {
            match link.inherit {
                Inherit::All => {}
                // No joint above can swing this bone.
                Inherit::Translation => return Err(RigError::NotALimb),
                // From the space of its local to its parent's coordinates.
                Inherit::Unscaled => {
                    let parent = self.exact_parent_world(joint)?;
                    let unscaling =
                        parent.inverse_times(&parent.inherited::<D>(link.inherit).map)?;
                    (space, is_unscaled) = (space.under(unscaling), true);
                }
            }
            joint = link.parent.ok_or(RigError::NotALimb)?;
            if joint == ancestor {
                return Ok((space, is_unscaled));
            }
            link = self.link(joint)?;
            space = space.under(link.local.widen());
        }
        Err(SceneError::Cycle.into())
    }

    /// From the origin of `ancestor` to `point` in the space of `joint`'s local, along the world's axes.
    pub(super) fn offset_from(
        &self,
        ancestor: Option<usize>,
        mut joint: usize,
        mut point: WideVec,
    ) -> Result<WideVec, RigError> {
        let (mut offset, mut link) = (WideVec::ZERO, self.link(joint)?);
        loop {
            if link.parent == ancestor || link.inherit != Inherit::All {
                let world = self.space_in_world(WideVec::ZERO, joint)?;
                (offset, point) = (offset + world.map().transform_vector(point), WideVec::ZERO);
            }
            let Some(parent) = link.parent.filter(|_| link.parent != ancestor) else {
                return Ok(offset);
            };
            (joint, link) = (parent, self.link(parent)?);
            point = link.local.widen().transform_point(point);
        }
    }
}
