//! Determinants that carry their rounding errors along. Products of f32 values are exact in f64;
//! these give f64 values the same digits to spare.

use super::Real;

/// A product, and what rounding took from it.
pub(super) trait ExactProduct: Real {
    fn exact_product(self, other: Self) -> (Self, Self);
}

/// The sum, and what rounding took from it (Knuth).
fn exact_sum<W: Real>(a: W, b: W) -> (W, W) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

pub(super) fn minor<W: ExactProduct>([a, b]: [W; 2], [c, d]: [W; 2]) -> W {
    let ((first, first_rest), (second, second_rest)) = (a.exact_product(b), c.exact_product(d));
    (first - second) + (first_rest - second_rest)
}

/// A minor to twice the precision, as a leading part and the rest.
fn long_minor<W: ExactProduct>([[a, b], [c, d]]: [[W; 2]; 2]) -> (W, W) {
    let ((first, first_rest), (second, second_rest)) = (a.exact_product(b), c.exact_product(d));
    let (difference, rest) = exact_sum(first, -second);
    exact_sum(difference, rest + (first_rest - second_rest))
}

pub(super) fn sum_of_minor_products<W: ExactProduct>(
    terms: impl Iterator<Item = [[[W; 2]; 2]; 2]>,
) -> (W, W) {
    let [mut sum, mut rest, mut size] = [W::ZERO; 3];
    for [(a, a_rest), (b, b_rest)] in terms.map(|minors| minors.map(long_minor)) {
        let (term, term_rest) = a.exact_product(b);
        let (total, sum_rest) = exact_sum(sum, term);
        rest = rest + ((sum_rest + term_rest) + (a * b_rest + a_rest * b));
        (sum, size) = (total, size + term.abs());
    }
    (sum + rest, size)
}
