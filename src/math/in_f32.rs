//! The value types in f32. The folders that it names take all that depends on the width from here.

/// The expression for f32, of one for each width.
macro_rules! by_width {
    ($single:expr, $double:expr) => {
        $single
    };
}

/// Declares a struct under the first of its two names.
macro_rules! value_type {
    ($(#[$attribute:meta])* pub struct $single:ident | $double:ident $fields:tt) => {
        $(#[$attribute])*
        pub struct $single $fields
    };
}

#[path = "camera/mod.rs"]
mod camera;
#[path = "kernels.rs"]
pub(crate) mod kernels;
#[macro_use]
#[path = "matrix/mod.rs"]
mod matrix;
#[path = "rotation/mod.rs"]
mod rotation;
#[path = "transform/mod.rs"]
mod transform;
#[path = "vector/mod.rs"]
mod vector;

use kernels::*;
pub use matrix::*;
pub use rotation::*;
pub use transform::*;
pub use vector::*;

use super::wide::{WideVec as Components, is_regular};
use super::{Angle, EulerRot, ProjectionError, Real, format};
use crate::float;
use crate::simd::{Arithmetic, Lanes, Quad, WWWW, XXXX, YYYY, ZZZZ, pick};

pub(crate) type Float = f32;
pub(crate) type Wide = f64;
pub(crate) type WideVec = super::WideVec<Wide>;
pub(crate) type WideAffine = super::WideAffine<Wide>;

#[inline]
fn wide(value: Float) -> Wide {
    value.into()
}

#[inline]
fn narrow(value: Wide) -> Float {
    value as f32
}

#[inline]
const fn product(factors: &[Float]) -> Float {
    let (mut product, mut i) = (1.0, 0);
    while i < factors.len() {
        (product, i) = (product * factors[i] as f64, i + 1);
    }
    product as f32
}

#[inline]
fn sin_cos(angle: Angle) -> (Float, Float) {
    angle.sin_cos()
}
