//! Euler angles.

use crate::float;
use crate::math::{Angle, Mat3, Mat4, Quat, Vec3};

/// The axes of three successive turns, each about the body's own axes as the earlier turns left
/// them: `XYZ` with angles `(a, b, c)` is `Rx(a) * Ry(b) * Rz(c)`. For turns about fixed axes,
/// reverse both the order and the angles.
///
/// ```
/// use kinetree::{Angle, EulerRot, Quat};
///
/// let [yaw, pitch, roll] = [40.0, -20.0, 5.0].map(Angle::from_degrees);
/// let attitude = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
/// let (_, read_back, _) = attitude.to_euler(EulerRot::YXZ);
/// assert!(read_back.abs_diff_eq(pitch, Angle::from_degrees(1e-4)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EulerRot {
    /// About x, then y, then z.
    XYZ,
    /// About x, then z, then y.
    XZY,
    /// About y, then x, then z: yaw, pitch and roll with y up.
    YXZ,
    /// About y, then z, then x.
    YZX,
    /// About z, then x, then y.
    ZXY,
    /// About z, then y, then x: yaw, pitch and roll with z up.
    ZYX,
    /// About x, then y, then x again.
    XYX,
    /// About x, then z, then x again.
    XZX,
    /// About y, then x, then y again.
    YXY,
    /// About y, then z, then y again.
    YZY,
    /// About z, then x, then z again.
    ZXZ,
    /// About z, then y, then z again.
    ZYZ,
}

impl EulerRot {
    const fn axes(self) -> [usize; 3] {
        match self {
            Self::XYZ => [0, 1, 2],
            Self::XZY => [0, 2, 1],
            Self::YXZ => [1, 0, 2],
            Self::YZX => [1, 2, 0],
            Self::ZXY => [2, 0, 1],
            Self::ZYX => [2, 1, 0],
            Self::XYX => [0, 1, 0],
            Self::XZX => [0, 2, 0],
            Self::YXY => [1, 0, 1],
            Self::YZY => [1, 2, 1],
            Self::ZXZ => [2, 0, 2],
            Self::ZYZ => [2, 1, 2],
        }
    }
}

impl Quat {
    /// Three turns in the given order.
    pub fn from_euler(order: EulerRot, a: Angle, b: Angle, c: Angle) -> Self {
        let [i, j, k] = order.axes().map(|axis| Vec3::AXES[axis]);
        Self::from_axis_angle(i, a) * Self::from_axis_angle(j, b) * Self::from_axis_angle(k, c)
    }

    /// The three turns that give this rotation.
    ///
    /// The first and last are within ±180°. The middle one is within ±90°, or from 0° to 180° when
    /// the order repeats an axis. At its ends (gimbal lock) the last is zero and the first does all
    /// the turning.
    pub fn to_euler(self, order: EulerRot) -> (Angle, Angle, Angle) {
        let [i, j, last] = order.axes();
        let repeats = last == i;
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let q = if self.to_array() == [0.0; 4] { Self::IDENTITY } else { self }
            .to_array()
            .map(f64::from);
        let (w, qi, qj, qk) = (q[3], q[i], q[j], parity * q[3 - i - j]);
        // Two plane vectors: their directions are half the sum and half the difference of the outer
        // angles, and their lengths give the middle one. Nothing here loses precision near the lock.
        let (sum, difference) =
            if repeats { ([w, qi], [qj, qk]) } else { ([w - qj, qi - qk], [w + qj, qi + qk]) };
        let [sum_length, difference_length] =
            [sum, difference].map(|[x, y]| float::sqrt_f64(x * x + y * y));
        let [half_sum, half_difference] = [sum, difference].map(|[x, y]| Angle::atan2_f64(y, x));
        let middle = Angle::atan2_f64(difference_length, sum_length) * 2.0;
        let lock = f64::from(f32::EPSILON);
        let (first, third) = if difference_length <= lock * sum_length {
            (half_sum * 2.0, Angle::ZERO)
        } else if sum_length <= lock * difference_length {
            (half_difference * 2.0, Angle::ZERO)
        } else {
            (half_sum + half_difference, half_sum - half_difference)
        };
        if repeats {
            (first.wrapped(), middle, third.wrapped())
        } else {
            (first.wrapped(), middle - Angle::QUARTER_TURN, (third * -parity as f32).wrapped())
        }
    }
}

impl Mat3 {
    /// Three turns in the given order, exact when all are multiples of 90°.
    pub fn from_euler(order: EulerRot, a: Angle, b: Angle, c: Angle) -> Self {
        let [i, j, k] = order.axes().map(|axis| Vec3::AXES[axis]);
        Self::from_axis_angle(i, a) * Self::from_axis_angle(j, b) * Self::from_axis_angle(k, c)
    }

    /// The turns of [`Quat::from_mat3`], as [`Quat::to_euler`] gives them.
    pub fn to_euler(&self, order: EulerRot) -> (Angle, Angle, Angle) {
        Quat::from_mat3(self).to_euler(order)
    }
}

impl Mat4 {
    /// Three turns in the given order, exact when all are multiples of 90°.
    pub fn from_euler(order: EulerRot, a: Angle, b: Angle, c: Angle) -> Self {
        Self::from_mat3(Mat3::from_euler(order, a, b, c))
    }

    /// The turns of [`Quat::from_mat4`], as [`Quat::to_euler`] gives them.
    pub fn to_euler(&self, order: EulerRot) -> (Angle, Angle, Angle) {
        Quat::from_mat4(self).to_euler(order)
    }
}
