//! Gathers the slerps of a clip's channels, to do them in lanes.

use super::channel::{rotation_in, slerp_in};
use crate::math::Quat;
use crate::math::quat_lanes::{self as quats, FULL_TERMS, Slerp};
use crate::motion::{Segment, Track};
use crate::rig::RigSpace;
use crate::simd::{self, Kernel, Lanes, MAX_QUADS, MAX_WIDTH};

const CAPACITY: usize = if simd::IS_VECTOR_TARGET { 4 * MAX_WIDTH } else { MAX_WIDTH };

/// Rotations on their way to a pose. Slerps wait until there are enough of them to fill the lanes.
pub(super) struct RotationQueue {
    starts: [[f32; 4]; CAPACITY],
    ends: [[f32; 4]; CAPACITY],
    fractions: [f32; CAPACITY],
    joints: [usize; CAPACITY],
    len: usize,
}

impl RotationQueue {
    #[inline]
    pub const fn new() -> Self {
        let (idle, fractions) = ([Quat::IDENTITY.to_array(); CAPACITY], [0.5; CAPACITY]);
        Self { starts: idle, ends: idle, fractions, joints: [0; CAPACITY], len: 0 }
    }

    /// Writes the joint's rotation, now or in a later flush.
    #[inline(always)]
    pub fn write<D: RigSpace>(
        &mut self,
        joint: usize,
        track: &Track<'_, D::Rotation>,
        segment: &Segment<'_>,
        pose: &mut [D::Transform],
    ) {
        match slerp_in::<D>(track, segment) {
            Some((start, end, fraction)) if self.push(joint, start, end, fraction) => {
                self.flush::<D>(pose)
            }
            Some(_) => {}
            None => *D::parts(&mut pose[joint]).1 = rotation_in::<D>(track, segment),
        }
    }

    #[inline]
    pub fn flush<D: RigSpace>(&mut self, pose: &mut [D::Transform]) {
        self.flush_with(|joint, rotation| *D::parts(&mut pose[joint]).1 = D::from_quat(rotation));
    }

    /// Adds a slerp, and tells whether the queue is now full.
    #[inline]
    #[must_use]
    fn push(&mut self, joint: usize, start: Quat, end: Quat, fraction: f32) -> bool {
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
    fn flush_with(&mut self, mut write: impl FnMut(usize, Quat)) {
        if self.len > 0 {
            self.slerp();
            let results = self.joints.iter().zip(&self.starts).take(self.len);
            results.for_each(|(&joint, &rotation)| write(joint, Quat::from_array(rotation)));
            self.len = 0;
        }
    }

    /// Not generic and not inlined, so that the kernel is compiled once.
    #[inline(never)]
    fn slerp(&mut self) {
        simd::run(self);
    }
}

/// Replaces each start with its result.
impl Kernel for &mut RotationQueue {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        // Most clips key every rotation at the same times, and then one set of coefficients serves all.
        let fractions = &self.fractions[..self.len];
        let is_shared = fractions.iter().fold(true, |all, &t| all & (t == fractions[0]));
        let mut slerp = Slerp::<L, FULL_TERMS>::at(L::splat(self.fractions[0]));
        for first in (0..CAPACITY).step_by(L::WIDTH) {
            if first >= self.len {
                break;
            }
            let start = quats::unit(load::<L>(&self.starts[first..]));
            let end = quats::unit(load(&self.ends[first..]));
            if !is_shared {
                slerp = Slerp::at(load_fractions(&self.fractions[first..]));
            }
            store(slerp.between(start, end), &mut self.starts[first..]);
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
        let (mut queue, mut checked) = (RotationQueue::new(), 0);
        for i in 0..=3_000 {
            let (start, end, t) = case(i);
            if queue.push(i, start, end, t) || i % 75 == 0 {
                queue.flush_with(|joint, got| {
                    let (start, end, t) = case(joint);
                    let bits = |q: Quat| q.to_array().map(f32::to_bits);
                    assert_eq!(
                        (joint, bits(got)),
                        (checked, bits(quats::slerp_one(start, end, t)))
                    );
                    assert!(got.abs_diff_eq(start.slerp(end, t), 4e-7));
                    checked += 1;
                });
            }
        }
        assert_eq!(checked, 3_001);
    });
}
