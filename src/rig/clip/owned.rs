//! A clip with a copy of its keys.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::borrowed::Clip;
use super::channel::{Channel, ChannelTrack};
use super::generic::{Channels, ClipStorage, GenericClip};
use super::playlist::Playlist;
use super::sampler::Searches;
use crate::math::Angle;
use crate::motion::{Animatable, Cursor, Track};
use crate::rig::block::BLOCK_JOINTS;
use crate::rig::info::{NamedTimes, Section};
use crate::rig::{GenericSkeleton, RigError, RigSpace, SkeletonStorage, Timeline};
use crate::space::{Dim2, Dim3};

/// A 2D clip that owns its keys.
pub type OwnedClip2 = OwnedClip<Dim2>;
/// A 3D clip that owns its keys.
pub type OwnedClip3 = OwnedClip<Dim3>;

/// A [`Clip`] that owns its keys, so that a loader can return it and a struct can hold it.
///
/// It plays with the same bits, by the methods of [`GenericClip`]. Channels that borrowed the
/// very same slice of times or values share one copy of it.
///
/// ```
/// use kinetree::motion::{Interpolation::Linear, Track, TrackError};
/// use kinetree::rig::{Channel3, OwnedClip3};
/// use kinetree::{Transform3, Vec3};
///
/// fn hop(height: f32) -> Result<OwnedClip3, TrackError> {
///     let positions = [Vec3::ZERO, Vec3::Y * height];
///     Ok(OwnedClip3::new(&[Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &positions)?)]))
/// }
///
/// let mut pose = [Transform3::IDENTITY];
/// hop(3.0)?.sample(0.5, &mut pose)?;
/// assert_eq!(pose[0].translation.y, 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "AnimationClip")]
pub type OwnedClip<D> = GenericClip<D, OwnedChannels<D>>;

#[derive(Clone, Debug)]
pub struct OwnedChannels<D: RigSpace> {
    all: Vec<PooledChannel>,
    /// Each distinct kind of track, with its keys taken out.
    kinds: Vec<ChannelTrack<'static, D>>,
    /// Indices into `all`, in order of joint and then of index.
    by_joint: Vec<usize>,
    /// One for each block of joints that has channels.
    playlists: Vec<Playlist<D>>,
    times: Vec<f32>,
    vectors: Vec<D::Vector>,
    rotations: Vec<D::Rotation>,
    angles: Vec<Angle>,
    info: Vec<u8>,
}

/// A channel, as where its kind and its keys went.
#[derive(Clone, Debug)]
struct PooledChannel {
    joint: usize,
    kind: usize,
    times: Range<usize>,
    values: Range<usize>,
}

/// Copies each distinct slice once.
struct Pool<T> {
    items: Vec<T>,
    starts: BTreeMap<(*const T, usize), usize>,
}

impl<T: Copy> Pool<T> {
    const fn new() -> Self {
        Self { items: Vec::new(), starts: BTreeMap::new() }
    }

    fn add(&mut self, slice: &[T]) -> Range<usize> {
        let start = *self.starts.entry((slice.as_ptr(), slice.len())).or_insert_with(|| {
            self.items.extend_from_slice(slice);
            self.items.len() - slice.len()
        });
        start..start + slice.len()
    }

    fn finish(mut self) -> Vec<T> {
        self.items.shrink_to_fit();
        self.items
    }
}

