//! Works through a byte of flags for each slot, a word at a time. The last word steps back to be
//! full, which spares a short list the compiler's loops for what is left over. Small cores go by the
//! byte, which takes less flash.

use crate::simd::IS_VECTOR_TARGET;

const WORD: usize = size_of::<usize>();

/// The same bits in every byte of a word.
#[inline(always)]
pub(crate) const fn in_each_byte(bits: u8) -> usize {
    usize::from_ne_bytes([bits; WORD])
}

/// Whether no slot has `bit`, and whether all have.
#[inline(always)]
pub(crate) fn none_and_all(flags: &[u8], bit: u8) -> (bool, bool) {
    let Some(&last) = flags.last_chunk().filter(|_| IS_VECTOR_TARGET) else {
        let (any, all) =
            flags.iter().fold((0, bit), |(any, all), flags| (any | flags, all & flags));
        return (any & bit == 0, all != 0);
    };
    let (last, bits) = (usize::from_ne_bytes(last), in_each_byte(bit));
    let words = flags.chunks_exact(WORD).map(word);
    let (any, all) = words.fold((last, last), |(any, all), word| (any | word, all & word));
    (any & bits == 0, all & bits == bits)
}

/// Applies `change`, which must treat each byte of a word alike and apart, to every slot's flags.
#[inline(always)]
pub(crate) fn change_all(flags: &mut [u8], change: impl Fn(usize) -> usize) {
    let Some(start) = flags.len().checked_sub(WORD).filter(|_| IS_VECTOR_TARGET) else {
        return flags.iter_mut().for_each(|flags| *flags = change(usize::from(*flags)) as u8);
    };
    let last = change(word(&flags[start..]));
    for bytes in flags.chunks_exact_mut(WORD) {
        bytes.copy_from_slice(&change(word(bytes)).to_ne_bytes());
    }
    flags[start..].copy_from_slice(&last.to_ne_bytes());
}

#[inline(always)]
fn word(bytes: &[u8]) -> usize {
    let mut word = [0; WORD];
    word.copy_from_slice(bytes);
    usize::from_ne_bytes(word)
}

#[cfg(test)]
mod tests {
    use super::{change_all, in_each_byte, none_and_all};

    #[test]
    fn one_odd_slot_is_seen_wherever_it_lies() {
        for length in 1..=40 {
            for (usual, odd) in [(0xfb, 0xff), (4, 0)] {
                let flags = &mut [usual; 40][..length];
                assert_eq!(none_and_all(flags, 4), (usual != 4, usual == 4));
                for at in 0..length {
                    flags[at] = odd;
                    let is_alone = length == 1;
                    let expected = (is_alone && odd == 0, is_alone && odd != 0);
                    assert_eq!(none_and_all(flags, 4), expected);
                    flags[at] = usual;
                }
            }
        }
    }

    #[test]
    fn each_slot_is_changed_once() {
        for length in 0..=40 {
            let mut flags: [u8; 40] = core::array::from_fn(|i| i as u8);
            change_all(&mut flags[..length], |flags| flags ^ in_each_byte(128));
            assert_eq!(flags, core::array::from_fn(|i| i as u8 + if i < length { 128 } else { 0 }));
        }
    }
}
