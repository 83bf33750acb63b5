//! The keys of a clip's travel, and how its laps chain.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::bytes::{float, table_length, take};
use crate::float::wrap_f64;
use crate::math::trig::sin_cos_degrees_f64;
use crate::math::{DVec3, Vec3};
use crate::motion::{Wrap, bisect};
use crate::rig::Timeline;

const HEADER: usize = 28;
const KEY: usize = 24;

/// The travel's bytes, or none for a clip that stays where it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Route<'a>(pub &'a [u8]);

/// Where the pivot is at some time, or how it moves between two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RouteKey {
    pub offset: DVec3,
    pub degrees: f64,
}

impl<'a> Route<'a> {
    pub(super) fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        take(bytes, table_length(bytes, HEADER, KEY)?).map(Self)
    }

    pub(super) fn is_valid(self, is_planar: bool) -> bool {
        let (up, count) = (self.vector(0), self.len());
        let is_finite = |index| index == HEADER / 4 - 1 || float(self.0, index).is_finite();
        let is_flat = |key| {
            let RouteKey { offset, degrees } = self.key(key);
            offset.z == 0.0 && ((up.x, up.y) == (0.0, 0.0) || (up.z, degrees) == (0.0, 0.0))
        };
        let follows = |key| {
            self.time(key - 1) < self.time(key) && self.distance(key - 1) <= self.distance(key)
        };
        self.0.is_empty()
            || (count >= 2
                && (0..self.0.len() / 4).all(is_finite)
                && (up.length_squared() - 1.0).abs() < 1e-6
                && (1..count).all(follows)
                && (!is_planar || (self.vector(3).z == 0.0 && (0..count).all(is_flat))))
    }

    /// The bytes of these keys, of which there are none, or at least two and fewer than 2³².
    #[cfg(feature = "alloc")]
    pub fn write(up: DVec3, pivot: DVec3, keys: &[(f32, RouteKey)]) -> Vec<u8> {
        let Some((_, first)) = keys.first() else { return Vec::new() };
        let mut bytes = Vec::with_capacity(HEADER + KEY * keys.len());
        let header = [up, pivot].into_iter().flat_map(|vector| vector.as_vec3().to_array());
        bytes.extend(header.flat_map(f32::to_le_bytes));
        bytes.extend((keys.len() as u32).to_le_bytes());
        let (mut distance, mut last) = (0.0, first.offset);
        for &(time, RouteKey { offset, degrees }) in keys {
            let step = offset - last;
            (distance, last) = (distance + (step - up * step.dot(up)).length(), offset);
            let numbers = [time.into(), offset.x, offset.y, offset.z, degrees, distance];
            bytes.extend(numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()));
        }
        bytes
    }

    /// The bytes of this route once the model is placed by `map`, which scales evenly and may mirror.
    #[cfg(feature = "alloc")]
    pub fn mapped(self, map: &crate::math::DAffine3) -> Vec<u8> {
        let (up, is_mirrored) = (map.transform_vector(self.up()), map.determinant() < 0.0);
        // A 2D mirror about the plane itself must not turn up over.
        let is_over = up.dot(self.up()) < 0.0;
        let sense = if is_mirrored == is_over { 1.0 } else { -1.0 };
        let key = |key| {
            let RouteKey { offset, degrees } = self.key(key);
            let offset = map.transform_vector(offset);
            (self.time(key), RouteKey { offset, degrees: degrees * sense })
        };
        let up = if is_over { -up } else { up }.normalize_or(self.up());
        let keys = Vec::from_iter((0..self.len()).map(key));
        Self::write(up, map.transform_point(self.vector(3)), &keys)
    }

    pub fn up(self) -> DVec3 {
        self.vector(0).normalize_or(DVec3::Z)
    }

    /// The translation that goes with turning about the model's origin instead of the pivot.
    pub fn translation(self, motion: RouteKey) -> DVec3 {
        let pivot = self.vector(3);
        motion.offset + (pivot - turned(pivot, self.up(), motion.degrees))
    }

    /// Where the pivot is at `time`. It stays at the first and last keys.
    pub fn at(self, time: f64) -> RouteKey {
        let (key, fraction) = self.locate(time);
        let (from, to) = (self.key(key), self.key(key + 1));
        RouteKey {
            offset: from.offset + (to.offset - from.offset) * fraction,
            degrees: from.degrees + (to.degrees - from.degrees) * fraction,
        }
    }

    /// The motion from one time to another, as seen by the body at the first.
    pub(super) fn motion(self, timeline: Timeline, from: f64, to: f64) -> RouteKey {
        let up = self.up();
        let [before, after] = [from, to].map(|time| self.at(timeline.wrapped(time)));
        let loops = timeline.wrap() == Wrap::Loop && timeline.duration() > 0.0;
        let lap_of = |time| if loops { timeline.laps_and_rest(time).0 } else { 0.0 };
        let laps = lap_of(to) - lap_of(from);
        if laps == 0.0 {
            return before.to(after, up);
        }
        let [start, end] = [timeline.start(), timeline.end()].map(|time| self.at(time.into()));
        let (entry, exit) = if laps > 0.0 { (start, end) } else { (end, start) };
        let whole_laps = entry.to(exit, up).repeated(laps.abs() - 1.0, up);
        before.to(exit, up).then(whole_laps, up).then(entry.to(after, up), up)
    }

    /// The distance covered over the ground by `time`.
    pub(super) fn distance_at(self, time: f64) -> f64 {
        let (key, fraction) = self.locate(time);
        self.distance(key) + (self.distance(key + 1) - self.distance(key)) * fraction
    }

    /// A key and the fraction of the way to the next. As in a track, a time that rounds to a key's is at it.
    fn locate(self, time: f64) -> (usize, f64) {
        let key = bisect(0, self.len(), |key| self.time(key) <= time as f32);
        if time as f32 <= self.time(key) || key + 1 >= self.len() {
            return (key, 0.0);
        }
        let from = f64::from(self.time(key));
        (key, (time - from) / (f64::from(self.time(key + 1)) - from))
    }

    fn len(self) -> usize {
        self.0.len().saturating_sub(HEADER) / KEY
    }

    fn time(self, key: usize) -> f32 {
        float(self.0, first_word(key))
    }

    fn key(self, key: usize) -> RouteKey {
        let at = first_word(key);
        RouteKey { offset: self.vector(at + 1), degrees: float(self.0, at + 4).into() }
    }

    fn distance(self, key: usize) -> f64 {
        float(self.0, first_word(key) + 5).into()
    }

    fn vector(self, at: usize) -> DVec3 {
        Vec3::from_array([0, 1, 2].map(|i| float(self.0, at + i))).as_dvec3()
    }
}

