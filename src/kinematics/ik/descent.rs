//! Levenberg-Marquardt steps down to the nearest least error, within the joints' bounds.

use core::mem::swap;

use super::linear::{Determinant, Overlap, add_scaled, dot};
use super::linkage::Linkage;
use super::proposal::{Proposal, Wish};
use super::slot::Slot;
use super::target::squares;
use crate::float::in_f64::{max, min, sqrt};
use crate::simd;

/// The damping over the squared error, at the start of a descent and at the least.
const DAMPING: [f64; 2] = [0.1, 0.01];

/// The least damping of a steady step, over the error that it leaves.
const STIFFNESS: f64 = 0.5;

/// The most that a short step turns a joint, in radians, and the most of the error that it aims to remove.
pub(super) const SHORT_STEP: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stride {
    /// Short, and the tool keeps close to the straight way to the goal.
    Straight,
    /// The same, and no step overshoots.
    Steady,
    /// The same, and where one joint meets a bound within its range, all stop.
    Paced,
    /// Short, and far from the goal the joints that help most move most.
    Steep,
    /// The fewest steps, wherever they land.
    Long,
}

/// What becomes of a step across a singularity, to another branch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Crossing {
    Ignored,
    /// It sets [`Descent::has_crossed`].
    Noted,
    /// So is a step that leaves no more [`Descent::freedom`] than `margin`.
    Refused {
        margin: Determinant,
    },
}

