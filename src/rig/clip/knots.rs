//! Knots: times between which a channel is smooth and rotates less than half a turn.

use alloc::vec::Vec;

use super::channel::ChannelTrack;
use crate::float;
use crate::math::{Angle, Vec4};
use crate::motion::{Animatable, Interpolation, Track, Wrap};
use crate::rig::{RigError, RigSpace, Timeline};

/// The most keys in a channel.
const MAX_KEYS: u32 = 1 << 23;
/// A cubic is looked at this often between two knots.
pub(in crate::rig) const CUBIC_PROBES: u32 = 8;

pub(in crate::rig) fn check_size(keys: f64) -> Result<(), RigError> {
    if keys <= f64::from(MAX_KEYS) { Ok(()) } else { Err(RigError::TooLarge) }
}

/// They include the ends of `range`.
pub(in crate::rig) fn find<D: RigSpace>(
    track: ChannelTrack<'_, D>,
    range: Timeline,
) -> Result<Vec<f32>, RigError> {
    let (start, end) = (range.start(), range.end());
    let mut knots = Knots { times: Vec::new(), sorted: 0, start, end };
    knots.add([start])?;
    match track {
        ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => {
            knots.add_track(&track, &[])
        }
        ChannelTrack::Angle(track) => knots.add_track(&track, &within_spins(&track)?),
        ChannelTrack::Rotation(track) => knots.add_track(&track, &within_swings::<D>(&track)),
    }?;
    knots.add([end])?;
    knots.sort()?;
    Ok(knots.times)
}

/// All the times of some lists, in order.
pub(in crate::rig) fn union<'a>(lists: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut lists: Vec<&[f32]> = lists.collect();
    // Equal lists are shared, and the order in which they join does not show.
    lists.sort_unstable_by_key(|list| list.as_ptr());
    lists.dedup_by_key(|list| list.as_ptr());
    let mut times = lists.concat();
    times.sort_unstable_by(f32::total_cmp);
    times.dedup();
    times
}

/// The times that cut a span into equal pieces, without its ends.
pub(in crate::rig) fn cuts(from: f32, to: f32, pieces: u32) -> impl Iterator<Item = f64> {
    let (from, span) = (f64::from(from), f64::from(to) - f64::from(from));
    (1..pieces).map(move |piece| from + span * f64::from(piece) / f64::from(pieces))
}

struct Knots {
    times: Vec<f32>,
    /// How many there were at the last sort.
    sorted: usize,
    start: f32,
    end: f32,
}

impl Knots {
    fn add_track<T: Animatable + PartialEq>(
        &mut self,
        track: &Track<'_, T>,
        within: &[f32],
    ) -> Result<(), RigError> {
        let (times, values, mode) = (track.times(), track.values(), track.interpolation());
        if times.len() == 1
            || (mode != Interpolation::Cubic && values.iter().all(|value| *value == values[0]))
        {
            return Ok(());
        }
        self.add_laps(track, times, mode == Interpolation::Step)?;
        self.add_laps(track, within, false)
    }

    /// Adds `times` as often as the track's own wrap repeats them. A jump takes two adjacent floats.
    fn add_laps<T: Animatable>(
        &mut self,
        track: &Track<'_, T>,
        times: &[f32],
        are_jumps: bool,
    ) -> Result<(), RigError> {
        let (first, last) = (f64::from(track.start()), f64::from(track.end()));
        let lap_of = |time: f32| float::floor_f64((f64::from(time) - first) / (last - first));
        let laps = if track.wrap() == Wrap::Clamp || times.is_empty() {
            [0.0; 2]
        } else {
            [self.start, self.end].map(lap_of)
        };
        check_size((laps[1] - laps[0] - 1.0) * times.len() as f64)?;
        for count in 0..=(laps[1] - laps[0]) as u32 {
            let lap = laps[0] + f64::from(count);
            let is_return = track.wrap() == Wrap::PingPong && float::wrap_f64(lap, 2.0) == 1.0;
            let unwrapped = |time: f64| {
                let offset = if is_return { last - time } else { time - first };
                (first + lap * (last - first) + offset) as f32
            };
            for &time in times {
                let at = if lap == 0.0 { time } else { unwrapped(time.into()) };
                let [before, _, _] = around(time);
                if track.wrap() == Wrap::Loop && (time == track.start() || time == track.end()) {
                    self.add(around(at))?;
                }
                match (are_jumps, lap == 0.0) {
                    (false, _) => self.add([at]),
                    (true, true) => self.add([before, at]),
                    // A track steps as soon as its wrapped time rounds to the key's.
                    (true, false) => {
                        self.add(around(unwrapped((f64::from(before) + f64::from(time)) / 2.0)))
                    }
                }?;
            }
        }
        Ok(())
    }

