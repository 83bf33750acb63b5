//! From a matrix back to scale, rotation and translation.

use super::*;
use crate::math::wide::{best_turn, nearest_frame};

/// Axes whose cosine is below this are at right angles. It allows for the rounding of long chains,
/// and of files written with six digits.
const RIGHT_ANGLE: f64 = by_width!(1e-5, 1e-12);

impl WideAffine {
    /// The `nearest` transform, if it is this affine: there is no shear, and its scale fits.
    fn exact<T>(&self, nearest: impl FnOnce() -> T, is_finite: fn(&T) -> bool) -> Option<T> {
        (!self.is_sheared(RIGHT_ANGLE)).then(nearest).filter(is_finite)
    }

    /// Gives `frame`'s first `count` axes the signs of `signs`, as far as a rotation can, and returns
    /// the scale along each. What is left of a mirror goes to the first zero scale, or else to x.
    fn orient(&self, frame: &mut [WideVec; 3], signs: Vec3, count: usize) -> Vec3 {
        let signs = signs.to_array();
        let scale = |frame: &[WideVec; 3], i: usize| frame[i].dot(self.axes[i]) + 0.0;
        let mut mirrored = false;
        for i in 0..count {
            if scale(frame, i) != 0.0 && (scale(frame, i) < 0.0) != (signs[i] < 0.0) {
                frame[i] = -frame[i];
                mirrored = !mirrored;
            }
        }
        if mirrored {
            let flat = (0..count).find(|&i| scale(frame, i) == 0.0);
            let spare = flat.or_else(|| (0..count).find(|&i| signs[i] < 0.0)).unwrap_or(0);
            frame[spare] = -frame[spare];
        }
        Components(core::array::from_fn(|i| scale(frame, i))).narrow()
    }

    /// The nearest transform, whose scale has the signs of `signs` where the mirroring allows.
    pub(crate) fn nearest_transform3(&self, signs: Vec3) -> Transform3 {
        let mut frame = nearest_frame(self.fitting_axes(RIGHT_ANGLE));
        let scale = self.orient(&mut frame, signs, 3);
        Transform3 {
            translation: self.translation.narrow(),
            rotation: Quat::from_frame(frame),
            scale,
        }
    }

    /// As [`nearest_transform3`](Self::nearest_transform3), for an affine that leaves z alone.
    pub(crate) fn nearest_transform2(&self, signs: Vec2) -> Transform2 {
        let ([x, y, z], axes) = (WideVec::AXES, self.fitting_axes(RIGHT_ANGLE));
        let (cos, sin) = best_turn([x, y], [axes[0], axes[1]]);
        let mut frame =
            [Components([cos, sin, Wide::ZERO]), Components([-sin, cos, Wide::ZERO]), z];
        let scale = self.orient(&mut frame, signs.extend(1.0), 2).truncate();
        let heading = frame[0].narrow() + 0.0;
        Transform2 {
            translation: self.translation.narrow().truncate(),
            rotation: Rot2::from_unit(heading.x, heading.y),
            scale,
        }
    }
}

impl Affine3 {
    /// The transform that gives this affine. `None` if it is sheared (two axes more than 1e-5 rad, or 1e-12 in f64,
    /// from a right angle) or not finite; see [`nearest_transform`](Self::nearest_transform).
    ///
    /// A mirror comes back as a negative x scale. A zero scale is kept, and the other axes give
    /// the rotation.
    #[doc = example! {
        /// use kinetree::{Affine3, Vec3};
        ///
        /// let world = Affine3::from_translation(Vec3::X) * Affine3::from_scale(Vec3::splat(2.0));
        /// let parts = world.to_transform().unwrap();
        /// assert_eq!((parts.translation, parts.scale), (Vec3::X, Vec3::splat(2.0)));
    }]
    #[doc(alias = "decompose")]
    pub fn to_transform(&self) -> Option<Transform3> {
        WideAffine::from_affine(self).exact(|| self.nearest_transform(), Transform3::is_finite)
    }

    /// The transform that is nearest in the sum of squared entries, dropping any shear.
    /// Mirrors and zero scales come back as from [`to_transform`](Self::to_transform).
    /// If the affine is not finite, neither is the result.
    #[doc(alias = "lossyScale", alias = "getWorldScale")]
    pub fn nearest_transform(&self) -> Transform3 {
        WideAffine::from_affine(self).nearest_transform3(Vec3::ONE)
    }

    /// The parts of [`to_transform`](Self::to_transform).
    pub fn to_scale_rotation_translation(&self) -> Option<(Vec3, Quat, Vec3)> {
        self.to_transform().map(|t| (t.scale, t.rotation, t.translation))
    }
}

impl Affine2 {
    /// The transform that gives this affine. `None` if it is sheared (its axes more than 1e-5 rad, or 1e-12 in f64,
    /// from a right angle) or not finite; see [`nearest_transform`](Self::nearest_transform).
    ///
    /// A mirror comes back as a negative x scale. A zero scale is kept, and the other axis gives
    /// the rotation.
    #[doc = example! {
        /// use kinetree::{Affine2, Vec2};
        ///
        /// let world = Affine2::from_translation(Vec2::X) * Affine2::from_scale(Vec2::splat(2.0));
        /// let parts = world.to_transform().unwrap();
        /// assert_eq!((parts.translation, parts.scale), (Vec2::X, Vec2::splat(2.0)));
    }]
    #[doc(alias = "decompose")]
    pub fn to_transform(&self) -> Option<Transform2> {
        WideAffine::from_affine(&self.extend(0.0))
            .exact(|| self.nearest_transform(), Transform2::is_finite)
    }

    /// The transform that is nearest in the sum of squared entries, dropping any shear.
    /// Mirrors and zero scales come back as from [`to_transform`](Self::to_transform).
    /// If the affine is not finite, neither is the result.
    pub fn nearest_transform(&self) -> Transform2 {
        WideAffine::from_affine(&self.extend(0.0)).nearest_transform2(Vec2::ONE)
    }

    /// The parts of [`to_transform`](Self::to_transform).
    pub fn to_scale_angle_translation(&self) -> Option<(Vec2, Angle, Vec2)> {
        self.to_transform().map(|t| (t.scale, t.rotation.to_angle(), t.translation))
    }
}

impl Mat4 {
    /// The parts of an affine's [`to_transform`](Affine3::to_transform). `None` for a perspective too.
    #[doc(alias = "decompose")]
    pub fn to_scale_rotation_translation(&self) -> Option<(Vec3, Quat, Vec3)> {
        Affine3::try_from_mat4(*self)?.to_scale_rotation_translation()
    }
}

impl Quat {
    /// The rotation of a matrix, which may also scale or shear: that of its
    /// [`nearest_transform`](Affine3::nearest_transform). Its w is never negative. A matrix that is not finite gives NaN.
    #[doc(alias = "setFromRotationMatrix")]
    pub fn from_mat3(matrix: &Mat3) -> Self {
        if !matrix.is_finite() {
            return Self::from_array([Float::NAN; 4]);
        }
        WideAffine::from_mat3(matrix).nearest_transform3(Vec3::ONE).rotation
    }

    /// [`from_mat3`](Self::from_mat3) of the upper left 3×3 block.
    pub fn from_mat4(matrix: &Mat4) -> Self {
        Self::from_mat3(&Mat3::from_mat4(*matrix))
    }

    /// [`from_mat3`](Self::from_mat3) of the linear part.
    pub fn from_affine3(affine: &Affine3) -> Self {
        Self::from_mat3(&affine.matrix3())
    }
}
