//! The only caller of libm, and the scalar helpers whose `core` forms differ between targets or panic.

pub(crate) use libm::{
    acos as acos_f64, atan2 as atan2_f64, atanf as atan, ceilf as ceil, exp as exp_f64,
    expm1 as exp_m1_f64, floorf as floor, roundf as round, sincos as sin_cos_f64, sqrt as sqrt_f64,
    sqrtf as sqrt,
};
#[cfg(feature = "alloc")]
pub(crate) use libm::{ceil as ceil_f64, floor as floor_f64};
// The next float above or below a finite one.
pub(crate) use libm::{nextafter as next_toward_f64, nextafterf as next_toward};

/// The f64 forms of the functions that the value types use, under the same names.
pub(crate) mod in_f64 {
    pub(crate) use libm::{atan, ceil, floor, round, sqrt};

    #[inline]
    pub(crate) const fn min(a: f64, b: f64) -> f64 {
        if a < b { a } else { b }
    }

    #[inline]
    pub(crate) const fn max(a: f64, b: f64) -> f64 {
        if a > b { a } else { b }
    }

    #[inline]
    pub(crate) fn lerp(a: f64, b: f64, t: f64) -> f64 {
        let mixed = a * (1.0 - t) + b * t;
        if a == b {
            a
        } else if mixed.is_finite() {
            mixed
        } else {
            // In halves, nothing overflows unless the result does.
            2.0 * (0.5 * a + (0.5 * b - 0.5 * a) * t)
        }
    }
}

/// The smaller value, or `b` on a tie. `f32::min` orders +0 and -0 differently on different targets.
#[inline]
pub(crate) const fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger value, or `b` on a tie.
#[inline]
pub(crate) const fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Exact at both ends and between equal values, and safe when `b - a` would overflow.
#[inline]
pub(crate) fn lerp(a: f32, b: f32, t: f32) -> f32 {
    let mixed = a * (1.0 - t) + b * t;
    if a == b {
        a
    } else if mixed.is_finite() {
        mixed
    } else {
        (f64::from(a) + (f64::from(b) - f64::from(a)) * f64::from(t)) as f32
    }
}

/// `value` brought into `0..period`. The remainder is exact, so it is the same on every target.
#[inline]
pub(crate) fn wrap_f64(value: f64, period: f64) -> f64 {
    if (0.0..period).contains(&value) {
        return value;
    }
    let rest = short_remainder(value, period).unwrap_or_else(|| libm::fmod(value, period));
    let wrapped = if rest < 0.0 { rest + period } else { rest + 0.0 };
    // A tiny negative remainder rounds up to the period itself.
    if wrapped == period { 0.0 } else { wrapped }
}

/// An exact remainder, perhaps less one period, for the usual clock: under 2²⁶ laps, whose product
/// with either half of the period's digits fits f64. A small chip is spared the code.
#[inline]
fn short_remainder(value: f64, period: f64) -> Option<f64> {
    let is_short =
        cfg!(target_pointer_width = "64") && (period..period * f64::from(1 << 26)).contains(&value);
    is_short.then(|| {
        let laps = round_f64(value / period).0;
        let high = f64::from_bits(period.to_bits() & u64::MAX << 27);
        (value - laps * high) - laps * (period - high)
    })
}

/// A sum with this has no fraction, and a whole number's low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// The nearest whole number to a value below 2⁵¹, and its low 32 bits, by two additions.
#[inline(always)]
pub(crate) fn round_f64(value: f64) -> (f64, i32) {
    let shifted = value + ROUNDER;
    (shifted - ROUNDER, shifted.to_bits() as i32)
}

pub(crate) const SMALL_ANGLE: f64 = 1e5;

/// [`small_sin_cos_f64`], for any angle.
pub(crate) fn quick_sin_cos_f64(angle: f64) -> (f64, f64) {
    if angle.abs() < SMALL_ANGLE { small_sin_cos_f64(angle) } else { sin_cos_f64(angle) }
}

/// A sine and cosine to 3e-16, below [`SMALL_ANGLE`]. It has no branch, so a loop of them runs in lanes.
#[inline(always)]
pub(crate) fn small_sin_cos_f64(angle: f64) -> (f64, f64) {
    use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};
    /// A quarter turn in two parts. The first has so few digits that its multiples are exact.
    const HIGH: f64 = f64::from_bits(FRAC_PI_2.to_bits() & u64::MAX << 20);
    const LOW: f64 = (FRAC_PI_2 - HIGH) + 6.123_233_995_736_766e-17;
    /// Taylor's terms, from the second power on.
    const TERMS: [f64; 15] = {
        let (mut terms, mut factorial, mut power) = ([0.0; 15], 1.0, 2);
        while power <= 16 {
            factorial *= power as f64;
            terms[power - 2] = if power & 2 == 0 { 1.0 } else { -1.0 } / factorial;
            power += 1;
        }
        terms
    };
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let (quarters, quadrant) = (shifted - ROUNDER, shifted.to_bits());
    let rest = (angle - quarters * HIGH) - quarters * LOW;
    let (square, t) = (rest * rest, TERMS);
    let fourth = square * square;
    let series = |[a, b, c, d, e, f, g, h]: [f64; 8]| {
        let low = (a + b * square) + (c + d * square) * fourth;
        low + ((e + f * square) + (g + h * square) * fourth) * (fourth * fourth)
    };
    let sin = rest + rest * square * series([t[1], t[3], t[5], t[7], t[9], t[11], t[13], 0.0]);
    let cos = 1.0 + square * series([t[0], t[2], t[4], t[6], t[8], t[10], t[12], t[14]]);
    let (sin, cos) = (sin.to_bits(), cos.to_bits());
    let swap = (sin ^ cos) & (quadrant & 1).wrapping_neg();
    let signed = |bits: u64, quadrant: u64| f64::from_bits(bits ^ (quadrant & 2) << 62);
    (signed(sin ^ swap, quadrant), signed(cos ^ swap, quadrant.wrapping_add(1)))
}

#[test]
fn wrapping_is_exact_on_both_sides_of_a_lap() {
    let narrow = [1e-40f32, 0.1, 1.0 / 3.0, 2.0, 16_777_215.0, 3e38].map(f64::from);
    let wide = [1e-320, 3e-308, 0.1, 1.0 + f64::EPSILON, 2.0 - f64::EPSILON, 13.69, 1e298];
    for period in narrow.into_iter().chain(wide) {
        for laps in (0..30).flat_map(|power| [(1 << power) - 1, 1 << power, 3 << power >> 1]) {
            for step in [-2, -1, 0, 1, 1 << 40] {
                let bits = (period * f64::from(laps + 1)).to_bits().wrapping_add_signed(step);
                let value = f64::from_bits(bits);
                assert_eq!(wrap_f64(value, period).to_bits(), (value % period).to_bits());
            }
        }
    }
}

#[test]
fn the_quick_sine_is_within_a_rounding_of_libm() {
    for step in -200_000..200_000 {
        for angle in
            [1e-9, 1e-4, core::f64::consts::FRAC_PI_4, 3.3].map(|unit| f64::from(step) * unit)
        {
            let (quick, exact) = (quick_sin_cos_f64(angle), sin_cos_f64(angle));
            assert!((quick.0 - exact.0).abs().max((quick.1 - exact.1).abs()) < 3e-16, "{angle}");
        }
    }
}
