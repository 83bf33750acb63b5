//! Double-double numbers, good to about 1e-31, and textbook formulas in them.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The sum of a leading part and a rest.
#[derive(Clone, Copy, Debug)]
pub struct Precise(f64, f64);

pub const PI: Precise = Precise(std::f64::consts::PI, 1.224_646_799_147_353_2e-16);

pub fn exact(value: f64) -> Precise {
    Precise(value, 0.0)
}

fn sum(a: f64, b: f64) -> Precise {
    let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
    Precise(a + b, small - ((a + b) - large))
}

impl Add for Precise {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self(leading, rest) = sum(self.0, other.0);
        sum(leading, rest + self.1 + other.1)
    }
}

impl Neg for Precise {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Sub for Precise {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Precise {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let leading = self.0 * other.0;
        sum(leading, self.0.mul_add(other.0, -leading) + self.0 * other.1 + self.1 * other.0)
    }
}

impl Div for Precise {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let leading = self.0 / other.0;
        sum(leading, (self - other * exact(leading)).0 / other.0)
    }
}

impl Precise {
    pub fn rounded(self) -> f64 {
        self.0
    }

    pub fn sqrt(self) -> Self {
        let root = exact(self.0.sqrt());
        if root.0 == 0.0 { root } else { (root + self / root) * exact(0.5) }
    }

    /// Taylor's series, for up to a full turn.
    pub fn sin_cos(self) -> (Self, Self) {
        let (mut sums, mut term) = ([exact(0.0); 4], exact(1.0));
        for n in 0..60 {
            sums[n % 4] = sums[n % 4] + term;
            term = term * self / exact(n as f64 + 1.0);
        }
        (sums[1] - sums[3], sums[0] - sums[2])
    }

    /// One step of Newton's method from the f64 value.
    pub fn atan2(self, x: Self) -> Self {
        let guess = exact(self.0.atan2(x.0));
        let (sin, cos) = guess.sin_cos();
        guess + (self * cos - x * sin) / (x * cos + self * sin)
    }
}

pub fn sin_cos_degrees(degrees: f64) -> (Precise, Precise) {
    (exact(degrees % 360.0) * PI / exact(180.0)).sin_cos()
}

pub fn lift<const N: usize>(value: impl Into<[f64; N]>) -> [Precise; N] {
    value.into().map(exact)
}

pub fn dot<const N: usize>(a: [Precise; N], b: [Precise; N]) -> Precise {
    (0..N).fold(exact(0.0), |total, i| total + a[i] * b[i])
}

pub fn length<const N: usize>(v: [Precise; N]) -> Precise {
    dot(v, v).sqrt()
}

pub fn unit<const N: usize>(v: [Precise; N]) -> [Precise; N] {
    let length = length(v);
    v.map(|c| c / length)
}

pub fn distance<const N: usize>(a: [Precise; N], b: [Precise; N]) -> Precise {
    length::<N>(from_fn(|i| a[i] - b[i]))
}

/// Kahan's formula, in radians.
pub fn angle_between<const N: usize>(a: [Precise; N], b: [Precise; N]) -> Precise {
    let (a, b) = (unit(a), unit(b));
    exact(2.0) * distance(a, b).atan2(distance(a, b.map(Neg::neg)))
}

pub fn cross(a: [Precise; 3], b: [Precise; 3]) -> [Precise; 3] {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// Turns `v` by a quaternion of any length.
pub fn rotate(quat: [Precise; 4], v: [Precise; 3]) -> [Precise; 3] {
    let [x, y, z, w] = unit(quat);
    let across = cross([x, y, z], v);
    let inward = cross([x, y, z], across);
    from_fn(|i| v[i] + exact(2.0) * (w * across[i] + inward[i]))
}

/// Gauss-Jordan elimination with partial pivoting.
pub fn inverse(matrix: [[f64; 4]; 4]) -> [[Precise; 4]; 4] {
    let mut rows: [[Precise; 8]; 4] =
        from_fn(|r| from_fn(|c| exact(if c < 4 { matrix[r][c] } else { f64::from(c == r + 4) })));
    for c in 0..4 {
        let best = (c..4).max_by(|&a, &b| rows[a][c].0.abs().total_cmp(&rows[b][c].0.abs()));
        rows.swap(c, best.unwrap());
        let pivot = rows[c].map(|entry| entry / rows[c][c]);
        rows = rows.map(|row| from_fn(|i| row[i] - row[c] * pivot[i]));
        rows[c] = pivot;
    }
    rows.map(|row| from_fn(|c| row[c + 4]))
}

#[test]
fn the_model_meets_closed_forms() {
    let (sin, cos) = sin_cos_degrees(330.0);
    let gaps = [
        sin + exact(0.5),
        cos - exact(0.75).sqrt(),
        exact(1.0).atan2(exact(3.0).sqrt()) - PI / exact(6.0),
    ];
    assert!(gaps.iter().all(|gap| gap.0.abs() < 1e-29), "{gaps:?}");
}
