//! What a player poses: locals, or worlds.

use crate::rig::mix::{for_each_joint, mix_to_skeleton};
use crate::rig::space::all_finite;
use crate::rig::{PoseLayer, RigError, RigSpace, mix};
use crate::space::{Blank, to_index};

pub(super) enum Output<'a, D: RigSpace> {
    Pose(&'a mut [D::Transform]),
    Worlds(&'a mut [D::Affine]),
}

impl<D: RigSpace> Output<'_, D> {
    #[inline]
    pub fn mix(self, layers: &[PoseLayer<'_, D>], parents: &[u32]) -> Result<(), RigError> {
        match self {
            Self::Pose(pose) => mix(layers, pose),
            Self::Worlds(worlds) => mix_to_skeleton(layers, parents, worlds),
        }
    }

    /// The same, with an `edit` of the mixed locals. If the caller has no pose, each local's numbers
    /// wait in the place of its world.
    pub fn mix_and_edit(
        mut self,
        layers: &[PoseLayer<'_, D>],
        parents: &[u32],
        edit: impl FnOnce(&mut Self) -> Result<(), RigError>,
    ) -> Result<(), RigError> {
        match &mut self {
            Self::Pose(pose) => mix(layers, pose),
            Self::Worlds(_) => {
                for_each_joint(layers, parents.len(), 0..parents.len(), &mut |joint, local| {
                    self.set_local(joint, D::from_3d(local));
                })
            }
        }?;
        edit(&mut self)?;
        let Self::Worlds(worlds) = self else { return Ok(()) };
        for (joint, &parent) in parents.iter().enumerate() {
            let local = D::Affine::from(D::split(&worlds[joint]).0);
            worlds[joint] = worlds.get(to_index(parent)).map_or(local, |&parent| parent * local);
        }
        RigError::check_finite(all_finite(worlds))
    }

    pub fn local(&self, joint: usize) -> D::Transform {
        match self {
            Self::Pose(pose) => pose[joint],
            Self::Worlds(worlds) => D::split(&worlds[joint]).0,
        }
    }

    pub fn set_local(&mut self, joint: usize, local: D::Transform) {
        match self {
            Self::Pose(pose) => pose[joint] = local,
            Self::Worlds(worlds) => worlds[joint] = D::join(&local, &Blank::BLANK),
        }
    }
}
