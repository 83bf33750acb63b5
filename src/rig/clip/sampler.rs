//! Writing channels into a pose, with the bits of sampling each alone but much less work.

use core::borrow::Borrow;

use super::channel::{Channel, ChannelTrack, ROTATION, SCALE, TRANSLATION, rotation_in, slerp_in};
use super::rotation_queue::RotationQueue;
use crate::motion::{Animatable, Cursor, Segment, Track, Wrap};
use crate::rig::RigSpace;

/// Channels that share their times share one search, and slerps run side by side.
#[inline]
pub(super) fn write_channels<'a, D: RigSpace>(
    channels: impl Iterator<Item: Borrow<Channel<'a, D>>>,
    time: f64,
    cursors: &mut [Cursor],
    pose: &mut [D::Transform],
) {
    let (mut searches, mut slerps) = (Searches::new(time, cursors), Slerps::new());
    for (i, channel) in channels.enumerate() {
        let Channel { joint, ref track } = *channel.borrow();
        // Tested in order of frequency, which is faster than the jump of a `match`.
        if let ChannelTrack::Rotation(track) = track {
            let segment = searches.segment(ROTATION, i, track);
            // The last channel wins, so an earlier one must not be written later.
            if slerp_in::<D>(track, segment).is_none() && slerps.0.holds(joint) {
                slerps.flush::<D>(pose);
            }
            slerps.write::<D>(joint, track, segment, pose);
        } else if let ChannelTrack::Translation(track) = track {
            *D::parts(&mut pose[joint]).0 = track.value_in(searches.segment(TRANSLATION, i, track));
        } else if let ChannelTrack::Scale(track) = track {
            *D::parts(&mut pose[joint]).2 = track.value_in(searches.segment(SCALE, i, track));
        } else if let (ChannelTrack::Angle(track), true) = (track, D::IS_PLANAR) {
            let angle = track.value_in(searches.segment(ROTATION, i, track));
            *D::parts(&mut pose[joint]).1 = D::about_z(angle);
        }
    }
    slerps.flush::<D>(pose);
}

/// Rotations on their way to a pose.
pub(super) struct Slerps(RotationQueue);

impl Slerps {
    #[inline(always)]
    pub const fn new() -> Self {
        Self(RotationQueue::new())
    }

    /// Writes the joint's rotation, now or in a later flush.
    #[inline(always)]
    pub fn write<D: RigSpace>(
        &mut self,
        joint: usize,
        track: &Track<'_, D::Rotation>,
        segment: &Segment<'_>,
        pose: &mut [D::Transform],
    ) {
        match slerp_in::<D>(track, segment) {
            Some((start, end, fraction)) if self.0.push(joint, start, end, fraction) => {
                self.flush::<D>(pose)
            }
            Some(_) => {}
            None => *D::parts(&mut pose[joint]).1 = rotation_in::<D>(track, segment),
        }
    }

    #[inline]
    pub fn flush<D: RigSpace>(&mut self, pose: &mut [D::Transform]) {
        self.0.flush(|joint, rotation| *D::parts(&mut pose[joint]).1 = D::from_quat(rotation));
    }
}

/// The latest search for each part, as a file often keys its rotations at other times than the rest.
pub(super) struct Searches<'a, 'c> {
    time: f64,
    cursors: &'c mut [Cursor],
    latest: [Segment<'a>; 3],
}

impl<'a, 'c> Searches<'a, 'c> {
    #[inline(always)]
    pub fn new(time: f64, cursors: &'c mut [Cursor]) -> Self {
        Self { time, cursors, latest: [Segment::NONE; 3] }
    }

    #[inline(always)]
    pub fn segment<T: Animatable>(
        &mut self,
        part: usize,
        channel: usize,
        track: &Track<'a, T>,
    ) -> &Segment<'a> {
        if !self.latest[part].serves(track.times(), track.wrap()) {
            self.search(part, channel, track.times(), track.wrap());
        }
        &self.latest[part]
    }

    /// Out of line, so that the loop over the channels keeps its registers.
    #[inline(never)]
    fn search(&mut self, part: usize, channel: usize, times: &'a [f32], wrap: Wrap) {
        self.latest[part] = match self.latest.iter().find(|segment| segment.serves(times, wrap)) {
            Some(&segment) => segment,
            None => Segment::find(times, wrap, self.time, self.cursors.get_mut(channel)),
        };
    }
}
