//! One number that tells whether two players have diverged.

use super::deck::{Fade, Slot};
use super::state::Player;

struct Sum(u64);

impl Sum {
    /// Each step is one to one, so a single changed word always changes the sum.
    fn add(&mut self, words: impl IntoIterator<Item: Into<u64>>) {
        for word in words {
            self.0 = (self.0.rotate_left(23) ^ word.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    fn add_fade(&mut self, fade: Fade) {
        self.add([fade.weight, fade.left].map(f64::to_bits));
    }

    fn add_slot(&mut self, Slot { action, clock, leaving }: &Slot) {
        let members = &action.members;
        self.add([members.count, members.marks, action.wrap() as u8, leaving.is_some().into()]);
        self.add(members.clips);
        self.add(members.shifts);
        self.add(action.weights.map(f32::to_bits));
        self.add([action.speed, action.fade_out.unwrap_or(-1.0)].map(f32::to_bits));
        self.add([clock.stretches as u64, clock.fraction.to_bits()]);
        leaving.iter().for_each(|&fade| self.add_fade(fade));
    }
}

impl<const LAYERS: usize> Player<LAYERS> {
    /// A hash of all its state, for peers in lockstep to compare. It is the same on every target, and is not cryptographic.
    #[doc(alias("hash", "desync"))]
    pub fn checksum(&self) -> u64 {
        let mut sum = Sum(1);
        sum.add([self.has_begun]);
        for deck in &self.decks {
            sum.add([
                deck.slots().count() as u8,
                deck.waiting.is_some().into(),
                deck.is_paused.into(),
            ]);
            deck.slots().chain(&deck.waiting).for_each(|slot| sum.add_slot(slot));
            sum.add(deck.wanted.map(f32::to_bits));
            sum.add([deck.fade.to_bits(), deck.target_weight.to_bits().into()]);
            sum.add_fade(deck.below);
            sum.add_fade(deck.weight);
        }
        sum.0 ^ sum.0 >> 32
    }
}
