//! Euler angles.

use super::*;

impl Quat {
    /// The rotation of three Euler angles in the given order.
    #[doc = example! {
        /// use kinetree::{Angle, EulerRot, Quat, Vec3};
        ///
        /// // Roll, pitch and yaw about fixed x, y and z, as in ROS.
        /// let [roll, pitch, yaw] = [90.0, 0.0, 90.0].map(Angle::from_degrees);
        /// let rotation = Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll);
        /// assert!((rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
        /// assert!((rotation * Vec3::Y).abs_diff_eq(Vec3::Z, 1e-6));
    }]
    #[doc(alias("setRPY", "setFromEuler", "yaw_pitch_roll"))]
    pub fn from_euler(order: EulerRot, a: Angle, b: Angle, c: Angle) -> Self {
        let [i, j, k] = order.axes().map(|axis| Vec3::AXES[axis]);
        Self::from_axis_angle(i, a) * Self::from_axis_angle(j, b) * Self::from_axis_angle(k, c)
    }

    /// The three Euler angles that give this rotation.
    ///
    /// The first and last are within ±180°. The middle one is within ±90°, or from 0° to 180° when
    /// the order repeats an axis. At its ends (gimbal lock) the last is zero and the first takes
    /// all of their rotation.
    #[doc = example! {
        /// use kinetree::{Angle, EulerRot, Quat};
        ///
        /// let rotation = Quat::from_rotation_z(Angle::from_degrees(30.0));
        /// let (yaw, _pitch, _roll) = rotation.to_euler(EulerRot::ZYX);
        /// assert!((yaw.to_degrees() - 30.0).abs() < 1e-4);
    }]
    #[doc(alias("eulerAngles", "getRPY", "getYaw"))]
    pub fn to_euler(self, order: EulerRot) -> (Angle, Angle, Angle) {
        let [i, j, last] = order.axes();
        let repeats = last == i;
        let parity: Float = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let q =
            if self.to_array() == [0.0; 4] { Self::IDENTITY } else { self }.to_array().map(wide);
        let (w, qi, qj, qk) = (q[3], q[i], q[j], q[3 - i - j] * wide(parity));
        // Two plane vectors: their directions are half the sum and half the difference of the outer
        // angles, and their lengths give the middle one. Nothing here loses precision near the lock.
        let (sum, difference) =
            if repeats { ([w, qi], [qj, qk]) } else { ([w - qj, qi - qk], [w + qj, qi + qk]) };
        let [sum_length, difference_length] =
            [sum, difference].map(|[x, y]| Real::sqrt(x * x + y * y));
        let [half_sum, half_difference] = [sum, difference].map(|[x, y]| Angle::atan2_wide(y, x));
        let middle = Angle::atan2_wide(difference_length, sum_length) * 2.0;
        let lock = Wide::from(by_width!(Wide::ROUNDING, Wide::ROUNDING / 2.0));
        let (first, middle, third) = if difference_length <= lock * sum_length {
            (half_sum * 2.0, by_width!(middle, Angle::ZERO), Angle::ZERO)
        } else if sum_length <= lock * difference_length {
            (half_difference * 2.0, by_width!(middle, Angle::HALF_TURN), Angle::ZERO)
        } else {
            (half_sum + half_difference, middle, half_sum - half_difference)
        };
        if repeats {
            (first.wrapped(), middle, third.wrapped())
        } else {
            (first.wrapped(), middle - Angle::QUARTER_TURN, third.times(wide(-parity)).wrapped())
        }
    }
}

impl Mat3 {
    /// The rotation of three Euler angles in the given order, exact when all are multiples of 90°.
    pub fn from_euler(order: EulerRot, a: Angle, b: Angle, c: Angle) -> Self {
        let [i, j, k] = order.axes().map(|axis| Vec3::AXES[axis]);
        Self::from_axis_angle(i, a) * Self::from_axis_angle(j, b) * Self::from_axis_angle(k, c)
    }

    /// The [Euler angles](Quat::to_euler) of the [matrix's rotation](Quat::from_mat3).
    pub fn to_euler(&self, order: EulerRot) -> (Angle, Angle, Angle) {
        Quat::from_mat3(self).to_euler(order)
    }
}

impl Mat4 {
    /// The rotation of three Euler angles in the given order, exact when all are multiples of 90°.
    pub fn from_euler(order: EulerRot, a: Angle, b: Angle, c: Angle) -> Self {
        Self::from_mat3(Mat3::from_euler(order, a, b, c))
    }

    /// The [Euler angles](Quat::to_euler) of the [matrix's rotation](Quat::from_mat4).
    pub fn to_euler(&self, order: EulerRot) -> (Angle, Angle, Angle) {
        Quat::from_mat4(self).to_euler(order)
    }
}