const fn keyless<T: Animatable>(track: Track<'_, T>) -> Track<'static, T> {
    track.with_keys(&[], &[])
}

impl<D: RigSpace> From<Clip<'_, D>> for OwnedClip<D> {
    /// Copies the keys, and keeps the range and the wrap.
    fn from(clip: Clip<'_, D>) -> Self {
        use ChannelTrack::{Angle, Rotation, Scale, Translation};
        let (mut kinds, mut times, mut vectors) = (Vec::new(), Pool::new(), Pool::new());
        let (mut rotations, mut angles) = (Pool::new(), Pool::new());
        let pooled = |channel: &Channel<'_, D>| {
            let (kind, values) = match channel.track {
                Translation(track) => (Translation(keyless(track)), vectors.add(track.values())),
                Rotation(track) => (Rotation(keyless(track)), rotations.add(track.values())),
                Angle(track) => (Angle(keyless(track)), angles.add(track.values())),
                Scale(track) => (Scale(keyless(track)), vectors.add(track.values())),
            };
            let kind = kinds.iter().position(|&known| known == kind).unwrap_or_else(|| {
                kinds.push(kind);
                kinds.len() - 1
            });
            let times = times.add(channel.clock().0);
            PooledChannel { joint: channel.joint, kind, times, values }
        };
        let mut by_joint: Vec<usize> = (0..clip.channels().len()).collect();
        by_joint.sort_unstable_by_key(|&i| (clip.channels()[i].joint, i));
        let mut channels = OwnedChannels {
            all: clip.channels().iter().map(pooled).collect(),
            kinds,
            by_joint,
            playlists: Vec::new(),
            times: times.finish(),
            vectors: vectors.finish(),
            rotations: rotations.finish(),
            angles: angles.finish(),
            info: Vec::new(),
        };
        let entry = |&index: &usize| {
            (channels.channel(&channels.all[index]), index, channels.all[index].values.start)
        };
        channels.playlists =
            Playlist::for_each_block(&Vec::from_iter(channels.by_joint.iter().map(entry)));
        let GenericClip { timeline, highest_joint, can_overflow, space, .. } = clip;
        Self { channels, timeline, highest_joint, can_overflow, space }
    }
}

impl<D: RigSpace> OwnedClip<D> {
    /// A clip that clamps at its ends, with a copy of the channels' keys.
    pub fn new(channels: &[Channel<'_, D>]) -> Self {
        Clip::new(channels).into()
    }

    /// `info` is a valid section.
    pub(in crate::rig) fn from_parts(
        channels: &[Channel<'_, D>],
        timeline: Timeline,
        info: Vec<u8>,
    ) -> Self {
        let clip = Self::new(channels);
        Self { timeline, channels: OwnedChannels { info, ..clip.channels }, ..clip }
    }

    /// As [`Clip::with_range`], with the same errors.
    pub fn with_range(self, start: f32, end: f32) -> Result<Self, RigError> {
        Ok(Self { timeline: Timeline::new(start, end, self.timeline.wrap())?, ..self })
    }

    /// This clip, knowing that it is for `skeleton`. From then on a call that can tell refuses to play
    /// or pack it on another. The importer and the packer do this for their clips.
    ///
    /// ```
    /// # use kinetree::rig::{OwnedClip3, RigError, Skeleton3};
    /// # use kinetree::{Transform3, solver::NO_PARENT};
    /// let arm = Skeleton3::new([NO_PARENT, 0], [Transform3::IDENTITY; 2])?;
    /// let clip = OwnedClip3::new(&[]).with_skeleton(&arm)?;
    /// let refusal = clip.sample(0.0, &mut [Transform3::IDENTITY; 3]);
    /// assert_eq!(refusal, Err(RigError::WrongSkeleton { expected: 2, found: 3 }));
    /// # Ok::<(), RigError>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::JointOutOfRange`], and [`RigError::WrongSkeleton`] if it is known to be for another.
    pub fn with_skeleton(
        mut self,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    ) -> Result<Self, RigError> {
        self.channels.info = self.info().stamped(skeleton)?;
        self.check_joints(skeleton.parents().len()).map(|()| self)
    }

    /// This clip with these events, such as footsteps, in place of any that it had. Each is a time and
    /// a name. They may be in any order, and those at one time are heard in the order given.
    ///
    /// ```
    /// # use kinetree::rig::{OwnedClip3, RigError};
    /// # let chop = OwnedClip3::new(&[]).with_range(0.0, 1.0)?;
    /// let chop = chop.with_events(&[(0.2, "whoosh"), (0.45, "hit")])?;
    /// assert!(chop.info().events_between(0.4, 0.5)?.eq([(0.45, "hit")]));
    /// # Ok::<(), RigError>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`] and [`RigError::TooLarge`].
    #[doc(alias = "AddEvent")]
    pub fn with_events(mut self, events: &[(f32, &str)]) -> Result<Self, RigError> {
        let bytes = NamedTimes::write(events)?;
        let events = NamedTimes(&bytes);
        self.channels.info = Section { events, ..self.info().section() }.to_bytes();
        Ok(self)
    }

    /// This clip with these marks for keeping in step, in place of any that it had. Each is a time and
    /// a name, such as `"left"` where the left foot lands.
    ///
    /// # Errors
    /// As [`with_events`](Self::with_events).
    pub fn with_marks(mut self, marks: &[(f32, &str)]) -> Result<Self, RigError> {
        let bytes = NamedTimes::write(marks)?;
        let marks = NamedTimes(&bytes);
        self.channels.info = Section { marks, ..self.info().section() }.to_bytes();
        Ok(self)
    }

    /// The channels, in the order given, borrowing this clip's keys.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = Channel<'_, D>> + Clone {
        self.channels.iter()
    }
}

impl<D: RigSpace> ClipStorage<D> for OwnedChannels<D> {}

impl<D: RigSpace> Channels<D> for OwnedChannels<D> {
    #[inline]
    fn iter(&self) -> impl ExactSizeIterator<Item = Channel<'_, D>> + Clone {
        self.all.iter().map(|pooled| self.channel(pooled))
    }

