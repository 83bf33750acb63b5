//! The value types in f64, from the same files as those in f32.

#![allow(clippy::duplicate_mod, reason = "one source serves both widths")]
#![allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "f32 needs them")]

/// The expression for f64, of one for each width.
macro_rules! by_width {
    ($single:expr, $double:expr) => {
        $double
    };
}

/// Declares a struct under the second of its two names. In the shared files, the first then means it too.
/// Of its docs it keeps the first line, which must be a whole sentence.
macro_rules! value_type {
    (
        #[doc = $summary:literal]
        $(#[doc = $doc:literal])*
        #[derive $derives:tt]
        $(#[$attribute:meta])*
        pub struct $single:ident | $double:ident $fields:tt
    ) => {
        #[doc = $summary]
        /// In f64.
        ///
        #[doc = concat!("It has the methods of [`", stringify!($single), "`](crate::", stringify!($single), "), whose page has the details and the examples.")]
        #[derive $derives]
        $(#[$attribute])*
        pub struct $double $fields

        pub(crate) type $single = $double;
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
use crate::float::in_f64 as float;
use crate::simd::lanes_f64::{Arithmetic, Lanes, Quad};
use crate::simd::{WWWW, XXXX, YYYY, ZZZZ, pick};

pub(crate) type Float = f64;
pub(crate) type Wide = super::wide::Scaled;
pub(crate) type WideVec = super::WideVec<Wide>;
pub(crate) type WideAffine = super::WideAffine<Wide>;

#[inline]
fn wide(value: Float) -> Wide {
    value.into()
}

#[inline]
fn narrow(value: Wide) -> Float {
    value.narrow()
}

#[inline]
const fn product(factors: &[Float]) -> Float {
    let (mut product, mut i) = (Wide::new(1.0, 0), 0);
    while i < factors.len() {
        (product, i) = (product.times(Wide::new(factors[i], 0)), i + 1);
    }
    product.narrow()
}

#[inline]
fn sin_cos(angle: Angle) -> (Float, Float) {
    super::trig::sin_cos_degrees_f64(angle.to_degrees_f64())
}
