use super::*;

value_type! {
    /// A 3×3 matrix stored by columns, for a linear map in 3D or a homogeneous transform in 2D.
    ///
    /// Overflow in a product, including of its partial products, is not checked.
    ///
    /// ```
    /// use kinetree::{Angle, Mat3, Vec2, Vec3};
    ///
    /// let rotation = Mat3::from_rotation_z(Angle::QUARTER_TURN);
    /// assert_eq!(rotation * Vec3::X, Vec3::Y);
    ///
    /// let moved = Mat3::from_translation(Vec2::new(5.0, 0.0)) * rotation;
    /// assert_eq!(moved.transform_point2(Vec2::X), Vec2::new(5.0, 1.0));
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Matrix3", alias = "Matrix3x3")]
    pub struct Mat3 | DMat3 {
        /// The first column: where +x goes.
        pub x_axis: Vec3,
        /// The second column: where +y goes.
        pub y_axis: Vec3,
        /// The third column: where +z goes, or in 2D the translation.
        pub z_axis: Vec3,
    }
}

square_matrix!(Mat3, Vec3, 3, 9, x_axis x X, y_axis y Y, z_axis z Z);

impl Mat3 {
    /// The upper left 3×3 block.
    #[inline]
    pub const fn from_mat4(matrix: Mat4) -> Self {
        Self::from_cols(
            matrix.x_axis.truncate(),
            matrix.y_axis.truncate(),
            matrix.z_axis.truncate(),
        )
    }

    /// The rotation of a quaternion of any length.
    #[inline]
    pub fn from_quat(rotation: Quat) -> Self {
        Self::from_scale_rotation(Vec3::ONE, rotation)
    }

    #[inline]
    pub(crate) fn from_scale_rotation(scale: Vec3, rotation: Quat) -> Self {
        let mut xyzw = rotation.to_array();
        if !is_usable_square(quat_square(xyzw)) {
            xyzw = normalized(rotation.x, rotation.y, rotation.z, rotation.w);
        }
        Self::from_cols_array_2d(&linear_rows(xyzw, two_over(quat_square(xyzw)), scale.to_array()))
            .transpose()
    }

    /// A rotation about `axis`, which may have any length. Exact for multiples of 90° about a
    /// coordinate axis, and the identity if the axis is zero.
    pub fn from_axis_angle(axis: Vec3, angle: Angle) -> Self {
        if axis == Vec3::ZERO {
            return Self::IDENTITY;
        }
        let axis = axis.normalize_or(axis);
        let (sin, cos) = sin_cos(angle);
        let (across, squares) = (axis * sin, axis * axis);
        // This form leaves a coordinate axis exactly where it is.
        let diagonal = squares + (1.0 - squares) * cos;
        let [xy, xz, yz] = [axis.x * axis.y, axis.x * axis.z, axis.y * axis.z]
            .map(|product| product * (1.0 - cos) + 0.0);
        Self::from_cols(
            Vec3::new(diagonal.x, xy + across.z, xz - across.y),
            Vec3::new(xy - across.z, diagonal.y, yz + across.x),
            Vec3::new(xz + across.y, yz - across.x, diagonal.z),
        )
    }