    fn add<const N: usize>(&mut self, times: [f32; N]) -> Result<(), RigError> {
        let range = self.start..=self.end;
        self.times.extend(times.into_iter().filter(|time| range.contains(time)));
        if self.times.len() > 2 * self.sorted + 1024 { self.sort() } else { Ok(()) }
    }

    fn sort(&mut self) -> Result<(), RigError> {
        self.times.sort_unstable_by(f32::total_cmp);
        self.times.dedup();
        self.sorted = self.times.len();
        check_size(self.sorted as f64)
    }
}

fn around(time: f32) -> [f32; 3] {
    [float::next_toward(time, f32::MIN), time, float::next_toward(time, f32::MAX)]
}

fn part_way(from: f32, to: f32, fraction: f64) -> f32 {
    (f64::from(from) + (f64::from(to) - f64::from(from)) * fraction) as f32
}

/// An angle can make whole turns between two keys, which no probe would see. Cuts them into quarters.
fn within_spins(track: &Track<'_, Angle>) -> Result<Vec<f32>, RigError> {
    let (mut times, degrees) = (Vec::new(), |at: usize| track.values()[at].to_degrees_f64());
    for (key, span) in track.times().windows(2).enumerate() {
        let greatest_change = match track.interpolation() {
            Interpolation::Step => 0.0,
            Interpolation::Linear => (degrees(key + 1) - degrees(key)).abs(),
            Interpolation::Cubic => {
                let tangents = degrees(3 * key + 2).abs() + degrees(3 * key + 3).abs();
                1.5 * (degrees(3 * key + 4) - degrees(3 * key + 1)).abs()
                    + tangents * (f64::from(span[1]) - f64::from(span[0]))
            }
        };
        let pieces = float::ceil_f64(greatest_change / 90.0);
        check_size(times.len() as f64 + pieces)?;
        times.extend(cuts(span[0], span[1], pieces as u32).map(|time| time as f32));
    }
    Ok(times)
}

/// A cubic quaternion that passes near zero swings right round in an instant. Cuts there.
fn within_swings<D: RigSpace>(track: &Track<'_, D::Rotation>) -> Vec<f32> {
    const PIECES: u32 = 8;
    if track.interpolation() != Interpolation::Cubic {
        return Vec::new();
    }
    let (track, mut times) = (track.with_wrap(Wrap::Clamp), Vec::new());
    let sample = |time: f32| Vec4::from(D::into_quat(track.sample(time)).unit());
    for span in track.times().windows(2) {
        let at = |piece: u32| part_way(span[0], span[1], f64::from(piece) / f64::from(PIECES));
        let mut pending: Vec<_> = (0..PIECES).map(|piece| (at(piece), at(piece + 1))).collect();
        while let Some((from, to)) = pending.pop() {
            let middle = part_way(from, to, 0.5);
            if sample(from).dot(sample(to)) < 0.9 {
                times.extend([from, to]);
                if from < middle && middle < to {
                    pending.extend([(from, middle), (middle, to)]);
                }
            }
        }
    }
    times
}
