//! One part of one joint over the whole clip: what the packer approximates.

use alloc::collections::BTreeSet;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use super::knots;
use crate::float::{self, in_f64::max, in_f64::min};
use crate::math::Transform3;
use crate::motion::{Animatable, Cursor, Interpolation, Track, Wrap};
use crate::rig::packed::section::{ROTATION, SCALE, TRANSLATION};
use crate::rig::{Channel, ChannelTrack, Clip, PackError, RigError, RigSpace};

/// The most keys in all channels together.
pub(super) const MAX_TOTAL_KEYS: u64 = 1 << 26;
/// A cubic is looked at this often between two knots.
pub(super) const CUBIC_PROBES: u32 = 8;

/// A vector and a zero, or a unit quaternion.
pub(super) type Value = [f32; 4];

pub(super) struct Curve<'a, D: RigSpace> {
    pub joint: usize,
    pub part: usize,
    pub channel: Option<Channel<'a, D>>,
    pub rest: Value,
    pub knots: Rc<[f32]>,
    pub is_cubic: bool,
    /// Whether its track wraps by itself, and so may jump at a time that f32 cannot hold.
    pub wraps: bool,
    pub range: Range,
    cursor: Cell<Cursor>,
}

/// The bounds of the three numbers that are stored.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub low: [f64; 3],
    pub high: [f64; 3],
}

impl Range {
    pub fn of(numbers: impl Iterator<Item = [f64; 3]>) -> Self {
        numbers.fold(Self { low: [f64::MAX; 3], high: [f64::MIN; 3] }, |mut range, numbers| {
            for (axis, number) in numbers.into_iter().enumerate() {
                range.low[axis] = min(range.low[axis], number);
                range.high[axis] =
                    max(range.high[axis], if number.is_nan() { f64::INFINITY } else { number });
            }
            range
        })
    }

    pub fn radii(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| (self.high[axis] - self.low[axis]) / 2.0)
    }

    /// Each number's greatest magnitude.
    pub fn furthest(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| max(-self.low[axis], self.high[axis]))
    }

    /// Each number's least magnitude.
    pub fn nearest(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| max(0.0, max(self.low[axis], -self.high[axis])))
    }
}

pub(super) fn length<const N: usize>(numbers: [f64; N]) -> f64 {
    float::sqrt_f64(numbers.iter().map(|number| number * number).sum())
}

/// The square of a distance or, between rotations, of about their angle.
pub(super) fn square_gap(part: usize, a: Value, b: Value) -> f64 {
    let square = |sign: f64| -> f64 {
        let gaps = a.iter().zip(b).map(|(&a, b)| f64::from(a) - sign * f64::from(b));
        gaps.map(|gap| gap * gap).sum()
    };
    if part == ROTATION { 4.0 * min(square(1.0), square(-1.0)) } else { square(1.0) }
}

pub(super) fn value_of(local: Transform3, part: usize) -> Value {
    match part {
        TRANSLATION => local.translation.extend(0.0).to_array(),
        ROTATION => local.rotation.unit().to_array(),
        _ => local.scale.extend(0.0).to_array(),
    }
}

/// Three for each joint: its translation, its rotation and its scale.
pub(super) fn curves_of<'a, D: RigSpace>(
    clip: &Clip<'a, D>,
    rest: &[D::Transform],
) -> Result<Vec<Curve<'a, D>>, PackError> {
    fn kind<T: Animatable>(track: Track<'_, T>) -> (bool, bool) {
        (track.interpolation() == Interpolation::Cubic, track.wrap() != Wrap::Clamp)
    }

    let mut channels = vec![None; 3 * rest.len()];
    for &channel in clip.channels() {
        RigError::check_joint(channel.joint(), rest.len())?;
        let (part, kind) = match channel.track() {
            ChannelTrack::Translation(track) => (TRANSLATION, kind(track)),
            ChannelTrack::Rotation(track) => (ROTATION, kind(track)),
            ChannelTrack::Angle(track) => (ROTATION, kind(track)),
            ChannelTrack::Scale(track) => (SCALE, kind(track)),
        };
        channels[3 * channel.joint() + part] = Some((channel, kind));
    }
    let (mut shared, mut total, timeline) = (BTreeSet::new(), 0, clip.timeline());
    let start: Rc<[f32]> = Rc::new([timeline.start()]);
    let curve = |index: usize| {
        let channel = channels[index];
        let knots = match channel {
            Some((channel, _)) => share(knots::find(channel.track(), timeline)?, &mut shared),
            None => start.clone(),
        };
        total += knots.len() as u64;
        if total > MAX_TOTAL_KEYS {
            return Err(PackError::TooLarge);
        }
        let (is_cubic, wraps) = channel.map_or((false, false), |(_, kind)| kind);
        let mut curve = Curve {
            joint: index / 3,
            part: index % 3,
            channel: channel.map(|(channel, _)| channel),
            rest: value_of(D::into_3d(rest[index / 3]), index % 3),
            knots,
            is_cubic,
            wraps,
            range: Range::of([].into_iter()),
            cursor: Cell::default(),
        };
        curve.range = curve.whole_range();
        RigError::check_finite(length(curve.range.furthest()).is_finite())?;
        Ok(curve)
    };
    (0..channels.len()).map(curve).collect()
}

