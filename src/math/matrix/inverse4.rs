//! The determinant and inverse of a `Mat4`: in lanes when that is provably safe, else with wide numbers.
//!
//! Lane `i` pairs with lanes `i ^ 1`, `i ^ 2` and `i ^ 3`. Those orders are all even permutations,
//! so one formula gives every cofactor, with no signs to flip.

use core::array::from_fn;

use super::*;

const LEAST_DETERMINANT: Float = by_width!(1e-12, 1e-150);
const LARGEST_ROW: Float = by_width!(1e7, 1e60);

/// The lanes `i`, `i ^ 1`, `i ^ 2` and `i ^ 3`.
#[inline(always)]
fn partners(column: Quad) -> [Quad; 4] {
    [
        column,
        column.permute::<{ pick(1, 0, 3, 2) }>(),
        column.permute::<{ pick(2, 3, 0, 1) }>(),
        column.permute::<{ pick(3, 2, 1, 0) }>(),
    ]
}

/// Lane `i` works for row `i ^ 1`, so that one of its three partners needs no shuffle.
#[inline(always)]
fn minors([a0, _, a2, a3]: [Quad; 4], [b0, _, b2, b3]: [Quad; 4]) -> [Quad; 3] {
    [a3 * b2 - a2 * b3, a2 * b0 - a0 * b2, a0 * b3 - a3 * b0]
}

/// The cofactor of row `i ^ 1` in lane `i`.
#[inline(always)]
fn expand([a0, _, a2, a3]: [Quad; 4], [m0, m3, m2]: [Quad; 3]) -> Quad {
    a0 * m0 + a3 * m3 + a2 * m2
}

/// Whether the lanes are enough: little cancels, and nothing that matters can overflow or underflow.
#[inline(always)]
fn is_safe(columns: [Quad; 4], determinant: Quad) -> bool {
    let [x, y, z, w] = [columns[0].abs(), columns[1].abs(), columns[2].abs(), columns[3].abs()];
    let ([z0, _, z2, z3], [w0, _, w2, w3]) = (partners(z), partners(w));
    let pairs = [z3 * w2 + z2 * w3, z2 * w0 + z0 * w2, z0 * w3 + z3 * w0];
    // The total magnitude of the determinant's 24 terms.
    let terms = (partners(x)[1] * expand(partners(y), pairs)).sum();
    (terms * Quad::splat(1.0 / 16.0) + Quad::splat(LEAST_DETERMINANT)).all_below(determinant.abs())
        && ((x + y) + (z + w)).all_below(Quad::splat(LARGEST_ROW))
}

/// Implies [`is_safe`] at a third of the cost, and holds for a placement whose scales are alike.
///
/// The terms with one entry of the last column come to at most that entry times the sums of the
/// other rows. An affine has them all in the last lane, which so gets most of the allowance of 16.
#[inline(always)]
fn is_plainly_safe([x, y, z, w]: [Quad; 4], determinant: Quad) -> bool {
    let (sums, w) = (x.abs() + y.abs() + z.abs(), w.abs());
    let neighbour = partners(sums)[1];
    let shares = Quad::from_array([4.0, 4.0, 4.0, 1.0 / 15.0]);
    let terms = partners(sums * neighbour)[2] * (neighbour * w * shares);
    let in_range = (sums + w).below(Quad::splat(0.5 * LARGEST_ROW));
    (terms + Quad::splat(2.0 * LEAST_DETERMINANT)).all_below(determinant.abs().and(in_range))
}

#[inline(always)]
fn from_columns([x, y, z, w]: [Quad; 4]) -> Mat4 {
    Mat4::from_cols_array_2d(&[x.to_array(), y.to_array(), z.to_array(), w.to_array()])
}

type WideColumn = [Wide; 4];

/// The determinant and the total magnitude of its terms, by Laplace's expansion in pairs of columns.
/// With all factors accurate, it holds up for a matrix that is thin in three directions.
fn wide_determinant([x, y, z, w]: [WideColumn; 4]) -> (Wide, Wide) {
    let splits =
        [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]];
    Wide::sum_of_minor_products(
        splits
            .into_iter()
            .map(|[i, j, k, l]| [[[x[i], y[j]], [x[j], y[i]]], [[z[k], w[l]], [z[l], w[k]]]]),
    )
}

