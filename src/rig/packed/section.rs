//! Where things are in version 2, and the check that they are all there.
//!
//! A section holds 64 joints. Its numbers are gathered eight at a time, wherever they belong, and
//! each has a *slot* that says where: 64 times its axis, plus its joint.

use super::format::{Layout, Times, max_exponent, word};
use crate::float;
use crate::motion::Wrap;
use crate::rig::Timeline;
pub(in crate::rig) use crate::rig::clip::channel::{ROTATION, SCALE, TRANSLATION};
use crate::rig::info;
use crate::simd::{FIELD_WINDOW, MAX_FIELD_BITS, SHORT_ROW_BITS};
use crate::space::to_index;

pub(in crate::rig) const INFO_AT: usize = 28;
pub(in crate::rig) const JOINTS: usize = 64;
pub(in crate::rig) const LANES: usize = 8;

/// As a bundle's part: rotations whose numbers are linear between keys.
pub(in crate::rig) const STRAIGHT: usize = 3;

/// As an exponent: the constants are f32s, and have no unit.
pub(in crate::rig) const FLOATS: u8 = 255;
/// No number is more units than this from zero.
const MOST_UNITS: f32 = 131_072.0;

const HEAD_SIZE: usize = 2 + LANES;
const ROW_SIZE: usize = LANES + 1 + 2 * LANES + LANES;

pub(super) const fn bundle_size(rows: usize) -> usize {
    HEAD_SIZE + rows * ROW_SIZE
}

/// The bytes of a key that reading a bundle may touch, whatever its bounds.
pub(super) const fn reach(rows: usize) -> usize {
    (rows - 1) * (u8::MAX as usize / 8) + FIELD_WINDOW
}

// From the last key they reach into the bundles, which follow it.
const _: () = assert!(bundle_size(1) >= reach(1) && bundle_size(3) >= reach(3));

#[inline(always)]
fn take<'a, const N: usize>(bytes: &mut &'a [u8]) -> Option<&'a [u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(first)
}

#[inline(always)]
pub(in crate::rig) fn unit(exponent: u8) -> f32 {
    f32::from_bits(u32::from(exponent) << 23)
}

pub(super) struct Section<'a> {
    moved: &'a [u8; 24],
    pub constant_count: u8,
    pub stream_count: u8,
    /// The constants, the streams and all that follows.
    pub rest: &'a [u8],
}

impl<'a> Section<'a> {
    /// The one that holds `joint`.
    #[inline(always)]
    pub fn of(bytes: &'a [u8], layout: &Layout, joint: usize) -> Option<Self> {
        let at = to_index(word(bytes, layout.body_at + 4 * (joint / JOINTS)));
        let mut rest = bytes.get(at..)?;
        let (moved, &[constant_count, stream_count]) = (take(&mut rest)?, take(&mut rest)?);
        Some(Self { moved, constant_count, stream_count, rest })
    }

    /// A bit for each joint of which the clip moves this part.
    #[inline(always)]
    pub fn moved(&self, part: usize) -> u64 {
        self.moved[8 * part..][..8].try_into().map_or(0, u64::from_le_bytes)
    }
}

/// Where eight numbers go, and their unit.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub part: usize,
    pub exponent: u8,
    pub slots: &'a [u8; LANES],
}

impl<'a> Head<'a> {
    #[inline(always)]
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let [part, exponent, slots @ ..] = take::<HEAD_SIZE>(bytes)?;
        Some(Self { part: usize::from(*part), exponent: *exponent, slots })
    }

    /// Notes numbers of up to this magnitude in `layout`. `None` if they or the slots are out of range.
    fn admit(self, axes: usize, magnitude: f32, layout: &mut Layout) -> Option<()> {
        let is_valid = self.part <= SCALE
            && self.slots.iter().all(|&slot| usize::from(slot) < axes * JOINTS)
            && magnitude <= MOST_UNITS * unit(max_exponent(self.part == ROTATION));
        layout.magnitude = float::max(layout.magnitude, magnitude);
        layout.has_scales |= self.part == SCALE;
        is_valid.then_some(())
    }
}

/// The values of eight constants.
pub(super) enum Constants<'a> {
    Units(&'a [u8; 2 * LANES]),
    Floats(&'a [u8; 4 * LANES]),
}

impl<'a> Constants<'a> {
    #[inline(always)]
    pub fn take(bytes: &mut &'a [u8], head: Head<'_>) -> Option<Self> {
        Some(if head.exponent == FLOATS {
            Self::Floats(take(bytes)?)
        } else {
            Self::Units(take(bytes)?)
        })
    }
}

/// Keys that share their times. Its bundles follow it.
pub(super) struct Stream<'a> {
    pub times: Times<'a>,
    /// The keys, and all that follows.
    pub keys: &'a [u8],
    pub key_size: usize,
    pub bundle_count: u8,
}

impl<'a> Stream<'a> {
    #[inline(always)]
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let &[a, b, c, d, low, high, bundle_count] = take(bytes)?;
        let count = to_index(u32::from_le_bytes([a, b, c, d]));
        let key_size = usize::from(u16::from_le_bytes([low, high]));
        let (times, keys) = bytes.split_at_checked(count.checked_mul(4)?)?;
        *bytes = keys.get(count.checked_mul(key_size)?..)?;
        Some(Self { times: Times(times), keys, key_size, bundle_count })
    }
}

