//! The kernel that plays version 2: it decodes only the numbers that are stored, eight at a time,
//! and scatters them to their joints.

use super::format::{Layout, rough_index, word};
use super::section::{
    Constants, Head, JOINTS, LANES, ROTATION, Row, SCALE, STRAIGHT, Section, Stream, TRANSLATION,
    bundle_size, reach, unit,
};
use crate::math::kernels::quat_square;
use crate::math::quat_lanes::{Quats, Slerp};
use crate::rig::block::{BLOCK_JOINTS, Block};
use crate::simd::{self, Corner, FIELD_WINDOW, Lanes, MAX_WIDTH, Sheet, StackList};
use crate::solver::TransformLanes;

/// The terms of the slerp between keys. The packer adds keys where these are too few.
pub(in crate::rig) const TERMS: usize = 3;

/// A stream has at most eight bundles of rotations, in the order of their joints. A block's lie in
/// adjacent quads of them.
const MOST_TURNS: usize = if BLOCK_JOINTS == JOINTS { JOINTS / 4 } else { BLOCK_JOINTS / 4 + 1 };

/// A block's numbers: a row for each axis of its translations, rotations and scales. Five more rows
/// let any byte be a slot and any two bits a part, which spares a check for each.
struct Numbers<'a, L> {
    sheet: Corner<'a, L, 14, BLOCK_JOINTS>,
    /// The block's first joint within its section.
    first: usize,
}

impl<L: Lanes> Numbers<'_, L> {
    /// A chip's block is a small part of a section, and most slots are outside it.
    const IS_WHOLE: bool = BLOCK_JOINTS == JOINTS;

    #[inline(always)]
    fn joint(&self, slot: u8) -> usize {
        (usize::from(slot) % JOINTS).wrapping_sub(self.first)
    }

    /// The slots of the lanes from `lane` on, if they need decoding. Spare lanes repeat the one before them.
    #[inline(always)]
    fn wanted<'h>(&self, head: Head<'h>, lane: usize) -> Option<&'h [u8]> {
        let slots = &head.slots[lane..lane + L::WIDTH];
        let is_wanted = (lane == 0 || head.slots[lane] != head.slots[lane - 1])
            && (Self::IS_WHOLE || slots.iter().any(|&slot| self.joint(slot) < BLOCK_JOINTS));
        is_wanted.then_some(slots)
    }

    /// Writes `N` axes of the first lanes, from the one that each slot names on. The first lane with a slot wins.
    #[inline(always)]
    fn scatter<const N: usize>(&mut self, part: usize, slots: &[u8], values: &[L; N]) {
        let (row, mut floats) = (3 * (part % 4), [[[0.0; 4]; MAX_WIDTH / 4]; N]);
        for axis in 0..N {
            floats[axis] = values[axis].to_quads();
        }
        for (lane, &slot) in slots.iter().enumerate().rev() {
            for (row, floats) in (row..).zip(&floats) {
                let value = floats.as_flattened()[lane];
                if Self::IS_WHOLE {
                    self.sheet.set(row, slot.into(), value);
                } else if self.joint(slot) < BLOCK_JOINTS {
                    self.sheet.set(row + usize::from(slot) / JOINTS, self.joint(slot), value);
                }
            }
        }
    }

    #[inline(always)]
    fn load(&self, part: usize, group: usize) -> [L; 3] {
        self.sheet.load(3 * part, group)
    }

    /// [`scatter`](Self::scatter), but at one go where the slots are adjacent.
    #[inline(always)]
    fn put<const N: usize>(&mut self, part: usize, slots: &[u8], values: &[L; N]) {
        let mut padded = [0; LANES];
        padded[..L::WIDTH].copy_from_slice(slots);
        // Each slot less the one before it, a byte to each.
        let (all, spare) = (u64::from_le_bytes(padded), 8 * (LANES - L::WIDTH));
        let steps = (all.wrapping_sub(all << 8) << spare) >> (spare + 8);
        if Self::IS_WHOLE && steps == 0x0001_0101_0101_0101 >> spare {
            for (row, &lanes) in (3 * (part % 4)..).zip(values) {
                self.sheet.store(row, slots[0].into(), lanes);
            }
        } else if N == 3 && L::QUADS == 2 && slots[L::WIDTH - 1] == slots[3] {
            self.scatter(part, &slots[..4], values);
        } else {
            self.scatter(part, slots, values);
        }
    }
}

