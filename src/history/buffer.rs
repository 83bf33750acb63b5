//! A ring of stamped transforms, in order of time.

#[cfg(feature = "serde")]
mod saved;

use core::ops::RangeInclusive;

use super::error::HistoryError;
use super::hermite::hermite;
use super::sample::{HistorySample, Velocity};
use super::sample_slerp::slerp;
use crate::math::{DTransform3, DVec3};
use crate::motion::bisect;
use crate::space::NodeId;

/// Room for one sample of a [`History`], 152 bytes. Fill new storage with [`HistoryEntry::EMPTY`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HistoryEntry {
    stamp: i64,
    sample: HistorySample,
}

impl HistoryEntry {
    /// An entry that no history has filled in.
    pub const EMPTY: Self = Self { stamp: 0, sample: HistorySample::new(DTransform3::IDENTITY) };
}

/// A buffer of a link's latest local transforms, for looking up where it was at a past time.
///
/// Stamps are in nanoseconds, and samples may arrive late. [`new`](Self::new) can fill a `static`.
///
/// Its storage `T` is an array, a `Vec` or a borrowed slice of [`HistoryEntry`]s, whose length is
/// the number of samples kept. For the links of a scene, record through
/// [`Histories`](crate::motion::Histories), which gives each sample its parent.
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
#[doc(alias = "TimeCache", alias = "TransformStamped")]
pub struct History<T: ?Sized> {
    oldest: usize,
    len: usize,
    /// No sample has had a parent or a velocity, so a look-up need not fetch those.
    is_plain: bool,
    /// The link that a store has given it to.
    pub(super) node: Option<NodeId>,
    storage: T,
}

