use super::key_time::KeyTime;
use super::{Cursor, Segment, TrackError};
use crate::motion::{Animatable, Wrap};

/// How a [`Track`] interpolates between keyframes: the three modes of glTF 2.0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds each value until the next key.
    #[doc(alias = "InterpolateDiscrete")]
    Step,
    /// A straight line, or for a rotation the short way at constant speed.
    #[default]
    #[doc(alias = "InterpolateLinear")]
    Linear,
    /// A cubic Hermite spline. Each key has three values: its in-tangent, its value and its
    /// out-tangent, with the tangents per unit of time. A quaternion is splined by component, with
    /// its sign as given, and then normalised, so it goes the long way between keys whose dot
    /// product is negative.
    #[doc(alias("CUBICSPLINE", "Hermite"))]
    Cubic,
}

impl Interpolation {
    const fn values_per_key(self) -> usize {
        match self {
            Self::Step | Self::Linear => 1,
            Self::Cubic => 3,
        }
    }
}

/// Animates one value over time by interpolating between keyframes.
///
/// It borrows its keys, and checks them once. Their times, `K`, are f32 or f64; a clip takes f32.
///
/// ```
/// use kinetree::motion::{Interpolation, Track, Wrap};
///
/// let track = Track::new(Interpolation::Linear, &[1.0, 2.0, 3.0], &[6.0, 8.0, 9.0])?;
/// assert_eq!(track.sample(1.5), 7.0);
/// assert_eq!(track.sample(5.0), 9.0);
/// assert_eq!(track.with_wrap(Wrap::Loop).sample(86_401.5), 7.0);
/// # Ok::<(), kinetree::motion::TrackError>(())
/// ```
///
/// Keys can sit in flash. With `new_const` the track can too, and is checked by the compiler:
///
/// ```
/// use kinetree::Vec3;
/// use kinetree::motion::{Interpolation::Linear, Track};
///
/// static LIFT: Track<Vec3> = match Track::<Vec3>::new_const(Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y]) {
///     Ok(track) => track,
///     Err(_) => panic!("bad keys"),
/// };
/// assert_eq!(LIFT.sample(1.0).y, 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("AnimationCurve", "KeyframeTrack", "keyframes", "tween"))]
pub struct Track<'a, T, K = f32> {
    times: &'a [K],
    values: &'a [T],
    interpolation: Interpolation,
    wrap: Wrap,
    /// False if the keys are too small for a cubic to leave the range of `T`.
    can_overflow: bool,
}

#[allow(private_bounds, reason = "the private trait keeps `K` to f32 and f64")]
impl<'a, T: Animatable, K: KeyTime> Track<'a, T, K> {
    /// A track that clamps at its ends. It needs at least one key, times that strictly increase,
    /// and one value a key (three if cubic), all finite.
    ///
    /// ```
    /// # use kinetree::motion::{Interpolation, Track, TrackError};
    /// // Each cubic key is an in-tangent, a value and an out-tangent. Flat tangents ease in and out.
    /// let ease = Track::new(Interpolation::Cubic, &[0.0, 1.0], &[0.0, 0.0, 0.0, 0.0, 32.0, 0.0])?;
    /// assert_eq!(ease.sample(0.25), 5.0);
    ///
    /// let unsorted = Track::new(Interpolation::Linear, &[1.0, 0.0], &[0.0, 8.0]);
    /// assert_eq!(unsorted, Err(TrackError::TimeNotIncreasing { key: 1 }));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// A [`TrackError`] that names the rule, and the key that breaks it.
    pub fn new(
        interpolation: Interpolation,
        times: &'a [K],
        values: &'a [T],
    ) -> Result<Self, TrackError> {
        let first_bad = values.iter().position(|value| !value.all_finite());
        let largest = if interpolation == Interpolation::Cubic && T::CAN_OVERFLOW {
            values.iter().flat_map(|value| value.split()).map(f64::abs).fold(0.0, f64::max)
        } else {
            0.0
        };
        Self::checked(interpolation, times, values, K::duration(times), first_bad, largest)
    }

    /// A const fn cannot call a trait, so the caller checks the times, and finds the first value that
    /// is not finite and the largest magnitude of a component.
    pub(super) const fn checked(
        interpolation: Interpolation,
        times: &'a [K],
        values: &'a [T],
        duration: Result<f64, TrackError>,
        first_bad: Option<usize>,
        largest: f64,
    ) -> Result<Self, TrackError> {
        let stride = interpolation.values_per_key();
        if stride > 1 && T::SPLINE.is_none() {
            return Err(TrackError::NoTangents);
        }
        if values.len() != times.len() * stride {
            let complete = values.len() / stride;
            let key = if complete < times.len() { complete } else { times.len() };
            let expected = times.len() * stride;
            return Err(TrackError::LengthMismatch { key, expected, found: values.len() });
        }
        let duration = match duration {
            Ok(duration) => duration,
            Err(error) => return Err(error),
        };
        // A cubic strays from its values by at most a quarter of a tangent times the span.
        let can_overflow =
            stride > 1 && T::CAN_OVERFLOW && largest / T::LARGEST * (2.0 + duration) > 1.0;
        match first_bad {
            Some(value) => Err(TrackError::NonFiniteValue { key: value / stride }),
            None => Ok(Self { times, values, interpolation, wrap: Wrap::Clamp, can_overflow }),
        }
    }

