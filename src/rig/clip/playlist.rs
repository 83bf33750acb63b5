//! An owned clip's channels, sorted once for playing: those that never change are values, and the
//! rest are in runs that share a search.

use alloc::vec::Vec;

use super::channel::{Channel, ChannelTrack, ROTATION, SCALE, TRANSLATION, holds};
use super::rotation_queue::RotationQueue;
use super::sampler::Searches;
use crate::motion::{Animatable, Interpolation, Track};
use crate::rig::RigSpace;
use crate::rig::block::BLOCK_JOINTS;

/// What there is to write for some adjacent joints, which count from `first`.
#[derive(Clone, Debug)]
pub(super) struct Playlist<D: RigSpace> {
    pub first: usize,
    translations: Vec<(u8, D::Vector)>,
    rotations: Vec<(u8, D::Rotation)>,
    scales: Vec<(u8, D::Vector)>,
    runs: Vec<Run>,
}

/// Channels that differ only in their joints and values.
#[derive(Clone, Debug)]
struct Run {
    /// The index of the first.
    channel: usize,
    /// Each one's joint, and where its values begin in their pool.
    members: Vec<(u8, usize)>,
}

/// A channel, its index, and where its values begin in their pool.
pub(super) type Entry<'a, D> = (Channel<'a, D>, usize, usize);

impl<D: RigSpace> Playlist<D> {
    /// `entries` are by joint, and then by index.
    pub fn for_each_block(entries: &[Entry<'_, D>]) -> Vec<Self> {
        entries
            .chunk_by(|a, b| a.0.joint / BLOCK_JOINTS == b.0.joint / BLOCK_JOINTS)
            .map(Self::new)
            .collect()
    }

    fn new(entries: &[Entry<'_, D>]) -> Self {
        let first = entries[0].0.joint / BLOCK_JOINTS * BLOCK_JOINTS;
        let (translations, rotations, scales) = (Vec::new(), Vec::new(), Vec::new());
        let mut this = Self { first, translations, rotations, scales, runs: Vec::new() };
        let (mut is_written, mut moving) = ([[false; 3]; BLOCK_JOINTS], Vec::new());
        // Of two channels for one part, the last wins.
        for &(channel, index, values) in entries.iter().rev() {
            let joint = channel.joint - first;
            if core::mem::replace(&mut is_written[joint][channel.part()], true) {
                continue;
            }
            let joint = joint as u8;
            let likeness = match channel.track {
                ChannelTrack::Translation(track) => sort(joint, track, &mut this.translations),
                ChannelTrack::Rotation(track)
                    if !holds::<D>(track.values()[0], track.values()[0]) =>
                {
                    Some(likeness(track))
                }
                ChannelTrack::Rotation(track) => sort(joint, track, &mut this.rotations),
                ChannelTrack::Scale(track) => sort(joint, track, &mut this.scales),
                ChannelTrack::Angle(track) => Some(likeness(track)),
            };
            let is_angle = matches!(channel.track, ChannelTrack::Angle(_));
            moving
                .extend(likeness.map(|likeness| {
                    ((likeness, channel.part(), is_angle), index, (joint, values))
                }));
        }
        moving.sort_unstable();
        let runs = moving.chunk_by(|a, b| a.0 == b.0);
        this.runs = runs
            .map(|run| Run {
                channel: run[0].1,
                members: run.iter().map(|member| member.2).collect(),
            })
            .collect();
        this
    }

    /// `pose` begins at [`first`](Self::first). `channel` gives the one of an index, with its whole pool as its values.
    #[inline]
    pub fn write<'a>(
        &self,
        channel: impl Fn(usize) -> ChannelTrack<'a, D>,
        searches: &mut Searches<'a, '_>,
        pose: &mut [D::Transform],
    ) {
        for &(joint, translation) in &self.translations {
            *D::parts(&mut pose[usize::from(joint)]).0 = translation;
        }
        for &(joint, rotation) in &self.rotations {
            *D::parts(&mut pose[usize::from(joint)]).1 = rotation;
        }
        for &(joint, scale) in &self.scales {
            *D::parts(&mut pose[usize::from(joint)]).2 = scale;
        }
        let mut slerps = RotationQueue::new();
        for run in &self.runs {
            match channel(run.channel) {
                ChannelTrack::Translation(pool) => {
                    let segment = *searches.segment(TRANSLATION, run.channel, &pool);
                    for (joint, track) in run.tracks(pool) {
                        *D::parts(&mut pose[joint]).0 = track.value_in(&segment);
                    }
                }
                ChannelTrack::Rotation(pool) => {
                    let segment = *searches.segment(ROTATION, run.channel, &pool);
                    for (joint, track) in run.tracks(pool) {
                        slerps.write::<D>(joint, &track, &segment, pose);
                    }
                }
                ChannelTrack::Scale(pool) => {
                    let segment = *searches.segment(SCALE, run.channel, &pool);
                    for (joint, track) in run.tracks(pool) {
                        *D::parts(&mut pose[joint]).2 = track.value_in(&segment);
                    }
                }
                ChannelTrack::Angle(pool) => {
                    let segment = *searches.segment(ROTATION, run.channel, &pool);
                    for (joint, track) in run.tracks(pool) {
                        *D::parts(&mut pose[joint]).1 = D::about_z(track.value_in(&segment));
                    }
                }
            }
        }
        slerps.flush::<D>(pose);
    }
}

impl Run {
    #[inline(always)]
    fn tracks<'a, T: Animatable>(
        &self,
        pool: Track<'a, T>,
    ) -> impl Iterator<Item = (usize, Track<'a, T>)> {
        let track = move |start| pool.with_keys(pool.times(), &pool.values()[start..]);
        self.members.iter().map(move |&(joint, start)| (joint.into(), track(start)))
    }
}

/// What the tracks of a run have in common.
type Likeness = (*const f32, usize, [u8; 3]);

fn likeness<T: Animatable>(track: Track<'_, T>) -> Likeness {
    let settings = [track.wrap() as u8, track.interpolation() as u8, track.can_overflow().into()];
    (track.times().as_ptr(), track.times().len(), settings)
}

/// Adds a track that never changes to `stills`. For any other it tells the run.
fn sort<T: Animatable>(
    joint: u8,
    track: Track<'_, T>,
    stills: &mut Vec<(u8, T)>,
) -> Option<Likeness> {
    let values = track.values();
    let bits = |value: T| value.split().map(f64::to_bits);
    if track.interpolation() == Interpolation::Cubic
        || values.iter().any(|&value| bits(value) != bits(values[0]))
    {
        return Some(likeness(track));
    }
    stills.push((joint, values[0]));
    None
}
