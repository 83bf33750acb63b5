//! Writing channels into a pose, with the bits of sampling each alone but much less work.

use core::borrow::Borrow;

use super::channel::{Channel, ChannelTrack, ROTATION, SCALE, TRANSLATION, slerp_in};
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
    let (mut searches, mut slerps) = (Searches::new(time, cursors), RotationQueue::new());
    for (i, channel) in channels.enumerate() {
        let Channel { joint, ref track } = *channel.borrow();
        // Tested in order of frequency, which is faster than the jump of a `match`.
        if let ChannelTrack::Rotation(track) = track {
            let segment = searches.segment(ROTATION, i, track);
            // The last channel wins, so an earlier one must not be written later.
            if slerp_in::<D>(track, segment).is_none() && slerps.holds(joint) {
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
