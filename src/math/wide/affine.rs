use core::ops::Mul;

use super::{Real, WideVec};

/// False if changing each entry by two roundings could make the determinant zero, or if it is only
/// the noise of its `terms`. Neither depends on the scale of any row or column.
pub(crate) fn is_regular<W: Real>(determinant: W, sensitivity: W, terms: W) -> bool {
    let noise = 16.0 * W::threshold(f64::EPSILON, f64::EPSILON * f64::EPSILON);
    determinant.abs() > sensitivity * (2.0 * W::ROUNDING) + terms * noise
}

/// A 2D affine is one that leaves z alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WideAffine<W = f64> {
    pub(crate) axes: [WideVec<W>; 3],
    pub(crate) translation: WideVec<W>,
}

impl<W: Real> WideAffine<W> {
    pub(crate) const IDENTITY: Self = Self { axes: WideVec::AXES, translation: WideVec::ZERO };

    pub(crate) fn transform_vector(&self, vector: WideVec<W>) -> WideVec<W> {
        self.axes[0] * vector.0[0] + self.axes[1] * vector.0[1] + self.axes[2] * vector.0[2]
    }

    pub(crate) fn transform_point(&self, point: WideVec<W>) -> WideVec<W> {
        self.transform_vector(point) + self.translation
    }

    /// The rows of the inverse, times the determinant.
    fn cofactors(&self) -> [WideVec<W>; 3] {
        let [x, y, z] = self.axes;
        [y.minors(z), z.minors(x), x.minors(y)]
    }

    pub(crate) fn determinant(&self) -> W {
        self.axes[0].dot(self.axes[1].minors(self.axes[2]))
    }

    /// The inverse transpose up to a positive factor, so that it also serves a flattening matrix.
    pub(crate) fn transform_normal(&self, normal: WideVec<W>) -> Option<WideVec<W>> {
        let turned = Self { axes: self.cofactors(), ..*self }.transform_vector(normal);
        let mirrors = self.inverse_rows().is_some() && self.determinant() < 0.0;
        (if mirrors { -turned } else { turned }).try_normalize()
    }

    pub(crate) fn is_invertible(&self) -> bool {
        self.inverse_rows().is_some()
    }

    fn inverse_rows(&self) -> Option<[WideVec<W>; 3]> {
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
        is_regular(determinant, sensitivity, terms)
            .then(|| cofactors.map(|row| WideVec(row.0.map(|entry| entry / determinant))))
    }

    /// `self⁻¹ * other`. The translations are subtracted first, so distance costs no precision.
    pub(crate) fn inverse_times(&self, other: &Self) -> Option<Self> {
        let rows = self.inverse_rows()?;
        let apply = |v: WideVec<W>| WideVec(rows.map(|row| row.dot(v) + 0.0));
        Some(Self {
            axes: other.axes.map(apply),
            translation: apply(other.translation - self.translation),
        })
    }
}

impl<W: Real> Mul for WideAffine<W> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            axes: other.axes.map(|axis| self.transform_vector(axis)),
            translation: self.transform_point(other.translation),
        }
    }
}