    /// A rotation about x, which takes y to z. Exact at multiples of 90°.
    #[inline]
    pub fn from_rotation_x(angle: Angle) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::from_cols(Vec3::X, Vec3::new(0.0, cos, sin), Vec3::new(0.0, 0.0 - sin, cos))
    }

    /// A rotation about y, which takes z to x. Exact at multiples of 90°.
    #[inline]
    pub fn from_rotation_y(angle: Angle) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::from_cols(Vec3::new(cos, 0.0, 0.0 - sin), Vec3::Y, Vec3::new(sin, 0.0, cos))
    }

    /// A rotation about z, which takes x to y. Exact at multiples of 90°.
    #[inline]
    pub fn from_rotation_z(angle: Angle) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::from_cols(Vec3::new(cos, sin, 0.0), Vec3::new(0.0 - sin, cos, 0.0), Vec3::Z)
    }

    /// A 2D translation.
    #[inline]
    pub const fn from_translation(translation: Vec2) -> Self {
        Affine2::from_translation(translation).to_mat3()
    }

    /// A 2D rotation, exact at multiples of 90°.
    #[inline]
    pub fn from_angle(angle: Angle) -> Self {
        Self::from_rotation_z(angle)
    }

    /// A 2D scale. For a 3D one, use [`from_diagonal`](Self::from_diagonal).
    #[inline]
    pub const fn from_scale(scale: Vec2) -> Self {
        Self::from_diagonal(scale.extend(1.0))
    }

    /// Scales, then rotates, then translates, in 2D.
    #[inline]
    pub fn from_scale_angle_translation(scale: Vec2, angle: Angle, translation: Vec2) -> Self {
        Affine2::from_scale_angle_translation(scale, angle, translation).to_mat3()
    }

    /// The determinant: the factor on volumes, negative for a mirror.
    pub fn determinant(&self) -> Float {
        narrow(WideAffine::from_mat3(self).determinant())
    }

    /// The inverse. `None` if the matrix is singular to within rounding, whatever its scale,
    /// or if it or its inverse is not finite.
    #[doc(alias = "inverse", alias = "invert")]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        WideAffine::from_mat3(self).narrow_inverse().map(|inverse| inverse.matrix3())
    }

    /// Transforms a 2D point. The last row is taken to be `(0, 0, 1)`.
    #[inline]
    pub fn transform_point2(&self, point: Vec2) -> Vec2 {
        self.transform_vector2(point) + self.z_axis.truncate()
    }

    /// Transforms a 2D direction, leaving out the translation.
    #[inline]
    pub fn transform_vector2(&self, vector: Vec2) -> Vec2 {
        self.x_axis.truncate() * vector.x + self.y_axis.truncate() * vector.y
    }

    /// The unit normal of a transformed 3D surface, as [for an affine](Affine3::transform_normal).
    pub fn transform_normal3(&self, normal: Vec3) -> Option<Vec3> {
        WideAffine::from_mat3(self).transform_normal(normal.widen()).map(|normal| normal.narrow())
    }

    /// Each column as part of a quad that lies within the matrix: the third in the last three lanes.
    #[inline(always)]
    fn quads(&self) -> [Quad; 3] {
        let [x, y, z] = self.cols();
        [
            Quad::from_array([x.x, x.y, x.z, y.x]),
            Quad::from_array([y.x, y.y, y.z, z.x]),
            Quad::from_array([y.z, z.x, z.y, z.z]),
        ]
    }
}

/// Takes plain numbers. A `Quat` is passed by address, so callers would copy each transform to the
/// stack, and reading the rotation back across two of those stores stalls the CPU.
#[cold]
#[inline(never)]
fn normalized(x: Float, y: Float, z: Float, w: Float) -> [Float; 4] {
    Quat::from_xyzw(x, y, z, w).normalize_or_identity().to_array()
}

operator!(Mul mul, |m: Mat3, v: Vec3| -> Vec3 { m.x_axis * v.x + m.y_axis * v.y + m.z_axis * v.z });
operator!(Mul mul MulAssign mul_assign, |a: Mat3, b: Mat3| {
    let ([x, y, z], [first, second, third]) = (a.quads(), b.quads());
    let z = z.permute::<{ pick(1, 2, 3, 3) }>();
    let column = |by_x: Quad, by_y: Quad, by_z: Quad| x * by_x + y * by_y + z * by_z;
    let first = column(first.permute::<XXXX>(), first.permute::<YYYY>(), first.permute::<ZZZZ>());
    let second = column(second.permute::<XXXX>(), second.permute::<YYYY>(), second.permute::<ZZZZ>());
    let third = column(third.permute::<YYYY>(), third.permute::<ZZZZ>(), third.permute::<WWWW>());
    let seam = first.shuffle::<{ pick(2, 2, 0, 0) }>(second);
    let [a, b, c, d] = first.shuffle::<{ pick(0, 1, 0, 2) }>(seam).to_array();
    let [e, f, g, h] = second.shuffle::<{ pick(1, 2, 0, 1) }>(third).to_array();
    Mat3::from_cols(Vec3::new(a, b, c), Vec3::new(d, e, f), Vec3::new(g, h, third.to_array()[2]))
});
