//! Floats, vectors and angles, whose components each move on their own.

use core::array::from_fn;

use super::formulas::{hermite, line, padded, with_headroom};
use super::{Animatable, Components, Interpolate, Spline};
use crate::float::{next_toward, next_toward_f64};
use crate::math::{Angle, DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};

/// What differs between a component in f32 and one in f64.
trait Component: Sized {
    fn mix<const N: usize>(keys: [Self; N], mix: impl Fn([f64; N]) -> f64) -> Self;
    fn line(start: Self, end: Self, fraction: f64) -> Self;
    fn next_toward(self, end: Self) -> Self;
}

impl Component for f32 {
    #[inline]
    fn mix<const N: usize>(keys: [f32; N], mix: impl Fn([f64; N]) -> f64) -> f32 {
        mix(keys.map(f64::from)) as f32
    }

    #[inline]
    fn line(start: f32, end: f32, fraction: f64) -> f32 {
        line([start.into(), end.into()], fraction) as f32
    }

    fn next_toward(self, end: f32) -> f32 {
        next_toward(self, end)
    }
}

impl Component for f64 {
    #[inline]
    fn mix<const N: usize>(keys: [f64; N], mix: impl Fn([f64; N]) -> f64) -> f64 {
        with_headroom(keys, mix)
    }

    #[inline]
    fn line(start: f64, end: f64, fraction: f64) -> f64 {
        let mixed = Self::mix([start, end], |ends| line(ends, fraction));
        // Rounding can step past an end that is the largest f64.
        if start.is_finite() && end.is_finite() { mixed.clamp(f64::MIN, f64::MAX) } else { mixed }
    }

    fn next_toward(self, end: f64) -> f64 {
        next_toward_f64(self, end)
    }
}

macro_rules! by_component {
    ($($name:ty, $float:ident, $needs_exact_time:literal: $split:expr, $join:expr;)+) => {$(
        impl Animatable for $name {
            type Velocity = Self;
        }

        impl Interpolate for $name {
            #[cfg(feature = "serde")]
            type Unpadded = [f64; size_of::<$name>() / size_of::<$float>()];

            #[cfg(feature = "serde")]
            const NAME: &str = stringify!($name);
            const LARGEST: f64 = $float::MAX as f64;
            const CAN_OVERFLOW: bool = true;
            const NEEDS_EXACT_TIME: bool = $needs_exact_time;
            const SPLINE: Option<Spline<Self>> = Some(|keys, fraction, span| {
                let keys = keys.map($split);
                $join(from_fn(|i| $float::mix(keys.map(|key| key[i]), |keys| hermite(keys, fraction, span))))
            });

            fn split(self) -> Components {
                padded(&$split(self))
            }

            fn join(components: Components) -> Self {
                $join(from_fn(|i| components[i] as $float)).saturated()
            }

            fn all_finite(&self) -> bool {
                self.is_finite()
            }

            #[inline]
            fn saturated(self) -> Self {
                $join($split(self).map(|component| component.clamp($float::MIN, $float::MAX)))
            }

            #[inline]
            fn interpolate(self, end: Self, fraction: f64) -> Self {
                let (start, end) = ($split(self), $split(end));
                $join(from_fn(|i| $float::line(start[i], end[i], fraction)))
            }

            #[inline]
            fn approach(self, end: Self, fraction: f64) -> Self {
                let [start, next, end] = [self, self.interpolate(end, fraction), end].map($split);
                $join(from_fn(|i| if next[i] == start[i] { start[i].next_toward(end[i]) } else { next[i] }))
            }
        }
    )+};
}

by_component! {
    f32, f32, false: |value: f32| [value], |[value]: [f32; 1]| value;
    Vec2, f32, false: Vec2::to_array, Vec2::from_array;
    Vec3, f32, false: Vec3::to_array, Vec3::from_array;
    Vec4, f32, false: Vec4::to_array, Vec4::from_array;
    f64, f64, true: |value: f64| [value], |[value]: [f64; 1]| value;
    DVec2, f64, true: DVec2::to_array, DVec2::from_array;
    DVec3, f64, true: DVec3::to_array, DVec3::from_array;
    DVec4, f64, true: DVec4::to_array, DVec4::from_array;
    Angle, f64, false: |angle: Angle| [angle.to_degrees_f64()], |[degrees]: [f64; 1]| Angle::from_degrees_f64(degrees);
}
