//! Choosing each curve's allowance, so that the worlds keep to the tolerance in few bytes.
//!
//! Allowances whose worst cases add up to the tolerance hold in any pose, and take one pass. Errors
//! seldom line up like that, so where the worlds can be measured at every key, the allowances grow
//! until the measured error is near the tolerance.

use alloc::vec;
use alloc::vec::Vec;

use super::budget::Budget;
use super::curve::{Curve, MAX_TOTAL_KEYS, length};
use super::encode;
use super::key_times::{Member, streams_of};
use super::measure::{ErrorMeter, Stray, worst};
use crate::float::{self, in_f64::max, in_f64::min};
use crate::motion::Wrap;
use crate::rig::clip::knots::union;
use crate::rig::packed::section::JOINTS;
use crate::rig::{PackError, PackedClip, RigSpace, Timeline};
use crate::space::to_index;

/// The part of the tolerance that the probes may find used. The rest covers the error between them.
const AT_PROBES: f64 = 0.96;
/// The most keys × joints that are measured round after round.
const MEASURED_KEYS: u64 = 1 << 16;
/// Where the allowances need no measuring, this many spans are still played, to see what f32 adds.
const SAMPLED_SPANS: usize = 96;
/// Allowances grow and shrink for this many rounds, and then only shrink until they hold.
const FREE_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 20;

pub(super) struct Search<'a, D: RigSpace> {
    pub curves: &'a [Curve<'a, D>],
    pub parents: &'a [u32],
    pub timeline: Timeline,
    pub info: &'a [u8],
    pub budget: Budget,
    pub meter: ErrorMeter<'a, D>,
    pub tolerance: f64,
}

/// One way to pack the clip.
struct Attempt {
    bytes: Vec<u8>,
    /// The times of all its keys.
    times: Vec<f32>,
    /// The spans over which a curve left its allowance.
    strained: Vec<[f32; 2]>,
    /// Whether the curves of each section share their times.
    is_aligned: bool,
}

