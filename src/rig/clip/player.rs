//! Playing a list of channels, wherever their keys are kept.

use core::borrow::Borrow;

use super::Channel;
use super::sampler::write_channels;
use crate::float;
use crate::motion::{Cursor, Wrap};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace, Timeline};
use crate::scene::{Scene, Storage};
use crate::space::NodeId;

/// A clip's timeline, and what was learnt from its channels. Each method takes those same channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Player {
    pub timeline: Timeline,
    highest_joint: Option<usize>,
    can_overflow: bool,
}

impl Player {
    pub const fn new<D: RigSpace>(channels: &[Channel<'_, D>]) -> Self {
        let (mut start, mut end, mut highest_joint, mut can_overflow) = (0.0, 0.0, None, false);
        let mut i = 0;
        while i < channels.len() {
            let (joint, (first, last)) = (channels[i].joint(), channels[i].span());
            start = float::min(first, start);
            end = if i == 0 { last } else { float::max(last, end) };
            if !matches!(highest_joint, Some(highest) if highest > joint) {
                highest_joint = Some(joint);
            }
            can_overflow |= channels[i].can_overflow();
            i += 1;
        }
        Self { timeline: Timeline::clamped(start, end), highest_joint, can_overflow }
    }

    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { timeline: self.timeline.with_wrap(wrap), ..self }
    }

    pub const fn with_range(self, start: f32, end: f32) -> Result<Self, RigError> {
        match Timeline::new(start, end, self.timeline.wrap()) {
            Ok(timeline) => Ok(Self { timeline, ..self }),
            Err(error) => Err(error),
        }
    }

    fn checked_time<'a, D: RigSpace>(
        &self,
        mut channels: impl Iterator<Item: Borrow<Channel<'a, D>>>,
        time: f64,
        joints: usize,
    ) -> Result<f64, RigError> {
        RigError::check_finite(time.is_finite())?;
        self.highest_joint.map_or(Ok(()), |joint| RigError::check_joint(joint, joints))?;
        let time = self.timeline.wrapped(time);
        let overflows =
            self.can_overflow && channels.any(|channel| channel.borrow().overflows_at(time));
        RigError::check_finite(!overflows).map(|()| time)
    }

    pub fn write_pose<'a, D: RigSpace>(
        &self,
        channels: impl Iterator<Item: Borrow<Channel<'a, D>>> + Clone,
        time: f64,
        cursors: &mut [Cursor],
        pose: &mut [D::Transform],
    ) -> Result<(), RigError> {
        let time = self.checked_time(channels.clone(), time, pose.len())?;
        write_channels(channels, time, cursors, pose);
        Ok(())
    }

    pub fn write_scene<'a, D: RigSpace, S: Storage>(
        &self,
        channels: impl Iterator<Item: Borrow<Channel<'a, D>>> + Clone,
        time: f64,
        cursors: &mut [Cursor],
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        let time = self.checked_time(channels.clone(), time, nodes.len())?;
        for channel in channels.clone() {
            scene.transform(nodes[channel.borrow().joint()])?;
        }
        for (i, channel) in channels.enumerate() {
            let channel = channel.borrow();
            let write = |local: &mut D::Transform| channel.write(time, cursors.get_mut(i), local);
            scene.edit_transform(nodes[channel.joint()], write)?;
        }
        Ok(())
    }

    pub fn root_motion<'a, D: RigSpace>(
        &self,
        channels: impl Iterator<Item: Borrow<Channel<'a, D>>> + Clone,
        joint: usize,
        rest: &[D::Transform],
        [from, to]: [f64; 2],
    ) -> Result<D::Transform, RigError> {
        RigError::check_joint(joint, rest.len())?;
        let mut fits = all_finite(&rest[joint..=joint]);
        let motion = self.timeline.root_motion::<D>(from, to, |time| {
            let mut local = rest[joint];
            for channel in channels.clone().filter(|channel| channel.borrow().joint() == joint) {
                let channel = *channel.borrow();
                // A track that loops by itself is back at its start just when the lap is complete.
                let is_last_key = time == f64::from(channel.span().1);
                let ends_lap = is_last_key && time == f64::from(self.timeline.end());
                let channel = if ends_lap { channel.clamped() } else { channel };
                fits &= !channel.overflows_at(time);
                channel.write(time, None, &mut local);
            }
            local
        })?;
        RigError::check_finite(fits).map(|()| motion)
    }
}
