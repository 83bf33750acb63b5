//! Four lanes on WebAssembly with simd128.

use core::arch::wasm32::*;

use super::{Arithmetic, Lanes, MAX_QUADS};

/// This module is compiled only when the target has simd128, so its intrinsics are always available.
#[derive(Clone, Copy)]
pub(crate) struct Simd128(v128);

intrinsic_operators!(Simd128: Add add f32x4_add, Sub sub f32x4_sub, Mul mul f32x4_mul, Div div f32x4_div);

impl Arithmetic for Simd128 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_array([value; 4])
    }
}

impl Lanes for Simd128 {
    one_quad!(v128);

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(f32x4_sqrt(self.0))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        Self(f32x4_lt(self.0, other.0))
    }

    #[inline(always)]
    fn all_below(self, other: Self) -> bool {
        i32x4_all_true(f32x4_lt(self.0, other.0))
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        [
            Self(i32x4_shuffle::<0, 4, 1, 5>(self.0, other.0)),
            Self(i32x4_shuffle::<2, 6, 3, 7>(self.0, other.0)),
        ]
    }
}
