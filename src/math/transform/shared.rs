//! What `Transform2` and `Transform3` have in common.

// rustfmt indents the examples further on every run.
#[rustfmt::skip]
macro_rules! transform {
    ($name:ident, $vector:ident, $rotation:ident, $affine:ident) => {
        impl $name {
            /// The transform that changes nothing.
            pub const IDENTITY: Self = Self {
                translation: $vector::ZERO,
                rotation: $rotation::IDENTITY,
                scale: $vector::ONE,
            };

            /// A translation.
            #[inline]
            pub const fn from_translation(translation: $vector) -> Self {
                Self::IDENTITY.with_translation(translation)
            }

            /// A rotation.
            #[inline]
            pub const fn from_rotation(rotation: $rotation) -> Self {
                Self::IDENTITY.with_rotation(rotation)
            }

            /// A scale along each axis.
            #[inline]
            pub const fn from_scale(scale: $vector) -> Self {
                Self::IDENTITY.with_scale(scale)
            }

            /// This transform with another translation.
            #[inline]
            #[must_use]
            pub const fn with_translation(self, translation: $vector) -> Self {
                Self { translation, ..self }
            }

            /// This transform with another rotation.
            #[inline]
            #[must_use]
            pub const fn with_rotation(self, rotation: $rotation) -> Self {
                Self { rotation, ..self }
            }

            /// This transform with another scale.
            #[inline]
            #[must_use]
            pub const fn with_scale(self, scale: $vector) -> Self {
                Self { scale, ..self }
            }

            /// Transforms a point, exactly as its affine does.
            #[inline]
            pub fn transform_point(&self, point: $vector) -> $vector {
                self.to_affine().transform_point(point)
            }

            /// Transforms a direction, leaving out the translation.
            #[inline]
            pub fn transform_vector(&self, vector: $vector) -> $vector {
                self.to_affine().transform_vector(vector)
            }

            /// The transform that applies `child` and then `self`: a child's world, from its parent's
            /// world and its local. The rotation stays at unit length however many are chained.
            ///
            /// Finite rigid transforms always have one, unless it overflows, and so do those of even
            /// scale. `None` if `child` rotates between axes that `self` scales by different amounts,
            /// which in general shears; multiply their affines then. Also `None` if it is not finite.
            #[doc = example! { for $name
                /// use kinetree::{Angle, Quat, Transform3, Vec3};
                ///
                /// let arm = Transform3::from_rotation(Quat::from_rotation_z(Angle::QUARTER_TURN));
                /// let hand = arm.try_mul(Transform3::from_xyz(2.0, 0.0, 0.0)).expect("both are rigid");
                /// assert!(hand.translation.abs_diff_eq(Vec3::new(0.0, 2.0, 0.0), 1e-6));
                /// assert_eq!(Transform3::from_scale(Vec3::new(2.0, 1.0, 1.0)).try_mul(arm), None);
            }]
            #[inline]
            #[must_use]
            #[doc(alias("mul_transform", "compose"))]
            pub fn try_mul(&self, child: Self) -> Option<Self> {
                let product = Self {
                    translation: self.translation + self.rotation * (self.scale * child.translation),
                    rotation: Self::chain(self.rotation, Self::through_scale(child.rotation, self.scale)?),
                    scale: self.scale * child.scale,
                };
                product.is_finite().then_some(product)
            }

            /// The transform that undoes this one. `None` if a scale is zero, if it rotates between
            /// axes that it scales by different amounts, or if the result is not finite.
            #[must_use]
            #[doc(alias = "inverse")]
            pub fn try_inverse(&self) -> Option<Self> {
                let unscale = Self::from_scale(self.scale.recip());
                let linear = unscale.try_mul(Self::from_rotation(self.rotation.inverse()))?;
                let inverse = linear.with_translation(-(linear.rotation * (linear.scale * self.translation)));
                (self.is_finite() && inverse.is_finite()).then_some(inverse)
            }

            /// -1 if two scales mirror their plane, or else 1. `None` if their sizes differ by more
            /// than a decomposition rounds them.
            #[inline]
            fn mirror_sign(a: Float, b: Float) -> Option<Float> {
                let is_even = (a.abs() - b.abs()).abs() <= a.abs() * by_width!(1e-6, 1e-14);
                is_even.then_some(if (a < 0.0) == (b < 0.0) { 1.0 } else { -1.0 })
            }

            /// Rotates about the parent's axes. The rotation stays at unit length however
            /// often this is called.
            #[doc = example! { for $name
                /// use kinetree::{Angle, Quat, Transform3, Vec3};
                ///
                /// let mut wheel = Transform3::from_xyz(5.0, 0.0, 0.0);
                /// wheel.rotate(Quat::from_rotation_z(Angle::QUARTER_TURN));
                /// assert!(wheel.transform_point(Vec3::X).abs_diff_eq(Vec3::new(5.0, 1.0, 0.0), 1e-6));
            }]
            #[inline]
            pub fn rotate(&mut self, rotation: $rotation) {
                self.rotation = Self::chain(rotation, self.rotation);
            }

            /// Rotates about the object's own axes. The rotation stays at unit length
            /// however often this is called.
            #[inline]
            #[doc(alias = "rotateOnAxis")]
            pub fn rotate_local(&mut self, rotation: $rotation) {
                self.rotation = Self::chain(self.rotation, rotation);
            }

            /// Orbits `point`, in the parent's space, and rotates with the orbit.
            pub fn rotate_around(&mut self, point: $vector, rotation: $rotation) {
                self.translation = Self::orbit(self.translation, point, rotation);
                self.rotate(rotation);
            }

            /// Interpolates each part: translation and scale in a line, and the rotation the short
            /// way at constant speed.
            #[doc = example! { for $name
                /// use kinetree::Transform3;
                ///
                /// let end = Transform3::from_xyz(8.0, 0.0, 0.0);
                /// assert_eq!(Transform3::IDENTITY.lerp(end, 0.25), Transform3::from_xyz(2.0, 0.0, 0.0));
            }]
            #[inline]
            #[must_use]
            pub fn lerp(self, end: Self, t: Float) -> Self {
                Self {
                    translation: self.translation.lerp(end.translation, t),
                    rotation: self.rotation.slerp(end.rotation, t),
                    scale: self.scale.lerp(end.scale, t),
                }
            }

            /// Whether no number in it is infinite or NaN.
            #[inline]
            pub const fn is_finite(&self) -> bool {
                self.translation.is_finite() & self.rotation.is_finite() & self.scale.is_finite()
            }

            /// Whether any number in it is NaN.
            #[inline]
            pub const fn is_nan(&self) -> bool {
                self.translation.is_nan() | self.rotation.is_nan() | self.scale.is_nan()
            }

            /// Whether every pair of numbers differs by at most `max_abs_diff`.
            pub fn abs_diff_eq(&self, other: Self, max_abs_diff: Float) -> bool {
                self.translation.abs_diff_eq(other.translation, max_abs_diff)
                    && self.rotation.abs_diff_eq(other.rotation, max_abs_diff)
                    && self.scale.abs_diff_eq(other.scale, max_abs_diff)
            }
        }

        conversion!(|transform: $name| -> $affine { transform.to_affine() });

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str("translation ")?;
                self.translation.fmt(f)?;
                f.write_str(", rotation ")?;
                self.rotation.fmt(f)?;
                f.write_str(", scale ")?;
                self.scale.fmt(f)
            }
        }
    };
}
