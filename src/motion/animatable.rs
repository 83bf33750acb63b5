//! The values that can be keyed and smoothed, and how each is interpolated.

use core::array::from_fn;
use core::fmt::Debug;

use crate::float;
use crate::math::{Angle, Quat, Rot2, Vec2, Vec3, Vec4, WideVec};

/// A value that a [`Track`](super::Track) can key and a [`Smoothing`](super::Smoothing) can ease.
///
/// It is `f32`, [`Vec2`], [`Vec3`], [`Vec4`], [`Angle`], [`Rot2`] or [`Quat`]. The trait is sealed.
///
/// `Rot2` and `Quat` rotate the short way at constant speed. An `Angle` is a plain number, so it can
/// make several full turns between two keys.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Animatable: Interpolate + Copy + Debug + PartialEq + 'static {}

/// Takes a value, its out-tangent, the next in-tangent and the next value; a fraction; and the span.
type Spline<T> = fn([T; 4], f64, f64) -> T;

pub(crate) trait Interpolate: Sized {
    /// `None` for a type that cannot hold a rate of change.
    const SPLINE: Option<Spline<Self>>;

    fn is_valid_key(&self) -> bool;

    /// The largest magnitude of a component, as a fraction of the largest that the type holds.
    /// Zero for a rotation, which is normalised and so cannot overflow.
    fn range_used(&self) -> f64 {
        0.0
    }

    /// With each infinite component replaced by the nearest finite one.
    fn saturated(self) -> Self {
        self
    }

    /// `fraction` is from 0 and below 1.
    fn between(self, end: Self, fraction: f64) -> Self;

    /// As [`between`](Self::between), but rounding never takes the whole step back.
    fn approach(self, end: Self, fraction: f64) -> Self;
}

/// The least step of a rotation: over twice what rounding to f32 can undo.
const LEAST_TURN: Angle = Angle::from_radians_f64(2.0 * f32::EPSILON as f64);

/// The fraction of a rotation's `gap` to close. `None` if that is all of it.
fn turn_fraction(gap: Angle, fraction: f64) -> Option<f64> {
    let least = LEAST_TURN.to_degrees_f64() / gap.to_degrees_f64();
    if least >= 1.0 { None } else { Some(float::double::max(least, fraction)) }
}

/// Never leaves the range of its ends, and loses nothing to a small fraction.
#[inline]
fn line(start: f64, end: f64, fraction: f64) -> f64 {
    start + (end - start) * fraction
}

/// The cubic Hermite spline of glTF, whose tangents are per unit of time.
#[inline]
fn hermite([start, leaving, arriving, end]: [f64; 4], t: f64, span: f64) -> f64 {
    let rest = 1.0 - t;
    line(start, end, t * t * (3.0 - 2.0 * t)) + span * t * rest * (leaving * rest - arriving * t)
}

/// The derivative of [`hermite`] by `t`.
fn hermite_slope([start, leaving, arriving, end]: [f64; 4], t: f64, span: f64) -> f64 {
    let tangents = leaving * (1.0 - t) * (1.0 - 3.0 * t) + arriving * t * (3.0 * t - 2.0);
    (end - start) * 6.0 * t * (1.0 - t) + span * tangents
}

/// [`Interpolate::range_used`] for components in f32.
pub(super) const fn range_used(components: &[f32]) -> f64 {
    let (mut largest, mut i) = (0.0, 0);
    while i < components.len() {
        largest = crate::float::max(components[i].abs(), largest);
        i += 1;
    }
    largest as f64 / f32::MAX as f64
}

/// [`Interpolate::range_used`] for an angle.
pub(super) const fn angle_range_used(angle: Angle) -> f64 {
    angle.to_degrees_f64().abs() / f64::MAX
}

macro_rules! by_component {
    ($($name:ty: $split:expr, $join:expr;)+) => {$(
        impl Animatable for $name {}

        impl Interpolate for $name {
            const SPLINE: Option<Spline<Self>> = Some(|keys, fraction, span| {
                let keys = keys.map($split);
                $join(from_fn(|i| hermite(keys.map(|key| key[i].into()), fraction, span) as _))
            });

            fn is_valid_key(&self) -> bool {
                self.is_finite()
            }

            fn range_used(&self) -> f64 {
                range_used(&$split(*self))
            }

            #[inline]
            fn saturated(self) -> Self {
                $join($split(self).map(|component| component.clamp(f32::MIN, f32::MAX)))
            }

            #[inline]
            fn between(self, end: Self, fraction: f64) -> Self {
                let (start, end) = ($split(self), $split(end));
                $join(from_fn(|i| line(start[i].into(), end[i].into(), fraction) as _))
            }

            #[inline]
            fn approach(self, end: Self, fraction: f64) -> Self {
                let [start, next, end] = [self, self.between(end, fraction), end].map($split);
                $join(from_fn(|i| {
                    if next[i] == start[i] { float::next_toward(start[i], end[i]) } else { next[i] }
                }))
            }
        }
    )+};
}

