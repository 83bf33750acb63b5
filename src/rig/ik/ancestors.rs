//! Walks from a joint up through its ancestors.

use super::maps::{linear, stretch};
use crate::math::{WideAffine, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::{RigError, RigSpace};
use crate::space::{Inherit, LocalChain, SceneError};

/// The magnitudes of the translations on a walk, which tell how much rounding lies between its ends.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// Those that no parent rotates, whose rounding stays on its axis.
    pub aligned: WideVec,
    /// The others, laid end to end.
    pub turned: f64,
}

impl Extent {
    /// As seen from one node higher.
    fn under<D: RigSpace>(self, local: &WideAffine) -> Self {
        let is_aligned = (0..3).all(|i| (1..3).all(|j| local.axes[i].0[(i + j) % 3] == 0.0));
        let (aligned, turned) = if is_aligned {
            (local.transform_vector(self.aligned).abs(), self.turned)
        } else {
            (WideVec::ZERO, self.turned + self.aligned.length())
        };
        Self { aligned: aligned + local.translation.abs(), turned: turned * stretch::<D>(local) }
    }
}

/// A node that does not inherit all.
type Cut = (usize, Inherit);

impl<D: RigSpace> dyn Hierarchy<D> + '_ {
    /// From the space of `joint`'s local, with its origin moved to `origin`, to the world.
    pub(super) fn space_in_world(
        &self,
        origin: WideVec,
        joint: usize,
    ) -> Result<(LocalChain, Extent), RigError> {
        let (space, extent, mut cut) = self.climb(origin, joint)?;
        let Some((partial, inherit)) = cut else { return Ok((space, extent)) };
        let frame = self.exact_parent_world(partial)?.inherited::<D>(inherit).map;
        // The frame is rigid. The rounding of its translation is that of the stretches that place it.
        let mut extent = extent.under::<D>(&linear(frame));
        while let Some((partial, _)) = cut {
            let Some(parent) = self.link(partial)?.parent else { break };
            let above;
            (_, above, cut) = self.climb(self.link(parent)?.local.widen().translation, parent)?;
            extent.turned += above.turned;
            // Below an unscaled node, a stretch is rotated on the way to the world.
            if matches!(cut, Some((_, Inherit::Unscaled))) {
                extent.turned += above.aligned.length();
            } else {
                extent.aligned = extent.aligned + above.aligned;
            }
        }
        Ok((space.under(frame), extent))
    }

    /// Goes up from the space of `joint`'s local to the world, or else to that of the first cut.
    fn climb(
        &self,
        origin: WideVec,
        mut joint: usize,
    ) -> Result<(LocalChain, Extent, Option<Cut>), RigError> {
        let (mut space, mut link) = (LocalChain::at(origin), self.link(joint)?);
        let mut extent = Extent { aligned: origin.abs(), turned: 0.0 };
        for _ in 0..self.joint_count() {
            let Some(parent) = link.parent else { return Ok((space, extent, None)) };
            if link.inherit != Inherit::All {
                return Ok((space, extent, Some((joint, link.inherit))));
            }
            (joint, link) = (parent, self.link(parent)?);
            let local = link.local.widen();
            (space, extent) = (space.under(local), extent.under::<D>(&local));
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
    ) -> Result<(LocalChain, bool), RigError> {
        let (mut space, mut link, mut is_unscaled) =
            (LocalChain::at(origin), self.link(joint)?, false);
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
                let (world, _) = self.space_in_world(WideVec::ZERO, joint)?;
                (offset, point) = (offset + world.map.transform_vector(point), WideVec::ZERO);
            }
            let Some(parent) = link.parent.filter(|_| link.parent != ancestor) else {
                return Ok(offset);
            };
            (joint, link) = (parent, self.link(parent)?);
            point = link.local.widen().transform_point(point);
        }
    }
}
