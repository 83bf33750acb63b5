//! A private f64 vector. Products of up to eight f32 values can neither overflow nor underflow in
//! it, so the rarer operations use it instead of thresholds.

use crate::float;
use crate::math::{Angle, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WideVec(pub [f64; 3]);

impl WideVec {
    pub const ZERO: Self = Self([0.0; 3]);
    pub const AXES: [Self; 3] =
        [Self([1.0, 0.0, 0.0]), Self([0.0, 1.0, 0.0]), Self([0.0, 0.0, 1.0])];

    #[inline]
    pub fn narrow(self) -> Vec3 {
        Vec3::new(self.0[0] as f32, self.0[1] as f32, self.0[2] as f32)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.map(f64::abs))
    }

    #[inline]
    pub fn length(self) -> f64 {
        float::sqrt_f64(self.dot(self))
    }

    #[inline]
    pub fn try_normalize(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0 && length.is_finite()).then(|| Self(self.0.map(|c| c / length)))
    }

    pub fn angle_between(self, other: Self) -> Angle {
        Angle::atan2_f64(self.cross(other).length(), self.dot(other))
    }

    /// The direction of the part at right angles to `unit`. `None` if the two are parallel to
    /// within f32 rounding.
    pub fn direction_across(self, unit: Self) -> Option<Self> {
        let across = self - unit * self.dot(unit);
        let floor = f64::from(f32::EPSILON);
        across.try_normalize().filter(|_| across.dot(across) > floor * floor * self.dot(self))
    }

    /// A unit vector at right angles: the axis least along this vector, straightened.
    pub fn any_orthonormal(self) -> Self {
        let [x, y, z] = self.abs().0;
        let least = if x <= y && x <= z {
            0
        } else if y <= z {
            1
        } else {
            2
        };
        self.try_normalize()
            .and_then(|unit| Self::AXES[least].direction_across(unit))
            .unwrap_or(Self::AXES[0])
    }
}

operator!(Add add, |a: WideVec, b: WideVec| -> WideVec { WideVec([a.0[0] + b.0[0], a.0[1] + b.0[1], a.0[2] + b.0[2]]) });
operator!(Sub sub, |a: WideVec, b: WideVec| -> WideVec { WideVec([a.0[0] - b.0[0], a.0[1] - b.0[1], a.0[2] - b.0[2]]) });
operator!(Mul mul, |a: WideVec, b: f64| -> WideVec { WideVec([a.0[0] * b, a.0[1] * b, a.0[2] * b]) });
negation!(|a: WideVec| a * -1.0);
