//! Whether a rotation's numbers may go straight from key to key, which plays faster than a slerp.

use super::curve::length;
use super::key_times::Member;
use crate::float::in_f64::{max, min};
use crate::rig::RigSpace;

/// The most of the allowance for bits that speed may take. It costs two bits a number at worst.
const FROM_BITS: f64 = 0.75;
/// The bound on the angle holds for steps up to this long, which turn by 23° at most.
const LONGEST_STEP: f64 = 0.1;

/// A bound on the angle between a rotation's slerp and the straight lines through its numbers.
#[derive(Default)]
pub(super) struct Bend {
    last: Option<[f64; 3]>,
    angle: f64,
}

impl Bend {
    pub fn add_key(&mut self, to: [f64; 3]) {
        let Some(from) = self.last.replace(to) else { return };
        let step = length([0, 1, 2].map(|axis| to[axis] - from[axis]));
        // A slerp's numbers p accelerate by 2 step² |p| / (1 + p·p), so they leave the line by an eighth
        // of that. As an angle it is step² |p| / (1 + p·p)², and that factor of step² is below a third.
        let angle = 1.05 * step * step * min(max(length(from), length(to)), 1.0 / 3.0);
        self.angle = max(self.angle, if step <= LONGEST_STEP { angle } else { f64::INFINITY });
    }

    /// What straight lines between keys at `times` leave of the allowance for bits, if that is enough.
    pub fn left_for_bits<D: RigSpace>(&self, member: &Member<'_, D>, times: &[f32]) -> Option<f64> {
        let Member { curve, for_keys, for_bits } = *member;
        let mut times = times.iter();
        let keeps_knots = curve.knots.iter().all(|knot| times.any(|time| time == knot));
        // Then only the keys that hold use their allowance, and at most a quarter of it.
        let unused =
            if keeps_knots && !curve.is_cubic && !curve.wraps { 0.75 * for_keys } else { 0.0 };
        let taken = max(0.0, self.angle - unused);
        (taken <= FROM_BITS * for_bits).then_some(for_bits - taken)
    }
}
