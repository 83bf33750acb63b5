//! The values that can be keyed, smoothed and sprung, and how each moves.

pub(super) mod formulas;
mod numbers;
mod rotations;

use core::array::from_fn;
use core::fmt::Debug;

/// A value that a [`Track`](super::Track) can key, a [`Smoothing`](super::Smoothing) can ease and a
/// [`Spring`](super::Spring) can move.
///
/// It is a float, a vector or a rotation of either width, or an [`Angle`](crate::Angle). The trait is sealed.
///
/// `Rot2` and `Quat` rotate the short way at constant speed. An `Angle` is a plain number, so it can
/// make several full turns between two keys.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Animatable: Interpolate + Copy + Debug + PartialEq + 'static {
    /// Its change per unit of time. That is the type itself, but an `Angle` for a `Rot2`, and for a
    /// `Quat` a vector along the axis, in radians.
    type Velocity: Animatable;
}

/// Takes a value, its out-tangent, the next in-tangent and the next value; a fraction; and the span.
type Spline<T> = fn([T; 4], f64, f64) -> T;

/// A value as f64 numbers, padded with zeros.
pub(crate) type Components = [f64; 4];

pub(crate) trait Interpolate: Sized {
    /// Its components without the padding, as a saved spring holds them.
    #[cfg(feature = "serde")]
    type Unpadded: crate::interop::exact::Exact + Default + AsRef<[f64]> + AsMut<[f64]>;

    /// What a saved spring calls the type.
    #[cfg(feature = "serde")]
    const NAME: &str;
    /// The largest that a component can be.
    const LARGEST: f64;
    /// False for a rotation, which is normalised and so cannot overflow.
    const CAN_OVERFLOW: bool = false;
    /// Whether rounding a time to f32 would cost it digits. Not so for an angle, which f32 clips key.
    const NEEDS_EXACT_TIME: bool;
    /// `None` for a type that cannot hold a rate of change.
    const SPLINE: Option<Spline<Self>>;

    fn split(self) -> Components;

    /// Stops at the largest finite value.
    fn join(components: Components) -> Self;

    fn all_finite(&self) -> bool;

    /// With each infinite component replaced by the nearest finite one.
    fn saturated(self) -> Self {
        self
    }

    /// `fraction` is from 0 to 1.
    fn interpolate(self, end: Self, fraction: f64) -> Self;

    /// As [`interpolate`](Self::interpolate), but rounding never takes the whole step back.
    fn approach(self, end: Self, fraction: f64) -> Self;

    /// The value at `offset` from this one. An offset has the components of a velocity.
    fn offset_by(self, offset: Components) -> Self {
        let own = self.split();
        Self::join(from_fn(|i| own[i] + offset[i]))
    }

    /// The offset from `anchor` of the value that is at `offset` from this one.
    fn offset_from(self, offset: Components, anchor: Self) -> Components {
        let (old, new) = (self.split(), anchor.split());
        from_fn(|i| offset[i] + (old[i] - new[i]))
    }
}
