//! The clips, layers and skeleton that a crowd shares.

use super::action::Members;
use crate::float;
use crate::math::Transform3;
use crate::rig::mix::{claims_at, for_each_joint};
use crate::rig::space::all_finite;
use crate::rig::{
    ClipInfo, GenericSkeleton, Playable, PoseLayer, RigError, RigSpace, SkeletonStorage,
};

/// The most layers in a set, with the base.
pub(super) const LAYERS: usize = 8;
/// The most laps in a step or a seek.
pub(super) const MOST_LAPS: f64 = (1u64 << 40) as f64;

/// How one layer of a [`Player`](super::Player) goes on those below it. Give it to [`ClipSet::add_layer`].
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a, D: RigSpace> {
    pub(super) mask: Option<&'a [f32]>,
    /// What an additive layer's clips differ from. An override has none.
    pub(super) reference: Option<&'a [D::Transform]>,
    pub(super) is_in_model_space: bool,
}

impl<'a, D: RigSpace> Layer<'a, D> {
    /// An override: it replaces the parts that its clips move.
    #[doc(alias = "override")]
    pub const fn over() -> Self {
        Self { mask: None, reference: None, is_in_model_space: false }
    }

    /// An override that holds its rotations in the model's space, so that an aim stays true however the hips swing.
    #[doc(alias("aim", "mesh_space"))]
    pub const fn over_in_model_space() -> Self {
        Self { is_in_model_space: true, ..Self::over() }
    }

    /// A layer that adds how its clips differ from the pose `reference`, such as the rest pose.
    pub const fn additive(reference: &'a [D::Transform]) -> Self {
        Self { reference: Some(reference), ..Self::over() }
    }

    /// This layer with a weight from 0 to 1 for each joint, as from the skeleton's `mask`.
    #[must_use]
    pub const fn with_mask(self, mask: &'a [f32]) -> Self {
        Self { mask: Some(mask), ..self }
    }

    pub(super) fn mask_at(&self, joint: usize) -> f32 {
        self.mask.map_or(1.0, |mask| mask[joint])
    }
}

/// A skeleton, its clips and its layers, checked once and shared by any number of [`Player`](super::Player)s.
///
/// It only borrows them, and needs no `alloc`. A player names a clip by its index in the slice.
#[derive(Debug)]
pub struct ClipSet<'a, D: RigSpace, C> {
    pub(super) parents: &'a [u32],
    pub(super) rest: &'a [D::Transform],
    pub(super) clips: &'a [C],
    pub(super) layers: [Layer<'a, D>; LAYERS],
    pub(super) layer_count: usize,
    pub(super) summary: Summary,
}

/// What the check of a set's clips found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    /// In a clip's own time.
    pub longest_step: f64,
    /// Whether the packed clips hold this skeleton's rest pose for the parts that they leave alone.
    pub holds_rest: bool,
    /// Whether all are packed, and move the same parts.
    pub are_alike: bool,
    pub has_travel: bool,
}

impl<D: RigSpace, C> Clone for ClipSet<'_, D, C> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, D: RigSpace, C: Playable<D>> ClipSet<'a, D, C> {
    /// A set with one layer, the base, whose index is 0. Packed clips play fastest.
    ///
    /// # Errors
    /// [`RigError::WrongSkeleton`], [`RigError::JointOutOfRange`] and [`RigError::LengthMismatch`] for a clip that does not fit.
    pub fn new(
        skeleton: &'a GenericSkeleton<D, impl SkeletonStorage<D>>,
        clips: &'a [C],
    ) -> Result<Self, RigError> {
        let mut set = Self {
            parents: skeleton.parents(),
            rest: skeleton.rest(),
            clips,
            layers: [Layer::over(); LAYERS],
            layer_count: 1,
            summary: Summary {
                longest_step: f64::from(f32::MAX) * MOST_LAPS,
                holds_rest: true,
                are_alike: true,
                has_travel: false,
            },
        };
        for clip in clips {
            let (info, layer) =
                (clip.info(), PoseLayer::clip(clip, clip.info().timeline().start()));
            info.check_skeleton(skeleton)?;
            let over_rest = [PoseLayer::pose(set.rest), layer.over()];
            for_each_joint(&over_rest, set.rest.len(), 0..0, &mut |_, _| ())?;
            if info.timeline().duration() > 0.0 {
                let step = info.timeline().duration() * MOST_LAPS;
                set.summary.longest_step = float::in_f64::min(set.summary.longest_step, step);
            }
            set.summary.holds_rest &= !layer.is_packed_like(&layer) || holds_rest(layer, set.rest)?;
            set.summary.are_alike &= layer.is_packed_like(&PoseLayer::clip(&clips[0], 0.0));
            set.summary.has_travel |= info.has_travel();
        }
        Ok(set)
    }

    /// Adds a layer above the others, and gives its index.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::NonFinite`] and [`RigError::InvalidWeight`] for its mask
    /// or its reference. [`RigError::LayerOutOfRange`] if the set has eight already.
    pub fn add_layer(&mut self, layer: Layer<'a, D>) -> Result<usize, RigError> {
        if let Some(mask) = layer.mask {
            RigError::check_length(self.rest.len(), mask.len())?;
            mask.iter().try_for_each(|&weight| RigError::unit_weight(weight).map(drop))?;
        }
        if let Some(reference) = layer.reference {
            RigError::check_length(self.rest.len(), reference.len())?;
            RigError::check_finite(all_finite(reference))?;
        }
        let index = self.layer_count;
        check_layer(index, LAYERS)?;
        (self.layers[index], self.layer_count) = (layer, index + 1);
        Ok(index)
    }

    #[inline]
    pub(super) fn layers(&self) -> &[Layer<'a, D>] {
        &self.layers[..self.layer_count]
    }

    #[inline]
    pub(super) fn info(&self, clip: usize) -> ClipInfo<'a, D> {
        self.clips[clip].info()
    }

    #[inline]
    pub(super) fn check_clip(&self, clip: usize) -> Result<(), RigError> {
        let count = self.clips.len().min(u16::MAX.into());
        if clip < count { Ok(()) } else { Err(RigError::ClipOutOfRange { clip, count }) }
    }

    #[inline]
    pub(super) fn check_members(&self, members: &Members) -> Result<(), RigError> {
        members.clips().iter().try_for_each(|&clip| self.check_clip(clip.into()))
    }
}

#[inline]
pub(super) fn check_layer(layer: usize, count: usize) -> Result<(), RigError> {
    if layer < count { Ok(()) } else { Err(RigError::LayerOutOfRange { layer, count }) }
}

/// A clip that was packed for a body of other proportions does not.
fn holds_rest<D: RigSpace>(
    packed: PoseLayer<'_, D>,
    rest: &[D::Transform],
) -> Result<bool, RigError> {
    const NEAR: f32 = 1e-3;
    let reach = |local: &D::Transform| D::into_3d(*local).translation.abs().max_element();
    let (size, mut holds) = (rest.iter().map(reach).fold(0.0, float::max), true);
    for_each_joint(&[packed], rest.len(), 0..rest.len(), &mut |joint, held| {
        let Transform3 { translation, rotation, scale } = D::into_3d(rest[joint]);
        let agrees = [
            held.translation.abs_diff_eq(translation, NEAR * size),
            held.rotation.angle_between(rotation).to_radians() <= NEAR,
            held.scale.abs_diff_eq(scale, NEAR * scale.abs().max_element()),
        ];
        holds &=
            claims_at(&[packed], joint).iter().zip(agrees).all(|(&claim, ok)| ok || claim > 0.0);
    })?;
    Ok(holds)
}
