//! `approx`'s comparisons for an angle.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use crate::math::Angle;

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
