//! One part of one joint over the whole clip: what the packer approximates.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use crate::float::{self, in_f64::max, in_f64::min};
use crate::math::Transform3;
use crate::motion::{Cursor, Interpolation, Wrap};
use crate::rig::clip::knots::{self, CUBIC_PROBES, cuts};
use crate::rig::packed::section::{ROTATION, TRANSLATION};
use crate::rig::{Channel, Clip, PackError, RigError, RigSpace};

/// The most keys in all channels together.
pub(super) const MAX_TOTAL_KEYS: u64 = 1 << 26;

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
    let mut channels = vec![None; 3 * rest.len()];
    for &channel in clip.channels() {
        RigError::check_joint(channel.joint(), rest.len())?;
        channels[3 * channel.joint() + channel.part()] = Some(channel);
    }
    let (mut shared, mut total, timeline) = (BTreeMap::new(), 0, clip.timeline());
    let start: Rc<[f32]> = Rc::new([timeline.start()]);
    let curve = |index: usize| {
        let channel = channels[index];
        let knots = match channel {
            Some(channel) => {
                let knots =
                    knots::find(channel.track(), timeline).map_err(|_| PackError::TooLarge)?;
                // Curves with equal knots get the very same list.
                let bits = Vec::from_iter(knots.iter().map(|time| time.to_bits()));
                Rc::clone(shared.entry(bits).or_insert_with(|| knots.into()))
            }
            None => start.clone(),
        };
        total += knots.len() as u64;
        if total > MAX_TOTAL_KEYS {
            return Err(PackError::TooLarge);
        }
        let mut curve = Curve {
            joint: index / 3,
            part: index % 3,
            channel,
            rest: value_of(D::into_3d(rest[index / 3]), index % 3),
            knots,
            is_cubic: channel.is_some_and(|each| each.interpolation() == Interpolation::Cubic),
            wraps: channel.is_some_and(|each| each.clock().1 != Wrap::Clamp),
            range: Range::of([].into_iter()),
            cursor: Cell::default(),
        };
        curve.range = curve.whole_range();
        RigError::check_finite(length(curve.range.furthest()).is_finite())?;
        Ok(curve)
    };
    (0..channels.len()).map(curve).collect()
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
        let pieces = if self.is_cubic { CUBIC_PROBES } else { 1 };
        let spans = self.knots.windows(2);
        let within = spans.flat_map(|span| cuts(span[0], span[1], pieces).chain([span[1].into()]));
        Range::of(self.numbers([f64::from(self.knots[0])].into_iter().chain(within)))
    }
}
