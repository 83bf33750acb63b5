use core::fmt;

use crate::math::Angle;

/// Simple harmonic motion, `amplitude × sin(phase)`, for things that bob, sway or pulse.
///
/// The phase is kept within one full turn, so the motion never drifts or coarsens however long it runs.
///
/// ```
/// use kinetree::{Angle, motion::Oscillator};
///
/// let mut bob = Oscillator::new(3.0, Angle::ZERO)?;
/// bob.advance(Angle::from_degrees(90.0))?;
/// assert_eq!(bob.value(), 3.0);
///
/// // A quarter of a second at two cycles a second.
/// bob.advance_at(2.0, 0.25)?;
/// assert_eq!(bob.value(), -3.0);
/// # Ok::<(), kinetree::motion::OscillatorError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("sine", "wave"))]
pub struct Oscillator {
    amplitude: f32,
    phase: Angle,
}

impl Oscillator {
    /// An oscillator that starts at `phase`. A negative amplitude swings the other way first.
    ///
    /// # Errors
    /// [`OscillatorError::NonFiniteAmplitude`], [`OscillatorError::NonFinitePhase`].
    pub fn new(amplitude: f32, phase: Angle) -> Result<Self, OscillatorError> {
        if !amplitude.is_finite() {
            Err(OscillatorError::NonFiniteAmplitude)
        } else if !phase.is_finite() {
            Err(OscillatorError::NonFinitePhase)
        } else {
            Ok(Self { amplitude, phase: phase.wrapped_positive() })
        }
    }

    /// The value at a phase of 90°.
    pub const fn amplitude(&self) -> f32 {
        self.amplitude
    }

    /// The position in the cycle, from 0° and below 360°.
    pub const fn phase(&self) -> Angle {
        self.phase
    }

    /// The displacement now: exactly 0 or ±amplitude at multiples of 90°, and never beyond it.
    pub fn value(&self) -> f32 {
        self.amplitude * self.phase.sin()
    }

    /// Moves the phase on by `step`, which may be negative.
    ///
    /// # Errors
    /// [`OscillatorError::NonFiniteStep`].
    pub fn advance(&mut self, step: Angle) -> Result<(), OscillatorError> {
        if !step.is_finite() {
            return Err(OscillatorError::NonFiniteStep);
        }
        // Whole turns go first, so that a huge step cannot swallow the phase.
        self.phase = (self.phase + step.wrapped()).wrapped_positive();
        Ok(())
    }

    /// Moves on by a time `dt` at `frequency` cycles per unit of time. The frequency may change
    /// from one call to the next without a jump in the value.
    ///
    /// # Errors
    /// [`OscillatorError::NonFiniteStep`].
    pub fn advance_at(&mut self, frequency: f32, dt: f32) -> Result<(), OscillatorError> {
        self.advance(Angle::FULL_TURN * frequency * dt)
    }
}

// Version 1 in docs/reference/formats.md. A change needs a new version.
#[cfg(feature = "serde")]
crate::interop::saved_fields! {
    #[serde(expecting = "a saved oscillator")]
    Oscillator version 1, |wave| {
        amplitude: f32 = wave.amplitude,
        phase: Angle = wave.phase,
    } => Self::new(amplitude, phase).map_err(serde::de::Error::custom)
}

/// Why an [`Oscillator`] refused a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OscillatorError {
    /// The amplitude is infinite or NaN.
    NonFiniteAmplitude,
    /// The starting phase is infinite or NaN.
    NonFinitePhase,
    /// The step, the frequency or the time is infinite or NaN.
    NonFiniteStep,
}

impl fmt::Display for OscillatorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::NonFiniteAmplitude => "amplitude",
            Self::NonFinitePhase => "phase",
            Self::NonFiniteStep => "step",
        };
        write!(f, "the oscillator's {name} is not finite")
    }
}

impl core::error::Error for OscillatorError {}
