//! Holding a layer's rotations in the model's space.
//!
//! The layer is mixed like any override. Then each joint that it has more of than it has of the parent
//! turns by how far that parent is from where the layer's own clips put it. The joints below follow.

use super::set::ClipSet;
use crate::math::{Affine2, Affine3, Quat, Transform3, Vec3};
use crate::rig::mix::{claims_at, for_each_joint};
use crate::rig::space::{BySpace, PerSpace, all_finite};
use crate::rig::{Playable, PoseLayer, RigError, RigSpace};
use crate::space::to_index;

/// One layer's clips, and the weight of their mean.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a, D: RigSpace> {
    pub voices: &'a [PoseLayer<'a, D>],
    pub weight: f32,
}

pub(super) enum Locals<'a, D: RigSpace> {
    Pose(&'a mut [D::Transform]),
    /// The caller has no pose, so each local's numbers wait in the place of its world.
    InWorlds(&'a mut [D::Affine]),
}

struct World<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> PerSpace for World<'a> {
    type In<D: RigSpace> = &'a mut D::Affine;
}

impl<D: RigSpace> Locals<'_, D> {
    fn get(&mut self, joint: usize) -> Transform3 {
        let numbers = match self {
            Self::Pose(pose) => return D::into_3d(pose[joint]),
            Self::InWorlds(worlds) => match D::by_space::<World<'_>>(&mut worlds[joint]) {
                BySpace::Spatial(world) => world.to_cols_array(),
                BySpace::Planar(world) => {
                    let [x, y, qz, qw, sx, sy] = world.to_cols_array();
                    [x, y, 0.0, 0.0, 0.0, qz, qw, sx, sy, 1.0, 0.0, 0.0]
                }
            },
        };
        let [x, y, z, qx, qy, qz, qw, sx, sy, sz, ..] = numbers;
        let (translation, scale) = (Vec3::new(x, y, z), Vec3::new(sx, sy, sz));
        Transform3 { translation, rotation: Quat::from_xyzw(qx, qy, qz, qw), scale }
    }

    pub fn set(&mut self, joint: usize, local: Transform3) {
        let Transform3 { translation: t, rotation: q, scale: s } = local;
        match self {
            Self::Pose(pose) => pose[joint] = D::from_3d(local),
            Self::InWorlds(worlds) => match D::by_space::<World<'_>>(&mut worlds[joint]) {
                BySpace::Spatial(world) => {
                    let numbers = [t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z, 0.0, 0.0];
                    *world = Affine3::from_cols_array(&numbers);
                }
                BySpace::Planar(world) => {
                    *world = Affine2::from_cols_array(&[t.x, t.y, q.z, q.w, s.x, s.y])
                }
            },
        }
    }

    /// Puts the worlds in the place of the locals that wait there.
    pub fn solve(mut self, parents: &[u32]) -> Result<(), RigError> {
        for (joint, &parent) in parents.iter().enumerate() {
            let local = D::Affine::from(D::from_3d(self.get(joint)));
            if let Self::InWorlds(worlds) = &mut self {
                worlds[joint] =
                    worlds.get(to_index(parent)).map_or(local, |&parent| parent * local);
            }
        }
        RigError::check_finite(!matches!(self, Self::InWorlds(worlds) if !all_finite(worlds)))
    }
}

pub(super) fn hold_rotations<D: RigSpace>(
    set: &ClipSet<'_, D, impl Playable<D>>,
    shown: &[Shown<'_, D>],
    locals: &mut Locals<'_, D>,
) -> Result<(), RigError> {
    let (parents, layers) = (set.parents, || shown.iter().zip(set.layers()));
    let parent_of =
        |&joint: &usize| Some(to_index(parents[joint])).filter(|&parent| parent < joint);
    for (index, (own, layer)) in layers().enumerate() {
        if own.weight == 0.0 || !layer.is_in_model_space {
            continue;
        }
        let hold = |joint| match layer.mask_at(joint) {
            mask if mask > 0.0 => mask.clamp(0.0, 1.0) * claims_at(own.voices, joint)[1],
            _ => 0.0,
        };
        for (joint, parent) in
            (0..parents.len()).filter_map(|joint| Some((joint, parent_of(&joint)?)))
        {
            let (here, above) = (hold(joint), hold(parent));
            if here <= above {
                continue;
            }
            let mut share = own.weight * (here - above) / (1.0 - above);
            for (later, layer) in layers().skip(index + 1) {
                if layer.reference.is_none() {
                    share *= 1.0
                        - later.weight * layer.mask_at(joint) * claims_at(later.voices, joint)[1];
                }
            }
            let lineage = || core::iter::successors(Some(parent), parent_of);
            let (alone, mut wanted) =
                ([PoseLayer::pose(set.rest), PoseLayer::mean_over(own.voices)], Quat::IDENTITY);
            for_each_joint(&alone, parents.len(), 0..parent + 1, &mut |each, local| {
                if lineage().find(|&above| above <= each) == Some(each) {
                    wanted *= local.rotation;
                }
            })?;
            let actual =
                lineage().fold(Quat::IDENTITY, |below, above| locals.get(above).rotation * below);
            let turn =
                Quat::IDENTITY.slerp((actual.inverse() * wanted).normalize_or_identity(), share);
            let local = locals.get(joint);
            locals.set(
                joint,
                Transform3 { rotation: (turn * local.rotation).normalize_or_identity(), ..local },
            );
        }
    }
    Ok(())
}