pub(super) struct Descent<'a> {
    pub linkage: Linkage<'a>,
    /// The positions that move a goal's link.
    pub slots: &'a mut [Slot],
    /// These are at the present positions, and then at the trial ones.
    pub errors: [&'a mut [f64]; 2],
    pub columns: [&'a mut [f64]; 2],
    /// Room for a square matrix and two vectors.
    pub matrix: &'a mut [f64],
    pub vectors: [&'a mut [f64]; 2],
    pub steps_left: u32,
    pub has_crossed: bool,
    /// Whether a bound has ended a paced descent.
    pub is_out_of_pace: bool,
}

impl Descent<'_> {
    /// Descends until it is well within the tolerances, or three steps take less than the fraction
    /// `progress` off the squared error. Returns that error, and whether it is within the tolerances.
    pub fn descend_once(
        &mut self,
        progress: f64,
        stride: Stride,
        crossing: Crossing,
    ) -> (f64, bool) {
        let mut cost = self.start();
        let (mut damping, mut history) = (DAMPING[0], [f64::INFINITY; 3]);
        let is_paced = stride == Stride::Paced;
        let is_steady = is_paced || stride == Stride::Steady;
        loop {
            let is_advancing = cost < (1.0 - progress) * history[0] && damping < 1e6;
            let is_spent = self.steps_left == 0 || (is_paced && self.is_out_of_pace);
            if self.is_within(1e-4) || !is_advancing || is_spent {
                return (cost, self.is_within(1.0));
            }
            self.steps_left -= 1;
            let is_straight = is_steady || stride == Stride::Straight;
            let part = if is_straight { min(SHORT_STEP / sqrt(cost), 1.0) } else { 1.0 };
            let wish =
                Wish { part, lean: 0.0, damping: damping * cost * part * part + 1e-13, is_paced };
            self.propose(wish);
            if is_steady {
                // An error that no joint can remove pulls on a straight elbow like a spring, which needs as much damping.
                let least = STIFFNESS * sqrt(self.expected_cost(part));
                if least > wish.damping {
                    self.propose(Wish { damping: least, ..wish });
                }
            }
            if stride != Stride::Long {
                self.shorten(SHORT_STEP);
            }
            let mut tried = self.measure();
            // A step that gains much less than it should has overshot, and a joint would shake from call to call.
            let is_sound = !is_steady || cost - tried > 0.5 * (cost - self.expected_cost(1.0));
            let is_cut = is_paced && is_sound && self.pace(1.0);
            if is_paced && is_sound {
                tried = self.measure();
            }
            if is_sound && tried < cost && self.allows(crossing) {
                self.accept();
                (cost, history) = (tried, [history[1], history[2], cost]);
                damping = max(0.4 * damping, DAMPING[1]);
                self.is_out_of_pace |= is_cut;
            } else {
                damping *= 8.0;
            }
        }
    }

    fn is_within(&self, margin: f64) -> bool {
        self.linkage.targets.iter().zip(self.errors[0].chunks_exact(6)).all(|(target, error)| {
            let (squares, allowances) = (squares(error), target.allowances());
            squares[0] <= margin * allowances[0] && squares[1] <= margin * allowances[1]
        })
    }

    /// How freely the tools can move with each joint up to `offset` from its position: the determinant of
    /// J Jᵀ, which all but vanishes at a singularity.
    pub fn freedom(&mut self, offset: f64) -> Determinant {
        for (slot, share) in self.slots.iter_mut().zip([1.0, 0.7, 0.9].into_iter().cycle()) {
            slot.trial = slot.position + if slot.slides { 0.0 } else { offset * share };
        }
        self.linkage.place(self.slots);
        self.linkage.write_columns(self.slots, self.columns[1]);
        self.overlap(1)
    }

    /// The size of the error at the present positions.
    pub fn error(&mut self) -> f64 {
        sqrt(self.start())
    }

    /// Measures the present positions, and returns their squared error.
    pub fn start(&mut self) -> f64 {
        self.slots.iter_mut().for_each(|slot| slot.trial = slot.position);
        let cost = self.measure();
        self.linkage.write_columns(self.slots, self.columns[1]);
        self.accept();
        cost
    }

    pub fn remember(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.best = slot.position);
    }

    pub fn go_back(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.position = slot.best);
    }

    /// The squared error at the trial positions.
    fn measure(&mut self) -> f64 {
        self.linkage.place(self.slots);
        self.linkage.write_error(self.errors[1]);
        dot(self.errors[1], self.errors[1])
    }

    /// What would be left of `part` of the error, squared, if the links moved in straight lines.
    fn expected_cost(&mut self, part: f64) -> f64 {
        let left = &mut *self.vectors[0];
        left.iter_mut().zip(&*self.errors[0]).for_each(|(left, error)| *left = part * error);
        for (slot, column) in self.slots.iter().zip(self.columns[0].chunks_exact(left.len())) {
            add_scaled(left, column, (slot.position - slot.trial) / slot.unit);
        }
        dot(left, left)
    }

    /// Whether to take the step to the trial positions, which were just measured. It finds their columns.
    fn allows(&mut self, crossing: Crossing) -> bool {
        self.linkage.write_columns(self.slots, self.columns[1]);
        if crossing == Crossing::Ignored || (crossing == Crossing::Noted && self.has_crossed) {
            return true;
        }
        // Across a singularity, the same motion of the joints moves the tool the other way.
        let overlap = self.overlap(0);
        if let Crossing::Refused { margin } = crossing {
            return overlap > margin;
        }
        self.has_crossed = overlap < Determinant::from(0.0);
        true
    }

    /// Of one set of columns with the trial ones.
    fn overlap(&mut self, first: usize) -> Determinant {
        let columns = [&*self.columns[first], &*self.columns[1]];
        simd::run(Overlap { matrix: self.matrix, size: self.errors[0].len(), columns })
    }

    fn accept(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.position = slot.trial);
        for [present, trial] in [&mut self.errors, &mut self.columns] {
            swap(present, trial);
        }
    }

    /// Draws the trial positions in, so that no joint turns by more than `most`.
    pub fn shorten(&mut self, most: f64) {
        let turns = self.slots.iter().filter(|slot| !slot.slides);
        let longest = turns.map(|slot| (slot.trial - slot.position).abs()).fold(0.0, max);
        if longest > most {
            for slot in &mut *self.slots {
                let trial = slot.position + (slot.trial - slot.position) * (most / longest);
                // Rounding must not take it past the end of its way.
                slot.trial =
                    min(max(slot.position, slot.trial), max(min(slot.position, slot.trial), trial));
            }
        }
    }

    /// Draws the trial positions in together, until no joint takes more than `share` of the way to its
    /// bound. Returns whether it had to.
    pub fn pace(&mut self, share: f64) -> bool {
        let mut part = 1.0;
        for slot in &*self.slots {
            let step = slot.trial - slot.position;
            let end = slot.position + step / share;
            if slot.clamp(end) != end {
                part = min(share * (slot.clamp(end) - slot.position) / step, part);
            }
        }
        for slot in &mut *self.slots {
            slot.trial = slot.clamp(slot.position + (slot.trial - slot.position) * part);
        }
        part < 1.0 - 1e-9
    }

    /// Sets the trial positions by damped least squares.
    pub fn propose(&mut self, wish: Wish) {
        let (slots, columns, error) = (&mut *self.slots, &*self.columns[0], &*self.errors[0]);
        let [wanted, force] = &mut self.vectors;
        simd::run(Proposal {
            wish,
            slots,
            columns,
            error,
            matrix: self.matrix,
            vectors: [wanted, force],
        });
    }
}
