//! Moving from one quaternion to another.

use super::*;

/// A squared length this near to one is left as it is.
const UNIT: Float = by_width!(5e-7, 1e-15);

#[inline(always)]
fn dot(a: Quad, b: Quad) -> Float {
    (a * b).sum().to_array()[0]
}

/// With φ half the arc and s = 2t - 1, the result is the midpoint's direction times cos sφ, plus half
/// the chord times sin sφ / sin φ. Both factors are hypergeometric series in sin²(φ/2), which is at
/// most 0.147, so eight terms leave 2e-9 and no angle is ever needed.
#[inline(always)]
fn interpolate(start: Quad, end: Quad, t: Float) -> Quad {
    let (half, one, s) = (Quad::splat(0.5), Quad::splat(1.0), Quad::splat(2.0 * t - 1.0));
    let (middle, half_chord) = ((start + end) * half, (end - start) * half);
    let cosine = Quad::splat(float::sqrt(1.0 - dot(half_chord, half_chord)));
    // Term k + 1 over term k. The lanes are the two series at k, then the two at k + 4.
    let ratio = |k: Float| {
        let roots = Quad::from_array([k, k + 1.0, k + 4.0, k + 5.0]);
        let divisors = Quad::from_array([k + 0.5, k + 1.5, k + 4.5, k + 5.5])
            * Quad::from_array([k + 1.0, k + 1.0, k + 5.0, k + 5.0]);
        (roots * roots - s * s) * (half / divisors) * (one - cosine)
    };
    let (first, third) = (ratio(0.0), ratio(2.0));
    let (second, fourth) = (first * ratio(1.0), third * ratio(3.0));
    let sums = (first + second) + second * (third + fourth);
    let series = one + (sums + second * fourth * sums.permute::<{ pick(2, 3, 2, 3) }>());
    middle / cosine * series.permute::<XXXX>() + half_chord * s * series.permute::<YYYY>()
}

/// Slerp for any `t`, by way of the angle.
fn extrapolate(start: Quad, end: Quad, t: Float) -> Quat {
    // Taken from the difference, the part across `start` stays accurate for the smallest rotations.
    let step = end - start;
    let across = step - start * (start * step).sum();
    let square = dot(across, across);
    let result = if t == 0.0 {
        start
    } else if t == 1.0 {
        end
    } else if square < Float::MIN_POSITIVE {
        start + across * Quad::splat(t)
    } else {
        let sine = float::sqrt(square);
        let arc = Angle::from_radians_f64(float::atan(sine / dot(start, end).abs()).into());
        let (sin, cos) = sin_cos(arc.times(wide(t)));
        start * Quad::splat(cos) + across * Quad::splat(sin / sine)
    };
    let result = Quat::from_array(result.to_array());
    // Far extrapolation magnifies the rounding that keeps `across` from a true right angle.
    if t.abs() > 1e3 { result.unit() } else { result }
}

impl Quat {
    /// Leaves a quaternion that is unit to within rounding exactly as it is.
    #[inline]
    pub(crate) fn unit(self) -> Self {
        let is_unit = (dot(self.lanes(), self.lanes()) - 1.0).abs() < UNIT;
        if is_unit { self } else { self.normalize_or_identity() }
    }

    /// Both at unit length, with the sign of `end` chosen for the short way round.
    #[inline]
    fn unit_pair(self, end: Self) -> (Quad, Quad) {
        let (mut a, mut b) = (self.lanes(), end.lanes());
        // Three dot products at once: a·a, b·b, and a·b twice.
        let dots = |a: Quad, b: Quad| {
            let [x, y, z, w] = Quad::transpose([a * a, b * b, a * b, a * b]);
            (x + y) + (z + w)
        };
        let mut products = dots(a, b);
        let excess = (products - Quad::splat(1.0)).abs();
        if !excess.all_below(Quad::from_array([UNIT, UNIT, 3.0, 3.0])) {
            (a, b) = (self.unit().lanes(), end.unit().lanes());
            products = dots(a, b);
        }
        // Adding zero turns -0 into +0, so that only a dot product below zero flips.
        let sign = (products.permute::<ZZZZ>() + Quad::splat(0.0)).and(Quad::splat(-0.0));
        (a, b.xor(sign))
    }

    /// Rotates the short way to `end` at constant speed, and extrapolates outside 0 to 1.
    /// The result has unit length, and is on `self`'s side: at 1 it may be `-end`.
    #[doc = example! {
        /// use kinetree::{Angle, Quat};
        ///
        /// let end = Quat::from_rotation_y(Angle::from_degrees(80.0));
        /// let quarter = Quat::IDENTITY.slerp(end, 0.25);
        /// assert!(quarter.abs_diff_eq(Quat::from_rotation_y(Angle::from_degrees(20.0)), 1e-6));
    }]
    #[inline]
    #[doc(alias = "SlerpUnclamped")]
    #[must_use]
    pub fn slerp(self, end: Self, t: Float) -> Self {
        let (start, end) = self.unit_pair(end);
        // The series is only as accurate as f32.
        if by_width!(t > 0.0 && t < 1.0, false) {
            Self::from_array(interpolate(start, end, t).to_array())
        } else {
            extrapolate(start, end, t)
        }
    }

    /// Normalised linear interpolation, the short way: the course of [`slerp`](Self::slerp) at a
    /// slightly uneven speed, for less work.
    #[inline]
    #[must_use]
    #[doc(alias = "nlerp")]
    pub fn lerp(self, end: Self, t: Float) -> Self {
        let (start, end) = self.unit_pair(end);
        // Beyond this the direction no longer changes, and the mix could overflow.
        let reach: Float = by_width!(1e30, 1e300);
        let t = t.clamp(-reach, reach);
        Self::from_vec4(
            Vec4::from_array(start.to_array()).lerp(Vec4::from_array(end.to_array()), t),
        )
        .unit()
    }

    /// The angle between two rotations, from 0° to 180°, accurate near both ends.
    #[doc(alias = "angleTo", alias = "angleShortestPath")]
    pub fn angle_between(self, other: Self) -> Angle {
        let (a, b) = (self.unit(), other.unit());
        let (a_axis, b_axis) = (a.xyz().widen(), b.xyz().widen());
        let across = b_axis * wide(a.w) - a_axis * wide(b.w) - a_axis.cross(b_axis);
        Angle::atan2_wide(across.length(), Vec4::from(a).wide_dot(b.into()).abs()) * 2.0
    }

    /// Rotates towards `target` by at most `max_angle`, and stops exactly on it.
    /// A negative angle counts as zero.
    #[doc = example! {
        /// use kinetree::{Angle, Quat};
        ///
        /// let (target, step) = (Quat::from_rotation_y(Angle::QUARTER_TURN), Angle::from_degrees(60.0));
        /// let once = Quat::IDENTITY.rotate_towards(target, step);
        /// assert!(once.abs_diff_eq(Quat::from_rotation_y(step), 1e-6));
        /// assert_eq!(once.rotate_towards(target, step), target);
    }]
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: Angle) -> Self {
        let (gap, limit) = (self.angle_between(target), max_angle.max(Angle::ZERO));
        if gap <= limit {
            return target.unit();
        }
        self.slerp(target, (limit.to_degrees_f64() / gap.to_degrees_f64()) as Float)
    }
}
