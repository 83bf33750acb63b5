//! Moving towards the rest posture, in the directions that keep the goals met.

use super::descent::{Crossing, Descent, SHORT_STEP, Stride};
use super::proposal::Wish;
use crate::float::in_f64::{max, min};

/// A move shorter than this, in radians, is not worth a round.
const STILL: f64 = 1e-7;
const ROUNDS: u32 = 200;

impl Descent<'_> {
    pub fn has_rest(&self) -> bool {
        self.slots.iter().any(|slot| slot.rest.is_some())
    }

    /// From a pose that meets the goals, goes on to the nearest such pose that is closest to rest.
    pub fn relax(&mut self) {
        self.remember();
        if !self.descend(1e-3, Stride::Straight, Crossing::Ignored).1 {
            self.go_back();
        }
        let mut lean = 1.0;
        for _ in 0..ROUNDS {
            match self.lean_once(lean, SHORT_STEP * lean, 1.0) {
                Some(true) => lean = min(1.5 * lean, 1.0),
                Some(false) => lean *= 0.25,
                None => break,
            }
        }
    }

    /// Takes the fraction `lean` of the free way to rest, turning no joint by more than `most` and using
    /// `share` of the room within the bounds. Returns whether that helped, or `None` if there is no way to go.
    pub fn lean_once(&mut self, lean: f64, most: f64, share: f64) -> Option<bool> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let strain = self.strain();
        self.remember();
        self.start();
        self.propose(Wish { part: 0.0, lean, damping: 1e-10, is_paced: true });
        self.shorten(most);
        self.pace(share);
        let moves = self.slots.iter().map(|slot| (slot.trial - slot.position).abs() / slot.unit);
        (moves.fold(0.0, max) > STILL).then_some(())?;
        self.slots.iter_mut().for_each(|slot| slot.position = slot.trial);
        let helped =
            self.descend(0.01, Stride::Straight, Crossing::Ignored).1 && self.strain() < strain;
        if !helped {
            self.go_back();
        }
        Some(helped)
    }

    fn strain(&self) -> f64 {
        let gaps =
            self.slots.iter().filter_map(|slot| Some((slot.rest? - slot.position) / slot.unit));
        gaps.map(|gap| gap * gap).sum()
    }
}
