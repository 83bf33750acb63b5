use super::*;

value_type! {
    /// A homogeneous point, or a column of a 4×4 matrix.
    ///
    /// Operators work on each component.
    ///
    /// ```
    /// use kinetree::{Mat4, Vec3, Vec4};
    ///
    /// let moved = Mat4::from_translation(Vec3::X) * Vec4::W;
    /// assert_eq!(moved.truncate(), Vec3::X);
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Vector4")]
    pub struct Vec4 | DVec4 {
        /// The first component.
        pub x: Float,
        /// The second component.
        pub y: Float,
        /// The third component.
        pub z: Float,
        /// The fourth component.
        pub w: Float,
    }
}

vector!(Vec4, 4, (Float, Float, Float, Float), x y z w);
axes!(Vec4: x X NEG_X with_x, y Y NEG_Y with_y, z Z NEG_Z with_z, w W NEG_W with_w);

impl Vec4 {
    /// Drops the w component, without dividing by it.
    #[inline]
    pub const fn truncate(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The x, y and z components.
    #[inline]
    pub const fn xyz(self) -> Vec3 {
        self.truncate()
    }

    /// The x and y components.
    #[inline]
    pub const fn xy(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}
