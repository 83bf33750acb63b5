use core::fmt::Debug;
use core::iter::Sum;
use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::float;

pub(crate) trait Operators<Other>:
    Sized
    + PartialOrd<Other>
    + Add<Other, Output = Self>
    + Sub<Other, Output = Self>
    + Mul<Other, Output = Self>
    + Div<Other, Output = Self>
{
}

impl Operators<f64> for f64 {}

/// A wide number: `f64` serves the f32 types, and [`Scaled`](super::Scaled) the f64 ones.
pub(crate) trait Real:
    Copy + Debug + From<f64> + Sum + Neg<Output = Self> + Operators<Self> + Operators<f64>
{
    const ZERO: Self;
    const ONE: Self;
    const SERVES_F64: bool;
    /// The relative rounding of the values that it serves. In f64 that includes a few steps of its own.
    const ROUNDING: f64 = if Self::SERVES_F64 { 8.0 * f64::EPSILON } else { f32::EPSILON as f64 };

    /// Infinite or zero if it is out of range.
    fn to_f64(self) -> f64;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn is_finite(self) -> bool;
    fn is_normal(self) -> bool;
    /// The greatest power of two that is not above its magnitude.
    fn power_of_two(self) -> Self;
    /// Two f64s with the signs and the ratio of these.
    fn in_proportion(self, other: Self) -> (f64, f64);

    /// `a * b - c * d` for the values that it serves, accurate however much cancels.
    #[inline]
    fn minor([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Self {
        a * b - c * d
    }

    /// The sum of the products of the minors, each as given to [`minor`](Self::minor), and the
    /// total magnitude of its terms.
    #[inline]
    fn sum_of_minor_products(terms: impl Iterator<Item = [[[Self; 2]; 2]; 2]>) -> (Self, Self) {
        terms
            .map(|[[a, b], [c, d]]| Self::minor(a, b) * Self::minor(c, d))
            .fold((Self::ZERO, Self::ZERO), |(sum, size), term| (sum + term, size + term.abs()))
    }

    /// Whichever threshold suits the values that it serves.
    #[inline]
    fn threshold(for_f32: f64, for_f64: f64) -> f64 {
        if Self::SERVES_F64 { for_f64 } else { for_f32 }
    }

    #[inline]
    fn recip(self) -> Self {
        Self::ONE / self
    }

    /// The nearest f64 within ±1e306, if it is finite.
    #[inline]
    fn saturated(self) -> f64 {
        let is_beyond = Self::SERVES_F64 && self.is_finite() && self.abs() > 1e306;
        // Room is left to turn radians into degrees.
        if is_beyond { 1e306f64.copysign(self.to_f64()) } else { self.to_f64() }
    }
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const SERVES_F64: bool = false;

    #[inline]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline]
    fn sqrt(self) -> Self {
        float::sqrt_f64(self)
    }

    #[inline]
    fn copysign(self, sign: Self) -> Self {
        self.copysign(sign)
    }

    #[inline]
    fn is_finite(self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn is_normal(self) -> bool {
        self.is_normal()
    }

    #[inline]
    fn power_of_two(self) -> Self {
        Self::from_bits(self.to_bits() & Self::INFINITY.to_bits())
    }

    #[inline]
    fn in_proportion(self, other: Self) -> (f64, f64) {
        (self, other)
    }
}