/// Times in the order of their bits.
struct ByBits(Rc<[f32]>);

impl Ord for ByBits {
    fn cmp(&self, other: &Self) -> core::cmp::Ordering {
        self.0.iter().map(|time| time.to_bits()).cmp(other.0.iter().map(|time| time.to_bits()))
    }
}

impl PartialOrd for ByBits {
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ByBits {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ByBits {}

/// Curves with equal knots get the very same list.
fn share(knots: Vec<f32>, known: &mut BTreeSet<ByBits>) -> Rc<[f32]> {
    let knots = ByBits(knots.into());
    let shared = known.get(&knots).unwrap_or(&knots).0.clone();
    known.insert(knots);
    shared
}

impl<D: RigSpace> Curve<'_, D> {
    pub fn at(&self, time: f64) -> Value {
        let Some(channel) = &self.channel else { return self.rest };
        let (mut local, mut cursor) = (D::Transform::default(), self.cursor.get());
        channel.write(time, Some(&mut cursor), &mut local);
        self.cursor.set(cursor);
        value_of(D::into_3d(local), self.part)
    }

    /// What is stored for each of `times`. A rotation stays on the side of the one before, so that
    /// its numbers span little, unless that would take them towards infinity.
    pub fn numbers(&self, times: impl Iterator<Item = f64>) -> impl Iterator<Item = [f64; 3]> {
        let mut side = [0.0, 0.0, 0.0, 1.0];
        times.map(move |time| {
            let value = self.at(time).map(f64::from);
            let mut factor = 1.0;
            if self.part == ROTATION {
                let is_far = value.iter().zip(side).map(|(a, b)| a * b).sum::<f64>() < 0.0;
                let sign = if is_far { -1.0 } else { 1.0 };
                let sign = if sign * value[3] < -0.5 { -sign } else { sign };
                side = value.map(|number| sign * number);
                factor = sign / (length(value) + side[3]);
            }
            [0, 1, 2].map(|axis| factor * value[axis])
        })
    }

    /// The most that a change of one in the numbers of `range` changes the value, as [`square_gap`] measures it.
    pub fn gain(&self, range: &Range) -> f64 {
        let nearest = length(range.nearest());
        // Halfway along an arc of 90°, an error across it is 8% greater than at its ends.
        if self.part == ROTATION { 1.08 * 4.0 / (1.0 + nearest * nearest) } else { 1.0 }
    }

    /// About the least error that f32 can keep to.
    pub fn rounding(&self) -> f64 {
        let size = if self.part == ROTATION { 2.0 } else { length(self.range.furthest()) };
        2.0 * f64::from(f32::EPSILON) * size
    }

    fn whole_range(&self) -> Range {
        let probes = if self.is_cubic { CUBIC_PROBES } else { 1 };
        let within = self.knots.windows(2).flat_map(|span| {
            let (from, to) = (f64::from(span[0]), f64::from(span[1]));
            (1..=probes)
                .map(move |probe| to - (to - from) * f64::from(probes - probe) / f64::from(probes))
        });
        Range::of(self.numbers([f64::from(self.knots[0])].into_iter().chain(within)))
    }
}
