//! Reading numbers from bytes of any length and alignment.

/// The `index`th u32, or zero past the end.
#[inline(always)]
pub(super) fn word(bytes: &[u8], index: usize) -> u32 {
    let chunk = bytes.get(4 * index..).and_then(<[u8]>::first_chunk);
    chunk.map_or(0, |&chunk| u32::from_le_bytes(chunk))
}

#[inline(always)]
pub(super) fn float(bytes: &[u8], index: usize) -> f32 {
    f32::from_bits(word(bytes, index))
}

/// Splits off the first `length` bytes, if they are there.
pub(super) fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Option<&'a [u8]> {
    let (first, rest) = bytes.split_at_checked(length)?;
    *bytes = rest;
    Some(first)
}

/// The length in bytes of `header` bytes that end in a count, and that many records.
pub(super) fn table_length(bytes: &[u8], header: usize, record: usize) -> Option<usize> {
    let count = usize::try_from(word(bytes, header / 4 - 1)).ok()?;
    count.checked_mul(record)?.checked_add(header).filter(|&length| length <= bytes.len())
}
