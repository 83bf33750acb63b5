use core::f64::consts::PI;
use core::fmt;

use super::{Real, WideVec, trig};
use crate::float;

/// An angle that knows its unit, so that degrees and radians cannot be mixed up.
///
/// It never wraps by itself: 720° stays two full turns. It holds an f64, and serves both widths.
///
/// ```
/// use kinetree::Angle;
///
/// let angle = Angle::from_degrees(30.0) * 15.0;
/// assert_eq!(angle.to_degrees(), 450.0);
/// assert_eq!(angle.wrapped(), Angle::QUARTER_TURN);
/// assert_eq!(angle.sin_cos(), (1.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Angle {
    // Degrees keep quarter turns exact; f64 keeps long sums accurate.
    degrees: f64,
}

impl Angle {
    /// 0°.
    pub const ZERO: Self = Self::from_degrees(0.0);
    /// 90°.
    pub const QUARTER_TURN: Self = Self::from_degrees(90.0);
    /// 180°.
    pub const HALF_TURN: Self = Self::from_degrees(180.0);
    /// 360°.
    pub const FULL_TURN: Self = Self::from_degrees(360.0);

    /// An angle in degrees.
    ///
    /// ```
    /// use kinetree::Angle;
    ///
    /// assert_eq!(Angle::from_degrees(90.0), Angle::QUARTER_TURN);
    /// ```
    #[inline]
    pub const fn from_degrees(degrees: f32) -> Self {
        Self::from_degrees_f64(degrees as f64)
    }

    /// An angle in radians.
    ///
    /// ```
    /// use kinetree::Angle;
    ///
    /// let angle = Angle::from_radians(core::f32::consts::PI);
    /// assert!((angle.to_degrees() - 180.0).abs() < 1e-4);
    /// ```
    #[inline]
    pub const fn from_radians(radians: f32) -> Self {
        Self::from_radians_f64(radians as f64)
    }

    /// An angle in degrees, for steps such as 0.2° that are added up many times.
    #[inline]
    pub const fn from_degrees_f64(degrees: f64) -> Self {
        Self { degrees }
    }

    /// An angle in radians, for values of many full turns.
    #[inline]
    pub const fn from_radians_f64(radians: f64) -> Self {
        Self::from_degrees_f64(radians * (180.0 / PI))
    }

    /// The angle from +x to the point `(x, y)`, from -180° to 180°. Zero at the origin.
    ///
    /// ```
    /// use kinetree::Angle;
    ///
    /// assert_eq!(Angle::atan2(1.0, -1.0).to_degrees(), 135.0);
    /// ```
    pub fn atan2(y: f32, x: f32) -> Self {
        Self::atan2_f64(y.into(), x.into())
    }

    pub(crate) fn atan2_f64(y: f64, x: f64) -> Self {
        // Adding zero removes -0, which would turn 0° into 180° and 180° into -180°.
        Self::from_radians_f64(float::atan2_f64(y + 0.0, x + 0.0))
    }

    pub(crate) fn atan2_wide<W: Real>(y: W, x: W) -> Self {
        let (y, x) = y.in_proportion(x);
        Self::atan2_f64(y, x)
    }

    /// `self * factor`, kept finite.
    #[inline]
    pub(crate) fn times(self, factor: impl Real) -> Self {
        Self::from_degrees_f64((factor * self.degrees).saturated())
    }

    /// The angle in degrees.
    #[inline]
    #[doc(alias = "Rad2Deg", alias = "radToDeg")]
    pub const fn to_degrees(self) -> f32 {
        self.degrees as f32
    }

    /// The angle in radians.
    #[inline]
    #[doc(alias = "Deg2Rad", alias = "degToRad")]
    pub const fn to_radians(self) -> f32 {
        self.to_radians_f64() as f32
    }

    /// The angle in degrees, unrounded.
    #[inline]
    pub const fn to_degrees_f64(self) -> f64 {
        self.degrees
    }

    /// The angle in radians, at full precision.
    #[inline]
    pub const fn to_radians_f64(self) -> f64 {
        self.degrees * (PI / 180.0)
    }

    /// The sine and the cosine, within 2e-7 for any finite angle, and exact at multiples of 90°.
    /// [`DVec2::from_angle`](crate::DVec2::from_angle) gives them in f64.
    ///
    /// ```
    /// use kinetree::Angle;
    ///
    /// assert_eq!(Angle::HALF_TURN.sin_cos(), (0.0, -1.0));
    /// ```
    #[inline]
    pub fn sin_cos(self) -> (f32, f32) {
        trig::sin_cos_degrees(self.degrees)
    }

