use super::*;

value_type! {
    /// A point or direction in 3D.
    ///
    /// Operators work on each component, as they do on a float.
    ///
    /// ```
    /// use kinetree::Vec3;
    ///
    /// assert_eq!(Vec3::X.cross(Vec3::Y), Vec3::Z);
    /// assert_eq!(Vec3::new(0.0, 4e-30, 0.0).try_normalize(), Some(Vec3::Y));
    /// assert_eq!(Vec3::ZERO.try_normalize(), None);
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    #[doc(alias = "Vector3", alias = "Vec3A")]
    pub struct Vec3 | DVec3 {
        /// The first component.
        pub x: Float,
        /// The second component.
        pub y: Float,
        /// The third component.
        pub z: Float,
    }
}

vector!(Vec3, 3, (Float, Float, Float), x y z);
axes!(Vec3: x X NEG_X with_x, y Y NEG_Y with_y, z Z NEG_Z with_z);

impl Vec3 {
    /// Adds a w component.
    #[inline]
    pub const fn extend(self, w: Float) -> Vec4 {
        Vec4::new(self.x, self.y, self.z, w)
    }

    /// Drops the z component.
    #[inline]
    pub const fn truncate(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// The x and y components.
    #[inline]
    pub const fn xy(self) -> Vec2 {
        self.truncate()
    }

    /// The x and z components.
    #[inline]
    pub const fn xz(self) -> Vec2 {
        Vec2::new(self.x, self.z)
    }

    /// The y and z components.
    #[inline]
    pub const fn yz(self) -> Vec2 {
        Vec2::new(self.y, self.z)
    }

    /// The cross product. That of a vector with itself is exactly zero.
    #[doc = example! {
        /// use kinetree::Vec3;
        ///
        /// assert_eq!(Vec3::X.cross(Vec3::Y), Vec3::Z);
        /// assert_eq!(Vec3::Y.cross(Vec3::X), Vec3::NEG_Z);
    }]
    #[inline]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        let cross = Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        );
        if cross.element_sum().is_finite() {
            cross
        } else {
            self.widen().cross(other.widen()).narrow()
        }
    }

    /// The angle between two directions, from 0° to 180°, accurate near both ends.
    /// Zero if either is zero.
    #[doc = example! {
        /// use kinetree::Vec3;
        ///
        /// assert_eq!(Vec3::X.angle_between(Vec3::new(2.0, 2.0, 0.0)).to_degrees(), 45.0);
    }]
    #[doc(alias = "angleTo")]
    pub fn angle_between(self, other: Self) -> Angle {
        self.widen().angle_between(other.widen())
    }

    /// The signed angle about `axis` from this direction to `other`, as seen along the axis, from
    /// -180° to 180°. Zero if either direction is along the axis, or any of the three is zero.
    #[doc = example! {
        /// use kinetree::Vec3;
        ///
        /// assert_eq!(Vec3::Y.angle_to(Vec3::X, Vec3::Z).to_degrees(), -90.0);
    }]
    #[doc(alias = "SignedAngle")]
    pub fn angle_to(self, other: Self, axis: Self) -> Angle {
        let axis = axis.widen();
        // Each cross product drops the part along the axis, and rotates the rest by the same 90°.
        let (from, to) = (axis.minors(self.widen()), axis.minors(other.widen()));
        Angle::atan2_wide(from.cross(to).dot(axis), from.dot(to) * axis.length())
    }

    /// Rotates the short way to `end` at constant speed, while the length changes evenly: exact at
    /// 0 and 1, and extrapolated beyond. If either is zero it is [`lerp`](Self::lerp).
    #[must_use]
    pub fn slerp(self, end: Self, t: Float) -> Self {
        let (from, to) = (self.widen(), end.widen());
        let (start_length, end_length) = (from.length(), to.length());
        // Rounding to f32 restores equal ends by itself.
        let stays = by_width!(false, self == end);
        if stays || start_length == 0.0 || end_length == 0.0 || t == 0.0 || t == 1.0 {
            return self.lerp(end, t);
        }
        let across =
            from.minors(to).cross(from).try_normalize().unwrap_or_else(|| from.any_orthonormal());
        let (sin, cos) = sin_cos(from.angle_between(to).times(wide(t)));
        // With no digits to spare, a short end is reached accurately only from its own side.
        let (anchor, offset) =
            if by_width!(false, t > 0.5) { (end_length, t - 1.0) } else { (start_length, t) };
        let length = anchor + (end_length - start_length) * wide(offset);
        ((from * (wide(cos) / start_length) + across * wide(sin)) * length).narrow()
    }

    /// Rotates towards the direction of `target` by at most `max_angle`, keeping the length.
    /// A negative angle counts as zero.
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: Angle) -> Self {
        Quat::IDENTITY.rotate_towards(Quat::from_rotation_arc(self, target), max_angle) * self
    }

    /// Some unit vector at right angles to this one. +x for the zero vector.
    #[must_use]
    pub fn any_orthonormal_vector(self) -> Self {
        self.widen().any_orthonormal().narrow()
    }

    /// Two unit vectors `(a, b)` at right angles, with `a × b` along this one.
    /// +x and +y for the zero vector.
    pub fn any_orthonormal_pair(self) -> (Self, Self) {
        let a = self.widen().any_orthonormal();
        let b = self.widen().cross(a).try_normalize();
        (a.narrow(), b.map_or(Self::Y, WideVec::narrow))
    }

    #[inline]
    pub(crate) fn widen(self) -> WideVec {
        Components([self.x.into(), self.y.into(), self.z.into()])
    }
}
