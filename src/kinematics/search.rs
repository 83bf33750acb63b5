//! `search`: a descent from the given positions, and then from others ever further away.

use core::f64::consts::{PI, TAU};

use super::descent::{Crossing, Descent, Stride};
use super::random::Random;
use crate::float::in_f64::{max, min, sqrt};

/// How far the first new starts may be from the given positions, as a fraction of each joint's range.
const SPREADS: [f64; 3] = [0.05, 0.25, 1.0];
/// A descent is given up when three steps take less than this off the squared error.
const HOPELESS: f64 = 0.1;
/// The steps that are kept for refining the best pose, if none reaches.
const RESERVE: u32 = 60;

/// Leaves the first answer that it finds in the slots, or else the best pose. Returns whether
/// that is off the branch of the given positions.
pub(super) fn search(mut descent: Descent<'_>, given: &[f64], length: f64) -> bool {
    // Near the given positions it is patient, since any other answer is a jump.
    let (mut least, mut is_reached) =
        descent.descend(0.1 * HOPELESS, Stride::Long, Crossing::Noted);
    descent.slots.iter_mut().for_each(|slot| slot.best = slot.position);
    let mut random = Random::SEEDED;
    let (mut spreads, mut has_restarted) = (SPREADS.into_iter(), false);
    let reserve = RESERVE.min(descent.steps_left / 4);
    descent.steps_left -= reserve;
    while !is_reached && descent.steps_left > 0 {
        descent.steps_left -= 1;
        let spread = spreads.next().unwrap_or(1.0);
        for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
            // A joint with a whole turn to spare is free until the end, and then brought back by whole turns.
            if joint.turns_freely() {
                (slot.min, slot.max) = (f64::NEG_INFINITY, f64::INFINITY);
            }
            let half_range = if joint.slides {
                length
            } else if joint.turns_freely() {
                PI
            } else {
                TAU
            };
            let (given, radius) = (joint.clamp(given), spread * half_range);
            let (low, high) = (max(slot.min, given - radius), min(slot.max, given + radius));
            slot.position = min(high, low + (high - low) * random.fraction());
        }
        let cost;
        (cost, is_reached) = descent.descend(HOPELESS, Stride::Long, Crossing::Ignored);
        // Poses that are about as good must not take turns from one frame to the next.
        if is_reached || sqrt(cost) < max(0.9 * sqrt(least), sqrt(least) - 0.05) {
            (least, has_restarted) = (cost, true);
            descent.slots.iter_mut().for_each(|slot| slot.best = slot.position);
        }
    }
    for ((slot, joint), &given) in descent.slots.iter_mut().zip(descent.joints).zip(given) {
        let was_freed = joint.turns_freely() && spreads.len() < SPREADS.len();
        slot.position = if was_freed { joint.nearest_turn(slot.best, given) } else { slot.best };
        (slot.min, slot.max) = joint.limits();
    }
    if !is_reached {
        descent.steps_left = reserve;
        descent.descend(1e-12, Stride::Long, Crossing::Noted);
    }
    has_restarted || descent.has_crossed
}
