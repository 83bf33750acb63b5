//! A ring of stamped transforms, in order of time.

#[cfg(feature = "serde")]
mod saved;

use core::fmt;
use core::ops::RangeInclusive;

use super::sample_slerp::slerp;
use crate::math::{DTransform3, DVec3};
use crate::motion::bisect;

/// Room for one sample of a [`History`], 88 bytes. Fill new storage with [`HistoryEntry::EMPTY`].
#[derive(Clone, Copy, Debug, Default)]
pub struct HistoryEntry {
    stamp: i64,
    transform: DTransform3,
}

impl HistoryEntry {
    /// An entry that no history has filled in.
    pub const EMPTY: Self = Self { stamp: 0, transform: DTransform3::IDENTITY };
}

/// A buffer of a link's latest local transforms, for looking up where it was at a past time.
///
/// Stamps are in nanoseconds, and samples may arrive late. [`new`](Self::new) can fill a `static`.
///
/// Its storage `T` is an array, a `Vec` or a borrowed slice of [`HistoryEntry`]s, whose length is
/// the number of samples kept. To look through several links, use
/// [`Scene::relative_at`](crate::Scene::relative_at).
///
/// ```
/// use kinetree::DTransform3;
/// use kinetree::motion::{History, HistoryEntry, HistoryError};
///
/// let now = 1_700_000_000_000_000_000;
/// let mut cart = History::new([HistoryEntry::EMPTY; 16]);
/// cart.insert(now, DTransform3::from_xyz(8.0, 0.0, 0.0))?;
/// cart.insert(now - 4, DTransform3::IDENTITY)?;
///
/// assert_eq!(cart.sample(now - 1)?.translation.x, 6.0);
/// assert_eq!(cart.sample(now + 5), Err(HistoryError::TooLate { nanoseconds: 5 }));
/// # Ok::<(), HistoryError>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "TimeCache", alias = "Buffer", alias = "TransformStamped")]
pub struct History<T: ?Sized> {
    oldest: usize,
    len: usize,
    storage: T,
}

impl<T: AsRef<[HistoryEntry]>> History<T> {
    /// A history without samples, whatever `storage` holds.
    pub const fn new(storage: T) -> Self {
        Self { oldest: 0, len: 0, storage }
    }
}

impl<T: AsRef<[HistoryEntry]> + ?Sized> History<T> {
    /// Records the link's local at `stamp`, with its rotation normalised. It replaces a sample with
    /// the same stamp; otherwise a full history drops its oldest.
    ///
    /// The newest sample takes O(1), and a late one moves each that is newer.
    ///
    /// ```
    /// # use kinetree::DTransform3;
    /// # use kinetree::motion::{History, HistoryEntry};
    /// let mut wheel = History::new([HistoryEntry::EMPTY; 2]);
    /// for stamp in [10, 30, 20] {
    ///     wheel.insert(stamp, DTransform3::IDENTITY)?;
    /// }
    /// assert_eq!(wheel.span(), Some(20..=30));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`HistoryError::NonFinite`], [`HistoryError::ZeroRotation`], [`HistoryError::NoStorage`], and
    /// [`HistoryError::TooEarly`] if the history is full of newer samples.
    #[doc(alias = "setTransform", alias = "set_transform", alias = "push")]
    pub fn insert(&mut self, stamp: i64, transform: DTransform3) -> Result<(), HistoryError>
    where
        T: AsMut<[HistoryEntry]>,
    {
        let capacity = self.storage.as_ref().len();
        if !transform.is_finite() {
            return Err(HistoryError::NonFinite);
        } else if transform.rotation.to_array() == [0.0; 4] {
            return Err(HistoryError::ZeroRotation);
        } else if capacity == 0 {
            return Err(HistoryError::NoStorage);
        }
        let newer = (0..self.len).rev().take_while(|&rank| self.entry(rank).stamp > stamp).count();
        let mut rank = self.len - newer;
        if rank > 0 && self.entry(rank - 1).stamp == stamp {
            rank -= 1;
        } else {
            if self.len < capacity {
                self.len += 1;
            } else if rank > 0 {
                (self.oldest, rank) = (self.index(1), rank - 1);
            } else {
                let nanoseconds = self.entry(0).stamp.abs_diff(stamp);
                return Err(HistoryError::TooEarly { nanoseconds });
            }
            for moved in (rank..self.len - 1).rev() {
                self.put(moved + 1, *self.entry(moved));
            }
        }
        let transform = transform.with_rotation(transform.rotation.unit());
        self.put(rank, HistoryEntry { stamp, transform });
        Ok(())
    }

