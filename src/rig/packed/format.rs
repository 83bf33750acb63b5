//! Where things are in a packed clip's bytes, and the check that they are all there.

use super::PackError;
use crate::motion::Wrap;
use crate::rig::Timeline;
use crate::space::to_index;

pub(in crate::rig) const MAGIC: [u8; 4] = *b"KTPC";
pub(in crate::rig) const VERSION: u16 = 1;
pub(in crate::rig) const CHECKSUM_AT: usize = 6;
/// The checksum covers everything from here on.
pub(in crate::rig) const CHECKED_FROM: usize = 10;
pub(in crate::rig) const HEADER_SIZE: usize = 24;
pub(in crate::rig) const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong];

/// The joints in a group.
pub(in crate::rig) const GROUP: usize = 8;
/// A group has a row for each number of a joint: three of translation, of rotation and of scale.
pub(in crate::rig) const ROWS: usize = 9;
pub(in crate::rig) const ROTATION_ROWS: core::ops::Range<usize> = 3..6;
const ROW_SIZE: usize = 7;
/// In an entry: 1 if the group's rotations slerp between keys, and 0 if their numbers go straight.
pub(in crate::rig) const CURVED_AT: usize = 8 + ROW_SIZE * ROWS;
pub(in crate::rig) const ENTRY_SIZE: usize = CURVED_AT + 1;
/// A row is read whole even if few of its lanes have keys, so reads reach this far beyond a key.
pub(in crate::rig) const MARGIN: usize = 4 * (GROUP - 1);

/// How one row of a group is stored.
#[derive(Clone, Copy)]
pub(in crate::rig) struct Row<'a>(&'a [u8]);

impl<'a> Row<'a> {
    #[cfg(feature = "alloc")]
    pub fn bytes(base_size: usize, key_size: usize, offset: usize, unit: f32) -> [u8; ROW_SIZE] {
        let ([low, high], [a, b, c, d]) = ((offset as u16).to_le_bytes(), unit.to_le_bytes());
        [(base_size | key_size << 4) as u8, low, high, a, b, c, d]
    }

    #[inline(always)]
    pub fn read(entry: &'a [u8; ENTRY_SIZE], row: usize) -> Self {
        Self(&entry[8 + ROW_SIZE * row..][..ROW_SIZE])
    }

    /// Both sizes, as a hexadecimal digit each: the keys', then the bases'.
    #[inline(always)]
    pub fn sizes(self) -> u32 {
        self.0[0].into()
    }

    /// The bytes in each of eight bases: 0, 2 or 4.
    #[inline(always)]
    pub fn base_size(self) -> usize {
        (self.sizes() & 15) as usize
    }

    /// The bytes in each lane of a key: 0, 1, 2 or 4.
    #[inline(always)]
    pub fn key_size(self) -> usize {
        (self.sizes() >> 4) as usize
    }

    /// Where its first lane is, from a margin before the group's part of a key.
    #[inline(always)]
    pub fn offset(self) -> usize {
        self.0[1..3].try_into().map_or(0, u16::from_le_bytes).into()
    }

    #[inline(always)]
    pub fn unit(self) -> f32 {
        f32::from_bits(word(self.0, 3))
    }

    /// The [`sizes`](Self::sizes) of three rows from `first` on, a byte each.
    #[inline(always)]
    pub fn sizes_of_three(entry: &'a [u8; ENTRY_SIZE], first: usize) -> u32 {
        let sizes = |row: usize| Self::read(entry, first + row).sizes() << (8 * row);
        sizes(0) | sizes(1) | sizes(2)
    }

    /// The value of every lane of a row that has no bases.
    #[inline(always)]
    pub fn default_base(row: usize) -> f32 {
        if row >= ROTATION_ROWS.end { 1.0 } else { 0.0 }
    }

    /// Bounds the values, so that no bytes whatever can make sampling overflow.
    pub fn max_exponent(row: usize) -> u8 {
        if ROTATION_ROWS.contains(&row) { 127 - 14 } else { 127 + 108 }
    }

    fn is_valid(self, row: usize) -> bool {
        matches!((self.base_size(), self.key_size()), (0 | 2 | 4, 0 | 1 | 2 | 4))
            && self.unit().to_bits() <= u32::from(Self::max_exponent(row)) << 23
    }
}

