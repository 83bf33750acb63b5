//! One layer of a player: its actions, and the fades between them.
//!
//! An action that is replaced falls in a straight line to zero, and a later fade can only bring that
//! moment nearer. The current one has whatever weight the others leave, so no weight ever jumps.

use super::action::{Action, MEMBERS};
use super::clock::Clock;
use crate::float::{self, in_f64};

/// The most actions that show at once on a layer.
pub(super) const SLOTS: usize = 3;
/// What rounding leaves of a weight when the others add up to 1.
const DUST: f64 = 1e-12;

/// A weight on its way to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fade {
    pub weight: f64,
    /// The seconds until it arrives.
    pub left: f64,
}

impl Fade {
    const NONE: Self = Self { weight: 0.0, left: 0.0 };

    /// Goes towards `target`. Gives how much of `dt` that took, and the mean weight in that time.
    #[inline]
    pub fn advance(&mut self, target: f64, dt: f64) -> (f64, f64) {
        let (before, taken) = (self.weight, in_f64::min(dt, self.left));
        let left = self.left - taken;
        if taken > 0.0 || left == 0.0 {
            let weight =
                if left > 0.0 { target + (before - target) * (left / self.left) } else { target };
            *self = Self { weight, left };
        }
        (taken, 0.5 * (before + self.weight))
    }

    /// Goes towards `target`, and gives the mean weight over all of `dt`.
    #[inline]
    pub fn mean_over(&mut self, target: f64, dt: f64) -> f64 {
        let (taken, mean) = self.advance(target, dt);
        if taken > 0.0 { target + (mean - target) * (taken / dt) } else { self.weight }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot {
    pub action: Action,
    pub clock: Clock,
    /// `None` for the current action, which is the last.
    pub leaving: Option<Fade>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Deck {
    /// Oldest first, with no gaps.
    pub slots: [Option<Slot>; SLOTS],
    /// The action that starts when a slot is free.
    pub waiting: Option<Slot>,
    /// The fade of the latest call to play.
    pub fade: f64,
    /// The weights that the current action's clips are going to.
    pub wanted: [f32; MEMBERS],
    /// What still shows of the layers below, while there is a current action.
    pub below: Fade,
    pub weight: Fade,
    pub target_weight: f32,
    pub is_paused: bool,
}

impl Deck {
    pub const EMPTY: Self = Self {
        slots: [None; SLOTS],
        waiting: None,
        fade: 0.0,
        wanted: [0.0; MEMBERS],
        below: Fade::NONE,
        weight: Fade { weight: 1.0, left: 0.0 },
        target_weight: 1.0,
        is_paused: false,
    };

    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = &Slot> + Clone {
        self.slots.iter().map_while(Option::as_ref)
    }

    /// The action that was last asked for, unless it was stopped.
    pub fn latest(&self) -> Option<&Slot> {
        self.waiting.as_ref().or(self.slots().find(|slot| slot.leaving.is_none()))
    }

    pub fn latest_mut(&mut self) -> Option<&mut Slot> {
        self.waiting.as_mut().or(self
            .slots
            .iter_mut()
            .flatten()
            .find(|slot| slot.leaving.is_none()))
    }

    /// Each slot with its share of the layer.
    #[inline]
    pub fn shares(&self) -> impl Iterator<Item = (&Slot, f64)> + Clone {
        self.slots()
            .map(|slot| (slot, slot.leaving.map_or_else(|| self.spare(), |fade| fade.weight)))
    }

    /// The weight that those on their way out leave.
    #[inline]
    fn spare(&self) -> f64 {
        let leaving = self.slots().filter_map(|slot| slot.leaving);
        let spare = leaving.fold(1.0 - self.below.weight, |spare, fade| spare - fade.weight);
        if spare > DUST { spare } else { 0.0 }
    }

    pub fn play(&mut self, action: Action, clock: Clock, fade: f64) {
        self.fade = fade;
        let is_current = |slot: &&mut Slot| slot.leaving.is_none() && slot.action.is_like(&action);
        if let Some(current) = self.slots.iter_mut().flatten().find(is_current) {
            let weights = if fade > 0.0 { current.action.weights } else { action.weights };
            current.action = Action { weights, ..action };
            (self.wanted, self.waiting) = (action.weights, None);
            return;
        }
        let waiting = self.waiting.filter(|waiting| waiting.action.is_like(&action));
        let clock = waiting.map_or(clock, |waiting| waiting.clock);
        self.waiting = Some(Slot { action, clock, leaving: None });
        self.hurry(fade);
        self.admit();
    }

    /// As if it had been stopped `since` seconds ago.
    pub fn stop(&mut self, fade: f64, since: f64) {
        let mut leaving = Fade { weight: self.spare(), left: fade };
        leaving.advance(0.0, since);
        self.release(leaving);
        (self.waiting, self.below) = (None, Fade::NONE);
        self.hurry(leaving.left);
    }

    /// Starts the waiting action, if there is room or the current one can go at once.
    pub fn admit(&mut self) {
        let has_current = self.slots().any(|slot| slot.leaving.is_none());
        let can_go = has_current && (self.fade == 0.0 || self.spare() == 0.0);
        if self.waiting.is_none() || (self.slots[SLOTS - 1].is_some() && !can_go) {
            return;
        }
        if !has_current {
            self.below = Fade { weight: self.spare(), left: self.fade };
        }
        self.release(Fade { weight: self.spare(), left: self.fade });
        self.hurry(self.fade);
        if let Some(free) = self.slots.iter_mut().find(|slot| slot.is_none()) {
            *free = self.waiting.take();
            self.wanted = free.map_or(self.wanted, |slot| slot.action.weights);
        }
    }

    /// Starts to fade the current action out.
    fn release(&mut self, fade: Fade) {
        for slot in self.slots.iter_mut().flatten() {
            slot.leaving.get_or_insert(fade);
        }
    }

    /// Ends every fade within `fade` seconds.
    fn hurry(&mut self, fade: f64) {
        let leaving = self.slots.iter_mut().flatten().filter_map(|slot| slot.leaving.as_mut());
        for each in leaving.chain([&mut self.below]) {
            each.left = in_f64::min(each.left, fade);
            each.advance(0.0, 0.0);
        }
        self.sweep();
    }

    /// Frees the slots that have faded out.
    pub fn sweep(&mut self) {
        for index in (0..SLOTS).rev() {
            if self.slots[index]
                .as_ref()
                .and_then(|slot| slot.leaving)
                .is_some_and(|fade| fade.weight == 0.0)
            {
                self.slots.copy_within(index + 1.., index);
                self.slots[SLOTS - 1] = None;
            }
        }
    }
}

/// Moves a blend's weights in a straight line to `wanted`, each by at most `dt / fade`.
#[inline]
pub(super) fn ease(weights: &mut [f32; MEMBERS], wanted: &[f32; MEMBERS], dt: f64, fade: f64) {
    if weights == wanted {
        return;
    }
    let gap = weights.iter().zip(wanted).map(|(a, b)| (a - b).abs()).fold(0.0, float::max);
    let needed = f64::from(gap) * fade;
    for (weight, &wanted) in weights.iter_mut().zip(wanted) {
        let eased = || in_f64::lerp((*weight).into(), wanted.into(), dt / needed) as f32;
        *weight = if dt < needed { eased() } else { wanted };
    }
}
