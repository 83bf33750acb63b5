//! Packing: choose the keys, then store them with as few bits as the tolerance allows.

mod encode;
mod key_times;
mod knots;
mod measure;

use alloc::vec;
use alloc::vec::Vec;

use crate::motion::Wrap;
use crate::rig::{
    Channel, Clip, ClipStorage, GenericClip, GenericSkeleton, PackError, PackedClip, PoseLayer,
    RigSpace, SkeletonStorage, mix_to_worlds,
};
use encode::Encoder;
use measure::ErrorMeter;

/// The part of the tolerance that dropping keys may use.
const FOR_KEYS: f64 = 0.6;
/// The part of it that the probes may find used. The rest covers the error between them.
const AT_PROBES: f64 = 0.92;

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
    /// [`PackError::InvalidTolerance`], [`PackError::ToleranceNotMet`], [`PackError::TooLarge`], and
    /// [`PackError::Rig`] if the clip has a joint that the skeleton lacks, or overflows.
    #[doc(alias("compress", "optimize"))]
    pub fn pack(
        clip: &GenericClip<D, impl ClipStorage<D>>,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        tolerance: f32,
    ) -> Result<Self, PackError> {
        if !(tolerance > 0.0 && tolerance.is_finite()) {
            return Err(PackError::InvalidTolerance);
        }
        clip.info().check_skeleton(skeleton)?;
        let (timeline, tolerance) = (clip.timeline(), f64::from(tolerance));
        let channels: Vec<Channel<'_, D>> = clip.each_channel().collect();
        let source = Clip::new(&channels).with_range(timeline.start(), timeline.end())?;
        let mut meter = ErrorMeter::new(source, skeleton.parents(), skeleton.rest(), tolerance)?;
        let times = key_times::choose_keys(&mut meter, FOR_KEYS * tolerance)?;
        let encoder = Encoder::new(&mut meter, &times, timeline.wrap())?;

        // How the errors of single numbers add up depends on the clip, so try coarse steps first.
        let mut allowance = 4.0 * tolerance;
        loop {
            let packed = Self::new(encoder.bytes(allowance, D::IS_PLANAR))?;
            match packed.verify(&mut meter, &times, AT_PROBES * tolerance) {
                Err(PackError::ToleranceNotMet { .. }) if allowance > 0.0 => {}
                verdict => return verdict.map(|()| packed),
            }
            allowance = if allowance > 1e-3 * tolerance { 0.75 * allowance } else { 0.0 };
        }
    }

    /// Plays the bytes as a user would.
    fn verify(
        &self,
        meter: &mut ErrorMeter<'_, D>,
        times: &[f32],
        limit: f64,
    ) -> Result<(), PackError> {
        let parents = meter.parents;
        // In a loop the last key would wrap to the first.
        let clip = PackedClip::<D, _>::new(self.as_bytes())?.with_wrap(Wrap::Clamp);
        let mut worlds = vec![*D::IDENTITY; parents.len()];
        let ends = times.iter().skip(1).chain(times.last());
        times.iter().zip(ends).try_for_each(|(&from, &to)| {
            meter.check(from, to, limit, |time, played| {
                mix_to_worlds(&[PoseLayer::clip(&clip, time)], parents, &mut worlds)?;
                played.extend(worlds.iter().map(D::widen_affine));
                Ok(())
            })
        })
    }
}
