//! Four lanes on x86.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::mem::transmute;

use super::lanes::{FIELD_WINDOW, LEAST_MINIFLOAT, field_word};
use super::{Arithmetic, Lanes, MAX_QUADS};

/// This module is compiled only when the target has SSE2, so its intrinsics are always available.
#[derive(Clone, Copy)]
pub(crate) struct Sse2(__m128);

intrinsic_operators!(Sse2: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);

impl Arithmetic for Sse2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_array([value; 4])
    }
}

impl Lanes for Sse2 {
    one_quad!(__m128);

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the target has SSE2, and no memory is touched.
        Self(unsafe { _mm_and_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has SSE2, and no memory is touched.
        Self(unsafe { _mm_xor_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: the target has SSE2, and no memory is touched.
        Self(unsafe { _mm_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        // SAFETY: the target has SSE2, and no memory is touched.
        Self(unsafe { _mm_cmplt_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn from_integers<const SIZE: usize>(bytes: &[u8]) -> Self {
        let mut padded = [0; 16];
        padded[..4 * SIZE].copy_from_slice(&bytes[..4 * SIZE]);
        // SAFETY: the target has SSE2, and every 16 bytes are a valid `__m128i`.
        Self(unsafe {
            let packed = transmute::<[u8; 16], __m128i>(padded);
            // Each integer goes to the top of its lane, and a shift brings its sign down with it.
            _mm_cvtepi32_ps(match SIZE {
                1 => {
                    let doubled = _mm_unpacklo_epi8(packed, packed);
                    _mm_srai_epi32::<24>(_mm_unpacklo_epi16(doubled, doubled))
                }
                2 => _mm_srai_epi32::<16>(_mm_unpacklo_epi16(packed, packed)),
                _ => packed,
            })
        })
    }

    #[inline(always)]
    fn from_minifloats(bytes: &[u8]) -> Self {
        // SAFETY: the target has SSE2, and no memory is touched.
        Self(unsafe {
            let shifted = _mm_slli_epi32::<20>(widen(bytes));
            _mm_castsi128_ps(_mm_add_epi32(shifted, _mm_set1_epi32(LEAST_MINIFLOAT)))
        })
    }

    /// Lanes cannot shift by different amounts, so each field is masked where it lies and then scaled.
    #[inline(always)]
    fn from_fields(windows: [&[u8; FIELD_WINDOW]; 2], bounds: &[u8], _: bool) -> [Self; 2] {
        let bounds = &bounds[..5];
        // SAFETY: the target has SSE2, and no memory is touched.
        unsafe {
            let (starts, one) = (widen(bounds), _mm_castps_si128(_mm_set1_ps(1.0)));
            let shifts = _mm_slli_epi32::<23>(_mm_and_si128(starts, _mm_set1_epi32(7)));
            let widths = _mm_slli_epi32::<23>(_mm_sub_epi32(widen(&bounds[1..]), starts));
            let lowest = _mm_add_epi32(one, shifts);
            let beyond = _mm_castsi128_ps(_mm_add_epi32(lowest, widths));
            let mask = _mm_cvttps_epi32(_mm_sub_ps(beyond, _mm_castsi128_ps(lowest)));
            let down = _mm_castsi128_ps(_mm_sub_epi32(one, shifts));
            let mut lanes = [Self::splat(0.0); 2];
            for (lanes, window) in lanes.iter_mut().zip(windows) {
                let word = |lane: usize| field_word(window, bounds[lane]) as i32;
                let words = _mm_setr_epi32(word(0), word(1), word(2), word(3));
                *lanes = Self(_mm_mul_ps(_mm_cvtepi32_ps(_mm_and_si128(words, mask)), down));
            }
            lanes
        }
    }

    #[inline(always)]
    fn all_below(self, other: Self) -> bool {
        // SAFETY: the target has SSE2, and no memory is touched.
        unsafe { _mm_movemask_ps(_mm_cmplt_ps(self.0, other.0)) == 0xf }
    }

    #[inline(always)]
    fn shuffle<const PICK: i32>(self, other: Self) -> Self {
        // SAFETY: the target has SSE2, and no memory is touched.
        Self(unsafe { _mm_shuffle_ps::<PICK>(self.0, other.0) })
    }

    #[cfg(not(miri))]
    #[inline(always)]
    fn whole(mut self) -> Self {
        // SAFETY: the target has SSE2, and there is no instruction.
        unsafe {
            core::arch::asm!(
                "/* {0} */",
                inout(xmm_reg) self.0,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        self
    }

    #[cfg(not(miri))]
    #[inline(always)]
    fn settled(mut self) -> Self {
        // SAFETY: the target has SSE2, and there is no instruction.
        unsafe {
            core::arch::asm!("/* {0} */", inout(xmm_reg) self.0, options(nomem, nostack, preserves_flags));
        }
        self
    }

    /// From intrinsics the compiler makes a copy before each shuffle, and two more shuffles of the
    /// mask: nine instructions for these four.
    #[cfg(not(any(miri, target_feature = "avx")))]
    #[inline(always)]
    fn spread(self) -> [Self; 4] {
        let mask = Self::from_array([0.0, 0.0, 0.0, f32::from_bits(u32::MAX)]);
        let (x, y, z, w);
        // SAFETY: the target has SSE2, and only the named registers are touched.
        unsafe {
            core::arch::asm!(
                "pshufd {x}, {w}, 0x00",
                "pshufd {y}, {w}, 0x55",
                "pshufd {z}, {w}, 0xaa",
                "andps {w}, {mask}",
                x = out(xmm_reg) x,
                y = out(xmm_reg) y,
                z = out(xmm_reg) z,
                w = inout(xmm_reg) self.0 => w,
                mask = in(xmm_reg) mask.0,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: the target has SSE2, and no memory is touched.
        unsafe { [Self(_mm_unpacklo_ps(self.0, other.0)), Self(_mm_unpackhi_ps(self.0, other.0))] }
    }
}

/// Four bytes, with one to a lane.
#[inline(always)]
fn widen(bytes: &[u8]) -> __m128i {
    let word = i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    // SAFETY: the target has SSE2, and no memory is touched.
    unsafe {
        let zero = _mm_setzero_si128();
        _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(word), zero), zero)
    }
}

#[inline(always)]
pub(super) fn prefetch_line(address: *const i8) {
    // SAFETY: the target has SSE2, and a prefetch is a hint that never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}
