use super::*;

value_type! {
    /// A local transform in 3D to edit and animate: a scale, then a rotation, then a translation.
    ///
    /// Two transforms have no `*`, since under uneven scale the product is sheared and no transform
    /// holds that. Use [`try_mul`](Self::try_mul), or multiply their [affines](Self::to_affine).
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
    #[doc(alias = "TRS")]
    pub struct Transform3 | DTransform3 {
        /// The position, in the parent's space.
        pub translation: Vec3,
        /// The rotation, in the parent's space. Any length will do; zero is no rotation.
        pub rotation: Quat,
        /// The stretch along the object's own axes. Negative mirrors, and zero flattens.
        pub scale: Vec3,
    }
}

transform!(Transform3, Vec3, Quat, Affine3);

impl Transform3 {
    /// A translation, from its components.
    #[doc = example! {
        /// use kinetree::{Transform3, Vec3};
        ///
        /// let lamp = Transform3::from_xyz(0.0, 2.0, 0.0).with_scale(Vec3::splat(3.0));
        /// assert_eq!(lamp.transform_point(Vec3::X), Vec3::new(3.0, 2.0, 0.0));
    }]
    #[inline]
    pub const fn from_xyz(x: Float, y: Float, z: Float) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// The same map as an affine.
    #[doc = example! {
        /// use kinetree::{Transform3, Vec3};
        ///
        /// let parent = Transform3::from_scale(Vec3::splat(2.0));
        /// let world = parent.to_affine() * Transform3::from_xyz(1.0, 0.0, 0.0);
        /// assert_eq!(world.translation(), Vec3::new(2.0, 0.0, 0.0));
    }]
    #[inline]
    #[doc(alias = "compute_affine")]
    pub fn to_affine(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The same map as a 4×4 matrix.
    #[inline]
    #[doc(alias = "compute_matrix", alias = "to_matrix")]
    pub fn to_mat4(&self) -> Mat4 {
        self.to_affine().to_mat4()
    }

    #[inline]
    fn chain(second: Quat, first: Quat) -> Quat {
        (second.unit() * first.unit()).normalize_or_identity()
    }

    /// The rotation that does after `scale` what `rotation` does before it. `None` if the two shear.
    #[inline]
    fn through_scale(rotation: Quat, scale: Vec3) -> Option<Quat> {
        // A part about one axis mixes the other two.
        let about = |part: Float, a: Float, b: Float| {
            if part == 0.0 { Some(part) } else { Some(part * Self::mirror_sign(a, b)?) }
        };
        let (Quat { x, y, z, w }, s) = (rotation.unit(), scale);
        Some(Quat::from_xyzw(about(x, s.y, s.z)?, about(y, s.z, s.x)?, about(z, s.x, s.y)?, w))
    }

    fn orbit(position: Vec3, centre: Vec3, rotation: Quat) -> Vec3 {
        let axis = rotation.xyz().widen();
        let offset = (position.widen() - centre.widen()).anchored_about(axis);
        (centre.widen() + rotation.rotate_wide(offset).keeping_orbit(offset, axis)).narrow()
    }
}

conversion!(|transform: Transform3| -> Mat4 { transform.to_mat4() });