    /// This track with another rule for times outside its keys. A lap runs from the first key to
    /// the last.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The time of each key.
    pub const fn times(&self) -> &'a [K] {
        self.times
    }

    /// The values, as they were given.
    pub const fn values(&self) -> &'a [T] {
        self.values
    }

    /// How it gets from one key to the next.
    pub const fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// What it does outside its keys.
    pub const fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The time of the first key.
    pub const fn start(&self) -> K {
        self.times[0]
    }

    /// The time of the last key.
    pub const fn end(&self) -> K {
        self.times[self.times.len() - 1]
    }

    /// The value at `time`, by a binary search. Keep a running clock in f64: after a day an f32
    /// counts in steps of 8 ms.
    ///
    /// A key's time gives that key's value exactly as it was given. So does a time that rounds to an
    /// f32 key's, unless the track interpolates values in f64, where that would cost digits.
    /// NaN gives the first key's; see [`Wrap`]. A cubic that swings beyond the range of `T` stops
    /// at the largest finite value.
    ///
    /// ```
    /// # use kinetree::{Angle, Quat};
    /// # use kinetree::motion::{Interpolation, Track};
    /// let keys = [Quat::IDENTITY, Quat::from_rotation_y(Angle::from_degrees(90.0))];
    /// let door = Track::new(Interpolation::Linear, &[0.0, 3.0], &keys)?;
    /// assert!(door.sample(1.0).abs_diff_eq(Quat::from_rotation_y(Angle::from_degrees(30.0)), 1e-6));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    #[inline]
    #[doc(alias("Evaluate", "interpolate"))]
    pub fn sample(&self, time: impl Into<f64>) -> T {
        self.value_in(&self.segment(time.into(), None))
    }

    /// The same bits as [`sample`](Self::sample), in O(1) when `time` is near the cursor's last.
    #[inline]
    pub fn sample_with(&self, time: impl Into<f64>, cursor: &mut Cursor) -> T {
        self.value_in(&self.segment(time.into(), Some(cursor)))
    }

    #[inline(always)]
    fn segment(&self, time: f64, cursor: Option<&mut Cursor>) -> Segment<'a, K> {
        let is_exact = T::NEEDS_EXACT_TIME && self.interpolation != Interpolation::Step;
        Segment::locate(self.times, self.wrap, time, cursor, is_exact)
    }

    /// This track over a copy of its keys. They are not checked again.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) const fn with_keys<'b>(self, times: &'b [K], values: &'b [T]) -> Track<'b, T, K> {
        let Self { interpolation, wrap, can_overflow, .. } = self;
        Track { times, values, interpolation, wrap, can_overflow }
    }

    pub(crate) const fn can_overflow(&self) -> bool {
        self.can_overflow
    }

    /// Whether the true value at `time` is beyond the range of `T`.
    pub(crate) fn overflows_at(&self, time: f64) -> bool {
        self.can_overflow && {
            let segment = self.segment(time, None);
            segment
                .fraction
                .is_some_and(|fraction| !self.spline(segment.key, fraction).all_finite())
        }
    }

    /// The two values to interpolate and the fraction, if the track is linear and between keys.
    #[inline(always)]
    pub(crate) fn line_in(&self, segment: &Segment<'_, K>) -> Option<(T, T, f64)> {
        let fraction = segment.fraction.filter(|_| self.interpolation == Interpolation::Linear)?;
        let line = &self.values[segment.key..][..2];
        Some((line[0], line[1], fraction))
    }

    #[inline(always)]
    pub(crate) fn value_in(&self, segment: &Segment<'_, K>) -> T {
        if let Some((start, end, fraction)) = self.line_in(segment) {
            return start.interpolate(end, fraction);
        }
        match segment.fraction {
            Some(fraction) if self.interpolation == Interpolation::Cubic => {
                let value = self.spline(segment.key, fraction);
                if self.can_overflow { value.saturated() } else { value }
            }
            _ => {
                let stride = self.interpolation.values_per_key();
                self.values[segment.key * stride + stride / 2]
            }
        }
    }

    /// A cubic track's value between `key` and the next. It may have overflowed.
    #[inline(never)]
    fn spline(self, key: usize, fraction: f64) -> T {
        let span = self.times[key + 1].into() - self.times[key].into();
        let keys: [T; 4] = core::array::from_fn(|i| self.values[3 * key + 1 + i]);
        T::SPLINE.map_or(keys[0], |spline| spline(keys, fraction, span))
    }
}
