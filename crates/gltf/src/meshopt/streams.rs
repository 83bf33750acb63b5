//! The bit streams. Each decoder appends `count` elements of `stride` bytes, or gives `None` if its
//! stream is damaged.

const GROUP: usize = 16;
const LONGEST_BLOCK: usize = 256;

struct Reader<'a>(&'a [u8]);

/// Blocks of differences from the element before. A block holds one row for each byte of an element.
pub(super) fn attributes(
    stream: &[u8],
    count: usize,
    stride: usize,
    out: &mut Vec<u8>,
) -> Option<()> {
    let (&header, rest) = stream.split_first()?;
    // Version 1 adds a byte of modes to each word of an element: once in the tail, and once a block.
    let (mode_bytes, shortest_tail) = match header {
        0xa0 => (0, 32),
        0xa1 => (stride / 4, 24),
        _ => return None,
    };
    let tail = stride + mode_bytes;
    let mut reader = Reader(&rest[..rest.len().checked_sub(tail.max(shortest_tail))?]);
    let (baseline, word_modes) = rest[rest.len() - tail..].split_at(stride);
    let mut words: Vec<u32> = baseline
        .chunks(4)
        .map(|word| u32::from_le_bytes(std::array::from_fn(|i| word[i])))
        .collect();

    let block = (8192 / stride / GROUP * GROUP).min(LONGEST_BLOCK);
    let mut rows = vec![[0; LONGEST_BLOCK]; stride];
    for first in (0..count).step_by(block) {
        let length = block.min(count - first);
        let row_modes = reader.take(mode_bytes)?;
        for (index, row) in rows.iter_mut().enumerate() {
            match (mode_bytes > 0).then(|| two_bits(row_modes, index)) {
                None => reader.groups([0, 2, 4, 8], length, row)?,
                Some(0) => reader.groups([0, 1, 2, 4], length, row)?,
                Some(1) => reader.groups([1, 2, 4, 8], length, row)?,
                Some(2) => row.fill(0),
                Some(_) => row[..length].copy_from_slice(reader.take(length)?),
            }
        }
        for element in 0..length {
            for (index, (word, rows)) in words.iter_mut().zip(rows.chunks(4)).enumerate() {
                let change = u32::from_le_bytes(std::array::from_fn(|i| rows[i][element]));
                *word = changed(*word, change, word_modes.get(index).copied().unwrap_or(0))?;
                out.extend(word.to_le_bytes());
            }
        }
    }
    reader.0.is_empty().then_some(())
}

/// Differences from either of two running values. The indices of a sparse accessor may come so.
pub(super) fn indices(stream: &[u8], count: usize, stride: usize, out: &mut Vec<u8>) -> Option<()> {
    let [0xd0 | 0xd1, body @ .., _, _, _, _] = stream else { return None };
    let (mut reader, mut values) = (Reader(body), [0_u32; 2]);
    for _ in 0..count {
        let code = reader.varint()?;
        let value = &mut values[code as usize % 2];
        *value = value.wrapping_add(unzigzag(code >> 1));
        out.extend(&value.to_le_bytes()[..stride]);
    }
    reader.0.is_empty().then_some(())
}

fn changed(word: u32, change: u32, mode: u8) -> Option<u32> {
    let add_in_lanes = |width: u32| {
        let mask = (1 << width) - 1;
        let lane =
            |at: u32| ((word >> at).wrapping_add(unzigzag((change >> at) & mask)) & mask) << at;
        (0..32 / width).map(|index| lane(index * width)).sum()
    };
    match mode & 15 {
        0 => Some(add_in_lanes(8)),
        1 => Some(add_in_lanes(16)),
        2 => Some(word ^ change.rotate_right((mode >> 4).into())),
        _ => None,
    }
}

/// The lowest bit is the sign.
fn unzigzag(code: u32) -> u32 {
    if code % 2 == 0 { code / 2 } else { !(code / 2) }
}

fn two_bits(bytes: &[u8], index: usize) -> usize {
    usize::from(bytes[index / 4] >> (index % 4 * 2)) % 4
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(taken)
    }

    fn varint(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.take(1)?[0];
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    /// A row in groups, each of which picks one of four widths for its values.
    fn groups(&mut self, widths: [usize; 4], length: usize, row: &mut [u8]) -> Option<()> {
        let count = length.div_ceil(GROUP);
        let choices = self.take(count.div_ceil(4))?;
        for (index, group) in row.chunks_mut(GROUP).take(count).enumerate() {
            match widths[two_bits(choices, index)] {
                0 => group.fill(0),
                8 => group.copy_from_slice(self.take(GROUP)?),
                width => self.narrow_group(width, group)?,
            }
        }
        Some(())
    }

    /// A value of all ones stands for a whole byte that follows the group.
    fn narrow_group(&mut self, width: usize, group: &mut [u8]) -> Option<()> {
        let (packed, ones) = (self.take(GROUP * width / 8)?, (1 << width) - 1);
        for (index, value) in group.iter_mut().enumerate() {
            let bit = index * width;
            // Single bits fill a byte from its low end, and wider values from its high end.
            let shift = if width == 1 { bit % 8 } else { 8 - width - bit % 8 };
            let short = (packed[bit / 8] >> shift) & ones;
            *value = if short == ones { self.take(1)?[0] } else { short };
        }
        Some(())
    }
}
