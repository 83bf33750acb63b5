use core::fmt;

use super::*;

value_type! {
    /// A world transform in 2D: a linear map and a translation, which together can hold shear.
    ///
    /// Products are therefore always right. `a * b` applies `b` first. Overflow in a product,
    /// including of its partial products, is not checked.
    ///
    /// ```
    /// use kinetree::{Affine2, Angle, Vec2};
    ///
    /// let parent = Affine2::from_angle_translation(Angle::QUARTER_TURN, Vec2::new(10.0, 0.0));
    /// assert_eq!(parent.transform_point(Vec2::X), Vec2::new(10.0, 1.0));
    /// assert_eq!(parent.try_inverse().unwrap() * parent, Affine2::IDENTITY);
    /// ```
    ///
    /// With the `bytemuck` feature its bytes are two rows of three floats.
    /// [`to_cols_array`](Self::to_cols_array) and [`to_mat3`](Self::to_mat3) give columns.
    #[derive(Clone, Copy, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    pub struct Affine2 | DAffine2 {
        pub(crate) rows: [[Float; 3]; 2],
    }
}

columns!(Affine2, Vec2, 2 x 3 = 6, x_axis y_axis translation);

impl Affine2 {
    /// The affine that changes nothing.
    pub const IDENTITY: Self = Self::from_translation(Vec2::ZERO);

    /// From where the two axes and the origin go.
    #[inline]
    pub const fn from_cols(x_axis: Vec2, y_axis: Vec2, translation: Vec2) -> Self {
        Self { rows: [[x_axis.x, y_axis.x, translation.x], [x_axis.y, y_axis.y, translation.y]] }
    }

    /// A translation.
    #[inline]
    pub const fn from_translation(translation: Vec2) -> Self {
        Self::from_cols(Vec2::X, Vec2::Y, translation)
    }

    /// A scale along each axis.
    #[inline]
    pub const fn from_scale(scale: Vec2) -> Self {
        Self::from_cols(scale.with_y(0.0), scale.with_x(0.0), Vec2::ZERO)
    }

    /// A rotation, exact at multiples of 90°.
    #[inline]
    pub fn from_angle(angle: Angle) -> Self {
        Self::from_angle_translation(angle, Vec2::ZERO)
    }

    /// Rotates, then translates.
    #[inline]
    pub fn from_angle_translation(angle: Angle, translation: Vec2) -> Self {
        Self::from_scale_angle_translation(Vec2::ONE, angle, translation)
    }

    /// Scales, then rotates, then translates.
    #[inline]
    pub fn from_scale_angle_translation(scale: Vec2, angle: Angle, translation: Vec2) -> Self {
        Transform2 { translation, rotation: Rot2::from_angle(angle), scale }.to_affine()
    }

    /// The first two rows of a homogeneous matrix. `None` unless the last is `(0, 0, w)` with w
    /// within 1e-5 of one (1e-12 in f64).
    pub fn try_from_mat3(matrix: Mat3) -> Option<Self> {
        let [x, y, z] = matrix.cols();
        let affine = Self::from_cols(x.truncate(), y.truncate(), z.truncate());
        ([x.z, y.z] == [0.0; 2] && (z.z - 1.0).abs() <= by_width!(1e-5, 1e-12)).then_some(affine)
    }

    /// The homogeneous 3×3 matrix, whose last row is `(0, 0, 1)`.
    #[inline]
    pub const fn to_mat3(&self) -> Mat3 {
        Mat3::from_cols(
            self.x_axis().extend(0.0),
            self.y_axis().extend(0.0),
            self.translation().extend(1.0),
        )
    }

    /// The same map in 3D: it acts on x and y, and moves along z by `z`.
    #[inline]
    pub const fn extend(&self, z: Float) -> Affine3 {
        Affine3::from_cols(
            self.x_axis().extend(0.0),
            self.y_axis().extend(0.0),
            Vec3::Z,
            self.translation().extend(z),
        )
    }

    /// What an affine that leaves z alone does to x and y.
    pub(crate) const fn from_extended(affine: &Affine3) -> Self {
        Self::from_cols(
            affine.x_axis().truncate(),
            affine.y_axis().truncate(),
            affine.translation().truncate(),
        )
    }

