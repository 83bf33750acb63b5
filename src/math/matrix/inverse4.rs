//! The determinant and inverse of a `Mat4`: in lanes when that is provably safe, else with wide numbers.
//!
//! Lane `i` pairs with lanes `i ^ 1`, `i ^ 2` and `i ^ 3`. Those orders are all even permutations,
//! so one formula gives every cofactor, with no signs to flip.

use core::array::from_fn;

use super::*;

/// The lanes `i ^ 1`, `i ^ 2` and `i ^ 3`.
#[inline(always)]
fn partners(column: Quad) -> [Quad; 3] {
    [
        column.permute::<{ pick(1, 0, 3, 2) }>(),
        column.permute::<{ pick(2, 3, 0, 1) }>(),
        column.permute::<{ pick(3, 2, 1, 0) }>(),
    ]
}

#[inline(always)]
fn minors([a1, a2, a3]: [Quad; 3], [b1, b2, b3]: [Quad; 3]) -> [Quad; 3] {
    [a2 * b3 - a3 * b2, a3 * b1 - a1 * b3, a1 * b2 - a2 * b1]
}

#[inline(always)]
fn expand([a1, a2, a3]: [Quad; 3], [m1, m2, m3]: [Quad; 3]) -> Quad {
    a1 * m1 + a2 * m2 + a3 * m3
}

/// The total magnitude of the determinant's 24 terms, from the magnitudes of the entries.
#[inline(always)]
fn permanent([x, y, z, w]: [Quad; 4]) -> Quad {
    let ([z1, z2, z3], [w1, w2, w3]) = (partners(z), partners(w));
    (x * expand(partners(y), [z2 * w3 + z3 * w2, z3 * w1 + z1 * w3, z1 * w2 + z2 * w1])).sum()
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
        let determinant = (x * rows[0]).sum();
        let sizes = [x.abs(), y.abs(), z.abs(), w.abs()];
        // The lanes are enough when little cancels, and nothing that matters can overflow or underflow.
        let floor =
            permanent(sizes) * Quad::splat(1.0 / 16.0) + Quad::splat(by_width!(1e-12, 1e-150));
        if !(floor.all_below(determinant.abs())
            && ((sizes[0] + sizes[1]) + (sizes[2] + sizes[3]))
                .all_below(Quad::splat(by_width!(1e7, 1e60))))
        {
            return self.wide_inverse();
        }
        let (plus, minus) = (Quad::splat(1.0) / determinant, Quad::splat(-1.0) / determinant);
        let [x, y, z, w] =
            Quad::transpose([rows[0] * plus, rows[1] * minus, rows[2] * plus, rows[3] * minus]);
        Some(Self::from_cols_array_2d(&[x.to_array(), y.to_array(), z.to_array(), w.to_array()]))
    }

    fn wide_columns(&self) -> [WideColumn; 4] {
        self.to_cols_array_2d().map(|column| column.map(wide))
    }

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
