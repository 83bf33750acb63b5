use super::*;

value_type! {
    /// A local transform in 2D to edit and animate: a scale, then a rotation, then a translation.
    ///
    /// Two transforms have no `*`, since under uneven scale the product is sheared and no transform
    /// holds that. Use [`try_mul`](Self::try_mul), or multiply their [affines](Self::to_affine).
    ///
    /// ```
    /// use kinetree::{Angle, Rot2, Transform2, Vec2};
    ///
    /// let ship = Transform2::from_xy(5.0, 0.0).with_rotation(Rot2::from_angle(Angle::QUARTER_TURN));
    /// assert_eq!(ship.transform_point(Vec2::X), Vec2::new(5.0, 1.0));
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "bytemuck", derive(bytemuck::NoUninit))]
    #[repr(C)]
    pub struct Transform2 | DTransform2 {
        /// The position, in the parent's space.
        pub translation: Vec2,
        /// The rotation, in the parent's space.
        pub rotation: Rot2,
        /// The stretch along the object's own axes. Negative mirrors, and zero flattens.
        pub scale: Vec2,
    }
}

transform!(Transform2, Vec2, Rot2, Affine2);

impl Transform2 {
    /// A translation, from its components.
    #[doc = example! {
        /// use kinetree::{Transform2, Vec2};
        ///
        /// let sprite = Transform2::from_xy(0.0, 2.0).with_scale(Vec2::splat(3.0));
        /// assert_eq!(sprite.transform_point(Vec2::X), Vec2::new(3.0, 2.0));
    }]
    #[inline]
    pub const fn from_xy(x: Float, y: Float) -> Self {
        Self::from_translation(Vec2::new(x, y))
    }

    /// The same map as an affine.
    #[doc = example! {
        /// use kinetree::{Transform2, Vec2};
        ///
        /// let parent = Transform2::from_scale(Vec2::splat(2.0));
        /// let world = parent.to_affine() * Transform2::from_xy(1.0, 0.0);
        /// assert_eq!(world.translation(), Vec2::new(2.0, 0.0));
    }]
    #[inline]
    pub fn to_affine(&self) -> Affine2 {
        let x_axis = self.rotation.x_axis();
        Affine2::from_cols(x_axis * self.scale.x, x_axis.perp() * self.scale.y, self.translation)
    }

    /// The same map as a homogeneous 3×3 matrix.
    #[inline]
    pub fn to_mat3(&self) -> Mat3 {
        self.to_affine().to_mat3()
    }

    #[inline]
    fn chain(second: Rot2, first: Rot2) -> Rot2 {
        second * first
    }

    /// The rotation that does after `scale` what `rotation` does before it. `None` if the two shear.
    #[inline]
    fn through_scale(rotation: Rot2, scale: Vec2) -> Option<Rot2> {
        let [cos, sin] = rotation.to_array();
        let sign = if sin == 0.0 { 1.0 } else { Self::mirror_sign(scale.x, scale.y)? };
        Some(Rot2::from_unit(cos, sin * sign))
    }

    fn orbit(position: Vec2, centre: Vec2, rotation: Rot2) -> Vec2 {
        let [position, centre] = [position, centre].map(|point| point.extend(0.0).widen());
        let turn = WideAffine::from_transform2(&Self::from_rotation(rotation));
        let axis = Vec3::Z.widen() * rotation.sin().into();
        let offset = (position - centre).anchored_about(axis);
        (centre + turn.transform_vector(offset).keeping_orbit(offset, axis)).narrow().truncate()
    }
}

conversion!(|transform: Transform2| -> Mat3 { transform.to_mat3() });
