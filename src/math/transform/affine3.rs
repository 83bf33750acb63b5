use core::fmt;

use super::*;

value_type! {
    /// A world transform in 3D: a linear map and a translation, which together can hold shear.
    ///
    /// Products are therefore always right. `a * b` applies `b` first. Overflow in a product,
    /// including of its partial products, is not checked.
    ///
    /// ```
    /// use kinetree::{Affine3, Angle, Vec3};
    ///
    /// let parent = Affine3::from_translation(Vec3::new(10.0, 0.0, 0.0))
    ///     * Affine3::from_rotation_z(Angle::QUARTER_TURN);
    /// assert_eq!(parent.transform_point(Vec3::X), Vec3::new(10.0, 1.0, 0.0));
    /// assert_eq!(parent.try_inverse().unwrap() * parent, Affine3::IDENTITY);
    /// ```
    ///
    /// With the `bytemuck` feature its bytes are three rows of four floats, the compact form that
    /// shaders take. [`to_cols_array`](Self::to_cols_array) and [`to_mat4`](Self::to_mat4) give columns.
    #[derive(Clone, Copy, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Affine3A", alias = "GlobalTransform")]
    pub struct Affine3 | DAffine3 {
        // Rows fill three quads exactly, where columns would need four.
        pub(crate) rows: [[Float; 4]; 3],
    }
}

columns!(Affine3, Vec3, 3 x 4 = 12, x_axis y_axis z_axis translation);
rotations_from_mat3!(Affine3);

impl Affine3 {
    /// The affine that changes nothing.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// From where the three axes and the origin go.
    #[inline]
    pub const fn from_cols(x_axis: Vec3, y_axis: Vec3, z_axis: Vec3, translation: Vec3) -> Self {
        Self {
            rows: [
                [x_axis.x, y_axis.x, z_axis.x, translation.x],
                [x_axis.y, y_axis.y, z_axis.y, translation.y],
                [x_axis.z, y_axis.z, z_axis.z, translation.z],
            ],
        }
    }

    /// A linear map, then a translation.
    #[inline]
    pub const fn from_mat3_translation(matrix: Mat3, translation: Vec3) -> Self {
        Self::from_cols(matrix.x_axis, matrix.y_axis, matrix.z_axis, translation)
    }

    /// The first three rows of a matrix. `None` unless the last is `(0, 0, 0, w)` with w within
    /// 1e-5 of one (1e-12 in f64), so a perspective is refused.
    pub fn try_from_mat4(matrix: Mat4) -> Option<Self> {
        let [x, y, z, w] = matrix.cols();
        let affine = Self::from_cols(x.truncate(), y.truncate(), z.truncate(), w.truncate());
        ([x.w, y.w, z.w] == [0.0; 3] && (w.w - 1.0).abs() <= by_width!(1e-5, 1e-12))
            .then_some(affine)
    }

