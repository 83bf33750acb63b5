//! The times of the keys, and which curves share them.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::curve::{Curve, Value, square_gap};
use crate::float::{self, in_f64::max, in_f64::min};
use crate::math::quat_lanes::Slerp;
use crate::rig::clip::knots::{CUBIC_PROBES, check_size, cuts, union};
use crate::rig::packed::decode::TERMS;
use crate::rig::packed::section::ROTATION;
use crate::rig::{PackError, RigSpace};
use crate::simd::{Arithmetic, Lanes, Quad};

/// Pieces of a smooth span that are this much shorter than it differ from lines by f32 rounding
/// alone, so shorter ones cannot help.
const FINEST_PIECE: f64 = 1.0 / 16_384.0;
/// The [`square_gap`] of 90°. Keys that are further apart magnify their errors, and at 180° they
/// could turn either way.
const QUARTER_TURN: f64 = 2.35;
/// Up to this [`square_gap`], the slerp between keys is as exact as f32.
const SMALL_TURN: f64 = 0.1;

/// A curve, and how far the keys and then their rounding may take it.
#[derive(Clone, Copy)]
pub(super) struct Member<'a, D: RigSpace> {
    pub curve: &'a Curve<'a, D>,
    pub for_keys: f64,
    pub for_bits: f64,
}

pub(super) struct Stream<'a, D: RigSpace> {
    pub members: Vec<Member<'a, D>>,
    pub times: Vec<f32>,
    /// For each key, whether it holds for as long as the time rounds to its own.
    pub holds: Vec<bool>,
    /// The spans over which a curve strays too far, and which cannot be shortened.
    pub strained: Vec<[f32; 2]>,
}

/// One stream plays fastest. Curves get streams of their own where sharing would multiply their keys,
/// or where one has to hold at a time when another moves.
pub(super) fn streams_of<D: RigSpace>(
    members: Vec<Member<'_, D>>,
) -> Result<Vec<Stream<'_, D>>, PackError> {
    /// In bytes: about what one curve's key takes, its time, and the tables of a stream.
    const SIZES: [usize; 3] = [3, 4, 100];
    let (mut alike, mut places) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for member in &members {
        let place = *places.entry(member.curve.knots.as_ptr()).or_insert(alike.len());
        alike.resize_with(alike.len().max(place + 1), Vec::new);
        alike[place].push(*member);
    }
    let size = |keys: usize, curves: usize| {
        keys as u64 * (SIZES[0] * curves + SIZES[1]) as u64 + SIZES[2] as u64
    };
    let apart: u64 = alike.iter().map(|each| size(each[0].curve.knots.len(), each.len())).sum();
    let all_knots = union(members.iter().map(|member| &*member.curve.knots));
    let groups =
        if 2 * size(all_knots.len(), members.len()) <= 5 * apart { vec![members] } else { alike };

    let mut streams = Vec::new();
    for members in groups {
        let stream = Stream::new(members)?;
        if stream.strained.is_empty() || stream.members.len() == 1 {
            streams.push(stream);
        } else {
            for member in stream.members {
                streams.push(Stream::new(vec![member])?);
            }
        }
    }
    Ok(streams)
}

/// The last time after `from`, towards `to`, that still rounds to it.
fn edge(from: f32, to: f32) -> f64 {
    f64::from(from) + 0.49 * (f64::from(float::next_toward(from, to)) - f64::from(from))
}

fn are_adjacent(from: f32, to: f32) -> bool {
    float::next_toward(from, to) == to
}

/// The times at which to look at a span. A track that `wraps` may jump anywhere between adjacent floats.
pub(super) fn probes(from: f32, to: f32, pieces: u32, wraps: bool) -> impl Iterator<Item = f64> {
    let may_jump = wraps && are_adjacent(from, to);
    let within = [edge(to, from), edge(from, to)].into_iter().chain(cuts(from, to, pieces));
    may_jump.then_some(from.into()).into_iter().chain(within.filter(move |_| !may_jump))
}

struct Key {
    time: f32,
    holds: bool,
    values: Vec<Value>,
}

struct Search<'s, 'a, D: RigSpace> {
    members: &'s [Member<'a, D>],
    knots: Vec<f32>,
}

impl<'a, D: RigSpace> Stream<'a, D> {
    /// Few keys between which every member stays within its allowance.
    fn new(members: Vec<Member<'a, D>>) -> Result<Self, PackError> {
        let knots = union(members.iter().map(|member| &*member.curve.knots));
        let search = Search { members: &members, knots };
        let (mut from, mut knot) = (search.key_at(search.knots[0]), 1);
        let (mut times, mut holds, mut strained) = (vec![from.time], vec![from.holds], Vec::new());
        while knot < search.knots.len() {
            from = match search.reach(&from, search.knots[knot]) {
                Some(key) => search.furthest_knot(&from, key, knot),
                None => search.key_before_knot(&from, knot).unwrap_or_else(|nearest| {
                    strained.push([from.time, nearest]);
                    search.key_at(nearest)
                }),
            };
            knot += search.knots[knot..].partition_point(|&time| time <= from.time);
            times.push(from.time);
            holds.push(from.holds);
            check_size((times.len() * members.len().div_ceil(8)) as f64)
                .map_err(|_| PackError::TooLarge)?;
        }
        Ok(Self { members, times, holds, strained })
    }
}

