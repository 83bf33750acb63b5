//! A set's clips and layers at one level of detail, owned.

use alloc::vec::Vec;

use super::set::{ClipSet, LAYERS, Layer, Summary};
use crate::rig::{
    ClipStorage, GenericClip, LevelOfDetail, PackError, PackedClip, Playable, RigSpace, Skeleton,
};

/// The packed clips and the layers of one level of detail, from [`LevelOfDetail::pack`].
#[derive(Clone, Debug)]
pub struct PackedSet<D: RigSpace> {
    skeleton: Skeleton<D>,
    clips: Vec<PackedClip<D, Vec<u8>>>,
    layers: Vec<OwnedLayer<D>>,
    summary: Summary,
}

#[derive(Clone, Debug)]
struct OwnedLayer<D: RigSpace> {
    mask: Option<Vec<f32>>,
    reference: Option<Vec<D::Transform>>,
    is_in_model_space: bool,
}

impl<D: RigSpace> LevelOfDetail<D> {
    /// All of a set of the full skeleton for this level: each clip [applied](Self::apply) and packed,
    /// and each layer with its mask. The indices stay, so a player can change level in any frame.
    ///
    /// If the set has an additive layer, every clip is packed by [`PackedClip::pack_additive`].
    /// [The manual](crate::guide::crowds) has a program.
    ///
    /// # Errors
    /// Those of [`apply`](Self::apply), [`select`](Self::select) and [`PackedClip::pack`].
    pub fn pack<S: ClipStorage<D>>(
        &self,
        set: &ClipSet<'_, D, GenericClip<D, S>>,
        tolerance: f32,
    ) -> Result<PackedSet<D>, PackError>
    where
        GenericClip<D, S>: Playable<D>,
    {
        let mut layers = Vec::new();
        for layer in set.layers() {
            layers.push(OwnedLayer {
                mask: layer.mask.map(|mask| self.select(mask)).transpose()?,
                reference: layer.reference.map(|pose| self.select(pose)).transpose()?,
                is_in_model_space: layer.is_in_model_space,
            });
        }
        let adds = layers.iter().any(|layer| layer.reference.is_some());
        let pack = if adds { PackedClip::pack_additive } else { PackedClip::pack };
        let skeleton = self.skeleton().clone();
        let clips = set.clips.iter().map(|clip| pack(&self.apply(clip)?, &skeleton, tolerance));
        let clips = clips.collect::<Result<Vec<_>, _>>()?;
        let summary = ClipSet::new(&skeleton, &clips)?.summary;
        Ok(PackedSet { skeleton, clips, layers, summary })
    }
}

impl<D: RigSpace> PackedSet<D> {
    /// The set to give a [`Player`](super::Player). It was checked when it was packed, so this costs little.
    #[inline]
    pub fn clips(&self) -> ClipSet<'_, D, PackedClip<D, Vec<u8>>> {
        let mut layers = [Layer::over(); LAYERS];
        for (layer, owned) in layers.iter_mut().zip(&self.layers) {
            let (mask, reference) = (owned.mask.as_deref(), owned.reference.as_deref());
            *layer = Layer { mask, reference, is_in_model_space: owned.is_in_model_space };
        }
        let (parents, rest) = (self.skeleton.parents(), self.skeleton.rest());
        let (layer_count, summary) = (self.layers.len(), self.summary);
        ClipSet { parents, rest, clips: &self.clips, layers, layer_count, summary }
    }
}