impl<T: AsRef<[HistoryEntry]>> History<T> {
    /// A history without samples, whatever `storage` holds.
    pub const fn new(storage: T) -> Self {
        Self { oldest: 0, len: 0, is_plain: true, node: None, storage }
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
    /// [`HistoryError::NonFinite`], [`HistoryError::ZeroRotation`], [`HistoryError::NoStorage`],
    /// [`HistoryError::MixedParents`], and [`HistoryError::TooEarly`] if the history is full of newer samples.
    #[doc(alias = "push")]
    pub fn insert(
        &mut self,
        stamp: i64,
        sample: impl Into<HistorySample>,
    ) -> Result<(), HistoryError>
    where
        T: AsMut<[HistoryEntry]>,
    {
        let (sample, capacity) = (sample.into().checked()?, self.storage.as_ref().len());
        if capacity == 0 {
            return Err(HistoryError::NoStorage);
        } else if !self.agrees_on_parents(&sample) {
            return Err(HistoryError::MixedParents);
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
        self.is_plain &= sample.is_plain();
        self.put(rank, HistoryEntry { stamp, sample });
        Ok(())
    }

    /// The local at `time`: a sample itself, or [`DTransform3::lerp`] of the two around it, to within
    /// rounding. If both carry velocities it follows a cubic curve, and if their parents differ it is
    /// the earlier one. It takes O(1) at a steady rate of samples, and O(log n) at worst.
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
    /// [`HistoryError::NonFinite`] if a cubic curve overflows.
    #[inline(always)]
    #[doc(alias = "getData")]
    pub fn sample(&self, time: i64) -> Result<DTransform3, HistoryError> {
        Ok(self.local_and_parent(time)?.0)
    }

    /// The link's velocity in its parent: the rate at which [`sample`](Self::sample) changes.
    ///
    /// At a sample that carries no velocity, it is that of the stretch after it, or of the one before
    /// if no later sample follows under the same parent.
    ///
    /// # Errors
    /// Those of `sample`, and [`HistoryError::NoVelocity`].
    pub fn velocity(&self, time: i64) -> Result<Velocity, HistoryError> {
        Ok(self.rates(time)?.0)
    }

    /// The velocity, and how much the scale grows in a second.
    pub(super) fn rates(&self, time: i64) -> Result<(Velocity, DVec3), HistoryError> {
        let rank = self.rank_of(time)?;
        let here = self.entry(rank);
        let is_joined = |next: usize| {
            (1..self.len).contains(&next)
                && self.entry(next - 1).sample.parent == self.entry(next).sample.parent
        };
        let own = here.sample.velocity().copied().filter(|_| here.stamp == time);
        let next = if is_joined(rank + 1) {
            rank + 1
        } else if here.stamp == time && is_joined(rank) {
            rank
        } else {
            // A link rests from its last sample under one parent to its first under the next.
            let resting = (rank + 1 < self.len).then(Velocity::default);
            return Ok((own.or(resting).ok_or(HistoryError::NoVelocity)?, DVec3::ZERO));
        };
        let (before, after) = (self.entry(next - 1), self.entry(next));
        let (start, end) = (&before.sample.local, &after.sample.local);
        let seconds = seconds_between(before, after);
        let velocity = match (own, velocities(before, after)) {
            (Some(own), _) => own,
            (None, Some(velocities)) => on_curve(before, after, velocities, time)?.1,
            (None, None) => Velocity {
                linear: (end.translation - start.translation) / seconds,
                angular: (end.rotation * start.rotation.inverse()).to_scaled_axis() / seconds,
            },
        };
        let growth = (end.scale - start.scale) / seconds;
        velocity.is_finite().then_some((velocity, growth)).ok_or(HistoryError::NonFinite)
    }

    /// The parent at `time`, if the samples name theirs.
    pub(super) fn parent_at(&self, time: i64) -> Result<Option<Option<NodeId>>, HistoryError> {
        Ok(self.entry(self.rank_of(time)?).sample.parent)
    }

    /// The last moment before `time` at which the link had another parent, unless it is before `floor`.
    pub(super) fn last_under_another_parent(&self, time: i64, floor: Option<i64>) -> Option<i64> {
        (1..=self.rank_of(time).ok()?)
            .rev()
            .map(|rank| (self.entry(rank - 1), self.entry(rank)))
            .take_while(|(_, after)| Some(after.stamp) > floor)
            .find(|(before, after)| before.sample.parent != after.sample.parent)
            .map(|(_, after)| after.stamp - 1)
    }

    #[inline(always)]
    pub(super) fn local_and_parent(
        &self,
        time: i64,
    ) -> Result<(DTransform3, Option<&Option<NodeId>>), HistoryError> {
        let (first, last) = self.span_around(time)?;
        let (before, after) = if time == last {
            (self.entry(self.len - 1), self.entry(self.len - 1))
        } else {
            self.around(time, fraction(first, last, time))
        };
        let (start, end) = (&before.sample.local, &after.sample.local);
        let parent = if self.is_plain { None } else { before.sample.parent.as_ref() };
        if time == before.stamp {
            return Ok((*start, parent));
        } else if !self.is_plain {
            if before.sample.parent != after.sample.parent {
                return Ok((*start, parent));
            } else if let Some(velocities) = velocities(before, after) {
                return Ok((on_curve(before, after, velocities, time)?.0, parent));
            }
        }
        let t = fraction(before.stamp, after.stamp, time);
        let moved = start.translation + (end.translation - start.translation) * t;
        let local = DTransform3 {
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
        };
        Ok((local, parent))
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
        (self.oldest, self.len, self.is_plain) = (0, 0, true);
    }

    /// Makes it the node's history, without the samples of any other.
    pub(super) fn give_to(&mut self, node: NodeId) -> Result<(), HistoryError> {
        if self.node != Some(node) {
            if self.storage.as_ref().is_empty() {
                return Err(HistoryError::NoStorage);
            }
            self.clear();
            self.node = Some(node);
        }
        Ok(())
    }

    fn agrees_on_parents(&self, sample: &HistorySample) -> bool {
        self.len == 0 || self.entry(0).sample.parent.is_some() == sample.parent.is_some()
    }

    /// The oldest stamp and the newest, if `time` lies between them.
    #[inline(always)]
    fn span_around(&self, time: i64) -> Result<(i64, i64), HistoryError> {
        let (first, last) = self.span().ok_or(HistoryError::Empty)?.into_inner();
        if time < first {
            return Err(HistoryError::TooEarly { nanoseconds: first.abs_diff(time) });
        } else if time > last {
            return Err(HistoryError::TooLate { nanoseconds: time.abs_diff(last) });
        }
        Ok((first, last))
    }

    /// The last sample at or before a time in the span.
    fn rank_of(&self, time: i64) -> Result<usize, HistoryError> {
        let ((first, last), newest) = (self.span_around(time)?, self.len - 1);
        if time == last {
            return Ok(newest);
        }
        let guess = (fraction(first, last, time) * newest as f64) as usize;
        Ok(self.rank_at(time, guess.min(newest - 1)))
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

impl<T: AsMut<[HistoryEntry]>> History<T> {
    pub(super) fn renumber(&mut self, old: NodeId, new: NodeId) {
        let parents = self.storage.as_mut().iter_mut().filter_map(|e| e.sample.parent.as_mut());
        for id in parents.chain([&mut self.node]).filter(|id| **id == Some(old)) {
            *id = Some(new);
        }
    }
}

#[inline]
fn velocities<'a>(before: &'a HistoryEntry, after: &'a HistoryEntry) -> Option<[&'a Velocity; 2]> {
    Some([before.sample.velocity()?, after.sample.velocity()?])
}

fn on_curve(
    before: &HistoryEntry,
    after: &HistoryEntry,
    velocities: [&Velocity; 2],
    time: i64,
) -> Result<(DTransform3, Velocity), HistoryError> {
    let locals = [&before.sample.local, &after.sample.local];
    let t = fraction(before.stamp, after.stamp, time);
    hermite(locals, velocities, seconds_between(before, after), t).ok_or(HistoryError::NonFinite)
}

fn seconds_between(before: &HistoryEntry, after: &HistoryEntry) -> f64 {
    after.stamp.abs_diff(before.stamp) as f64 / 1e9
}

/// Out of line, since the usual sample has no use for its guard against overflow.
#[cold]
fn careful_lerp(start: DVec3, end: DVec3, t: f64) -> DVec3 {
    start.lerp(end, t)
}

/// The differences are taken in integers, since f64 holds Unix time only to 256 ns.
#[inline]
fn fraction(start: i64, end: i64, time: i64) -> f64 {
    // Neither is before the start, which spares the comparisons of `abs_diff`.
    time.wrapping_sub(start) as u64 as f64 / end.wrapping_sub(start) as u64 as f64
}
