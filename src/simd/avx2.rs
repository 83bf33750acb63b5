//! Eight lanes on x86-64, chosen at run time unless the build already targets AVX2.

use core::arch::x86_64::*;
use core::mem::transmute;
use core::sync::atomic::{AtomicU8, Ordering};

use super::lanes::{FIELD_WINDOW, LEAST_MINIFLOAT};
use super::{Arithmetic, Kernel, Lanes, MAX_QUADS};

/// Private to this file and handed to kernels only by [`try_run`], so code that names this type
/// runs only on a CPU with AVX2.
#[derive(Clone, Copy)]
struct Avx2(__m256);

/// Runs `kernel` on eight lanes, or hands it back if the CPU lacks them.
#[inline]
pub(super) fn try_run<K: Kernel>(kernel: K) -> Result<K::Output, K> {
    #[target_feature(enable = "avx2")]
    unsafe fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    if is_available() {
        // SAFETY: the CPU and the operating system support AVX2.
        Ok(unsafe { run(kernel) })
    } else {
        Err(kernel)
    }
}

#[inline]
fn is_available() -> bool {
    const UNKNOWN: u8 = 2;
    // `cpuid` traps under a hypervisor, so ask once. The answer never changes a result.
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);

    if cfg!(target_feature = "avx2") {
        return true;
    }
    let mut answer = ANSWER.load(Ordering::Relaxed);
    if answer == UNKNOWN {
        answer = u8::from(detect());
        ANSWER.store(answer, Ordering::Relaxed);
    }
    answer == 1
}

#[cold]
fn detect() -> bool {
    const OSXSAVE_AND_AVX: u32 = 1 << 27 | 1 << 28;
    const XMM_AND_YMM_SAVED: u64 = 0b110;
    const AVX2: u32 = 1 << 5;
    // SAFETY: every x86-64 CPU has `cpuid`, and `xgetbv` runs only once OSXSAVE has been seen.
    unsafe {
        __cpuid(0).eax >= 7
            && __cpuid(1).ecx & OSXSAVE_AND_AVX == OSXSAVE_AND_AVX
            && _xgetbv(0) & XMM_AND_YMM_SAVED == XMM_AND_YMM_SAVED
            && __cpuid_count(7, 0).ebx & AVX2 != 0
    }
}

intrinsic_operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);

impl Arithmetic for Avx2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_set1_ps(value) })
    }
}

impl Lanes for Avx2 {
    type Double = Avx2Double;

    const QUADS: usize = 2;

    #[inline(always)]
    fn call(work: impl FnOnce()) {
        #[inline]
        #[target_feature(enable = "avx2")]
        unsafe fn call(work: impl FnOnce()) {
            work();
        }

        // SAFETY: the type proves AVX2.
        unsafe { call(work) }
    }

