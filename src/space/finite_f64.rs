//! Checks f64 locals for NaN and infinity.

use crate::simd;

/// A value's numbers in the order of memory, so that reading them is a plain load.
pub(crate) trait Floats<const N: usize> {
    fn floats(&self) -> [f64; N];
}

#[inline]
pub(super) fn one<T: Floats<N>, const N: usize>(item: &T) -> bool {
    item.floats().iter().fold(true, |all, float| all & float.is_finite())
}

#[inline]
pub(super) fn all<T: Floats<N>, const N: usize>(items: &[T]) -> bool {
    let sums = simd::vectorized(|| {
        let mut sums = [0.0; N];
        for item in items.iter().rev() {
            sums.iter_mut().zip(item.floats()).for_each(|(sum, float)| *sum += float);
        }
        sums
    });
    // A sum can also overflow from finite values, so a bad one only calls for a closer look.
    sums.iter().all(|sum| sum.is_finite()) || items.iter().all(one)
}
