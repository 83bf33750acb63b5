//! `step`: as far towards the goals as the joints can go in one period of a control loop.

use core::f64::consts::TAU;

use super::descent::{Crossing, Descent, SHORT_STEP, Stride};
use super::problem::Problem;
use super::slot::Slot;
use super::solve::settle;
use crate::float::in_f64::{max, min};
use crate::kinematics::{ChainError, Solution};

/// The most steps of a descent in one call: towards the goals in a line, by any way, and towards rest.
const EFFORT: [u32; 3] = [10, 30, 8];
/// A call that takes less than this fraction off the squared error has got nowhere.
const STALLED: f64 = 1e-10;
/// In this many seconds the way that is left to the rest posture shrinks by about two thirds.
const RELAXING: f64 = 0.25;

impl Problem<'_> {
    pub fn step(mut self, seconds: f64) -> Result<Solution, ChainError> {
        ChainError::check_finite(seconds.is_finite())?;
        if seconds < 0.0 {
            return Err(ChainError::NegativeTimeStep);
        }
        for slot in self.descent.slots.iter_mut().chain(&mut *self.idle) {
            bound_by_speed(slot, seconds, self.length);
        }
        let lean = seconds / (RELAXING + seconds);
        if !self.descent.slots.is_empty() {
            advance(&mut self.descent, lean);
        }
        for slot in &mut *self.idle {
            let rest = slot.rest.unwrap_or(slot.position);
            slot.position = slot.clamp(slot.position + (rest - slot.position) * lean);
        }
        let solution = self.judge();
        self.finish(solution)
    }
}

/// A joint that is outside its range comes back at its top speed.
fn bound_by_speed(slot: &mut Slot, seconds: f64, length: f64) {
    let usual = if slot.slides { length } else { TAU };
    let most = seconds * if slot.speed_limit.is_finite() { slot.speed_limit } else { usual };
    let reachable = |end: f64| min(slot.given + most, max(slot.given - most, end));
    slot.bounds = (reachable(slot.range.0), reachable(slot.range.1));
    slot.position = slot.clamp(slot.given);
}

fn advance(descent: &mut Descent<'_>, lean: f64) {
    let (mut effort, first_cost) = (descent.steps_left, descent.start());
    let mut spend =
        |descent: &mut Descent<'_>, most: u32, work: &dyn Fn(&mut Descent<'_>) -> bool| {
            descent.steps_left = most.min(effort);
            effort -= descent.steps_left;
            let is_reached = work(descent);
            effort += descent.steps_left;
            is_reached
        };
    // Far from the goal the slowest joint sets the pace, so that the tool keeps to a line. Near it, the others
    // make up for that joint, so that a wrist that must swing round does not hold the whole arm back.
    let is_reached = spend(descent, EFFORT[0], &|descent| {
        descent.descend_once(0.01, Stride::Paced, Crossing::Ignored).1
    }) || ((!descent.is_out_of_pace || descent.error() < SHORT_STEP)
        && spend(descent, EFFORT[1], &|descent| {
            // A nudge shakes every joint, so it is only for an arm that nothing else has moved.
            if descent.start() < (1.0 - STALLED) * first_cost {
                descent.descend(1e-3, Stride::Steady, Crossing::Ignored).1
            } else {
                settle(descent, Stride::Steady, Crossing::Ignored, [1e-3, STALLED])
            }
        }));
    if is_reached {
        let (lean, most) =
            if descent.has_rest() { (lean, SHORT_STEP) } else { rest_in_the_middle(descent.slots) };
        spend(descent, EFFORT[2], &|descent| descent.lean_once(lean, most, 0.5).is_some());
    }
}

/// Without a rest posture, spare joints would drift into their stops. So they lean to the middle of their
/// ranges, but only as fast as the goals move them. Returns the lean and the longest turn.
fn rest_in_the_middle(slots: &mut [Slot]) -> (f64, f64) {
    let mut moved = 0.0;
    for slot in slots {
        slot.rest =
            Some(0.5 * slot.range.0 + 0.5 * slot.range.1).filter(|middle| middle.is_finite());
        moved = max((slot.position - slot.given).abs() / slot.unit, moved);
    }
    (min(2.0 * moved, 0.5), moved)
}
