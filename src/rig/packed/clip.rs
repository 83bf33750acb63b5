use core::fmt;
use core::marker::PhantomData;

use super::error::PackError;
use super::format::{self, Layout};
use super::keys::Keys;
use super::{decode, section, version1};
use crate::motion::Wrap;
use crate::rig::{ClipInfo, RigError, RigSpace, Timeline};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// A 2D packed clip.
pub type PackedClip2<B> = PackedClip<Dim2, B>;
/// A 3D packed clip.
pub type PackedClip3<B> = PackedClip<Dim3, B>;

/// A clip compressed for playback: plain bytes that play in place, from a file or from flash.
///
/// `B` holds the bytes: a `Vec<u8>` from `pack`, or a `&[u8]` with any alignment. Sample it, or mix it with
/// [`PoseLayer::clip`](crate::rig::PoseLayer::clip) and [`mix`](crate::rig::mix). Alone it sets every
/// joint, since it holds the rest pose of the parts that the clip left alone. In a mix those give way to any other layer.
///
/// ```
/// # #[cfg(feature = "alloc")] {
/// use kinetree::motion::{Interpolation::Linear, Track};
/// use kinetree::rig::{self, Channel3, OwnedClip3, PackedClip, PackedClip3, PoseLayer, Skeleton3};
/// use kinetree::{Transform3, Vec3, solver::NO_PARENT};
///
/// let skeleton = Skeleton3::new([NO_PARENT], [Transform3::IDENTITY])?;
/// let rise = Track::new(Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
/// let packed = PackedClip::pack(&OwnedClip3::new(&[Channel3::translation(0, rise)]), &skeleton, 1e-3)?;
///
/// let clip = PackedClip3::new(packed.as_bytes())?; // or include_bytes!, with no allocator
/// let mut pose = [Transform3::IDENTITY];
/// rig::mix(&[PoseLayer::clip(&clip, 0.5)], &mut pose)?;
/// assert!((pose[0].translation.y - 0.25).abs() < 1e-3);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
#[doc(alias = "compressed", alias = "baked")]
pub struct PackedClip<D: RigSpace, B> {
    bytes: B,
    layout: Layout,
    timeline: Timeline,
    space: PhantomData<D>,
}