    /// The local at `time`: a sample itself, or [`DTransform3::lerp`] of the two around it, to within
    /// rounding. It takes O(1) at a steady rate of samples, and O(log n) at worst.
    ///
    /// ```
    /// # use kinetree::DTransform3;
    /// # use kinetree::motion::{History, HistoryEntry, HistoryError};
    /// let mut lift = History::new([HistoryEntry::EMPTY; 8]);
    /// lift.insert(1_000, DTransform3::from_xyz(0.0, 0.0, 2.0))?;
    /// lift.insert(2_000, DTransform3::from_xyz(0.0, 0.0, 4.0))?;
    /// assert_eq!(lift.sample(1_500)?.translation.z, 3.0);
    /// assert_eq!(lift.sample(900), Err(HistoryError::TooEarly { nanoseconds: 100 }));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`HistoryError::Empty`], [`HistoryError::TooEarly`] and [`HistoryError::TooLate`].
    #[inline(always)]
    #[doc(alias = "getData")]
    pub fn sample(&self, time: i64) -> Result<DTransform3, HistoryError> {
        let (first, last) = self.span().ok_or(HistoryError::Empty)?.into_inner();
        if time < first {
            return Err(HistoryError::TooEarly { nanoseconds: first.abs_diff(time) });
        } else if time > last {
            return Err(HistoryError::TooLate { nanoseconds: time.abs_diff(last) });
        } else if time == last {
            return Ok(self.entry(self.len - 1).transform);
        }
        let (before, after) = self.around(time, fraction(first, last, time));
        let (start, end) = (&before.transform, &after.transform);
        if time == before.stamp {
            return Ok(*start);
        }
        let t = fraction(before.stamp, after.stamp, time);
        let moved = start.translation + (end.translation - start.translation) * t;
        Ok(DTransform3 {
            translation: if moved.is_finite() {
                moved
            } else {
                careful_lerp(start.translation, end.translation, t)
            },
            rotation: slerp(start.rotation, end.rotation, t),
            scale: if start.scale == end.scale {
                end.scale
            } else {
                careful_lerp(start.scale, end.scale, t)
            },
        })
    }

    /// The times that can be sampled, from the oldest stamp to the newest. `None` if there are no samples.
    #[inline]
    #[doc(alias = "getLatestTimestamp", alias = "getOldestTimestamp")]
    pub fn span(&self) -> Option<RangeInclusive<i64>> {
        let newest = self.len.checked_sub(1)?;
        Some(self.entry(0).stamp..=self.entry(newest).stamp)
    }

    /// Forgets every sample, as when the clock jumps back.
    pub fn clear(&mut self) {
        (self.oldest, self.len) = (0, 0);
    }

    /// The two samples around a time that is `progress` of the way through the span, short of its end.
    #[inline(always)]
    fn around(&self, time: i64, progress: f64) -> (&HistoryEntry, &HistoryEntry) {
        // At a steady rate this is the nearest sample. Its neighbours are fetched along with it.
        let newest = self.len - 1;
        let guess = ((progress * newest as f64 + 0.5) as u32 as usize).min(newest);
        let earlier = self.entry(guess.saturating_sub(1));
        let (nearest, later) = (self.entry(guess), self.entry(newest.min(guess + 1)));
        if (earlier.stamp..later.stamp).contains(&time) {
            // A table avoids an unpredictable branch.
            return [(earlier, nearest), (nearest, later)][usize::from(nearest.stamp <= time)];
        }
        let rank = self.rank_at(time, guess.min(newest - 1));
        (self.entry(rank), self.entry(rank + 1))
    }

    /// The last sample at or before a time that is before the newest: found by doubling steps away
    /// from `guess`, then by halving.
    #[inline(never)]
    fn rank_at(&self, time: i64, guess: usize) -> usize {
        let is_passed = |rank| self.entry(rank).stamp <= time;
        let (mut low, mut high, mut step) = (guess, guess + 1, 1);
        while !is_passed(low) {
            (low, high, step) = (low.saturating_sub(step), low, 2 * step);
        }
        while is_passed(high) {
            (low, high, step) = (high, (high + step).min(self.len - 1), 2 * step);
        }
        bisect(low, high, is_passed)
    }

    /// Where the sample that has `rank` older ones is stored.
    #[inline]
    fn index(&self, rank: usize) -> usize {
        let index = self.oldest + rank;
        index.checked_sub(self.storage.as_ref().len()).unwrap_or(index)
    }

    #[inline]
    fn entry(&self, rank: usize) -> &HistoryEntry {
        &self.storage.as_ref()[self.index(rank)]
    }

    fn put(&mut self, rank: usize, entry: HistoryEntry)
    where
        T: AsMut<[HistoryEntry]>,
    {
        let index = self.index(rank);
        self.storage.as_mut()[index] = entry;
    }
}

/// Out of line, since the usual sample has no use for its guard against overflow.
#[cold]
fn careful_lerp(start: DVec3, end: DVec3, t: f64) -> DVec3 {
    start.lerp(end, t)
}

/// The differences are taken in integers, since f64 holds Unix time only to 256 ns.
#[inline]
fn fraction(start: i64, end: i64, time: i64) -> f64 {
    time.abs_diff(start) as f64 / end.abs_diff(start) as f64
}

/// Why a [`History`] refused a sample, or has none for a time. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HistoryError {
    /// The sample is NaN or infinite.
    NonFinite,
    /// The sample's quaternion is all zeros, as in a message that was never filled in.
    ZeroRotation,
    /// The storage has a length of zero.
    NoStorage,
    /// There are no samples.
    Empty,
    /// The time is before the oldest sample.
    TooEarly {
        /// By how much.
        nanoseconds: u64,
    },
    /// The time is after the newest sample.
    #[doc(alias = "ExtrapolationException")]
    TooLate {
        /// By how much.
        nanoseconds: u64,
    },
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (gap, side) = match *self {
            Self::NonFinite => return f.write_str("the sample is NaN or infinite"),
            Self::ZeroRotation => return f.write_str("the sample's quaternion is all zeros"),
            Self::NoStorage => return f.write_str("the history's storage has a length of zero"),
            Self::Empty => return f.write_str("the history has no samples"),
            Self::TooEarly { nanoseconds } => (nanoseconds, "before the oldest"),
            Self::TooLate { nanoseconds } => (nanoseconds, "after the newest"),
        };
        write!(f, "the time is {}.{:09} s {side} sample", gap / 1_000_000_000, gap % 1_000_000_000)
    }
}

impl core::error::Error for HistoryError {}
