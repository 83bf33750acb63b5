//! An f64 that rescales itself, since there is no wider type to fall back on.

use core::cmp::Ordering;

use super::real::{Operators, Real};

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

const UP: f64 = power_of_two(512);
const DOWN: f64 = power_of_two(-512);
const LOW: f64 = power_of_two(-256);
const HIGH: f64 = power_of_two(256);

/// `digits × 2^(512 × steps)`. Its arithmetic is that of an f64 whose exponent has no bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scaled {
    /// From [`LOW`] and below [`HIGH`] in magnitude. Or zero or not finite, with no steps.
    digits: f64,
    steps: i32,
}

impl Scaled {
    #[inline]
    pub const fn new(digits: f64, steps: i32) -> Self {
        if digits.abs() >= LOW && digits.abs() < HIGH {
            Self { digits, steps }
        } else if digits == 0.0 {
            Self { digits, steps: 0 }
        } else {
            Self::rescaled(digits, steps)
        }
    }

    #[cold]
    const fn rescaled(mut digits: f64, mut steps: i32) -> Self {
        if !digits.is_finite() {
            return Self { digits, steps: 0 };
        }
        while digits.abs() >= HIGH {
            (digits, steps) = (digits * DOWN, steps.saturating_add(1));
        }
        while digits.abs() < LOW {
            (digits, steps) = (digits * UP, steps.saturating_sub(1));
        }
        Self { digits, steps }
    }

    #[inline]
    pub const fn times(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.steps.saturating_add(other.steps))
    }

    #[inline]
    pub const fn narrow(self) -> f64 {
        self.counted_from(0)
    }

    /// The digits that it has with these steps.
    #[inline]
    const fn counted_from(self, steps: i32) -> f64 {
        match self.steps.saturating_sub(steps) {
            0 => self.digits,
            1 => self.digits * UP,
            2 => self.digits * UP * UP,
            -1 => self.digits * DOWN,
            -2 => self.digits * DOWN * DOWN,
            3.. => self.digits * UP * UP * UP,
            _ => self.digits * DOWN * DOWN * DOWN,
        }
    }

    /// The digits of both at the steps of the larger, and those steps.
    #[inline]
    fn aligned(self, other: Self) -> (f64, f64, i32) {
        if self.steps == other.steps {
            (self.digits, other.digits, self.steps)
        } else {
            self.realigned(other)
        }
    }

    #[cold]
    fn realigned(self, other: Self) -> (f64, f64, i32) {
        let steps = |number: Self| if number.digits.is_normal() { number.steps } else { i32::MIN };
        let steps = steps(self).max(steps(other));
        (self.counted_from(steps), other.counted_from(steps), steps)
    }
}

impl From<f64> for Scaled {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

operator!(Add add, |a: Scaled, b: Scaled| -> Scaled {
    let (a, b, steps) = a.aligned(b);
    Scaled::new(a + b, steps)
});
operator!(Sub sub, |a: Scaled, b: Scaled| -> Scaled { a + -b });
operator!(Mul mul, |a: Scaled, b: Scaled| -> Scaled { a.times(b) });
operator!(Div div, |a: Scaled, b: Scaled| -> Scaled { Scaled::new(a.digits / b.digits, a.steps.saturating_sub(b.steps)) });
operator!(Add add, |a: Scaled, b: f64| -> Scaled { a + Scaled::from(b) });
operator!(Sub sub, |a: Scaled, b: f64| -> Scaled { a - Scaled::from(b) });
operator!(Mul mul, |a: Scaled, b: f64| -> Scaled { a * Scaled::from(b) });
operator!(Div div, |a: Scaled, b: f64| -> Scaled { a / Scaled::from(b) });
negation!(|a: Scaled| Scaled { digits: -a.digits, ..a });
fold!(Sum sum, Scaled, Scaled::ZERO, core::ops::Add::add);

impl PartialOrd for Scaled {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let (a, b, _) = self.aligned(*other);
        a.partial_cmp(&b)
    }
}

impl PartialEq<f64> for Scaled {
    #[inline]
    fn eq(&self, other: &f64) -> bool {
        *self == Self::from(*other)
    }
}

impl PartialOrd<f64> for Scaled {
    #[inline]
    fn partial_cmp(&self, other: &f64) -> Option<Ordering> {
        self.partial_cmp(&Self::from(*other))
    }
}

impl Operators<Self> for Scaled {}
impl Operators<f64> for Scaled {}