    #[inline(always)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "avx2")]
        unsafe fn call<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        // SAFETY: the type proves AVX2.
        unsafe { call(work) }
    }

    #[inline(always)]
    fn from_quads([low, high]: [[f32; 4]; MAX_QUADS]) -> Self {
        // SAFETY: the type proves AVX2; a quad and `__m128` are 16 bytes with no invalid patterns.
        Self(unsafe {
            _mm256_set_m128(transmute::<[f32; 4], __m128>(high), transmute::<[f32; 4], __m128>(low))
        })
    }

    #[inline(always)]
    fn to_quads(self) -> [[f32; 4]; MAX_QUADS] {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        unsafe { transmute::<__m256, [[f32; 4]; 2]>(self.0) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_and_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_xor_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0) })
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_blendv_ps(no.0, yes.0, self.0) })
    }

    #[inline(always)]
    fn from_integers<const SIZE: usize>(bytes: &[u8]) -> Self {
        let start = bytes[..8 * SIZE].as_ptr();
        // SAFETY: the type proves AVX2, and each load reads the 8 × SIZE bytes just checked, unaligned.
        Self(unsafe {
            _mm256_cvtepi32_ps(match SIZE {
                1 => _mm256_cvtepi8_epi32(_mm_loadl_epi64(start.cast())),
                2 => _mm256_cvtepi16_epi32(_mm_loadu_si128(start.cast())),
                4 => _mm256_loadu_si256(start.cast()),
                _ => unreachable!(),
            })
        })
    }

    #[inline(always)]
    fn from_minifloats(bytes: &[u8]) -> Self {
        // SAFETY: the type proves AVX2, and the load reads the 8 bytes just checked, unaligned.
        Self(unsafe {
            let bytes = _mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes[..8].as_ptr().cast()));
            let least = _mm256_set1_epi32(LEAST_MINIFLOAT);
            _mm256_castsi256_ps(_mm256_add_epi32(_mm256_slli_epi32::<20>(bytes), least))
        })
    }

    #[inline(always)]
    fn from_fields(windows: [&[u8; FIELD_WINDOW]; 2], bounds: &[u8], is_short: bool) -> [Self; 2] {
        let bounds = &bounds[..9];
        // SAFETY: the type proves AVX2, and each load reads the 8 or 16 bytes of a slice, unaligned.
        unsafe {
            let starts = _mm256_cvtepu8_epi32(_mm_loadl_epi64(bounds[..8].as_ptr().cast()));
            let ends = _mm256_cvtepu8_epi32(_mm_loadl_epi64(bounds[1..].as_ptr().cast()));
            // The compiler guards a shift that it cannot see to be below 32.
            let widths = _mm256_and_si256(_mm256_sub_epi32(ends, starts), _mm256_set1_epi32(31));
            let beyond = _mm256_sllv_epi32(_mm256_set1_epi32(-1), widths);
            let shifts = _mm256_and_si256(starts, _mm256_set1_epi32(7));
            let mut at = _mm256_srli_epi32::<3>(starts);
            // A quad's fields lie within 16 bytes, so one shuffle gives each lane the four around
            // its own. In a short row those of both quads lie within the same 16.
            let mut bytes = [_mm256_setzero_si256(); 2];
            if is_short {
                for (bytes, window) in bytes.iter_mut().zip(windows) {
                    *bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128(window.as_ptr().cast()));
                }
            } else {
                // Read apart, or the compiler takes all the starts through an integer register.
                let high = usize::from(core::ptr::from_ref(&bounds[4]).read_volatile() / 8 % 16);
                at = _mm256_sub_epi32(at, _mm256_shuffle_epi32::<0>(at));
                for (bytes, window) in bytes.iter_mut().zip(windows) {
                    let high = window[high..high + 16].as_ptr();
                    *bytes = _mm256_loadu2_m128i(high.cast(), window.as_ptr().cast());
                }
            }
            let low_bytes = _mm_setr_epi32(0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c);
            let at = _mm256_shuffle_epi8(at, _mm256_set_m128i(low_bytes, low_bytes));
            let order = _mm256_add_epi32(at, _mm256_set1_epi32(0x0302_0100));
            let mut lanes = [Self::splat(0.0); 2];
            for (lanes, bytes) in lanes.iter_mut().zip(bytes) {
                let words = _mm256_shuffle_epi8(bytes, order);
                let fields = _mm256_andnot_si256(beyond, _mm256_srlv_epi32(words, shifts));
                *lanes = Self(_mm256_cvtepi32_ps(fields));
            }
            lanes
        }
    }

    #[inline(always)]
    fn all_below(self, other: Self) -> bool {
        // SAFETY: the type proves AVX2, and no memory is touched.
        unsafe { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)) == 0xff }
    }

    #[inline(always)]
    fn shuffle<const PICK: i32>(self, other: Self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_shuffle_ps::<PICK>(self.0, other.0) })
    }

    #[cfg(not(miri))]
    #[inline(always)]
    fn settled(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        unsafe fn settled(mut vector: __m256) -> __m256 {
            // SAFETY: there is no instruction.
            unsafe {
                core::arch::asm!("/* {0} */", inout(ymm_reg) vector, options(nomem, nostack, preserves_flags));
            }
            vector
        }

        // SAFETY: the type proves AVX2.
        Self(unsafe { settled(self.0) })
    }

    /// From the intrinsic the compiler makes two shuffles.
    #[cfg(not(miri))]
    #[inline(always)]
    fn shift_in(self, other: Self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        unsafe fn shift_in(low: __m256, high: __m256) -> __m256 {
            let shifted;
            // SAFETY: the caller has AVX2, and only the named registers are touched.
            unsafe {
                core::arch::asm!(
                    "vpalignr {shifted}, {high}, {low}, 4",
                    shifted = lateout(ymm_reg) shifted,
                    high = in(ymm_reg) high,
                    low = in(ymm_reg) low,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            shifted
        }

        // SAFETY: the type proves AVX2.
        Self(unsafe { shift_in(self.0, other.0) })
    }

    #[inline(always)]
    fn with_w_of(self, other: Self) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_blend_ps::<0x88>(self.0, other.0) })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: the type proves AVX2, and no memory is touched.
        unsafe {
            [Self(_mm256_unpacklo_ps(self.0, other.0)), Self(_mm256_unpackhi_ps(self.0, other.0))]
        }
    }

    #[inline(always)]
    fn interleave([a, b, c]: [Self; 3]) -> [Self; 3] {
        // SAFETY: the type proves AVX2, and no memory is touched.
        unsafe {
            [
                Self(_mm256_permute2f128_ps::<0x20>(a.0, b.0)),
                Self(_mm256_blend_ps::<0xf0>(c.0, a.0)),
                Self(_mm256_permute2f128_ps::<0x31>(b.0, c.0)),
            ]
        }
    }
}