    #[inline]
    const fn column(&self, i: usize) -> Vec2 {
        Vec2::new(self.rows[0][i], self.rows[1][i])
    }

    #[inline]
    const fn cols(&self) -> [Vec2; 3] {
        [self.x_axis(), self.y_axis(), self.translation()]
    }

    /// Where +x goes, scale included.
    #[inline]
    pub const fn x_axis(&self) -> Vec2 {
        self.column(0)
    }

    /// Where +y goes, scale included.
    #[inline]
    pub const fn y_axis(&self) -> Vec2 {
        self.column(1)
    }

    /// Where the origin goes.
    #[inline]
    #[doc(alias = "position", alias = "getOrigin")]
    pub const fn translation(&self) -> Vec2 {
        self.column(2)
    }

    /// The same linear part with another translation.
    #[inline]
    #[must_use]
    pub const fn with_translation(self, translation: Vec2) -> Self {
        Self::from_cols(self.x_axis(), self.y_axis(), translation)
    }

    /// The factor on areas, negative for a mirror.
    pub fn determinant(&self) -> Float {
        narrow(self.x_axis().wide_perp_dot(self.y_axis()))
    }

    /// The inverse. `None` if the affine is singular to within rounding, whatever its scale,
    /// or if it or its inverse is not finite.
    #[doc = example! {
        /// use kinetree::{Affine2, Vec2};
        ///
        /// let world = Affine2::from_translation(Vec2::X);
        /// assert_eq!(world.try_inverse().unwrap().transform_point(Vec2::X), Vec2::ZERO);
        /// assert_eq!(Affine2::from_scale(Vec2::ZERO).try_inverse(), None);
    }]
    #[doc(alias = "inverse", alias = "invert")]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        self.extend(0.0).try_inverse().as_ref().map(Self::from_extended)
    }

    /// Transforms a point.
    #[doc = example! {
        /// use kinetree::{Affine2, Vec2};
        ///
        /// let world = Affine2::from_translation(Vec2::Y);
        /// assert_eq!(world.transform_point(Vec2::X), Vec2::new(1.0, 1.0));
        /// assert_eq!(world.transform_vector(Vec2::X), Vec2::X);
    }]
    #[inline]
    #[doc(alias = "transform_point2")]
    pub fn transform_point(&self, point: Vec2) -> Vec2 {
        self.transform_vector(point) + self.translation()
    }

    /// Transforms a direction, leaving out the translation.
    #[inline]
    #[doc(alias = "transform_vector2")]
    pub fn transform_vector(&self, vector: Vec2) -> Vec2 {
        self.x_axis() * vector.x + self.y_axis() * vector.y
    }

    /// The unit normal of a transformed edge. It stays at right angles under uneven scale, and on
    /// the same side under a mirror. `None` if the edge collapses or `normal` is zero.
    pub fn transform_normal(&self, normal: Vec2) -> Option<Vec2> {
        self.extend(0.0).transform_normal(normal.extend(0.0)).map(Vec3::truncate)
    }
}

operator!(Mul mul MulAssign mul_assign, |parent: Affine2, local: Affine2| {
    Affine2::from_cols(
        parent.transform_vector(local.x_axis()),
        parent.transform_vector(local.y_axis()),
        parent.transform_point(local.translation()),
    )
});
operator!(Mul mul MulAssign mul_assign, |parent: Affine2, local: Transform2| { parent * local.to_affine() });
operator!(Mul mul MulAssign mul_assign, |a: Mat3, b: Affine2| { a * b.to_mat3() });
operator!(Mul mul, |a: Affine2, b: Mat3| -> Mat3 { a.to_mat3() * b });
conversion!(|affine: Affine2| -> Mat3 { affine.to_mat3() });

impl fmt::Debug for Affine2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(by_width!("Affine2", "DAffine2"))
            .field("x_axis", &self.x_axis().to_array())
            .field("y_axis", &self.y_axis().to_array())
            .field("translation", &self.translation().to_array())
            .finish()
    }
}
