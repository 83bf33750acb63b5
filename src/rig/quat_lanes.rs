//! Rotations with a joint to a lane, by arithmetic alone: no angle is ever computed.

use crate::math::kernels::quat_square;
use crate::simd::{self, Lanes};
use crate::solver::TransformLanes;

pub(super) type Quats<L> = [L; 4];

/// How many groups of joints take each step together. One group's steps wait for each other, and
/// the other groups fill the wait.
pub(super) const BLOCK: usize = if simd::IS_VECTOR_TARGET { 8 } else { 1 };

pub(super) type Block<L> = simd::StackList<TransformLanes<L>, BLOCK>;

#[inline(always)]
pub(super) fn identity<L: Lanes>() -> Quats<L> {
    [L::splat(0.0), L::splat(0.0), L::splat(0.0), L::splat(1.0)]
}

#[inline(always)]
pub(super) fn dot<L: Lanes>(a: Quats<L>, b: Quats<L>) -> L {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

/// `a × p + b × q`.
#[inline(always)]
pub(super) fn combine<L: Lanes>(a: Quats<L>, p: L, b: Quats<L>, q: L) -> Quats<L> {
    [a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q, a[3] * p + b[3] * q]
}

#[inline(always)]
pub(super) fn select<L: Lanes>(mask: L, yes: Quats<L>, mut no: Quats<L>) -> Quats<L> {
    for i in 0..4 {
        no[i] = mask.select(yes[i], no[i]);
    }
    no
}

#[inline(always)]
pub(super) fn normalize<L: Lanes>([x, y, z, w]: Quats<L>) -> Quats<L> {
    let factor = L::splat(1.0) / quat_square([x, y, z, w]).sqrt();
    [x * factor, y * factor, z * factor, w * factor]
}

#[inline(always)]
pub(super) fn product<L: Lanes>(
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
pub(super) fn inverse<L: Lanes>([x, y, z, w]: Quats<L>) -> Quats<L> {
    let sign = L::splat(-0.0);
    [x.xor(sign), y.xor(sign), z.xor(sign), w]
}

/// Slerp at one fraction t.
///
/// With φ half the arc and s = 2t − 1, the result lies along `(a + b) + (b − a) tan sφ / tan φ`. That
/// ratio is a continued fraction in tan²φ = (1 − a·b) / (1 + a·b), which is cut off after `TERMS`.
/// Each term gains a factor of 6 for rotations 180° apart, and of 25 at 90°.
#[derive(Clone, Copy)]
pub(super) struct Slerp<L, const TERMS: usize> {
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
        normalize(self.direction(a, b, signed_arc(a, b)))
    }

    /// [`between`](Self::between) for the wanted ones of at most [`BLOCK`] groups, a step at a time.
    #[inline(always)]
    pub fn turn_all<'a>(
        &self,
        from: &mut [TransformLanes<L>],
        to: impl Iterator<Item = &'a Quats<L>> + Clone,
        is_wanted: impl Fn(usize) -> bool,
    ) where
        L: 'a,
    {
        let mut arcs = [self.s; BLOCK];
        for (i, ((a, &b), arc)) in from.iter().zip(to.clone()).zip(&mut arcs).enumerate() {
            if is_wanted(i) {
                *arc = signed_arc(a.rotation, b);
            }
        }
        for (i, ((a, &b), &arc)) in from.iter_mut().zip(to).zip(&arcs).enumerate() {
            if is_wanted(i) {
                a.rotation = self.direction(a.rotation, b, arc);
            }
        }
        for (i, a) in from.iter_mut().enumerate() {
            if is_wanted(i) {
                a.rotation = normalize(a.rotation);
            }
        }
    }

    #[inline(always)]
    fn direction(&self, a: Quats<L>, b: Quats<L>, arc: L) -> Quats<L> {
        let (numerator, denominator) = self.fraction(arc.abs());
        let (lean, sign) = (self.s * numerator, arc.and(L::splat(-0.0)));
        combine(a, denominator - lean, b, (denominator + lean).xor(sign))
    }
}

/// Of half the arc that has this cosine.
#[inline(always)]
fn tangent_squared<L: Lanes>(cosine: L) -> L {
    (L::splat(1.0) - cosine) / (L::splat(1.0) + cosine)
}

/// [`tangent_squared`] of the short arc, negative if that leads to `-b`.
#[inline(always)]
fn signed_arc<L: Lanes>(a: Quats<L>, b: Quats<L>) -> L {
    let cosine = dot(a, b);
    tangent_squared(cosine.abs()).abs().xor(cosine.and(L::splat(-0.0)))
}