/// Named only through [`Avx2`], and so only on a CPU with AVX2.
#[derive(Clone, Copy)]
struct Avx2Double(__m256d);

intrinsic_operators!(Avx2Double: Add add _mm256_add_pd, Sub sub _mm256_sub_pd, Mul mul _mm256_mul_pd, Div div _mm256_div_pd);

impl super::lanes_f64::Arithmetic for Avx2Double {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        // SAFETY: the type proves AVX2, and no memory is touched.
        Self(unsafe { _mm256_set1_pd(value) })
    }
}

impl super::lanes_f64::Lanes for Avx2Double {
    #[inline(always)]
    fn from_array(quad: [f64; 4]) -> Self {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        Self(unsafe { transmute::<[f64; 4], __m256d>(quad) })
    }

    #[inline(always)]
    fn to_array(self) -> [f64; 4] {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        unsafe { transmute::<__m256d, [f64; 4]>(self.0) }
    }

    #[inline(always)]
    fn all_below(self, other: Self) -> bool {
        // SAFETY: the type proves AVX2, and no memory is touched.
        unsafe { _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LT_OQ>(self.0, other.0)) == 0xf }
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        // SAFETY: the type proves AVX2, and no memory is touched.
        unsafe {
            [Self(_mm256_unpacklo_pd(self.0, other.0)), Self(_mm256_unpackhi_pd(self.0, other.0))]
        }
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the type proves AVX2, and no memory is touched.
        unsafe {
            let (even, odd) = (_mm256_unpacklo_pd(a.0, b.0), _mm256_unpackhi_pd(a.0, b.0));
            let (later_even, later_odd) =
                (_mm256_unpacklo_pd(c.0, d.0), _mm256_unpackhi_pd(c.0, d.0));
            [
                Self(_mm256_permute2f128_pd::<0x20>(even, later_even)),
                Self(_mm256_permute2f128_pd::<0x20>(odd, later_odd)),
                Self(_mm256_permute2f128_pd::<0x31>(even, later_even)),
                Self(_mm256_permute2f128_pd::<0x31>(odd, later_odd)),
            ]
        }
    }
}

#[test]
fn detection_agrees_with_std() {
    assert_eq!(detect(), std::is_x86_feature_detected!("avx2"));
}
