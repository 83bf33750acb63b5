//! From a packed clip's bytes to transforms in lanes.

use core::ops::Range;

use super::format::{self, ENTRY_SIZE, GROUP, Layout, MARGIN, Row, word};
use crate::math::Transform3;
use crate::math::quat_lanes::{Quats, Slerp};
use crate::rig::block::{BLOCK, Block, slerp_all};
use crate::simd::{self, Kernel, Lanes, MAX_WIDTH};
use crate::solver::TransformLanes;
use crate::space::to_index;

/// The terms of the slerp between keys. The packer adds keys where these are too few.
pub(in crate::rig) const TERMS: usize = 3;

/// About two keys of 64 joints. The processor follows a longer run by itself.
const PREFETCHED: usize = 896;

/// The two keys around a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyPair<'a> {
    bytes: &'a [u8],
    entries: &'a [u8],
    /// Each begins a margin before its key.
    keys: [&'a [u8]; 2],
    fraction: f32,
    pub has_scales: bool,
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
        // A few clips already outgrow the first cache, and the mixer's checks hide the wait.
        simd::prefetch(bytes, start(key) + MARGIN, PREFETCHED);
        Self {
            bytes,
            entries: &bytes[layout.entries_at()..],
            keys: [&bytes[start(key)..][..length], &bytes[start(next)..][..length]],
            fraction: fraction as f32,
            has_scales: layout.has_scales,
            joint_count: layout.joint_count,
            magnitude: layout.magnitude,
        }
    }

    /// Fills `block` with `count` groups of the joints from `first` on, which is a multiple of the lanes' width.
    /// It is out of line, for all paths to share one copy.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, first: usize, count: usize, block: &mut Block<L>) {
        L::apart(
            #[inline(always)]
            || self.decode(first, count, block),
        );
    }

    /// Gives `visit` each of `joints` and its local.
    #[inline(never)]
    pub(super) fn for_each(&self, joints: Range<usize>, visit: &mut dyn FnMut(usize, Transform3)) {
        simd::run(EachJoint { keys: self, joints, visit });
    }

    #[inline(always)]
    fn decode<L: Lanes>(&self, first: usize, count: usize, block: &mut Block<L>) {
        let t = [L::splat(1.0 - self.fraction), L::splat(self.fraction)];
        let (mut ends, mut curved) = (None, 0);
        // With one length, the keys share their bounds checks.
        let keys = [self.keys[0], &self.keys[1][..self.keys[0].len()]];
        let mut entries = self.entries[first / GROUP * ENTRY_SIZE..].chunks_exact(ENTRY_SIZE);
        let mut entry = &[0; ENTRY_SIZE];
        let groups = block.refill(
            count,
            #[inline(always)]
            |i| {
                let mut group = TransformLanes::zeros();
                let lane = if L::WIDTH == GROUP { 0 } else { (first + i * L::WIDTH) % GROUP };
                if i == 0 || lane == 0 {
                    let Some(next) = entries.next().and_then(<[u8]>::first_chunk) else {
                        return group;
                    };
                    entry = next;
                }
                let in_key = word(entry, 4) as usize;
                let mut reader = RowReader {
                    bytes: self.bytes,
                    keys: [&keys[0][in_key..], &keys[1][in_key..]],
                    entry,
                    constants_at: word(entry, 0) as usize,
                    lane,
                };
                let place = &mut group.translation;
                place[0] = reader.between(0, t);
                place[1] = reader.between(1, t);
                place[2] = reader.between(2, t);
                if entry[format::CURVED_AT] == 0 {
                    let rows = &mut group.rotation;
                    // Most rotations are stored in one of these ways, which then need no more branches.
                    match Row::sizes_of_three(entry, 3) {
                        0x20_2020 => reader.rotation_between::<L, 0>(rows, t),
                        0x22_2222 => reader.rotation_between::<L, 2>(rows, t),
                        _ => {
                            [rows[0], rows[1], rows[2]] =
                                [reader.between(3, t), reader.between(4, t), reader.between(5, t)]
                        }
                    }
                } else {
                    let ([ax, bx], [ay, by], [az, bz]) =
                        (reader.ends(3), reader.ends(4), reader.ends(5));
                    let ends = match &mut ends {
                        Some(ends) => ends,
                        none => none.insert([[L::splat(0.0); 4]; BLOCK]),
                    };
                    (group.rotation, ends[i]) = ([ax, ay, az, az], unproject([bx, by, bz, bz]));
                    curved |= 1 << i;
                }
                group.rotation = unproject(group.rotation);
                group.scale = if !self.has_scales || Row::sizes_of_three(entry, 6) == 0 {
                    [L::splat(1.0); 3]
                } else {
                    [reader.between(6, t), reader.between(7, t), reader.between(8, t)]
                };
                group
            },
        );
        if let Some(ends) = &ends {
            slerp_all(&Slerp::<L, TERMS>::at(t[1]), groups, ends.iter(), |i| curved >> i & 1 == 1);
        }
    }
}

struct EachJoint<'a> {
    keys: &'a KeyPair<'a>,
    joints: Range<usize>,
    visit: &'a mut dyn FnMut(usize, Transform3),
}

impl Kernel for EachJoint<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (mut block, mut locals) = (Block::<L>::new(), [Transform3::IDENTITY; MAX_WIDTH]);
        let Range { start, end } = self.joints;
        for first in (start - start % L::WIDTH..end).step_by(L::WIDTH) {
            self.keys.sample(first, 1, &mut block);
            block.as_mut_slice()[0].store(&mut locals);
            for joint in first.max(start)..end.min(first + L::WIDTH) {
                (self.visit)(joint, locals[joint - first]);
            }
        }
    }
}

