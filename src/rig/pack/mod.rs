//! Packing: share the tolerance out, choose the keys, and store them with as few bits as it allows.

mod bend;
mod budget;
mod curve;
mod encode;
mod key_times;
mod measure;
mod quantize;
mod search;

use alloc::vec::Vec;

use crate::rig::{
    Channel, Clip, ClipStorage, GenericClip, GenericSkeleton, PackError, PackedClip, RigSpace,
    SkeletonStorage,
};
use budget::Budget;
use measure::ErrorMeter;
use search::Search;

/// The distance of the measured points on a joint's axes, in tolerances.
const SHELL: f64 = 100.0;

impl<D: RigSpace> PackedClip<D, Vec<u8>> {
    /// Compresses `clip` as it plays on `skeleton`, over its timeline.
    ///
    /// `tolerance` is a distance in the world. At every time, each joint's origin, and the points at
    /// 100 × `tolerance` on its own axes, stay that near to where `clip` puts them. A jump that comes
    /// from a track's own wrap, as opposed to a key, moves to the nearest time that f32 can hold.
    ///
    /// ```
    /// # use kinetree::{Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, OwnedClip3, PackedClip, Skeleton3};
    /// # use kinetree::solver::NO_PARENT;
    /// let skeleton = Skeleton3::new([NO_PARENT], [Transform3::IDENTITY])?;
    /// let times: Vec<f32> = (0..1000).map(|key| key as f32).collect();
    /// let positions: Vec<Vec3> = times.iter().map(|&time| Vec3::X * (time / 1000.0)).collect();
    /// let slide = Channel3::translation(0, Track::new(Interpolation::Linear, &times, &positions)?);
    ///
    /// // Within a millimetre, a straight line needs few of its 16,000 bytes of keys.
    /// let packed = PackedClip::pack(&OwnedClip3::new(&[slide]), &skeleton, 1e-3)?;
    /// assert!(packed.as_bytes().len() < 1000);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`PackError::InvalidTolerance`], [`PackError::ToleranceNotMet`], [`PackError::TooFast`],
    /// [`PackError::TooLarge`], and
    /// [`PackError::Rig`] if the clip is for another skeleton, or overflows.
    #[doc(alias("compress", "optimize"))]
    pub fn pack(
        clip: &GenericClip<D, impl ClipStorage<D>>,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        tolerance: f32,
    ) -> Result<Self, PackError> {
        Self::pack_as(clip, skeleton, tolerance, false)
    }

    /// Compresses a clip that will be an [additive](crate::rig::PoseLayer::additive) layer.
    ///
    /// The tolerance then holds on any pose that it is added to, if that has the skeleton's bone
    /// lengths and scales. This takes more bytes than [`pack`](Self::pack), which does the same by itself
    /// for a clip whose translations are plainly differences.
    ///
    /// # Errors
    /// As [`pack`](Self::pack).
    pub fn pack_additive(
        clip: &GenericClip<D, impl ClipStorage<D>>,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        tolerance: f32,
    ) -> Result<Self, PackError> {
        Self::pack_as(clip, skeleton, tolerance, true)
    }

    fn pack_as(
        clip: &GenericClip<D, impl ClipStorage<D>>,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        tolerance: f32,
        is_additive: bool,
    ) -> Result<Self, PackError> {
        if !(tolerance > 0.0 && tolerance.is_finite()) {
            return Err(PackError::InvalidTolerance);
        }
        let info = &clip.info().stamped(skeleton)?;
        let (timeline, tolerance) = (clip.timeline(), f64::from(tolerance));
        let (parents, rest, shell) = (skeleton.parents(), skeleton.rest(), SHELL * tolerance);
        let channels: Vec<Channel<'_, D>> = clip.each_channel().collect();
        let source = Clip::new(&channels).with_range(timeline.start(), timeline.end())?;
        let curves = &curve::curves_of(&source, rest)?;
        let is_additive = is_additive || budget::holds_differences(curves);
        let budget = Budget::new(curves, parents, (tolerance, shell), is_additive);
        let meter = ErrorMeter::new(source, curves, parents, rest, shell);
        let search = Search { curves, parents, timeline, info, budget, meter, tolerance };
        Self::new(search.run(is_additive || budget::hides_joints(curves))?)
    }
}