/// Fills `block` with `count` groups of the joints from `first` on, at a time within the clip.
/// `SHORT` needs [`Layout::has_short_rows`].
#[inline(always)]
pub(super) fn decode<L: Lanes, const SHORT: bool>(
    bytes: &[u8],
    layout: &Layout,
    time: f64,
    (first, count): (usize, usize),
    block: &mut Block<L>,
) {
    let (mut sheet, skipped) = (Sheet::new(), first % BLOCK_JOINTS / L::WIDTH);
    let mut numbers = Numbers { sheet: sheet.corner(skipped + count), first: first % JOINTS };
    numbers.sheet.add_rows::<6>(0.0);
    if layout.has_scales {
        numbers.sheet.add_rows::<3>(1.0);
    }
    if let Some(section) = Section::of(bytes, layout, first) {
        // The bytes were checked, so none are missing.
        _ = read_section::<L, SHORT>(section, first < JOINTS, layout, time, &mut numbers);
    }
    let groups = block.refill(
        count,
        #[inline(always)]
        |group| TransformLanes {
            translation: numbers.load(TRANSLATION, skipped + group),
            rotation: unproject(numbers.load(ROTATION, skipped + group)),
            scale: [L::splat(1.0); 3],
        },
    );
    if layout.has_scales {
        for (group, joints) in (skipped..).zip(groups) {
            joints.scale = numbers.load(SCALE, group);
        }
    }
}

#[inline(always)]
fn read_section<L: Lanes, const SHORT: bool>(
    section: Section<'_>,
    is_first: bool,
    layout: &Layout,
    time: f64,
    numbers: &mut Numbers<'_, L>,
) -> Option<()> {
    let mut bytes = section.rest;
    if section.stream_count == 0 {
        return read_constants(&section, numbers);
    }
    if is_first {
        bytes = bytes.get(layout.first_constants..)?;
    } else {
        for _ in 0..section.constant_count {
            let head = Head::take(&mut bytes)?;
            Constants::take(&mut bytes, head)?;
        }
    }
    for index in 0..section.stream_count {
        let stream = Stream::take(&mut bytes)?;
        let rate = if is_first && index == 0 {
            layout.first_rate
        } else {
            stream.times.rate(layout.timeline)
        };
        let (key, fraction) = locate(&stream, layout, rate, time);
        let (mut keys, t) = (KeyPair::of(&stream, key, SHORT)?, L::splat(fraction));
        if index == 0 {
            // They fill the wait for the key.
            read_constants(&section, numbers)?;
        }
        let mut turns = StackList::<Turn<L>, MOST_TURNS>::new();
        for _ in 0..stream.bundle_count {
            let kind = usize::from(*bytes.first()?);
            if kind == ROTATION {
                let (head, rows) = keys.next::<3>(&mut bytes)?;
                let unit = L::splat(unit(head.exponent));
                for lane in (0..LANES).step_by(L::WIDTH) {
                    if let Some(slots) = numbers.wanted(head, lane) {
                        let [ax, bx] = rows[0].ends(lane, unit);
                        let [ay, by] = rows[1].ends(lane, unit);
                        let [az, bz] = rows[2].ends(lane, unit);
                        turns.push(Turn::new(slots, [ax, ay, az], [bx, by, bz]));
                    }
                }
            } else if kind == STRAIGHT {
                let (head, [x, y, z]) = keys.next(&mut bytes)?;
                let unit = L::splat(unit(head.exponent));
                for lane in (0..LANES).step_by(L::WIDTH) {
                    if let Some(slots) = numbers.wanted(head, lane) {
                        let (x, y) = (x.between(lane, unit, t), y.between(lane, unit, t));
                        numbers.put(ROTATION, slots, &[x, y, z.between(lane, unit, t)]);
                    }
                }
            } else {
                let (head, [row]) = keys.next(&mut bytes)?;
                let unit = L::splat(unit(head.exponent));
                for lane in (0..LANES).step_by(L::WIDTH) {
                    if let Some(slots) = numbers.wanted(head, lane) {
                        numbers.put(head.part, slots, &[row.between(lane, unit, t)]);
                    }
                }
            }
        }
        slerp_all(&Slerp::at(t), turns.as_mut_slice(), numbers);
    }
    Some(())
}

