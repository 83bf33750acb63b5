//! Many slerps at once, one to a lane, with the bits of [`Quat::slerp`].

use super::quat_lanes::dot;
use crate::math::Quat;
use crate::simd::{self, Kernel, Lanes, MAX_QUADS, MAX_WIDTH};

/// As in [`Quat::slerp`], a squared length this near to one is left as it is.
const UNIT: f32 = 5e-7;

const CAPACITY: usize = if simd::IS_VECTOR_TARGET { 4 * MAX_WIDTH } else { MAX_WIDTH };

/// Slerps that wait until there are enough of them to fill the lanes.
pub(super) struct SlerpQueue {
    starts: [[f32; 4]; CAPACITY],
    ends: [[f32; 4]; CAPACITY],
    fractions: [f32; CAPACITY],
    joints: [usize; CAPACITY],
    len: usize,
}

impl SlerpQueue {
    #[inline]
    pub const fn new() -> Self {
        let (idle, fractions) = ([Quat::IDENTITY.to_array(); CAPACITY], [0.5; CAPACITY]);
        Self { starts: idle, ends: idle, fractions, joints: [0; CAPACITY], len: 0 }
    }

    /// Whether the lanes can take a slerp by this fraction, and are of any use on this target.
    #[inline]
    pub fn accepts(fraction: f32) -> bool {
        simd::IS_VECTOR_TARGET && fraction > 0.0 && fraction < 1.0
    }

    /// Adds a slerp that the queue [`accepts`](Self::accepts), and tells whether it is now full.
    #[inline]
    #[must_use]
    pub fn push(&mut self, joint: usize, start: Quat, end: Quat, fraction: f32) -> bool {
        let at = self.len % CAPACITY;
        (self.starts[at], self.ends[at]) = (start.to_array(), end.to_array());
        (self.fractions[at], self.joints[at]) = (fraction, joint);
        self.len = at + 1;
        self.len == CAPACITY
    }

    #[inline]
    pub fn holds(&self, joint: usize) -> bool {
        self.joints[..self.len].contains(&joint)
    }

    /// Empties the queue, and gives each joint its result in the order of pushing.
    #[inline]
    pub fn flush(&mut self, mut write: impl FnMut(usize, Quat)) {
        if self.len > 0 {
            simd::run(&mut *self);
            let results = self.joints.iter().zip(&self.starts).take(self.len);
            results.for_each(|(&joint, &rotation)| write(joint, Quat::from_array(rotation)));
            self.len = 0;
        }
    }

    #[cold]
    fn normalize(&mut self, first: usize, count: usize) {
        for rotations in [&mut self.starts, &mut self.ends] {
            rotations[first..first + count]
                .iter_mut()
                .for_each(|q| *q = Quat::from_array(*q).unit().to_array());
        }
    }
}

/// Replaces each start with its result.
impl Kernel for &mut SlerpQueue {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        // Most clips key every rotation at the same times, and then one series serves all.
        let fractions = &self.fractions[..self.len];
        let is_shared = fractions.iter().fold(true, |all, &t| all & (t == fractions[0]));
        let mut series = Series::at(L::splat(self.fractions[0]));
        for first in (0..CAPACITY).step_by(L::WIDTH) {
            if first >= self.len {
                break;
            }
            let (mut start, mut end) =
                (load::<L>(&self.starts[first..]), load(&self.ends[first..]));
            if !(is_unit(start) && is_unit(end)) {
                self.normalize(first, L::WIDTH);
                (start, end) = (load(&self.starts[first..]), load(&self.ends[first..]));
            }
            if !is_shared {
                series = Series::at(load_fractions(&self.fractions[first..]));
            }
            store(series.slerp(start, end), &mut self.starts[first..]);
        }
    }
}

/// One vector for each component. Consecutive rotations go to alternate quads.
#[inline(always)]
fn load<L: Lanes>(rotations: &[[f32; 4]]) -> [L; 4] {
    let mut rows = [L::splat(0.0); 4];
    for (i, row) in rows.iter_mut().enumerate() {
        *row = L::load(rotations[i * L::QUADS..].as_flattened());
    }
    L::transpose(rows)
}

/// In the order of [`load`].
#[inline(always)]
fn load_fractions<L: Lanes>(fractions: &[f32]) -> L {
    let mut quads = [[0.0; 4]; MAX_QUADS];
    for (i, &fraction) in fractions[..L::WIDTH].iter().enumerate() {
        quads[i % L::QUADS][i / L::QUADS] = fraction;
    }
    L::from_quads(quads)
}

