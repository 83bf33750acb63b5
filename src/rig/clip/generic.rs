//! Playing a list of channels, wherever their keys are kept.

use core::fmt::Debug;
use core::marker::PhantomData;
use core::ops::Range;
use core::panic::RefUnwindSafe;

use super::channel::Channel;
use crate::math::Transform3;
use crate::motion::{Cursor, Wrap};
use crate::rig::block::BLOCK_JOINTS;
use crate::rig::{ClipInfo, RigError, RigSpace, Timeline};
use crate::scene::{Scene, Storage};
use crate::simd::MAX_WIDTH;
use crate::space::NodeId;

/// A keyframe animation of many joints. Build it as a [`Clip`](super::Clip), which borrows its keys,
/// or as an `OwnedClip`, which needs `alloc`. Both play with the same bits.
#[derive(Clone, Copy, Debug)]
pub struct GenericClip<D: RigSpace, S> {
    pub(super) channels: S,
    pub(super) timeline: Timeline,
    pub(super) highest_joint: Option<usize>,
    pub(super) can_overflow: bool,
    pub(super) space: PhantomData<fn() -> D>,
}

/// Where a [`GenericClip`] keeps its channels. It is sealed; name it to write one function for both kinds.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait ClipStorage<D: RigSpace>: Channels<D> + Debug + Sync + RefUnwindSafe {}

pub(crate) trait Channels<D: RigSpace> {
    /// In the order given.
    fn iter(&self) -> impl ExactSizeIterator<Item = Channel<'_, D>> + Clone;
    /// Each joint's channels are in the order given.
    fn of_joints(&self, joints: Range<usize>) -> impl Iterator<Item = Channel<'_, D>>;
    /// The info section.
    fn info(&self) -> &[u8];
    /// Writes every channel. There is a cursor for each, or none.
    fn write(&self, time: f64, cursors: &mut [Cursor], pose: &mut [D::Transform]);
    /// Writes at least these joints, which lie in one block, to their places in that block.
    fn write_block(
        &self,
        time: f64,
        joints: Range<usize>,
        block: &mut [D::Transform; BLOCK_JOINTS],
    );
}

/// Equal channels, timelines and info, however the keys are shared.
impl<D: RigSpace, S: ClipStorage<D>> PartialEq for GenericClip<D, S> {
    fn eq(&self, other: &Self) -> bool {
        self.timeline == other.timeline
            && self.channels.info() == other.channels.info()
            && self.each_channel().eq(other.each_channel())
    }
}

impl<D: RigSpace, S: ClipStorage<D>> GenericClip<D, S> {
    /// This clip with another rule for times outside it. All channels share the wrapped time, and
    /// one that is shorter than the clip then follows its track's own rule.
    #[must_use]
    pub const fn with_wrap(mut self, wrap: Wrap) -> Self {
        self.timeline = self.timeline.with_wrap(wrap);
        self
    }

    /// Its range and its wrap.
    #[doc(alias = "duration")]
    pub const fn timeline(&self) -> Timeline {
        self.timeline
    }