/// The last key at or before `time`. Most clips have evenly spaced keys, so it first tries a guess.
#[inline]
fn find_key(layout: &Layout, time: f32, time_of: impl Fn(usize) -> f32) -> usize {
    let (start, end, last) = (layout.timeline.start(), layout.timeline.end(), layout.key_count - 1);
    // The division does not wait for the time, and 32 bits convert in fewer steps than a usize.
    let guess = to_index(((time - start) * (last as u32 as f32 / (end - start))) as u32);
    if guess < last && time_of(guess) <= time && time < time_of(guess + 1) {
        return guess;
    }
    crate::motion::bisect(0, layout.key_count, |key| time_of(key) <= time)
}

/// The unit quaternion whose `xyz / (1 + w)` is given: its modified Rodrigues parameters.
#[inline(always)]
fn unproject<L: Lanes>([x, y, z, _]: [L; 4]) -> Quats<L> {
    let one = L::splat(1.0);
    let factor = L::splat(2.0) / ((one + x * x) + (y * y + z * z));
    [x * factor, y * factor, z * factor, factor - one]
}

#[inline(always)]
fn lerp_keys<L: Lanes>(base: L, [extent, from, to, step]: [L; 4], [p, q]: [L; 2]) -> L {
    base + extent * (from * (p * step) + to * (q * step))
}

/// Reads the rows of one group, in order.
struct RowReader<'a> {
    bytes: &'a [u8],
    keys: [&'a [u8]; 2],
    entry: &'a [u8; ENTRY_SIZE],
    constants_at: usize,
    lane: usize,
}

impl RowReader<'_> {
    /// The row's value, from the two keys' weights.
    #[inline(always)]
    fn between<L: Lanes>(&mut self, index: usize, t: [L; 2]) -> L {
        self.next(
            index,
            #[inline(always)]
            |base| base,
            #[inline(always)]
            |base, keys| lerp_keys(base, keys, t),
        )
    }

    /// [`between`](Self::between) for three rotation rows with keys of two bytes.
    #[inline(always)]
    fn rotation_between<L: Lanes, const BASE_SIZE: usize>(&mut self, rows: &mut [L; 4], t: [L; 2]) {
        // The rows' constants then share one bounds check.
        let size = 3 * format::constants_size(BASE_SIZE, 2);
        let bytes = &self.bytes[self.constants_at..self.constants_at + size];
        let mut reader = Self { bytes, constants_at: 0, ..*self };
        self.constants_at += size;
        for (value, index) in rows.iter_mut().zip(format::ROTATION_ROWS) {
            let row = Row::read(self.entry, index);
            // Adding minus zero changes nothing, so the compiler leaves it out.
            let base = if BASE_SIZE == 0 { L::splat(-0.0) } else { reader.constants::<L, 2>(row) };
            *value = lerp_keys(base, reader.keys::<L, 2>(row), t);
        }
    }

    #[inline(always)]
    fn ends<L: Lanes>(&mut self, index: usize) -> [L; 2] {
        self.next(
            index,
            #[inline(always)]
            |base| [base; 2],
            #[inline(always)]
            |base, [extent, from, to, step]| {
                [base + extent * step * from, base + extent * step * to]
            },
        )
    }

    /// Gives `still` the row's bases or, if it has keys, gives `keyed` those too.
    #[inline(always)]
    fn next<L: Lanes, T>(
        &mut self,
        index: usize,
        still: impl FnOnce(L) -> T,
        keyed: impl FnOnce(L, [L; 4]) -> T,
    ) -> T {
        let (row, default) = (Row::read(self.entry, index), L::splat(Row::default_base(index)));
        if row.sizes() == 0 {
            return still(default);
        } else if row.sizes() == 0x02 {
            return still(self.constants::<L, 2>(row));
        }
        let base = match row.base_size() {
            2 => self.constants::<L, 2>(row),
            0 => default,
            _ => self.constants::<L, 4>(row),
        };
        match row.key_size() {
            1 => keyed(base, self.keys::<L, 1>(row)),
            0 => still(base),
            2 => keyed(base, self.keys::<L, 2>(row)),
            _ => keyed(base, self.keys::<L, 4>(row)),
        }
    }

    #[inline(always)]
    fn constants<L: Lanes, const SIZE: usize>(&mut self, row: Row<'_>) -> L {
        let at = self.constants_at + SIZE * self.lane;
        self.constants_at += SIZE * GROUP;
        let integers = L::from_integers::<SIZE>(&self.bytes[at..at + SIZE * L::WIDTH]);
        integers * L::splat(if SIZE == 4 { 1.0 / 65_536.0 } else { 1.0 }) * L::splat(row.unit())
    }

    /// The extents, the two keys' integers, and the fraction of an extent that one of those counts.
    /// Lanes without keys read their neighbours' bytes, and have an extent of zero.
    #[inline(always)]
    fn keys<L: Lanes, const SIZE: usize>(&mut self, row: Row<'_>) -> [L; 4] {
        let (at, [from, to]) = (row.offset() + SIZE * self.lane, self.keys);
        [
            self.constants::<L, 2>(row),
            L::from_integers::<SIZE>(&from[at..at + SIZE * L::WIDTH]),
            L::from_integers::<SIZE>(&to[at..at + SIZE * L::WIDTH]),
            L::splat(1.0 / (1u32 << (8 * SIZE - 1)) as f32),
        ]
    }
}