#[inline(always)]
fn store<L: Lanes>(components: [L; 4], rotations: &mut [[f32; 4]]) {
    for (i, row) in L::transpose(components).into_iter().enumerate() {
        row.store(&mut rotations[i * L::QUADS..]);
    }
}

#[inline(always)]
pub(super) fn is_unit<L: Lanes>(rotation: [L; 4]) -> bool {
    (dot(rotation, rotation) - L::splat(1.0)).abs().all_below(L::splat(UNIT))
}

/// The part of `Quat::slerp` that depends only on the fraction. The series are explained there.
#[derive(Clone, Copy)]
pub(super) struct Series<L> {
    pub t: L,
    s: L,
    /// Each term over the one before and over the versine: for the midpoint, then for the chord.
    ratios: [[L; 8]; 2],
}

impl<L: Lanes> Series<L> {
    #[inline(always)]
    pub fn at(t: L) -> Self {
        let s = L::splat(2.0) * t - L::splat(1.0);
        let mut ratios = [[s; 8]; 2];
        for (parity, ratios) in ratios.iter_mut().enumerate() {
            for (k, ratio) in ratios.iter_mut().enumerate() {
                let root = (k + parity) as f32;
                let divisor = (root + 0.5) * (k + 1) as f32;
                *ratio = (L::splat(root * root) - s * s) * L::splat(0.5 / divisor);
            }
        }
        Self { t, s, ratios }
    }

    /// The sums of `Quat::slerp`, in its order.
    #[inline(always)]
    pub fn slerp(&self, start: [L; 4], end: [L; 4]) -> [L; 4] {
        let (half, one) = (L::splat(0.5), L::splat(1.0));
        let sign = (dot(start, end) + L::splat(0.0)).and(L::splat(-0.0));
        let (mut middle, mut half_chord) = (start, start);
        for i in 0..4 {
            let end = end[i].xor(sign);
            (middle[i], half_chord[i]) = ((start[i] + end) * half, (end - start[i]) * half);
        }
        let cosine = (one - dot(half_chord, half_chord)).sqrt();
        let (even, odd) = (sum(&self.ratios[0], one - cosine), sum(&self.ratios[1], one - cosine));
        for i in 0..4 {
            middle[i] = middle[i] / cosine * even + half_chord[i] * self.s * odd;
        }
        middle
    }
}

#[inline(always)]
fn sum<L: Lanes>(ratios: &[L; 8], versine: L) -> L {
    let (head, last_term) = four_terms(&ratios[..4], versine);
    let (tail, _) = four_terms(&ratios[4..], versine);
    L::splat(1.0) + (head + last_term * tail)
}

/// The sum of the next four terms, and the last of them, both over the term before.
#[inline(always)]
fn four_terms<L: Lanes>(ratios: &[L], versine: L) -> (L, L) {
    let (first, third) = (ratios[0] * versine, ratios[2] * versine);
    let (second, fourth) = (first * (ratios[1] * versine), third * (ratios[3] * versine));
    ((first + second) + second * (third + fourth), second * fourth)
}

#[test]
fn every_back_end_has_the_bits_of_one_slerp() {
    use crate::math::Angle;

    let wave = |i: usize| Angle::from_degrees((i * i % 3_607) as f32 * 7.3).sin();
    let rotation = |i: usize| {
        let length = [1.0, 1.000_001, 0.0, 1e-25, 3e30].get(i % 97).copied().unwrap_or(1.0);
        Quat::from_array(core::array::from_fn(|k| wave(4 * i + k))).normalize_or_identity() * length
    };
    // The later ones share their fractions in long runs.
    let fraction = |i: usize| 0.5 + 0.499 * wave(if i < 2_000 { i } else { i / 100 });
    let case = |i: usize| (rotation(i), rotation(i + i % 5), fraction(i));
    simd::on_every_back_end(|| {
        let (mut queue, mut checked) = (SlerpQueue::new(), 0);
        for i in 0..=3_000 {
            let (start, end, t) = case(i);
            if queue.push(i, start, end, t) || i % 75 == 0 {
                queue.flush(|joint, got| {
                    let (start, end, t) = case(joint);
                    let bits = |q: Quat| q.to_array().map(f32::to_bits);
                    assert_eq!((joint, bits(got)), (checked, bits(start.slerp(end, t))));
                    checked += 1;
                });
            }
        }
        assert_eq!(checked, 3_001);
    });
}
