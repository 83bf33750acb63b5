//! Holding a layer's rotations in the model's space.
//!
//! The layer is mixed like any override. Then each joint that it has more of than it has of the parent
//! turns by how far that parent is from where the layer's own clips put it. The joints below follow.

use super::output::Output;
use super::set::ClipSet;
use crate::math::Quat;
use crate::rig::mix::{claims_at, for_each_joint};
use crate::rig::{Playable, PoseLayer, RigError, RigSpace};
use crate::space::to_index;

/// One layer's clips, and the weight of their mean.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a, D: RigSpace> {
    pub voices: &'a [PoseLayer<'a, D>],
    pub weight: f32,
}

pub(super) fn hold_rotations<D: RigSpace>(
    set: &ClipSet<'_, D, impl Playable<D>>,
    shown: &[Shown<'_, D>],
    output: &mut Output<'_, D>,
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
            let local_at = |joint| D::into_3d(output.local(joint));
            let actual =
                lineage().fold(Quat::IDENTITY, |below, above| local_at(above).rotation * below);
            let turn =
                Quat::IDENTITY.slerp((actual.inverse() * wanted).normalize_or_identity(), share);
            let mut local = local_at(joint);
            local.rotation = (turn * local.rotation).normalize_or_identity();
            output.set_local(joint, D::from_3d(local));
        }
    }
    Ok(())
}