    /// The sine; see [`sin_cos`](Self::sin_cos).
    #[inline]
    pub fn sin(self) -> f32 {
        self.sin_cos().0
    }

    /// The cosine; see [`sin_cos`](Self::sin_cos).
    #[inline]
    pub fn cos(self) -> f32 {
        self.sin_cos().1
    }

    /// The same direction, above -180° and at most 180°.
    ///
    /// ```
    /// use kinetree::Angle;
    ///
    /// let (from, to) = (Angle::from_degrees(350.0), Angle::from_degrees(10.0));
    /// assert_eq!((to - from).wrapped().to_degrees(), 20.0);
    /// ```
    #[doc(alias = "DeltaAngle", alias = "normalize_angle")]
    #[must_use]
    pub fn wrapped(self) -> Self {
        // Wrapping the magnitude alone keeps small negative angles exact.
        let magnitude = float::wrap_f64(self.degrees.abs(), 360.0);
        let magnitude = if magnitude > 180.0 { magnitude - 360.0 } else { magnitude };
        Self::from_degrees_f64(if self.degrees < 0.0 && magnitude != 180.0 {
            0.0 - magnitude
        } else {
            magnitude + 0.0
        })
    }

    /// The same direction, from 0° and below 360°.
    ///
    /// ```
    /// use kinetree::Angle;
    ///
    /// assert_eq!(Angle::from_degrees(-90.0).wrapped_positive().to_degrees(), 270.0);
    /// ```
    #[doc(alias = "normalize_angle_positive")]
    #[must_use]
    pub fn wrapped_positive(self) -> Self {
        Self::from_degrees_f64(float::wrap_f64(self.degrees, 360.0))
    }

    /// The magnitude of the angle.
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self::from_degrees_f64(self.degrees.abs())
    }

    /// The smaller angle.
    #[inline]
    #[must_use]
    pub const fn min(self, other: Self) -> Self {
        if other.degrees < self.degrees { other } else { self }
    }

    /// The larger angle.
    #[inline]
    #[must_use]
    pub const fn max(self, other: Self) -> Self {
        if other.degrees > self.degrees { other } else { self }
    }

    /// The angle kept within `min` and `max`. If they cross, `max` wins.
    #[inline]
    #[must_use]
    pub const fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    /// This angle, cut down to the magnitude `max`. A negative `max` counts as zero, and NaN is passed on.
    pub(super) fn limited(self, max: Self) -> Self {
        let limit = max.max(Self::ZERO);
        if self.abs() <= limit { self } else { limit * self.to_degrees().signum() }
    }

    /// Interpolates the number, so from 350° to 10° it passes 180°. For the short way, use
    /// [`Rot2::slerp`](crate::Rot2::slerp).
    #[inline]
    #[must_use]
    pub fn lerp(self, end: Self, t: f32) -> Self {
        Self::from_degrees_f64(float::in_f64::lerp(self.degrees, end.degrees, t.into()))
    }

    /// Whether the angle is neither infinite nor NaN.
    #[inline]
    pub const fn is_finite(self) -> bool {
        self.degrees.is_finite()
    }

    /// Whether the angle is NaN.
    #[inline]
    pub const fn is_nan(self) -> bool {
        self.to_degrees_f64().is_nan()
    }

    /// Whether the two differ by at most `max_abs_diff`, without wrapping.
    pub fn abs_diff_eq(self, other: Self, max_abs_diff: Self) -> bool {
        (self - other).abs() <= max_abs_diff
    }
}

impl<W: Real> WideVec<W> {
    pub fn angle_between(self, other: Self) -> Angle {
        Angle::atan2_wide(self.minors(other).length(), self.dot(other))
    }
}

operator!(Add add AddAssign add_assign, |a: Angle, b: Angle| { Angle::from_degrees_f64(a.degrees + b.degrees) });
operator!(Sub sub SubAssign sub_assign, |a: Angle, b: Angle| { Angle::from_degrees_f64(a.degrees - b.degrees) });
operator!(Mul mul MulAssign mul_assign, |a: Angle, b: f32| { Angle::from_degrees_f64(a.degrees * f64::from(b)) });
operator!(Div div DivAssign div_assign, |a: Angle, b: f32| { Angle::from_degrees_f64(a.degrees / f64::from(b)) });
operator!(Mul mul, |a: f32, b: Angle| -> Angle { b * a });
negation!(|a: Angle| Angle::from_degrees_f64(-a.degrees));
fold!(Sum sum, Angle, Angle::ZERO, core::ops::Add::add);

/// Degrees, as in `45°`.
impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_degrees().fmt(f)?;
        f.write_str("°")
    }
}
