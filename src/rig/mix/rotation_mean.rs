//! The weighted mean of many rotations, whatever their order and signs.
//!
//! It takes two passes. The first finds the main axis of the quaternions' second moments, which
//! no sign affects. The second averages the arcs from there, so that two rotations give their slerp.

use super::fade::MEAN_TERMS;
use crate::math::quat_lanes::{self as quats, Quats, Slerp};
use crate::simd::Lanes;

/// Each doubles the digits by which the main axis leads.
const SQUARINGS: usize = 5;

/// Σ weight × q qᵀ.
pub(super) struct Moments<L>([Quats<L>; 4]);

impl<L: Lanes> Moments<L> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([[L::splat(0.0); 4]; 4])
    }

    #[inline(always)]
    pub fn add(&mut self, rotation: Quats<L>, weight: L) {
        for i in 0..4 {
            for j in i..4 {
                self.0[i][j] = self.0[i][j] + rotation[i] * weight * rotation[j];
                self.0[j][i] = self.0[i][j];
            }
        }
    }

    /// The weights must add up to one.
    #[inline(always)]
    pub fn main_axis(self) -> Quats<L> {
        // The greatest eigenvalue is from 1/4 to 1, so this keeps its powers within 2^±32.
        let mut matrix = self.0;
        for entry in matrix.as_flattened_mut() {
            *entry = *entry + *entry;
        }
        for _ in 0..SQUARINGS {
            let before = matrix;
            for i in 0..4 {
                for j in i..4 {
                    matrix[i][j] = quats::dot(before[i], before[j]);
                    matrix[j][i] = matrix[i][j];
                }
            }
        }
        // Every row now lies along the axis. The one with the greatest diagonal is the longest.
        let (mut best, mut greatest) = (matrix[0], matrix[0][0]);
        for (i, row) in matrix.into_iter().enumerate().skip(1) {
            let is_longer = greatest.below(row[i]);
            (best, greatest) =
                (quats::select(is_longer, row, best), is_longer.select(row[i], greatest));
        }
        quats::normalize(best)
    }
}

/// Σ weight × the arc from `origin`, as a tangent there.
pub(super) struct Arcs<L> {
    origin: Quats<L>,
    sum: Quats<L>,
}

impl<L: Lanes> Arcs<L> {
    #[inline(always)]
    pub fn around(origin: Quats<L>) -> Self {
        Self { origin, sum: [L::splat(0.0); 4] }
    }

    #[inline(always)]
    pub fn add(&mut self, rotation: Quats<L>, weight: L) {
        let (one, cosine) = (L::splat(1.0), quats::dot(self.origin, rotation));
        let across = quats::combine(rotation, one, self.origin, cosine.xor(L::splat(-0.0)));
        // At the midpoint the slerp's ratio is φ / tan φ, and arc / sine follows from that.
        let (numerator, denominator) =
            Slerp::<L, MEAN_TERMS>::at(L::splat(0.5)).ratio(cosine.abs());
        let stretch = (numerator + numerator) / (denominator * (one + cosine.abs()));
        let factor = (stretch * weight).xor(cosine.and(L::splat(-0.0)));
        self.sum = quats::combine(self.sum, one, across, factor);
    }

    /// The rotation at the end of the summed arc.
    #[inline(always)]
    pub fn end(self) -> Quats<L> {
        // arc / tan arc, by Lambert's continued fraction.
        let square = quats::dot(self.sum, self.sum);
        let (mut numerator, mut denominator) = (L::splat(11.0), L::splat(1.0));
        for odd in [9.0, 7.0, 5.0, 3.0, 1.0] {
            (numerator, denominator) =
                (L::splat(odd) * numerator - square * denominator, numerator);
        }
        quats::normalize(quats::combine(self.origin, numerator, self.sum, denominator))
    }
}
