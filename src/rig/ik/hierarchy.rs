//! One view of a pose with its parent array and of a scene, for aim and IK.

use super::frame::Frame;
use crate::math::{WideAffine, WideVec};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::solver::NO_PARENT;
use crate::space::{Inherit, Local, NodeId, SceneError};

pub(super) trait Hierarchy<D: RigSpace> {
    type Joint: Copy + PartialEq;

    fn joint_count(&self) -> usize;
    /// The joint's finite local, and its parent.
    fn link(&self, joint: Self::Joint) -> Result<(Local<D>, Option<Self::Joint>), RigError>;
    /// Cannot fail for a finite transform, on a joint that has been read.
    fn put(&mut self, joint: Self::Joint, local: D::Transform) -> Result<(), RigError>;

    /// The joint's local as a transform that can be rotated, and its parent.
    fn turnable(
        &self,
        joint: Self::Joint,
    ) -> Result<(D::Transform, Option<Self::Joint>), RigError> {
        let (local, parent) = self.link(joint)?;
        Ok((local.to_transform().ok_or(SceneError::Sheared)?, parent))
    }

    fn inherits_all(&self, _joint: Self::Joint) -> bool {
        true
    }

    /// For a joint inside a limb that does not inherit all: from the space of its local to its
    /// parent's coordinates.
    fn compensation(&self, _joint: Self::Joint) -> Result<Option<WideAffine>, RigError> {
        Ok(None)
    }

    /// From the space of `joint`'s local, with its origin moved to `origin`, to the world.
    fn world(
        &self,
        origin: WideVec,
        joint: Self::Joint,
        parent: Option<Self::Joint>,
    ) -> Result<Frame, RigError> {
        Ok(self.chain(origin, joint, parent, None)?.0)
    }

    /// As [`world`](Self::world), to the coordinates of `ancestor`. It also tells whether there is
    /// a [`compensation`](Self::compensation) on the way.
    fn chain(
        &self,
        origin: WideVec,
        mut joint: Self::Joint,
        mut parent: Option<Self::Joint>,
        ancestor: Option<Self::Joint>,
    ) -> Result<(Frame, bool), RigError> {
        let (mut chain, mut is_compensated) = (frame_at::<D>(origin), false);
        for _ in 0..=self.joint_count() {
            if let Some(compensation) = self.compensation(joint)? {
                (chain, is_compensated) = (chain.under(compensation), true);
            }
            if parent == ancestor {
                return Ok((chain, is_compensated));
            }
            joint = parent.ok_or(RigError::NotALimb)?;
            let (local, above) = self.link(joint)?;
            (chain, parent) = (chain.under(local.widen()), above);
        }
        Err(SceneError::Cycle.into())
    }
}

pub(super) fn frame_at<D: RigSpace>(origin: WideVec) -> Frame {
    Frame::at(origin, if D::IS_PLANAR { 2 } else { 3 })
}

pub(super) fn finite_vector<D: RigSpace>(vector: D::Vector) -> Result<WideVec, RigError> {
    let wide = D::widen_vector(vector);
    RigError::check_finite(wide.narrow().is_finite()).map(|()| wide)
}

pub(super) struct Pose<'a, D: RigSpace> {
    parents: &'a [u32],
    locals: &'a mut [D::Transform],
}

impl<'a, D: RigSpace> Pose<'a, D> {
    pub fn new(parents: &'a [u32], locals: &'a mut [D::Transform]) -> Result<Self, RigError> {
        RigError::check_length(parents.len(), locals.len()).map(|()| Self { parents, locals })
    }
}

impl<D: RigSpace> Hierarchy<D> for Pose<'_, D> {
    type Joint = usize;

    fn joint_count(&self) -> usize {
        self.locals.len()
    }

    fn link(&self, joint: usize) -> Result<(Local<D>, Option<usize>), RigError> {
        RigError::check_joint(joint, self.locals.len())?;
        RigError::check_finite(all_finite(&self.locals[joint..=joint]))?;
        let parent = (self.parents[joint] != NO_PARENT).then_some(self.parents[joint] as usize);
        if parent.is_some_and(|parent| parent >= self.locals.len()) {
            return Err(SceneError::ParentOutOfRange { index: joint }.into());
        }
        Ok((Local::Transform(self.locals[joint]), parent))
    }

    fn put(&mut self, joint: usize, local: D::Transform) -> Result<(), RigError> {
        self.locals[joint] = local;
        Ok(())
    }
}

impl<D: RigSpace, S: Storage> Hierarchy<D> for Scene<D, S> {
    type Joint = NodeId;

    fn joint_count(&self) -> usize {
        self.len()
    }

    fn link(&self, joint: NodeId) -> Result<(Local<D>, Option<NodeId>), RigError> {
        Ok((self.local(joint)?, self.parent(joint)?))
    }

    fn inherits_all(&self, joint: NodeId) -> bool {
        self.inherit(joint) == Ok(Inherit::All)
    }

    fn compensation(&self, joint: NodeId) -> Result<Option<WideAffine>, RigError> {
        match self.inherit(joint)? {
            Inherit::All => Ok(None),
            // No joint above can swing this bone.
            Inherit::Translation => Err(RigError::NotALimb),
            Inherit::Unscaled => {
                let parent = self.exact_parent_world(joint)?;
                Ok(Some(parent.inverse_times(&Inherit::Unscaled.wide_frame::<D>(&parent.map))?))
            }
        }
    }

    fn world(&self, origin: WideVec, joint: NodeId, _: Option<NodeId>) -> Result<Frame, RigError> {
        let (lowest, mut cut) = climb(self, origin, joint)?;
        let Some(heir) = cut else { return Ok(lowest) };
        let frame = self.exact_parent_world(heir)?.inherited::<D>(self.inherit(heir)?);
        let mut world = lowest.placed_in(&frame.map);
        while let Some(parent) = cut.map(|heir| self.parent(heir)).transpose()?.flatten() {
            let (stretch, next) = climb(self, self.local(parent)?.widen().translation, parent)?;
            let is_turned = next.is_some_and(|heir| self.inherit(heir) == Ok(Inherit::Unscaled));
            (world, cut) = (world.blurred_by(&stretch, is_turned), next);
        }
        Ok(world)
    }

    fn put(&mut self, joint: NodeId, local: D::Transform) -> Result<(), RigError> {
        Ok(self.set_local(joint, Local::Transform(local))?)
    }
}

/// Goes up from the space of `joint`'s local to the world, or else to that of the first node that
/// does not inherit all, which it names.
fn climb<D: RigSpace, S: Storage>(
    scene: &Scene<D, S>,
    origin: WideVec,
    mut joint: NodeId,
) -> Result<(Frame, Option<NodeId>), RigError> {
    let mut chain = frame_at::<D>(origin);
    while let Some(parent) = scene.parent(joint)? {
        if scene.inherit(joint)? != Inherit::All {
            return Ok((chain, Some(joint)));
        }
        (chain, joint) = (chain.under(scene.local(parent)?.widen()), parent);
    }
    Ok((chain, None))
}
