//! `solve`: short steps from the given positions, to the nearest pose on their branch.

use super::descent::{Crossing, Descent, Stride};
use super::random::Random;
use crate::float::in_f64::{max, sqrt};

/// A descent has settled when three steps take less than this off the squared error.
const SETTLED: f64 = 1e-12;
/// The same, for a descent that another follows.
const ROUGHLY: f64 = 1e-4;
/// How far a joint is moved to tip the chain off a singular pose, in radians.
const NUDGE: f64 = 0.01;
/// How many nudges must fail before a pose counts as the nearest.
const NUDGES: u32 = 4;
/// A smooth path may lead through a singularity. A longer move than this, in radians, is a flip.
const SHORT_MOVE: f64 = 0.25;
/// A pose is singular if it has less than this fraction of the freedom of a pose nearby.
const SINGULAR: f64 = 1e-3;
/// The fraction of its freedom that a descent keeps, so that it cannot creep through a singularity.
const CLEARANCE: f64 = 1e-6;
/// A joint may always turn by this many radians towards a goal that it cannot meet.
const LEAST_LEASH: f64 = 0.1;

/// Leaves its answer in the slots.
pub(super) fn follow(mut descent: Descent<'_>, given: &[f64]) {
    let first_error = descent.error();
    // Branches meet at a singular pose, so a start from there may take any of them.
    let has_branch = !is_singular(&mut descent);
    // Some steps are kept back, so that a second try makes progress however low the effort is.
    let reserve = if has_branch { descent.steps_left / 4 } else { 0 };
    descent.steps_left -= reserve;
    let mut is_reached =
        settle(&mut descent, if has_branch { Stride::Straight } else { Stride::Steep });
    let is_cut_short = !is_reached && descent.steps_left == 0;
    descent.steps_left += reserve;
    if has_branch && descent.has_crossed && longest_turn(&descent, given) > SHORT_MOVE {
        is_reached = undo_flip(&mut descent, given, is_reached);
    } else if is_cut_short {
        let guard = guard(&mut descent);
        is_reached = descent.descend(SETTLED, Stride::Straight, guard).1;
    }
    if !has_branch {
        // With no branch to keep, the way there does not count, so it drops needless whole turns.
        for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
            if joint.turns_freely() {
                slot.position = joint.nearest_turn(slot.position, joint.clamp(given));
            }
        }
    }
    if !is_reached {
        hold_back(&mut descent, given, first_error);
    }
}

/// Descends again from the given positions, by other ways. Returns whether it reached the goal.
fn undo_flip(descent: &mut Descent<'_>, given: &[f64], was_reached: bool) -> bool {
    // Out of reach the nearest pose is itself singular, and steps towards it cross to and fro.
    let is_stretched = !was_reached && is_singular(descent);
    let mut least = if is_stretched { (1.0 + 1e-9) * descent.error() } else { f64::INFINITY };
    descent.slots.iter_mut().for_each(|slot| slot.best = slot.position);
    // The way round a singularity is to hold the joint that leads into it, while the others go first.
    let joints = (0..given.len()).rev().filter(|_| !is_stretched).map(Some);
    for held in [None].into_iter().chain(joints) {
        for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
            slot.position = joint.clamp(given);
        }
        let guard = guard(descent);
        if let Some(held) = held {
            let slot = &mut descent.slots[held];
            (slot.min, slot.max) = (slot.position, slot.position);
            descent.descend(ROUGHLY, Stride::Steep, guard);
            (descent.slots[held].min, descent.slots[held].max) = descent.joints[held].limits();
        }
        if descent.descend(SETTLED, Stride::Steep, guard).1 {
            return true;
        }
        let error = descent.error();
        if error < least {
            least = error;
            descent.slots.iter_mut().for_each(|slot| slot.best = slot.position);
        }
        if descent.steps_left == 0 {
            break;
        }
    }
    descent.slots.iter_mut().for_each(|slot| slot.position = slot.best);
    false
}

/// What keeps a descent from the present positions on their branch.
fn guard(descent: &mut Descent<'_>) -> Crossing {
    Crossing::Refused { margin: CLEARANCE * descent.freedom(0.0) }
}

fn is_singular(descent: &mut Descent<'_>) -> bool {
    descent.freedom(0.0) < SINGULAR * descent.freedom(SHORT_MOVE)
}

/// Out of reach, poses far apart can be almost equally near. So a joint turns no further than its
/// gain is worth, which grows with the root of the gain, as an elbow's turn does near full stretch.
fn hold_back(descent: &mut Descent<'_>, given: &[f64], first_error: f64) {
    let leash = max(2.0 * sqrt(max(first_error - descent.error(), 0.0)), LEAST_LEASH);
    let longest = longest_turn(descent, given);
    if longest <= leash || leash > 1.0 {
        return;
    }
    for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
        let given = joint.clamp(given);
        slot.position = joint.clamp(given + (slot.position - given) * (leash / longest));
        if !joint.slides {
            (slot.min, slot.max) = (joint.clamp(given - leash), joint.clamp(given + leash));
        }
    }
    descent.descend(SETTLED, Stride::Straight, Crossing::Ignored);
}

fn longest_turn(descent: &Descent<'_>, given: &[f64]) -> f64 {
    let joints = descent.joints.iter().zip(&*descent.slots).zip(given);
    let turns = joints.filter(|((joint, _), _)| !joint.slides);
    turns.map(|((joint, slot), &given)| (slot.position - joint.clamp(given)).abs()).fold(0.0, max)
}

/// Descends as far as it can. At a singular pose no step seems to help though a nearer pose is
/// close by, so it nudges the joints before it gives up. Returns whether it reached the goal.
fn settle(descent: &mut Descent<'_>, stride: Stride) -> bool {
    let (mut least, mut is_reached) = descent.descend(SETTLED, stride, Crossing::Noted);
    let mut random = Random::SEEDED;
    for _ in 0..NUDGES {
        if is_reached || descent.steps_left == 0 {
            break;
        }
        descent.steps_left -= 1;
        for (slot, joint) in descent.slots.iter_mut().zip(descent.joints) {
            let unit = if joint.slides { descent.unit } else { 1.0 };
            let nudge = NUDGE * unit * (2.0 * random.fraction() - 1.0);
            let is_blocked = joint.clamp(slot.position + nudge) != slot.position + nudge;
            slot.best = slot.position;
            slot.position = joint.clamp(slot.position + if is_blocked { -nudge } else { nudge });
        }
        let (had_crossed, cost) = (descent.has_crossed, least);
        (least, is_reached) = descent.descend(SETTLED, stride, Crossing::Noted);
        // Poses that are about as good must not take turns from one frame to the next.
        if !(is_reached || least < (1.0 - 1e-6) * cost) {
            (descent.has_crossed, least) = (had_crossed, cost);
            descent.slots.iter_mut().for_each(|slot| slot.position = slot.best);
        }
    }
    is_reached
}
