//! The kernel that plays version 2: it decodes only the numbers that are stored, eight at a time,
//! and scatters them to their joints.

use super::format::{Layout, word};
use super::section::{
    Constants, Head, JOINTS, LANES, ROTATION, Row, SCALE, Section, Stream, TRANSLATION, unit,
};
use crate::math::kernels::quat_square;
use crate::math::quat_lanes::{Quats, Slerp};
use crate::rig::block::{BLOCK_JOINTS, Block};
use crate::simd::{self, FIELD_WINDOW, Lanes, MAX_WIDTH, StackList};
use crate::solver::TransformLanes;

/// The terms of the slerp between keys. The packer adds keys where these are too few.
pub(in crate::rig) const TERMS: usize = 3;

/// A stream has at most eight bundles of rotations, in the order of their joints. A block's lie in
/// adjacent quads of them.
const MOST_TURNS: usize = if BLOCK_JOINTS == JOINTS { JOINTS / 4 } else { BLOCK_JOINTS / 4 + 1 };

/// A block's numbers: a row for each axis of its translations, rotations and scales. One more row
/// lets any byte be a slot, which spares a check for each.
struct Numbers<'a> {
    rows: &'a mut [[f32; BLOCK_JOINTS]],
    /// The block's first joint within its section.
    first: usize,
}

impl Numbers<'_> {
    /// A chip's block is a small part of a section, and most slots are outside it.
    const IS_WHOLE: bool = BLOCK_JOINTS == JOINTS;

    #[inline(always)]
    fn joint(&self, slot: u8) -> usize {
        (usize::from(slot) % JOINTS).wrapping_sub(self.first)
    }

    /// Whether the lanes from `lane` on need decoding. Spare lanes repeat the one before them.
    #[inline(always)]
    fn wants<L: Lanes>(&self, head: Head<'_>, lane: usize) -> bool {
        let mut slots = head.slots[lane..lane + L::WIDTH].iter();
        (lane == 0 || head.slots[lane] != head.slots[lane - 1])
            && (Self::IS_WHOLE || slots.any(|&slot| self.joint(slot) < BLOCK_JOINTS))
    }

    /// Writes `N` axes of each lane, from the one that its slot names on. The first lane with a slot wins.
    #[inline(always)]
    fn scatter<L: Lanes, const N: usize>(&mut self, head: Head<'_>, lane: usize, values: [L; N]) {
        let slots = &head.slots[lane..lane + L::WIDTH];
        let mut floats = [[[0.0; 4]; MAX_WIDTH / 4]; N];
        for axis in 0..N {
            floats[axis] = values[axis].to_quads();
        }
        if Self::IS_WHOLE {
            let numbers = &mut self.rows[3 * head.part..][..4].as_flattened_mut()[..4 * JOINTS];
            for (i, &slot) in slots.iter().enumerate().rev() {
                let slot = if N == 1 { usize::from(slot) } else { usize::from(slot) % JOINTS };
                for axis in 0..N {
                    numbers[slot + JOINTS * axis] = floats[axis].as_flattened()[i];
                }
            }
            return;
        }
        for (i, &slot) in slots.iter().enumerate().rev() {
            let (row, joint) = (3 * head.part + usize::from(slot) / JOINTS, self.joint(slot));
            for axis in (0..N).filter(|_| joint < BLOCK_JOINTS) {
                self.rows[row + axis][joint] = floats[axis].as_flattened()[i];
            }
        }
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, part: usize, at: usize) -> [L; 3] {
        let rows = &self.rows[3 * part..][..3];
        [L::load(&rows[0][at..]), L::load(&rows[1][at..]), L::load(&rows[2][at..])]
    }
}

/// Fills `block` with `count` groups of the joints from `first` on, at a time within the clip.
#[inline(always)]
pub(super) fn decode<L: Lanes>(
    bytes: &[u8],
    layout: &Layout,
    time: f64,
    (first, count): (usize, usize),
    block: &mut Block<L>,
) {
    let mut rows = StackList::<[f32; BLOCK_JOINTS], 10>::new();
    let rows = if layout.has_scales {
        rows.refill(10, |row| [if row < 6 { 0.0 } else { 1.0 }; BLOCK_JOINTS])
    } else {
        rows.refill(7, |_| [0.0; BLOCK_JOINTS])
    };
    let mut numbers = Numbers { rows, first: first % JOINTS };
    if let Some(section) = Section::of(bytes, layout, first) {
        // The bytes were checked, so none are missing.
        _ = read_section::<L>(section, layout, time, &mut numbers);
    }
    block.refill(
        count,
        #[inline(always)]
        |group| {
            let at = (first + group * L::WIDTH) % BLOCK_JOINTS;
            TransformLanes {
                translation: numbers.load(TRANSLATION, at),
                rotation: unproject(numbers.load(ROTATION, at)),
                scale: if layout.has_scales { numbers.load(SCALE, at) } else { [L::splat(1.0); 3] },
            }
        },
    );
}

