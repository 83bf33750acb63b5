use core::fmt;

use super::Animatable;
use crate::float;

/// Eases a value towards a target without overshoot, the same at any frame rate.
///
/// The gap shrinks by `exp(-rate × dt)`. A step is never less than the value's last digit, or for a rotation
/// 2.4e-7 rad (3.6e-15 in f64), so it arrives on the target itself.
///
/// ```
/// use kinetree::{Vec3, motion::Smoothing};
///
/// let follow = Smoothing::from_half_life(0.5)?;
/// let mut camera = Vec3::ZERO;
/// for _ in 0..60 {
///     camera = follow.step(camera, Vec3::X, 1.0 / 60.0);
/// }
/// assert!((camera.x - 0.75).abs() < 1e-6);
/// # Ok::<(), kinetree::motion::SmoothingError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("damp", "smooth_nudge", "exponential_decay"))]
pub struct Smoothing {
    rate: f64,
}

impl Smoothing {
    /// The gap shrinks by a factor of e in a time of `1 / rate`. Zero never moves, and infinity
    /// arrives at once.
    ///
    /// # Errors
    /// [`SmoothingError::InvalidRate`] if it is negative or NaN.
    pub const fn from_rate(rate: f32) -> Result<Self, SmoothingError> {
        if rate >= 0.0 { Ok(Self { rate: rate as f64 }) } else { Err(SmoothingError::InvalidRate) }
    }

    /// The gap halves in a time of `half_life`. Zero arrives at once, and infinity never moves.
    ///
    /// # Errors
    /// [`SmoothingError::InvalidHalfLife`] if it is negative or NaN.
    pub const fn from_half_life(half_life: f32) -> Result<Self, SmoothingError> {
        if half_life >= 0.0 {
            Ok(Self { rate: core::f64::consts::LN_2 / half_life.abs() as f64 })
        } else {
            Err(SmoothingError::InvalidHalfLife)
        }
    }

    /// The fraction of the gap that closes in a time `dt`, from 0 to 1, for use with any `lerp` or
    /// blend. A negative or NaN `dt` counts as zero.
    #[doc(alias("fraction", "weight"))]
    pub fn share(&self, dt: impl Into<f64>) -> f32 {
        self.wide_fraction(dt.into()) as f32
    }

    /// `current` after a time `dt` of following `target`. A negative or NaN `dt` counts as zero.
    ///
    /// ```
    /// # use kinetree::motion::Smoothing;
    /// let fade = Smoothing::from_half_life(0.25)?;
    /// assert_eq!(fade.step(8.0, 0.0, 0.25), 4.0);
    /// assert_eq!(fade.step(8.0, 0.0, 0.5), 2.0);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    #[must_use]
    pub fn step<T: Animatable>(&self, current: T, target: T, dt: impl Into<f64>) -> T {
        match self.wide_fraction(dt.into()) {
            0.0 => current,
            1.0 => target,
            fraction => current.approach(target, fraction),
        }
    }

    fn wide_fraction(&self, dt: f64) -> f64 {
        let decay = self.rate * dt;
        if decay > 0.0 { -float::exp_m1_f64(-decay) } else { 0.0 }
    }
}

/// Why a [`Smoothing`] cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SmoothingError {
    /// The rate is negative or NaN.
    InvalidRate,
    /// The half-life is negative or NaN.
    InvalidHalfLife,
}

impl fmt::Display for SmoothingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidRate => "the smoothing rate is negative or NaN",
            Self::InvalidHalfLife => "the smoothing half-life is negative or NaN",
        })
    }
}

impl core::error::Error for SmoothingError {}
