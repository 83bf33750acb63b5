//! Rigid placements whose rotations are known to be unit, and so need no division or check.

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
        let DQuat { x, y, z, w } = self.rotation;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        DMat3::from_cols(
            DVec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            DVec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            DVec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        )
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