/// How eight numbers are stored in each key.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// The bit at which each begins, and the one at which the last ends.
    pub bounds: &'a [u8; LANES + 1],
    pub bases: &'a [u8; 2 * LANES],
    pub steps: &'a [u8; LANES],
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let mut row = &take::<ROW_SIZE>(bytes)?[..];
        Some(Self { bounds: take(&mut row)?, bases: take(&mut row)?, steps: take(&mut row)? })
    }

    /// How many bytes further on in a key the next row's bits count from.
    #[inline(always)]
    pub fn advance(&self) -> usize {
        usize::from(self.bounds[LANES] / 8)
    }

    fn is_valid(&self) -> bool {
        self.bounds[0] < 8
            && (0..LANES).all(|lane| {
                let base = i16::from_le_bytes([self.bases[2 * lane], self.bases[2 * lane + 1]]);
                let width = self.bounds[lane + 1].checked_sub(self.bounds[lane]);
                width.filter(|&width| width <= MAX_FIELD_BITS).is_some_and(|width| {
                    let step = crate::simd::minifloat(self.steps[lane]);
                    f32::from(base) + step * (1u32 << width) as f32 <= MOST_UNITS
                })
            })
    }
}

pub(super) fn check(bytes: &[u8], wrap: Wrap, is_planar: bool) -> Option<Layout> {
    let info = bytes.get(INFO_AT..)?.get(..to_index(word(bytes, 24)))?;
    let [start, end] = [16, 20].map(|at| f32::from_bits(word(bytes, at)));
    let timeline = Timeline::new(start, end, wrap).ok()?;
    let mut layout = Layout::new(timeline, to_index(word(bytes, 12)), INFO_AT + info.len());
    info::Section::is_valid(info, is_planar).then_some(())?;
    info::Section::skeleton_of(info).check_count(layout.joint_count).ok()?;
    let mut rest = bytes[layout.body_at..].get(4 * layout.joint_count.div_ceil(JOINTS)..)?;
    for first in (0..layout.joint_count).step_by(JOINTS) {
        let at = to_index(word(bytes, layout.body_at + 4 * (first / JOINTS)));
        let section =
            Section::of(bytes, &layout, first).filter(|_| at == bytes.len() - rest.len())?;
        let all = u64::MAX >> JOINTS.saturating_sub(layout.joint_count - first);
        for part in 0..3 {
            layout.moves_all[part] &= section.moved(part) == all;
        }
        if first == 0 {
            layout.first_moved = [0, 1, 2].map(|part| section.moved(part));
        }
        rest = section.rest;
        for _ in 0..section.constant_count {
            check_constants(&mut rest, &mut layout)?;
        }
        if first == 0 {
            layout.first_constants = section.rest.len() - rest.len();
        }
        for _ in 0..section.stream_count {
            let stream = check_stream(&mut rest, &mut layout)?;
            if layout.first_keys.0 == 0 {
                let size = (stream.times.count() - 1) * stream.key_size;
                layout.first_keys = (bytes.len() - stream.keys.len(), size as f32 / (end - start));
                layout.first_rate = stream.times.rate(layout.timeline);
            }
        }
    }
    rest.is_empty().then_some(layout)
}

fn check_constants(bytes: &mut &[u8], layout: &mut Layout) -> Option<()> {
    let head = Head::take(bytes)?;
    match Constants::take(bytes, head)? {
        Constants::Units(_) => head.admit(3, MOST_UNITS * unit(head.exponent), layout),
        Constants::Floats(floats) => (0..LANES).try_for_each(|lane| {
            head.admit(3, f32::from_bits(word(floats, 4 * lane)).abs(), layout)
        }),
    }
}

fn check_stream<'a>(bytes: &mut &'a [u8], layout: &mut Layout) -> Option<Stream<'a>> {
    let (stream, mut at) = (Stream::take(bytes)?, 0);
    let mut is_valid = stream.times.timeline(layout.timeline.wrap()) == Some(layout.timeline)
        && stream.times.count() > 1
        && stream.bundle_count > 0
        && stream.key_size > 0;
    let (mut rotations, mut has_spare_lanes) = (None, false);
    for _ in 0..stream.bundle_count {
        let mut head = Head::take(bytes)?;
        if head.part == ROTATION || head.part == STRAIGHT {
            head.part = ROTATION;
            // Rotations fill their bundles in the order of their joints, which bounds the kernel's room for them.
            is_valid &= !has_spare_lanes && rotations < Some(head.slots[0]);
            for &slot in head.slots {
                has_spare_lanes |= rotations == Some(slot);
                is_valid &=
                    if has_spare_lanes { rotations == Some(slot) } else { rotations < Some(slot) };
                rotations = Some(slot);
            }
        }
        let (rows, axes) = if head.part == ROTATION { (3, 1) } else { (1, 3) };
        head.admit(axes, MOST_UNITS * unit(head.exponent), layout)?;
        for _ in 0..rows {
            let row = Row::take(bytes)?;
            is_valid &=
                row.is_valid() && 8 * at + usize::from(row.bounds[LANES]) <= 8 * stream.key_size;
            layout.has_short_rows &= row.bounds[LANES] <= SHORT_ROW_BITS;
            at += row.advance();
        }
    }
    is_valid.then_some(stream)
}
