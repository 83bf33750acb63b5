//! Finding the key before a time.

/// Speeds up the playback of a [`Track`](super::Track) by remembering the last keyframe used.
///
/// A sample takes O(1): forwards, backwards and across a loop's wrap. Skipping `k` keys takes O(log k).
///
/// It is only a hint. Any cursor with any track gives the same bits as a search.
///
/// ```
/// use kinetree::motion::{Cursor, Interpolation, Track};
///
/// let track = Track::new(Interpolation::Linear, &[0.0, 1.0, 2.0], &[0.0, 8.0, 2.0])?;
/// let mut cursor = Cursor::new();
/// for time in [0.25, 1.5, 0.75] {
///     assert_eq!(track.sample_with(time, &mut cursor), track.sample(time));
/// }
/// # Ok::<(), kinetree::motion::TrackError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cursor {
    key: usize,
}

impl Cursor {
    /// A cursor at the first key.
    pub const fn new() -> Self {
        Self { key: 0 }
    }

    /// Moves to the last of `count` keys that `is_reached`. The first key always is.
    #[inline]
    pub(super) fn seek(&mut self, count: usize, is_reached: impl Fn(usize) -> bool) -> usize {
        let hint = self.key.min(count - 1);
        let next = hint + usize::from(hint + 1 < count && is_reached(hint + 1));
        let is_last = next + 1 == count || !is_reached(next + 1);
        self.key =
            if is_last && is_reached(next) { next } else { Self::gallop(next, count, is_reached) };
        self.key
    }

    #[cold]
    fn gallop(hint: usize, count: usize, is_reached: impl Fn(usize) -> bool) -> usize {
        let (mut low, mut high) = if is_reached(hint) { (hint, count) } else { (0, hint) };
        // Doubling steps from both ends: the answer is near the hint or, after a wrap, far from it.
        let mut step = 1;
        while step < high - low {
            if !is_reached(low + step) {
                high = low + step;
            } else if is_reached(high - step) {
                low = (low + step).max(high - step);
            } else {
                (low, high) = (low + step, high - step);
            }
            step *= 2;
        }
        bisect(low, high, is_reached)
    }
}

// Any key is a valid hint, so one that the other width cannot hold becomes its largest.
// Version 1 in docs/reference/formats.md. A change needs a new version.
#[cfg(feature = "serde")]
crate::interop::saved_fields! {
    #[serde(expecting = "a saved cursor")]
    Cursor version 1, |cursor| {
        key: u32 = cursor.key.try_into().unwrap_or(u32::MAX),
    } => Ok(Self { key: key.try_into().unwrap_or(usize::MAX) })
}

/// The last key from `low` and below `high` that `is_reached`, given that `low` is.
#[inline]
pub(crate) fn bisect(mut low: usize, mut high: usize, is_reached: impl Fn(usize) -> bool) -> usize {
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if is_reached(middle) { low = middle } else { high = middle }
    }
    low
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::Cursor;

    /// How many keys are read on the way from one key to another.
    fn reads(count: usize, from: usize, to: usize) -> usize {
        let reads = Cell::new(0);
        let found = Cursor { key: from }.seek(count, |key| {
            assert!(key < count);
            reads.set(reads.get() + 1);
            key <= to
        });
        assert_eq!(found, to);
        reads.get()
    }

    #[test]
    fn finds_every_key_from_every_hint() {
        for count in 1..40 {
            for (from, to) in (0..50).flat_map(|from| (0..count).map(move |to| (from, to))) {
                assert!(reads(count, from, to) <= 17);
            }
        }
    }

    #[test]
    fn playback_reads_a_few_keys_however_many_there_are() {
        let (count, middle) = (1 << 30, 1 << 29);
        assert_eq!([middle, middle + 1].map(|to| reads(count, middle, to)), [3, 3]);
        for (from, to) in
            [(middle, middle + 2), (middle, middle - 1), (count - 2, 0), (0, count - 2)]
        {
            assert!(reads(count, from, to) <= 9, "from {from} to {to}");
        }
        assert!(reads(count, middle, middle + 8) <= 15);
    }
}