    /// What it carries beside its keys: its skeleton, its travel, its events and its marks.
    #[inline]
    pub fn info(&self) -> ClipInfo<'_, D> {
        ClipInfo::new(self.channels.info(), self.timeline)
    }

    /// Writes the clip at `time` into `pose`.
    ///
    /// ```
    /// # use kinetree::{Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, Clip3};
    /// let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// let mut pose = [Transform3::from_xyz(7.0, 0.0, 0.0); 2];
    /// Clip3::new(&[Channel3::translation(1, rise)]).sample(1.0, &mut pose)?;
    /// assert_eq!(pose[0].translation, Vec3::new(7.0, 0.0, 0.0)); // It has no channel.
    /// assert_eq!(pose[1].translation, Vec3::new(0.0, 0.5, 0.0));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for the time or a cubic that overflows, [`RigError::JointOutOfRange`],
    /// and [`RigError::WrongSkeleton`] if the clip knows its skeleton and `pose` has another length.
    #[doc(alias = "SampleAnimation")]
    pub fn sample(&self, time: impl Into<f64>, pose: &mut [D::Transform]) -> Result<(), RigError> {
        self.write_pose(time.into(), &mut [], pose)
    }

    /// The same bits as [`sample`](Self::sample), in O(1) a channel during playback.
    ///
    /// # Errors
    /// Also [`RigError::LengthMismatch`] if there are fewer cursors than channels. There may be more.
    pub fn sample_with(
        &self,
        time: impl Into<f64>,
        cursors: &mut [Cursor],
        pose: &mut [D::Transform],
    ) -> Result<(), RigError> {
        self.write_pose(time.into(), self.own_cursors(cursors)?, pose)
    }

    /// Writes the clip at `time` onto a scene, in which joint `i` is the node `nodes[i]`.
    ///
    /// ```
    /// # use kinetree::{FixedScene3, Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, Clip3};
    /// let mut scene = FixedScene3::<2>::new();
    /// let lift = scene.insert(None, Transform3::IDENTITY)?;
    /// let rider = scene.insert(Some(lift), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    ///
    /// let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// Clip3::new(&[Channel3::translation(0, rise)]).sample_to_scene(1.0, &mut scene, &[lift])?;
    /// assert_eq!(scene.world(rider)?.translation(), Vec3::new(1.0, 0.5, 0.0));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`sample`](Self::sample). For a node that has a channel, also
    /// [`StaleId`](crate::SceneError::StaleId) and [`Sheared`](crate::SceneError::Sheared).
    pub fn sample_to_scene(
        &self,
        time: impl Into<f64>,
        scene: &mut Scene<D, impl Storage>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        self.write_scene(time.into(), &mut [], scene, nodes)
    }

    /// [`sample_to_scene`](Self::sample_to_scene) with cursors, as in [`sample_with`](Self::sample_with).
    pub fn sample_to_scene_with(
        &self,
        time: impl Into<f64>,
        cursors: &mut [Cursor],
        scene: &mut Scene<D, impl Storage>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        self.write_scene(time.into(), self.own_cursors(cursors)?, scene, nodes)
    }

    fn own_cursors<'c>(&self, cursors: &'c mut [Cursor]) -> Result<&'c mut [Cursor], RigError> {
        let (expected, found) = (self.channels.iter().len(), cursors.len());
        cursors.get_mut(..expected).ok_or(RigError::LengthMismatch { expected, found })
    }

    pub(in crate::rig) fn each_channel(&self) -> impl Iterator<Item = Channel<'_, D>> {
        self.channels.iter()
    }

    /// Whether every channel's joint is among the first `count`.
    #[inline]
    pub(in crate::rig) fn check_joints(&self, count: usize) -> Result<(), RigError> {
        self.highest_joint.map_or(Ok(()), |joint| RigError::check_joint(joint, count))
    }

    fn write_pose(
        &self,
        time: f64,
        cursors: &mut [Cursor],
        pose: &mut [D::Transform],
    ) -> Result<(), RigError> {
        let time = self.checked_time(time, pose.len())?;
        self.channels.write(time, cursors, pose);
        Ok(())
    }

    fn write_scene(
        &self,
        time: f64,
        cursors: &mut [Cursor],
        scene: &mut Scene<D, impl Storage>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        let time = self.checked_time(time, nodes.len())?;
        for channel in self.each_channel() {
            scene.transform(nodes[channel.joint])?;
        }
        for (i, channel) in self.each_channel().enumerate() {
            let write = |local: &mut D::Transform| channel.write(time, cursors.get_mut(i), local);
            scene.edit_transform(nodes[channel.joint], write)?;
        }
        Ok(())
    }
}

/// A clip as the mixer sees it: in 3D, and a few joints at a time.
pub(crate) trait JointSampler: Debug + Sync + RefUnwindSafe {
    /// The wrapped time, if the clip can be sampled there onto this many joints.
    fn checked_time(&self, time: f64, joints: usize) -> Result<f64, RigError>;
    /// Fills `locals`, at most a block, with the joints from `first` on. Parts with no channel get the identity's.
    fn sample_joints(&self, time: f64, first: usize, locals: &mut [Transform3]);
    /// For the translations, rotations and scales of the joints from `first` on: 1 with a channel, and 0 without.
    fn moved_parts(&self, first: usize) -> [[f32; MAX_WIDTH]; 3];
}

impl<D: RigSpace, S: ClipStorage<D>> JointSampler for GenericClip<D, S> {
    #[inline]
    fn checked_time(&self, time: f64, joints: usize) -> Result<f64, RigError> {
        RigError::check_finite(time.is_finite())?;
        self.info().skeleton().check_count(joints)?;
        self.check_joints(joints)?;
        let time = self.timeline.wrapped(time);
        let overflows =
            self.can_overflow && self.each_channel().any(|channel| channel.overflows_at(time));
        RigError::check_finite(!overflows).map(|()| time)
    }

    fn sample_joints(&self, time: f64, first: usize, locals: &mut [Transform3]) {
        let mut pose = [D::Transform::default(); BLOCK_JOINTS];
        self.channels.write_block(
            self.timeline.wrapped(time),
            first..first + locals.len(),
            &mut pose,
        );
        let pose = &pose[first % BLOCK_JOINTS..];
        locals.iter_mut().zip(pose).for_each(|(spatial, &local)| *spatial = D::into_3d(local));
    }

    fn moved_parts(&self, first: usize) -> [[f32; MAX_WIDTH]; 3] {
        let mut moved = [[0.0; MAX_WIDTH]; 3];
        for channel in self.channels.of_joints(first..first + MAX_WIDTH) {
            moved[channel.part()][channel.joint - first] = 1.0;
        }
        moved
    }
}
