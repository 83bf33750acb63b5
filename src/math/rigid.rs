//! Rigid placements whose rotations are known to be unit, and so need no division or check.

use super::in_f64::kernels::linear_rows;
use super::{DAffine3, DMat3, DQuat, DTransform3, DVec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rigid {
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Rigid {
    pub const IDENTITY: Self = Self { rotation: DQuat::IDENTITY, translation: DVec3::ZERO };

    /// Leaves out the scale.
    #[inline]
    pub fn of(transform: &DTransform3) -> Self {
        Self { rotation: transform.rotation, translation: transform.translation }
    }

    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            rotation: self.rotation * next.rotation,
            translation: self.translation + self.rotate(next.translation),
        }
    }

    #[inline]
    pub fn rotate(&self, vector: DVec3) -> DVec3 {
        let (axis, w) = (self.rotation.xyz(), self.rotation.w);
        let across = cross(axis + axis, vector);
        vector + across * w + cross(axis, across)
    }

    pub fn inverse(self) -> Self {
        let turn = Self { rotation: self.rotation.conjugate(), ..self };
        Self { translation: -turn.rotate(self.translation), ..turn }
    }

    #[inline(always)]
    pub fn matrix(&self) -> DMat3 {
        DMat3::from_cols_array_2d(&linear_rows(self.rotation.to_array(), 2.0, [1.0; 3])).transpose()
    }

    pub const fn to_transform(self) -> DTransform3 {
        DTransform3 { translation: self.translation, rotation: self.rotation, scale: DVec3::ONE }
    }

    pub fn to_affine(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.translation)
    }
}

#[inline]
pub(crate) fn cross(a: DVec3, b: DVec3) -> DVec3 {
    DVec3::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

#[inline(always)]
pub(crate) fn dot(a: DVec3, b: DVec3) -> f64 {
    a.x * b.x + a.y * b.y + a.z * b.z
}