impl<D: RigSpace, B: AsRef<[u8]>> PackedClip<D, B> {
    /// Checks `bytes` once, in linear time. Nothing is copied.
    ///
    /// ```
    /// # #[cfg(feature = "alloc")] {
    /// # use kinetree::{Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, OwnedClip3, PackError, PackedClip, PackedClip3, Skeleton3};
    /// # use kinetree::solver::NO_PARENT;
    /// # let skeleton = Skeleton3::new([NO_PARENT], [Transform3::IDENTITY])?;
    /// # let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// # let clip = OwnedClip3::new(&[Channel3::translation(0, rise)]);
    /// # let packed = PackedClip::pack(&clip, &skeleton, 1e-3)?;
    /// let bytes = packed.as_bytes(); // or include_bytes!("walk.clip")
    /// assert_eq!(PackedClip3::new(bytes)?.joint_count(), 1);
    /// assert_eq!(PackedClip3::new(&bytes[..bytes.len() - 1]), Err(PackError::Damaged));
    /// # }
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`PackError::NotAPackedClip`], [`PackError::UnknownVersion`], [`PackError::WrongSpace`], [`PackError::Damaged`].
    pub fn new(bytes: B) -> Result<Self, PackError> {
        let layout = match format::read_header(bytes.as_ref(), D::IS_PLANAR)? {
            (1, wrap) => version1::check(bytes.as_ref(), wrap),
            (_, wrap) => section::check(bytes.as_ref(), wrap, D::IS_PLANAR),
        };
        let layout = layout.ok_or(PackError::Damaged)?;
        Ok(Self { bytes, layout, timeline: layout.timeline, space: PhantomData })
    }

    /// The bytes to store. Every later release reads them.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    /// The number of joints in its skeleton.
    pub const fn joint_count(&self) -> usize {
        self.layout.joint_count
    }

    /// Its range and its wrap. They start as those of the clip that was packed.
    pub const fn timeline(&self) -> Timeline {
        self.timeline
    }

    /// What it carries beside its keys: its skeleton, its travel, its events and its marks.
    #[inline]
    pub fn info(&self) -> ClipInfo<'_, D> {
        let end = if self.layout.is_version_1 { section::INFO_AT } else { self.layout.body_at };
        ClipInfo::new(self.as_bytes().get(section::INFO_AT..end).unwrap_or(&[]), self.timeline)
    }

    /// This clip, played with another rule for times outside it. Its bytes keep the rule that was packed.
    #[must_use]
    pub const fn with_wrap(mut self, wrap: Wrap) -> Self {
        self.timeline = self.timeline.with_wrap(wrap);
        self
    }

    /// This clip, clamping or looping over the times from `start` to `end`. Beyond the range that
    /// was packed, which its bytes keep, it holds its first or last pose.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], and [`RigError::InvalidRange`] if `end` is before `start`.
    pub fn with_range(self, start: f32, end: f32) -> Result<Self, RigError> {
        Ok(Self { timeline: Timeline::new(start, end, self.timeline.wrap())?, ..self })
    }

    /// Writes the clip at `time` into every joint of `pose`.
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for the time, and [`RigError::LengthMismatch`].
    pub fn sample(&self, time: impl Into<f64>, pose: &mut [D::Transform]) -> Result<(), RigError> {
        let keys = self.wrapped_keys(time.into()).ok_or(RigError::NonFinite)?;
        RigError::check_length(self.joint_count(), pose.len())?;
        keys.for_each(&mut |joint, local| pose[joint] = D::from_3d(local));
        Ok(())
    }

    /// Writes the clip at `time` onto a scene, in which joint `i` is the node `nodes[i]`.
    ///
    /// # Errors
    /// As [`sample`](Self::sample), and [`StaleId`](crate::SceneError::StaleId).
    pub fn sample_to_scene(
        &self,
        time: impl Into<f64>,
        scene: &mut Scene<D, impl Storage>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        let keys = self.wrapped_keys(time.into()).ok_or(RigError::NonFinite)?;
        RigError::check_length(self.joint_count(), nodes.len())?;
        nodes.iter().try_for_each(|&node| scene.local(node).map(drop))?;
        let mut result = Ok(());
        keys.for_each(&mut |joint, local| {
            result = result.and(scene.set_local(nodes[joint], D::from_3d(local)));
        });
        Ok(result?)
    }

    /// `None` if the time is not finite.
    #[inline(always)]
    pub(in crate::rig) fn wrapped_keys(&self, time: f64) -> Option<Keys<'_>> {
        // Inline, a layer is built where it is used. Copying it would stall the processor.
        if time.is_finite() {
            Some(Keys::at(self.as_bytes(), &self.layout, self.seek(time)))
        } else {
            None
        }
    }

    /// The time within the keys. It asks the cache for them, and the mixer's checks hide the wait.
    #[inline]
    fn seek(&self, time: f64) -> f64 {
        let time = self.timeline.wrapped(time);
        // The range that plays may reach beyond the one that was packed.
        let (start, end) = (self.layout.timeline.start().into(), self.layout.timeline.end().into());
        let time = if time < start { start } else { time };
        let time = if time > end { end } else { time };
        decode::prefetch(self.as_bytes(), &self.layout, time);
        time
    }
}

impl<D: RigSpace, B: AsRef<[u8]>> fmt::Debug for PackedClip<D, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PackedClip")
            .field("timeline", &self.timeline)
            .field("joints", &self.layout.joint_count)
            .field("bytes", &self.as_bytes().len())
            .finish()
    }
}
