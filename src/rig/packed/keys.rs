//! From a packed clip's bytes to transforms in lanes.

use super::format::{self, ENTRY_SIZE, GROUP, Layout, MARGIN, Row, word};
use crate::rig::quat_lanes::{Quats, Slerp};
use crate::simd::Lanes;
use crate::solver::TransformLanes;

/// The terms of the slerp between keys. The packer adds keys where these are too few.
pub(super) const TERMS: usize = 3;

/// The two keys around a time.
#[derive(Clone, Copy, Debug)]
pub(in crate::rig) struct KeyPair<'a> {
    bytes: &'a [u8],
    entries: &'a [u8],
    /// Each begins a margin before its key.
    keys: [&'a [u8]; 2],
    fraction: f32,
    pub joint_count: usize,
    pub magnitude: f32,
}

impl<'a> KeyPair<'a> {
    /// `time` is within the clip. As in a `Track`, a time that rounds to a key's is at that key.
    #[inline]
    pub(super) fn at(bytes: &'a [u8], layout: &Layout, time: f64) -> Self {
        let (rounded, time_of) = (time as f32, |key| format::time_of(bytes, key));
        let key = find_key(layout, rounded, time_of);
        let (next, from) = ((key + 1).min(layout.key_count - 1), time_of(key));
        let fraction = if from == rounded || next == key {
            0.0
        } else {
            (time - f64::from(from)) / (f64::from(time_of(next)) - f64::from(from))
        };
        // A clip with no joints has no margin to step back into, and nothing to read.
        let start = |key: usize| (layout.keys_at + key * layout.key_size).saturating_sub(MARGIN);
        let length = layout.key_size + 2 * MARGIN;
        Self {
            bytes,
            entries: &bytes[layout.entries_at()..],
            keys: [&bytes[start(key)..][..length], &bytes[start(next)..][..length]],
            fraction: fraction as f32,
            joint_count: layout.joint_count,
            magnitude: layout.magnitude,
        }
    }

    /// The joints from `first` on, which is a multiple of the lanes' width.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, first: usize) -> TransformLanes<L> {
        let entry = &self.entries[first / GROUP * ENTRY_SIZE..][..ENTRY_SIZE];
        let mut reader = RowReader {
            pair: self,
            entry: entry.first_chunk().unwrap_or(&[0; ENTRY_SIZE]),
            constants_at: word(entry, 0) as usize,
            in_key: MARGIN + word(entry, 4) as usize,
            lane: if L::WIDTH == GROUP { 0 } else { first % GROUP },
        };
        let t = L::splat(self.fraction);
        let translation = [reader.between(0, t), reader.between(1, t), reader.between(2, t)];
        let ([ax, bx], [ay, by], [az, bz]) = (reader.ends(3), reader.ends(4), reader.ends(5));
        let rotation =
            Slerp::<L, TERMS>::at(t).between(unproject(ax, ay, az), unproject(bx, by, bz));
        let scale = [reader.between(6, t), reader.between(7, t), reader.between(8, t)];
        TransformLanes { translation, rotation, scale }
    }
}

/// The last key at or before `time`. Most clips have evenly spaced keys, so it first tries a guess.
#[inline]
fn find_key(layout: &Layout, time: f32, time_of: impl Fn(usize) -> f32) -> usize {
    let (start, end, last) = (layout.timeline.start(), layout.timeline.end(), layout.key_count - 1);
    let guess = ((time - start) / (end - start) * last as f32) as usize;
    if guess < last && time_of(guess) <= time && time < time_of(guess + 1) {
        return guess;
    }
    crate::motion::bisect(0, layout.key_count, |key| time_of(key) <= time)
}

/// The unit quaternion whose `xyz / (1 + w)` is given: its modified Rodrigues parameters.
#[inline(always)]
fn unproject<L: Lanes>(x: L, y: L, z: L) -> Quats<L> {
    let one = L::splat(1.0);
    let factor = L::splat(2.0) / ((one + x * x) + (y * y + z * z));
    [x * factor, y * factor, z * factor, factor - one]
}

/// Reads the rows of one group, in order.
struct RowReader<'a> {
    pair: &'a KeyPair<'a>,
    entry: &'a [u8; ENTRY_SIZE],
    constants_at: usize,
    in_key: usize,
    lane: usize,
}

impl RowReader<'_> {
    #[inline(always)]
    fn between<L: Lanes>(&mut self, index: usize, t: L) -> L {
        match self.next::<L>(index) {
            (base, None) => base,
            (base, Some([step, from, to])) => base + step * (from + (to - from) * t),
        }
    }

    #[inline(always)]
    fn ends<L: Lanes>(&mut self, index: usize) -> [L; 2] {
        match self.next::<L>(index) {
            (base, None) => [base; 2],
            (base, Some([step, from, to])) => [base + step * from, base + step * to],
        }
    }

    /// The row's bases and, if it has keys, its steps and the two keys' integers.
    #[inline(always)]
    fn next<L: Lanes>(&mut self, index: usize) -> (L, Option<[L; 3]>) {
        let row = Row::read(self.entry, index);
        let base = match row.base_size {
            0 => L::splat(Row::default_base(index)),
            2 => self.constants::<L, 2>(row.unit()),
            _ => self.constants::<L, 4>(row.unit() * (1.0 / 65_536.0)),
        };
        let keys = match row.key_size {
            0 => None,
            2 => Some(self.keys::<L, 2>(row)),
            1 => Some(self.keys::<L, 1>(row)),
            _ => Some(self.keys::<L, 4>(row)),
        };
        (base, keys)
    }

    #[inline(always)]
    fn constants<L: Lanes, const SIZE: usize>(&mut self, unit: f32) -> L {
        let at = self.constants_at + SIZE * self.lane;
        self.constants_at += SIZE * GROUP;
        L::from_integers::<SIZE>(&self.pair.bytes[at..at + SIZE * L::WIDTH]) * L::splat(unit)
    }

    /// Lanes without keys read their neighbours' bytes, and have a step of zero.
    #[inline(always)]
    fn keys<L: Lanes, const SIZE: usize>(&mut self, row: Row) -> [L; 3] {
        let step = self.constants::<L, 2>(row.unit() / (1u32 << (8 * SIZE - 1)) as f32);
        let at = self.in_key + SIZE * self.lane - SIZE * row.first_lane;
        self.in_key += SIZE * row.lane_count;
        let ([from, to], end) = (self.pair.keys, at + SIZE * L::WIDTH);
        [step, L::from_integers::<SIZE>(&from[at..end]), L::from_integers::<SIZE>(&to[at..end])]
    }
}
