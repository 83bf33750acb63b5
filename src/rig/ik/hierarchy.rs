//! One view of a pose with its parent array and of a scene, for aim and IK.

use crate::math::{Quat, WideAffine, WideVec};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::solver::NO_PARENT;
use crate::space::{Local, LocalChain, NodeId, SceneError};

pub(super) const ROUNDING: f64 = f32::EPSILON as f64;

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

    /// From the coordinates of `joint` to those of `ancestor`. `None` stands for the world.
    fn chain(
        &self,
        mut joint: Option<Self::Joint>,
        ancestor: Option<Self::Joint>,
    ) -> Result<Frame, RigError> {
        let mut chain = Frame::empty(if D::IS_PLANAR { 2 } else { 3 });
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

/// A joint's coordinates as seen from an ancestor, and how much rounding lies between them.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    chain: LocalChain,
    dimensions: usize,
    /// The length of all the bones laid end to end, and that without the topmost translation.
    extent: f64,
    lower_extent: f64,
}

impl Frame {
    fn empty(dimensions: usize) -> Self {
        Self { chain: LocalChain::EMPTY, dimensions, extent: 0.0, lower_extent: 0.0 }
    }

    pub fn map(&self) -> &WideAffine {
        &self.chain.map
    }

    /// The length of the longest axis. In 2D z stays at one, which says nothing of the scale.
    fn stretch(&self, map: &WideAffine) -> f64 {
        let lengths = map.axes[..self.dimensions].iter().map(|axis| axis.length());
        lengths.fold(0.0, |most, length| if length > most { length } else { most })
    }

    fn under(self, local: WideAffine) -> Self {
        let lower_extent = self.extent * self.stretch(&local);
        Self {
            chain: self.chain.under(local),
            extent: lower_extent + local.translation.length(),
            lower_extent,
            ..self
        }
    }

    /// A point of the upper coordinates, in the lower ones.
    pub fn point_below(&self, point: WideVec) -> Result<WideVec, RigError> {
        let placed = WideAffine { translation: point, ..WideAffine::IDENTITY };
        Ok(self.chain.inverse_times(&placed)?.translation)
    }

    /// A direction of the upper coordinates, in the lower ones.
    pub fn vector_below(&self, vector: WideVec) -> Result<WideVec, RigError> {
        let mut linear = *self;
        linear.chain.map.translation = WideVec::ZERO;
        linear.point_below(vector)
    }

    /// Whether `gap` is lost in the f32 rounding of world positions that are up to `reach` from
    /// the origin of the lower coordinates, in which both are given.
    pub fn is_negligible(&self, gap: WideVec, reach: f64) -> bool {
        let bones = self.lower_extent + reach * self.stretch(self.map());
        let noise = ROUNDING * (2.0 * self.map().translation.length() + 8.0 * bones);
        self.map().transform_vector(gap).length() <= noise
    }
}

/// `local` after a turn about its parent's axes.
pub(super) fn turned<D: RigSpace>(
    mut local: D::Transform,
    turn: Quat,
) -> Result<D::Transform, RigError> {
    D::rotate(&mut local, D::from_quat(turn));
    RigError::check_finite(all_finite(&[local])).map(|()| local)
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
