//! Small square systems, row after row in a slice. Inlined, so that a size that is known unrolls them.

/// The length is a multiple of six.
#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.chunks_exact(6).zip(b.chunks_exact(6)).fold(0.0, |sum, (a, b)| {
        sum + ((a[0] * b[0] + a[2] * b[2] + a[4] * b[4])
            + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]))
    })
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
}

#[inline(always)]
pub(super) fn set_diagonal(matrix: &mut [f64], size: usize, value: f64) {
    matrix.fill(0.0);
    (0..size).for_each(|i| matrix[i * size + i] = value);
}

/// Adds `a` times `b` transposed.
#[inline(always)]
pub(super) fn add_product(matrix: &mut [f64], a: &[f64], b: &[f64]) {
    for (row, &factor) in matrix.chunks_exact_mut(b.len()).zip(a) {
        add_scaled(row, b, factor);
    }
}

/// Gaussian elimination on the upper triangle. A positive definite matrix needs no pivoting.
#[inline(always)]
pub(super) fn solve_symmetric(matrix: &mut [f64], values: &mut [f64]) {
    let size = values.len();
    for i in 0..size {
        let (row, below) = matrix[i * size..].split_at_mut(size);
        row[i] = 1.0 / row[i];
        for (j, other) in (i + 1..size).zip(below.chunks_exact_mut(size)) {
            let factor = -row[j] * row[i];
            add_scaled(&mut other[j..], &row[j..], factor);
            values[j] += values[i] * factor;
        }
    }
    for i in (0..size).rev() {
        let row = &matrix[i * size..][..size];
        values[i] = (i + 1..size).fold(values[i], |rest, j| rest - row[j] * values[j]) * row[i];
    }
}

/// The determinant of A Bᵀ, from their columns. A little is added to the diagonal, so that a direction
/// in which no tool ever moves counts as a constant factor.
#[inline(always)]
pub(super) fn overlap(matrix: &mut [f64], size: usize, a: &[f64], b: &[f64]) -> Determinant {
    set_diagonal(matrix, size, 1e-10);
    for (a, b) in a.chunks_exact(size).zip(b.chunks_exact(size)) {
        add_product(matrix, a, b);
    }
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
        for other in below.chunks_exact_mut(size) {
            let factor = -other[i] * inverse;
            add_scaled(other, row, factor);
        }
    }
    determinant
}

/// With many goals, the product would underflow an f64.
pub(super) type Determinant = crate::math::Scaled;
