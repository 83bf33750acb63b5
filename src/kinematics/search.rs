//! Inverse kinematics: a descent from the given positions, and then from others ever further away.

use core::f64::consts::{PI, TAU};

use super::descent::{Descent, Slot};
use super::{ChainError, Goal, Joint, Solution};
use crate::float::double::{ceil, floor, max, min, round, sqrt};
use crate::math::rigid::Rigid;
use crate::math::{DTransform3, DVec3};

/// How far the first new starts may be from the given positions, as a fraction of each joint's range.
const SPREADS: [f64; 3] = [0.05, 0.25, 1.0];
/// A descent is given up when three steps take less than this off the squared error.
const HOPELESS: f64 = 0.1;
/// The steps that are kept for refining the best pose, if none reaches.
const RESERVE: u32 = 60;

pub(super) fn search(
    joints: &[Joint],
    tool: &DTransform3,
    goal: &Goal,
    positions: &mut [f64],
    slots: &mut [Slot],
) -> Result<Solution, ChainError> {
    let attitude = goal.attitude()?;
    let base = joints.first().map_or(DVec3::ZERO, |joint| joint.origin.translation);
    let offset = goal.position - base;
    let length = length_of(joints, tool, positions, offset.length());
    ChainError::check_finite(offset.is_finite() && length.is_finite())?;
    let (unit, distance) = (0.3 * length, goal.distance.unwrap_or(1e-6 * length));
    let tolerances = [distance / unit, goal.angle.to_radians_f64()].map(|error| error * error);
    // A goal so far off that its distance drowns every step is as good as one in its direction.
    let target = if offset.length() > 100.0 * length {
        base + offset.clamp_length_max(100.0 * length)
    } else {
        goal.position
    };
    let judge = |slots: &[Slot]| {
        let mut frame = Rigid::IDENTITY;
        for (joint, slot) in joints.iter().zip(slots) {
            joint.advance(&mut frame, slot.position);
        }
        let tool = frame.then(Rigid::of(tool));
        let (left, angle) = (tool.translation.distance(goal.position), attitude.angle_left(&tool));
        Solution { is_reached: left <= distance && angle <= goal.angle, distance: left, angle }
    };

    for ((slot, joint), &position) in slots.iter_mut().zip(joints).zip(&*positions) {
        (slot.position, slot.min, slot.max) = (joint.clamp(position), joint.min, joint.max);
    }
    let mut solution = judge(slots);
    if !solution.is_reached {
        let steps_left = goal.steps;
        explore(
            Descent { joints, slots, tool, target, attitude, unit, tolerances, steps_left },
            positions,
            length,
        );
        solution = judge(slots);
    }
    ChainError::check_finite(solution.distance.is_finite() && solution.angle.is_finite())?;
    positions.iter_mut().zip(slots).for_each(|(position, slot)| *position = slot.position);
    Ok(solution)
}

/// About as far as the tool can be from the first joint. It is never zero.
fn length_of(joints: &[Joint], tool: &DTransform3, positions: &[f64], goal_distance: f64) -> f64 {
    let links = joints.iter().skip(1).map(|joint| &joint.origin).chain([tool]);
    // A slide with a huge range counts only as far as it is needed.
    let travels =
        joints.iter().zip(positions).filter(|(joint, _)| joint.slides).map(|(joint, &position)| {
            let needed = max(joint.clamp(goal_distance).abs(), joint.clamp(-goal_distance).abs());
            max(needed, joint.clamp(position).abs())
        });
    let length: f64 = links.map(|link| link.translation.length()).chain(travels).sum();
    [length, goal_distance].into_iter().find(|length| *length > 0.0).unwrap_or(1.0)
}

/// Leaves the first answer that it finds in the slots, or else the best pose.
fn explore(mut descent: Descent<'_>, given: &[f64], length: f64) {
    // Near the given positions it is patient, since any other answer is a jump.
    let (mut least, mut is_reached) = descent.descend(0.1 * HOPELESS);
    descent.slots.iter_mut().for_each(|slot| slot.best = slot.position);
    let mut random = Random(0x6b69_6e65);
    let mut spreads = SPREADS.into_iter();
    let reserve = RESERVE.min(descent.steps_left / 4);
    descent.steps_left -= reserve;
    while !is_reached && descent.steps_left > 0 {
        descent.steps_left -= 1;
        let spread = spreads.next().unwrap_or(1.0);
        for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
            // A joint with a whole turn to spare is free until the end, and then brought back by whole turns.
            if turns_freely(joint) {
                (slot.min, slot.max) = (f64::NEG_INFINITY, f64::INFINITY);
            }
            let half_range = if joint.slides {
                length
            } else if turns_freely(joint) {
                PI
            } else {
                TAU
            };
            let (given, radius) = (joint.clamp(given), spread * half_range);
            let (low, high) = (max(slot.min, given - radius), min(slot.max, given + radius));
            slot.position = min(high, low + (high - low) * random.fraction());
        }
        let cost;
        (cost, is_reached) = descent.descend(HOPELESS);
        // Poses that are about as good must not take turns from one frame to the next.
        if is_reached || sqrt(cost) < max(0.9 * sqrt(least), sqrt(least) - 0.05) {
            least = cost;
            descent.slots.iter_mut().for_each(|slot| slot.best = slot.position);
        }
    }
    for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
        let was_freed = turns_freely(joint) && spreads.len() < SPREADS.len();
        slot.position = if was_freed { nearest_turn(joint, slot.best, given) } else { slot.best };
        (slot.min, slot.max) = joint.limits();
    }
    if !is_reached {
        descent.steps_left = reserve;
        descent.descend(1e-12);
    }
}

fn turns_freely(joint: &Joint) -> bool {
    !joint.slides && joint.max - joint.min >= TAU
}

/// The same angle within the limits that is nearest to `given`.
fn nearest_turn(joint: &Joint, angle: f64, given: f64) -> f64 {
    let (fewest, most) = (ceil((joint.min - angle) / TAU), floor((joint.max - angle) / TAU));
    joint.clamp(angle + TAU * min(most, max(fewest, round((given - angle) / TAU))))
}

/// A linear congruential generator. Its seed is fixed, so a call's result depends on its arguments alone.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from((self.0 >> 32) as u32) / 4_294_967_296.0
    }
}
