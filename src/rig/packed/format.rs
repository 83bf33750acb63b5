//! What every version of the format shares: the header, and finding a time among the keys'.

use super::PackError;
use crate::motion::Wrap;
use crate::rig::Timeline;
use crate::space::to_index;

pub(in crate::rig) const MAGIC: [u8; 4] = *b"KTPC";
pub(in crate::rig) const VERSION: u16 = 2;
pub(in crate::rig) const CHECKSUM_AT: usize = 6;
/// The checksum covers everything from here on.
pub(in crate::rig) const CHECKED_FROM: usize = 10;
pub(in crate::rig) const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong];
/// No header is shorter.
const LEAST_SIZE: usize = 24;

/// What the check of the bytes found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::rig) struct Layout {
    pub timeline: Timeline,
    pub joint_count: usize,
    /// Where the offsets of the sections begin or, in version 1, the keys.
    pub body_at: usize,
    /// Where the first stream's keys begin, and their mean bytes a second. It serves only to prefetch.
    pub first_keys: (usize, f32),
    /// Its [`Times::rate`], so that finding a key need not wait for it.
    pub first_rate: f32,
    /// No translation or scale is larger.
    pub magnitude: f32,
    pub has_scales: bool,
    /// For translations, rotations and scales: whether the clip moves that of every joint.
    pub moves_all: [bool; 3],
    /// And whether it moves that of each of the first 64 joints, which every mix asks.
    pub first_moved: [u64; 3],
    /// The bytes in the first section's constants.
    pub first_constants: usize,
    /// Whether no row of a key has more than [`SHORT_ROW_BITS`](crate::simd::SHORT_ROW_BITS), as in nearly all clips.
    pub has_short_rows: bool,
    pub is_version_1: bool,
}

impl Layout {
    /// Before the check has met any number.
    pub(super) fn new(timeline: Timeline, joint_count: usize, body_at: usize) -> Self {
        Self {
            timeline,
            joint_count,
            body_at,
            first_keys: (0, 0.0),
            first_rate: 0.0,
            magnitude: 1.0,
            has_scales: false,
            moves_all: [true; 3],
            first_moved: [u64::MAX; 3],
            first_constants: 0,
            has_short_rows: true,
            is_version_1: false,
        }
    }
}

/// The version and the wrap of bytes whose checksum holds.
pub(super) fn read_header(bytes: &[u8], is_planar: bool) -> Result<(u16, Wrap), PackError> {
    let rest = bytes.strip_prefix(&MAGIC).ok_or(PackError::NotAPackedClip)?;
    let version = u16::from_le_bytes(*rest.first_chunk().ok_or(PackError::Damaged)?);
    if !(1..=VERSION).contains(&version) {
        return Err(PackError::UnknownVersion(version));
    }
    if bytes.len() < LEAST_SIZE || word(bytes, CHECKSUM_AT) != crc32(&bytes[CHECKED_FROM..]) {
        return Err(PackError::Damaged);
    }
    if bytes[10] != dimensions(is_planar) {
        return Err(PackError::WrongSpace);
    }
    Ok((version, *WRAPS.get(usize::from(bytes[11])).ok_or(PackError::Damaged)?))
}

pub(in crate::rig) fn dimensions(is_planar: bool) -> u8 {
    if is_planar { 2 } else { 3 }
}

/// Bounds the units, so that no bytes whatever can make sampling overflow.
pub(in crate::rig) const fn max_exponent(is_rotation: bool) -> u8 {
    if is_rotation { 127 - 14 } else { 127 + 108 }
}

#[inline(always)]
pub(in crate::rig) fn word(bytes: &[u8], at: usize) -> u32 {
    bytes[at..at + 4].try_into().map_or(0, u32::from_le_bytes)
}

/// About the whole part of a number from 0 to 2²², and below that for any other. No cast is as quick.
#[inline(always)]
pub(super) fn rough_index(number: f32) -> usize {
    // In a float of this size, the low bits are a whole number.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    to_index(((number - 0.499) + ROUNDER).to_bits() % (1 << 22))
}

/// The times of some keys, as f32s.
#[derive(Clone, Copy)]
pub(super) struct Times<'a>(pub &'a [u8]);

impl Times<'_> {
    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.len() / 4
    }

    #[inline(always)]
    pub fn of(self, key: usize) -> f32 {
        f32::from_bits(word(self.0, 4 * key))
    }

    /// From the first to the last. `None` unless there are some, and they are finite and increase.
    pub fn timeline(self, wrap: Wrap) -> Option<Timeline> {
        let last = self.count().checked_sub(1)?;
        let increase = (0..last).all(|key| self.of(key) < self.of(key + 1));
        Timeline::new(self.of(0), self.of(last), wrap).ok().filter(|_| increase)
    }

    /// The mean number of keys a second.
    #[inline(always)]
    pub fn rate(self, range: Timeline) -> f32 {
        // 32 bits convert in fewer steps than a usize.
        (self.count() - 1) as i32 as f32 / (range.end() - range.start())
    }

    /// The key before `time`, with its time and the next key's, if `time` is strictly between them
    /// and the keys are about evenly spaced, as most are.
    #[inline(always)]
    pub fn guess(self, time: f32, range: Timeline, rate: f32) -> Option<(usize, [f32; 2])> {
        let span = |key: usize| {
            let both = self.0.get(4 * key..4 * key + 8)?;
            Some([f32::from_bits(word(both, 0)), f32::from_bits(word(both, 4))])
        };
        let key = rough_index((time - range.start()) * rate);
        let [from, to] = span(key)?;
        if from < time && time < to {
            return Some((key, [from, to]));
        }
        let key = if time < from { key.checked_sub(1)? } else { key + 1 };
        span(key).filter(|&[from, to]| from < time && time < to).map(|span| (key, span))
    }

    /// The last key at or before `time`.
    #[inline(always)]
    pub fn find(self, time: f32) -> usize {
        let (mut key, mut count) = (0, self.count());
        while count > 1 {
            let half = count / 2;
            key += half * usize::from(self.of(key + half) <= time);
            count -= half;
        }
        key
    }
}

/// The CRC-32 of zlib and PNG, half a byte at a time to keep the table out of a small flash.
pub(in crate::rig) fn crc32(bytes: &[u8]) -> u32 {
    const TABLE: [u32; 16] = {
        let (mut table, mut i) = ([0; 16], 0);
        while i < 4 * 16 {
            let before = if i % 4 == 0 { (i / 4) as u32 } else { table[i / 4] };
            table[i / 4] = (before >> 1) ^ ((before & 1) * 0xedb8_8320);
            i += 1;
        }
        table
    };
    let step = |crc: u32| crc >> 4 ^ TABLE[(crc & 15) as usize];
    !bytes.iter().fold(u32::MAX, |crc, &byte| step(step(crc ^ u32::from(byte))))
}
