use super::*;

value_type! {
    /// A 4×4 matrix stored by columns, for views, projections and the GPU.
    ///
    /// Overflow in a product, including of its partial products, is not checked.
    ///
    /// ```
    /// use kinetree::{Angle, Mat4, Vec3};
    ///
    /// let view = Mat4::look_at_rh(Vec3::new(0.0, 0.0, 5.0), Vec3::ZERO, Vec3::Y).unwrap();
    /// let projection = Mat4::perspective_rh(Angle::from_degrees(90.0), 1.0, 1.0, 100.0)?;
    /// let on_screen = (projection * view).project_point3(Vec3::X).unwrap();
    /// assert!((on_screen.x - 0.2).abs() < 1e-6);
    /// # Ok::<(), kinetree::ProjectionError>(())
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Matrix4", alias = "Matrix4x4")]
    pub struct Mat4 | DMat4 {
        /// The first column: where +x goes.
        pub x_axis: Vec4,
        /// The second column: where +y goes.
        pub y_axis: Vec4,
        /// The third column: where +z goes.
        pub z_axis: Vec4,
        /// The fourth column: where the origin goes.
        pub w_axis: Vec4,
    }
}

square_matrix!(Mat4, Vec4, 4, 16, x_axis x X, y_axis y Y, z_axis z Z, w_axis w W);
rotations_from_mat3!(Mat4);

impl Mat4 {
    /// A linear map, then a translation.
    #[inline]
    pub const fn from_mat3_translation(matrix: Mat3, translation: Vec3) -> Self {
        Self::from_cols(
            matrix.x_axis.extend(0.0),
            matrix.y_axis.extend(0.0),
            matrix.z_axis.extend(0.0),
            translation.extend(1.0),
        )
    }

    /// Transforms a point. The last row is taken to be `(0, 0, 0, 1)`; for a projection use
    /// [`project_point3`](Self::project_point3).
    #[inline]
    #[doc(alias = "MultiplyPoint3x4")]
    pub fn transform_point3(&self, point: Vec3) -> Vec3 {
        (*self * point.extend(1.0)).truncate()
    }

    /// Transforms a direction, leaving out the translation.
    #[inline]
    #[doc(alias = "MultiplyVector")]
    pub fn transform_vector3(&self, vector: Vec3) -> Vec3 {
        Mat3::from_mat4(*self) * vector
    }

    /// The unit normal of a transformed surface, as [for an affine](Affine3::transform_normal).
    pub fn transform_normal3(&self, normal: Vec3) -> Option<Vec3> {
        Mat3::from_mat4(*self).transform_normal3(normal)
    }

    /// Transforms a point and divides by w. `None` if the result is not finite, as for a point in
    /// the plane of the eye.
    #[doc = example! {
        /// use kinetree::{Angle, Mat4, Vec3};
        ///
        /// let projection = Mat4::perspective_rh(Angle::from_degrees(90.0), 1.0, 1.0, 100.0).unwrap();
        /// let seen = projection.project_point3(Vec3::new(1.0, 0.0, -4.0)).unwrap();
        /// assert!((seen.x - 0.25).abs() < 1e-6);
        /// assert_eq!(projection.project_point3(Vec3::X), None);
    }]
    #[inline]
    #[doc(alias = "MultiplyPoint", alias = "applyMatrix4")]
    pub fn project_point3(&self, point: Vec3) -> Option<Vec3> {
        let clip = *self * point.extend(1.0);
        Some(clip.truncate() / clip.w).filter(|projected| projected.is_finite())
    }

    #[inline(always)]
    pub(super) fn lanes(&self) -> [Quad; 4] {
        let [x, y, z, w] = self.to_cols_array_2d();
        [Quad::from_array(x), Quad::from_array(y), Quad::from_array(z), Quad::from_array(w)]
    }
}

operator!(Mul mul, |m: Mat4, v: Vec4| -> Vec4 {
    let ([x, y, z, w], v) = (m.lanes(), Quad::from_array(v.to_array()));
    let product = (x * v.permute::<XXXX>() + y * v.permute::<YYYY>())
        + (z * v.permute::<ZZZZ>() + w * v.permute::<WWWW>());
    Vec4::from_array(product.to_array())
});
operator!(Mul mul MulAssign mul_assign, |a: Mat4, b: Mat4| { Mat4::from_cols(a * b.x_axis, a * b.y_axis, a * b.z_axis, a * b.w_axis) });