by_component! {
    f32: |value: f32| [value], |[value]: [f32; 1]| value;
    Vec2: Vec2::to_array, Vec2::from_array;
    Vec3: Vec3::to_array, Vec3::from_array;
    Vec4: Vec4::to_array, Vec4::from_array;
}

/// A linear function of angles. They are f64 already, so a difference or a product can overflow
/// though the result does not: then it is worked out again at a smaller scale.
#[inline]
fn mix_angles<const N: usize>(angles: [Angle; N], mix: impl Fn([f64; N]) -> f64) -> Angle {
    // 2¹⁶⁰, which is more than any span between two f32 times.
    const HEADROOM: f64 = (1u128 << 80) as f64 * (1u128 << 80) as f64;
    let degrees = angles.map(Angle::to_degrees_f64);
    let mixed = mix(degrees);
    Angle::from_degrees_f64(if mixed.is_finite() {
        mixed
    } else {
        mix(degrees.map(|value| value / HEADROOM)) * HEADROOM
    })
}

impl Animatable for Angle {}

impl Interpolate for Angle {
    const SPLINE: Option<Spline<Self>> =
        Some(|keys, fraction, span| mix_angles(keys, |keys| hermite(keys, fraction, span)));

    fn is_valid_key(&self) -> bool {
        self.is_finite()
    }

    fn range_used(&self) -> f64 {
        angle_range_used(*self)
    }

    #[inline]
    fn saturated(self) -> Self {
        Self::from_degrees_f64(self.to_degrees_f64().clamp(f64::MIN, f64::MAX))
    }

    #[inline]
    fn between(self, end: Self, fraction: f64) -> Self {
        let mixed = mix_angles([self, end], |[start, end]| line(start, end, fraction));
        // Rounding can step past an end that is the largest f64.
        if self.is_finite() && end.is_finite() { mixed.saturated() } else { mixed }
    }

    fn approach(self, end: Self, fraction: f64) -> Self {
        let next = self.between(end, fraction);
        let [start, end] = [self, end].map(Self::to_degrees_f64);
        if next == self { Self::from_degrees_f64(float::next_toward_f64(start, end)) } else { next }
    }
}

impl Animatable for Rot2 {}

impl Interpolate for Rot2 {
    const SPLINE: Option<Spline<Self>> = None;

    fn is_valid_key(&self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn between(self, end: Self, fraction: f64) -> Self {
        self.slerp(end, fraction as f32)
    }

    fn approach(self, end: Self, fraction: f64) -> Self {
        let (from, to) = (self.as_drot2(), end.as_drot2());
        turn_fraction(from.angle_between(to), fraction).map_or(end, |t| from.slerp(to, t).as_rot2())
    }
}

impl Animatable for Quat {}

impl Interpolate for Quat {
    const SPLINE: Option<Spline<Self>> = Some(quat_spline);

    fn is_valid_key(&self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn between(self, end: Self, fraction: f64) -> Self {
        self.slerp(end, fraction as f32)
    }

    fn approach(self, end: Self, fraction: f64) -> Self {
        let (from, to) = (self.as_dquat(), end.as_dquat());
        turn_fraction(from.angle_between(to), fraction).map_or(end, |t| from.slerp(to, t).as_quat())
    }
}

fn quat_spline(keys: [Quat; 4], fraction: f64, span: f64) -> Quat {
    let components: [[f64; 4]; 4] = from_fn(|i| keys.map(|key| key.to_array()[i].into()));
    let square = |values: [f64; 4]| values.iter().map(|v| v * v).sum::<f64>();
    let size: f64 = components.iter().map(|&[a, .., b]| a * a + b * b).sum();
    let rotation = |curve: fn([f64; 4], f64, f64) -> f64| {
        let xyzw @ [x, y, z, w] = components.map(|keys| curve(keys, fraction, span));
        // No longer than the rounding of the f32 keys.
        let is_noise = square(xyzw) <= 1e-13 * size;
        (!is_noise).then(|| Quat::from_wide(WideVec([x, y, z]), w))
    };
    // Where the spline passes through zero, its slope is the rotation on both sides.
    rotation(hermite).or_else(|| rotation(hermite_slope)).unwrap_or_else(|| keys[0].unit())
}