/// The bytes of a row's bases and extents.
#[inline(always)]
pub(in crate::rig) fn constants_size(base_size: usize, key_size: usize) -> usize {
    GROUP * (base_size + if key_size == 0 { 0 } else { 2 })
}

/// What the check of the bytes found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::rig) struct Layout {
    pub timeline: Timeline,
    pub joint_count: usize,
    pub key_count: usize,
    pub key_size: usize,
    pub keys_at: usize,
    /// No translation or scale is larger.
    pub magnitude: f32,
    pub has_scales: bool,
}

impl Layout {
    pub fn read(bytes: &[u8], is_planar: bool) -> Result<Self, PackError> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(PackError::NotAPackedClip)?;
        let version = u16::from_le_bytes(*rest.first_chunk().ok_or(PackError::Damaged)?);
        if version != VERSION {
            return Err(PackError::UnknownVersion(version));
        }
        if bytes.len() < HEADER_SIZE || word(bytes, CHECKSUM_AT) != crc32(&bytes[CHECKED_FROM..]) {
            return Err(PackError::Damaged);
        }
        if bytes[10] != dimensions(is_planar) {
            return Err(PackError::WrongSpace);
        }
        Self::read_body(bytes).ok_or(PackError::Damaged)
    }

    fn read_body(bytes: &[u8]) -> Option<Self> {
        let [joint_count, key_count, key_size] = [12, 16, 20].map(|at| to_index(word(bytes, at)));
        let (times, rest) = bytes[HEADER_SIZE..].split_at_checked(key_count.checked_mul(4)?)?;
        let entries = rest.get(..joint_count.div_ceil(GROUP).checked_mul(ENTRY_SIZE)?)?;

        let times = (0..times.len() / 4).map(|key| time_of(bytes, key));
        let increases = times.clone().zip(times.clone().skip(1)).all(|(a, b)| a < b);
        let wrap = *WRAPS.get(usize::from(bytes[11])).filter(|_| increases)?;
        let timeline =
            Timeline::new(times.clone().next()?, times.clone().next_back()?, wrap).ok()?;

        let mut constants_at = HEADER_SIZE + 4 * key_count + entries.len();
        let (mut magnitude, mut has_scales) = (1.0, false);
        for entry in entries.chunks_exact(ENTRY_SIZE) {
            let room = key_size.checked_sub(to_index(word(entry, 4)))?.checked_add(2 * MARGIN)?;
            if to_index(word(entry, 0)) != constants_at || entry[CURVED_AT] > 1 {
                return None;
            }
            for index in 0..ROWS {
                let row = Row::read(entry.first_chunk()?, index);
                if !row.is_valid(index)
                    || row.offset().saturating_add(GROUP * row.key_size()) > room
                {
                    return None;
                }
                constants_at =
                    constants_at.checked_add(constants_size(row.base_size(), row.key_size()))?;
                magnitude = crate::float::max(magnitude, 1.0 + 65_536.0 * row.unit());
                has_scales |= index >= ROTATION_ROWS.end && row.sizes() != 0;
            }
        }
        let size =
            key_size.checked_mul(key_count)?.checked_add(constants_at)?.checked_add(MARGIN)?;
        let layout = Self {
            timeline,
            joint_count,
            key_count,
            key_size,
            keys_at: constants_at,
            magnitude,
            has_scales,
        };
        (size == bytes.len()).then_some(layout)
    }

    #[inline]
    pub fn entries_at(&self) -> usize {
        HEADER_SIZE + 4 * self.key_count
    }
}

pub(in crate::rig) fn dimensions(is_planar: bool) -> u8 {
    if is_planar { 2 } else { 3 }
}

#[inline(always)]
pub(in crate::rig) fn word(bytes: &[u8], at: usize) -> u32 {
    bytes[at..at + 4].try_into().map_or(0, u32::from_le_bytes)
}

#[inline(always)]
pub(in crate::rig) fn time_of(bytes: &[u8], key: usize) -> f32 {
    f32::from_bits(word(bytes, HEADER_SIZE + 4 * key))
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
