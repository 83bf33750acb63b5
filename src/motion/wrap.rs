use crate::float;

/// What a track, a clip or a path does before its start and after its end.
///
/// The time or distance is wrapped in f64, so the millionth lap is as smooth as the first. NaN
/// counts as the start, and so does an infinity unless it is clamped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// Binary formats store the position in this list.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias("WrapMode", "repeat"))]
pub enum Wrap {
    /// Stays at the nearer end.
    #[default]
    #[doc(alias("ClampForever", "LoopOnce"))]
    Clamp,
    /// Starts again. The end itself is already the next lap's start.
    #[doc(alias = "LoopRepeat")]
    Loop,
    /// Runs back to the start, and then forwards again.
    #[doc(alias = "LoopPingPong")]
    PingPong,
}

#[cfg(feature = "serde")]
impl crate::interop::exact::AlreadyExact for Wrap {}

impl Wrap {
    /// `at` brought within `start..=end`.
    #[inline]
    pub(crate) fn apply(self, at: f64, start: f64, end: f64) -> f64 {
        if at >= start && at < end {
            return at;
        }
        let span = end - start;
        let wrapped = match self {
            Self::Clamp => at,
            _ if !at.is_finite() || span == 0.0 => start,
            Self::Loop => start + float::wrap_f64(at - start, span),
            Self::PingPong => end - (float::wrap_f64(at - start, 2.0 * span) - span).abs(),
        };
        if wrapped >= end {
            end
        } else if wrapped > start {
            wrapped
        } else {
            start
        }
    }
}
