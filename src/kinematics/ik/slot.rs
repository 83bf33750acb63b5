//! What the solver keeps for one position.

use core::f64::consts::TAU;

use crate::float::in_f64::{ceil, floor, max, min, round};
use crate::kinematics::Joint;

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    /// Among the caller's positions.
    pub index: usize,
    pub given: f64,
    pub position: f64,
    pub trial: f64,
    /// Positions to go back to, for a method and for the balancing within it.
    pub best: f64,
    pub unbalanced: f64,
    /// Where it and its mimics are within their limits.
    pub range: (f64, f64),
    /// The part of that which is in force.
    pub bounds: (f64, f64),
    pub speed_limit: f64,
    pub rest: Option<f64>,
    /// The change of position that counts as much as a radian.
    pub unit: f64,
    pub slides: bool,
    /// Whether a whole turn more or less is the same pose, and within its range.
    pub turns_freely: bool,
    /// Whether the step in hand has stopped it at a bound.
    pub is_held: bool,
}

impl Slot {
    pub const EMPTY: Self = Self::new(&Joint::fixed(crate::math::DTransform3::IDENTITY), 0.0);

    pub const fn new(joint: &Joint, given: f64) -> Self {
        let range = joint.limits();
        Self {
            index: joint.wiring.position,
            given,
            position: given,
            trial: given,
            best: given,
            unbalanced: given,
            range,
            bounds: range,
            speed_limit: joint.speed_limit(),
            rest: joint.rest,
            unit: 1.0,
            slides: joint.slides(),
            turns_freely: !joint.slides() && !joint.wiring.is_mimicked && range.1 - range.0 >= TAU,
            is_held: false,
        }
    }

    /// Keeps a mimic within its own limits too. Many files give a mimic its leader's limits whatever
    /// the sign, so limits that would lock the leader do not count.
    pub fn narrow_for(&mut self, mimic: &Joint) {
        let (multiplier, offset) = (mimic.wiring.multiplier, mimic.wiring.offset);
        if multiplier == 0.0 {
            return;
        }
        let [a, b] = [mimic.limits().0, mimic.limits().1].map(|end| (end - offset) / multiplier);
        let range = (max(self.range.0, min(a, b)), min(self.range.1, max(a, b)));
        if range.0 < range.1 {
            self.range = range;
        }
        self.speed_limit = min(self.speed_limit, mimic.speed_limit() / multiplier.abs());
    }

    #[inline]
    pub fn clamp(&self, position: f64) -> f64 {
        min(self.bounds.1, max(self.bounds.0, position))
    }

    /// The given position, within the range.
    pub fn start(&self) -> f64 {
        min(self.range.1, max(self.range.0, self.given))
    }

    /// The same angle within the range that is nearest to `other`.
    pub fn nearest_turn(&self, angle: f64, other: f64) -> f64 {
        let (low, high) = self.range;
        let (fewest, most) = (ceil((low - angle) / TAU), floor((high - angle) / TAU));
        min(high, max(low, angle + TAU * min(most, max(fewest, round((other - angle) / TAU)))))
    }
}
