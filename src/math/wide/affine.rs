//! A private f64 affine, for inverses and for chains that are rounded only once.

use crate::math::{Affine3, Mat3, Transform2, Transform3, WideVec};

/// A matrix is singular when changing each entry by this share could make its determinant zero.
/// The test does not depend on the scale of any row or column.
pub(crate) const SINGULAR: f64 = 2.0 * f32::EPSILON as f64;

/// A determinant below this share of its terms' total size is f64 rounding noise.
pub(crate) const NOISE: f64 = 16.0 * f64::EPSILON;

/// A 2D affine is one that leaves z alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WideAffine {
    pub(crate) axes: [WideVec; 3],
    pub(crate) translation: WideVec,
}

impl WideAffine {
    pub(crate) const IDENTITY: Self = Self { axes: WideVec::AXES, translation: WideVec::ZERO };

    pub(crate) fn from_mat3(matrix: &Mat3) -> Self {
        Self { axes: matrix.cols().map(|axis| axis.widen()), translation: WideVec::ZERO }
    }

    pub(crate) fn from_affine(affine: &Affine3) -> Self {
        Self { translation: affine.translation().widen(), ..Self::from_mat3(&affine.matrix3()) }
    }

    /// Its axes are at right angles to f64 precision, so no false shear builds up along a chain.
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
        let x_axis = x_axis * (1.0 / x_axis.length());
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

    pub(crate) fn transform_vector(&self, vector: WideVec) -> WideVec {
        self.axes[0] * vector.0[0] + self.axes[1] * vector.0[1] + self.axes[2] * vector.0[2]
    }

    pub(crate) fn transform_point(&self, point: WideVec) -> WideVec {
        self.transform_vector(point) + self.translation
    }

    /// The rows of the inverse, times the determinant.
    fn cofactors(&self) -> [WideVec; 3] {
        let [x, y, z] = self.axes;
        [y.cross(z), z.cross(x), x.cross(y)]
    }

    pub(crate) fn determinant(&self) -> f64 {
        self.axes[0].dot(self.axes[1].cross(self.axes[2]))
    }

    /// The inverse transpose up to a positive factor, so that it also serves a flattening matrix.
    pub(crate) fn transform_normal(&self, normal: WideVec) -> Option<WideVec> {
        let turned = Self { axes: self.cofactors(), ..*self }.transform_vector(normal);
        let mirrors = self.inverse_rows().is_some() && self.determinant() < 0.0;
        (if mirrors { -turned } else { turned }).try_normalize()
    }

    pub(crate) fn is_invertible(&self) -> bool {
        self.inverse_rows().is_some()
    }

    fn inverse_rows(&self) -> Option<[WideVec; 3]> {
        let cofactors = self.cofactors();
        let determinant = self.axes[0].dot(cofactors[0]);
        let [x, y, z] = self.axes.map(WideVec::abs);
        let sensitivity =
            x.dot(cofactors[0].abs()) + y.dot(cofactors[1].abs()) + z.dot(cofactors[2].abs());
        let (y, z) = (y.0, z.0);
        let terms = x.dot(WideVec([
            y[1] * z[2] + y[2] * z[1],
            y[2] * z[0] + y[0] * z[2],
            y[0] * z[1] + y[1] * z[0],
        ]));
        (determinant.abs() > SINGULAR * sensitivity + NOISE * terms)
            .then(|| cofactors.map(|row| WideVec(row.0.map(|entry| entry / determinant))))
    }

    /// `self⁻¹ * other`. The translations are subtracted first, so distance costs no precision.
    pub(crate) fn inverse_times(&self, other: &Self) -> Option<Self> {
        let rows = self.inverse_rows()?;
        let apply = |v: WideVec| WideVec(rows.map(|row| row.dot(v) + 0.0));
        Some(Self {
            axes: other.axes.map(apply),
            translation: apply(other.translation - self.translation),
        })
    }

    /// `None` if it is singular or does not fit in f32.
    pub(crate) fn narrow_inverse(&self) -> Option<Affine3> {
        Some(self.inverse_times(&Self::IDENTITY)?.narrow()).filter(Affine3::is_finite)
    }
}

operator!(Mul mul, |a: WideAffine, b: WideAffine| -> WideAffine {
    WideAffine { axes: b.axes.map(|axis| a.transform_vector(axis)), translation: a.transform_point(b.translation) }
});