impl<D: RigSpace> Search<'_, D> {
    /// `in_any_pose` rules out relying on the clip's own worlds.
    pub fn run(mut self, in_any_pose: bool) -> Result<Vec<u8>, PackError> {
        let knots = union(self.curves.iter().map(|curve| &*curve.knots));
        let probes = self.meter.probes(some_spans(&knots))?;
        let rounding = worst(&self.meter.measure(None, &probes)?);
        if rounding.distance > self.tolerance {
            return Err(not_met(rounding));
        }
        // Rounding differs from one time to the next, and the probes miss the worst of it.
        let limit = AT_PROBES * self.tolerance - 0.5 * rounding.distance;
        let bounded = self.bounded(&knots, limit, rounding.distance)?;
        let keys = knots.len().max(bounded.times.len());
        if in_any_pose
            || !bounded.is_aligned
            || keys as u64 * self.parents.len() as u64 > MEASURED_KEYS
        {
            return Ok(bounded.bytes);
        }
        self.measured(&knots, limit, bounded.bytes)
    }

    fn bounded(&mut self, knots: &[f32], limit: f64, rounding: f64) -> Result<Attempt, PackError> {
        let total = max(limit - rounding, 0.1 * limit);
        let mut error = PackError::InvalidTolerance;
        for part in [1.0, 0.25, 0.0] {
            let distances: Vec<f64> =
                self.budget.shares.iter().map(|share| part * total * share).collect();
            let attempt = self.attempt(&distances, [0.5, 0.5], part)?;
            let times = union([knots, &attempt.times].into_iter());
            let probes = self.meter.probes(some_spans(&times))?;
            let stray = worst(&self.measure(&attempt, &probes)?);
            let probes = self.meter.probes(attempt.strained.iter().copied())?;
            let strained = worst(&self.measure(&attempt, &probes)?);
            if max(stray.distance, strained.distance) <= limit {
                return Ok(attempt);
            }
            let Stray { joint, time, distance } = strained;
            error =
                if distance > limit && distance > 16.0 * rounding && !attempt.strained.is_empty() {
                    PackError::TooFast { joint, time, distance }
                } else {
                    not_met(worst(&[stray, strained]))
                };
        }
        Err(error)
    }

    /// The fewest bytes that were measured to hold, or else `best`.
    fn measured(
        &mut self,
        knots: &[f32],
        limit: f64,
        mut best: Vec<u8>,
    ) -> Result<Vec<u8>, PackError> {
        // Errors that point every way add up as their squares do.
        let mut distances: Vec<f64> =
            self.budget.shares.iter().map(|&share| limit * float::sqrt_f64(share)).collect();
        let usual = self.meter.probes(spans(knots))?;
        for round in 0..MOST_ROUNDS {
            let attempt = self.attempt(&distances, [0.5, 1.0], 1.0)?;
            let times = union([knots, &attempt.times].into_iter());
            let strays = if times.len() == knots.len() {
                self.measure(&attempt, &usual)?
            } else {
                let probes = self.meter.probes(spans(&times))?;
                self.measure(&attempt, &probes)?
            };
            let (holds, is_free) = (worst(&strays).distance <= limit, round < FREE_ROUNDS);
            let is_smaller = attempt.bytes.len() < best.len();
            if holds && is_smaller {
                best = attempt.bytes;
            }
            if !is_free && (holds || !is_smaller) {
                break;
            }
            let mut below: Vec<f64> = strays.iter().map(|stray| stray.distance).collect();
            for (joint, &parent) in self.parents.iter().enumerate().rev() {
                let room = limit / max(below[joint], 0.5 * limit);
                let factor = match (is_free, room < 1.0) {
                    (true, _) => float::sqrt_f64(room),
                    (false, true) => min(room, 0.93),
                    (false, false) => 1.0,
                };
                // No single curve may use up more than the tolerance in another pose.
                distances[3 * joint..][..3]
                    .iter_mut()
                    .for_each(|each| *each = min(*each * factor, limit));
                let own = below[joint];
                if let Some(above) = below.get_mut(to_index(parent)) {
                    *above = max(*above, own);
                }
            }
        }
        Ok(best)
    }

    /// Lets each curve move the worlds by these parts of its distance: one for its keys, and one for
    /// their bits. `least` is the part of f32's rounding that any curve may use.
    fn attempt(
        &self,
        distances: &[f64],
        [keys, bits]: [f64; 2],
        least: f64,
    ) -> Result<Attempt, PackError> {
        let (mut sections, mut times, mut strained) = (Vec::new(), vec![], Vec::new());
        let (mut is_aligned, mut total) = (true, 0);
        for curves in self.curves.chunks(3 * JOINTS) {
            let members = curves.iter().map(|curve| {
                let index = 3 * curve.joint + curve.part;
                let allowance =
                    min(distances[index] / self.budget.leverages[index], f32::MAX.into());
                let for_bits = max(bits * allowance, least * curve.rounding());
                Member { curve, for_keys: keys * allowance, for_bits }
            });
            let (still, mut moving): (Vec<_>, Vec<_>) = members.partition(|member| {
                let range = &member.curve.range;
                length(range.radii()) * member.curve.gain(range)
                    <= 0.5 * (member.for_keys + member.for_bits)
            });
            moving
                .iter_mut()
                .for_each(|each| each.for_keys = max(each.for_keys, 2.0 * each.curve.rounding()));
            let streams = if moving.is_empty() { Vec::new() } else { streams_of(moving)? };
            total += streams
                .iter()
                .map(|stream| stream.times.len() as u64 * stream.members.len() as u64)
                .sum::<u64>();
            if total > MAX_TOTAL_KEYS {
                return Err(PackError::TooLarge);
            }
            sections.push(encode::section(curves, &still, &streams));
            is_aligned &= streams.len() <= 1;
            for stream in streams {
                strained.extend(stream.strained);
                times.push(stream.times);
            }
        }
        Ok(Attempt {
            bytes: encode::clip::<D>(self.timeline, self.parents.len(), self.info, &sections),
            times: union(times.iter().map(Vec::as_slice)),
            strained,
            is_aligned,
        })
    }

    fn measure(&mut self, attempt: &Attempt, probes: &[f64]) -> Result<Vec<Stray>, PackError> {
        // Its own numbers are refused only if they are near the largest f32.
        let clip = PackedClip::<D, _>::new(&attempt.bytes[..])
            .map_err(|_| crate::rig::RigError::NonFinite)?;
        // In a loop the last key would wrap to the first.
        self.meter.measure(Some(&clip.with_wrap(Wrap::Clamp)), probes)
    }
}

fn not_met(Stray { joint, time, distance }: Stray) -> PackError {
    PackError::ToleranceNotMet { joint, time, distance }
}

fn spans(times: &[f32]) -> impl Iterator<Item = [f32; 2]> {
    times.windows(2).map(|span| [span[0], span[1]])
}

/// At most [`SAMPLED_SPANS`], from all over the clip.
fn some_spans(times: &[f32]) -> impl Iterator<Item = [f32; 2]> {
    spans(times).step_by(times.len().div_ceil(SAMPLED_SPANS).max(1))
}
