//! A damped spring, stepped by the closed form of its motion.

#[cfg(feature = "serde")]
mod saved;

use core::array::from_fn;
use core::f64::consts::TAU;
use core::fmt;

use super::animatable::{Animatable, Components, Interpolate};
use crate::float;

/// A damped spring, for following a target with momentum, the same at any frame rate.
///
/// Each step is the exact motion, however long it is.
/// It keeps its state in f64, so small steps add up and it comes to rest on the target itself.
/// A `Rot2` or a `Quat` heads for each new target the short way.
/// A value or a velocity beyond the range of `T` reads as the largest finite one.
///
/// ```
/// use kinetree::{Vec3, motion::Spring};
///
/// let mut camera = Spring::new(Vec3::ZERO, 2.0, 1.0)?;
/// for _ in 0..120 {
///     camera.step(Vec3::X, 1.0 / 60.0)?;
/// }
/// assert_eq!(camera.value(), Vec3::X);
/// # Ok::<(), kinetree::motion::SpringError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "SmoothDamp", alias = "smooth_damp", alias = "damper")]
pub struct Spring<T> {
    frequency: f32,
    damping_ratio: f32,
    /// The latest target. An offset from it can shrink to nothing, where a position would stall.
    anchor: T,
    offset: Components,
    velocity: Components,
}

impl<T: Animatable> Spring<T> {
    /// A spring at rest at `value`. Without damping it would swing `frequency` times in a unit of
    /// time. A `damping_ratio` of one is the quickest that does not swing; less swings, and more creeps.
    ///
    /// # Errors
    /// [`SpringError::InvalidFrequency`], [`SpringError::InvalidDamping`] and [`SpringError::NonFinite`].
    pub fn new(value: T, frequency: f32, damping_ratio: f32) -> Result<Self, SpringError> {
        if !is_amount(frequency) {
            Err(SpringError::InvalidFrequency)
        } else if !is_amount(damping_ratio) {
            Err(SpringError::InvalidDamping)
        } else if !value.all_finite() {
            Err(SpringError::NonFinite)
        } else {
            let rest = [0.0; 4];
            Ok(Self { frequency, damping_ratio, anchor: value, offset: rest, velocity: rest })
        }
    }

    /// Its current value.
    pub fn value(&self) -> T {
        self.anchor.offset_by(self.offset)
    }

    /// How fast it moves, per unit of time.
    pub fn velocity(&self) -> T::Velocity {
        Interpolate::join(self.velocity)
    }

    /// Sets how fast it moves, as for a recoil.
    ///
    /// # Errors
    /// [`SpringError::NonFinite`].
    pub fn set_velocity(&mut self, velocity: T::Velocity) -> Result<(), SpringError> {
        if !velocity.all_finite() {
            return Err(SpringError::NonFinite);
        }
        self.velocity = velocity.split();
        Ok(())
    }

    /// Moves on by a time `dt`, during which `target` stands still, and gives the new value.
    ///
    /// ```
    /// # use kinetree::motion::Spring;
    /// // With no damping, half a period takes it as far past the target as it started before it.
    /// let mut needle = Spring::new(0.0_f32, 1.0, 0.0)?;
    /// assert!((needle.step(5.0, 0.5)? - 10.0).abs() < 1e-6);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`SpringError::InvalidStep`] and [`SpringError::NonFinite`].
    pub fn step(&mut self, target: T, dt: impl Into<f64>) -> Result<T, SpringError> {
        let dt = dt.into();
        if !is_amount(dt) {
            return Err(SpringError::InvalidStep);
        } else if !target.all_finite() {
            return Err(SpringError::NonFinite);
        } else if dt == 0.0 {
            return Ok(self.value());
        }
        let gap = self.anchor.offset_from(self.offset, target);
        let rows = transition(TAU * f64::from(self.frequency), self.damping_ratio.into(), dt);
        let [offset, velocity]: [[f64; 4]; 2] = rows.map(|[by_offset, by_velocity]| {
            from_fn(|i| {
                let next = by_offset * gap[i] + by_velocity * self.velocity[i];
                // Rounding would keep a subnormal alive for ever, and those are slow.
                if next.is_subnormal() { 0.0 } else { next }
            })
        });
        if !offset.iter().chain(&velocity).all(|number| number.is_finite()) {
            return Err(SpringError::NonFinite);
        }
        (self.anchor, self.offset, self.velocity) = (target, offset, velocity);
        Ok(self.value())
    }
}

fn is_amount(value: impl Into<f64>) -> bool {
    (0.0..f64::INFINITY).contains(&value.into())
}

/// The rows of the matrix that carries an offset and a velocity over `dt`, for x'' = -ω²x - 2ζωx'.
/// Nothing divides by a root that vanishes at critical damping, so the cases meet smoothly.
fn transition(omega: f64, zeta: f64, dt: f64) -> [[f64; 2]; 2] {
    let phase = omega * dt;
    let root = float::sqrt_f64(((1.0 - zeta) * (1.0 + zeta)).abs());
    let spread = phase * root;
    // `coast` is the distance that a velocity leads to, as a fraction of that without the spring.
    let (offset_kept, velocity_kept, coast) = if zeta < 1.0 {
        let (decay, (sin, cos)) = (float::exp_f64(-zeta * phase), float::sin_cos_f64(spread));
        let coast = if spread > 0.0 { decay * (sin / spread) } else { decay };
        (decay * cos + zeta * phase * coast, decay * cos - zeta * phase * coast, coast)
    } else {
        // The slower of the two decays, in a form that does not cancel under heavy damping.
        let slow = phase / (zeta + root);
        let (decay, faster) = (float::exp_f64(-slow), -2.0 * spread);
        let coast = if spread > 0.0 { decay * (float::exp_m1_f64(faster) / faster) } else { decay };
        (decay + slow * coast, decay * float::exp_f64(faster) - slow * coast, coast)
    };
    [[offset_kept, dt * coast], [-omega * phase * coast, velocity_kept]]
}

/// Why a [`Spring`] refused a call. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpringError {
    /// The frequency is negative, infinite or NaN.
    InvalidFrequency,
    /// The damping ratio is negative, infinite or NaN.
    InvalidDamping,
    /// The time step is negative, infinite or NaN.
    InvalidStep,
    /// A value, velocity or target is infinite or NaN, or the motion overflows f64.
    NonFinite,
}

impl fmt::Display for SpringError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidFrequency => "the spring's frequency is negative or not finite",
            Self::InvalidDamping => "the spring's damping ratio is negative or not finite",
            Self::InvalidStep => "the spring's time step is negative or not finite",
            Self::NonFinite => "the spring's value, velocity or target is not finite",
        })
    }
}

impl core::error::Error for SpringError {}