// Determinants carry their rounding errors along. Products of f32 values are exact in f64; these
// give f64 values the same digits to spare.
impl Scaled {
    /// The sum, and what rounding took from it (Knuth).
    fn exact_sum(self, other: Self) -> (Self, Self) {
        let sum = self + other;
        let from_other = sum - self;
        (sum, (self - (sum - from_other)) + (other - from_other))
    }

    /// The product, and what rounding took from it (Dekker).
    fn exact_product(self, other: Self) -> (Self, Self) {
        let halves = |digits: f64| {
            let spread = digits * (power_of_two(27) + 1.0);
            let high = spread - (spread - digits);
            (high, digits - high)
        };
        let ((a, b), (c, d)) = (halves(self.digits), halves(other.digits));
        let rest = ((a * c - self.digits * other.digits) + a * d + b * c) + b * d;
        (self.times(other), Self::new(rest, self.steps.saturating_add(other.steps)))
    }

    /// A minor to twice the precision, as a leading part and the rest.
    fn long_minor([[a, b], [c, d]]: [[Self; 2]; 2]) -> (Self, Self) {
        let ((first, first_rest), (second, second_rest)) = (a.exact_product(b), c.exact_product(d));
        let (difference, rest) = first.exact_sum(-second);
        difference.exact_sum(rest + (first_rest - second_rest))
    }
}

impl Real for Scaled {
    const ZERO: Self = Self::new(0.0, 0);
    const ONE: Self = Self::new(1.0, 0);
    const SERVES_F64: bool = true;

    #[inline]
    fn to_f64(self) -> f64 {
        self.narrow()
    }

    #[inline]
    fn abs(self) -> Self {
        Self { digits: self.digits.abs(), ..self }
    }

    #[inline]
    fn sqrt(self) -> Self {
        Self::new(crate::float::sqrt_f64(self.counted_from(self.steps & !1)), self.steps >> 1)
    }

    #[inline]
    fn copysign(self, sign: Self) -> Self {
        Self { digits: self.digits.copysign(sign.digits), ..self }
    }

    #[inline]
    fn is_finite(self) -> bool {
        self.digits.is_finite()
    }

    #[inline]
    fn is_normal(self) -> bool {
        self.digits.is_normal()
    }

    fn power_of_two(self) -> Self {
        Self { digits: self.digits.power_of_two(), ..self }
    }

    fn in_proportion(self, other: Self) -> (f64, f64) {
        let (a, b, _) = self.aligned(other);
        (a, b)
    }

    fn minor([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Self {
        let ((first, first_rest), (second, second_rest)) = (a.exact_product(b), c.exact_product(d));
        (first - second) + (first_rest - second_rest)
    }

    fn sum_of_minor_products(terms: impl Iterator<Item = [[[Self; 2]; 2]; 2]>) -> (Self, Self) {
        let [mut sum, mut rest, mut size] = [Self::ZERO; 3];
        for [(a, a_rest), (b, b_rest)] in terms.map(|minors| minors.map(Self::long_minor)) {
            let (term, term_rest) = a.exact_product(b);
            let (total, sum_rest) = sum.exact_sum(term);
            rest = rest + ((sum_rest + term_rest) + (a * b_rest + a_rest * b));
            (sum, size) = (total, size + term.abs());
        }
        (sum + rest, size)
    }
}

#[test]
fn it_rounds_as_an_f64_does_at_any_exponent() {
    let numbers = [0.0, -0.0, 1.0, -1.1, 0.7e-9, 3.3e15, -1e-70, 1.3e70];
    let unit = |exponent: i64| Scaled::from(power_of_two(exponent / 3));
    for exponent in (-3000..=3000).step_by(51).chain([0, 255, -258]) {
        let scale = unit(exponent) * unit(exponent) * unit(exponent);
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            let (x, y) = (scale * a, scale * b);
            let got = [
                (x + y) / scale,
                (x - y) / scale,
                x * y / scale / scale,
                x / y,
                (x * scale).sqrt() / scale,
            ];
            for (got, want) in
                got.map(Scaled::narrow).into_iter().zip([a + b, a - b, a * b, a / b, a.sqrt()])
            {
                assert!(got.to_bits() == want.to_bits() || (got.is_nan() && want.is_nan()));
            }
            assert_eq!((x.partial_cmp(&y), x == y), (a.partial_cmp(&b), a == b));
        }
    }
    for value in [f64::MAX, f64::MIN_POSITIVE, 5e-324, f64::INFINITY] {
        assert_eq!(Scaled::from(value).narrow(), value);
    }
}
