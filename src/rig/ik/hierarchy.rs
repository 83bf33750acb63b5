//! One view of a pose with its parent array and of a scene, for aim and IK.

use super::frame::Frame;
use crate::math::WideVec;
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::solver::NO_PARENT;
use crate::space::{Local, NodeId, SceneError};

pub(super) trait Hierarchy<D: RigSpace> {
    type Joint: Copy + PartialEq;

    fn joint_count(&self) -> usize;
    /// The joint's finite local, and its parent.
    fn link(&self, joint: Self::Joint) -> Result<(Local<D>, Option<Self::Joint>), RigError>;
    /// Cannot fail for a finite transform, on a joint that has been read.
    fn put(&mut self, joint: Self::Joint, local: D::Transform) -> Result<(), RigError>;

    /// The joint's local as a transform that can be turned, and its parent.
    fn turnable(
        &self,
        joint: Self::Joint,
    ) -> Result<(D::Transform, Option<Self::Joint>), RigError> {
        let (local, parent) = self.link(joint)?;
        Ok((local.to_transform().ok_or(SceneError::Sheared)?, parent))
    }

    /// From the coordinates of `joint`, with their origin moved to `origin`, to those of
    /// `ancestor`. `None` stands for the world.
    fn chain(
        &self,
        origin: WideVec,
        mut joint: Option<Self::Joint>,
        ancestor: Option<Self::Joint>,
    ) -> Result<Frame, RigError> {
        let mut chain = Frame::at(origin, if D::IS_PLANAR { 2 } else { 3 });
        for _ in 0..=self.joint_count() {
            if joint == ancestor {
                return Ok(chain);
            }
            let (local, parent) = self.link(joint.ok_or(RigError::NotALimb)?)?;
            (chain, joint) = (chain.under(local.widen()), parent);
        }
        Err(SceneError::Cycle.into())
    }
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

    fn put(&mut self, joint: NodeId, local: D::Transform) -> Result<(), RigError> {
        Ok(self.set_local(joint, Local::Transform(local))?)
    }
}
