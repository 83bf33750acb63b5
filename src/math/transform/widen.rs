//! Between the value types and the wide ones.

use super::*;

impl WideVec {
    #[inline]
    pub(crate) fn narrow(self) -> Vec3 {
        Vec3::new(narrow(self.0[0]), narrow(self.0[1]), narrow(self.0[2]))
    }
}

impl WideAffine {
    pub(crate) fn from_mat3(matrix: &Mat3) -> Self {
        Self { axes: matrix.cols().map(|axis| axis.widen()), translation: WideVec::ZERO }
    }

    pub(crate) fn from_affine(affine: &Affine3) -> Self {
        Self { translation: affine.translation().widen(), ..Self::from_mat3(&affine.matrix3()) }
    }

    /// Its axes are at right angles to wide precision, so no false shear builds up along a chain.
    pub(crate) fn from_transform3(transform: &Transform3) -> Self {
        let scale = transform.scale.widen().0;
        Self {
            axes: core::array::from_fn(|i| {
                transform.rotation.rotate_wide(WideVec::AXES[i]) * scale[i]
            }),
            translation: transform.translation.widen(),
        }
    }

    pub(crate) fn from_transform2(transform: &Transform2) -> Self {
        let x_axis = transform.rotation.x_axis().extend(0.0).widen();
        let x_axis = x_axis * x_axis.length().recip();
        let z_axis = WideVec::AXES[2];
        Self {
            axes: [
                x_axis * transform.scale.x.into(),
                z_axis.cross(x_axis) * transform.scale.y.into(),
                z_axis,
            ],
            translation: transform.translation.extend(0.0).widen(),
        }
    }

    pub(crate) fn narrow(&self) -> Affine3 {
        let [x, y, z] = self.axes.map(WideVec::narrow);
        Affine3::from_cols(x, y, z, self.translation.narrow())
    }

    /// `None` if it is singular or does not fit.
    pub(crate) fn narrow_inverse(&self) -> Option<Affine3> {
        Some(self.inverse_times(&Self::IDENTITY)?.narrow()).filter(Affine3::is_finite)
    }
}