    fn of_joints(&self, joints: Range<usize>) -> impl Iterator<Item = Channel<'_, D>> {
        let before = |joint| self.by_joint.partition_point(|&i| self.all[i].joint < joint);
        self.by_joint[before(joints.start)..before(joints.end)]
            .iter()
            .map(|&i| self.channel(&self.all[i]))
    }

    #[inline]
    fn info(&self) -> &[u8] {
        &self.info
    }

    #[inline]
    fn write(&self, time: f64, cursors: &mut [Cursor], pose: &mut [D::Transform]) {
        let mut searches = Searches::new(time, cursors);
        for playlist in &self.playlists {
            self.play(playlist, &mut searches, &mut pose[playlist.first..]);
        }
    }

    fn write_block(
        &self,
        time: f64,
        joints: Range<usize>,
        block: &mut [D::Transform; BLOCK_JOINTS],
    ) {
        let first = joints.start - joints.start % BLOCK_JOINTS;
        if let Ok(index) = self.playlists.binary_search_by_key(&first, |playlist| playlist.first) {
            self.play(&self.playlists[index], &mut Searches::new(time, &mut []), block);
        }
    }
}

impl<D: RigSpace> OwnedChannels<D> {
    #[inline]
    fn channel(&self, pooled: &PooledChannel) -> Channel<'_, D> {
        Channel::new(pooled.joint, self.track(pooled, Some(pooled.values.clone())))
    }

    /// With these of its pool's values, or all.
    #[inline]
    fn track(&self, pooled: &PooledChannel, values: Option<Range<usize>>) -> ChannelTrack<'_, D> {
        use ChannelTrack::{Angle, Rotation, Scale, Translation};
        fn part<T>(pool: &[T], values: Option<Range<usize>>) -> &[T] {
            values.map_or(pool, |values| &pool[values])
        }
        let times = &self.times[pooled.times.clone()];
        match self.kinds[pooled.kind] {
            Translation(track) => Translation(track.with_keys(times, part(&self.vectors, values))),
            Rotation(track) => Rotation(track.with_keys(times, part(&self.rotations, values))),
            Angle(track) => Angle(track.with_keys(times, part(&self.angles, values))),
            Scale(track) => Scale(track.with_keys(times, part(&self.vectors, values))),
        }
    }

    fn play<'s>(
        &'s self,
        playlist: &Playlist<D>,
        searches: &mut Searches<'s, '_>,
        pose: &mut [D::Transform],
    ) {
        playlist.write(|index| self.track(&self.all[index], None), searches, pose);
    }
}
