use super::*;

value_type! {
    /// A scale, then a rotation, then a translation in 3D: the form of a local that people edit and animate.
    ///
    /// Two transforms cannot be multiplied, since under uneven scale the product is sheared and no
    /// transform holds that. Multiply their [affines](Self::to_affine).
    ///
    /// ```
    /// use kinetree::{Angle, Quat, Transform3, Vec3};
    ///
    /// let mut moon = Transform3::from_xyz(2.0, 0.0, 0.0);
    /// moon.rotate_around(Vec3::ZERO, Quat::from_rotation_z(Angle::QUARTER_TURN));
    /// assert!(moon.translation.abs_diff_eq(Vec3::new(0.0, 2.0, 0.0), 1e-6));
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
    #[repr(C)]
    pub struct Transform3 | DTransform3 {
        /// The position, in the parent's space.
        pub translation: Vec3,
        /// The attitude, in the parent's space. Any length will do; zero is no rotation.
        pub rotation: Quat,
        /// The stretch along the object's own axes. Negative mirrors, and zero flattens.
        pub scale: Vec3,
    }
}

transform!(Transform3, Vec3, Quat, Affine3);

impl Transform3 {
    /// A translation, from its components.
    #[inline]
    pub const fn from_xyz(x: Float, y: Float, z: Float) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// The same map as an affine.
    #[inline]
    pub fn to_affine(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The same map as a 4×4 matrix.
    #[inline]
    pub fn to_mat4(&self) -> Mat4 {
        self.to_affine().to_mat4()
    }

    #[inline]
    fn chain(second: Quat, first: Quat) -> Quat {
        (second.unit() * first.unit()).normalize_or_identity()
    }

    fn orbit(position: Vec3, centre: Vec3, rotation: Quat) -> Vec3 {
        let axis = rotation.xyz().widen();
        let offset = (position.widen() - centre.widen()).anchored_about(axis);
        (centre.widen() + rotation.rotate_wide(offset).keeping_orbit(offset, axis)).narrow()
    }
}

conversion!(|transform: Transform3| -> Mat4 { transform.to_mat4() });