const fn first_word(key: usize) -> usize {
    (HEADER + KEY * key) / 4
}

fn turned(vector: DVec3, up: DVec3, degrees: f64) -> DVec3 {
    if degrees == 0.0 {
        return vector;
    }
    let ((sin, cos), height) = (sin_cos_degrees_f64(degrees), up * vector.dot(up));
    height + (vector - height) * cos + up.cross(vector) * sin
}

impl RouteKey {
    fn to(self, other: Self, up: DVec3) -> Self {
        let offset = turned(other.offset - self.offset, up, -self.degrees);
        Self { offset, degrees: other.degrees - self.degrees }
    }

    fn then(self, next: Self, up: DVec3) -> Self {
        let offset = self.offset + turned(next.offset, up, self.degrees);
        Self { offset, degrees: self.degrees + next.degrees }
    }

    /// Equal steps with equal turns are chords of one circle, so their sum has a closed form.
    fn repeated(self, count: f64, up: DVec3) -> Self {
        let half = 0.5 * wrap_f64(self.degrees.abs(), 360.0).copysign(self.degrees);
        let sin = |degrees| sin_cos_degrees_f64(degrees).0;
        let chords = if half == 0.0 { count } else { sin(count * half) / sin(half) };
        let height = up * self.offset.dot(up);
        let across = turned(self.offset - height, up, (count - 1.0) * half);
        Self { offset: height * count + across * chords, degrees: self.degrees * count }
    }
}
