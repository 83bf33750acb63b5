//! Checking and playing version 1, which holds a row of eight joints for each of their nine numbers.

use super::decode::{TERMS, unproject};
use super::format::{Layout, Times, max_exponent, word};
use crate::math::quat_lanes::Slerp;
use crate::motion::Wrap;
use crate::simd::Lanes;
use crate::solver::TransformLanes;
use crate::space::to_index;

const TIMES_AT: usize = 24;
const GROUP: usize = 8;
const ENTRY_SIZE: usize = 72;
const CURVED_AT: usize = 71;
/// A row is read whole even if few of its lanes have keys, so reads reach this far beyond a key.
const MARGIN: usize = 28;

struct Row {
    base_size: usize,
    key_size: usize,
    offset: usize,
    unit: f32,
}

impl Row {
    fn read(entry: &[u8], index: usize) -> Self {
        let fields = &entry[8 + 7 * index..];
        Self {
            base_size: usize::from(fields[0] & 15),
            key_size: usize::from(fields[0] >> 4),
            offset: u16::from_le_bytes([fields[1], fields[2]]).into(),
            unit: f32::from_bits(word(fields, 3)),
        }
    }

    /// Of its bases and extents.
    fn constants_size(&self) -> usize {
        GROUP * (self.base_size + if self.key_size == 0 { 0 } else { 2 })
    }
}

pub(super) fn check(bytes: &[u8], wrap: Wrap) -> Option<Layout> {
    let [joint_count, key_count, key_size] = [12, 16, 20].map(|at| to_index(word(bytes, at)));
    let (times, rest) = bytes[TIMES_AT..].split_at_checked(key_count.checked_mul(4)?)?;
    let entries = rest.get(..joint_count.div_ceil(GROUP).checked_mul(ENTRY_SIZE)?)?;
    let body_at = TIMES_AT + times.len() + entries.len();
    let mut layout = Layout::new(Times(times).timeline(wrap)?, joint_count, body_at);
    layout.is_version_1 = true;
    for entry in entries.chunks_exact(ENTRY_SIZE) {
        let room = key_size.checked_sub(to_index(word(entry, 4)))?.checked_add(2 * MARGIN)?;
        let mut is_valid = to_index(word(entry, 0)) == layout.body_at && entry[CURVED_AT] <= 1;
        for index in 0..9 {
            let row = Row::read(entry, index);
            is_valid &= matches!((row.base_size, row.key_size), (0 | 2 | 4, 0 | 1 | 2 | 4))
                && row.unit.to_bits() <= u32::from(max_exponent(index / 3 == 1)) << 23
                && row.offset + GROUP * row.key_size <= room;
            layout.body_at = layout.body_at.checked_add(row.constants_size())?;
            layout.magnitude = crate::float::max(layout.magnitude, 1.0 + 65_536.0 * row.unit);
            layout.has_scales |= index >= 6 && row.constants_size() != 0;
        }
        is_valid.then_some(())?;
    }
    let size = key_size.checked_mul(key_count)?.checked_add(layout.body_at)?.checked_add(MARGIN)?;
    (size == bytes.len()).then_some(layout)
}

/// The joints from `first` on, at a time within the clip.
#[inline(always)]
pub(super) fn decode<L: Lanes>(
    bytes: &[u8],
    layout: &Layout,
    time: f64,
    first: usize,
) -> TransformLanes<L> {
    let (times, rest) = bytes[TIMES_AT..].split_at(4 * to_index(word(bytes, 16)));
    let (times, entry) = (Times(times), &rest[first / GROUP * ENTRY_SIZE..]);
    let key = times
        .guess(time as f32, layout.timeline, times.rate(layout.timeline))
        .map_or_else(|| times.find(time as f32), |(key, _)| key);
    let next = (key + 1).min(times.count() - 1);
    let (from, to) = (f64::from(times.of(key)), f64::from(times.of(next)));
    let is_at_key = times.of(key) == time as f32 || next == key;
    let t = if is_at_key { 0.0 } else { ((time - from) / (to - from)) as f32 };
    let key_at = |key: usize| {
        layout.body_at + key * to_index(word(bytes, 20)) + to_index(word(entry, 4)) - MARGIN
    };
    let (lane, mut constants_at) = (first % GROUP, to_index(word(entry, 0)));

    // Each number between the keys, at the first and at the second.
    let mut numbers = [[L::splat(0.0); 3]; 9];
    for (index, number) in numbers.iter_mut().enumerate() {
        let row = Row::read(entry, index);
        let base = match row.base_size {
            0 if index >= 6 => L::splat(1.0),
            0 => L::splat(0.0),
            size => {
                let fraction = L::splat(if size == 4 { 1.0 / 65_536.0 } else { 1.0 });
                integers::<L>(&bytes[constants_at..], size, lane) * fraction * L::splat(row.unit)
            }
        };
        *number = if row.key_size == 0 {
            [base; 3]
        } else {
            let extents = &bytes[constants_at + GROUP * row.base_size..];
            let extent = integers::<L>(extents, 2, lane) * L::splat(row.unit);
            let step = L::splat(1.0 / (1u32 << (8 * row.key_size - 1)) as f32);
            let a = integers::<L>(&bytes[key_at(key) + row.offset..], row.key_size, lane);
            let b = integers::<L>(&bytes[key_at(next) + row.offset..], row.key_size, lane);
            let between = a * (L::splat(1.0 - t) * step) + b * (L::splat(t) * step);
            [base + extent * between, base + extent * step * a, base + extent * step * b]
        };
        constants_at += row.constants_size();
    }
    let [[tx, ..], [ty, ..], [tz, ..], x, y, z, [sx, ..], [sy, ..], [sz, ..]] = numbers;
    let rotation = if entry[CURVED_AT] == 0 {
        unproject([x[0], y[0], z[0]])
    } else {
        let (a, b) = (unproject([x[1], y[1], z[1]]), unproject([x[2], y[2], z[2]]));
        Slerp::<L, TERMS>::at(L::splat(t)).between(a, b)
    };
    TransformLanes { translation: [tx, ty, tz], rotation, scale: [sx, sy, sz] }
}

#[inline(always)]
fn integers<L: Lanes>(row: &[u8], size: usize, lane: usize) -> L {
    match size {
        1 => L::from_integers::<1>(&row[lane..]),
        2 => L::from_integers::<2>(&row[2 * lane..]),
        _ => L::from_integers::<4>(&row[4 * lane..]),
    }
}
