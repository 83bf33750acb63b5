//! The times of keys, in f32 or f64.

use core::fmt::Debug;

use super::TrackError;

pub(crate) trait KeyTime: Copy + Debug + PartialOrd + Into<f64> + 'static {
    fn nearest(time: f64) -> Self;
    /// From the first time to the last, if they are fit for a track.
    fn duration(times: &[Self]) -> Result<f64, TrackError>;
}

/// A const fn cannot call a trait, so each width's check is also a function.
macro_rules! key_time {
    ($($float:ident $duration:ident),+) => {$(
        pub(super) const fn $duration(times: &[$float]) -> Result<f64, TrackError> {
            if times.is_empty() {
                return Err(TrackError::NoKeys);
            }
            let mut key = 0;
            while key < times.len() {
                // Within the range of f32, no span or lap overflows.
                if !(times[key] as f32).is_finite() {
                    return Err(TrackError::NonFiniteTime { key });
                }
                if key > 0 && times[key] <= times[key - 1] {
                    return Err(TrackError::TimeNotIncreasing { key });
                }
                key += 1;
            }
            Ok(times[times.len() - 1] as f64 - times[0] as f64)
        }

        impl KeyTime for $float {
            #[inline(always)]
            fn nearest(time: f64) -> Self {
                time as $float
            }

            fn duration(times: &[Self]) -> Result<f64, TrackError> {
                $duration(times)
            }
        }
    )+};
}

key_time!(f32 duration_f32, f64 duration_f64);
