//! `approx`'s comparisons, number by number.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use super::types::*;

/// Two values are near when every pair of their numbers is.
macro_rules! by_numbers {
    ($($($name:ident)+: $numbers:expr;)+) => {$($(
        impl AbsDiffEq for $name {
            type Epsilon = Float;

            fn default_epsilon() -> Float {
                Float::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: Float) -> bool {
                pairs(self, other, $numbers).all(|(a, b)| a.abs_diff_eq(&b, epsilon))
            }
        }

        impl RelativeEq for $name {
            fn default_max_relative() -> Float {
                Float::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: Float, max_relative: Float) -> bool {
                pairs(self, other, $numbers).all(|(a, b)| a.relative_eq(&b, epsilon, max_relative))
            }
        }

        impl UlpsEq for $name {
            fn default_max_ulps() -> u32 {
                Float::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: Float, max_ulps: u32) -> bool {
                pairs(self, other, $numbers).all(|(a, b)| a.ulps_eq(&b, epsilon, max_ulps))
            }
        }
    )+)+};
}

fn pairs<T: Copy, I: IntoIterator<Item = Float>>(
    a: &T,
    b: &T,
    numbers: impl Fn(T) -> I,
) -> impl Iterator<Item = (Float, Float)> {
    numbers(*a).into_iter().zip(numbers(*b))
}

by_numbers! {
    Vec2 Vec3 Vec4 Rot2 Quat: Self::to_array;
    Mat3 Mat4 Affine2 Affine3: |matrix| matrix.to_cols_array();
    Transform2 Transform3: |t| {
        t.translation.to_array().into_iter().chain(t.rotation.to_array()).chain(t.scale.to_array())
    };
}
