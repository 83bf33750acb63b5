//! `approx`'s comparisons, number by number.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use crate::math::{
    Affine2, Affine3, Angle, Mat3, Mat4, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, Vec4,
};

/// Two values are near when every pair of their numbers is.
macro_rules! by_numbers {
    ($($($name:ident)+: $numbers:expr;)+) => {$($(
        impl AbsDiffEq for $name {
            type Epsilon = f32;

            fn default_epsilon() -> f32 {
                f32::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
                pairs(self, other, $numbers).all(|(a, b)| a.abs_diff_eq(&b, epsilon))
            }
        }

        impl RelativeEq for $name {
            fn default_max_relative() -> f32 {
                f32::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: f32, max_relative: f32) -> bool {
                pairs(self, other, $numbers).all(|(a, b)| a.relative_eq(&b, epsilon, max_relative))
            }
        }

        impl UlpsEq for $name {
            fn default_max_ulps() -> u32 {
                f32::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: f32, max_ulps: u32) -> bool {
                pairs(self, other, $numbers).all(|(a, b)| a.ulps_eq(&b, epsilon, max_ulps))
            }
        }
    )+)+};
}

fn pairs<T: Copy, I: IntoIterator<Item = f32>>(
    a: &T,
    b: &T,
    numbers: impl Fn(T) -> I,
) -> impl Iterator<Item = (f32, f32)> {
    numbers(*a).into_iter().zip(numbers(*b))
}

by_numbers! {
    Vec2 Vec3 Vec4 Rot2 Quat: Self::to_array;
    Mat3 Mat4 Affine2 Affine3: |matrix| matrix.to_cols_array();
    Transform2 Transform3: |t| {
        t.translation.to_array().into_iter().chain(t.rotation.to_array()).chain(t.scale.to_array())
    };
}

/// Compares degrees, without wrapping. The default tolerances are those of `f32`.
impl AbsDiffEq for Angle {
    type Epsilon = f64;

    fn default_epsilon() -> f64 {
        f32::default_epsilon().into()
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: f64) -> bool {
        self.to_degrees_f64().abs_diff_eq(&other.to_degrees_f64(), epsilon)
    }
}

impl RelativeEq for Angle {
    fn default_max_relative() -> f64 {
        f32::default_max_relative().into()
    }

    fn relative_eq(&self, other: &Self, epsilon: f64, max_relative: f64) -> bool {
        self.to_degrees_f64().relative_eq(&other.to_degrees_f64(), epsilon, max_relative)
    }
}

/// Counts steps of the degrees as an `f32`.
impl UlpsEq for Angle {
    fn default_max_ulps() -> u32 {
        f32::default_max_ulps()
    }

    fn ulps_eq(&self, other: &Self, epsilon: f64, max_ulps: u32) -> bool {
        self.to_degrees().ulps_eq(&other.to_degrees(), epsilon as f32, max_ulps)
    }
}