#[inline(always)]
fn read_section<L: Lanes>(
    section: Section<'_>,
    layout: &Layout,
    time: f64,
    numbers: &mut Numbers<'_>,
) -> Option<()> {
    let mut bytes = section.rest;
    for _ in 0..section.constant_count {
        let head = Head::take(&mut bytes)?;
        let constants = Constants::take(&mut bytes, head)?;
        for lane in (0..LANES).step_by(L::WIDTH) {
            if numbers.wants::<L>(head, lane) {
                let values = match constants {
                    Constants::Units(units) => {
                        L::from_integers::<2>(&units[2 * lane..]) * L::splat(unit(head.exponent))
                    }
                    Constants::Floats(floats) => L::load(
                        &core::array::from_fn::<_, LANES, _>(
                            #[inline(always)]
                            |i| f32::from_bits(word(floats, 4 * i)),
                        )[lane..],
                    ),
                };
                numbers.scatter(head, lane, [values]);
            }
        }
    }
    for _ in 0..section.stream_count {
        let stream = Stream::take(&mut bytes)?;
        let (key, fraction) = locate(&stream, layout, time);
        let from = &stream.keys[key * stream.key_size..];
        let (mut keys, t) = (KeyPair { from, size: stream.key_size }, L::splat(fraction));
        let mut turns = StackList::<Turn<'_, L>, MOST_TURNS>::new();
        for _ in 0..stream.bundle_count {
            let head = Head::take(&mut bytes)?;
            let unit = L::splat(unit(head.exponent));
            if head.part == ROTATION {
                let rows = [keys.next(&mut bytes)?, keys.next(&mut bytes)?, keys.next(&mut bytes)?];
                for lane in (0..LANES).step_by(L::WIDTH) {
                    if numbers.wants::<L>(head, lane) {
                        let [ax, bx] = rows[0].ends(lane, unit);
                        let [ay, by] = rows[1].ends(lane, unit);
                        let [az, bz] = rows[2].ends(lane, unit);
                        turns.push(Turn { head, lane, ends: [[ax, ay, az], [bx, by, bz]] });
                    }
                }
            } else {
                let row = keys.next(&mut bytes)?;
                for lane in (0..LANES).step_by(L::WIDTH) {
                    if numbers.wants::<L>(head, lane) {
                        numbers.scatter(head, lane, [row.between(lane, unit, t)]);
                    }
                }
            }
        }
        slerp_all(&Slerp::at(t), turns.as_mut_slice(), numbers);
    }
    Some(())
}

/// A key that is not the last, and how far `time` is from it to the next.
#[inline(always)]
fn locate(stream: &Stream<'_>, layout: &Layout, time: f64) -> (usize, f32) {
    let (times, rounded) = (stream.times, time as f32);
    let (mut key, mut time) = (times.find(rounded, layout.timeline), time);
    if times.of(key) == rounded {
        // As in a `Track`, a key of the source holds for as long as the time rounds to its own.
        if stream.keys[key * stream.key_size] & 1 == 1 {
            time = rounded.into();
        }
        key -= usize::from(time < f64::from(rounded) || key + 1 == times.count());
    }
    let (from, to) = (f64::from(times.of(key)), f64::from(times.of(key + 1)));
    (key, ((time - from) / (to - from)) as f32)
}

/// Two keys, from the next row's bytes on.
struct KeyPair<'a> {
    from: &'a [u8],
    size: usize,
}

