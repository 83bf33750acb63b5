//! `solve`: short steps from the given positions, to the nearest pose on their branch.

use super::descent::{Crossing, Descent, Stride};
use super::linear::Determinant;
use super::problem::Problem;
use super::random::Random;
use crate::float::in_f64::{max, sqrt};
use crate::kinematics::{ChainError, Solution};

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

impl Problem<'_> {
    pub fn solve(self) -> Result<Solution, ChainError> {
        self.run(|descent, _| {
            follow(descent);
            false
        })
    }
}

/// Leaves its answer in the slots.
fn follow(descent: &mut Descent<'_>) {
    let first_error = descent.error();
    // Branches meet at a singular pose, so a start from there may take any of them.
    let has_branch = !is_singular(descent);
    // Some steps are kept back, so that a second try makes progress however low the effort is.
    let reserve = if has_branch { descent.steps_left / 4 } else { 0 };
    descent.steps_left -= reserve;
    let stride = if has_branch { Stride::Straight } else { Stride::Steep };
    let mut is_reached = settle(descent, stride, Crossing::Noted, [SETTLED, 1e-6]);
    let is_cut_short = !is_reached && descent.steps_left == 0;
    descent.steps_left += reserve;
    if has_branch && descent.has_crossed && longest_turn(descent) > SHORT_MOVE {
        is_reached = undo_flip(descent, is_reached);
    } else if is_cut_short {
        let guard = guard(descent);
        is_reached = descent.descend(SETTLED, Stride::Straight, guard).1;
    }
    if !has_branch {
        // With no branch to keep, the way there does not count, so it drops needless whole turns.
        for slot in &mut *descent.slots {
            if slot.turns_freely {
                slot.position = slot.nearest_turn(slot.position, slot.start());
            }
        }
    }
    if !is_reached {
        hold_back(descent, first_error);
    }
}

/// Descends again from the given positions, by other ways. Returns whether it reached the goal.
fn undo_flip(descent: &mut Descent<'_>, was_reached: bool) -> bool {
    // Out of reach the nearest pose is itself singular, and steps towards it cross to and fro.
    let is_stretched = !was_reached && is_singular(descent);
    let mut least = if is_stretched { (1.0 + 1e-9) * descent.error() } else { f64::INFINITY };
    descent.remember();
    // The way round a singularity is to hold the joint that leads into it, while the others go first.
    let joints = (0..descent.slots.len()).rev().filter(|_| !is_stretched).map(Some);
    for held in [None].into_iter().chain(joints) {
        for slot in &mut *descent.slots {
            slot.position = slot.start();
        }
        let guard = guard(descent);
        if let Some(held) = held {
            let slot = &mut descent.slots[held];
            slot.bounds = (slot.position, slot.position);
            descent.descend(ROUGHLY, Stride::Steep, guard);
            descent.slots[held].bounds = descent.slots[held].range;
        }
        if descent.descend(SETTLED, Stride::Steep, guard).1 {
            return true;
        }
        let error = descent.error();
        if error < least {
            least = error;
            descent.remember();
        }
        if descent.steps_left == 0 {
            break;
        }
    }
    descent.go_back();
    false
}

/// What keeps a descent from the present positions on their branch.
fn guard(descent: &mut Descent<'_>) -> Crossing {
    Crossing::Refused { margin: Determinant::from(CLEARANCE) * descent.freedom(0.0) }
}

fn is_singular(descent: &mut Descent<'_>) -> bool {
    descent.freedom(0.0) < Determinant::from(SINGULAR) * descent.freedom(SHORT_MOVE)
}

/// Out of reach, poses far apart can be almost equally near. So a joint turns no further than its
/// gain is worth, which grows with the root of the gain, as an elbow's turn does near full stretch.
fn hold_back(descent: &mut Descent<'_>, first_error: f64) {
    let leash = max(2.0 * sqrt(max(first_error - descent.error(), 0.0)), LEAST_LEASH);
    let longest = longest_turn(descent);
    if longest <= leash || leash > 1.0 {
        return;
    }
    for slot in &mut *descent.slots {
        let given = slot.start();
        slot.position = slot.clamp(given + (slot.position - given) * (leash / longest));
        if !slot.slides {
            slot.bounds = (slot.clamp(given - leash), slot.clamp(given + leash));
        }
    }
    descent.descend(SETTLED, Stride::Straight, Crossing::Ignored);
}

fn longest_turn(descent: &Descent<'_>) -> f64 {
    let turns = descent.slots.iter().filter(|slot| !slot.slides);
    turns.map(|slot| (slot.position - slot.start()).abs()).fold(0.0, max)
}

/// Descends while three steps take the fraction `progress` off the squared error. At a singular pose no step
/// seems to help though a nearer pose is close by, so it nudges the joints before it gives up, and keeps a
/// nudge that takes off `gain`. Returns whether it reached the goal.
pub(super) fn settle(
    descent: &mut Descent<'_>,
    stride: Stride,
    crossing: Crossing,
    [progress, gain]: [f64; 2],
) -> bool {
    let (mut least, mut is_reached) = descent.descend(progress, stride, crossing);
    let mut random = Random::SEEDED;
    for _ in 0..NUDGES {
        if is_reached || descent.steps_left == 0 {
            break;
        }
        descent.steps_left -= 1;
        descent.remember();
        for slot in &mut *descent.slots {
            let nudge = NUDGE * slot.unit * (2.0 * random.fraction() - 1.0);
            let [forth, back] = [nudge, -nudge].map(|nudge| slot.clamp(slot.position + nudge));
            let is_blocked = forth != slot.position + nudge
                && (back - slot.position).abs() > 1.01 * (forth - slot.position).abs();
            slot.position = if is_blocked { back } else { forth };
        }
        let (had_crossed, cost) = (descent.has_crossed, least);
        (least, is_reached) = descent.descend(progress, stride, crossing);
        // Poses that are about as good must not take turns from one frame to the next.
        if !(is_reached || least < (1.0 - gain) * cost) {
            (descent.has_crossed, least) = (had_crossed, cost);
            descent.go_back();
        }
    }
    is_reached
}
