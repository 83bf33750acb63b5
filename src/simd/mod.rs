//! The lane type and its back ends. All `unsafe` and `target_arch` live here.
//!
//! A kernel is written once over [`Lanes`], which offers only lane-wise, correctly rounded
//! arithmetic and data movement. Every back end therefore gives the same bits.

#![allow(unsafe_code)]

#[allow(unused_imports, reason = "the targets' lane check compiles this file alone")]
pub(crate) use self::{
    cache::{prefetch, prefetch_item},
    dispatch::{run, vectorized},
    lanes::{Arithmetic, Kernel, Lanes, MAX_QUADS, MAX_WIDTH, WWWW, XXXX, YYYY, ZZZZ, pick},
    lanes::{FIELD_WINDOW, MAX_FIELD_BITS, SHORT_ROW_BITS, minifloat},
    sheet::{Corner, Sheet},
    stack::StackList,
};

/// Implements the four arithmetic operators of a one-field lane type from its intrinsics.
#[allow(unused_macros, reason = "targets without SIMD have no use for it")]
macro_rules! intrinsic_operators {
    ($lanes:ident: $($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl core::ops::$operator for $lanes {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe, reason = "which intrinsics are safe depends on the compiler")]
            fn $method(self, other: Self) -> Self {
                // SAFETY: it touches no memory, and a value of this type proves that the CPU has
                // the instruction (see the type's own comment).
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}

/// The items of [`Lanes`] for a type whose one field is a `$vector` of four floats.
#[allow(unused_macros, reason = "targets without SIMD have no use for it")]
macro_rules! one_quad {
    ($vector:ty) => {
        type Double = crate::simd::lanes_f64::Quad;

        const QUADS: usize = 1;

        #[inline(always)]
        fn from_quads(quads: [[f32; 4]; MAX_QUADS]) -> Self {
            // SAFETY: both types are 16 bytes, and every bit pattern is valid in each.
            Self(unsafe { core::mem::transmute::<[f32; 4], $vector>(quads[0]) })
        }

        #[inline(always)]
        fn to_quads(self) -> [[f32; 4]; MAX_QUADS] {
            // SAFETY: both types are 16 bytes, and every bit pattern is valid in each.
            [unsafe { core::mem::transmute::<$vector, [f32; 4]>(self.0) }; MAX_QUADS]
        }
    };
}

/// Compiles the first group of items where `condition` holds and the second elsewhere.
macro_rules! either {
    (if ($condition:meta) { $($yes:item)* } else { $($no:item)* }) => {
        $(#[cfg($condition)] $yes)*
        $(#[cfg(not($condition))] $no)*
    };
}

either! {
    if (all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2")) {
        pub(crate) use sse2::Sse2 as Quad;
    } else {
        either! {
            if (all(target_arch = "aarch64", target_feature = "neon")) {
                pub(crate) use neon::Neon as Quad;
            } else {
                either! {
                    if (all(target_arch = "wasm32", target_feature = "simd128")) {
                        pub(crate) use wasm::Simd128 as Quad;
                    } else {
                        pub(crate) use scalar::Scalar as Quad;
                    }
                }
            }
        }
    }
}

#[cfg(all(
    target_arch = "x86_64",
    target_feature = "sse2",
    not(target_env = "sgx"),
    not(kinetree_no_avx2)
))]
mod avx2;
mod cache;
mod dispatch;
mod lanes;
pub(crate) mod lanes_f64;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[allow(dead_code, reason = "where the target has SIMD, only the tests use it")]
mod scalar;
mod sheet;
#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod sse2;
mod stack;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

/// Whether the target has SIMD. Those that do also overlap instructions, and have room for more code.
pub(crate) const IS_VECTOR_TARGET: bool = align_of::<Quad>() > align_of::<f32>();

#[cfg(test)]
pub(crate) use tests::on_every_back_end;
