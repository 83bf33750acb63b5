//! Checks a slice of locals for NaN and infinity at the speed of memory.

use super::numbers::Floats;
use crate::simd::{self, Arithmetic, Kernel, Lanes, Quad};

#[inline]
pub(super) fn all<T: Floats<f32, N>, const N: usize>(items: &[T]) -> bool {
    if !simd::IS_VECTOR_TARGET {
        return items.iter().all(one);
    }
    // A sum can also overflow from finite values, so a bad one only calls for a closer look.
    (items.len() >= GROUP && simd::run(SumIsFinite(items))) || items.iter().all(one)
}

#[inline]
pub(super) fn one<T: Floats<f32, N>, const N: usize>(item: &T) -> bool {
    let floats = item.floats();
    if !simd::IS_VECTOR_TARGET {
        return floats.iter().all(|float| float.is_finite());
    }
    let mut zeros = Quad::splat(0.0);
    for start in (0..N).step_by(4) {
        // Anything finite times zero is zero, and anything else is NaN. The last quad may overlap.
        zeros = zeros + Quad::load(&floats[start.min(N - 4)..]) * Quad::splat(0.0);
    }
    zeros.all_below(Quad::splat(1.0))
}

/// Four values of an even number of floats fill whole vectors of eight.
const GROUP: usize = 4;

struct SumIsFinite<'a, T, const N: usize>(&'a [T]);

impl<T: Floats<f32, N>, const N: usize> Kernel for SumIsFinite<'_, T, N> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        const { assert!(N % 2 == 0) };
        let mut sums = [L::splat(0.0); N];
        // Four streams keep more reads in flight than one. They run backwards, so that what the
        // solver reads first is the freshest in the cache.
        let quarter = self.0.len() / (4 * GROUP) * GROUP;
        let (streamed, rest) = self.0.split_at(4 * quarter);
        let stream = |i: usize| streamed[i * quarter..][..quarter].chunks_exact(GROUP);
        for ((a, b), (c, d)) in stream(0).zip(stream(1)).zip(stream(2).zip(stream(3))).rev() {
            add(&mut sums, a);
            add(&mut sums, b);
            add(&mut sums, c);
            add(&mut sums, d);
        }
        for group in rest.chunks_exact(GROUP) {
            add(&mut sums, group);
        }
        add(&mut sums, &self.0[self.0.len() - GROUP..]);
        let mut total = L::splat(0.0);
        for &sum in &sums[..N / L::QUADS] {
            total = total + sum;
        }
        total.abs().all_below(L::splat(f32::INFINITY))
    }
}

#[inline(always)]
fn add<L: Lanes, T: Floats<f32, N>, const N: usize>(sums: &mut [L; N], group: &[T]) {
    let floats = [group[0].floats(), group[1].floats(), group[2].floats(), group[3].floats()];
    for (sum, chunk) in sums.iter_mut().zip(floats.as_flattened().chunks_exact(L::WIDTH)) {
        *sum = *sum + L::load(chunk);
    }
}