/// The cofactors of a column, from the other three.
fn wide_cofactors(a: WideColumn, b: WideColumn, c: WideColumn) -> WideColumn {
    from_fn(|i| {
        let minor = |j: usize, k: usize| Wide::minor([b[i ^ j], c[i ^ k]], [b[i ^ k], c[i ^ j]]);
        a[i ^ 1] * minor(2, 3) + a[i ^ 2] * minor(3, 1) + a[i ^ 3] * minor(1, 2)
    })
}

fn wide_dot(a: WideColumn, b: WideColumn) -> Wide {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

impl Mat4 {
    /// The determinant.
    pub fn determinant(&self) -> Float {
        narrow(wide_determinant(self.wide_columns()).0)
    }

    /// The inverse. `None` if the matrix is singular to within rounding, whatever its scale,
    /// or if it or its inverse is not finite.
    #[inline]
    #[doc(alias = "inverse", alias = "invert")]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        let [x, y, z, w] = self.lanes();
        let (xs, ys, zs, ws) = (partners(x), partners(y), partners(z), partners(w));
        let (back, front) = (minors(zs, ws), minors(xs, ys));
        let rows = [expand(ys, back), expand(xs, back), expand(ws, front), expand(zs, front)];
        let determinant = (xs[1] * rows[0]).sum();
        let is_plain = crate::simd::IS_VECTOR_TARGET && is_plainly_safe([x, y, z, w], determinant);
        let factors = Quad::from_array([1.0, -1.0, 1.0, -1.0]) / determinant;
        let [y, x, w, z] = Quad::transpose(rows);
        let mut columns = [x * factors, y * factors, z * factors, w * factors];
        if !is_plain {
            let mut inverse = from_columns(columns);
            if !self.confirm_inverse(&mut inverse, determinant.to_array()[0]) {
                return None;
            }
            columns = inverse.lanes();
        }
        Some(from_columns(columns))
    }

    /// Keeps what the lanes gave if that is safe, and else replaces it. False if there is no inverse.
    #[inline(never)]
    #[cold]
    fn confirm_inverse(&self, inverse: &mut Self, determinant: Float) -> bool {
        is_safe(self.lanes(), Quad::splat(determinant))
            || self.wide_inverse().map(|wide| *inverse = wide).is_some()
    }

    fn wide_columns(&self) -> [WideColumn; 4] {
        self.to_cols_array_2d().map(|column| column.map(wide))
    }

    #[inline(never)]
    #[cold]
    fn wide_inverse(&self) -> Option<Self> {
        let columns = self.wide_columns();
        let rows: [WideColumn; 4] =
            from_fn(|j| wide_cofactors(columns[j ^ 1], columns[j ^ 2], columns[j ^ 3]));
        let (determinant, terms) = wide_determinant(columns);
        let sizes = columns.map(|column| column.map(Wide::abs));
        let sensitivity: Wide = (0..4).map(|j| wide_dot(sizes[j], rows[j].map(Wide::abs))).sum();
        let inverse =
            Self::from_cols_array_2d(&from_fn(|i| from_fn(|j| narrow(rows[j][i] / determinant))));
        (is_regular(determinant, sensitivity, terms) && inverse.is_finite()).then_some(inverse)
    }
}

/// Otherwise the bits would depend on which of the two was asked.
#[test]
fn what_is_plainly_safe_is_safe() {
    let mut seed = 1u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as Float / (1 << 23) as Float - 1.0
    };
    let (mut plain, mut refused) = (0, 0);
    for case in 0..20_000 {
        let scale = [1.0, 1.0, by_width!(1e-3, 1e-37), by_width!(4e6, 4e59)][case / 2 % 4];
        let mut entries: [Float; 16] = from_fn(|_| random() * scale);
        if case % 2 == 0 {
            [entries[3], entries[7], entries[11]] = [0.0; 3];
        }
        let matrix = Mat4::from_cols_array(&entries);
        let (columns, determinant) = (matrix.lanes(), Quad::splat(matrix.determinant()));
        let (is_plain, is_safe) =
            (is_plainly_safe(columns, determinant), is_safe(columns, determinant));
        assert!(is_safe || !is_plain, "{matrix:?}");
        (plain, refused) = (plain + u32::from(is_plain), refused + u32::from(!is_safe));
    }
    assert!(plain > 1_000 && refused > 1_000, "{plain} and {refused}");
}
