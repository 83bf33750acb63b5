//! Small square systems, row after row in a slice. Every length is a multiple of six, and the loops go six at a time.
//! They are inlined, so that a size that is known unrolls them.

use crate::simd::lanes_f64::Lanes;
use crate::simd::{self, Kernel};

#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (a, b) in a.chunks_exact(6).zip(b.chunks_exact(6)) {
        sum +=
            (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
    }
    sum
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    let mut at = 0;
    while let (Some(sums), Some(values)) = (sums.get_mut(at..at + 6), values.get(at..at + 6)) {
        for i in 0..6 {
            sums[i] += values[i] * factor;
        }
        at += 6;
    }
}

/// Sets `matrix` to A Bᵀ plus `diagonal`, from the columns of A and B that count. Of a symmetric one it
/// may leave out the lower triangle.
#[inline(always)]
pub(super) fn set_product<L: Lanes>(
    matrix: &mut [f64],
    size: usize,
    [a, b]: [&[f64]; 2],
    counts: impl Fn(usize) -> bool,
    is_symmetric: bool,
    diagonal: f64,
) {
    for top in 0..size / 6 {
        for left in if is_symmetric { top } else { 0 }..size / 6 {
            // The two halves of a row overlap.
            let mut sums = [[L::splat(0.0); 2]; 6];
            for column in 0..a.len() / size {
                if !counts(column) {
                    continue;
                }
                let (a, b) =
                    (&a[column * size + 6 * top..][..6], &b[column * size + 6 * left..][..6]);
                let halves = [
                    L::from_array([b[0], b[1], b[2], b[3]]),
                    L::from_array([b[2], b[3], b[4], b[5]]),
                ];
                for row in 0..6 {
                    let (factor, [low, high]) = (L::splat(a[row]), sums[row]);
                    sums[row] = [low + halves[0] * factor, high + halves[1] * factor];
                }
            }
            for (row, [low, high]) in sums.into_iter().enumerate() {
                let entries = &mut matrix[(6 * top + row) * size + 6 * left..][..6];
                entries[..4].copy_from_slice(&low.to_array());
                entries[4..].copy_from_slice(&high.to_array()[2..]);
            }
        }
    }
    for i in 0..size {
        matrix[i * size + i] += diagonal;
    }
}

/// Gaussian elimination on the upper triangle. A positive definite matrix needs no pivoting.
#[inline(always)]
pub(super) fn solve_symmetric(matrix: &mut [f64], values: &mut [f64]) {
    let size = values.len();
    for i in 0..size {
        let (row, below) = matrix[i * size..].split_at_mut(size);
        let inverse = 1.0 / row[i];
        for j in i + 1..size {
            let (factor, first) = (-row[j] * inverse, j / 6 * 6);
            add_scaled(&mut below[(j - i - 1) * size..][first..size], &row[first..], factor);
            values[j] += values[i] * factor;
        }
        row[i] = inverse;
    }
    for i in (0..size).rev() {
        values[i] *= matrix[i * size + i];
        for j in 0..i {
            values[j] -= matrix[j * size + i] * values[i];
        }
    }
}

/// The determinant of A Bᵀ, from their columns. A little is added to the diagonal, so that a direction
/// in which no tool ever moves counts as a constant factor.
#[inline(always)]
fn overlap<L: Lanes>(matrix: &mut [f64], size: usize, columns: [&[f64]; 2]) -> Determinant {
    set_product::<L>(matrix, size, columns, |_| true, false, 1e-10);
    let mut determinant = Determinant::from(1.0);
    for i in 0..size {
        let entry = |row: usize| matrix[row * size + i].abs();
        let pivot = (i + 1..size).fold(i, |best, j| if entry(j) > entry(best) { j } else { best });
        let (row, below) = matrix[i * size..].split_at_mut(size);
        if pivot != i {
            row.swap_with_slice(&mut below[(pivot - i - 1) * size..][..size]);
        }
        let inverse = 1.0 / row[i];
        if !inverse.is_finite() {
            return Determinant::from(0.0);
        }
        determinant = determinant * Determinant::from(if pivot == i { row[i] } else { -row[i] });
        for j in 0..size - i - 1 {
            let other = &mut below[j * size..][..size];
            let factor = -other[i] * inverse;
            add_scaled(other, row, factor);
        }
    }
    determinant
}

/// [`overlap`], for the dispatcher.
pub(super) struct Overlap<'a> {
    pub matrix: &'a mut [f64],
    pub size: usize,
    pub columns: [&'a [f64]; 2],
}

impl Kernel for Overlap<'_> {
    type Output = Determinant;

    #[inline(always)]
    fn run<L: simd::Lanes>(self) -> Determinant {
        match self.size {
            6 if simd::IS_VECTOR_TARGET => overlap::<L::Double>(&mut [0.0; 36], 6, self.columns),
            size => overlap::<L::Double>(self.matrix, size, self.columns),
        }
    }
}

/// With many goals, the product would underflow an f64.
pub(super) type Determinant = crate::math::Scaled;
