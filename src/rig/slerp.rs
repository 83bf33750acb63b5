//! Many slerps at once, one to a lane, with the bits of [`Quat::slerp`].

use super::quat_lanes::dot;
use crate::math::Quat;
use crate::simd::{self, Kernel, Lanes, MAX_QUADS, MAX_WIDTH};

/// As in [`Quat::slerp`], a squared length this near to one is left as it is.
const UNIT: f32 = 5e-7;

const CAPACITY: usize = 2 * MAX_WIDTH;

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
            let results = slerp(start, end, load_fractions(&self.fractions[first..]));
            store(results, &mut self.starts[first..]);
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

/// The sums of `Quat::slerp`, in its order. The series are explained there.
#[inline(always)]
pub(super) fn slerp<L: Lanes>(start: [L; 4], end: [L; 4], t: L) -> [L; 4] {
    let (half, one) = (L::splat(0.5), L::splat(1.0));
    let sign = (dot(start, end) + L::splat(0.0)).and(L::splat(-0.0));
    let (mut middle, mut half_chord) = (start, start);
    for i in 0..4 {
        let end = end[i].xor(sign);
        (middle[i], half_chord[i]) = ((start[i] + end) * half, (end - start[i]) * half);
    }
    let (s, cosine) = (L::splat(2.0) * t - one, (one - dot(half_chord, half_chord)).sqrt());
    let (even, odd) = (series(0.0, s * s, one - cosine), series(1.0, s * s, one - cosine));
    for i in 0..4 {
        middle[i] = middle[i] / cosine * even + half_chord[i] * s * odd;
    }
    middle
}

/// `parity` is 0 for the factor of the midpoint, and 1 for that of the chord.
#[inline(always)]
fn series<L: Lanes>(parity: f32, s_squared: L, versine: L) -> L {
    let (head, last_term) = four_terms(0.0, parity, s_squared, versine);
    let (tail, _) = four_terms(4.0, parity, s_squared, versine);
    L::splat(1.0) + (head + last_term * tail)
}

/// The sum of the four terms after term `k`, and the last of them, both over term `k`.
#[inline(always)]
fn four_terms<L: Lanes>(k: f32, parity: f32, s_squared: L, versine: L) -> (L, L) {
    let mut ratios = [versine; 4];
    for (i, ratio) in ratios.iter_mut().enumerate() {
        let k = k + i as f32;
        let (root, divisor) = (k + parity, (k + parity + 0.5) * (k + 1.0));
        *ratio = (L::splat(root * root) - s_squared) * L::splat(0.5 / divisor) * versine;
    }
    let (first, third) = (ratios[0], ratios[2]);
    let (second, fourth) = (first * ratios[1], third * ratios[3]);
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
    let case = |i: usize| (rotation(i), rotation(i + i % 5), 0.5 + 0.499 * wave(i));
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