    /// The 4×4 matrix, whose last row is `(0, 0, 0, 1)`.
    #[doc = example! {
        /// use kinetree::{Affine3, Vec3};
        ///
        /// let columns = Affine3::from_translation(Vec3::new(1.0, 2.0, 3.0)).to_mat4().to_cols_array();
        /// assert_eq!(columns[12..], [1.0, 2.0, 3.0, 1.0]);
    }]
    #[inline]
    pub fn to_mat4(&self) -> Mat4 {
        let [a, b, c] = self.lanes();
        let [x, y, z, w] = Quad::transpose([a, b, c, Quad::from_array(Vec4::W.to_array())]);
        let [x, y, z, w] = [x.whole(), y.whole(), z.whole(), w.whole()];
        Mat4::from_cols_array_2d(&[x.to_array(), y.to_array(), z.to_array(), w.to_array()])
    }

    #[inline]
    const fn column(&self, i: usize) -> Vec3 {
        Vec3::new(self.rows[0][i], self.rows[1][i], self.rows[2][i])
    }

    #[inline]
    const fn cols(&self) -> [Vec3; 4] {
        [self.x_axis(), self.y_axis(), self.z_axis(), self.translation()]
    }

    /// Where +x goes, scale included.
    #[inline]
    pub const fn x_axis(&self) -> Vec3 {
        self.column(0)
    }

    /// Where +y goes, scale included.
    #[inline]
    pub const fn y_axis(&self) -> Vec3 {
        self.column(1)
    }

    /// Where +z goes, scale included.
    #[inline]
    pub const fn z_axis(&self) -> Vec3 {
        self.column(2)
    }

    /// Where the origin goes.
    #[inline]
    #[doc(alias = "position", alias = "getOrigin")]
    pub const fn translation(&self) -> Vec3 {
        self.column(3)
    }

    /// The linear part.
    #[inline]
    #[doc(alias = "getBasis")]
    pub const fn matrix3(&self) -> Mat3 {
        Mat3::from_cols(self.x_axis(), self.y_axis(), self.z_axis())
    }

    /// The same linear part with another translation.
    #[inline]
    #[must_use]
    pub const fn with_translation(self, translation: Vec3) -> Self {
        Self::from_mat3_translation(self.matrix3(), translation)
    }

    /// The factor on volumes, negative for a mirror.
    pub fn determinant(&self) -> Float {
        self.matrix3().determinant()
    }

    /// The inverse. `None` if the affine is singular to within rounding, whatever its scale,
    /// or if it or its inverse is not finite.
    #[doc = example! {
        /// use kinetree::{Affine3, Vec3};
        ///
        /// let world = Affine3::from_translation(Vec3::X);
        /// assert_eq!(world.try_inverse().unwrap().transform_point(Vec3::X), Vec3::ZERO);
        /// assert_eq!(Affine3::from_scale(Vec3::ZERO).try_inverse(), None);
    }]
    #[doc(alias = "inverse", alias = "invert")]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        WideAffine::from_affine(self).narrow_inverse()
    }

    /// Transforms a point.
    #[doc = example! {
        /// use kinetree::{Affine3, Vec3};
        ///
        /// let world = Affine3::from_translation(Vec3::Y);
        /// assert_eq!(world.transform_point(Vec3::X), Vec3::new(1.0, 1.0, 0.0));
        /// assert_eq!(world.transform_vector(Vec3::X), Vec3::X);
    }]
    #[inline]
    #[doc(alias = "transform_point3")]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        // The order of a product, so that a point lands exactly where a child placed there does.
        (self.x_axis() * point.x + self.y_axis() * point.y)
            + (self.z_axis() * point.z + self.translation())
    }

    /// Transforms a direction, leaving out the translation.
    #[inline]
    #[doc(alias = "transform_vector3")]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.matrix3() * vector
    }

    /// The unit normal of a transformed surface. It stays at right angles under uneven scale, and
    /// on the same side under a mirror. `None` if the surface collapses or `normal` is zero.
    #[doc(alias = "getNormalMatrix")]
    pub fn transform_normal(&self, normal: Vec3) -> Option<Vec3> {
        self.matrix3().transform_normal3(normal)
    }

    #[inline(always)]
    pub(crate) fn lanes<L: Lanes>(&self) -> [L; 3] {
        [L::from_array(self.rows[0]), L::from_array(self.rows[1]), L::from_array(self.rows[2])]
    }
}

operator!(Mul mul MulAssign mul_assign, |parent: Affine3, local: Affine3| {
    let ([a, b, c], local) = (parent.lanes::<Quad>(), local.lanes());
    Affine3 { rows: [product_row(a, local).to_array(), product_row(b, local).to_array(), product_row(c, local).to_array()] }
});
operator!(Mul mul MulAssign mul_assign, |parent: Affine3, local: Transform3| { parent * local.to_affine() });
operator!(Mul mul MulAssign mul_assign, |a: Mat4, b: Affine3| { a * b.to_mat4() });
operator!(Mul mul, |a: Affine3, b: Mat4| -> Mat4 { a.to_mat4() * b });
conversion!(|affine: Affine3| -> Mat4 { affine.to_mat4() });

impl fmt::Debug for Affine3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(by_width!("Affine3", "DAffine3"))
            .field("x_axis", &self.x_axis().to_array())
            .field("y_axis", &self.y_axis().to_array())
            .field("z_axis", &self.z_axis().to_array())
            .field("translation", &self.translation().to_array())
            .finish()
    }
}
