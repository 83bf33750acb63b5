//! Sine and cosine: one polynomial, for single angles and for lanes, exact at quarter turns.

use crate::simd::{Arithmetic, Lanes, Quad};

// Minimax fits on ±45°, off by 2e-9 and 1e-10 before rounding. With x in radians,
// sin x = x + x³ tail(SIN) and cos x = 1 - x²/2 + x⁴ tail(COS).
const SIN: [f32; 3] = [-0.166_666_51, 0.008_331_973, -0.000_194_949_5];
const COS: [f32; 3] = [0.041_666_646, -0.001_388_736_2, 2.443_773e-5];

#[inline(always)]
fn tail<L: Lanes>([a, b, c]: [L; 3], x2: L) -> L {
    a + x2 * (b + x2 * c)
}

#[inline(always)]
fn near_zero<L: Lanes>(x: L) -> (L, L) {
    let x2 = x * x;
    let odd = tail([L::splat(SIN[0]), L::splat(SIN[1]), L::splat(SIN[2])], x2);
    let even = tail([L::splat(COS[0]), L::splat(COS[1]), L::splat(COS[2])], x2);
    (x + x * x2 * odd, L::splat(1.0) + (x2 * L::splat(-0.5) + x2 * x2 * even))
}

/// The same sums for one angle: sin, cos, -sin and -cos, side by side. Its zeros are never -0.
#[inline(always)]
fn cycle_near_zero(x: f32) -> [f32; 4] {
    let signed = |sin: f32, cos: f32| Quad::from_array([sin, cos, -sin, -cos]);
    let (x, x2) = (Quad::splat(x), Quad::splat(x) * Quad::splat(x));
    let [lowest, _] = x.zip(x2);
    let tail = tail([0, 1, 2].map(|i| signed(SIN[i], COS[i])), x2);
    let leading = Quad::from_array([0.0, 1.0, 0.0, -1.0]);
    (leading + (lowest * signed(1.0, -0.5) + lowest * x2 * tail)).to_array()
}

/// The low bits of the nearest number of quarter turns, and the radians that are left.
#[inline]
fn reduced(degrees: f64) -> (i32, f64) {
    // Below 1e15 a multiple of 90 is exact, and so is the subtraction.
    let degrees =
        if degrees.abs() < 1e15 { degrees } else { crate::float::wrap_f64(degrees, 360.0) };
    let (quarters, low_bits) = crate::float::round_f64(degrees * (1.0 / 90.0));
    (low_bits, (degrees - quarters * 90.0) * (core::f64::consts::PI / 180.0))
}

pub(crate) fn sin_cos_degrees_f64(degrees: f64) -> (f64, f64) {
    let (low_bits, rest) = reduced(degrees);
    let (sin, cos) = crate::float::sin_cos_f64(rest);
    let (cycle, quadrant) = ([sin + 0.0, cos, 0.0 - sin, -cos], (low_bits & 3) as usize);
    (cycle[quadrant], cycle[(quadrant + 1) & 3])
}

#[inline]
pub(crate) fn sin_cos_degrees(degrees: f64) -> (f32, f32) {
    let (low_bits, rest) = reduced(degrees);
    let cycle = cycle_near_zero(rest as f32);
    // A table avoids an unpredictable branch.
    let quadrant = (low_bits & 3) as usize;
    (cycle[quadrant], cycle[(quadrant + 1) & 3])
}

/// The angle is in quarter turns, and below 2²² of them.
#[inline(always)]
pub(crate) fn sin_cos_quarters<L: Lanes>(quarters: L) -> (L, L) {
    let whole = round(quarters);
    let (sin, cos) = near_zero((quarters - whole) * L::splat(core::f32::consts::FRAC_PI_2));
    let quadrant = whole - L::splat(4.0) * round(whole * L::splat(0.25));
    // For -2..=2 these are exactly the quadrant's own cosine and sine.
    let quadrant_cos = L::splat(1.0) - quadrant.abs();
    let quadrant_sin = quadrant * (L::splat(2.0) - quadrant.abs());
    (sin * quadrant_cos + cos * quadrant_sin, cos * quadrant_cos - sin * quadrant_sin)
}

#[inline(always)]
fn round<L: Lanes>(value: L) -> L {
    let rounder = L::splat(1.5 * (1u32 << 23) as f32);
    (value + rounder) - rounder
}
