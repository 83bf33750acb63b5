//! Reading what a clip carries, whatever its kind.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt::{self, Debug};
use core::marker::PhantomData;

use super::section::Section;
use super::travel::Travel;
use crate::math::Angle;
use crate::motion::Wrap;
use crate::rig::skeleton::Fingerprint;
use crate::rig::{GenericSkeleton, RigError, RigSpace, SkeletonStorage, Timeline};

/// What a clip carries beside its keys: its skeleton, its travel, its events and its marks.
///
/// Every kind of clip gives one from `info()`, which costs nothing. An `OwnedClip` has the methods
/// that set them, and packing keeps them. A borrowed [`Clip`](crate::rig::Clip) carries none.
#[derive(Clone, Copy)]
pub struct ClipInfo<'a, D: RigSpace> {
    bytes: &'a [u8],
    timeline: Timeline,
    space: PhantomData<D>,
}

impl<'a, D: RigSpace> ClipInfo<'a, D> {
    /// `bytes` have passed [`Section::is_valid`].
    #[inline(always)]
    pub(in crate::rig) const fn new(bytes: &'a [u8], timeline: Timeline) -> Self {
        Self { bytes, timeline, space: PhantomData }
    }

    /// The clip's range and wrap.
    pub const fn timeline(&self) -> Timeline {
        self.timeline
    }

    /// Checks that the clip was made for `skeleton`, by the joints' parents and names, in constant time.
    ///
    /// A clip that does not know its skeleton passes. Names count only if both skeletons have some,
    /// and the rest pose does not count.
    ///
    /// # Errors
    /// [`RigError::WrongSkeleton`].
    pub fn check_skeleton(
        &self,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    ) -> Result<(), RigError> {
        self.skeleton().check_count(skeleton.parents().len())?;
        self.skeleton().merged(skeleton.fingerprint()).map(drop)
    }

    /// How far the clip carries its body from the time `from` to the time `to`, forwards or backwards.
    /// It is nothing unless the clip came from `extract_travel` or `extract_climb`.
    ///
    /// In a loop each lap starts where the last one ended, and any number of laps costs the same.
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for a time or the result.
    #[doc(alias = "root_motion")]
    pub fn travel(&self, from: impl Into<f64>, to: impl Into<f64>) -> Result<Travel<D>, RigError> {
        let (from, to, route) = (from.into(), to.into(), self.section().route);
        RigError::check_finite(from.is_finite() && to.is_finite())?;
        let motion =
            if route.0.is_empty() { <_>::default() } else { route.motion(self.timeline, from, to) };
        Travel::new(route.translation(motion), route.up(), Angle::from_degrees_f64(motion.degrees))
    }

    /// The length of one lap's path over the ground, divided by its duration. Zero if it has no duration.
    #[doc(alias = "averageSpeed")]
    pub fn ground_speed(&self) -> f32 {
        let (route, line) = (self.section().route, self.timeline);
        let length = route.distance_at(line.end().into()) - route.distance_at(line.start().into());
        if length > 0.0 { (length / line.duration()).min(f32::MAX.into()) as f32 } else { 0.0 }
    }

    /// The time and name of each event, in order of time.
    pub fn events(&self) -> impl ExactSizeIterator<Item = (f32, &'a str)> + Clone + use<'a, D> {
        let events = self.section().events;
        (0..events.len()).map(move |index| events.get(index))
    }

    /// The time and name of each event that a step from `from` to `to` crosses, in the order of
    /// crossing. By the rules of [`Timeline::crossings`], each is heard exactly once a lap.
    ///
    /// # Errors
    /// [`RigError::NonFinite`].
    #[doc(alias("AnimationEvent", "notifies"))]
    pub fn events_between<F: Into<f64>, T: Into<f64>>(
        &self,
        from: F,
        to: T,
    ) -> Result<impl Iterator<Item = (f32, &'a str)> + Clone + use<'a, D, F, T>, RigError> {
        let (events, step) = (self.section().events, [from.into(), to.into()]);
        let crossed = self.timeline.sorted_crossings(events.len(), &|i| events.time(i), step)?;
        Ok(crossed.map(move |index| events.get(index)))
    }

    /// The time and name of each mark, in order of time. Clips are in step when they pass marks of
    /// the same name together.
    #[doc(alias = "sync_markers")]
    pub fn marks(&self) -> impl ExactSizeIterator<Item = (f32, &'a str)> + Clone + use<'a, D> {
        let marks = self.section().marks;
        (0..marks.len()).map(move |index| marks.get(index))
    }

    pub(in crate::rig) const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { timeline: self.timeline.with_wrap(wrap), ..self }
    }

    pub(in crate::rig) fn has_travel(&self) -> bool {
        !self.section().route.0.is_empty()
    }

    #[inline(always)]
    pub(in crate::rig) fn skeleton(&self) -> Fingerprint {
        Section::skeleton_of(self.bytes)
    }

    pub(in crate::rig) fn section(&self) -> Section<'a> {
        Section::read(self.bytes)
    }

    /// The section of this clip once it is known to be for `skeleton`.
    #[cfg(feature = "alloc")]
    pub(in crate::rig) fn stamped(
        &self,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    ) -> Result<Vec<u8>, RigError> {
        self.check_skeleton(skeleton)?;
        let skeleton = self.skeleton().merged(skeleton.fingerprint())?;
        Ok(Section { skeleton, ..self.section() }.to_bytes())
    }
}

impl<D: RigSpace> Debug for ClipInfo<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClipInfo")
            .field("timeline", &self.timeline)
            .field("ground_speed", &self.ground_speed())
            .field("events", &self.events().len())
            .field("marks", &self.marks().len())
            .finish_non_exhaustive()
    }
}
