//! The least sum of squares can miss a tolerance that another pose meets. Lawson's method finds that
//! pose: it shifts the weights to the parts that are furthest out, and descends again.

use super::descent::{Crossing, Descent, Stride};
use super::target::{Target, squares};
use crate::float::in_f64::{max, min, sqrt};

const ROUNDS: u32 = 16;

impl Descent<'_> {
    /// As [`descend_once`](Self::descend_once), and then on to a pose within all tolerances if there is one nearby.
    pub fn descend(&mut self, progress: f64, stride: Stride, crossing: Crossing) -> (f64, bool) {
        let (cost, is_reached) = self.descend_once(progress, stride, crossing);
        (cost, is_reached || (self.may_be_met(cost) && self.balance(stride, crossing)))
    }

    /// A pose within all tolerances would cost no more than this sum, and no pose nearby costs less than `cost`.
    fn may_be_met(&self, cost: f64) -> bool {
        self.steps_left > 0
            && cost <= self.linkage.targets.iter().flat_map(Target::allowances).sum()
    }

    fn balance(&mut self, stride: Stride, crossing: Crossing) -> bool {
        let (had_crossed, mut is_reached) = (self.has_crossed, false);
        self.slots.iter_mut().for_each(|slot| slot.unbalanced = slot.position);
        self.linkage
            .targets
            .iter_mut()
            .for_each(|target| target.unbalanced_weights = target.weights);
        for _ in 0..ROUNDS {
            self.shift_weights();
            let cost;
            (cost, is_reached) = self.descend_once(1e-3, stride, crossing);
            if is_reached || !self.may_be_met(cost) {
                break;
            }
        }
        self.linkage
            .targets
            .iter_mut()
            .for_each(|target| target.weights = target.unbalanced_weights);
        if !is_reached {
            self.slots.iter_mut().for_each(|slot| slot.position = slot.unbalanced);
            self.has_crossed = had_crossed;
        }
        is_reached
    }

    fn shift_weights(&mut self) {
        let mut heaviest = 0.0;
        for (target, error) in self.linkage.targets.iter_mut().zip(self.errors[0].chunks_exact(6)) {
            let parts = squares(error).into_iter().zip(target.allowances());
            for (weight, (square, allowance)) in target.weights.iter_mut().zip(parts) {
                let excess = sqrt(square / allowance);
                *weight *= sqrt(max(min(excess, 10.0), 0.1));
                heaviest = max(*weight, heaviest);
            }
        }
        for target in &mut *self.linkage.targets {
            target.weights = target.weights.map(|weight| weight / heaviest);
        }
    }
}
