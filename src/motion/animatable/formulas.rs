//! The arithmetic on single components, in f64.

use crate::math::Real;

/// Never leaves the range of its ends, and loses nothing to a small fraction.
#[inline]
pub(super) fn line([start, end]: [f64; 2], fraction: f64) -> f64 {
    // This way round, equal ends give their very bits, even at -0.
    start - (start - end) * fraction
}

/// The cubic Hermite spline of glTF, whose tangents are per unit of time.
#[inline]
pub(super) fn hermite([start, leaving, arriving, end]: [f64; 4], t: f64, span: f64) -> f64 {
    let rest = 1.0 - t;
    line([start, end], t * t * (3.0 - 2.0 * t)) + span * t * rest * (leaving * rest - arriving * t)
}

/// The derivative of [`hermite`] by `t`.
pub(super) fn hermite_slope([start, leaving, arriving, end]: [f64; 4], t: f64, span: f64) -> f64 {
    let tangents = leaving * (1.0 - t) * (1.0 - 3.0 * t) + arriving * t * (3.0 * t - 2.0);
    (end - start) * 6.0 * t * (1.0 - t) + span * tangents
}

/// A linear function of numbers. If they fill f64, a difference or a product can overflow though
/// the result does not: then it is worked out again at a smaller scale.
#[inline]
pub(super) fn with_headroom<W: Real, const N: usize>(
    numbers: [f64; N],
    mix: impl Fn([f64; N]) -> f64,
) -> W {
    // 2¹⁶⁰, which is more than any span between two keys.
    const HEADROOM: f64 = (1u128 << 80) as f64 * (1u128 << 80) as f64;
    let mixed = mix(numbers);
    if mixed.is_finite() {
        mixed.into()
    } else {
        W::from(mix(numbers.map(|number| number / HEADROOM))) * HEADROOM
    }
}

pub(crate) fn padded<F: Into<f64> + Copy>(numbers: &[F]) -> [f64; 4] {
    core::array::from_fn(|i| numbers.get(i).map_or(0.0, |&number| number.into()))
}