#[inline(always)]
fn read_constants<L: Lanes>(section: &Section<'_>, numbers: &mut Numbers<'_, L>) -> Option<()> {
    let mut bytes = section.rest;
    for _ in 0..section.constant_count {
        let head = Head::take(&mut bytes)?;
        let constants = Constants::take(&mut bytes, head)?;
        for lane in (0..LANES).step_by(L::WIDTH) {
            if let Some(slots) = numbers.wanted(head, lane) {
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
                numbers.put(head.part, slots, &[values]);
            }
        }
    }
    Some(())
}

/// A key that is not the last, and how far `time` is from it to the next.
#[inline(always)]
fn locate(stream: &Stream<'_>, layout: &Layout, rate: f32, time: f64) -> (usize, f32) {
    let (times, rounded) = (stream.times, time as f32);
    let fraction = |time: f64, [from, to]: [f32; 2]| {
        ((time - f64::from(from)) / (f64::from(to) - f64::from(from))) as f32
    };
    if let Some((key, span)) = times.guess(rounded, layout.timeline, rate) {
        return (key, fraction(time, span));
    }
    let (mut key, mut time) = (times.find(rounded), time);
    if times.of(key) == rounded {
        // As in a `Track`, a key of the source holds for as long as the time rounds to its own.
        if stream.keys[key * stream.key_size] & 1 == 1 {
            time = rounded.into();
        }
        key -= usize::from(time < f64::from(rounded) || key + 1 == times.count());
    }
    (key, fraction(time, [times.of(key), times.of(key + 1)]))
}

/// Two keys and all that follows them. The two are equally long, so that one check serves both.
struct KeyPair<'a> {
    keys: [&'a [u8]; 2],
    /// The byte from which the next row counts.
    at: usize,
    is_short: bool,
}

impl<'a> KeyPair<'a> {
    #[inline(always)]
    fn of(stream: &Stream<'a>, key: usize, is_short: bool) -> Option<Self> {
        let from = stream.keys.get(key * stream.key_size..)?;
        let to = from.get(stream.key_size..)?;
        Some(Self { keys: [&from[..to.len()], to], at: 0, is_short })
    }

    /// A bundle of `N` rows. Its size and its reach into the keys are checked once, for all of them.
    #[inline(always)]
    fn next<const N: usize>(
        &mut self,
        bytes: &mut &'a [u8],
    ) -> Option<(Head<'a>, [KeyedRow<'a>; N])> {
        let mut bundle;
        (bundle, *bytes) = bytes.split_at_checked(bundle_size(N))?;
        let Self { keys: [from, to], is_short, .. } = *self;
        let (from, to) =
            (from.get(self.at..)?.get(..reach(N))?, to.get(self.at..)?.get(..reach(N))?);
        let (head, mut at) = (Head::take(&mut bundle)?, 0);
        let windows = [from.first_chunk()?, to.first_chunk()?];
        let mut rows = [KeyedRow { row: Row::take(&mut bundle)?, windows, is_short }; N];
        for next in 1..N {
            at += rows[next - 1].row.advance();
            let windows = [from[at..].first_chunk()?, to[at..].first_chunk()?];
            rows[next] = KeyedRow { row: Row::take(&mut bundle)?, windows, is_short };
        }
        self.at += at + rows[N - 1].row.advance();
        Some((head, rows))
    }
}

#[derive(Clone, Copy)]
struct KeyedRow<'a> {
    row: Row<'a>,
    windows: [&'a [u8; FIELD_WINDOW]; 2],
    is_short: bool,
}

impl KeyedRow<'_> {
    /// The bases, the steps and the two keys' integers, of the lanes from `lane` on.
    #[inline(always)]
    fn read<L: Lanes>(&self, lane: usize) -> [L; 4] {
        let [from, to] = L::from_fields(self.windows, &self.row.bounds[lane..], self.is_short);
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
        let step = step * unit;
        (base * unit + step * from) + (step * t) * (to - from)
    }
}

