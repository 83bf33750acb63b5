//! A clip that another is made from: its joints' locals, and the times at which to look at them.

use alloc::vec::Vec;

use super::channel::{Channel, ChannelTrack};
use crate::float;
use crate::math::Angle;
use crate::motion::{Animatable, Interpolation, Segment, Track, Wrap};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace, Timeline};

/// The most that a rotation changes from one knot to the next, so that whole turns can be counted.
const DEGREES_A_PIECE: f64 = 15.0;
const PIECES_OF_A_CUBIC: f64 = 8.0;
/// The most times that the span between two knots is halved.
const MAX_DEPTH: u32 = 12;

fn check_size(keys: f64) -> Result<(), RigError> {
    if keys <= f64::from(1 << 23) { Ok(()) } else { Err(RigError::TooLarge) }
}

pub(in crate::rig) struct Source<'a, D: RigSpace> {
    /// In order of joint.
    channels: Vec<Channel<'a, D>>,
    pub timeline: Timeline,
    pub parents: &'a [u32],
    rest: &'a [D::Transform],
}

impl<'a, D: RigSpace> Source<'a, D> {
    pub fn new(
        channels: impl Iterator<Item = Channel<'a, D>>,
        timeline: Timeline,
        parents: &'a [u32],
        rest: &'a [D::Transform],
    ) -> Self {
        let mut channels: Vec<_> = channels.collect();
        channels.sort_by_key(Channel::joint);
        Self { channels, timeline, parents, rest }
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
        let mut knots = [&[self.timeline.start(), self.timeline.end()], others].concat();
        let turn = |a, b| D::into_quat(a).angle_between(D::into_quat(b));
        for channel in joints.iter().flat_map(|&joint| self.of_joint(joint)) {
            match channel.track {
                ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => {
                    self.add(&mut knots, track, |_, _| Angle::ZERO)
                }
                ChannelTrack::Rotation(track) => self.add(&mut knots, track, turn),
                ChannelTrack::Angle(track) => self.add(&mut knots, track, |a, b| (b - a).abs()),
            }?;
            knots.sort_by(f32::total_cmp);
            knots.dedup();
        }
        knots.sort_by(f32::total_cmp);
        knots.dedup();
        Ok(knots)
    }

    fn of_joint(&self, joint: usize) -> &[Channel<'a, D>] {
        let before = |joint| self.channels.partition_point(|channel| channel.joint < joint);
        &self.channels[before(joint)..before(joint + 1)]
    }

    fn add<T: Animatable>(
        &self,
        knots: &mut Vec<f32>,
        track: Track<'_, T>,
        turn: impl Fn(T, T) -> Angle,
    ) -> Result<(), RigError> {
        let (start, end) = (self.timeline.start(), self.timeline.end());
        let (first, last) = (f64::from(track.start()), f64::from(track.end()));
        let (mode, wrap, clamped) =
            (track.interpolation(), track.wrap(), track.with_wrap(Wrap::Clamp));

        let mut one_lap = Vec::from([last]);
        for span in track.times().windows(2) {
            let (from, to) = (f64::from(span[0]), f64::from(span[1]));
            let degrees = turn(clamped.sample(from), clamped.sample(to)).to_degrees_f64();
            let pieces = float::ceil_f64(degrees / DEGREES_A_PIECE);
            let pieces = match mode {
                Interpolation::Step => 1.0,
                Interpolation::Linear => pieces.max(1.0),
                Interpolation::Cubic => pieces + PIECES_OF_A_CUBIC,
            };
            check_size(one_lap.len() as f64 + pieces)?;
            one_lap.extend((0..pieces as u32).map(|i| from + (to - from) * f64::from(i) / pieces));
        }

        let repeats = wrap != Wrap::Clamp && last > first;
        let lap_of = |time: f32| float::floor_f64((f64::from(time) - first) / (last - first));
        let [first_lap, last_lap] = if repeats { [start, end].map(lap_of) } else { [0.0; 2] };
        check_size(knots.len() as f64 + (last_lap - first_lap + 1.0) * one_lap.len() as f64)?;
        for lap in (0..=(last_lap - first_lap) as u32).map(|lap| first_lap + f64::from(lap)) {
            let is_return = wrap == Wrap::PingPong && float::wrap_f64(lap, 2.0) == 1.0;
            for &time in &one_lap {
                let may_jump = mode == Interpolation::Step || (repeats && time == first);
                let time = if is_return { first + (last - time) } else { time };
                let time = (time + lap * (last - first)) as f32;
                // A jump lies between two adjacent floats.
                let beside = [start, end].map(|side| float::next_toward(time, side));
                let times = beside.into_iter().filter(|_| may_jump).chain([time]);
                knots.extend(times.filter(|time| (start..=end).contains(time)));
            }
        }
        Ok(())
    }
}

/// Linear keys at the knots, and between them wherever `is_far(wanted, played)`. Other tracks have `used` keys.
pub(in crate::rig) fn resample<D: RigSpace>(
    knots: &[f32],
    used: usize,
    local_at: impl Fn(f32) -> Result<D::Transform, RigError>,
    is_far: impl Fn(D::Transform, D::Transform) -> bool,
) -> Result<(Vec<f32>, Vec<D::Transform>), RigError> {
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