impl<D: RigSpace> Search<'_, '_, D> {
    fn key_at(&self, time: f32) -> Key {
        let values: Vec<Value> =
            self.members.iter().map(|each| each.curve.at(time.into())).collect();
        let is_knot = |time: f32| self.knots.binary_search_by(|knot| knot.total_cmp(&time)).is_ok();
        let is_jump =
            [f32::MIN, f32::MAX].into_iter().any(|side| is_knot(float::next_toward(time, side)));
        let stays = |(member, &value): (&Member<'_, D>, &Value)| {
            [f32::MIN, f32::MAX].into_iter().all(|side| {
                let gap = square_gap(member.curve.part, value, member.curve.at(edge(time, side)));
                16.0 * gap <= member.for_keys * member.for_keys
            })
        };
        let holds = (is_jump && is_knot(time)) || self.members.iter().zip(&values).all(stays);
        Key { time, holds, values }
    }

    /// Doubles the stride until a knot does not fit, and then halves it.
    fn furthest_knot(&self, from: &Key, mut best: Key, mut good: usize) -> Key {
        let (count, mut stride) = (self.knots.len(), 1usize);
        let mut bad = count;
        while bad - good > 1 {
            let tried =
                if bad == count { (good + stride).min(bad - 1) } else { good + (bad - good) / 2 };
            match self.reach(from, self.knots[tried]) {
                Some(key) => (good, best) = (tried, key),
                None => bad = tried,
            }
            stride = stride.saturating_mul(2);
        }
        best
    }

    /// Shortens a span that is too curved until it fits. Failing that, gives the time to go on from.
    fn key_before_knot(&self, from: &Key, knot: usize) -> Result<Key, f32> {
        let end = f64::from(self.knots[knot]);
        let shortest = FINEST_PIECE * (end - f64::from(self.knots[knot - 1]));
        let (mut span, mut tried) = (end - f64::from(from.time), self.knots[knot]);
        loop {
            span *= 0.6;
            let to = (f64::from(from.time) + span) as f32;
            if span < shortest || to <= from.time {
                return Err(tried);
            }
            tried = to;
            if let Some(key) = self.reach(from, to) {
                return Ok(key);
            }
        }
    }

    /// The key at `time`, if every member can go straight there.
    fn reach(&self, from: &Key, time: f32) -> Option<Key> {
        let to = self.key_at(time);
        (0..self.members.len()).all(|member| self.fits(member, from, &to)).then_some(to)
    }

    fn fits(&self, member: usize, from: &Key, to: &Key) -> bool {
        let Member { curve, for_keys, .. } = self.members[member];
        let (a, b) = (from.values[member], to.values[member]);
        let turn = if curve.part == ROTATION { square_gap(ROTATION, a, b) } else { 0.0 };
        if turn > QUARTER_TURN && !are_adjacent(from.time, to.time) {
            return false;
        }
        let is_near = |time: f64| {
            let t = match time as f32 {
                rounded if rounded == from.time && from.holds => 0.0,
                rounded if rounded == to.time && to.holds => 1.0,
                _ => (time - f64::from(from.time)) / (f64::from(to.time) - f64::from(from.time)),
            };
            let played = interpolate(curve.part, a, b, min(1.0, max(0.0, t)));
            square_gap(curve.part, played, curve.at(time)) <= for_keys * for_keys
        };
        let pieces = if curve.is_cubic {
            CUBIC_PROBES
        } else if turn > SMALL_TURN {
            5
        } else {
            1
        };
        let later = &curve.knots[curve.knots.partition_point(|&knot| knot <= from.time)..];
        let mut start = from.time;
        later.iter().copied().take_while(|&knot| knot < to.time).chain([to.time]).all(|end| {
            probes(core::mem::replace(&mut start, end), end, pieces, curve.wraps).all(is_near)
        })
    }
}

fn interpolate(part: usize, a: Value, b: Value, t: f64) -> Value {
    if part == ROTATION {
        let slerp = Slerp::<Quad, TERMS>::at(Quad::splat(t as f32));
        slerp.between(a.map(Quad::splat), b.map(Quad::splat)).map(|lanes| lanes.to_array()[0])
    } else {
        [0, 1, 2, 3].map(|i| (f64::from(a[i]) + (f64::from(b[i]) - f64::from(a[i])) * t) as f32)
    }
}
