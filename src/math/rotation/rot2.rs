use core::fmt;

use super::*;

value_type! {
    /// A rotation in 2D, held as a cosine and a sine.
    ///
    /// A positive angle takes x to y. Products are renormalised, so it keeps unit length however
    /// many are chained.
    ///
    /// ```
    /// use kinetree::{Angle, Rot2, Vec2};
    ///
    /// let rotation = Rot2::from_angle(Angle::QUARTER_TURN);
    /// assert_eq!(rotation * Vec2::X, Vec2::Y);
    /// assert_eq!((rotation * rotation).to_angle(), Angle::HALF_TURN);
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::NoUninit))]
    #[repr(C)]
    pub struct Rot2 | DRot2 {
        cos: Float,
        sin: Float,
    }
}

impl Rot2 {
    /// No rotation.
    pub const IDENTITY: Self = Self::from_unit(1.0, 0.0);

    #[inline]
    pub(crate) const fn from_unit(cos: Float, sin: Float) -> Self {
        Self { cos, sin }
    }

    /// A rotation by `angle`, exact at multiples of 90°.
    #[doc = example! {
        /// use kinetree::{Angle, Rot2, Vec2};
        ///
        /// assert_eq!(Rot2::from_angle(Angle::QUARTER_TURN) * Vec2::X, Vec2::Y);
    }]
    #[inline]
    pub fn from_angle(angle: Angle) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self { cos, sin }
    }

    /// The rotation that takes +x to the direction `[cos, sin]`, which may have any length.
    /// `None` if that is zero or not finite. What [`to_array`](Self::to_array) gave comes back unchanged.
    pub fn try_from_array(cos_sin: [Float; 2]) -> Option<Self> {
        let direction = Vec2::from_array(cos_sin);
        let is_unit = (direction.length_squared() - 1.0).abs() <= by_width!(1e-6, 2e-15);
        let unit = if is_unit { direction } else { direction.try_normalize()? };
        Some(Self::from_unit(unit.x, unit.y))
    }

    /// `[cos, sin]`.
    #[inline]
    pub const fn to_array(self) -> [Float; 2] {
        [self.cos, self.sin]
    }

    /// The rotation that takes the direction `from` to `to`, which may have any lengths.
    /// The identity if either is zero.
    #[doc = example! {
        /// use kinetree::{Rot2, Vec2};
        ///
        /// let rotation = Rot2::from_rotation_arc(Vec2::X, Vec2::new(0.0, -3.0));
        /// assert_eq!(rotation.to_angle().to_degrees(), -90.0);
    }]
    #[doc(alias = "FromToRotation")]
    pub fn from_rotation_arc(from: Vec2, to: Vec2) -> Self {
        Self::from_angle(from.angle_to(to))
    }

    /// The angle, from -180° to 180°.
    pub fn to_angle(self) -> Angle {
        self.x_axis().to_angle()
    }

    /// The cosine of the angle.
    #[inline]
    pub const fn cos(self) -> Float {
        self.cos
    }

    /// The sine of the angle.
    #[inline]
    pub const fn sin(self) -> Float {
        self.sin
    }

    /// The opposite rotation.
    #[inline]
    #[must_use]
    pub const fn inverse(self) -> Self {
        Self::from_unit(self.cos, -self.sin)
    }

    /// The signed angle from this rotation to `other`, from -180° to 180°.
    pub fn angle_to(self, other: Self) -> Angle {
        self.x_axis().angle_to(other.x_axis())
    }

    /// The angle between two rotations, from 0° to 180°.
    pub fn angle_between(self, other: Self) -> Angle {
        self.angle_to(other).abs()
    }

    /// Rotates the short way to `end` at constant speed, and extrapolates outside 0 to 1.
    /// Opposite rotations are joined by a positive rotation.
    #[doc = example! {
        /// use kinetree::{Angle, Rot2};
        ///
        /// let [from, to] = [350.0, 30.0].map(|degrees| Rot2::from_angle(Angle::from_degrees(degrees)));
        /// assert!((from.slerp(to, 0.5).to_angle().to_degrees() - 10.0).abs() < 1e-4);
    }]
    #[doc(alias = "LerpAngle")]
    #[must_use]
    pub fn slerp(self, end: Self, t: Float) -> Self {
        let gap = self.angle_to(end);
        if t == 0.0 || gap == Angle::ZERO {
            self
        } else if t == 1.0 {
            end
        } else {
            self * Self::from_angle(gap.times(wide(t)))
        }
    }

    /// Rotates towards `target` by at most `max_angle`, and stops exactly on it.
    /// A negative angle counts as zero.
    #[doc(alias = "MoveTowardsAngle")]
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: Angle) -> Self {
        let gap = self.angle_to(target);
        let step = gap.limited(max_angle);
        if step == gap { target } else { self * Self::from_angle(step) }
    }

    /// False only for a rotation made from input that was not finite.
    #[inline]
    pub const fn is_finite(self) -> bool {
        self.x_axis().is_finite()
    }

    /// Whether the cosine or the sine is NaN.
    #[inline]
    pub const fn is_nan(self) -> bool {
        self.x_axis().is_nan()
    }

    /// Whether the cosines and the sines each differ by at most `max_abs_diff`.
    pub fn abs_diff_eq(self, other: Self, max_abs_diff: Float) -> bool {
        self.x_axis().abs_diff_eq(other.x_axis(), max_abs_diff)
    }

    #[inline]
    pub(crate) const fn x_axis(self) -> Vec2 {
        Vec2::new(self.cos, self.sin)
    }
}

operator!(Mul mul, |r: Rot2, v: Vec2| -> Vec2 { Vec2::new(r.cos * v.x - r.sin * v.y, r.sin * v.x + r.cos * v.y) });
operator!(Mul mul MulAssign mul_assign, |a: Rot2, b: Rot2| {
    let axis = a * b.x_axis();
    // One Newton step towards unit length; it leaves an exact unit vector alone.
    let axis = axis * (1.5 - 0.5 * axis.length_squared());
    Rot2::from_unit(axis.x, axis.y)
});
group!(Rot2);
conversion!(|angle: Angle| -> Rot2 { Rot2::from_angle(angle) });

/// The angle, as in `45°`.
impl fmt::Display for Rot2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.to_angle().to_degrees_f64() as Float).fmt(f)?;
        f.write_str("°")
    }
}