impl<'a> KeyPair<'a> {
    #[inline(always)]
    fn next(&mut self, bundle: &mut &'a [u8]) -> Option<KeyedRow<'a>> {
        let row = Row::take(bundle)?;
        let windows = [self.from.first_chunk()?, self.from.get(self.size..)?.first_chunk()?];
        self.from = &self.from[row.advance()..];
        Some(KeyedRow { row, windows })
    }
}

struct KeyedRow<'a> {
    row: Row<'a>,
    windows: [&'a [u8; FIELD_WINDOW]; 2],
}

impl KeyedRow<'_> {
    /// The bases, the steps and the two keys' integers, of the lanes from `lane` on.
    #[inline(always)]
    fn read<L: Lanes>(&self, lane: usize) -> [L; 4] {
        let [from, to] = L::from_fields(self.windows, &self.row.bounds[lane..]);
        let base = L::from_integers::<2>(&self.row.bases[2 * lane..]);
        [base, L::from_minifloats(&self.row.steps[lane..]), from, to]
    }

    #[inline(always)]
    fn ends<L: Lanes>(&self, lane: usize, unit: L) -> [L; 2] {
        let [base, step, from, to] = self.read::<L>(lane);
        let (base, step) = (base * unit, step * unit);
        [base + step * from, base + step * to]
    }

    #[inline(always)]
    fn between<L: Lanes>(&self, lane: usize, unit: L, t: L) -> L {
        let [base, step, from, to] = self.read::<L>(lane);
        (base + step * (from + (to - from) * t)) * unit
    }
}

/// The unit quaternion whose `xyz / (1 + w)` is given: its modified Rodrigues parameters.
#[inline(always)]
pub(super) fn unproject<L: Lanes>([x, y, z]: [L; 3]) -> Quats<L> {
    let one = L::splat(1.0);
    let factor = L::splat(2.0) / ((one + x * x) + (y * y + z * z));
    [x * factor, y * factor, z * factor, factor - one]
}

/// Rotations on their way from two keys to their slerp.
#[derive(Clone, Copy)]
struct Turn<'a, L> {
    head: Head<'a>,
    lane: usize,
    ends: [[L; 3]; 2],
}

/// Slerps and scatters `turns`. The steps of one wait for each other, so all take each step together.
#[inline(always)]
fn slerp_all<L: Lanes>(slerp: &Slerp<L, TERMS>, turns: &[Turn<'_, L>], numbers: &mut Numbers<'_>) {
    let (one, half, sign) = (L::splat(1.0), L::splat(0.5), L::splat(-0.0));
    let (mut arcs, mut directions) =
        (StackList::<_, MOST_TURNS>::new(), StackList::<_, MOST_TURNS>::new());
    let arcs = arcs.refill(
        turns.len(),
        #[inline(always)]
        |i| {
            // The quaternion of p is (2p, 2 − n) / n, where n is this norm.
            let [a, b] = turns[i].ends;
            let (a_norm, b_norm) = (one + square(a), one + square(b));
            // These are as 1 − cosine is to 1 + cosine.
            let apart = square([b[0] - a[0], b[1] - a[1], b[2] - a[2]]);
            [a_norm, b_norm, apart, a_norm * b_norm - apart]
        },
    );
    let directions = directions.refill(
        turns.len(),
        #[inline(always)]
        |i| {
            let ([a, b], [a_norm, b_norm, apart, together]) = (turns[i].ends, arcs[i]);
            let is_opposite = together.below(apart);
            let [p, q] = slerp.weights_for(
                is_opposite.select(together, apart),
                is_opposite.select(apart, together),
            );
            let (p, q) = (p * b_norm, q * a_norm.xor(is_opposite.and(sign)));
            let w = (one - half * a_norm) * p + (one - half * b_norm) * q;
            [a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q, w]
        },
    );
    for direction in &mut *directions {
        let w = direction[3];
        direction[3] = one / (w + quat_square(*direction).sqrt().xor(w.and(sign)));
    }
    for (turn, &mut [x, y, z, factor]) in turns.iter().zip(directions) {
        numbers.scatter(turn.head, turn.lane, [x * factor, y * factor, z * factor]);
    }
}

#[inline(always)]
fn square<L: Lanes>([x, y, z]: [L; 3]) -> L {
    x * x + (y * y + z * z)
}

/// Asks for the tables at the two ends, since a few clips already outgrow the first cache.
#[inline(always)]
pub(super) fn prefetch(bytes: &[u8], layout: &Layout) {
    const TABLES: usize = 512;
    simd::prefetch(bytes, layout.body_at, TABLES);
    simd::prefetch(bytes, bytes.len().saturating_sub(TABLES), TABLES);
}
