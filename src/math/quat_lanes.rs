//! Rotations with one to a lane, by arithmetic alone: no angle is ever computed.

use super::Quat;
use super::kernels::{USABLE_SQUARE, is_usable_square, quat_square};
use crate::simd::{Arithmetic, Lanes, MAX_WIDTH, Quad};

pub(crate) type Quats<L> = [L; 4];

/// The terms that make a [`Slerp`] as accurate as f32 for rotations up to 180° apart.
pub(crate) const FULL_TERMS: usize = 8;

/// As in [`Quat::slerp`], a squared length this near to one is left as it is.
const UNIT: f32 = 5e-7;

#[inline(always)]
pub(crate) fn identity<L: Lanes>() -> Quats<L> {
    [L::splat(0.0), L::splat(0.0), L::splat(0.0), L::splat(1.0)]
}

#[inline(always)]
pub(crate) fn dot<L: Lanes>(a: Quats<L>, b: Quats<L>) -> L {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

/// `a × p + b × q`.
#[inline(always)]
pub(crate) fn combine<L: Lanes>(a: Quats<L>, p: L, b: Quats<L>, q: L) -> Quats<L> {
    [a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q, a[3] * p + b[3] * q]
}

#[inline(always)]
pub(crate) fn select<L: Lanes>(mask: L, yes: Quats<L>, mut no: Quats<L>) -> Quats<L> {
    for i in 0..4 {
        no[i] = mask.select(yes[i], no[i]);
    }
    no
}

#[inline(always)]
pub(crate) fn normalize<L: Lanes>([x, y, z, w]: Quats<L>) -> Quats<L> {
    let factor = L::splat(1.0) / quat_square([x, y, z, w]).sqrt();
    [x * factor, y * factor, z * factor, w * factor]
}

/// Any finite quaternions at unit length. No lane's result depends on who shares the lanes.
#[inline(always)]
pub(crate) fn unit<L: Lanes>(mut rotations: Quats<L>) -> Quats<L> {
    let (one, square) = (L::splat(1.0), quat_square(rotations));
    if (square - one).abs().all_below(L::splat(UNIT)) {
        return rotations;
    }
    if !(L::splat(USABLE_SQUARE.0).all_below(square) & square.all_below(L::splat(USABLE_SQUARE.1)))
    {
        let mut each = split(rotations);
        make_usable(&mut each);
        rotations = join(each);
    }
    let is_unit = (quat_square(rotations) - one).abs().below(L::splat(UNIT));
    select(is_unit, rotations, normalize(rotations))
}

#[cold]
fn make_usable(rotations: &mut [Quat]) {
    for rotation in rotations.iter_mut().filter(|q| !is_usable_square(quat_square(q.to_array()))) {
        *rotation = rotation.unit();
    }
}

/// Where `t` is outside 0 to 1, which a [`Slerp`] cannot take, replaces `slerped` by [`Quat::slerp`].
#[inline(always)]
pub(crate) fn extrapolate<L: Lanes>(slerped: Quats<L>, a: Quats<L>, b: Quats<L>, t: L) -> Quats<L> {
    #[cold]
    fn each_alone(slerped: &mut [Quat], a: &[Quat], b: &[Quat], t: &[f32]) {
        for (lane, &t) in t.iter().enumerate().filter(|(_, t)| !(0.0..=1.0).contains(*t)) {
            slerped[lane] = a[lane].slerp(b[lane], t);
        }
    }

    let mut each = split(slerped);
    each_alone(&mut each, &split(a), &split(b), &t.to_quads().as_flattened()[..L::WIDTH]);
    join(each)
}

#[inline(always)]
fn split<L: Lanes>([x, y, z, w]: Quats<L>) -> [Quat; MAX_WIDTH] {
    let rows = [x.to_quads(), y.to_quads(), z.to_quads(), w.to_quads()];
    core::array::from_fn(|lane| Quat::from_array(rows.map(|row| row.as_flattened()[lane])))
}

#[inline(always)]
fn join<L: Lanes>(rotations: [Quat; MAX_WIDTH]) -> Quats<L> {
    let row = |i: usize| rotations.map(|rotation| rotation.to_array()[i]);
    [L::load(&row(0)), L::load(&row(1)), L::load(&row(2)), L::load(&row(3))]
}

/// One slerp of any finite quaternions, with the bits that it has in lanes.
pub(crate) fn slerp_one(a: Quat, b: Quat, t: f32) -> Quat {
    let [a, b] = [a, b].map(|rotation| unit(rotation.to_array().map(Quad::splat)));
    let slerped = Slerp::<Quad, FULL_TERMS>::at(Quad::splat(t)).between(a, b);
    Quat::from_array(slerped.map(|lanes| lanes.to_array()[0]))
}

#[inline(always)]
pub(crate) fn product<L: Lanes>(
    [ax, ay, az, aw]: Quats<L>,
    [bx, by, bz, bw]: Quats<L>,
) -> Quats<L> {
    [
        (aw * bx + ax * bw) + (ay * bz - az * by),
        (aw * by + ay * bw) + (az * bx - ax * bz),
        (aw * bz + az * bw) + (ax * by - ay * bx),
        (aw * bw - ax * bx) - (ay * by + az * bz),
    ]
}

#[inline(always)]
pub(crate) fn inverse<L: Lanes>([x, y, z, w]: Quats<L>) -> Quats<L> {
    let sign = L::splat(-0.0);
    [x.xor(sign), y.xor(sign), z.xor(sign), w]
}

/// Slerp at one fraction t, from 0 to 1.
///
/// With φ half the arc and s = 2t − 1, the result lies along `(a + b) + (b − a) tan sφ / tan φ`. That
/// ratio is a continued fraction in tan²φ = (1 − a·b) / (1 + a·b), which is cut off after `TERMS`.
/// Each term gains a factor of 6 for rotations 180° apart, and of 25 at 90°.
#[derive(Clone, Copy)]
pub(crate) struct Slerp<L, const TERMS: usize> {
    s: L,
    coefficients: [L; TERMS],
}

impl<L: Lanes, const TERMS: usize> Slerp<L, TERMS> {
    #[inline(always)]
    pub fn at(t: L) -> Self {
        let s = (t + t) - L::splat(1.0);
        let mut coefficients = [s; TERMS];
        for (i, coefficient) in coefficients.iter_mut().enumerate() {
            let square = ((i + 1) * (i + 1)) as f32;
            *coefficient = (L::splat(square) - s * s) * L::splat(1.0 / (4.0 * square - 1.0));
        }
        Self { s, coefficients }
    }

    /// tan sφ / (s tan φ), as a numerator and a denominator, from the cosine of the whole arc.
    #[inline(always)]
    pub fn ratio(&self, cosine: L) -> (L, L) {
        self.fraction(tangent_squared(cosine))
    }

    #[inline(always)]
    fn fraction(&self, x: L) -> (L, L) {
        let one = L::splat(1.0);
        let (mut numerator, mut denominator) = (one, one + self.coefficients[TERMS - 1] * x);
        for &coefficient in self.coefficients[..TERMS - 1].iter().rev() {
            (numerator, denominator) = (denominator, denominator + coefficient * x * numerator);
        }
        (numerator, denominator)
    }

    /// The short way between two unit quaternions.
    #[inline(always)]
    pub fn between(&self, a: Quats<L>, b: Quats<L>) -> Quats<L> {
        let [p, q] = self.shares(signed_arc(a, b));
        normalize(combine(a, p, b, q))
    }

    /// How much of each end goes into the result before it is normalised, from their [`signed_arc`].
    #[inline(always)]
    pub fn shares(&self, arc: L) -> [L; 2] {
        let [p, q] = self.weights(self.fraction(arc.abs()));
        [p, q.xor(arc.and(L::splat(-0.0)))]
    }

    #[inline(always)]
    fn weights(&self, (numerator, denominator): (L, L)) -> [L; 2] {
        let lean = self.s * numerator;
        [denominator - lean, denominator + lean]
    }
}

impl<L: Lanes> Slerp<L, 3> {
    /// The [`shares`](Self::shares), where tan²φ is `n / d`. It divides nothing.
    #[inline(always)]
    pub fn weights_for(&self, n: L, d: L) -> [L; 2] {
        let [first, second, third] = self.coefficients;
        let numerator = d * (d + (second + third) * n);
        self.weights((numerator, numerator + first * n * (d + third * n)))
    }
}

/// Of half the arc that has this cosine.
#[inline(always)]
fn tangent_squared<L: Lanes>(cosine: L) -> L {
    (L::splat(1.0) - cosine) / (L::splat(1.0) + cosine)
}

/// [`tangent_squared`] of the short arc, negative if that leads to `-b`.
#[inline(always)]
pub(crate) fn signed_arc<L: Lanes>(a: Quats<L>, b: Quats<L>) -> L {
    let cosine = dot(a, b);
    tangent_squared(cosine.abs()).abs().xor(cosine.and(L::splat(-0.0)))
}
