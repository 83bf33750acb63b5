use core::ops::{Add, Mul, Neg, Sub};

use super::Real;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WideVec<W = f64>(pub [W; 3]);

impl<W: Real> WideVec<W> {
    pub const ZERO: Self = Self([W::ZERO; 3]);
    pub const AXES: [Self; 3] = [
        Self([W::ONE, W::ZERO, W::ZERO]),
        Self([W::ZERO, W::ONE, W::ZERO]),
        Self([W::ZERO, W::ZERO, W::ONE]),
    ];

    #[inline]
    pub fn dot(self, other: Self) -> W {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    /// The cross product of two vectors of the values served, accurate even if they are nearly parallel.
    #[inline]
    pub fn minors(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([
            W::minor([ay, bz], [az, by]),
            W::minor([az, bx], [ax, bz]),
            W::minor([ax, by], [ay, bx]),
        ])
    }

    pub fn is_finite(self) -> bool {
        self.0.iter().all(|component| component.is_finite())
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.map(W::abs))
    }

    #[inline]
    pub fn length(self) -> W {
        W::sqrt(self.dot(self))
    }

    #[inline]
    pub fn try_normalize(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0 && length.is_finite()).then(|| Self(self.0.map(|c| c / length)))
    }

    /// The direction of the part at right angles to `unit`. `None` if the two are parallel to
    /// within rounding.
    pub fn direction_across(self, unit: Self) -> Option<Self> {
        let mut across = self - unit * self.dot(unit);
        if W::SERVES_F64 {
            // With no digits to spare, what the first pass leaves along `unit` would show.
            across = across - unit * across.dot(unit);
        }
        across
            .try_normalize()
            .filter(|_| across.dot(across) > self.dot(self) * (W::ROUNDING * W::ROUNDING))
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

impl<W: Real> Add for WideVec<W> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl<W: Real> Sub for WideVec<W> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl<W: Real> Mul<W> for WideVec<W> {
    type Output = Self;

    #[inline]
    fn mul(self, factor: W) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

impl<W: Real> Neg for WideVec<W> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self * -W::ONE
    }
}
