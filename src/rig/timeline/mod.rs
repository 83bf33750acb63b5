//! The clock of a clip: its range, its phase and the marks that it passes.

mod crossings;

use super::RigError;
use crate::float;
use crate::motion::Wrap;

/// A clip's range of time and its wrap, for keeping clips in phase and finding animation events.
///
/// A *lap* is one pass over the range, and a *phase* is a time counted in laps.
///
/// ```
/// use kinetree::motion::Wrap;
/// use kinetree::rig::Timeline;
///
/// let (walk, run) = (Timeline::new(0.0, 1.5, Wrap::Loop)?, Timeline::new(0.0, 0.5, Wrap::Loop)?);
/// // Half and half, a lap takes one second.
/// let phase = Timeline::phase_step(&[(walk, 0.5), (run, 0.5)], 0.25)?;
/// assert_eq!((walk.time_at(phase), run.time_at(phase)), (0.375, 0.125));
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    start: f32,
    end: f32,
    wrap: Wrap,
}

impl Timeline {
    /// The times from `start` to `end`, which may be equal.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], and [`RigError::InvalidRange`] if `end` is before `start`.
    pub const fn new(start: f32, end: f32, wrap: Wrap) -> Result<Self, RigError> {
        if !(start.is_finite() && end.is_finite()) {
            Err(RigError::NonFinite)
        } else if end < start {
            Err(RigError::InvalidRange)
        } else {
            Ok(Self { start, end, wrap })
        }
    }

    /// For a range that is known to be finite and in order.
    pub(super) const fn clamped(start: f32, end: f32) -> Self {
        Self { start, end, wrap: Wrap::Clamp }
    }

    pub(super) const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The time at which the first lap starts.
    pub const fn start(&self) -> f32 {
        self.start
    }

    /// The time at which the first lap ends.
    pub const fn end(&self) -> f32 {
        self.end
    }

    /// What happens outside the range.
    pub const fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The time `phase` laps after the start. It is not wrapped, so it also serves for travel
    /// and [`crossings`](Self::crossings). A finite phase gives a finite time.
    #[doc(alias = "normalizedTime")]
    pub fn time_at(&self, phase: f64) -> f64 {
        let time = f64::from(self.start) + phase * self.duration();
        if phase.is_finite() { time.clamp(f64::MIN, f64::MAX) } else { time }
    }

    /// How far the phase that some clips share advances in the time `dt`, when they are mixed with
    /// these weights. A lap takes the weighted mean of their durations.
    ///
    /// A clip with no duration is a still pose, and has no say in the pace. If no other has any
    /// weight, the step is zero.
    ///
    /// ```
    /// # use kinetree::motion::Wrap;
    /// # use kinetree::rig::Timeline;
    /// let (walk, run) = (Timeline::new(0.0, 2.0, Wrap::Loop)?, Timeline::new(0.0, 1.0, Wrap::Loop)?);
    /// // The pace doubles during a cross-fade from the walk to the run.
    /// assert_eq!(Timeline::phase_step(&[(walk, 1.0), (run, 0.0)], 0.5)?, 0.25);
    /// assert_eq!(Timeline::phase_step(&[(walk, 0.0), (run, 1.0)], 0.5)?, 0.5);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for an input or the result, and [`RigError::InvalidWeight`].
    #[doc(alias = "sync", alias = "syncWith")]
    pub fn phase_step(weighted: &[(Self, f32)], dt: impl Into<f64>) -> Result<f64, RigError> {
        let (dt, mut weights, mut durations) = (dt.into(), 0.0, 0.0);
        for &(timeline, weight) in weighted {
            let weight = RigError::rounded_weight(weight)?;
            if timeline.duration() > 0.0 {
                weights += f64::from(weight);
                durations += f64::from(weight) * timeline.duration();
            }
        }
        let step = if weights > 0.0 { dt / (durations / weights) } else { 0.0 };
        RigError::check_finite(dt.is_finite() && step.is_finite()).map(|()| step)
    }

    /// `time` brought within the range.
    #[inline]
    pub(crate) fn wrapped(&self, time: f64) -> f64 {
        self.wrap.apply(time, self.start.into(), self.end.into())
    }

    pub(super) fn duration(&self) -> f64 {
        f64::from(self.end) - f64::from(self.start)
    }

    /// The whole laps before `time`, and the time since the last of them. The duration is not zero.
    pub(super) fn laps_and_rest(&self, time: f64) -> (f64, f64) {
        let elapsed = time - f64::from(self.start);
        let rest = float::wrap_f64(elapsed, self.duration());
        let laps = (elapsed - rest) / self.duration();
        // From 2⁵¹ on, the quotient's own rounding is as large as a lap.
        (if laps.abs() < (1u64 << 51) as f64 { float::round_f64(laps).0 } else { laps }, rest)
    }
}

// Version 1 in docs/reference/formats.md. A change needs a new version.
#[cfg(feature = "serde")]
crate::interop::saved_fields! {
    #[serde(expecting = "a saved timeline")]
    Timeline version 1, |line| {
        start: f32 = line.start,
        end: f32 = line.end,
        wrap: Wrap = line.wrap,
    } => Self::new(start, end, wrap).map_err(serde::de::Error::custom)
}
