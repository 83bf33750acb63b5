//! One view of a pose with its parent array and of a scene. A joint is an index into either.

use core::marker::PhantomData;
use core::ops::Deref;

use super::RigError;
use crate::scene::{Links, ParentFrame, Scene, Storage};
use crate::solver::NO_PARENT;
use crate::space::{Inherit, Local, LocalChain, NodeId, Numbers, SceneError, Space, to_index};

/// How a joint hangs from its parent. The local is finite.
pub(super) struct Link<D: Space> {
    pub local: Local<D>,
    pub parent: Option<usize>,
    pub inherit: Inherit,
}

impl<D: Space> Link<D> {
    /// The local as a transform that can be rotated.
    pub fn rotatable(&self) -> Result<D::Transform, RigError> {
        Ok(self.local.to_transform().ok_or(SceneError::Sheared)?)
    }
}

pub(super) trait Hierarchy<D: Space> {
    fn joint_count(&self) -> usize;
    fn link(&self, joint: usize) -> Result<Link<D>, RigError>;
    fn exact_parent_world(&self, joint: usize) -> Result<LocalChain<D::WideNumber>, RigError>;
    /// Both joints must be known to lead to a root.
    fn common_ancestor(&self, a: usize, b: usize) -> Result<Option<usize>, RigError>;
    /// Cannot fail for a finite transform, on a joint that has been read.
    fn set_local(&mut self, joint: usize, local: D::Transform) -> Result<(), RigError>;
}

/// `L` is a shared or a mutable slice of locals.
pub(super) struct Pose<'a, D, L> {
    parents: &'a [u32],
    locals: L,
    space: PhantomData<D>,
}

impl<'a, D: Space, L: Deref<Target = [D::Transform]>> Pose<'a, D, L> {
    pub fn new(parents: &'a [u32], locals: L) -> Result<Self, RigError> {
        RigError::check_length(parents.len(), locals.len())?;
        Ok(Self { parents, locals, space: PhantomData })
    }

    pub fn link(&self, joint: usize) -> Result<Link<D>, RigError> {
        RigError::check_joint(joint, self.locals.len())?;
        RigError::check_finite(self.locals[joint].is_finite())?;
        let parent = (self.parents[joint] != NO_PARENT).then(|| to_index(self.parents[joint]));
        if parent.is_some_and(|parent| parent >= self.locals.len()) {
            return Err(SceneError::ParentOutOfRange { index: joint }.into());
        }
        Ok(Link { local: Local::Transform(self.locals[joint]), parent, inherit: Inherit::All })
    }

    /// Visits the locals above `joint`, from its parent's up, and counts them.
    fn ascend(&self, joint: usize, mut visit: impl FnMut(Local<D>)) -> Result<u32, RigError> {
        let mut link = self.link(joint)?;
        for (count, _) in (0..NO_PARENT).zip(self.parents) {
            let Some(parent) = link.parent else { return Ok(count) };
            link = self.link(parent)?;
            visit(link.local);
        }
        Err(SceneError::Cycle.into())
    }

    pub fn parent_frame(&self, joint: usize) -> Result<ParentFrame<D>, RigError> {
        let mut frame = ParentFrame::WORLD;
        self.ascend(joint, |local| frame.reach_up(local)).map(|_| frame)
    }

    /// Multiplies down from the root, in the solver's order.
    pub fn parent_world(&self, joint: usize) -> Result<D::Affine, RigError> {
        let (count, mut world) = (self.ascend(joint, drop)?, *D::IDENTITY);
        Links::upwards(self.parents).descend(self.parents[joint], count, |above| {
            world = world * D::Affine::from(self.locals[to_index(above)]);
        });
        Ok(world)
    }
}

impl<D: Space> Hierarchy<D> for Pose<'_, D, &mut [D::Transform]> {
    fn joint_count(&self) -> usize {
        self.locals.len()
    }

    fn link(&self, joint: usize) -> Result<Link<D>, RigError> {
        self.link(joint)
    }

    fn exact_parent_world(&self, joint: usize) -> Result<LocalChain<D::WideNumber>, RigError> {
        Ok(self.parent_frame(joint)?.exact)
    }

    fn common_ancestor(&self, a: usize, b: usize) -> Result<Option<usize>, RigError> {
        let ancestor = Links::upwards(self.parents).common_ancestor(a as u32, b as u32);
        Ok((ancestor != NO_PARENT).then(|| to_index(ancestor)))
    }

    fn set_local(&mut self, joint: usize, local: D::Transform) -> Result<(), RigError> {
        RigError::check_finite(local.is_finite()).map(|()| self.locals[joint] = local)
    }
}

/// A rig has its own name for a value that is not finite.
pub(super) fn refusal(error: SceneError) -> RigError {
    if error == SceneError::NonFinite { RigError::NonFinite } else { error.into() }
}

/// The joints that these nodes are, unless one is stale.
pub(super) fn indices<D: Space, S: Storage, const N: usize>(
    scene: &Scene<D, S>,
    nodes: [NodeId; N],
) -> Result<[usize; N], RigError> {
    match nodes.into_iter().find(|&node| !scene.contains(node)) {
        Some(stale) => Err(SceneError::StaleId(stale).into()),
        None => Ok(nodes.map(NodeId::index)),
    }
}

fn node<D: Space, S: Storage>(scene: &Scene<D, S>, joint: usize) -> Result<NodeId, RigError> {
    scene.id_at(joint).ok_or(RigError::JointOutOfRange { joint, count: scene.len() })
}

impl<D: Space, S: Storage> Hierarchy<D> for Scene<D, S> {
    fn joint_count(&self) -> usize {
        self.len()
    }

    fn link(&self, joint: usize) -> Result<Link<D>, RigError> {
        let id = node(self, joint)?;
        let parent = self.parent(id)?.map(NodeId::index);
        Ok(Link { local: self.local(id)?, parent, inherit: self.inherit(id)? })
    }

    fn exact_parent_world(&self, joint: usize) -> Result<LocalChain<D::WideNumber>, RigError> {
        Ok(self.exact_parent_world(node(self, joint)?)?)
    }

    fn common_ancestor(&self, a: usize, b: usize) -> Result<Option<usize>, RigError> {
        Ok(self.common_ancestor(node(self, a)?, node(self, b)?)?.map(NodeId::index))
    }

    fn set_local(&mut self, joint: usize, local: D::Transform) -> Result<(), RigError> {
        self.set_local(node(self, joint)?, Local::Transform(local)).map_err(refusal)
    }
}
