//! A clip over a slice of channels, which can be in flash.

use core::marker::PhantomData;
use core::ops::Range;

use super::channel::Channel;
use super::generic::{Channels, ClipStorage, GenericClip};
use super::sampler::write_channels;
use crate::float;
use crate::motion::Cursor;
use crate::rig::block::BLOCK_JOINTS;
use crate::rig::{RigError, RigSpace, Timeline};
use crate::space::{Dim2, Dim3};

/// A 2D clip.
pub type Clip2<'a> = Clip<'a, Dim2>;
/// A 3D clip.
pub type Clip3<'a> = Clip<'a, Dim3>;

/// A keyframe animation of many joints, such as a walk.
///
/// It borrows its channels, and can be a constant. [`GenericClip`] has the methods that play it.
/// Sampling writes only the parts that have a channel, so start from the rest pose. If two
/// channels drive the same part, the last wins.
///
/// ```
/// use kinetree::motion::{Interpolation::Linear, Track, Wrap};
/// use kinetree::rig::{Channel3, Clip3};
/// use kinetree::{Transform3, Vec3};
///
/// let channels = [Channel3::translation(1, Track::new(Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?)];
/// let hop = Clip3::new(&channels).with_wrap(Wrap::PingPong);
///
/// let mut pose = [Transform3::IDENTITY; 2];
/// hop.sample(3.5, &mut pose)?;
/// assert_eq!(pose[1].translation.y, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "AnimationClip")]
pub type Clip<'a, D> = GenericClip<D, BorrowedChannels<'a, D>>;

#[derive(Clone, Copy, Debug)]
pub struct BorrowedChannels<'a, D: RigSpace> {
    all: &'a [Channel<'a, D>],
    are_by_joint: bool,
}

impl<'a, D: RigSpace> Clip<'a, D> {
    /// A clip that clamps at its ends. It runs from zero, as in glTF, or from its first key if that
    /// is earlier, to its last key.
    ///
    /// As a layer of a mix it is fastest with its channels in the order of their joints.
    pub const fn new(channels: &'a [Channel<'a, D>]) -> Self {
        let (mut start, mut end, mut highest_joint) = (0.0, 0.0, None);
        let (mut i, mut can_overflow, mut are_by_joint) = (0, false, true);
        while i < channels.len() {
            let (joint, (times, _)) = (channels[i].joint(), channels[i].clock());
            let last = times[times.len() - 1];
            start = float::min(times[0], start);
            end = if i == 0 { last } else { float::max(last, end) };
            match highest_joint {
                Some(highest) if highest > joint => are_by_joint = false,
                _ => highest_joint = Some(joint),
            }
            can_overflow |= channels[i].can_overflow();
            i += 1;
        }
        Self {
            channels: BorrowedChannels { all: channels, are_by_joint },
            timeline: Timeline::clamped(start, end),
            highest_joint,
            can_overflow,
            space: PhantomData,
        }
    }

    /// This clip, clamping or looping over the times from `start` to `end`. The keys keep their
    /// times, and the range may hold only some of them, or reach beyond them.
    ///
    /// ```
    /// # use kinetree::{Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track, Wrap};
    /// # use kinetree::rig::{Channel3, Clip3};
    /// # let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// # let channels = [Channel3::translation(0, rise)];
    /// # let (clip, mut pose) = (Clip3::new(&channels), [Transform3::IDENTITY]);
    /// // `clip` rises from 0 to 1 in two seconds. Loop its second half.
    /// clip.with_range(1.0, 2.0)?.with_wrap(Wrap::Loop).sample(2.5, &mut pose)?;
    /// assert_eq!(pose[0].translation.y, 0.75);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`], and [`RigError::InvalidRange`] if `end` is before `start`.
    #[doc(alias = "subclip", alias = "trim")]
    pub const fn with_range(self, start: f32, end: f32) -> Result<Self, RigError> {
        match Timeline::new(start, end, self.timeline.wrap()) {
            Ok(timeline) => Ok(Self { timeline, ..self }),
            Err(error) => Err(error),
        }
    }

    /// The channels, as they were given.
    pub const fn channels(&self) -> &'a [Channel<'a, D>] {
        self.channels.all
    }
}

impl<D: RigSpace> ClipStorage<D> for BorrowedChannels<'_, D> {}

impl<D: RigSpace> Channels<D> for BorrowedChannels<'_, D> {
    #[inline]
    fn iter(&self) -> impl ExactSizeIterator<Item = Channel<'_, D>> + Clone {
        let all: &[Channel<'_, D>] = self.all;
        all.iter().copied()
    }

    fn of_joints(&self, joints: Range<usize>) -> impl Iterator<Item = Channel<'_, D>> {
        let before = |joint| self.all.partition_point(|channel| channel.joint < joint);
        let near = if self.are_by_joint {
            &self.all[before(joints.start)..before(joints.end)]
        } else {
            self.all
        };
        near.iter().filter(move |channel| joints.contains(&channel.joint)).copied()
    }

    #[inline]
    fn info(&self) -> &[u8] {
        &[]
    }

    #[inline]
    fn write(&self, time: f64, cursors: &mut [Cursor], pose: &mut [D::Transform]) {
        write_channels(self.all.iter(), time, cursors, pose);
    }

    fn write_block(
        &self,
        time: f64,
        joints: Range<usize>,
        block: &mut [D::Transform; BLOCK_JOINTS],
    ) {
        let in_block =
            self.of_joints(joints).map(|old| Channel::new(old.joint % BLOCK_JOINTS, old.track));
        write_channels(in_block, time, &mut [], block);
    }
}
