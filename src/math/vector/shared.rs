//! What `Vec2`, `Vec3` and `Vec4` have in common.

use super::*;

/// Whether a sum of squares is far enough from overflow and underflow to have kept its precision.
#[inline]
pub(super) fn is_safe_square(square: Float) -> bool {
    square > by_width!(1e-30, 1e-280) && square < by_width!(1e30, 1e280)
}

macro_rules! vector {
    ($name:ident, $size:literal, $tuple:ty, $first:ident $($rest:ident)+) => {
        vector!(@components $name, $size, $tuple, $first $($rest)+);

        impl $name {
            /// The smallest component.
            #[inline]
            pub const fn min_element(self) -> Float {
                let least = self.$first;
                $(let least = float::min(least, self.$rest);)+
                least
            }

            /// The largest component.
            #[inline]
            pub const fn max_element(self) -> Float {
                let most = self.$first;
                $(let most = float::max(most, self.$rest);)+
                most
            }

            /// The sum of the components.
            #[inline]
            pub const fn element_sum(self) -> Float {
                self.$first $(+ self.$rest)+
            }

            /// The product of the components.
            #[inline]
            pub const fn element_product(self) -> Float {
                product(&self.to_array())
            }

            /// The dot product where no product overflows or underflows.
            #[inline]
            pub(crate) fn wide_dot(self, other: Self) -> Wide {
                wide(self.$first) * wide(other.$first)
                    $(+ wide(self.$rest) * wide(other.$rest))+
            }
        }
    };
    (@components $name:ident, $size:literal, $tuple:ty, $($c:ident)+) => {
        impl $name {
            /// All zeros.
            pub const ZERO: Self = Self::splat(0.0);
            /// All ones.
            pub const ONE: Self = Self::splat(1.0);
            /// All minus ones.
            pub const NEG_ONE: Self = Self::splat(-1.0);
            /// The lowest finite value in every component.
            pub const MIN: Self = Self::splat(Float::MIN);
            /// The highest finite value in every component.
            pub const MAX: Self = Self::splat(Float::MAX);
            /// Infinity in every component: the start of a running [`min`](Self::min).
            pub const INFINITY: Self = Self::splat(Float::INFINITY);
            /// Minus infinity in every component: the start of a running [`max`](Self::max).
            pub const NEG_INFINITY: Self = Self::splat(Float::NEG_INFINITY);

            /// A vector from its components.
            #[inline]
            pub const fn new($($c: Float),+) -> Self {
                Self { $($c),+ }
            }

            /// A vector with `value` in every component.
            #[inline]
            pub const fn splat(value: Float) -> Self {
                Self { $($c: value),+ }
            }

            /// A vector from its components in order.
            #[inline]
            pub const fn from_array(components: [Float; $size]) -> Self {
                let [$($c),+] = components;
                Self { $($c),+ }
            }

            /// The components in order.
            #[inline]
            pub const fn to_array(self) -> [Float; $size] {
                [$(self.$c),+]
            }

            /// Applies `f` to each component.
            #[inline]
            #[must_use]
            pub fn map(self, mut f: impl FnMut(Float) -> Float) -> Self {
                Self { $($c: f(self.$c)),+ }
            }

            /// The absolute value of each component.
            #[inline]
            #[must_use]
            pub const fn abs(self) -> Self {
                Self { $($c: self.$c.abs()),+ }
            }

            /// 1 or -1 for each component, by its sign bit.
            #[inline]
            #[must_use]
            pub const fn signum(self) -> Self {
                Self { $($c: self.$c.signum()),+ }
            }

            /// The magnitudes of these components with the signs of `signs`.
            #[inline]
            #[must_use]
            pub const fn copysign(self, signs: Self) -> Self {
                Self { $($c: self.$c.copysign(signs.$c)),+ }
            }

            /// One over each component, which is infinite for zero.
            #[inline]
            #[must_use]
            pub const fn recip(self) -> Self {
                Self { $($c: 1.0 / self.$c),+ }
            }

            /// Each component rounded down.
            #[must_use]
            pub fn floor(self) -> Self {
                self.map(float::floor)
            }

            /// Each component rounded up.
            #[must_use]
            pub fn ceil(self) -> Self {
                self.map(float::ceil)
            }

            /// Each component rounded to the nearest whole number, halves away from zero.
            #[must_use]
            pub fn round(self) -> Self {
                self.map(float::round)
            }

            /// The smaller of each pair of components.
            #[inline]
            #[must_use]
            pub const fn min(self, other: Self) -> Self {
                Self { $($c: float::min(other.$c, self.$c)),+ }
            }

            /// The larger of each pair of components.
            #[inline]
            #[must_use]
            pub const fn max(self, other: Self) -> Self {
                Self { $($c: float::max(other.$c, self.$c)),+ }
            }

            /// Each component kept within `min` and `max`. Where they cross, `max` wins.
            #[inline]
            #[must_use]
            pub const fn clamp(self, min: Self, max: Self) -> Self {
                self.max(min).min(max)
            }

            /// Whether no component is infinite or NaN.
            #[inline]
            pub const fn is_finite(self) -> bool {
                $(self.$c.is_finite())&+
            }

            /// Whether any component is NaN.
            #[inline]
            pub const fn is_nan(self) -> bool {
                $(self.$c.is_nan())|+
            }

            /// Whether every pair of components differs by at most `max_abs_diff`.
            #[inline]
            pub fn abs_diff_eq(self, other: Self, max_abs_diff: Float) -> bool {
                $((self.$c - other.$c).abs() <= max_abs_diff)&&+
            }

            /// The dot product.
            #[inline]
            pub fn dot(self, other: Self) -> Float {
                let dot = (self * other).element_sum();
                if dot.is_finite() { dot } else { narrow(self.wide_dot(other)) }
            }

            /// The square of the length.
            #[inline]
            #[doc(alias("sqrMagnitude", "lengthSq", "length2"))]
            pub fn length_squared(self) -> Float {
                (self * self).element_sum()
            }

            /// The length, right even where its square would overflow or underflow.
            #[inline]
            #[doc(alias = "magnitude", alias = "norm")]
            pub fn length(self) -> Float {
                let square = self.length_squared();
                if super::shared::is_safe_square(square) {
                    float::sqrt(square)
                } else {
                    narrow(self.wide_length())
                }
            }

            pub(crate) fn wide_length(self) -> Wide {
                Real::sqrt(self.wide_dot(self))
            }

            fn wide_scale(self, factor: Wide) -> Self {
                Self { $($c: narrow(wide(self.$c) * factor)),+ }
            }

            /// The distance between two points.
            #[inline]
            #[doc(alias = "distanceTo")]
            pub fn distance(self, other: Self) -> Float {
                (self - other).length()
            }

            /// The square of the distance between two points.
            #[inline]
            pub fn distance_squared(self, other: Self) -> Float {
                (self - other).length_squared()
            }

            /// The unit vector in this direction, however long or short this one is.
            /// `None` if it is zero or not finite.
            #[doc = example! { for $name
                /// use kinetree::Vec3;
                ///
                /// assert_eq!(Vec3::new(0.0, 5.0, 0.0).try_normalize(), Some(Vec3::Y));
                /// assert_eq!(Vec3::ZERO.try_normalize(), None);
            }]
            #[inline]
            #[doc(alias = "normalize")]
            #[must_use]
            pub fn try_normalize(self) -> Option<Self> {
                let square = self.length_squared();
                if super::shared::is_safe_square(square) {
                    return Some(self / float::sqrt(square));
                }
                let length = self.wide_length();
                (length > 0.0 && length.is_finite()).then(|| self.wide_scale(length.recip()))
            }

            /// The unit vector in this direction, or `fallback` if there is none.
            #[inline]
            #[must_use]
            pub fn normalize_or(self, fallback: Self) -> Self {
                self.try_normalize().unwrap_or(fallback)
            }

            /// The unit vector in this direction, or zero if there is none.
            #[inline]
            #[doc(alias = "normalized")]
            #[must_use]
            pub fn normalize_or_zero(self) -> Self {
                self.normalize_or(Self::ZERO)
            }

            /// Whether the length is within 1e-4 of one.
            #[inline]
            pub fn is_normalized(self) -> bool {
                (self.length_squared() - 1.0).abs() <= 2e-4
            }

            /// The point a fraction `t` of the way to `end`: exact at 0 and 1, and extrapolated beyond.
            #[doc = example! { for $name
                /// use kinetree::Vec3;
                ///
                /// assert_eq!(Vec3::ZERO.lerp(Vec3::splat(8.0), 0.25), Vec3::splat(2.0));
            }]
            #[inline]
            #[doc(alias = "LerpUnclamped")]
            #[must_use]
            pub fn lerp(self, end: Self, t: Float) -> Self {
                Self { $($c: float::lerp(self.$c, end.$c, t)),+ }
            }

            /// The point halfway to `other`.
            #[inline]
            #[must_use]
            pub fn midpoint(self, other: Self) -> Self {
                self.lerp(other, 0.5)
            }

            /// Moves at most `distance` towards `target`, and stops exactly on it.
            /// A negative distance moves away.
            #[doc = example! { for $name
                /// use kinetree::Vec3;
                ///
                /// let target = Vec3::X * 4.0;
                /// assert_eq!(Vec3::ZERO.move_towards(target, 1.0), Vec3::X);
                /// assert_eq!(Vec3::ZERO.move_towards(target, 9.0), target);
            }]
            #[must_use]
            pub fn move_towards(self, target: Self, distance: Float) -> Self {
                $(let $c = wide(target.$c) - wide(self.$c);)+
                let gap = Real::sqrt(Wide::ZERO $(+ $c * $c)+);
                if gap <= wide(distance) || gap == 0.0 {
                    return target;
                }
                let fraction = wide(distance) / gap;
                Self { $($c: narrow(wide(self.$c) + $c * fraction)),+ }
            }

            /// The part of this vector along `other`, which may have any length. Zero if `other` is.
            #[doc(alias = "projectOnVector")]
            #[must_use]
            pub fn project_onto(self, other: Self) -> Self {
                other.wide_scale(self.fraction_of(other))
            }

            /// The part of this vector at right angles to `other`. All of it if `other` is zero.
            #[doc(alias = "ProjectOnPlane")]
            #[must_use]
            pub fn reject_from(self, other: Self) -> Self {
                self.minus_scaled(other, self.fraction_of(other))
            }

            /// This vector mirrored in the plane with the given normal, which may have any length.
            /// Unchanged if `normal` is zero.
            #[must_use]
            pub fn reflect(self, normal: Self) -> Self {
                self.minus_scaled(normal, self.fraction_of(normal) * 2.0)
            }

            fn fraction_of(self, other: Self) -> Wide {
                let square = other.wide_dot(other);
                if square == 0.0 { Wide::ZERO } else { self.wide_dot(other) / square }
            }

            fn minus_scaled(self, other: Self, factor: Wide) -> Self {
                Self { $($c: narrow(wide(self.$c) - wide(other.$c) * factor)),+ }
            }

            /// This direction with its length kept within `min` and `max`. If they cross, `max`
            /// wins; a negative bound counts as zero, and zero stays zero.
            #[must_use]
            pub fn clamp_length(self, min: Float, max: Float) -> Self {
                let length = self.wide_length();
                let (min, max) = (wide(min), wide(float::max(max, 0.0)));
                let wanted = if length < min { min } else { length };
                let wanted = if wanted > max { max } else { wanted };
                if wanted == length || length == 0.0 {
                    return self;
                }
                // In f64 a rounded factor could carry a component past the largest float.
                by_width!(self.wide_scale(wanted / length), self.map(|c| narrow(wide(c) / length * wanted)))
            }

            /// This vector, shortened to `max` if it is longer.
            #[doc(alias = "ClampMagnitude")]
            #[must_use]
            pub fn clamp_length_max(self, max: Float) -> Self {
                self.clamp_length(0.0, max)
            }

            /// This vector, lengthened to `min` if it is shorter. Zero stays zero.
            #[must_use]
            pub fn clamp_length_min(self, min: Float) -> Self {
                self.clamp_length(min, Float::INFINITY)
            }
        }

        vector!(@operator $name, Add add AddAssign add_assign, +, $($c)+);
        vector!(@operator $name, Sub sub SubAssign sub_assign, -, $($c)+);
        vector!(@operator $name, Mul mul MulAssign mul_assign, *, $($c)+);
        vector!(@operator $name, Div div DivAssign div_assign, /, $($c)+);
        negation!(|v: $name| $name { $($c: -v.$c),+ });
        conversion!(|components: [Float; $size]| -> $name { $name::from_array(components) });
        conversion!(|v: $name| -> [Float; $size] { v.to_array() });
        conversion!(|components: $tuple| -> $name { $name::from_array(components.into()) });
        conversion!(|v: $name| -> $tuple { ($(v.$c),+) });

        fold!(Sum sum, $name, $name::ZERO, core::ops::Add::add);

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                format::list(f, &self.to_array())
            }
        }
    };
    (@operator $name:ident, $op:ident $method:ident $assign:ident $assign_method:ident, $sign:tt, $($c:ident)+) => {
        operator!($op $method $assign $assign_method, |a: $name, b: $name| { $name { $($c: a.$c $sign b.$c),+ } });
        operator!($op $method $assign $assign_method, |a: $name, b: Float| { $name { $($c: a.$c $sign b),+ } });
        operator!($op $method, |a: Float, b: $name| -> $name { $name { $($c: a $sign b.$c),+ } });
    };
}

/// A unit vector along each axis, both ways, and a copy with one component replaced.
macro_rules! axes {
    ($name:ident: $($c:ident $positive:ident $negative:ident $with:ident),+) => {
        impl $name {
            $(
                #[doc = concat!("The unit vector along +", stringify!($c), ".")]
                pub const $positive: Self = Self::ZERO.$with(1.0);
                #[doc = concat!("The unit vector along -", stringify!($c), ".")]
                pub const $negative: Self = Self::ZERO.$with(-1.0);

                #[doc = concat!("This vector with another ", stringify!($c), ".")]
                #[inline]
                #[must_use]
                pub const fn $with(self, $c: Float) -> Self {
                    Self { $c, ..self }
                }
            )+

            /// The positive unit vectors in order.
            pub const AXES: [Self; [$(stringify!($c)),+].len()] = [$(Self::$positive),+];
        }
    };
}
