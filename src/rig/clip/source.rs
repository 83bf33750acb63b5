//! A clip that another is made from: its joints' locals, and the times at which to look at them.

use alloc::vec::Vec;

use super::channel::Channel;
use super::knots::{self, CUBIC_PROBES, check_size, cuts, union};
use crate::float;
use crate::motion::{Interpolation, Segment, Wrap};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace, Timeline};

/// The most that a rotation changes from one knot to the next, so that whole turns can be counted.
const DEGREES_A_PIECE: f64 = 15.0;
/// The most times that the span between two knots is halved.
const MAX_DEPTH: u32 = 12;

pub(in crate::rig) struct Source<'a, D: RigSpace> {
    /// In order of joint.
    channels: Vec<Channel<'a, D>>,
    pub timeline: Timeline,
    rest: &'a [D::Transform],
}

impl<'a, D: RigSpace> Source<'a, D> {
    pub fn new(
        channels: impl Iterator<Item = Channel<'a, D>>,
        timeline: Timeline,
        rest: &'a [D::Transform],
    ) -> Self {
        let mut channels: Vec<_> = channels.collect();
        channels.sort_by_key(Channel::joint);
        Self { channels, timeline, rest }
    }

    /// `time` is within the range, and is not wrapped: the end is the end.
    pub fn local(&self, joint: usize, time: f32) -> Result<D::Transform, RigError> {
        let mut local = self.rest[joint];
        for channel in self.of_joint(joint) {
            // A track that loops by itself is back at its start just when the lap is complete.
            let (times, wrap) = channel.clock();
            let ends_lap = times.last() == Some(&time) && time == self.timeline.end();
            let wrap = if ends_lap { Wrap::Clamp } else { wrap };
            RigError::check_finite(ends_lap || !channel.overflows_at(time.into()))?;
            channel.write_in(&Segment::find(times, wrap, time.into(), None), &mut local);
        }
        RigError::check_finite(all_finite(&[local])).map(|()| local)
    }

    /// The range's ends, `others`, and the times between which these joints move smoothly and little.
    pub fn knots(&self, joints: &[usize], others: &[f32]) -> Result<Vec<f32>, RigError> {
        let mut times = union([&[self.timeline.start(), self.timeline.end()], others].into_iter());
        for channel in joints.iter().flat_map(|&joint| self.of_joint(joint)) {
            let own = knots::find(channel.track, self.timeline)?;
            let rotation_at = |time: f32| {
                let mut local = D::Transform::default();
                channel.write(time.into(), None, &mut local);
                D::into_3d(local).rotation
            };
            let is_cubic = channel.interpolation() == Interpolation::Cubic;
            for span in own.windows(2) {
                let turn = rotation_at(span[0]).angle_between(rotation_at(span[1]));
                let pieces = float::ceil_f64(turn.to_degrees_f64() / DEGREES_A_PIECE) as u32;
                let pieces = pieces + if is_cubic { CUBIC_PROBES } else { 0 };
                times.extend(cuts(span[0], span[1], pieces).map(|time| time as f32));
                check_size(times.len() as f64)?;
            }
            times = union([&times[..], &own].into_iter());
            check_size(times.len() as f64)?;
        }
        Ok(times)
    }

    fn of_joint(&self, joint: usize) -> &[Channel<'a, D>] {
        let before = |joint| self.channels.partition_point(|channel| channel.joint < joint);
        &self.channels[before(joint)..before(joint + 1)]
    }
}

/// Times, and a joint's local at each.
pub(in crate::rig) type Keys<T> = (Vec<f32>, Vec<T>);

/// Linear keys at the knots, and between them wherever `is_far(wanted, played)`. Other tracks have `used` keys.
pub(in crate::rig) fn resample<D: RigSpace>(
    knots: &[f32],
    used: usize,
    local_at: impl Fn(f32) -> Result<D::Transform, RigError>,
    is_far: impl Fn(D::Transform, D::Transform) -> bool,
) -> Result<Keys<D::Transform>, RigError> {
    let key = |time| local_at(time).map(|local| (time, local));
    let (mut keys, mut ends) = (Vec::from([key(knots[0])?]), Vec::new());
    for &knot in &knots[1..] {
        ends.push((key(knot)?, 0));
        while let Some((to, depth)) = ends.pop() {
            let from = keys[keys.len() - 1];
            let (start, span) = (f64::from(from.0), f64::from(to.0) - f64::from(from.0));
            let time_at = |part: f64| (start + span * part) as f32;
            let strays = |time: f32| {
                let played = D::lerp(from.1, to.1, (f64::from(time) - start) / span);
                local_at(time).map(|wanted| is_far(wanted, played))
            };
            let middle = time_at(0.5);
            let can_split = depth < MAX_DEPTH && from.0 < middle && middle < to.0;
            // The second look is off centre, where whole turns cannot hide.
            if can_split && (strays(middle)? || strays(time_at(0.31))?) {
                ends.extend([(to, depth + 1), (key(middle)?, depth + 1)]);
            } else {
                keys.push(to);
            }
        }
        check_size((used + keys.len()) as f64)?;
    }
    Ok(keys.into_iter().unzip())
}
