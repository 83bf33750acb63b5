use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::player::Player;
use super::{Channel, ChannelTrack, Clip};
use crate::math::Angle;
use crate::motion::{Animatable, Track, Wrap};
use crate::rig::{RigError, RigSpace, Timeline};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// A 2D clip that owns its keys.
pub type OwnedClip2 = OwnedClip<Dim2>;
/// A 3D clip that owns its keys.
pub type OwnedClip3 = OwnedClip<Dim3>;

/// A [`Clip`] that owns its keys, so that a loader can return it and a struct can hold it.
///
/// It plays with the same bits. Channels that borrowed the very same slice of times or values share
/// one copy of it.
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
#[derive(Clone, Debug)]
#[doc(alias = "AnimationClip")]
pub struct OwnedClip<D: RigSpace> {
    channels: Vec<PooledChannel<D>>,
    times: Vec<f32>,
    vectors: Vec<D::Vector>,
    rotations: Vec<D::Rotation>,
    angles: Vec<Angle>,
    player: Player,
}

/// A channel with its keys taken out, and where in the pools they went.
#[derive(Clone, Debug)]
struct PooledChannel<D: RigSpace> {
    keyless: Channel<'static, D>,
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

impl<D: RigSpace> PooledChannel<D> {
    fn new<T: Animatable>(
        joint: usize,
        track: Track<'_, T>,
        part: fn(Track<'static, T>) -> ChannelTrack<'static, D>,
        times: &mut Pool<f32>,
        values: &mut Pool<T>,
    ) -> Self {
        Self {
            keyless: Channel::new(joint, part(track.with_keys(&[], &[]))),
            times: times.add(track.times()),
            values: values.add(track.values()),
        }
    }
}

impl<D: RigSpace> From<Clip<'_, D>> for OwnedClip<D> {
    /// Copies the keys, and keeps the range and the wrap.
    fn from(clip: Clip<'_, D>) -> Self {
        use ChannelTrack::{Angle, Rotation, Scale, Translation};
        let (mut times, mut vectors) = (Pool::new(), Pool::new());
        let (mut rotations, mut angles) = (Pool::new(), Pool::new());
        let pooled = |channel: &Channel<'_, D>| {
            let (joint, times) = (channel.joint(), &mut times);
            match channel.track() {
                Translation(keys) => {
                    PooledChannel::new(joint, keys, Translation, times, &mut vectors)
                }
                Rotation(keys) => PooledChannel::new(joint, keys, Rotation, times, &mut rotations),
                Angle(keys) => PooledChannel::new(joint, keys, Angle, times, &mut angles),
                Scale(keys) => PooledChannel::new(joint, keys, Scale, times, &mut vectors),
            }
        };
        Self {
            channels: clip.channels().iter().map(pooled).collect(),
            times: times.finish(),
            vectors: vectors.finish(),
            rotations: rotations.finish(),
            angles: angles.finish(),
            player: clip.player,
        }
    }
}

/// Equal channels and timelines, however the keys are shared.
impl<D: RigSpace> PartialEq for OwnedClip<D> {
    fn eq(&self, other: &Self) -> bool {
        self.timeline() == other.timeline() && self.channels().eq(other.channels())
    }
}

impl<D: RigSpace> OwnedClip<D> {
    /// A clip that clamps at its ends, with a copy of the channels' keys.
    pub fn new(channels: &[Channel<'_, D>]) -> Self {
        Clip::new(channels).into()
    }

    /// As [`Clip::with_wrap`].
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { player: self.player.with_wrap(wrap), ..self }
    }

    /// As [`Clip::with_range`], with the same errors.
    pub fn with_range(self, start: f32, end: f32) -> Result<Self, RigError> {
        Ok(Self { player: self.player.with_range(start, end)?, ..self })
    }

    /// The channels, in the order given, borrowing this clip's keys.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = Channel<'_, D>> + Clone {
        self.channels.iter().map(|pooled| self.channel(pooled))
    }

    /// Its range and its wrap.
    pub const fn timeline(&self) -> Timeline {
        self.player.timeline
    }

    /// As [`Clip::sample`], with the same errors.
    pub fn sample(&self, time: impl Into<f64>, pose: &mut [D::Transform]) -> Result<(), RigError> {
        self.player.write_pose(self.channels(), time.into(), &mut [], pose)
    }

    /// As [`Clip::sample_to_scene`], with the same errors.
    pub fn sample_to_scene<S: Storage>(
        &self,
        time: impl Into<f64>,
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        self.player.write_scene(self.channels(), time.into(), &mut [], scene, nodes)
    }

    /// As [`Clip::root_motion`], with the same errors.
    pub fn root_motion(
        &self,
        joint: usize,
        rest: &[D::Transform],
        from: impl Into<f64>,
        to: impl Into<f64>,
    ) -> Result<D::Transform, RigError> {
        self.player.root_motion(self.channels(), joint, rest, [from.into(), to.into()])
    }

    #[inline]
    fn channel(&self, pooled: &PooledChannel<D>) -> Channel<'_, D> {
        use ChannelTrack::{Angle, Rotation, Scale, Translation};
        let (times, values) = (&self.times[pooled.times.clone()], pooled.values.clone());
        let track = match pooled.keyless.track() {
            Translation(track) => Translation(track.with_keys(times, &self.vectors[values])),
            Rotation(track) => Rotation(track.with_keys(times, &self.rotations[values])),
            Angle(track) => Angle(track.with_keys(times, &self.angles[values])),
            Scale(track) => Scale(track.with_keys(times, &self.vectors[values])),
        };
        Channel::new(pooled.keyless.joint(), track)
    }
}
