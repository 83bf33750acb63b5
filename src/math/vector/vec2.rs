use super::*;

value_type! {
    /// A point or direction in 2D.
    ///
    /// Operators work on each component, as they do on a float.
    ///
    /// ```
    /// use kinetree::Vec2;
    ///
    /// let v = Vec2::new(3.0, 4.0);
    /// assert_eq!(v.length(), 5.0);
    /// assert_eq!(v.perp(), Vec2::new(-4.0, 3.0));
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Vector2")]
    pub struct Vec2 | DVec2 {
        /// The first component.
        pub x: Float,
        /// The second component.
        pub y: Float,
    }
}

vector!(Vec2, 2, (Float, Float), x y);
axes!(Vec2: x X NEG_X with_x, y Y NEG_Y with_y);

impl Vec2 {
    /// The unit vector at `angle` from +x.
    #[doc = example! {
        /// use kinetree::{Angle, Vec2};
        ///
        /// assert_eq!(Vec2::from_angle(Angle::QUARTER_TURN), Vec2::Y);
    }]
    #[inline]
    pub fn from_angle(angle: Angle) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::new(cos, sin)
    }

    /// The angle from +x, from -180° to 180°. Zero for the zero vector.
    pub fn to_angle(self) -> Angle {
        Angle::atan2_f64(self.y.into(), self.x.into())
    }

    /// Adds a z component.
    #[inline]
    pub const fn extend(self, z: Float) -> Vec3 {
        Vec3::new(self.x, self.y, z)
    }

    /// This vector rotated by +90°.
    #[inline]
    #[doc(alias = "Perpendicular")]
    #[must_use]
    pub const fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The z component of the cross product: positive when `other` is at a positive angle.
    #[inline]
    #[doc(alias = "cross")]
    pub fn perp_dot(self, other: Self) -> Float {
        self.perp().dot(other)
    }

    #[inline]
    pub(crate) fn wide_perp_dot(self, other: Self) -> Wide {
        Wide::minor([wide(self.x), wide(other.y)], [wide(self.y), wide(other.x)])
    }

    /// The signed angle from this direction to `other`, from -180° to 180°. Zero if either is zero.
    #[doc = example! {
        /// use kinetree::Vec2;
        ///
        /// assert_eq!(Vec2::Y.angle_to(Vec2::X).to_degrees(), -90.0);
    }]
    #[doc(alias = "SignedAngle")]
    pub fn angle_to(self, other: Self) -> Angle {
        Angle::atan2_wide(self.wide_perp_dot(other), self.wide_dot(other))
    }

    /// Rotates towards the direction of `target` by at most `max_angle`, keeping the length.
    /// A negative angle counts as zero.
    #[doc = example! {
        /// use kinetree::{Angle, Vec2};
        ///
        /// let heading = Vec2::X.rotate_towards(Vec2::NEG_X, Angle::QUARTER_TURN);
        /// assert_eq!(heading, Vec2::Y);
    }]
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: Angle) -> Self {
        Rot2::from_angle(self.angle_to(target).limited(max_angle)) * self
    }
}
