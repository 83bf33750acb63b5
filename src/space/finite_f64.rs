//! Checks f64 locals for NaN and infinity.

use super::numbers::Floats;
use crate::simd;

#[inline]
pub(super) fn one<T: Floats<f64, N>, const N: usize>(item: &T) -> bool {
    item.floats().iter().fold(true, |all, float| all & float.is_finite())
}

#[inline]
pub(super) fn all<T: Floats<f64, N>, const N: usize>(items: &[T]) -> bool {
    if !simd::IS_VECTOR_TARGET {
        return items.iter().all(one);
    }
    let sums = simd::vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; N];
            let groups = items.rchunks_exact(4);
            for item in groups.remainder() {
                sums.iter_mut().zip(item.floats()).for_each(|(sum, float)| *sum += float);
            }
            // Four at a time, since each addition to a sum waits for the one before.
            for group in groups {
                let [a, b, c, d] =
                    [group[0].floats(), group[1].floats(), group[2].floats(), group[3].floats()];
                for (i, sum) in sums.iter_mut().enumerate() {
                    *sum += (a[i] + b[i]) + (c[i] + d[i]);
                }
            }
            sums
        },
    );
    // A sum can also overflow from finite values, so a bad one only calls for a closer look.
    sums.iter().all(|sum| sum.is_finite()) || items.iter().all(one)
}
