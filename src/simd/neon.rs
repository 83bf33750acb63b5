//! Four lanes on aarch64. 32-bit Arm is left to the scalar back end: its NEON flushes subnormals.

use core::arch::aarch64::*;

use super::{Arithmetic, Lanes, MAX_QUADS};

/// This module is compiled only when the target has NEON, so its intrinsics are always available.
#[derive(Clone, Copy)]
pub(crate) struct Neon(float32x4_t);

intrinsic_operators!(Neon: Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32);

impl Arithmetic for Neon {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_array([value; 4])
    }
}

impl Lanes for Neon {
    one_quad!(float32x4_t);

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the target has NEON, and no memory is touched.
        Self(unsafe {
            vreinterpretq_f32_u32(vandq_u32(
                vreinterpretq_u32_f32(self.0),
                vreinterpretq_u32_f32(other.0),
            ))
        })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON, and no memory is touched.
        Self(unsafe {
            vreinterpretq_f32_u32(veorq_u32(
                vreinterpretq_u32_f32(self.0),
                vreinterpretq_u32_f32(other.0),
            ))
        })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: the target has NEON, and no memory is touched.
        Self(unsafe { vsqrtq_f32(self.0) })
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        // SAFETY: the target has NEON, and no memory is touched.
        Self(unsafe { vreinterpretq_f32_u32(vcltq_f32(self.0, other.0)) })
    }

    #[inline(always)]
    fn all_below(self, other: Self) -> bool {
        // SAFETY: the target has NEON, and no memory is touched.
        unsafe { vminvq_u32(vcltq_f32(self.0, other.0)) != 0 }
    }

    #[cfg(not(miri))]
    #[inline(always)]
    fn settled(mut self) -> Self {
        // SAFETY: it holds no instruction.
        unsafe {
            core::arch::asm!("/* {:v} */", inout(vreg) self.0, options(nomem, nostack, preserves_flags));
        }
        self
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        let (a, b) = (whole(self.0), whole(other.0));
        // SAFETY: the target has NEON, and no memory is touched.
        unsafe { [Self(whole(vzip1q_f32(a, b))), Self(whole(vzip2q_f32(a, b)))] }
    }
}

/// Hides where the lanes came from. The compiler would otherwise transpose one lane at a time.
#[inline(always)]
#[cfg_attr(miri, allow(unused_mut))]
fn whole(mut vector: float32x4_t) -> float32x4_t {
    #[cfg(not(miri))]
    // SAFETY: it holds no instruction.
    unsafe {
        core::arch::asm!("/* {:v} */", inout(vreg) vector, options(pure, nomem, nostack, preserves_flags));
    }
    vector
}
