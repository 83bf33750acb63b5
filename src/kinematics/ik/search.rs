//! `search`: a descent from the given positions, and then from others ever further away.

use core::f64::consts::{PI, TAU};

use super::descent::{Crossing, Descent, Stride};
use super::problem::Problem;
use super::random::Random;
use super::target::{weigh_by_tolerance, weigh_evenly};
use crate::float::in_f64::{max, min, sqrt};
use crate::kinematics::{ChainError, Solution};

/// How far the first new starts may be from the given positions, as a fraction of each joint's range.
const SPREADS: [f64; 3] = [0.05, 0.25, 1.0];
/// A descent is given up when three steps take less than this off the squared error.
const HOPELESS: f64 = 0.1;
/// The steps that are kept for refining the best pose, if none reaches.
const RESERVE: u32 = 60;

impl Problem<'_> {
    pub fn search(self) -> Result<Solution, ChainError> {
        self.run(search)
    }
}

/// Leaves the first answer that it finds in the slots, or else the best pose. Returns whether
/// that is off the branch of the given positions.
fn search(descent: &mut Descent<'_>, length: f64) -> bool {
    weigh_evenly(descent.linkage.targets);
    // Near the given positions it is patient, since any other answer is a jump.
    let (mut least, mut is_reached) =
        descent.descend(0.1 * HOPELESS, Stride::Long, Crossing::Noted);
    descent.remember();
    let mut random = Random::SEEDED;
    let (mut spreads, mut has_restarted) = (SPREADS.into_iter(), false);
    let reserve = RESERVE.min(descent.steps_left / 4);
    descent.steps_left -= reserve;
    while !is_reached && descent.steps_left > 0 {
        descent.steps_left -= 1;
        let spread = spreads.next().unwrap_or(1.0);
        for slot in &mut *descent.slots {
            // A joint with a whole turn to spare is free until the end, and then brought back by whole turns.
            if slot.turns_freely {
                slot.bounds = (f64::NEG_INFINITY, f64::INFINITY);
            }
            let half_range = match (slot.slides, slot.turns_freely) {
                (true, _) => length,
                (_, true) => PI,
                _ => TAU,
            };
            let (given, radius) = (slot.start(), spread * half_range);
            let (low, high) = (slot.clamp(given - radius), slot.clamp(given + radius));
            slot.position = min(high, low + (high - low) * random.fraction());
        }
        let cost;
        (cost, is_reached) = descent.descend(HOPELESS, Stride::Long, Crossing::Ignored);
        // Poses that are about as good must not take turns from one frame to the next.
        if is_reached || sqrt(cost) < max(0.9 * sqrt(least), sqrt(least) - 0.05) {
            (least, has_restarted) = (cost, true);
            descent.remember();
        }
    }
    for slot in &mut *descent.slots {
        let was_freed = slot.turns_freely && spreads.len() < SPREADS.len();
        slot.position =
            if was_freed { slot.nearest_turn(slot.best, slot.given) } else { slot.best };
        slot.bounds = slot.range;
    }
    weigh_by_tolerance(descent.linkage.targets);
    descent.steps_left += reserve;
    if !is_reached {
        descent.descend(1e-12, Stride::Long, Crossing::Noted);
    }
    has_restarted || descent.has_crossed
}
