//! The mean of two layers, with a joint to a lane.

use super::fade::{Fraction, MEAN_TERMS};
use super::pose::Parts;
use crate::math::quat_lanes::{self as quats, Quats, Slerp};
use crate::simd::Lanes;
use crate::solver::TransformLanes;

/// Of half of 108°.
const LEAST_COSINE: f32 = 0.59;
/// With θ the arc and x = 1 − cos θ, a slerp weighs one end by sin tθ / sin θ. This is that weight's
/// minimax fit down to [`LEAST_COSINE`], as t + t (1 − t²) Σ `FIT[i][j]` x^(i + 1) t^(2j). It is within 3e-7.
const FIT: [&[f32]; 4] = [
    &[3.3329856e-01],
    &[1.341756e-01, -3.3511326e-02],
    &[5.109339e-02, -1.8642621e-02, 1.4575379e-03],
    &[4.146476e-02, -1.7274264e-02, 1.9507377e-03],
];

/// In x, from the constant term up.
type Quartic<L> = [L; 5];

/// How far a mean lies from its first layer to its second.
pub(super) struct Shares<L> {
    t: Parts<L>,
    /// Each layer's weight in a slerp. Its result has unit length with no division and no root.
    weights: [Quartic<L>; 2],
}

impl<L: Lanes> Shares<L> {
    #[inline(always)]
    pub fn new(t: Parts<L>) -> Self {
        Self { t, weights: [weight(L::splat(1.0) - t[1]), weight(t[1])] }
    }

    /// Replaces `a` by its mean with `b`.
    #[inline(always)]
    pub fn mix(&self, a: &mut TransformLanes<L>, b: &TransformLanes<L>, is_scaled: bool) {
        a.rotation = self.slerp(&a.rotation, &b.rotation);
        a.translation = Fraction::new(self.t[0]).lerp(a.translation, b.translation);
        if is_scaled {
            a.scale = Fraction::new(self.t[2]).lerp(a.scale, b.scale);
        }
    }

    /// No lane's result depends on who shares the lanes.
    #[inline(always)]
    fn slerp(&self, a: &Quats<L>, b: &Quats<L>) -> Quats<L> {
        let (cosine, least) = (quats::dot(*a, *b), L::splat(LEAST_COSINE));
        let x = L::splat(1.0) - cosine.abs();
        let (p, q) = (evaluate(&self.weights[0], x), evaluate(&self.weights[1], x));
        let near = quats::combine(*a, p, *b, q.xor(cosine.and(L::splat(-0.0))));
        if least.all_below(cosine.abs()) {
            return near;
        }
        let far = Slerp::<L, MEAN_TERMS>::at(self.t[1]).between(*a, *b);
        quats::select(least.below(cosine.abs()), near, far)
    }
}

#[inline(always)]
fn weight<L: Lanes>(t: L) -> Quartic<L> {
    let (square, mut terms) = (t * t, [t; 5]);
    for (power, fit) in FIT.iter().enumerate() {
        let mut sum = L::splat(fit[fit.len() - 1]);
        for &coefficient in fit.iter().rev().skip(1) {
            sum = sum * square + L::splat(coefficient);
        }
        terms[power + 1] = sum * (t - t * square);
    }
    terms
}

/// In pairs of terms, which do not wait for each other.
#[inline(always)]
fn evaluate<L: Lanes>(&[a, b, c, d, e]: &Quartic<L>, x: L) -> L {
    let square = x * x;
    (a + b * x) + square * ((c + d * x) + e * square)
}
