use core::fmt;

use super::*;

value_type! {
    /// A rotation in 3D, as a quaternion.
    ///
    /// It is Hamilton's, stored xyzw, and `a * b` applies `b` first.
    ///
    /// Its length need not be one. Wherever it acts as a rotation, it acts as its normalised value,
    /// so it never scales or shears. The zero quaternion acts as the identity. The operators between
    /// quaternions are plain algebra: a product's length is the product of the lengths.
    ///
    /// ```
    /// use kinetree::{Angle, Quat, Vec3};
    ///
    /// let yaw = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(90.0));
    /// assert!((yaw * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    ///
    /// let halfway = Quat::IDENTITY.slerp(yaw, 0.5);
    /// assert!((halfway.angle_between(yaw).to_degrees() - 45.0).abs() < 1e-4);
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Quaternion")]
    pub struct Quat | DQuat {
        /// The axis's x, times the sine of half the angle.
        pub x: Float,
        /// The axis's y, times the sine of half the angle.
        pub y: Float,
        /// The axis's z, times the sine of half the angle.
        pub z: Float,
        /// The cosine of half the angle.
        pub w: Float,
    }
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::from_xyzw(0.0, 0.0, 0.0, 1.0);

    /// A quaternion from its components, as they are.
    #[inline]
    pub const fn from_xyzw(x: Float, y: Float, z: Float, w: Float) -> Self {
        Self { x, y, z, w }
    }

    /// A quaternion from `[x, y, z, w]`.
    #[inline]
    pub const fn from_array(xyzw: [Float; 4]) -> Self {
        Self::from_vec4(Vec4::from_array(xyzw))
    }

    /// A quaternion with the components of a vector.
    #[inline]
    pub const fn from_vec4(v: Vec4) -> Self {
        Self::from_xyzw(v.x, v.y, v.z, v.w)
    }

    /// `[x, y, z, w]`.
    #[inline]
    pub const fn to_array(self) -> [Float; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// The vector part.
    #[inline]
    pub const fn xyz(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    /// A rotation about `axis`, which may have any length. The identity if the axis is zero.
    #[doc = example! {
        /// use kinetree::{Angle, Quat, Vec3};
        ///
        /// let rotation = Quat::from_axis_angle(Vec3::ONE, Angle::from_degrees(120.0));
        /// assert!((rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    }]
    #[inline]
    #[doc(alias = "AngleAxis", alias = "setFromAxisAngle")]
    pub fn from_axis_angle(axis: Vec3, angle: Angle) -> Self {
        if axis == Vec3::ZERO {
            Self::IDENTITY
        } else {
            Self::from_unit_axis(axis.normalize_or(axis), angle)
        }
    }

    #[inline]
    fn from_unit_axis(axis: Vec3, angle: Angle) -> Self {
        let (sin, cos) = sin_cos(angle * 0.5);
        Self::from_vec4((axis * sin + 0.0).extend(cos))
    }

    /// A rotation about `vector` by its length in radians.
    pub fn from_scaled_axis(vector: Vec3) -> Self {
        Self::from_axis_angle(vector, Angle::from_radians_f64(vector.wide_length().saturated()))
    }

    /// A rotation about x, which takes y to z.
    #[inline]
    pub fn from_rotation_x(angle: Angle) -> Self {
        Self::from_unit_axis(Vec3::X, angle)
    }

    /// A rotation about y, which takes z to x.
    #[doc = example! {
        /// use kinetree::{Angle, Quat, Vec3};
        ///
        /// let yaw = Quat::from_rotation_y(Angle::QUARTER_TURN);
        /// assert!((yaw * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    }]
    #[inline]
    pub fn from_rotation_y(angle: Angle) -> Self {
        Self::from_unit_axis(Vec3::Y, angle)
    }

    /// A rotation about z, which takes x to y.
    #[inline]
    pub fn from_rotation_z(angle: Angle) -> Self {
        Self::from_unit_axis(Vec3::Z, angle)
    }

    /// The unit axis, and the angle from 0° to 180°. The identity's axis is +x.
    #[doc = example! {
        /// use kinetree::{Angle, Quat, Vec3};
        ///
        /// let (axis, angle) = Quat::from_rotation_z(Angle::from_degrees(-30.0)).to_axis_angle();
        /// assert_eq!(axis, Vec3::NEG_Z);
        /// assert!((angle.to_degrees() - 30.0).abs() < 1e-4);
    }]
    #[doc(alias("ToAngleAxis", "getAxis", "getAngle"))]
    pub fn to_axis_angle(self) -> (Vec3, Angle) {
        let vector = if self.w < 0.0 { -self.xyz() } else { self.xyz() };
        let half = Angle::atan2_wide(vector.wide_length(), self.w.abs().into());
        (vector.normalize_or(Vec3::X), half * 2.0)
    }

    /// The axis times the angle in radians, of length at most π.
    pub fn to_scaled_axis(self) -> Vec3 {
        let (axis, angle) = self.to_axis_angle();
        axis * angle.to_radians_f64() as Float
    }

    /// Splits this rotation into `(swing, twist)` with `self = swing * twist`: the twist is about
    /// `axis`, and the swing about an axis at right angles to it. The twist is the identity if the
    /// axis is zero or is rotated exactly backwards.
    pub fn to_swing_twist(self, axis: Vec3) -> (Self, Self) {
        let unit = self.normalize_or_identity();
        let twist =
            Self::from_vec4(unit.xyz().project_onto(axis).extend(unit.w)).normalize_or_identity();
        (unit * twist.conjugate(), twist)
    }

    /// The signed angle of the [twist](Self::to_swing_twist) about `axis`, from -180° to 180°: the
    /// angle of a hinge or a servo. It is 0° if the axis is zero or is rotated exactly backwards.
    #[doc = example! {
        /// use kinetree::{Angle, Quat, Vec3};
        ///
        /// let pan = Quat::from_rotation_y(Angle::from_degrees(-120.0));
        /// assert!((pan.twist_angle(Vec3::Y).to_degrees() + 120.0).abs() < 1e-4);
    }]
    #[doc(alias = "hinge_angle", alias = "joint_angle")]
    pub fn twist_angle(self, axis: Vec3) -> Angle {
        let axis = axis.widen();
        let (sine, cosine) = (self.xyz().widen().dot(axis), wide(self.w) * axis.length());
        // Of `q` and `-q`, the one with a positive cosine goes the short way.
        Angle::atan2_wide(if cosine < 0.0 { -sine } else { sine }, cosine.abs()) * 2.0
    }

    /// The quaternion with its vector part negated.
    #[inline]
    #[must_use]
    pub const fn conjugate(self) -> Self {
        Self::from_xyzw(-self.x, -self.y, -self.z, self.w)
    }

    /// The opposite rotation, at the same length.
    #[doc = example! {
        /// use kinetree::{Angle, Quat, Vec3};
        ///
        /// let roll = Quat::from_rotation_z(Angle::QUARTER_TURN);
        /// assert!((roll.inverse() * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }]
    #[inline]
    #[doc(alias = "invert")]
    #[must_use]
    pub const fn inverse(self) -> Self {
        self.conjugate()
    }

    /// The dot product of the components.
    #[inline]
    pub fn dot(self, other: Self) -> Float {
        Vec4::from(self).dot(other.into())
    }

    /// The length of the components.
    #[inline]
    pub fn length(self) -> Float {
        Vec4::from(self).length()
    }

    /// The square of the length.
    #[inline]
    pub fn length_squared(self) -> Float {
        Vec4::from(self).length_squared()
    }

    /// The same rotation at unit length. `None` if it is zero or not finite.
    #[inline]
    #[doc(alias = "normalize")]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        Vec4::from(self).try_normalize().map(Self::from_vec4)
    }

    /// The same rotation at unit length, or the identity for zero. A value that is not finite is
    /// returned as it is, so that the fault stays visible.
    #[inline]
    #[doc(alias = "normalized")]
    #[must_use]
    pub fn normalize_or_identity(self) -> Self {
        self.try_normalize().unwrap_or_else(|| if self.is_finite() { Self::IDENTITY } else { self })
    }

    /// Whether the length is within 1e-4 of one.
    #[inline]
    pub fn is_normalized(self) -> bool {
        Vec4::from(self).is_normalized()
    }

    /// Whether no component is infinite or NaN.
    #[inline]
    pub const fn is_finite(self) -> bool {
        Vec4::from_array(self.to_array()).is_finite()
    }

    /// Whether any component is NaN.
    #[inline]
    pub const fn is_nan(self) -> bool {
        Vec4::from_array(self.to_array()).is_nan()
    }

    /// Whether every pair of components differs by at most `max_abs_diff`. `q` and `-q` are the
    /// same rotation but differ here; [`angle_between`](Self::angle_between) compares rotations.
    pub fn abs_diff_eq(self, other: Self, max_abs_diff: Float) -> bool {
        Vec4::from(self).abs_diff_eq(other.into(), max_abs_diff)
    }

    /// The rotation whose matrix has these orthonormal columns. Its w is never negative.
    pub(crate) fn from_frame([Components(x), Components(y), Components(z)]: [WideVec; 3]) -> Self {
        // Row i is the quaternion times four of its component i; the longest is the most accurate.
        let rows = [
            [Wide::ONE + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
            [x[1] + y[0], Wide::ONE - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
            [z[0] + x[2], y[2] + z[1], Wide::ONE - x[0] - y[1] + z[2], x[1] - y[0]],
            [y[2] - z[1], z[0] - x[2], x[1] - y[0], Wide::ONE + x[0] + y[1] + z[2]],
        ];
        let best = (0..3).fold(3, |best, i| if rows[i][i] > rows[best][best] { i } else { best });
        let [x, y, z, w] = rows[best];
        let vector = Components([x, y, z]);
        if w < 0.0 { Self::from_wide(-vector, -w) } else { Self::from_wide(vector, w) }
    }

    /// Normalises a non-zero quaternion.
    pub(crate) fn from_wide(vector: WideVec, w: Wide) -> Self {
        let scale = Real::sqrt(vector.dot(vector) + w * w).recip();
        Self::from_vec4((vector * scale).narrow().extend(narrow(w * scale)) + 0.0)
    }

    pub(crate) fn rotate_wide(self, v: WideVec) -> WideVec {
        let (axis, w) = (self.xyz().widen(), wide(self.w));
        let square = axis.dot(axis) + w * w;
        if square == 0.0 {
            return v;
        }
        let across = axis.cross(v) * (wide(2.0) / square);
        v + across * w + axis.cross(across)
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> Quad {
        Quad::from_array(self.to_array())
    }
}

/// The rotated vector, and the quaternion's squared length.
#[inline(always)]
fn rotate_in_lanes(axis: Quad, vector: Quad) -> (Quad, Float) {
    const YZX: i32 = pick(1, 2, 0, 3);
    const ZXY: i32 = pick(2, 0, 1, 3);
    let square = (axis * axis).sum();
    // The first cross product comes out as z, x, y, which is an order that the second needs.
    let next = axis.permute::<YZX>();
    let shifted = vector.permute::<YZX>() * axis - next * vector;
    let across = shifted.permute::<YZX>();
    let inward = next * shifted - axis.permute::<ZXY>() * shifted.permute::<ZXY>();
    let turned = vector + (across * axis.permute::<WWWW>() + inward) * (Quad::splat(2.0) / square);
    (turned, square.to_array()[0])
}

/// `Quat * Vec3` for any numbers. They come one by one, so that the caller keeps nothing in memory for it.
#[cold]
#[inline(never)]
fn rotate_any(x: Float, y: Float, z: Float, w: Float, vx: Float, vy: Float, vz: Float) -> Vec3 {
    let q = Quat::from_xyzw(x, y, z, w);
    let (turned, square) = rotate_in_lanes(q.lanes(), Quad::from_array([vx, vy, vz, 0.0]));
    if is_usable_square(square) && turned.abs().all_below(Quad::splat(Float::INFINITY)) {
        Vec4::from_array(turned.to_array()).truncate()
    } else {
        q.rotate_wide(Vec3::new(vx, vy, vz).widen()).narrow()
    }
}

operator!(Mul mul MulAssign mul_assign, |a: Quat, b: Quat| {
    let (a, b) = (a.lanes(), b.lanes());
    let by_x = b.permute::<{ pick(3, 2, 1, 0) }>() * Quad::from_array([1.0, -1.0, 1.0, -1.0]);
    let by_y = b.permute::<{ pick(2, 3, 0, 1) }>() * Quad::from_array([1.0, 1.0, -1.0, -1.0]);
    let by_z = b.permute::<{ pick(1, 0, 3, 2) }>() * Quad::from_array([-1.0, 1.0, 1.0, -1.0]);
    let product = (a.permute::<WWWW>() * b + a.permute::<XXXX>() * by_x)
        + (a.permute::<YYYY>() * by_y + a.permute::<ZZZZ>() * by_z);
    Quat::from_array(product.to_array())
});
operator!(Mul mul, |q: Quat, v: Vec3| -> Vec3 {
    // Two plain loads and one shuffle, which the compiler does not find by itself.
    let front = Quad::from_array([v.x, v.y, 0.0, 0.0]).whole();
    let back = Quad::from_array([v.z, 0.0, 0.0, 0.0]).whole();
    let (axis, vector) = (q.lanes(), front.shuffle::<{ pick(0, 1, 0, 1) }>(back).whole());
    let (mut turned, square) = rotate_in_lanes(axis, vector);
    // Checking the input, and not the result, lets the check run beside the sums.
    let is_small = vector.abs().all_below(Quad::splat(by_width!(1e30, 1e300)));
    if !(crate::simd::IS_VECTOR_TARGET && is_small && is_usable_square(square)) {
        let ([x, y, z, w], [vx, vy, vz, _]) = (axis.to_array(), vector.to_array());
        let Vec3 { x, y, z } = rotate_any(x, y, z, w, vx, vy, vz);
        turned = Quad::from_array([x, y, z, z]).whole();
    }
    Vec4::from_array(turned.to_array()).truncate()
});
operator!(Add add AddAssign add_assign, |a: Quat, b: Quat| { Quat::from_vec4(Vec4::from(a) + Vec4::from(b)) });
operator!(Sub sub SubAssign sub_assign, |a: Quat, b: Quat| { Quat::from_vec4(Vec4::from(a) - Vec4::from(b)) });
operator!(Mul mul MulAssign mul_assign, |a: Quat, b: Float| { Quat::from_vec4(Vec4::from(a) * b) });
operator!(Div div DivAssign div_assign, |a: Quat, b: Float| { Quat::from_vec4(Vec4::from(a) / b) });
negation!(|q: Quat| Quat::from_vec4(-Vec4::from(q)));
group!(Quat);
conversion!(|q: Quat| -> Vec4 { Vec4::new(q.x, q.y, q.z, q.w) });
conversion!(|q: Quat| -> [Float; 4] { q.to_array() });
conversion!(|xyzw: [Float; 4]| -> Quat { Quat::from_array(xyzw) });

impl fmt::Display for Quat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Vec4::from(*self).fmt(f)
    }
}