/// The unit quaternion whose `xyz / (1 + w)` is given: its modified Rodrigues parameters.
#[inline(always)]
pub(super) fn unproject<L: Lanes>([x, y, z]: [L; 3]) -> Quats<L> {
    let one = L::splat(1.0);
    let factor = L::splat(2.0) / ((one + x * x) + (y * y + z * z));
    [x * factor, y * factor, z * factor, factor - one]
}

/// Rotations on their way from two keys to their slerp. Each step overwrites what it has used.
#[derive(Clone, Copy)]
struct Turn<L> {
    slots: [u8; LANES],
    /// The numbers at the first key, and in the end those of the slerp.
    from: [L; 3],
    to: [L; 3],
    /// What one step hands to the next.
    carried: [L; 3],
}

impl<L: Lanes> Turn<L> {
    #[inline(always)]
    fn new(own: &[u8], from: [L; 3], to: [L; 3]) -> Self {
        let (one, mut slots) = (L::splat(1.0), [0; LANES]);
        slots[..L::WIDTH].copy_from_slice(own);
        let apart = square([to[0] - from[0], to[1] - from[1], to[2] - from[2]]);
        // The quaternion of p is (2p, 2 − n) / n, where n is its norm here.
        Self { slots, from, to, carried: [one + square(from), one + square(to), apart] }
    }

    /// Finds how much of each end the slerp takes, and its w.
    #[inline(always)]
    fn weigh(&mut self, slerp: &Slerp<L, TERMS>) {
        let [from_norm, to_norm, apart] = self.carried;
        // `apart` is to this as 1 − cosine is to 1 + cosine.
        let together = from_norm * to_norm - apart;
        let is_opposite = together.below(apart);
        let [p, q] = slerp
            .weights_for(is_opposite.select(together, apart), is_opposite.select(apart, together));
        let (one, half, sign) = (L::splat(1.0), L::splat(0.5), L::splat(-0.0));
        let (p, q) = (p * to_norm, q * from_norm.xor(is_opposite.and(sign)));
        self.carried = [p, q, (one - half * from_norm) * p + (one - half * to_norm) * q];
    }

    /// Finds the slerp's quaternion, at some length, and the square of that.
    #[inline(always)]
    fn combine(&mut self) {
        let (a, b, [p, q, w]) = (self.from, self.to, self.carried);
        let [x, y, z] = [a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q];
        (self.from, self.carried[0]) = ([x, y, z], quat_square([x, y, z, w]));
    }

    #[inline(always)]
    fn project(&mut self) {
        let ([x, y, z], [square, _, w]) = (self.from, self.carried);
        let factor = L::splat(1.0) / (w + square.sqrt().xor(w.and(L::splat(-0.0))));
        self.from = [x * factor, y * factor, z * factor];
    }
}

/// Slerps and scatters `turns`. The steps of one wait for each other, so all take each step together.
#[inline(always)]
fn slerp_all<L: Lanes>(
    slerp: &Slerp<L, TERMS>,
    turns: &mut [Turn<L>],
    numbers: &mut Numbers<'_, L>,
) {
    for turn in &mut *turns {
        turn.weigh(slerp);
    }
    for turn in &mut *turns {
        turn.combine();
    }
    for turn in &mut *turns {
        turn.project();
    }
    for turn in turns {
        numbers.put(ROTATION, &turn.slots[..L::WIDTH], &turn.from);
    }
}

#[inline(always)]
fn square<L: Lanes>([x, y, z]: [L; 3]) -> L {
    x * x + (y * y + z * z)
}

/// Asks for the tables at the two ends and the keys near `time`, since a few clips already outgrow the first cache.
#[inline(always)]
pub(super) fn prefetch(bytes: &[u8], layout: &Layout, time: f64) {
    const TABLES: usize = 512;
    simd::prefetch(bytes, layout.body_at, TABLES);
    simd::prefetch(bytes, bytes.len().wrapping_sub(TABLES), TABLES);
    if bytes.len() > 4 * TABLES {
        let (at, bytes_a_second) = layout.first_keys;
        let along = rough_index((time as f32 - layout.timeline.start()) * bytes_a_second);
        simd::prefetch(bytes, (at + along).wrapping_sub(64), 256);
    }
}
